from .rig import rig  # noqa: F401

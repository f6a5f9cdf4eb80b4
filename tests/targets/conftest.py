from ..live.rig import rig  # noqa: F401

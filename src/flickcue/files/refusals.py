"""Why a file was not read."""

from flickcue.core.errors import FlickcueError


class FileError(FlickcueError, ValueError):
    """A file that cannot be read, or not without guessing."""


class NoMotionError(FileError):
    """A file with no acceleration in it. Beside an app's sensor files, that is to be expected."""


def quoted(text: str) -> str:
    """A piece of a file, short and harmless enough for a message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")

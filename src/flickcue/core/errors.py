"""Errors meant for users: each says what is wrong, where, and what to do."""

from collections.abc import Iterable
from difflib import get_close_matches


class FlickcueError(Exception):
    """The base of every error meant for users."""


class RecordingError(FlickcueError, ValueError):
    """Samples that cannot be used as asked."""


class SettingError(FlickcueError, ValueError):
    """A name or setting that is not allowed."""


class NotTaughtError(FlickcueError, ValueError, AttributeError):
    """Recognition was asked for before any teaching. The bases are those scikit-learn expects."""


class SetError(FlickcueError):
    """A gesture set that cannot be opened or changed."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence to end an error about an unknown `word`: the nearest known one, or else the choices."""
    by_folded = {name.casefold(): name for name in known}
    if near := get_close_matches(word.casefold(), by_folded, n=1):
        return f"Did you mean {by_folded[near[0]]!r}?"
    names = sorted(by_folded.values())
    return f"Choose from: {', '.join(names[:20])}{', ...' * (len(names) > 20)}." if names else "There are none yet."

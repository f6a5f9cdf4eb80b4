"""What a gesture may be called."""

import unicodedata

from flickcue.core.errors import SettingError
from flickcue.core.limits import MAX_NAME_LENGTH


def gesture_name(text: str) -> str:
    """`text` as a set stores it: trimmed, and composed so that a name typed and a name on a Mac's disk are equal."""
    name = unicodedata.normalize("NFC", text).strip()
    if not name:
        raise SettingError("A gesture needs a name.")
    if len(name) > MAX_NAME_LENGTH:
        raise SettingError(f"The name {name[:20]!r}... has {len(name)} characters; the limit is {MAX_NAME_LENGTH}.")
    if any(unicodedata.category(letter) in {"Cc", "Cs", "Zl", "Zp"} for letter in name):
        raise SettingError(f"The name {name!r} has a line break or another control character. Leave it out.")
    return name

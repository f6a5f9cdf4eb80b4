"""Tables with a whole vector in a cell, "(0.1, 0.2, 9.8)", as Python and Unity print one."""

import re

_NUMBER = r"(-?\d[-+\d.eE]*)"
_VECTOR = re.compile(rf'"?[(\[] *{_NUMBER},? +{_NUMBER},? +{_NUMBER} *[)\]]"?')


def has_vectors(text: str) -> bool:
    return _wide_header(text) is not None


def with_axes_apart(text: str) -> str:
    """`text`, which `has_vectors`, with three columns for each."""
    header, separator = _wide_header(text) or ("", "")
    return header + "\n" + _VECTOR.sub(separator.join([r"\1", r"\2", r"\3"]), text.partition("\n")[2])


def _wide_header(text: str) -> tuple[str, str] | None:
    """The first line with x, y and z for each name above a vector, and the separator."""
    header, row, *_ = (text[:5000] + "\n").split("\n", 2)
    if ("(" not in row and "[" not in row) or not _VECTOR.search(row) or _VECTOR.search(header):
        return None
    for separator in "\t;,":
        names, cells = header.split(separator), _VECTOR.sub("()", row).split(separator)
        if len(names) == len(cells) and "()" in cells:
            wide = (
                axis + name.strip('" ')
                for name, cell in zip(names, cells, strict=True)
                for axis in (("x ", "y ", "z ") if cell == "()" else ("",))
            )
            return separator.join(wide), separator
    return None

"""Python's values as C's literals and initialisers."""

from typing import Any

import numpy as np

from flickcue.embed.translator.c_types import BOOL, FLOAT, INT, Fixed, Record, Type


def type_of_value(value: Any) -> Type:
    if hasattr(value, "_fields"):
        return Record(type(value))
    if isinstance(value, tuple) and len(items := set(map(type_of_value, value))) == 1:
        return Fixed(items.pop(), len(value))
    for python_type, c_type in ((bool, BOOL), (int, INT), (float, FLOAT)):
        if isinstance(value, python_type):
            return c_type
    raise TypeError("a constant must be a number, a NamedTuple, or a tuple of one type")


def literal(kind: Type, value: Any) -> str:
    if isinstance(kind, Record):
        fields = (literal(field, value[at]) for at, field in enumerate(kind.fields.values()))
        return "{" + ", ".join(fields) + "}"
    if isinstance(value, np.ndarray) and value.dtype == np.int16 and value.ndim == 1:  # most of a model
        return "{" + ", ".join(map(str, value.tolist())) + "}"
    if isinstance(kind, Fixed):
        return "{" + ", ".join(literal(kind.item, item) for item in value) + "}"
    if kind == BOOL:
        return "true" if value else "false"
    if kind == FLOAT:
        digits = str(np.float32(value))  # the fewest that give the same float32 back
        return {"inf": "INFINITY", "-inf": "-INFINITY", "nan": "NAN"}.get(digits, f"{digits}f")
    if abs(int(value)) >= 2**31:
        raise TypeError(f"{value} does not fit 32 bits")
    return str(int(value))


def string_literal(text: str) -> str:
    """UTF-8, with an escape for every byte that could mean something else to a compiler."""
    plain = (chr(byte) if chr(byte).encode().isalnum() or byte in b" -_" else f"\\{byte:03o}" for byte in text.encode())
    return '"' + "".join(plain) + '"'

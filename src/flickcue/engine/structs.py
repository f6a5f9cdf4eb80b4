"""The types that kernels work on. Each has one form in numpy, one in numba and one in C.

float, int, bool, an IntEnum    32-bit floats; integers must fit 32 bits
Micros                          a time stamp in microseconds, which wraps after 71 minutes
Singles, Shorts, Array[X]       a flat array of float32, of int16, or of a Struct. A slice of one is a view
a NamedTuple of numbers         a small value, such as a Vector
a Struct                        named fields in memory. It is passed by reference, and assigning to a field copies
a NamedTuple of the above       a Model or a State: arrays whose sizes depend on the gesture set

An array in a Struct has a fixed shape: `Annotated[Singles, 3, 32]`.
"""

import math
from enum import IntEnum
from functools import cache, lru_cache
from typing import Annotated, Any, NewType, Protocol, TypeVar, cast, get_args, get_origin, get_type_hints, overload

import numpy as np
from numpy.typing import NDArray

Item = TypeVar("Item")

Micros = NewType("Micros", int)
Singles = NDArray[np.float32]
Shorts = NDArray[np.int16]
Triple = Annotated[Singles, 3]

# A Model or a State as Python passes it to a compiled function: a tuple of arrays. numba takes in an array far
# faster than a record.
Packed = tuple[Any, ...]

CACHE_LINE = 64  # bytes. A vector of LANES floats that lies across two of them is slower to load and store

_SCALARS: dict[object, type] = {
    float: np.float32,
    int: np.int64,
    bool: np.bool_,
    Micros: np.uint32,
    np.float64: np.float64,
}


class Struct:
    """Declares named fields, as a dataclass does. The instances are numpy records: make one with `new`."""


class Overlay(Struct):
    """A Struct whose fields share their memory, like a C union. Only one of them is in use at a time."""


class Array(Protocol[Item]):
    """A numpy array of one kind of Struct. Outside kernels, `array["name"]` gives that field of every item."""

    def __len__(self) -> int: ...
    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> "Array[Item]": ...
    @overload
    def __getitem__(self, index: str) -> NDArray[Any]: ...
    def __setitem__(self, index: Any, item: Any) -> None: ...


def new(struct: type[Item]) -> Item:
    """One Struct, with every field zero."""
    return new_array(struct, 1)[0]


def new_array(struct: type[Item], length: int) -> Array[Item]:
    """So many of a Struct, with every field zero."""
    return cast("Array[Item]", np.zeros(length, _record_dtype(cast(type, struct))))


def new_block(kind: type, **lengths: int) -> Packed:
    """A State or a Workspace in one block of memory, with every field zero. `lengths` are those of its arrays."""
    layout = _cached_layout(kind, **lengths)
    memory = np.zeros(layout.itemsize + CACHE_LINE, np.uint8)
    return _members(kind, np.ndarray((), layout, memory, -memory.ctypes.data % CACHE_LINE))


def block_layout(kind: type, lengths: dict[str, int]) -> np.dtype[Any]:
    """The named fields of `new_block`. Each starts at a cache line, and each Struct is an array of one."""
    formats, offsets = list[np.dtype[Any]](), [0]
    for name, field in fields_of(kind).items():
        if is_named_tuple(field):
            formats.append(block_layout(field, lengths))
        elif (item := item_of(field)) is not None:
            formats.append(np.dtype((item, (lengths[name],))))
        else:
            formats.append(np.dtype((dtype_of(field), (1,))))
        offsets.append(offsets[-1] + _in_whole_lines(formats[-1].itemsize))
    layout: Any = {"names": [*fields_of(kind)], "formats": formats, "offsets": offsets[:-1], "itemsize": offsets[-1]}
    dtype: np.dtype[Any] = np.dtype(layout, align=True)
    return dtype


def _in_whole_lines(size: int) -> int:
    return math.ceil(size / CACHE_LINE) * CACHE_LINE


@lru_cache(maxsize=32)
def _cached_layout(kind: type, **lengths: int) -> np.dtype[Any]:
    return block_layout(kind, lengths)


def _members(kind: type, block: NDArray[Any]) -> Packed:
    fields = fields_of(kind).items()
    return tuple(_members(field, block[name]) if is_named_tuple(field) else block[name] for name, field in fields)


def packed(members: tuple[Any, ...]) -> Packed:
    """A Model as an argument for a compiled function. Its arrays are shared, and its Structs are copied."""
    return tuple(np.array(member, ndmin=1) if isinstance(member, np.record) else member for member in members)


def is_named_tuple(annotation: Any) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, tuple)


@cache
def fields_of(kind: type) -> dict[str, Any]:
    """The annotation of each field of a Struct or a NamedTuple."""
    return get_type_hints(kind, include_extras=True)


def item_of(array: Any) -> np.dtype[Any] | None:
    """The type of an array's items, or None if the annotation is no array."""
    if get_origin(array) is Array:
        return dtype_of(get_args(array)[0])
    return next((np.dtype(item) for kind, item in ((Singles, np.float32), (Shorts, np.int16)) if array == kind), None)


@cache
def dtype_of(kind: Any) -> np.dtype[Any]:
    """The numpy type of anything that can be a field of a Struct."""
    if get_origin(kind) is Annotated:
        array, *shape = get_args(kind)
        return np.dtype((item_of(array), tuple(shape)))
    if kind in _SCALARS:
        return np.dtype(_SCALARS[kind])
    if issubclass(kind, IntEnum):
        return dtype_of(int)
    fields = {name: dtype_of(field) for name, field in fields_of(kind).items()}
    if taken := [name for name in fields if hasattr(np.record, name)]:
        raise TypeError(f"{kind.__name__} cannot have a field named {taken[0]}: numpy's records use that name.")
    layout: Any = {"names": list(fields), "formats": list(fields.values())}
    if issubclass(kind, Overlay):
        layout["offsets"] = [0] * len(fields)
        layout["itemsize"] = _in_whole_lines(max(field.itemsize for field in fields.values()))  # for what follows it
    dtype: np.dtype[Any] = np.dtype(layout, align=True)
    return dtype


@cache
def _record_dtype(struct: type) -> np.dtype[Any]:
    """The type of a Struct whose fields Python can reach as attributes. It loses its alignment, so it is no field."""
    return np.dtype((np.record, dtype_of(struct)))

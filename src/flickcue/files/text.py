"""A text file as a table, whether it has a header, names beside its values, or neither."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import TextIO

from flickcue.core.limits import MAX_MESSAGE_BYTES
from flickcue.files import cells
from flickcue.files.columns import Column, column_named
from flickcue.files.delimited import read_rows
from flickcue.files.errors import FileError, NoMotionError, quoted
from flickcue.files.layout import named_layout, rows_above, unnamed_layout
from flickcue.files.options import Options
from flickcue.files.printed import LONGEST_ROW, read_printed, usual_names
from flickcue.files.table import Cells, Table
from flickcue.files.units import TIME_OF_DAY

BLOCK_CHARACTERS = 2 * 1024**2
HEAD_LINES = 1000  # the table must start within these

_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
# The Arduino serial monitor's "Show timestamp". It tells when a line arrived, so any clock of the board's comes first.
_MONITOR_STAMP = re.compile(r"^(\d\d:\d\d:\d\d[.:]\d{3}) -> ?|^", re.MULTILINE)
_MONITOR_CLOCK = Column("serial monitor time", "time", unit=TIME_OF_DAY, words=("monitor",))


def text_blocks(start: str, file: TextIO, origin: str) -> Iterator[str]:
    """`start` and the rest of `file`, in blocks of whole lines."""
    while block := start + file.read(BLOCK_CHARACTERS):
        block, start = block + file.readline(MAX_MESSAGE_BYTES + 1), ""
        for probe in range(0, len(block), MAX_MESSAGE_BYTES):  # a line past the limit lies across one of these
            if block.find("\n", probe) % (len(block) + 1) - block.rfind("\n", 0, probe) - 1 > MAX_MESSAGE_BYTES:
                raise FileError(f"{origin} has a line of more than 1 MiB, the limit. Write one sample a line.")
        yield _COLOUR.sub("", block) if "\x1b" in block else block


def text_lines(blocks: Iterator[str]) -> Iterator[str]:
    return (line for block in blocks for line in block.removesuffix("\n").split("\n"))


def text_table(blocks: Iterator[str], origin: str, size: int, options: Options) -> Table:
    first = next(blocks)
    if " -> " not in first[:5000] or not any(_MONITOR_STAMP.findall(first[:5000])):
        return _table(first, blocks, origin, size, options)[0]
    text = first + "".join(blocks)
    table, lines = _table(_MONITOR_STAMP.sub("", text), iter(()), origin, size, options)
    table.add(_MONITOR_CLOCK, cells.times_of_day(_MONITOR_STAMP.findall(text))[lines])
    return table


def _table(first: str, blocks: Iterator[str], origin: str, size: int, options: Options) -> tuple[Table, Cells]:
    head = [line[:LONGEST_ROW] for line in first.split("\n", HEAD_LINES)[:HEAD_LINES]]
    try:
        layout = named_layout(head, origin)
    except FileError:
        if not options.columns and not _has_axes(usual_names(head)):
            raise
        layout = None
    if layout is None:
        names = usual_names(head)
        layout = None if _has_axes(names) else unnamed_layout(head)
        if not _has_axes(names) and not (options.columns and (layout or len(names) >= 3)):
            raise _unnamed(head, layout.names if layout else [""] * len(names), origin)
        if layout is None or (len(layout.names) != len(options.columns) == len(names)):
            return read_printed(text_lines(chain([first], blocks)), names, origin, options)
    body = first.split("\n", layout.start)[-1]
    table, lines = read_rows(chain([body], blocks), layout, options.meanings(layout.names, origin), origin, size)
    table.preamble = "\n".join(head[: layout.header])
    if (above := rows_above(head, layout)) > 2:
        table.notes.append(f"Left out {above} rows above the header, which is on line {layout.header + 1}.")
    return table, lines


def _has_axes(names: list[str]) -> bool:
    return {0, 1, 2} <= {column_named(name).axis for name in names}


def _unnamed(head: list[str], names: list[str], origin: str) -> NoMotionError:
    if len(names) < 3:
        start = next((line for line in head if line.strip()), "")
        return NoMotionError(
            f"{origin} holds no rows of three or more numbers, so no x, y and z of acceleration. "
            f"It starts with {quoted(start)}."
        )
    width = len(names)
    example = {3: "ax,ay,az", 4: "t,ax,ay,az", 6: "ax,ay,az,gx,gy,gz", 7: "t,ax,ay,az,gx,gy,gz"}
    named = f"Its header, {quoted(','.join(names))}, names no x, y and z of acceleration."
    return NoMotionError(
        f"{origin} has {width} columns. {named if any(names) else 'No header says what they hold.'} "
        f"Say which is which, such as --columns {example.get(width, 't,ax,ay,az,...')}"
    )

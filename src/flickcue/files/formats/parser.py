"""The CSV parser, which is pandas. A short block of bare numbers has nothing for it to do, so numpy converts that."""

import csv
import io
import re
from contextlib import suppress

import numpy as np

from flickcue.files.formats.layout import LOOSE_COMMA, SPACES, split
from flickcue.files.table import Cells

NUMBERS, WORDS, STAMPS = "numbers", "words", "stamps"
SHORT_CHARACTERS = 2**19  # loading pandas takes about forty times as long as converting so many

_DIVIDER = "\x1f"  # ASCII's own separator of cells


def parse(text: str, separator: str, width: int, kinds: dict[int, str], decimal: str) -> tuple[list[Cells], bool]:
    """The first `width` columns of whole lines, with a row for each line; and whether a line may have more cells.

    `kinds` are those of the wanted columns. NUMBERS stay text unless all cells are numbers, STAMPS unless ISO dates.
    """
    if len(text) < SHORT_CHARACTERS and decimal == "." and {*kinds.values()} == {NUMBERS}:
        with suppress(ValueError):
            return _bare_numbers(text, separator, width), False
    return _any_cells(text, separator, width, kinds, decimal)


def _bare_numbers(text: str, separator: str, width: int) -> list[Cells]:
    """Raises a ValueError unless each line is `width` numbers."""
    if separator == LOOSE_COMMA or text.isspace():
        raise ValueError
    lines = text.split("\n")[:-1]
    rows = np.loadtxt(lines, delimiter=None if separator == SPACES else separator, comments=None, ndmin=2)
    if rows.shape != (len(lines), width):
        raise ValueError
    return list(rows.T)


def _any_cells(text: str, separator: str, width: int, kinds: dict[int, str], decimal: str) -> tuple[list[Cells], bool]:
    import pandas as pd  # slow to load

    def columns(lines: str, separator: str, quoting: int) -> list[Cells]:
        # pandas takes the width from the first line. Its date has no time zone, so dates with one stay text.
        first = separator.join("2000-01-01" if kinds.get(at) == STAMPS else "0" for at in range(width)) + "\n"
        words, stamps = ([at for at in kinds if kinds[at] == kind] for kind in (WORDS, STAMPS))
        frame = pd.read_csv(
            io.BytesIO((first + lines).encode()),
            sep=separator,
            quoting=quoting,
            decimal=decimal,
            header=None,
            nrows=len(lines) + 1,  # more than there are; without it, pandas counts the processors each time
            dtype=dict.fromkeys(words, "category") or None,  # not a Python object for each cell
            parse_dates=stamps,
            date_format="ISO8601",
            na_values={at: [""] for at in range(width) if at not in words} if words else [""],
            keep_default_na=False,
            skip_blank_lines=False,
            low_memory=False,
        )
        if [*kinds.values()] == [NUMBERS] * width and (numbers := frame.to_numpy()).dtype != object:
            return list(numbers[1:].T)  # quicker than column by column
        return [column.to_numpy()[1:] for _, column in frame.items()]

    text = text.replace("\0", "\ufffd")  # pandas would end the cell there, and read 1<NUL>2 as 1
    if _is_plain(text, separator):
        with suppress(pd.errors.ParserError):  # a line is too long
            return columns(text, separator, csv.QUOTE_MINIMAL), False
    rows = (split(line, separator)[:width] for line in text.replace(_DIVIDER, " ").split("\n"))
    try:
        return columns("\n".join(map(_DIVIDER.join, rows)), _DIVIDER, csv.QUOTE_NONE), True
    except pd.errors.ParserError as error:  # nothing else can go wrong with such lines
        raise MemoryError from error


def _is_plain(text: str, separator: str) -> bool:
    """Whether one character divides the cells, and each pair of quotes encloses a whole cell."""
    if separator == LOOSE_COMMA or (separator == SPACES and re.search(r"  |[^\S \n]|\n |^ ", text)):
        return False
    quoted_cell = rf'(?<![^{separator}\n])"[^"\n]*+"(?=[{separator}\n])'
    return '"' not in text or re.fullmatch(rf'(?:[^"]*+{quoted_cell})*+[^"]*+', text) is not None

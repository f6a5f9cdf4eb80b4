"""A file as a table, by what is in it rather than by the ending of its name."""

import re

from flickcue.files.formats.blocks import blocks_of, decoded, lines_of
from flickcue.files.formats.documents import is_json, json_table
from flickcue.files.formats.series import grt_table, is_grt, is_ts, ts_table
from flickcue.files.formats.text import text_table
from flickcue.files.options import Options
from flickcue.files.places.entries import Entry
from flickcue.files.refusals import FileError, NoMotionError
from flickcue.files.table import Table

START_BYTES = 64 * 1024
SPREADSHEETS = (".xls", ".xlsx", ".xlsm", ".ods", ".numbers")

_CONTROL = bytes([*range(0x09), *range(0x0E, 0x1B)])
_ABOVE_JSON = re.compile(r"(?:[ \t]*(?:```\w*|//.*|#.*)?\n)*")  # a comment, or the fence of a chat or a README


def load_table(entry: Entry, options: Options) -> Table:
    origin = entry.origin
    if entry.path.suffix.lower() in SPREADSHEETS:
        raise FileError(f"{origin} is a spreadsheet. Save or export it as CSV.")
    if entry.path.suffix.lower() == ".gz":
        raise FileError(f"{origin} is compressed. Unpack it first, or give it in a zip.")
    with entry.utf8() as file:
        start = decoded(first := file.read(START_BYTES))
        blocks = blocks_of(first, file, origin, entry.size)
        if not start.strip():
            raise NoMotionError(f"{origin} is empty. Record or export it again.")
        if len(first[:4000].translate(None, _CONTROL)) < 0.98 * len(first[:4000]):  # a board's boot noise is less
            raise FileError(f"{origin} is binary, not text. Export it as CSV from the program that wrote it.")
        if is_json(_without_heading(start)):
            table = json_table(_without_heading(decoded(first + file.read())).rstrip("` \n"), origin, options)
        elif is_grt(start):
            table = grt_table(lines_of(blocks), origin, options)
        elif "@" in start and is_ts(start):
            table = ts_table(lines_of(blocks), origin, options)
        else:
            table = text_table(blocks, origin, entry.size, options)
    table.subject = entry.path.stem
    return table


def _without_heading(text: str) -> str:
    """Its lines stay, empty, so that line numbers hold."""
    return _ABOVE_JSON.sub(lambda above: "\n" * above[0].count("\n"), text, count=1)

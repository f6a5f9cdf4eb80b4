"""Changing flickcue.toml with its comments and layout intact."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import tomlkit

from flickcue.live.config import parse, read_text

TEMPLATE = Path(__file__).with_name("template.toml")


@contextmanager
def edit(path: Path) -> Iterator[tomlkit.TOMLDocument]:
    """The file, or the commented template if there is none. It is saved whole, and only if the result is valid."""
    text = read_text(path if path.exists() else TEMPLATE)
    parse(text, path.parent)
    document = tomlkit.parse(text)
    yield document
    text = tomlkit.dumps(document)
    parse(text, path.parent)
    _replace(path.resolve(), text)


def _replace(path: Path, text: str) -> None:
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(descriptor)
        if path.exists():
            shutil.copymode(path, draft)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)

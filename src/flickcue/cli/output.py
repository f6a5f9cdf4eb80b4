"""Results go to stdout, everything else to stderr."""

import json
import sys
from collections.abc import Mapping


def result(text: str, fields: Mapping[str, object], as_json: bool) -> None:
    """One result: `text` for a person, or `fields` as a line of JSON."""
    print(json.dumps(fields) if as_json else text, flush=True)


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"

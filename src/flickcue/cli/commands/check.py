"""flickcue check"""

from dataclasses import asdict

from flickcue.cli import options
from flickcue.cli.output import result


def command(
    set_path: options.SetPath = options.DEFAULT_SET,
    as_json: options.Json = False,
) -> None:
    """Ask the coach what would make the set more reliable."""
    from flickcue.core.coach import review
    from flickcue.store import GestureSet

    for advice in review(GestureSet(set_path).load().recognizer()):
        result(advice.message, asdict(advice), as_json)

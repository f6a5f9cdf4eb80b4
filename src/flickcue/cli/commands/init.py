"""flickcue init"""

from pathlib import Path
from typing import Annotated

from typer import Option

from flickcue.cli import options
from flickcue.cli.commands.run import DEFAULT_CONFIG
from flickcue.cli.output import say
from flickcue.core.errors import FlickcueError


def command(
    config: Annotated[Path, Option("--config", metavar="PATH", help="The file to write.")] = DEFAULT_CONFIG,
    source: options.Source = None,
) -> None:
    """Write a commented configuration to start from."""
    from flickcue.live.editing import edit
    from flickcue.sources import open_source

    if config.exists():
        raise FlickcueError(f"{config} exists already, and is untouched. Name another file with --config.")
    open_source(source or "phone", config.parent)
    with edit(config) as document:
        document["source"] = source or "phone"
    say(f"Wrote {config}, with the source {source or 'phone (change that there for any other sensor)'}.")
    say("Add a target and a binding there, or with: flickcue studio. Then start: flickcue run")

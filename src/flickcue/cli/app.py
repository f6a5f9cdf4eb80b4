"""The `flickcue` program: gathers the commands and turns errors into messages."""

import io
import logging
import sys
from collections.abc import Iterable
from importlib import import_module

import typer

from flickcue.cli.options import ungrouped
from flickcue.core.errors import FlickcueError

# In the order of --help. Each has a module of its name with a function `command`.
COMMANDS = (
    *("demo", "studio", "teach", "recognize", "spot", "calibrate", "check", "sensitivity", "grip", "correct"),
    *("list", "rename", "forget", "undo", "redo", "import", "export", "embed"),
    *("init", "run", "record", "inspect", "evaluate", "reproduce"),
)


def program(commands: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        help="Show a motion gesture once or twice, and it controls things. Start with: flickcue demo",
        callback=lambda: None,  # or a lone command would be taken for the whole program
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in commands:
        app.command(name)(ungrouped(import_module(f"flickcue.cli.commands.{name}").command))
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may be in a script that the terminal lacks
    compiling = logging.getLogger("flickcue.engine.caching")
    compiling.addHandler(logging.StreamHandler())
    compiling.setLevel(logging.INFO)
    compiling.propagate = False
    try:
        program(set(sys.argv[1:2]) & set(COMMANDS) or COMMANDS)(prog_name="flickcue")
    except (FlickcueError, OSError) as error:
        message = f"{error.filename}: {error.strerror}." if isinstance(error, OSError) and error.filename else error
        print(f"flickcue: {message}", file=sys.stderr)
        sys.exit(1)

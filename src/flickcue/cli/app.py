"""The `flickcue` program: gathers the commands and turns errors into messages."""

import io
import sys
from importlib import import_module
from importlib.util import find_spec

import typer

from flickcue.core.errors import FlickcueError

# In the order of --help. Each has a module of its name with a function `command`.
COMMANDS = (
    *("demo", "studio", "teach", "recognize", "spot", "calibrate", "check", "sensitivity", "correct"),
    *("list", "rename", "forget", "undo", "import", "export"),
    *("init", "run", "record", "inspect", "evaluate", "reproduce"),
)

app = typer.Typer(
    help="Show a motion gesture once or twice, and it controls things. Start with: flickcue demo",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for name in COMMANDS:
    if find_spec(f"flickcue.cli.commands.{name}"):
        app.command(name)(import_module(f"flickcue.cli.commands.{name}").command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may be in a script that the terminal lacks
    try:
        app(prog_name="flickcue")
    except (FlickcueError, OSError) as error:
        print(f"flickcue: {error}", file=sys.stderr)
        sys.exit(1)

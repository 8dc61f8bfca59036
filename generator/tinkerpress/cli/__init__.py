"""The command line. Its modules import lazily, so that a command loads only what it uses."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from tinkerpress.errors import UserError
lazy from tinkerpress.campaign import CONFIG_FILE_NAME

# The module that defines each command, in the order of --help.
COMMAND_MODULES = {
    "build": "publishing",
    "sheets": "printing",
    "kit": "printing",
    "odds": "play",
    "draw": "play",
    "gadget": "gadgets",
    "cards": "gadgets",
    "book": "book",
    "tables": "publishing",
    "init": "campaigns",
    "check": "checking",
    "serve": "publishing",
    "export": "campaigns",
}
_MAX_LISTED_ERROR_COUNT = 200


def _find_campaign_argument(arguments: list[str]) -> str | None:
    """Return a campaign directory among `arguments`, unless they include --campaign."""
    if any(argument.startswith("--campaign") for argument in arguments):
        return None
    return next(
        (argument for argument in arguments if os.path.lexists(Path(argument, CONFIG_FILE_NAME))),
        None,
    )


def _format_error(error: UserError) -> str:
    lines = [str(diagnostic) for diagnostic in error.diagnostics]
    if len(lines) == 1:
        return lines[0]
    heading = f"{len(lines)} problems:"
    if len(lines) > _MAX_LISTED_ERROR_COUNT:
        # The last one stays, because it may list the ambiguous labels.
        heading = f"{len(lines)} problems ({_MAX_LISTED_ERROR_COUNT} are listed):"
        del lines[_MAX_LISTED_ERROR_COUNT - 1 : -1]
    return "\n".join([heading, *lines])


class _CommandGroup(click.Group):
    """Imports each command on demand, and reports user errors without a traceback."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMAND_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # An unknown name loads every command, from which click suggests the nearest.
        for name in [cmd_name] if cmd_name in COMMAND_MODULES else COMMAND_MODULES:
            self.add_command(getattr(import_module(f"{__name__}.{COMMAND_MODULES[name]}"), name))
        return super().get_command(ctx, cmd_name)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        # Layout allocates millions of objects and frees few, so frequent collections are wasted.
        gc.set_threshold(200_000, 50, 50)
        atexit.register(gc.freeze)  # The final collection takes a tenth of a quick command.
        # On Windows, click would expand *, ~ and %NAME% in arguments such as --seed and --name.
        return super().main(*args, **{"windows_expand_args": False, **kwargs})

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                # Windows would give a pipe or a file its local code page.
                stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
        arguments = list(ctx.args)
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            directory = _find_campaign_argument(arguments)
            if directory and ctx.invoked_subcommand != "init":
                hint = f'To use that campaign, write: --campaign "{directory}"'
                raise click.UsageError(f"{error.format_message()}\n{hint}", error.ctx) from None
            raise
        except UserError as error:
            raise click.ClickException(_format_error(error)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            prefix = f"{os.fsdecode(error.filename2 or error.filename)}: " if error.filename else ""
            hint = (
                "Check that the folder exists, that you may write to it, that the disk has room, "
                "and that the file is not open."
            )
            raise click.ClickException(f"{prefix}{error.strerror or error}. {hint}") from None


@click.group(
    cls=_CommandGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Example: tinkerpress kit mad-science --players 4",
)
@click.version_option(package_name="tinkerpress", message="tinkerpress %(version)s")
def main() -> None:
    """Invention rules for tabletop games, as a reference site and a print kit."""

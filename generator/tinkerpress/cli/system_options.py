"""Command-line parameters for a system's name and for the fields of its forecast input."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

import click
lazy from click.shell_completion import CompletionItem
lazy from msgspec.structs import replace

from tinkerpress.errors import UserError, create_error, suggest_choice
from tinkerpress.systems import BUILTIN_SYSTEMS, SystemRegistry
lazy from tinkerpress.campaign import Campaign
lazy from tinkerpress.campaign.custom_systems import get_system_id
lazy from tinkerpress.engine.options import Option
lazy from tinkerpress.engine.rules import Rules
lazy from tinkerpress.engine.system import AnySystem

from . import common


def open_cached_campaign(ctx: click.Context, directory: Path | None) -> Campaign:
    """Return `open_campaign(directory)`, which parsing may have called to find a system."""
    campaigns: dict[Path | None, Campaign] = ctx.meta.setdefault("campaigns", {})
    if directory not in campaigns:
        campaigns[directory] = common.open_campaign(directory)
    return campaigns[directory]


def _load_registry(ctx: click.Context, directory: str | Path | None) -> SystemRegistry:
    """Return the systems of the campaign in `directory`, or else of the current one."""
    return open_cached_campaign(ctx, Path(directory) if directory else None).registry


class _SystemName(click.ParamType[str]):
    """The id of a built-in system, or the id or file name of one of the campaign's."""

    name = "system"

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return "SYSTEM" if param.required else "[SYSTEM]"

    def get_missing_message(self, param: click.Parameter, ctx: click.Context | None) -> str:
        return f"After the command, write one of: {', '.join(self._get_registry(ctx))}."

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        registry = BUILTIN_SYSTEMS
        with suppress(UserError):
            registry = self._get_registry(ctx)
        return [CompletionItem(name) for name in registry if name.startswith(incomplete.lower())]

    def _get_registry(self, ctx: click.Context | None) -> SystemRegistry:
        if ctx is None:
            return BUILTIN_SYSTEMS
        directory = ctx.params.get("directory")
        return _load_registry(ctx, directory if isinstance(directory, Path) else None)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        system_id = get_system_id(value)
        if system_id in BUILTIN_SYSTEMS:
            return system_id
        if system_id not in (registry := self._get_registry(ctx)):
            hint = suggest_choice(value, registry)
            if Path(f"{system_id}.toml").is_file():
                hint = f'Add "{system_id}.toml" to systems in campaign.toml.'
            self.fail(f'"{value}" is not a system. {hint}', param, ctx)
        return system_id


# It may be left out only with --project: see `require_system`.
system_argument = click.argument("system", type=_SystemName(), required=False)
project_option = click.option(
    "--project",
    metavar="NAME",
    help="Continue this unfinished invention from its recorded progress.",
)
systems_argument = click.argument("systems", nargs=-1, type=_SystemName())


class _OptionValue(click.ParamType[object]):
    """Parses a typed value with the same validation as a saved inventor's."""

    def __init__(self, option: Option) -> None:
        self.option, self.name = option, option.key

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> object:
        try:
            return self.option.parse_value(value)
        except ValueError:
            self.fail(
                f"{value!r} is not {self.option.expected}. {self.option.flag}: {self.option.help}",
                param,
                ctx,
            )


class _Switch(click.Option):
    """A flag. Its --no- form, which overrides a saved inventor, would only clutter the help."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str]:
        return self.opts[0], self.help or ""


def _build_options(system: AnySystem) -> Iterator[click.Option]:
    """Yield a parameter for each option of `system`, and --rules if it has variants."""
    for option in system.options.values():
        names, help = [option.flag, option.field], option.help
        if option.maximum is not None:
            help += f" {option.bounds.capitalize()}."
        if option.required:
            help += " Required."
        if option.value_type is bool:
            names[0] += f"/--no-{option.flag[2:]}"
            yield _Switch(names, default=None, help=help)
            continue
        metavar = "N" if option.value_type is int else "AMOUNT"
        if option.choices:
            metavar = f"[{'|'.join(option.choices)}]"
        yield click.Option(names, type=_OptionValue(option), metavar=metavar, help=help)
    if variants := system.standard_rules.VARIANTS:
        choices = click.Choice((*variants, "book"), case_sensitive=False)
        help = "Add a variant of the rules. Repeat it for several, or give book to use none."
        yield click.Option(["--rules", "variants"], type=choices, multiple=True, help=help)


class WholeNumber(click.IntRange):
    name = "whole number"


class SystemCommand(click.Command):
    """A command that takes the options of whichever system it is given."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        value_flags = {
            name
            for param in self.params
            if isinstance(param, click.Option) and not param.is_flag
            for name in param.opts
        }
        directory = None
        for previous, argument in pairwise(["", *args]):
            if previous == "--campaign" or argument.startswith("--campaign="):
                directory = argument.removeprefix("--campaign=")
            elif previous == "--language" or argument.startswith("--language="):
                # The campaign may be opened before click parses this option.
                ctx.meta["language"] = argument.removeprefix("--language=")
        registry = BUILTIN_SYSTEMS
        for previous, argument in pairwise(["", *args]):
            if previous in value_flags or argument.startswith("-"):
                continue
            system_id = get_system_id(argument)
            if system_id not in registry and registry is BUILTIN_SYSTEMS:
                with suppress(UserError) if ctx.resilient_parsing else nullcontext():
                    registry = _load_registry(ctx, directory)
            if system_id in registry:
                ctx.meta["system"] = registry[system_id]
                ctx.meta["system_options"] = list(_build_options(registry[system_id]))
                break
        return super().parse_args(ctx, args)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if (system := ctx.meta.get("system")) is None:
            return super().format_epilog(ctx, formatter)
        options = (
            f"--{name.replace('_', '-')}" + ("" if value is True else f" {value}")
            for name, value in system.about.example.options.items()
        )
        formatter.write(f"\n  Example: tinkerpress {self.name} {' '.join([system.id, *options])}\n")

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        *params, help_option = super().get_params(ctx)
        return [*params, *ctx.meta.get("system_options", ()), help_option]


def reject_empty_systems(system_ids: Sequence[str]) -> None:
    """Raise an error if `system_ids`, which a command is to print, is empty."""
    if not system_ids:
        hint = "Name one after the command, or add it to systems in campaign.toml."
        raise create_error("This campaign has no systems to print.", hint)


def select_rules(campaign: Campaign, system: str, variants: tuple[str, ...]) -> Rules:
    """Return the campaign's rules for `system`, with the `variants` of --rules."""
    rules = campaign.get_rules(system)
    if "book" in variants and len(set(variants)) > 1:
        raise click.UsageError("--rules book means no variant, so it cannot go with another.")
    selected = () if "book" in variants else (*rules.variants, *variants)
    return replace(rules, variants=tuple(name for name in rules.VARIANTS if name in selected))


def require_system(system: str | None) -> str:
    """Return the SYSTEM argument `system`, or raise a usage error if it was left out."""
    if system is None:
        context = click.get_current_context()
        parameter = next(
            parameter for parameter in context.command.params if parameter.name == "system"
        )
        raise click.MissingParameter(ctx=context, param=parameter, param_hint="'SYSTEM'")
    return system

"""The commands `odds` and `draw`."""

from pathlib import Path
from typing import Any

import click

lazy from tinkerpress.campaign import party, projects
lazy from tinkerpress.campaign.house_rules import summarize_rules
lazy from tinkerpress.engine.system import Report, Section
lazy from tinkerpress.i18n import gettext
lazy from tinkerpress.redaction import Source
lazy from tinkerpress.words.draw import WordSampler, derive_code

from . import common
from .system_options import (
    SystemCommand,
    open_cached_campaign,
    project_option,
    require_system,
    select_rules,
    system_argument,
)


def _print_report(report: Report, footnote: str) -> None:
    """Print `report` and then `footnote`, wrapped for a terminal."""

    def print_paragraph(text: str, indent: str = "", bold: bool = False) -> None:
        click.secho(click.wrap_text(text.replace("−", "-"), 80, indent, indent), bold=bold)

    print_paragraph(report.title, bold=True)
    click.echo()
    print_paragraph(report.verdict)
    for section in report.sections:
        if section.lines:
            click.secho(f"\n{section.title}", bold=True)
            width = max(len(label) for label, _ in section.lines)
            for label, value in section.lines:
                click.echo(f"  {label:{width}}  {value}".replace("−", "-"))
        if section.note:
            print_paragraph(section.note, "  ")
    click.echo()
    print_paragraph(footnote)


@click.command(cls=SystemCommand, epilog="Example: tinkerpress odds gurps --skill 14 --price 2000")
@system_argument
@click.option("--inventor", metavar="NAME", help="Use a saved inventor's numbers.")
@project_option
@common.language_option
@common.campaign_option
@common.json_option
def odds(
    system: str | None,
    inventor: str | None,
    project: str | None,
    directory: Path | None,
    as_json: bool,
    variants: tuple[str, ...] = (),
    **option_values: Any,
) -> None:
    """Forecast one invention: its odds, cost and time.

    Add --help after the system to see its options. An option that you type replaces a saved
    inventor's value, and --no-OPTION turns off one that is saved as true. With --project, it
    forecasts the work that remains.
    """
    campaign = open_cached_campaign(click.get_current_context(), directory)
    if project is not None:
        record = projects.require_project(campaign, project, system, inventor)
        for remark in record.progress_remarks:
            if option_values.get(remark.field) is None:
                click.echo(remark.diagnostic, err=as_json)
        invention = record.invention
        system = invention.system
        option_values = projects.require_forecast_options(campaign, invention, option_values)
    elif (system := require_system(system)) and inventor is not None:
        inventors = projects.list_current_inventors(campaign, system)
        saved_inventor = party.require_inventor(inventors, inventor, system)
        option_values = party.merge_options(
            saved_inventor, campaign.registry[system], option_values
        )
    definition = campaign.registry[system]
    rules = select_rules(campaign, system, variants)
    forecast_input = definition.build_input(option_values)
    forecast = definition.compute_checked_forecast(rules, forecast_input)
    if as_json:
        common.print_json({"system": system, **dict(forecast.items())})
        return
    report = definition.build_report(rules, forecast_input, forecast)
    if project is not None:
        reported = [line for section in report.sections for line in section.lines]
        lines = projects.format_progress(campaign, invention)
        progress = Section(gettext("So far"), [line for line in lines if line not in reported])
        title = gettext("{invention}. {title}", invention=invention.name, title=report.title)
        report = report._replace(title=title, sections=[progress, *report.sections])
    _print_report(report, summarize_rules(definition, rules))


@click.command(epilog="Example: tinkerpress draw --ideas 6")
@click.option(
    "--ideas",
    type=click.IntRange(1),
    metavar="N",
    help="How many words to draw. Default: the usual number, 4.",
)
@common.seed_option
@common.sheet_option
@common.words_option
@common.language_option
@common.campaign_option
@common.json_option
def draw(
    ideas: int | None,
    seed: str | None,
    sheet: int,
    words_path: Path | None,
    directory: Path | None,
    as_json: bool,
) -> None:
    """Draw Idea words, as they would appear on a worksheet."""
    campaign = common.open_campaign(directory, (Source.WORDS,), words_path)
    seed = common.resolve_seed(seed)
    drawn = WordSampler(campaign.words, seed).draw(sheet, ideas or campaign.default_idea_count)
    if as_json:
        common.print_json(
            {"seed": seed, "sheet": sheet, "words": [entry.word.text for entry in drawn]}
        )
        return
    width = max(len(entry.rolls) for entry in drawn)
    for word, rolls in ((entry.word, entry.rolls) for entry in drawn):
        category = f" ({word.category})" if word.category else ""
        click.echo(f"{rolls:>{width}}  {click.style(word.text, bold=True)}{category}")
    click.echo(f"Code {derive_code(seed)}, sheet {sheet}")

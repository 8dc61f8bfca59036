"""The commands `sheets` and `kit`."""

from pathlib import Path
from typing import Any

import click

from tinkerpress.errors import create_error
lazy from tinkerpress.campaign.party import find_inventor
lazy from tinkerpress.campaign.projects import list_withheld_projects, require_project
lazy from tinkerpress.documents.kit import Kit
lazy from tinkerpress.documents.print_context import PrintContext
lazy from tinkerpress.documents.sheet_job import SheetJob, SheetOptions
lazy from tinkerpress.formatting import format_english_count, format_english_list, slugify
lazy from tinkerpress.output import check_pdf_paths, get_gm_path, write_directory, write_file
lazy from tinkerpress.pdf.layouts import start_workers
lazy from tinkerpress.pdf.writer import write_pdfs
lazy from tinkerpress.redaction import Source
lazy from tinkerpress.rendering.system_view import SystemView

from . import common
from .system_options import (
    SystemCommand,
    WholeNumber,
    project_option,
    reject_empty_systems,
    require_system,
    select_rules,
    system_argument,
    systems_argument,
)

_MAX_SHEET_COUNT = 20_000
_MAX_PLAYER_COUNT = 1000
_MAX_NAME_LENGTH = 200


def _normalize_name(ctx: click.Context, param: click.Parameter, text: str | None) -> str | None:
    """Return the `text` of --name or --inventor on one line."""
    if text and len(text) > _MAX_NAME_LENGTH:
        raise click.BadParameter(f"It has {len(text)} characters. Use at most {_MAX_NAME_LENGTH}.")
    return text and " ".join(text.encode(errors="replace").decode().split())


@click.command(cls=SystemCommand, epilog="Example: tinkerpress sheets mad-science --count 6")
@system_argument
@click.option(
    "--count",
    type=WholeNumber(1, _MAX_SHEET_COUNT),
    default=1,
    metavar="N",
    help="How many sheets to print.",
)
@common.seed_option
@common.sheet_option
@common.paper_option
@click.option(
    "--ideas", type=WholeNumber(1), metavar="N", help="Print exactly this many Idea words."
)
@common.words_option
@click.option("--fillable", is_flag=True, help="Add form fields to type in.")
@click.option(
    "--backs", is_flag=True, help="Add each sheet's back, with longer logs and reference tables."
)
@common.large_print_option
@click.option("--name", callback=_normalize_name, help="Fill in the invention's name.")
@click.option(
    "--inventor",
    callback=_normalize_name,
    help="Fill in the inventor's name, and their numbers if you have saved them.",
)
@click.option(
    "--party", is_flag=True, help="Print a sheet for each saved inventor who uses this system."
)
@project_option
@common.pdf_output_option
@common.force_option
@common.language_option
@common.campaign_option
def sheets(
    system: str | None,
    count: int,
    seed: str | None,
    sheet: int,
    paper: str | None,
    ideas: int | None,
    words_path: Path | None,
    fillable: bool,
    backs: bool,
    large_print: bool,
    name: str | None,
    inventor: str | None,
    party: bool,
    project: str | None,
    output: Path | None,
    force: bool,
    directory: Path | None,
    variants: tuple[str, ...] = (),
    **option_values: Any,
) -> None:
    """Print worksheets, blank or filled in.

    The system's odds options fill in the numbers: add --help after the system to see them.
    Sheets are numbered from --sheet. GM pages go to FILE-gm.pdf.
    """
    sources = [Source.SETTINGS]
    if project is not None:
        sources.append(Source.INVENTIONS)
    elif require_system(system) and click.get_current_context().meta["system"].draws_ideas:
        sources.append(Source.WORDS)
    campaign = common.open_campaign(directory, sources, words_path)
    record = None if project is None else require_project(campaign, project, system, inventor)
    for remark in record.progress_remarks if record else ():
        if option_values.get(remark.field) is None:
            click.echo(remark.diagnostic)
    system = record.invention.system if record else require_system(system)
    view = SystemView(campaign.registry[system], select_rules(campaign, system, variants))
    code = common.resolve_code(seed)
    options = SheetOptions(
        option_values, name, inventor, party, ideas, sheet, count, fillable, backs, record
    )
    job = SheetJob(PrintContext(campaign, large_print), view, options)
    if len(job) > _MAX_SHEET_COUNT:
        raise create_error(
            f"That is {len(job):,} sheets in all, which is over {_MAX_SHEET_COUNT:,}.",
            "Give a lower --count.",
        )
    if output:
        common.validate_pdf_name(output)
        gm_files = [get_gm_path(output)] if view.system.has_gm_page else []
        check_pdf_paths([output], gm_paths=gm_files, force=force)

    with campaign.locate_glyph_errors():
        pdf, *gm_pdfs = write_pdfs(
            job.build_documents(paper or campaign.settings.paper, code), common.show_progress
        )
    gm_pdf = gm_pdfs[0] if gm_pdfs else None
    path = output or Path(f"{system}-{slugify(code) or 'sheets'}.pdf")
    path = write_file(path, pdf, gm_data=gm_pdf, numbered=not output, force=force)
    click.echo(f"Wrote {format_english_count(len(job), 'sheet')} to {path}. Code {code}")
    if gm_pdf:
        gm_file = get_gm_path(path)
        click.echo(f"The GM pages, with secret dice, are in {gm_file}. Keep them from the players.")
    if inventor and campaign.inventors and not find_inventor(campaign.inventors, inventor):
        click.echo(f'"{inventor}" is not a saved inventor, so no saved numbers were filled in.')
    if logs := job.find_log_overflows():
        lengths = format_english_list(
            f"{entries:,} rows of the {log} log" for log, entries in logs.items()
        )
        hint = (
            "If it comes to that, go on to a new sheet."
            if backs
            else "Add --backs for longer logs."
        )
        click.echo(f"An unlucky run takes {lengths}. {hint}")


@click.command(epilog="Example: tinkerpress kit mad-science riveted --players 4")
@systems_argument
@click.option(
    "--players",
    type=WholeNumber(1, _MAX_PLAYER_COUNT),
    metavar="N",
    help="How many players get a pack. Default: each saved inventor, or else 4.",
)
@click.option(
    "--next", "is_next", is_flag=True, help="Print only the sheets for the campaign's next evening."
)
@common.seed_option
@common.paper_option
@common.large_print_option
@click.option(
    "-o",
    "--output",
    type=common.DIRECTORY_PATH,
    metavar="DIR",
    help="The folder to write. Default: a new folder.",
)
@common.force_option
@common.language_option
@common.campaign_option
def kit(
    systems: tuple[str, ...],
    players: int | None,
    is_next: bool,
    seed: str | None,
    paper: str | None,
    large_print: bool,
    output: Path | None,
    force: bool,
    directory: Path | None,
) -> None:
    """Print all that a group needs to play with no screen.

    Writes players.pdf and gm.pdf, for the systems named or for all that are in play.
    """
    click.get_current_context().with_resource(start_workers())
    sources = [source for source in Source if source is not Source.PAGES]
    campaign = common.open_campaign(directory, sources)
    reject_empty_systems(systems or campaign.settings.systems)
    views = [
        SystemView(campaign.registry[system], campaign.get_rules(system))
        for system in dict.fromkeys(systems or campaign.settings.systems)
    ]
    code = common.resolve_code(seed)
    if output:
        check_pdf_paths([output / "players.pdf"], gm_paths=[output / "gm.pdf"], force=force)
    paper = paper or campaign.settings.paper
    contents = Kit(PrintContext(campaign, large_print), views, paper, code, players, is_next)
    documents = {"players.pdf": contents.build_player_document()}
    if contents.has_gm_document:
        documents["gm.pdf"] = contents.build_gm_document(secret=True)
    with campaign.locate_glyph_errors():
        pdfs = write_pdfs(list(documents.values()), common.show_progress)
    files = dict(zip(documents, pdfs, strict=True))
    path = output or Path(f"kit-{slugify(code) or 'game'}")
    path = write_directory(path, files, gm_names=["gm.pdf"], numbered=not output, force=force)
    common.print_withheld(campaign, sources)
    click.echo(f"Wrote {format_english_list(str(path / name) for name in files)}. Code {code}")
    if "gm.pdf" in files:
        click.echo("Hand out the first, and keep the second from the players.")
    else:
        click.echo("None of these sheets needs a GM's page.")
    if is_next and (names := list_withheld_projects(campaign)):
        click.echo(
            f"Players do not see the status of {format_english_list(names)}, so the kit does not "
            'continue that work. Print each with "tinkerpress sheets --project NAME".'
        )

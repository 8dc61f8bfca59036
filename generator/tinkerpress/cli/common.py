"""Options and steps that several commands share."""

import os
import sys
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
lazy import dataclasses
lazy import json
lazy from fractions import Fraction

import click
lazy import msgspec

from tinkerpress.errors import Diagnostic, UserError, collect_diagnostics, create_error
lazy from tinkerpress.campaign import CONFIG_FILE_NAME, Campaign
lazy from tinkerpress.campaign.language import load_language
lazy from tinkerpress.campaign.loader import load_campaign
lazy from tinkerpress.campaign.settings import Settings
lazy from tinkerpress.i18n import activate_catalog
lazy from tinkerpress.i18n.catalog import ENGLISH
lazy from tinkerpress.pages.validation import find_page_errors
lazy from tinkerpress.redaction import Source
lazy from tinkerpress.redaction.report import describe_ambiguous_labels, format_summary
lazy from tinkerpress.site.builder import Site
lazy from tinkerpress.words.draw import derive_code, generate_code
lazy from tinkerpress.words.reading import load_word_list

FILE_PATH = click.Path(path_type=Path, dir_okay=False, readable=False)
DIRECTORY_PATH = click.Path(path_type=Path, file_okay=False, readable=False)
_MAX_SHEET_NUMBER = 10**9
_MAX_SUMMARY_FILE_COUNT = 10

campaign_option = click.option(
    "--campaign", "directory", type=DIRECTORY_PATH, metavar="DIR",
    help="Use the campaign in this folder. Default: the campaign that you are in.",
)  # fmt: skip
language_option = click.option(
    "--language",
    metavar="CODE",
    expose_value=False,
    # A SYSTEM argument may open the campaign, so this option must be read before it.
    is_eager=True,
    callback=lambda ctx, param, value: ctx.meta.update(language=value),
    help="The language of the players' text, such as de or es. Default: the campaign's.",
)
words_option = click.option(
    "--words", "words_path", type=FILE_PATH, help="Use this word list instead of the campaign's."
)
seed_option = click.option(
    "--seed",
    metavar="S",
    help="A code, or any text, that always gives the same words. Default: a new code.",
)
sheet_option = click.option(
    "--sheet",
    type=click.IntRange(1, _MAX_SHEET_NUMBER),
    default=1,
    metavar="K",
    help="The number of the sheet, which is printed beside its code.",
)
large_print_option = click.option(
    "--large-print", is_flag=True, help="Print at 16 pt or larger, in one column."
)
paper_option = click.option(
    "--paper",
    type=click.Choice(("a4", "letter"), case_sensitive=False),
    help="The paper size. Default: the campaign's, or else A4.",
)
pdf_output_option = click.option(
    "-o",
    "--output",
    type=FILE_PATH,
    metavar="FILE.pdf",
    help="The file to write. Default: a new name.",
)
force_option = click.option(
    "--force",
    is_flag=True,
    help="Replace files even if they were edited, or Tinkerpress did not write them.",
)
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print the answer as JSON, for another program."
)


def find_campaign_directory(directory: Path | None) -> Path | None:
    """Return `directory` if given, or else the nearest campaign at or above the current one."""
    if directory:
        return directory
    ancestors = (Path(*[".."] * depth) for depth in range(len(Path.cwd().parts)))
    return next((path for path in ancestors if os.path.lexists(path / CONFIG_FILE_NAME)), None)


def get_language_option() -> str | None:
    """Return the value of --language, which every campaign that the command reads must follow."""
    context = click.get_current_context(silent=True)
    return context.meta.get("language") if context else None


def read_campaign(
    directory: Path | None,
    sources: Collection[Source],
    diagnostics: list[Diagnostic],
    words_path: Path | None = None,
    seed: str | None = None,
    with_catalog: bool = True,
) -> Campaign:
    """Return the campaign with `sources` read, and append its errors to `diagnostics`.

    With no campaign, use the standard content. `words_path` and `seed` override the campaign's.
    Unless `with_catalog`, English stays active, so the language needs no valid catalog.
    """
    language, directory = get_language_option(), find_campaign_directory(directory)
    activate_catalog(
        load_language(language) if language and with_catalog and not directory else ENGLISH
    )
    campaign = Campaign(settings=Settings(language=language or "en"))
    if directory:
        with collect_diagnostics(diagnostics):
            campaign = load_campaign(
                directory,
                diagnostics,
                Source.PAGES in sources,
                not words_path,
                language,
                with_catalog,
            )
    if words_path:
        with collect_diagnostics(diagnostics):
            words = load_word_list(words_path, campaign.redactors.words)
            campaign = dataclasses.replace(campaign, words=words)
    if seed is not None:
        settings = msgspec.structs.replace(campaign.settings, seed=seed)
        campaign = dataclasses.replace(campaign, settings=settings)
    for source, name in ((Source.INVENTIONS, "inventions"), (Source.PROMPTS, "prompts")):
        if source in sources:
            with collect_diagnostics(diagnostics):
                getattr(campaign, name)
    return campaign


def raise_errors(
    campaign: Campaign, sources: Collection[Source], diagnostics: list[Diagnostic]
) -> None:
    """Raise one error for `diagnostics` and for the ambiguous labels in `sources`, if any."""
    if ambiguous := campaign.redactors.list_ambiguous(sources):
        config_path = str(campaign.directory / CONFIG_FILE_NAME) if campaign.directory else None
        policy = campaign.redactors.settings.policy
        diagnostics = [*diagnostics, describe_ambiguous_labels(ambiguous, policy, config_path)]
    if diagnostics:
        raise UserError(*diagnostics)


def open_campaign(
    directory: Path | None, sources: Collection[Source] = (), words_path: Path | None = None
) -> Campaign:
    """Return the validated campaign for a command that publishes `sources`, but no pages."""
    diagnostics: list[Diagnostic] = []
    campaign = read_campaign(directory, sources, diagnostics, words_path)
    raise_errors(campaign, sources, diagnostics)
    return campaign


def open_site(
    directory: Path | None,
    with_pdfs: bool = False,
    seed: str | None = None,
    sources: Collection[Source] | None = None,
) -> Site:
    """Return the validated site. `seed` overrides the campaign's. `sources` defaults to all."""
    diagnostics: list[Diagnostic] = []
    campaign = read_campaign(directory, list(Source), diagnostics, seed=seed)
    site = Site(campaign, with_pdfs)
    diagnostics += find_page_errors(site.pages)
    raise_errors(campaign, sources or list(Source), diagnostics)
    return site


def summarize_withheld(campaign: Campaign, sources: Collection[Source] | None = None) -> str:
    """Return a short summary of what was withheld or assumed in `sources` (default: all)."""
    sources = sources or list(Source)
    summary = format_summary(campaign.redactors.list_withheld(sources), _MAX_SUMMARY_FILE_COUNT)
    has_inventions = Source.INVENTIONS in sources and campaign.invention_files
    remarks: list[Diagnostic] = []
    if has_inventions:
        remarks += campaign.inventions.column_hints
        remarks += campaign.inventions.list_progress_remarks(warnings_only=True)
    return "\n".join(filter(None, [summary, *map(str, remarks)]))


def print_withheld(
    campaign: Campaign, sources: Collection[Source] | None = None, to_stderr: bool = False
) -> None:
    """Print the summary of `summarize_withheld`, unless it is empty."""
    if summary := summarize_withheld(campaign, sources):
        click.echo(summary, err=to_stderr)


def resolve_seed(seed: str | None) -> str:
    """Return `seed`, or a new random code if it is None."""
    return generate_code() if seed is None else seed


def resolve_code(seed: str | None) -> str:
    """Return the printed code for the value of --seed."""
    return derive_code(resolve_seed(seed))


def show_progress[T](steps: Iterable[T], label: str, length: int | None = None) -> Iterator[T]:
    """Yield `steps`, with a progress bar if standard error is a terminal."""
    with click.progressbar(
        steps, length, label, file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as bar:
        yield from bar


def print_json(value: object) -> None:
    """Print `value`, which may hold fractions and frozen structs, as JSON."""

    def serialize_item(item: Fraction) -> object:
        if isinstance(item, Fraction):
            return int(item) if item.denominator == 1 else float(item)
        return dict(item.items())

    click.echo(json.dumps(value, default=serialize_item, indent=2))


def validate_pdf_name(output: Path) -> None:
    """Raise an error unless `output` ends with .pdf."""
    if output.suffix.lower() != ".pdf":
        raise create_error("This --output is not the name of a PDF.", "End it with .pdf.", output)

"""The command `book`."""

from pathlib import Path

import click

lazy from tinkerpress.documents.book.booklets import (
    PRINTING_INSTRUCTIONS,
    Booklet,
    build_booklet_document,
)
lazy from tinkerpress.documents.book.formats import BOOK, LARGE_PRINT
lazy from tinkerpress.documents.book.rulebook import Rulebook
lazy from tinkerpress.formatting import format_english_count
lazy from tinkerpress.output import check_pdf_paths, write_file
lazy from tinkerpress.pdf.layouts import start_workers
lazy from tinkerpress.pdf.writer import write_pdfs
lazy from tinkerpress.redaction import Source

from . import common
from .system_options import reject_empty_systems, systems_argument


@click.command(epilog="Example: tinkerpress book mad-science --booklet")
@systems_argument
@click.option(
    "--booklet", is_flag=True, help="Print a booklet for each system, to fold and staple."
)
@common.large_print_option
@common.paper_option
@common.pdf_output_option
@common.force_option
@common.language_option
@common.campaign_option
def book(
    systems: tuple[str, ...],
    booklet: bool,
    large_print: bool,
    paper: str | None,
    output: Path | None,
    force: bool,
    directory: Path | None,
) -> None:
    """Print the rules as a book, or as booklets to fold.

    It covers the systems that you name, or else all of the campaign's systems.
    """
    if booklet and large_print:
        raise click.UsageError(
            "Large print does not fit a booklet's half-size pages. For one system in large print, "
            f"on whole sheets, run: tinkerpress book {' '.join(systems) or 'SYSTEM'} --large-print"
        )
    if output:
        common.validate_pdf_name(output)
        check_pdf_paths([output], force=force)
    click.get_current_context().with_resource(start_workers())
    sources = [source for source in Source if source is not Source.INVENTIONS]
    site = common.open_site(directory, sources=sources)
    settings = site.campaign.settings
    systems = tuple(dict.fromkeys(systems))
    reject_empty_systems(systems or settings.systems)
    site = site.include_systems(systems)
    paper = paper or settings.paper
    if booklet:
        document = build_booklet_document(
            [Booklet(site, system) for system in systems or settings.systems], paper
        )
        kind = "booklet" if len(systems or settings.systems) == 1 else "booklets"
    else:
        document = Rulebook(site, systems, LARGE_PRINT if large_print else BOOK).build_document(
            paper
        )
        kind = "rulebook-large-print" if large_print else "rulebook"
    with site.campaign.locate_glyph_errors():
        (pdf,) = write_pdfs([document], common.show_progress)
    default_path = Path("-".join((*systems, kind)) + ".pdf")
    path = write_file(output or default_path, pdf, numbered=not output, force=force)
    common.print_withheld(site.campaign, sources)
    if booklet:
        click.echo(
            f"Wrote {format_english_count(len(systems or settings.systems), 'booklet')} to {path}."
        )
        click.echo(PRINTING_INSTRUCTIONS)
    else:
        click.echo(f"Wrote the rulebook to {path}.")

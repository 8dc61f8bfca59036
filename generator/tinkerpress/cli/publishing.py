"""The commands `build`, `serve` and `tables`."""

from pathlib import Path
lazy from contextlib import suppress

import click

lazy from tinkerpress.engine.content import get_content_path
lazy from tinkerpress.engine.stored_tables import compute_table_files
lazy from tinkerpress.output import write_directory
lazy from tinkerpress.output.privacy import check_sources_outside_site
lazy from tinkerpress.pages.validation import find_page_remarks
lazy from tinkerpress.site import server
lazy from tinkerpress.site.builder import Site
lazy from tinkerpress.site.exposure import check_no_secrets
lazy from tinkerpress.site.output_directory import write_site
lazy from tinkerpress.site.pdfs import build_site_files

from . import common


@click.command(epilog="Example: tinkerpress build -o site")
@click.option(
    "-o",
    "--output",
    type=common.DIRECTORY_PATH,
    metavar="DIR",
    help="The folder to write. Default: site.",
)
@click.option(
    "--seed", metavar="S", help="The code of the site's pack of sheets. Default: the campaign's."
)
@click.option(
    "--no-pdf", is_flag=True, help="Leave out the PDFs, which is quicker and does not need Pango."
)
@click.option(
    "--public-source",
    "is_source_public",
    is_flag=True,
    help="Stop if the campaign holds any secrets. Use this in a public repository.",
)
@common.force_option
@common.language_option
@common.campaign_option
def build(
    output: Path | None,
    seed: str | None,
    no_pdf: bool,
    is_source_public: bool,
    force: bool,
    directory: Path | None,
) -> None:
    """Build the whole site, with its PDFs in both paper sizes.

    Files in the folder that Tinkerpress did not write are left alone.
    """
    # Run from inside a campaign, the site still goes beside its campaign.toml.
    campaign_directory = None if directory else common.find_campaign_directory(None)
    output = output or (campaign_directory or Path()) / "site"
    site = common.open_site(directory, not no_pdf, seed)
    check_sources_outside_site(site.campaign.sources, output)
    if is_source_public:
        hint = "Nothing was published. Make the repository private or delete it, at once."
        check_no_secrets(site.campaign, hint)
    if no_pdf:
        files = site.build_files()
    else:
        with site.campaign.locate_glyph_errors():
            files = build_site_files(site, common.show_progress)
    for path in write_site(output, files, force):
        click.echo(
            f"{path} is no longer part of the site, but it was edited, so players can still see "
            "it. Delete it, or build with --force."
        )
    common.print_withheld(site.campaign)
    for remark in find_page_remarks(site.pages):
        click.echo(remark)
    click.echo(f"Built {len(files)} files. Open {output.resolve() / 'index.html'} in a browser.")


@click.command(epilog="Example: tinkerpress serve --port 8000")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    help="The port in the site's address. Default: 8000.",
)
@common.language_option
@common.campaign_option
def serve(port: int, directory: Path | None) -> None:
    """Preview the site on this computer, rebuilt as you save.

    Each PDF is made when you first ask for it.
    """

    def find_directory() -> Path | None:
        # Keep the first campaign found, so that a deleted campaign.toml is reported as an error.
        nonlocal directory
        directory = common.find_campaign_directory(directory)
        return directory

    last_summary = ""

    def open_site() -> Site:
        # Print only a changed summary, or a log kept in the campaign would trigger each rebuild.
        nonlocal last_summary
        site = common.open_site(find_directory(), with_pdfs=True)
        if (summary := common.summarize_withheld(site.campaign)) != last_summary:
            click.echo(summary or "Nothing is withheld from players now.")
            last_summary = summary
        return site

    preview = server.Preview(open_site, click.echo)
    with suppress(KeyboardInterrupt):
        server.serve_preview(preview, lambda: find_directory() or Path(), port)


@click.command(epilog="Example: tinkerpress tables -o tables")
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
def tables(output: Path | None, force: bool, directory: Path | None) -> None:
    """Recompute the cost and odds tables, as CSV."""
    campaign = common.open_campaign(directory)
    files: dict[str, bytes] = {}
    for name in campaign.settings.systems:
        files |= compute_table_files(campaign.registry[name], campaign.get_rules(name))
    standard_tables = [file.read_bytes() for file in map(get_content_path, files) if file.is_file()]
    path = output or Path("tables")
    path = write_directory(
        path, files, numbered=not output, force=force, generated_contents=standard_tables
    )
    click.echo(f"Wrote {len(files)} tables to {path}.")

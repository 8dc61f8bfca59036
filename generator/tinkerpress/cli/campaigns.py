"""The commands `init` and `export`."""

from pathlib import Path

import click

from tinkerpress.errors import Diagnostic, create_error
lazy from tinkerpress.campaign import CONFIG_FILE_NAME, Campaign
lazy from tinkerpress.campaign.language import load_language, read_po_files
lazy from tinkerpress.campaign.scaffold import add_starters, create_campaign
lazy from tinkerpress.campaign.workflow import WORKFLOW_PATH, render_workflow
lazy from tinkerpress.formats.files import require_path_within
lazy from tinkerpress.formatting import format_english_count
lazy from tinkerpress.i18n import activate_catalog, gettext
lazy from tinkerpress.i18n.po_export import format_po_file
lazy from tinkerpress.i18n.po_files import parse_locale, parse_po_file
lazy from tinkerpress.inventions import export as invention_export
lazy from tinkerpress.output import write_directory, write_file
lazy from tinkerpress.redaction import Source
lazy from tinkerpress.rendering.messages import extract_messages
lazy from tinkerpress.site.exposure import check_no_secrets
lazy from tinkerpress.words import export as word_export

from . import common

STARTERS = ("progress-clock", "skill-challenge", "single-roll")


@click.command(epilog="Example: tinkerpress init my-campaign")
@click.argument("directory", type=common.DIRECTORY_PATH, metavar="DIR")
@click.option(
    "--starter",
    "starters",
    type=click.Choice(STARTERS, case_sensitive=False),
    multiple=True,
    help="Add a starter system for you to edit, to a new or an existing campaign.",
)
@click.option(
    "--github",
    "repository_url",
    metavar="ADDRESS",
    help="Add a workflow that publishes the campaign from GitHub, to a new campaign or an old "
    "one. Give the address that you got Tinkerpress from.",
)
@click.option(
    "--private",
    "is_private",
    is_flag=True,
    help="Confirm to --github that your repository will be private, so it may hold secrets.",
)
@common.force_option
@common.language_option
def init(
    directory: Path,
    starters: tuple[str, ...],
    repository_url: str | None,
    is_private: bool,
    force: bool,
) -> None:
    """Start a campaign: your own words, house rules and pages."""
    if is_private and repository_url is None:
        raise create_error(
            "--private applies only to --github.", "Add --github, or remove --private."
        )
    workflow_text = None if repository_url is None else render_workflow(repository_url)
    argument = f'"{directory}"' if " " in str(directory) else directory
    command, config_path = f"tinkerpress check --campaign {argument}", directory / CONFIG_FILE_NAME
    language = common.get_language_option()
    if starters and config_path.exists():
        # The campaign may be invalid until the starter exists, so its errors are ignored.
        if language:
            activate_catalog(load_language(language))
        else:
            common.read_campaign(directory, (), [])
        for path in add_starters(directory, starters, force):
            click.echo(f'Wrote {path}. To play it, add "{path.name}" to systems in {config_path}.')
    elif workflow_text is None or not config_path.exists():
        activate_catalog(load_language(language or "en"))
        _, words_path, *_ = create_campaign(directory, force, starters)
        other_path = directory / f"{starters[0]}.toml" if starters else words_path
        click.echo(f"Edit {config_path} and {other_path}, then run: {command}")
    if workflow_text is None:
        click.echo("To put it online, run tinkerpress build, and upload only the site folder.")
        return
    if not is_private:
        hint = (
            "No workflow was added. Run tinkerpress build and upload only the site folder, as "
            "docs/hosting.md describes. If your repository will be private, add --private."
        )
        check_no_secrets(common.open_site(directory).campaign, hint)
    write_directory(directory, {WORKFLOW_PATH: workflow_text.encode()}, force=force)
    click.echo(
        f"Wrote {directory / WORKFLOW_PATH}. docs/hosting.md has the next steps.\n"
        "Anyone can read every file of a public repository, so upload no secrets to one."
    )


def _export_words(campaign: Campaign, export_format: str) -> tuple[str, str]:
    """Return the word list in `export_format`, and a description of its size."""
    text = word_export.WORD_LIST_EXPORTERS[export_format](
        gettext("{title} Ideas", title=campaign.settings.title), campaign.words
    )
    return text, format_english_count(len(campaign.words.words), "word")


def _export_inventions(campaign: Campaign, export_format: str) -> tuple[str, str]:
    """Return the public inventions in `export_format`, and a description of their number."""
    if not campaign.directory or not campaign.invention_files:
        hint = 'Name a spreadsheet in campaign.toml: inventions = ["inventions.csv"]'
        raise create_error("There are no inventions to export.", hint)
    public = campaign.inventions.public
    title = gettext("{title} Inventions", title=campaign.settings.title)
    text = invention_export.INVENTION_EXPORTERS[export_format](title, public, campaign.directory)
    return text, format_english_count(len(public), "invention")


def _export_messages(campaign: Campaign) -> str:
    """Return a PO file of every message, with any translations into the campaign's language."""
    settings = campaign.settings
    path = None
    if campaign.directory and settings.translations:
        name = settings.translations.replace("\\", "/")
        path = require_path_within(campaign.directory, campaign.directory / name)
    locale = parse_locale(settings.language) if settings.language != "en" else None
    catalogs = [parse_po_file(file, locale) for file in read_po_files(settings.language, path)]
    return format_po_file(extract_messages(), locale, catalogs)


@click.command(epilog="Example: tinkerpress export --to foundry -o ideas.json")
@click.option(
    "--to",
    "export_format",
    type=click.Choice(("foundry", "csv", "markdown", "po"), case_sensitive=False),
    required=True,
)
@click.option("--inventions", is_flag=True, help="Export the inventions instead of the words.")
@click.option(
    "-o",
    "--output",
    type=common.FILE_PATH,
    help="The file to write. Default: show the result in the terminal.",
)
@common.words_option
@common.force_option
@common.language_option
@common.campaign_option
def export(
    export_format: str,
    inventions: bool,
    output: Path | None,
    words_path: Path | None,
    force: bool,
    directory: Path | None,
) -> None:
    """Write the word table, the public inventions or the text to translate, for another tool."""
    if inventions and words_path:
        raise create_error("--inventions and --words exclude each other.", "Give one of them.")
    if export_format == "po" and (inventions or words_path):
        hint = "Remove --inventions and --words."
        raise create_error("--to po exports the built-in text, and nothing of a campaign.", hint)
    sources = (Source.SETTINGS, Source.INVENTIONS if inventions else Source.WORDS)
    diagnostics: list[Diagnostic] = []
    campaign = common.read_campaign(
        directory, sources, diagnostics, words_path, with_catalog=export_format != "po"
    )
    common.raise_errors(campaign, sources, diagnostics)
    if export_format == "po":
        text, description = _export_messages(campaign), "the messages to translate"
    elif inventions:
        text, description = _export_inventions(campaign, export_format)
    else:
        text, description = _export_words(campaign, export_format)
    if output is None:
        click.echo(text.encode(), nl=False)
        common.print_withheld(campaign, sources, to_stderr=True)
        return
    campaign.validate_export_path(output, words_path, force)
    write_file(output, text.encode(), force=force)
    common.print_withheld(campaign, sources)
    click.echo(f"Wrote {description} to {output}.")

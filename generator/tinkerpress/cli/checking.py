"""The command `check`."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

import click

from tinkerpress.errors import Diagnostic, UserError
lazy from tinkerpress.campaign import Campaign
lazy from tinkerpress.campaign.house_rules import format_rules_as_toml, list_house_rules
lazy from tinkerpress.campaign.remarks import list_remarks
lazy from tinkerpress.formatting import format_english_count
lazy from tinkerpress.i18n import activate_catalog, get_catalog
lazy from tinkerpress.i18n.catalog import ENGLISH, Catalog
lazy from tinkerpress.pages.gallery import validate_images
lazy from tinkerpress.pages.party import build_play_preset
lazy from tinkerpress.pages.validation import find_page_errors, find_page_remarks
lazy from tinkerpress.redaction import Source
lazy from tinkerpress.redaction.report import format_summary, serialize_findings
lazy from tinkerpress.rendering.coverage import describe_coverage, find_unused_terms
lazy from tinkerpress.site.builder import Site
lazy from tinkerpress.site.print_check import find_print_errors
lazy from tinkerpress.words.wordlist import Word

from . import common

_MAX_LISTED_WORD_COUNT = 20


def _find_preset_remarks(site: Site) -> Iterator[Diagnostic]:
    """Yield a remark for each saved inventor whose numbers a Play page cannot select."""
    for inventor, view in product(site.campaign.inventors, site.pages.views.values()):
        preset = build_play_preset(inventor, view) if view.id in inventor.systems else {}
        if preset and (dropdown := site.rollers.find_exceeded_dropdown(view.id, preset)):
            yield Diagnostic(
                f'"{inventor.name}" needs {preset[dropdown.name]} for "{dropdown.label}", but the '
                f"{view.id} Play page offers {min(dropdown.options)} to {max(dropdown.options)}.",
                "The party page does not link to it. Use that inventor's worksheet instead.",
            )


def _validate_campaign(campaign: Campaign, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """Append the errors that only publishing finds to `diagnostics`, and return the remarks."""
    remarks = campaign.remarks
    for system in campaign.custom_systems:
        diagnostics += system.find_errors()
    if campaign.pages:
        site = Site(campaign)
        diagnostics += find_page_errors(site.pages)
        remarks = find_page_remarks(site.pages)
    if campaign.settings.inventions and not diagnostics:
        validate_images(
            (record.invention for record in campaign.inventions.gm_records), diagnostics
        )
    if not diagnostics:
        diagnostics += find_print_errors(campaign)
    if campaign.inventors and not diagnostics:
        return [*remarks, *_find_preset_remarks(Site(campaign))]
    return list(remarks)


def _print_system(campaign: Campaign, system: str) -> None:
    rules = campaign.get_rules(system)
    overrides = list_house_rules(campaign.registry[system], rules)
    description = "house rules" if overrides or rules.house_rules else "standard rules"
    click.echo("  " + ", ".join([system, *(rules.variants or [description])]))
    for rule in overrides:
        click.echo(f"    {rule.name}: {rule.house} (standard: {rule.standard})")
    for sentence in rules.house_rules:
        click.echo(f"    {sentence}")
    if names := [inventor.name for inventor in campaign.inventors if system in inventor.systems]:
        click.echo(f"    Inventors: {', '.join(names)}")


def _print_contents(campaign: Campaign, catalog: Catalog) -> None:
    """Print what was read from a valid `campaign`, whose text is in `catalog`."""
    if campaign.directory:
        click.echo(f"No problems in {campaign.settings.title}.")
        for system in campaign.settings.systems:
            _print_system(campaign, system)
    if catalog.language != "en":
        click.echo(f"  {describe_coverage(catalog)}")
    for name, path in campaign.pages.items():
        click.echo(f"  {path} is the page {name}.html")
    for _, title, table, is_builtin in campaign.prompts.values():
        if not is_builtin:
            entries = format_english_count(len(table.words), "entry", "entries")
            click.echo(f"  {title}: {entries} ({table.name}). {table.dice_instruction}")
    if campaign.invention_files:
        total_count, public_count = (
            len(campaign.inventions.gm_records),
            len(campaign.inventions.public),
        )
        suffix = f", of which players see {public_count:,}" if total_count else " so far"
        click.echo(f"  {format_english_count(total_count, 'invention')}{suffix}")
    words = campaign.words
    click.echo(
        f"{format_english_count(len(words.words), 'word')} ({words.name}). {words.dice_instruction}"
    )
    for entry in words.entries[:_MAX_LISTED_WORD_COUNT]:
        category = f" ({entry.word.category})" if entry.word.category else ""
        click.echo(f"  {entry.rolls:>7}  {entry.word.text}{category}")
    if len(words.words) > _MAX_LISTED_WORD_COUNT:
        click.echo(f"  … to {words.words[-1].text}. For all of them, run export --to markdown.")


def _serialize_word(word: Word) -> dict[str, object]:
    phrases = {"does": word.does, "drawback": word.drawback}
    phrases = {key: phrase for key, phrase in phrases.items() if phrase}
    return {"word": word.text, "weight": word.weight, "category": word.category, **phrases}


def _serialize_diagnostic(diagnostic: Diagnostic) -> dict[str, object]:
    return dict(zip(("what", "fix", "file", "line"), diagnostic, strict=True))


def _serialize_result(campaign: Campaign, errors: tuple[Diagnostic, ...]) -> dict[str, object]:
    return {
        "ok": not errors,
        "problems": [*map(_serialize_diagnostic, errors)],
        "ambiguous": serialize_findings(campaign.redactors.list_ambiguous()),
        "withheld": serialize_findings(campaign.redactors.list_withheld()),
    }


@click.command(epilog="Example: tinkerpress check --words words.txt")
@common.words_option
@click.option("--settings", is_flag=True, help="List every rule that a campaign can change.")
@common.language_option
@common.campaign_option
@common.json_option
def check(words_path: Path | None, settings: bool, directory: Path | None, as_json: bool) -> None:
    """Check a campaign or a word list, and show what was withheld and what was read."""
    diagnostics: list[Diagnostic] = []
    campaign = common.read_campaign(directory, list(Source), diagnostics, words_path)
    try:
        remarks = _validate_campaign(campaign, diagnostics)
        common.raise_errors(campaign, list(Source), diagnostics)
    except UserError as error:
        if as_json:
            common.print_json(_serialize_result(campaign, error.diagnostics))
        raise
    # The report is for the GM, and is English in every language.
    catalog = get_catalog()
    activate_catalog(ENGLISH)
    if settings and not as_json:
        for system in campaign.settings.systems:
            click.echo(
                format_rules_as_toml(
                    campaign.registry[system],
                    campaign.get_rules(system),
                    campaign.settings.currency,
                )
            )
        return
    remarks += list_remarks(campaign) + find_unused_terms(campaign, catalog)
    if as_json:
        contents = {
            "remarks": [*map(_serialize_diagnostic, remarks)],
            "dice": campaign.words.dice_instruction,
            "words": [*map(_serialize_word, campaign.words.words)],
        }
        common.print_json(_serialize_result(campaign, ()) | contents)
        return
    summary = format_summary(campaign.redactors.list_withheld())
    if findings := [*filter(None, [summary]), *map(str, remarks)]:
        click.echo("\n".join(findings) + "\n")
    _print_contents(campaign, catalog)
    if not campaign.directory and not words_path:
        click.echo(
            "No campaign was checked: this folder has none, so those are the standard words. "
            "Add --campaign and your campaign's folder."
        )

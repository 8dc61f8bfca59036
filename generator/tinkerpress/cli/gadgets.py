"""The commands `gadget` and `cards`."""

from pathlib import Path

import click

lazy from tinkerpress.documents.cards import build_blank_cards, build_requested_cards
lazy from tinkerpress.errors import create_error
lazy from tinkerpress.formatting import format_english_count
lazy from tinkerpress.output import check_pdf_paths, get_gm_path, write_file
lazy from tinkerpress.pdf.writer import write_pdfs
lazy from tinkerpress.redaction import Source
lazy from tinkerpress.words import gadgets
lazy from tinkerpress.words.draw import derive_code

from . import common

_COUNT_RANGE = click.IntRange(1, 10_000)


@click.command(epilog="Example: tinkerpress gadget --count 5")
@click.option(
    "--count",
    type=_COUNT_RANGE,
    default=1,
    metavar="N",
    help="How many gadgets to make. Default: 1.",
)
@common.seed_option
@common.words_option
@common.language_option
@common.campaign_option
@common.json_option
def gadget(
    count: int, seed: str | None, words_path: Path | None, directory: Path | None, as_json: bool
) -> None:
    """Make up gadgets, for loot or an NPC."""
    campaign = common.open_campaign(directory, (Source.WORDS, Source.PROMPTS), words_path)
    seed = common.resolve_seed(seed)
    drawn = gadgets.draw_gadgets(campaign.gadget_parts, seed, count)
    if as_json:
        common.print_json({"seed": seed, "gadgets": [item._asdict() for item in drawn]})
        return
    for item in drawn:
        click.echo(item.sentence.replace(item.name, click.style(item.name, bold=True), 1))
    click.echo(f"Code {derive_code(seed)}")


@click.command(epilog="Example: tinkerpress cards --random 18")
@click.option(
    "--random",
    "random_count",
    type=_COUNT_RANGE,
    metavar="N",
    help="Print this many random gadgets.",
)
@click.option(
    "--blank", "blank_count", type=_COUNT_RANGE, metavar="N", help="Print this many empty cards."
)
@click.option(
    "--only",
    "names",
    multiple=True,
    metavar="NAME",
    help="Print only the invention with this name. Repeat it for several.",
)
@click.option(
    "--copies",
    "copy_count",
    type=_COUNT_RANGE,
    default=1,
    metavar="N",
    help="Print this many copies of each of the players' cards.",
)
@click.option(
    "--backs", "with_backs", is_flag=True, help="Add card backs, for printing on both sides."
)
@common.seed_option
@common.paper_option
@common.words_option
@common.pdf_output_option
@common.force_option
@common.language_option
@common.campaign_option
def cards(
    random_count: int | None,
    blank_count: int | None,
    names: tuple[str, ...],
    copy_count: int,
    with_backs: bool,
    seed: str | None,
    paper: str | None,
    words_path: Path | None,
    output: Path | None,
    force: bool,
    directory: Path | None,
) -> None:
    """Print item cards for inventions or loot, or blank ones.

    Cards that show secrets go to FILE-gm.pdf.
    """
    if names and (random_count or blank_count):
        flag = "--random" if random_count else "--blank"
        raise create_error(
            f'--only "{names[0]}" selects an invention, but {flag} prints none.', "Give only one."
        )
    sources = [Source.SETTINGS]
    if random_count:
        sources += [Source.WORDS, Source.PROMPTS]
    elif not blank_count:
        sources.append(Source.INVENTIONS)
    campaign = common.open_campaign(directory, sources, words_path)
    paper = paper or campaign.settings.paper
    code = common.resolve_code(seed)
    public, secret = build_requested_cards(
        campaign, paper, code, random_count or 0, blank_count or 0, names
    )
    distinct_count, public = len(public.cards), public.repeat_cards(copy_count)
    is_all_hidden = not public.cards
    if is_all_hidden:  # A PDF must have a page.
        public = build_blank_cards(1, paper)
    if output:
        common.validate_pdf_name(output)
        check_pdf_paths(
            [output], gm_paths=[get_gm_path(output)] if secret.cards else [], force=force
        )

    documents = [
        (deck.add_backs() if with_backs else deck).build_document(paper)
        for deck in (public, secret)
        if deck.cards
    ]
    with campaign.locate_glyph_errors():
        pdf, *gm_pdfs = write_pdfs(documents, common.show_progress)
    path = write_file(
        output or Path("cards.pdf"),
        pdf,
        gm_data=gm_pdfs[0] if gm_pdfs else None,
        numbered=not output,
        force=force,
    )
    common.print_withheld(campaign, sources)
    if is_all_hidden:
        subject = "Every invention that --only names" if names else "Every invention"
        click.echo(f"{subject} is hidden, so {path} has only a blank card.")
    elif not (random_count or blank_count):
        copies = f", {copy_count} of each," if copy_count > 1 else ""
        inventions = format_english_count(distinct_count, "invention")
        click.echo(f"Wrote cards for {inventions}{copies} to {path}.")
    else:
        message = f"Wrote {format_english_count(len(public.cards), 'card')} to {path}."
        click.echo(f"{message} Code {code}" if random_count else message)
    if with_backs:
        click.echo("Print it on both sides, flipped on the long edge.")
    if gm_pdfs:
        click.echo(f"The secrets are in {get_gm_path(path)}. Keep it from the players.")

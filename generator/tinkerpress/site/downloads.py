"""The PDFs that the site offers. None of them holds a secret die."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple, Protocol

from tinkerpress.campaign import party
from tinkerpress.campaign.projects import list_current_inventors
from tinkerpress.documents import handouts
from tinkerpress.documents.book.booklets import Booklet, build_booklet_document
from tinkerpress.documents.book.rulebook import Rulebook
from tinkerpress.documents.cards import build_blank_cards, build_loot_cards
from tinkerpress.documents.kit import Kit
from tinkerpress.documents.lab_record import build_lab_record
from tinkerpress.documents.print_context import PrintContext
from tinkerpress.documents.sheet_job import SheetJob, SheetOptions
from tinkerpress.documents.sheets import Sheet, build_gm_page, build_idea_strip, build_worksheet
from tinkerpress.i18n import gettext, ngettext
from tinkerpress.pdf.document_spec import DocumentSpec
from tinkerpress.rendering.system_view import SystemView
from tinkerpress.words.draw import derive_code

lazy from .builder import Site

_PACK_SHEET_COUNT = 30
_LOOT_CARD_COUNT, _BLANK_CARD_COUNT = 18, 9


class _DocumentFactory(Protocol):
    def __call__(self, paper: str) -> DocumentSpec: ...


class Download(NamedTuple):
    name: str
    title: str
    # Nothing is rendered until this is called.
    build_document: _DocumentFactory
    system: str = ""
    # A note on who needs it. The Downloads page leads with those that have one.
    tonight: str = ""

    def get_path(self, paper: str) -> str:
        return f"pdf/{self.name}-{paper}.pdf"

    @property
    def preview(self) -> str:
        return f"previews/{self.name}.png"


def _create_sheet_factory(sheet: Callable[[], Sheet], fillable: bool = False) -> _DocumentFactory:
    """Return a factory for a PDF of one sheet, which is rendered once for both papers."""
    get_sheet = cache(sheet)
    return lambda paper: get_sheet().build_document(paper, fillable)


def _iter_system_downloads(site: Site, view: SystemView) -> Iterator[Download]:
    """Yield the kits, sheets, booklet and handouts of one system."""
    campaign, system = site.campaign, view.id
    regular, large = PrintContext(campaign), PrintContext(campaign, large_print=True)
    code, unnumbered = derive_code(campaign.settings.seed), {"foot": gettext("Blank sheet")}

    def create_download(
        name: str, title: str, factory: _DocumentFactory, tonight: str = ""
    ) -> Download:
        return Download(f"{system}-{name}", title, factory, system, tonight)

    def create_blank_factory(context: PrintContext, fillable: bool = False) -> _DocumentFactory:
        def create_sheet() -> Sheet:
            strip = (
                build_idea_strip(campaign)._replace(kind="blank")
                if view.system.draws_ideas
                else None
            )
            return build_worksheet(context, view, unnumbered, strip)

        return _create_sheet_factory(create_sheet, fillable)

    def create_players_kit(paper: str) -> DocumentSpec:
        return Kit(regular, [view], paper, code).build_player_document()

    def create_gm_kit(paper: str) -> DocumentSpec:
        return Kit(regular, [view], paper, code).build_gm_document(secret=False)

    def create_pack(paper: str) -> DocumentSpec:
        return SheetJob(regular, view, SheetOptions(copy_count=_PACK_SHEET_COUNT)).build_documents(
            paper, code
        )[0]

    player_count = Kit(regular, [view], campaign.settings.paper, code).player_count
    players_note = ngettext(
        "The rules, and sheets for {count} player.",
        "Rules to share, and sheets for {count} players.",
        player_count,
    )
    gm_note = gettext("One copy, for whoever runs the game.")
    if view.system.has_gm_page:
        gm_note = ngettext(
            "The rules, and GM pages for {count} player.",
            "The rules, and GM pages for {count} players.",
            player_count,
        )
    yield create_download("players-kit", gettext("Players’ kit"), create_players_kit, players_note)
    yield create_download("gm-kit", gettext("GM’s kit"), create_gm_kit, gm_note)
    yield create_download(
        "fillable",
        gettext("Fillable worksheet"),
        create_blank_factory(regular, True),
        gettext("To type in and send back."),
    )
    yield create_download("sheet", gettext("Blank worksheet"), create_blank_factory(regular))
    booklet = partial(build_booklet_document, [Booklet(site, system)])
    yield create_download("booklet", gettext("The rules, as a booklet to fold"), booklet)
    yield create_download(
        "large-print", gettext("Large-print worksheet"), create_blank_factory(large)
    )
    if view.system.draws_ideas:
        yield create_download(
            "pack",
            gettext("{count} worksheets, each with its own Ideas", count=_PACK_SHEET_COUNT),
            create_pack,
        )
    if view.system.has_gm_page:
        yield create_download(
            "gm-page",
            gettext("Blank GM page"),
            _create_sheet_factory(partial(build_gm_page, regular, view, unnumbered)),
        )
        large_gm_page = _create_sheet_factory(partial(build_gm_page, large, view, unnumbered))
        yield create_download("gm-large-print", gettext("Large-print GM page"), large_gm_page)
    for name, title in handouts.get_reference_card_titles(view).items():
        yield create_download(
            name,
            title,
            _create_sheet_factory(partial(handouts.build_reference_card, regular, view, name)),
        )
    if view.system.has_prose("example"):
        example = _create_sheet_factory(partial(handouts.build_example, regular, view))
        yield create_download("example", gettext("Worked example"), example)
    if view.system.has_gm_page:
        gm_example = _create_sheet_factory(partial(handouts.build_example, regular, view, gm=True))
        yield create_download("gm-example", gettext("Worked example: GM page"), gm_example)
    if view.system.scenario:
        evening = _create_sheet_factory(partial(handouts.build_scenario, regular, view))
        yield create_download(
            "first-evening", gettext("A first evening: a scenario for the GM"), evening
        )


def _iter_inventor_downloads(site: Site) -> Iterator[Download]:
    """Yield a fillable sheet with each saved inventor's name and numbers, for each system."""

    def create_sheet(inventor: party.Inventor, view: SystemView) -> Sheet:
        values, idea_count = party.prefill_for_inventor(inventor, view.system, view.rules)
        strip = None
        if view.system.draws_ideas:
            strip = build_idea_strip(site.campaign, None, idea_count)._replace(kind="blank")
        values["foot"] = gettext("Blank sheet")
        return build_worksheet(PrintContext(site.campaign), view, values, strip)

    for slug, inventor in party.index_by_slug(list_current_inventors(site.campaign)).items():
        for system, view in site.pages.views.items():
            if system in inventor.systems:
                title = gettext("Fillable worksheet for {inventor}", inventor=inventor.name)
                factory = _create_sheet_factory(partial(create_sheet, inventor, view), True)
                yield Download(party.get_sheet_name(system, slug), title, factory, system)


def _iter_shared_downloads(site: Site) -> Iterator[Download]:
    """Yield the Idea table, the prompts and the lab record."""
    context, views = PrintContext(site.campaign), list(site.pages.views.values())
    if "words" in site.pages:
        words = _create_sheet_factory(partial(handouts.build_idea_table, context))
        yield Download("idea-table", gettext("The Idea table"), words)
    yield Download(
        "gm-prompts",
        gettext("GM prompts"),
        _create_sheet_factory(partial(handouts.build_prompt_tables, context)),
    )
    yield Download(
        "lab-record",
        gettext("Lab record"),
        _create_sheet_factory(partial(build_lab_record, context, views)),
    )


def _iter_card_downloads(site: Site) -> Iterator[Download]:
    """Yield a loot deck from the campaign's seed, and blank cards."""

    def create_loot_cards(paper: str) -> DocumentSpec:
        code = derive_code(site.campaign.settings.seed)
        return build_loot_cards(site.campaign, code, _LOOT_CARD_COUNT, paper).build_document(paper)

    def create_blank_cards(paper: str) -> DocumentSpec:
        return build_blank_cards(_BLANK_CARD_COUNT, paper).build_document(paper)

    yield Download(
        "loot-cards",
        gettext("A loot deck of {count} gadgets", count=_LOOT_CARD_COUNT),
        create_loot_cards,
    )
    yield Download("blank-cards", gettext("Blank item cards"), create_blank_cards)


def list_downloads(site: Site) -> list[Download]:
    """Return every PDF of `site`, in the order of its Downloads page."""
    if not site.pages.views:
        return list(_iter_card_downloads(site))
    return [
        *(
            download
            for view in site.pages.views.values()
            for download in _iter_system_downloads(site, view)
        ),
        *_iter_inventor_downloads(site),
        Download("rulebook", gettext("The rulebook"), Rulebook(site).build_document),
        *_iter_shared_downloads(site),
        *_iter_card_downloads(site),
    ]

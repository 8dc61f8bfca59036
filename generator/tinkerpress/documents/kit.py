"""The offline kit: one document for the players and one for the GM.

Each has a cover, the shared pages, any item cards, then a pack for each player. A part that goes to
one person or is cut up shares no leaf with another, so both documents can be printed duplex.
"""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from tinkerpress.campaign import party, projects
from tinkerpress.formatting import format_dice
from tinkerpress.i18n import gettext
from tinkerpress.pdf.document_spec import PAPER_SIZES, DocumentSpec, Layouts, Side
from tinkerpress.pdf.pages import Source
from tinkerpress.rendering.system_view import SystemView
from tinkerpress.words.wordlist import WordList
lazy from tinkerpress.inventions.catalogue import GmRecord

from . import handouts
from .copies import CopyBuilder
from .lab_record import build_lab_record
from .print_context import PrintContext
from .registers import build_patent_register
from .sheet_job import prefill_continued_sheet
from .sheets import (
    IdeaStrip,
    Sheet,
    build_gm_page,
    build_idea_strip,
    build_service_record,
    build_worksheet,
)
lazy from .kit_cards import build_gm_part, build_player_part

_DEFAULT_PLAYER_COUNT = 4
# Limits of the contents on the cover. The bookmarks list every pack, with its full name.
_MAX_LISTED_PACKS, _MAX_LISTED_TITLE_LENGTH = 8, 40
# Tags cost about 1.5 MB of memory for each pack, which is wasted on a bulk print.
_MAX_TAGGED_PACKS = 30


class _Part(Protocol):
    """A sheet or a set of cards."""

    @property
    def title(self) -> str: ...

    @property
    def sources(self) -> list[Source]: ...

    def build_sides(self, layouts: Layouts) -> list[Side]: ...


class _Pack(NamedTuple):
    owner: str
    # The sheet number of its sheets, except those that would repeat another's Ideas.
    number: int
    sheets: Sequence[Sheet]


class _Paginator:
    """Collects a kit's sides, and the entries of the three lists of contents on its cover."""

    def __init__(self) -> None:
        self.sides: list[Side] = []
        self._contents: dict[str, list[tuple[str, int]]] = {"shared": [], "pack": [], "sheet": []}

    def add_entry(self, list_name: str, title: str) -> None:
        """List `title` in `list_name`, with the number of the next page to be added."""
        if len(title) > _MAX_LISTED_TITLE_LENGTH:
            title = f"{title[: _MAX_LISTED_TITLE_LENGTH - 1]}…"
        self._contents[list_name].append((title, len(self.sides) + 1))

    def add_sides(self, sides: Iterable[Side], *bookmarks: tuple[int, str], code: str = "") -> None:
        """Append `sides`, adding the page number and any `code` to each footer."""
        for side in sides:
            footer = (
                side.text.get("foot"),
                code and gettext("Code {code}", code=code),
                gettext("Page {number}", number=len(self.sides) + 1),
            )
            values = {**side.text, "foot": ". ".join(str(part) for part in footer if part)}
            self.sides.append(side._replace(text=values, bookmarks=bookmarks))
            bookmarks = ()

    def fill_contents(self, cover_page_count: int) -> list[Side]:
        """Return all the sides, with the contents filled in on the cover's pages."""
        values: dict[str, object] = {}
        for name, entries in self._contents.items():
            for index, (title, page_number) in enumerate(entries):
                values |= {f"{name}-{index}": title, f"{name}-{index}-page": page_number}
        cover, rest = self.sides[:cover_page_count], self.sides[cover_page_count:]
        return [side._replace(text={**side.text, **values}) for side in cover] + rest


def _format_dice(*requirements: dict[int, int]) -> list[str]:
    """Name the fewest dice that meet all `requirements`, each a count of dice by their sides."""
    dice: Counter[int] = Counter()
    for requirement in requirements:
        dice |= requirement
    return [
        format_dice(count, sides) if count > 1 else gettext("a d{sides}", sides=sides)
        for sides, count in sorted(dice.items())
    ]


class Kit:
    """Each saved inventor has a pack, and unnamed packs bring the total to `player_count`.

    With `is_next`, it has only the register and the worksheets, which continue any projects.
    """

    def __init__(
        self,
        context: PrintContext,
        views: Sequence[SystemView],
        paper: str,
        code: str,
        player_count: int | None = None,
        is_next: bool = False,
    ) -> None:
        self._context, self._views, self._paper, self._code = context, views, paper, code
        self._campaign, self._is_next = context.campaign, is_next
        inventors = projects.list_current_inventors(self._campaign)
        # By the normalized name of the inventor, and by system.
        self._projects: dict[tuple[str, str], list[GmRecord]] = {}
        for record in projects.list_open_projects(self._campaign) if is_next else ():
            name = record.invention.inventor
            key = party.normalize_name(name), record.invention.system
            self._projects.setdefault(key, []).append(record)
            if not party.find_inventor(inventors, name):
                inventors.append(party.Inventor(name, {}))
        saved = [inventor for inventor in inventors if self._select_views(inventor)]
        unnamed_count = (player_count or len(saved) or _DEFAULT_PLAYER_COUNT) - len(saved)
        self._owners: list[party.Inventor | None] = [*saved, *[None] * unnamed_count]
        if is_next:
            used_ids = {view.id for owner in self._owners for view in self._select_views(owner)}
            self._views = [view for view in views if view.id in used_ids]

    @property
    def player_count(self) -> int:
        """The number of players who have a pack."""
        return len(self._owners)

    @property
    def has_gm_document(self) -> bool:
        """Whether the GM's document has anything after its cover."""
        return not self._is_next or any(view.system.has_gm_page for view in self._views)

    def _get_projects(self, inventor: party.Inventor | None, view: SystemView) -> list[GmRecord]:
        """Return the projects in the system `view` that the pack of `inventor` continues."""
        if inventor is None:
            return []
        return self._projects.get((party.normalize_name(inventor.name), view.id), [])

    def _select_views(self, inventor: party.Inventor | None) -> list[SystemView]:
        """Return the systems that `inventor` uses. An unnamed player uses them all."""
        return [
            view
            for view in self._views
            if not inventor or view.id in inventor.systems or self._get_projects(inventor, view)
        ]

    def _prefill_sheets(
        self, inventor: party.Inventor | None, view: SystemView
    ) -> list[tuple[dict[str, object], IdeaStrip | None]]:
        """Return the values and the Idea strip of each continued sheet, or else of a new one."""
        if records := self._get_projects(inventor, view):
            return [prefill_continued_sheet(self._context, view, record) for record in records]
        values, earned_count = party.PrefilledSheet({})
        if inventor:
            values, earned_count = party.prefill_for_inventor(inventor, view.system, view.rules)
        if not view.system.draws_ideas:
            return [(values, None)]
        return [(values, build_idea_strip(self._campaign, None, earned_count))]

    def _build_sheets(self, inventor: party.Inventor | None, gm: bool) -> list[Sheet]:
        """Return the sheets in the pack of `inventor` or, with `gm`, the GM's pages for them."""
        context, views, sheets = self._context, self._select_views(inventor), []
        for view in views:
            for values, strip in self._prefill_sheets(inventor, view):
                if not gm:
                    sheets.append(build_worksheet(context, view, values, strip, with_back=True))
                elif view.system.has_gm_page:
                    sheets.append(build_gm_page(context, view, values, with_back=True))
        if not (gm or self._is_next):
            sheets.append(build_lab_record(context, views, inventor, with_back=True))
        return sheets

    def _build_packs(self, gm: bool) -> list[_Pack]:
        """Return a pack for each player who has sheets in the players' or the `gm` document."""
        blank_sheets, packs = self._build_sheets(None, gm) if None in self._owners else [], []
        for number, inventor in enumerate(self._owners, 1):
            if sheets := self._build_sheets(inventor, gm) if inventor else blank_sheets:
                owner = (inventor and inventor.name) or gettext("Player {number}", number=number)
                packs.append(_Pack(owner, number, sheets))
        return packs

    def _build_reference_pages(self, gm: bool) -> list[Sheet]:
        """Return the house rules, then each system's reference cards and worked example."""
        context, pages = self._context, []
        if any(view.has_house_rules for view in self._views):
            pages.append(handouts.build_house_rules(context, self._views))
        for view in self._views:
            names = handouts.get_reference_card_titles(view)
            sheets = [handouts.build_reference_card(context, view, name) for name in names]
            if view.system.has_prose("example") and (not gm or view.system.has_gm_page):
                sheets.insert(1, handouts.build_example(context, view, gm))
            if gm and view.system.scenario:
                sheets.append(handouts.build_scenario(context, view))
            for sheet in sheets:
                name = view.about.short_name
                title = gettext("{system}: {title}", system=name, title=sheet.title)
                pages.append(sheet._replace(title=title))
        return pages

    def _build_item_cards(self, gm: bool) -> list[_Part]:
        """Return the public or the `gm` cards, without those of systems that the kit omits."""
        if self._is_next or not self._campaign.settings.inventions:
            return []
        catalogue = self._campaign.inventions
        omitted = set(self._campaign.settings.systems) - {view.id for view in self._views}
        if gm:
            records = [
                candidate
                for candidate in catalogue.gm_records
                if candidate.invention.system not in omitted
            ]
            secret = [record for record in records if record.has_secrets]
            return [build_gm_part(self._context, secret, self._paper)] if secret else []
        public = [invention for invention in catalogue.public if invention.system not in omitted]
        return [build_player_part(self._context, public, self._paper)] if public else []

    def _build_cover(
        self, gm: bool, secret: bool, tables: Iterable[WordList], line_counts: dict[str, int]
    ) -> Sheet:
        """Return the cover. It names the dice for `tables`, and has lists of `line_counts`."""
        system_dice = [view.system.count_dice(view.rules) for view in self._views]
        return handouts.build_handout(
            self._context,
            gettext("GM’s kit") if gm else gettext("Players’ kit"),
            "paper/cover.html",
            self._views[0] if len(self._views) == 1 else None,
            views=self._views,
            gm=gm,
            secret=secret,
            is_next=self._is_next,
            dice=_format_dice(*system_dice, *(table.dice_counts for table in tables)),
            line_counts=line_counts,
        )

    def _build_document(
        self, shared: Sequence[_Part], tables: Iterable[WordList], *, gm: bool, secret: bool
    ) -> DocumentSpec:
        """Return one document, with the `shared` pages and the dice for rolling on `tables`."""
        context, packs = self._context, self._build_packs(gm)
        cards = self._build_item_cards(gm) if secret or not gm else []
        # These pad a part to an even page count. A sheet needs padding only if it overflows.
        pack_padding = build_service_record(context)
        shared_padding = build_patent_register(context)
        if self._campaign.inventions.public and not gm:
            shared, shared_padding = [*shared, shared_padding], pack_padding
        line_counts = {
            "shared": len(shared) + len(cards) + 1,
            "pack": min(len(packs), _MAX_LISTED_PACKS),
            "unlisted": max(0, len(packs) - _MAX_LISTED_PACKS),
            "sheet": len(packs[0].sheets) if packs and not gm else 0,
        }
        cover = self._build_cover(gm, secret, tables, line_counts)
        builder = CopyBuilder(self._campaign.words, self._code, with_secrets=secret)

        def build_sides(layouts: Layouts) -> list[Side]:
            paginator = _Paginator()

            def add_shared_part(part: _Part, code: str) -> None:
                paginator.add_entry("shared", part.title)
                paginator.add_sides(part.build_sides(layouts), (1, part.title), code=code)

            paginator.add_sides(cover.build_sides(layouts), (1, cover.title), code=self._code)
            # The footer of a page of cards has space only for the page number.
            for group, code in ((shared, self._code), (cards, "")):
                for part in group:
                    add_shared_part(part, code)
                # In large print the inventions are a list, which is not cut up.
                may_share_leaf = context.large_print and cards and group is shared
                if len(paginator.sides) % 2 and (packs or cards) and not may_share_leaf:
                    add_shared_part(shared_padding, self._code)
            for pack in packs:
                paginator.add_entry("pack", pack.owner)
                bookmarks = [(1, pack.owner)]
                # The sheet number seeds the Ideas, so each draw needs one that no other pack has.
                draw_numbers = itertools.count(pack.number, self.player_count)
                for sheet in pack.sheets:
                    if pack is packs[0]:
                        paginator.add_entry("sheet", sheet.title)
                    has_ideas = builder.has_drawn_ideas(sheet, layouts)
                    number = next(draw_numbers) if has_ideas else pack.number
                    sides = builder.build_copy(sheet, number, layouts)
                    paginator.add_sides(sides, *bookmarks, (2, sheet.title))
                    bookmarks = []
                    # Large print has no card to cut out, so only a pack needs a new leaf.
                    ends_leaf = not context.large_print or sheet is pack.sheets[-1]
                    if ends_leaf and len(paginator.sides) % 2:
                        sides = builder.build_copy(pack_padding, pack.number, layouts)
                        paginator.add_sides(sides, (2, pack_padding.title))
            return paginator.fill_contents(len(cover.get_pages(layouts)))

        pack_sheets = (sheet for pack in packs for sheet in pack.sheets)
        parts = [cover, shared_padding, pack_padding, *shared, *cards, *pack_sheets]
        sources = list(dict.fromkeys(source for part in parts for source in part.sources))
        title = f"{self._campaign.settings.title}: {cover.title}"
        is_tagged = len(packs) <= _MAX_TAGGED_PACKS
        return DocumentSpec(title, PAPER_SIZES[self._paper], sources, build_sides, is_tagged)

    def build_player_document(self) -> DocumentSpec:
        """Return the players' document."""
        if self._is_next:
            return self._build_document([], [], gm=False, secret=False)
        shared, tables = self._build_reference_pages(gm=False), []
        if any(view.system.draws_ideas for view in self._views):
            shared.append(handouts.build_idea_table(self._context))
            tables.append(self._campaign.words)
        return self._build_document(shared, tables, gm=False, secret=False)

    def build_gm_document(self, secret: bool) -> DocumentSpec:
        """Return the GM's document. Without `secret`, it omits secret dice and secret cards."""
        if self._is_next:
            return self._build_document([], [], gm=True, secret=secret)
        shared = [
            *self._build_reference_pages(gm=True),
            handouts.build_prompt_tables(self._context),
        ]
        tables = [table.word_list for table in self._campaign.prompts.values()]
        return self._build_document(shared, tables, gm=True, secret=secret)

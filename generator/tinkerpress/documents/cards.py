"""Pages of item cards, nine to a page, with cut marks."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from functools import cache
from itertools import batched
from typing import NamedTuple
from zlib import crc32

from tinkerpress.campaign import Campaign
from tinkerpress.campaign.party import normalize_name
from tinkerpress.errors import create_error
from tinkerpress.formatting import capitalize_first
from tinkerpress.i18n import gettext
from tinkerpress.inventions.catalogue import Catalogue, GmRecord, Invention
from tinkerpress.inventions.drawing_names import select_drawing
from tinkerpress.pdf.document_spec import PAPER_SIZES, DocumentSpec, Layouts, Placement, Side
from tinkerpress.pdf.pages import Source
from tinkerpress.rendering.templates import render_template
from tinkerpress.words import gadgets

from .card import Card, build_blank_card, build_card, render_drawing, render_image_file
from .print_context import load_stylesheets

CARDS_PER_PAGE = 9
MAX_COPIED_CARDS = 10_000
_LOOT_USE_COUNTS = (2, 3, 4, 5, 6)


class CardSet(NamedTuple):
    title: str
    # The page that the cards are placed on.
    page: Source
    cards: Sequence[Card]
    # Fills the unused slots of the last page.
    padding: Card | None = None

    @property
    def sources(self) -> list[Source]:
        cards = [*self.cards, self.padding] if self.padding else self.cards
        return [self.page, *(source for card in cards for source in card.sources)]

    def build_sides(self, layouts: Layouts) -> list[Side]:
        """Return the numbered pages. An empty set has none."""
        page = layouts[self.page][0]
        boxes = [area.box for area in page.find_areas("card")]
        faces = [side for card in self.cards for side in card.build_sides(layouts)]
        if self.padding:
            faces += self.padding.build_sides(layouts) * (-len(faces) % CARDS_PER_PAGE)
        sides = []
        for number, batch in enumerate(batched(faces, CARDS_PER_PAGE, strict=False), 1):
            pairs = zip(batch, boxes, strict=False)
            placed = [Placement(face, box.left, box.bottom) for face, box in pairs]
            sides.append(Side(page, {"foot": gettext("Page {number}", number=number)}, placed))
        return sides

    def repeat_cards(self, copy_count: int) -> CardSet:
        """Return the set with `copy_count` adjacent copies of each card."""
        if copy_count > 1 and len(self.cards) * copy_count > MAX_COPIED_CARDS:
            raise create_error(
                f"--copies {copy_count} would print {len(self.cards) * copy_count:,} cards, "
                f"and the limit is {MAX_COPIED_CARDS:,}.",
                "Ask for fewer copies, or select cards with --only.",
            )
        return self._replace(cards=[card for card in self.cards for _ in range(copy_count)])

    def add_padding(self) -> CardSet:
        """Return the set with blank cards in the unused slots of its last page."""
        return self._replace(padding=build_blank_card())

    def add_backs(self) -> DuplexCards:
        """Return the set with a page of backs after each page of cards."""
        html = render_template("paper/card-back.html", view=None)
        return DuplexCards(self.title, self, Source(html, load_stylesheets("card-back.css")))

    def build_document(self, paper: str) -> DocumentSpec:
        """Return a document of these cards alone."""
        return DocumentSpec(
            self.title, PAPER_SIZES[paper], self.sources, self.build_sides, is_tagged=True
        )


class DuplexCards(NamedTuple):
    """Pages of nine cards, each followed by a page of their backs."""

    title: str
    fronts: CardSet
    back: Source

    @property
    def sources(self) -> list[Source]:
        return [*self.fronts.sources, self.back]

    def build_sides(self, layouts: Layouts) -> list[Side]:
        """Return each page of fronts, then its backs, mirrored to align in duplex printing."""
        page, back = layouts[self.fronts.page][0], layouts[self.back][0]
        back_side, sides = Side(back), []
        for front in self.fronts.build_sides(layouts):
            backs = [
                card._replace(side=back_side, left=page.width - card.left - back.width)
                for card in front.placements
            ]
            sides += [Side(page, placements=front.placements), Side(page, placements=backs)]
        return sides

    def build_document(self, paper: str) -> DocumentSpec:
        """Return a document of these cards and their backs."""
        document = self.fronts.build_document(paper)
        return document._replace(sources=self.sources, build_sides=self.build_sides)


def _build_card_set(title: str, cards: Iterable[Card], paper: str, gm: bool = False) -> CardSet:
    """Return `cards` on pages of size `paper`. With `gm`, each page carries a warning."""
    html = render_template("paper/cards/page.html", paper=paper, gm=gm, card_count=CARDS_PER_PAGE)
    return CardSet(title, Source(html, load_stylesheets("cards/page.css")), list(cards))


def _create_image_loader() -> Callable[[Invention], Source]:
    """Return a function that loads an invention's image, and reads each file only once."""
    render_file = cache(render_image_file)

    def load_image(invention: Invention) -> Source:
        if invention.picture:
            return render_file(invention.picture)
        return render_drawing(select_drawing(invention))

    return load_image


def build_player_cards(inventions: Iterable[Invention], paper: str) -> CardSet:
    """Return the players' cards for `inventions`, such as `campaign.inventions.public`."""
    load_image = _create_image_loader()
    cards = (build_card(invention, load_image(invention)) for invention in inventions)
    return _build_card_set(gettext("Item cards"), cards, paper)


def build_gm_cards(records: Iterable[GmRecord], paper: str) -> CardSet:
    """Return a GM-only card for each of `records` that has secrets."""
    load_image = _create_image_loader()
    cards = (
        build_card(record.invention, load_image(record.invention), record)
        for record in records
        if record.has_secrets
    )
    return _build_card_set(gettext("GM’s item cards"), cards, paper, gm=True)


def build_loot_cards(campaign: Campaign, code: str, count: int, paper: str) -> CardSet:
    """Return cards for the first `count` gadgets that `code` draws."""
    load_image, cards = _create_image_loader(), []
    for number, gadget in enumerate(gadgets.draw_gadgets(campaign.gadget_parts, code, count), 1):
        uses = _LOOT_USE_COUNTS[crc32(gadget.name.encode()) % len(_LOOT_USE_COUNTS)]
        does = capitalize_first(gadget.does)
        invention = Invention(
            gadget.name, does=does, drawbacks=gadget.drawback, uses=str(uses), ideas=gadget.ideas
        )
        card = build_card(invention, load_image(invention))
        byline = gettext("No. {number} · Code {code}", number=number, code=code)
        values = {**card.slot_values, "byline": byline}
        cards.append(card._replace(slot_values=values))
    return _build_card_set(gettext("Loot cards"), cards, paper)


def build_blank_cards(count: int, paper: str) -> CardSet:
    """Return `count` empty cards."""
    return _build_card_set(gettext("Blank cards"), [build_blank_card()] * count, paper)


def _select_records(records: Sequence[GmRecord], names: Sequence[str]) -> list[GmRecord]:
    """Return the `records` that have one of `names`, in the order of `names`."""
    records_by_key = defaultdict[str, list[GmRecord]](list)
    for record in records:
        records_by_key[normalize_name(record.invention.name)].append(record)
    for name in names:
        if normalize_name(name) not in records_by_key:
            hint = "Give its name as it is in the Name column or on its returned sheet."
            if keys := get_close_matches(normalize_name(name), records_by_key, n=1):
                hint = f'Did you mean "{records_by_key[keys[0]][0].invention.name}"?'
            raise create_error(f'--only "{name}" is not the name of an invention.', hint)
    unique_keys = dict.fromkeys(map(normalize_name, names))
    return [record for key in unique_keys for record in records_by_key[key]]


def build_requested_cards(
    campaign: Campaign,
    paper: str,
    code: str,
    loot_count: int,
    blank_count: int,
    names: Sequence[str] = (),
) -> tuple[CardSet, CardSet]:
    """Return the players' cards and the GM's.

    If both counts are 0, they show the inventions: those with `names`, if any are given.
    """
    if loot_count or blank_count:
        public = build_blank_cards(blank_count, paper)
        if loot_count:
            loot = build_loot_cards(campaign, code, loot_count, paper)
            public = loot._replace(cards=[*loot.cards, *public.cards])
        return public, build_gm_cards((), paper)
    if not campaign.inventions.gm_records:
        raise create_error(
            "There are no inventions to print.",
            'List some in a file that "inventions" names in campaign.toml, '
            "or add --random 9 for loot or --blank 9 for empty cards.",
        )
    catalogue = campaign.inventions
    if names:
        catalogue = Catalogue(tuple(_select_records(catalogue.gm_records, names)))
    return build_player_cards(catalogue.public, paper), build_gm_cards(catalogue.gm_records, paper)

"""One item card: a frame, with an image and text placed on it.

Each of the three is a separate source. Frames and drawings are shared, so a new card needs a layout
only for its text.
"""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from tinkerpress.engine.projects import WORKING
from tinkerpress.i18n import cache_by_language, gettext
from tinkerpress.inventions.catalogue import GmRecord, Invention
from tinkerpress.pdf.document_spec import Layouts, Placement, Side
from tinkerpress.pdf.pages import Page, Source
from tinkerpress.rendering import drawings
from tinkerpress.rendering.images import read_image
from tinkerpress.rendering.templates import render_template

from .print_context import load_stylesheets

_MAX_DOTS, _MAX_DOTS_WITH_TEXT = 20, 4
_MAX_IMAGE_PIXELS = 640  # 300 dpi
# The capacity of each slot on the frame, in characters. A longer value goes in the card's text.
_MAX_SLOT_LENGTHS = {"name": 100, "inventor": 36, "uses": 12, "price": 10}
_MAX_BOXED_STAT_LENGTH = 30
# WeasyPrint takes quadratic time over text that has no break opportunity.
_UNBREAKABLE_TEXT = re.compile(r"[!-~]{200}")
# "3" or "3 a day", but not "3d6", "3 to 5" or "3,000".
_USE_COUNT = re.compile(r"([0-9]{1,2})(?:$|\s+|(?=/))(\D*)")


class Card(NamedTuple):
    frame: Source
    slot_values: Mapping[str, str] = {}
    text: Source | None = None
    image: Source | None = None
    continuation_frame: Source | None = None

    @property
    def sources(self) -> list[Source]:
        return list(filter(None, (self.frame, self.text, self.image, self.continuation_frame)))

    def build_sides(self, layouts: Layouts) -> list[Side]:
        """Return the card, 63 by 88 mm, and any continuation cards that its text needs."""
        frame = layouts[self.frame][0]
        if not (self.text and self.image and self.continuation_frame):
            return [Side(frame)]
        first_page, *overflow = layouts[self.text]
        values = (
            {**self.slot_values, "more": gettext("continued")} if overflow else self.slot_values
        )
        sides = [Side(frame, values, _place_body(frame, layouts[self.image][0], first_page))]
        frame = layouts[self.continuation_frame][0]
        body = frame.get_area("body").box
        for number, page in enumerate(overflow, 2):
            byline = gettext("Card {number} of {total}", number=number, total=len(overflow) + 1)
            values = {"name": values["name"], "byline": byline}
            sides.append(Side(frame, values, [Placement(Side(page), body.left, body.bottom)]))
        return sides


def _place_body(frame: Page, image: Page, text: Page) -> list[Placement]:
    """Place `image` above `text` in `frame`, enlarging the image into the unused height."""
    body, text_box = frame.get_area("body").box, text.get_area("text").box
    min_height = text.height - text_box.bottom - text_box.height
    height = min(image.height, min_height + max(0, text_box.bottom))
    scale = height / image.height
    left = body.left + (body.width - image.width * scale) / 2
    return [
        Placement(Side(image), left, body.bottom + body.height - height, scale),
        Placement(Side(text), body.left, body.bottom - (height - min_height)),
    ]


def _render_source(template: str, /, **variables: object) -> Source:
    html = render_template(f"paper/cards/{template}", **variables)
    return Source(html, load_stylesheets("cards/card.css"))


@cache_by_language
def _render_frame(kind: str, gm: bool = False, dot_count: int | None = None) -> Source:
    """Render a "front", "continued" or "blank" frame. A `dot_count` of None gives faint dots."""
    has_slot = dot_count is not None and dot_count <= _MAX_DOTS_WITH_TEXT
    return _render_source(
        "frame.html", kind=kind, gm=gm, dot_count=dot_count, has_uses_slot=has_slot
    )


@cache_by_language
def render_drawing(name: str) -> Source:
    """Render the built-in drawing `name` as a card's image."""
    return _render_source("image.html", drawing=drawings.get_drawing_svg(name))


def render_image_file(path: Path) -> Source:
    """Render the user's file at `path` as a card's image."""
    url, data = read_image(path, _MAX_IMAGE_PIXELS)
    return _render_source("image.html", drawing=None, url=url)._replace(images=((url, data),))


def parse_uses(uses: str) -> tuple[int | None, str]:
    """Split the cell `uses` into a dot count, which is None if it is empty, and remaining text."""
    match = _USE_COUNT.fullmatch(uses)
    if match and 0 < int(match[1]) <= _MAX_DOTS:
        return int(match[1]), match[2]
    return (0 if uses else None), uses


def _insert_line_breaks(text: str) -> str:
    return _UNBREAKABLE_TEXT.sub("\\g<0>\n", text)


def _split_lines(text: str) -> list[str]:
    """Return the non-empty lines of `text`."""
    return [_insert_line_breaks(line) for line in map(str.strip, text.splitlines()) if line]


def _list_secrets(record: GmRecord) -> list[tuple[str, str]]:
    """Return the label and the text of each secret in `record`."""
    secrets = ((gettext("Secret"), record.secret), *record.notes)
    return [(label, _insert_line_breaks(text)) for label, text in secrets if text]


def _detect_direction(text: str) -> str:
    """Return the direction of the first letter of `text`. WeasyPrint lacks dir="auto"."""
    kinds = (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return "ltr" if next(kinds, "L") == "L" else "rtl"


def build_card(invention: Invention, image: Source, record: GmRecord | None = None) -> Card:
    """Return the card of `invention`. With `record`, it is the GM's card and shows the secrets."""
    dot_count, uses_text = parse_uses(invention.uses)
    cells = {
        "name": invention.name,
        "inventor": invention.inventor,
        "uses": uses_text,
        "price": invention.price,
    }
    values, overflow = {}, {}
    for key, cell in cells.items():
        if len(cell) <= _MAX_SLOT_LENGTHS[key]:
            values[key] = " ".join(cell.split())
        else:
            overflow[key] = _insert_line_breaks(getattr(invention, key))
    if uses_text and dot_count and dot_count > _MAX_DOTS_WITH_TEXT:
        overflow["uses"] = invention.uses
    truncated_name = invention.name[: _MAX_SLOT_LENGTHS["name"] - 1]
    values.setdefault("name", " ".join(truncated_name.split()) + "…")
    values["byline"] = " · ".join(
        filter(None, (values.pop("inventor", ""), invention.system_label))
    )
    stats = _split_lines(invention.stats)
    text = _render_source(
        "text.html",
        status="" if invention.status == WORKING else invention.status_label,
        does=_split_lines(invention.does),
        features=_split_lines(invention.features),
        drawbacks=_split_lines(invention.drawbacks),
        stats=stats,
        has_boxed_stats=stats and max(map(len, stats)) <= _MAX_BOXED_STAT_LENGTH,
        custom_fields=[
            (label, _insert_line_breaks(text)) for label, text in invention.custom_fields
        ],
        direction=_detect_direction(invention.does),
        overflow=overflow,
        is_hidden=record and record.is_hidden,
        secrets=_list_secrets(record) if record else (),
    )
    text = text._replace(is_secret=bool(record and record.has_rolls))
    gm = record is not None
    frame = _render_frame("front", gm, dot_count)
    return Card(frame, values, text, image, _render_frame("continued", gm))


def build_blank_card() -> Card:
    """Return an empty card, with space to draw and lines to write on."""
    return Card(_render_frame("blank"))

"""Worksheets and GM pages: their layout sources, and the values of their areas."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from tinkerpress.campaign import Campaign
from tinkerpress.errors import create_error
from tinkerpress.i18n import gettext
from tinkerpress.pdf.document_spec import PAPER_SIZES, DocumentSpec, Layouts, Placement, Side
from tinkerpress.pdf.pages import STYLESHEET_SEPARATOR, Area, Page, Source
from tinkerpress.rendering.system_view import SystemView
from tinkerpress.words.draw import check_idea_count

from .logs import allocate_logs
from .print_context import PrintContext
lazy from .card import build_blank_card

# By area name.
type AreaValues = Mapping[str, object]

# With no Idea count, a strip has at least 12 words, and 8 more than the campaign's usual count.
_MIN_STRIP_LENGTH, _EXTRA_IDEA_COUNT = 12, 8
_MAX_STRIP_LENGTH = 30
# The characters of any script that fit between an Idea's number and its roll, in large print.
_MAX_INLINE_WORD_LENGTH = 20


class IdeaStrip(NamedTuple):
    """The column of Ideas on a worksheet: more than are earned, exactly those, or empty lines."""

    length: int
    kind: Literal["spare", "exact", "blank"] = "spare"


def build_idea_strip(
    campaign: Campaign, count: int | None = None, earned_count: int = 0
) -> IdeaStrip:
    """Return a strip of exactly `count` Ideas or, if that is None, enough for any likely count."""
    if count is None:
        length = max(
            _MIN_STRIP_LENGTH, campaign.default_idea_count + _EXTRA_IDEA_COUNT, earned_count
        )
        return IdeaStrip(min(length, _MAX_STRIP_LENGTH, len(campaign.words.words)))
    check_idea_count(campaign.words, count)
    if count > _MAX_STRIP_LENGTH:
        raise create_error(
            f"--ideas {count} is too many: a sheet has room for {_MAX_STRIP_LENGTH} Ideas.",
            'Ask for fewer, or use "tinkerpress draw" for a longer list.',
        )
    return IdeaStrip(count, "exact")


def _center_image(image: Page, area: Area) -> Placement:
    """Scale `image` to fit `area`, and center it there."""
    box = area.box
    scale = round(min(box.width / image.width, box.height / image.height), 3)
    left = box.left + (box.width - image.width * scale) / 2
    bottom = box.bottom + (box.height - image.height * scale) / 2
    return Placement(Side(image), left, bottom, scale)


def add_page_numbers(sides: list[Side]) -> list[Side]:
    """Add "Page N of M" to the footers of one sheet's `sides`, if there are more than two."""
    if len(sides) <= 2:
        return sides
    numbered = []
    for number, side in enumerate(sides, 1):
        footer = gettext(
            "{code}. Page {number} of {count}",
            code=side.text["foot"],
            number=number,
            count=len(sides),
        )
        numbered.append(side._replace(text={**side.text, "foot": footer}))
    return numbered


class Sheet(NamedTuple):
    """A worksheet or a handout."""

    title: str
    # The front, then any back.
    faces: Sequence[Source]
    area_values: AreaValues
    # The prefix of its PDF field names: "SYSTEM_player" or "SYSTEM_gm".
    form_name: str = ""
    # By the name of the slot that each is drawn in.
    images: Mapping[str, Source] = {}

    @property
    def sources(self) -> list[Source]:
        return [*self.faces, *self.images.values()]

    def get_pages(self, layouts: Layouts) -> list[Page]:
        return [page for face in self.faces for page in layouts[face]]

    def build_sides(
        self, layouts: Layouts, extra_values: AreaValues | None = None, form_name: str = ""
    ) -> list[Side]:
        """Return the sides with `extra_values` added, and form fields if `form_name` is set."""
        values, sides = {**self.area_values, **(extra_values or {})}, []
        for page in self.get_pages(layouts):
            images = [
                _center_image(layouts[image][0], area)
                for slot, image in self.images.items()
                for area in page.find_areas(slot)
            ]
            sides.append(Side(page, values, images, form_name=form_name))
        return sides

    def build_document(self, paper: str, fillable: bool = False) -> DocumentSpec:
        """Return a document of this sheet alone, with no code, Ideas or dice."""
        form_name = f"{self.form_name}_1" if fillable else ""

        def build_sides(layouts: Layouts) -> list[Side]:
            footer = {"foot": self.area_values.get("foot", gettext("Handout"))}
            return add_page_numbers(self.build_sides(layouts, footer, form_name))

        return DocumentSpec(
            self.title, PAPER_SIZES[paper], self.sources, build_sides, is_tagged=True
        )


def build_worksheet(
    context: PrintContext,
    view: SystemView,
    values: AreaValues,
    strip: IdeaStrip | None = None,
    with_back: bool = False,
) -> Sheet:
    """Return a player's sheet. `with_back` adds its back, and the extra pages that logs need."""
    campaign, note = context.campaign, ""
    logs = allocate_logs(view.system.logs.get("player", ()), values, minimal=context.large_print)
    if view.system.draws_ideas:
        strip = strip or build_idea_strip(campaign)
        note = gettext("Words: {name}.", name=campaign.words.name)
    front = context.get_sheet_source(
        "sheet.html", view, logs=logs.ranges, strip=strip, area_values=values
    )
    if strip:
        is_inline = context.large_print and (
            strip.kind == "blank"
            or all(len(word.text) <= _MAX_INLINE_WORD_LENGTH for word in campaign.words.words)
        )
        css = context.get_rendered_text(
            "strip.css.jinja", view, length=strip.length, is_inline=is_inline
        )
        front = front._replace(css=css + STYLESHEET_SEPARATOR + front.css)
    faces, images = [front], {}
    if with_back or view.about.two_sided:
        extra_pages = logs.extra_pages if with_back else ()
        faces.append(
            context.get_sheet_source("back.html", view, logs=logs.ranges, extra_pages=extra_pages)
        )
    # A back with no logs to continue has space for a card.
    if with_back and not logs.ranges and not context.large_print:
        images["card"] = build_blank_card().frame
    values = {**context.get_worksheet_footer_values(view, note), **values}
    return Sheet(
        gettext("{system} worksheet", system=view.about.name),
        faces,
        values,
        f"{view.id}_player",
        images,
    )


def build_gm_page(
    context: PrintContext, view: SystemView, values: AreaValues, with_back: bool = False
) -> Sheet:
    """Return the GM's page for one invention."""
    logs = allocate_logs(view.system.logs.get("gm", ()), values, minimal=context.large_print)
    faces = [context.get_sheet_source("gm.html", view, logs=logs.ranges)]
    if with_back:
        faces.append(
            context.get_sheet_source(
                "gm-back.html", view, logs=logs.ranges, extra_pages=logs.extra_pages
            )
        )
    values = {**context.get_footer_values(view), **values}
    return Sheet(
        gettext("{system} GM page", system=view.about.name), faces, values, f"{view.id}_gm"
    )


def build_service_record(context: PrintContext) -> Sheet:
    """Return the page that pads a sheet to an even page count, for duplex printing."""
    source = context.render_source("paper/service-record.html", is_handout=True)
    return Sheet(gettext("Service record"), [source], context.get_footer_values())

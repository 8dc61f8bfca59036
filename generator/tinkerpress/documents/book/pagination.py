"""Turn laid-out chapters into numbered pages, with running heads, references and ornaments."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import cycle, islice

from msgspec.structs import replace

from tinkerpress.i18n import cache_by_language, gettext
from tinkerpress.pdf.document_spec import POINTS_PER_MM, Layouts, Placement, Side
from tinkerpress.pdf.pages import Box, Page, Source
from tinkerpress.rendering import drawings
from tinkerpress.rendering.templates import render_template

from .chapters import BookChapter
from .fitting import find_gaps
from .formats import BookFormat
from .grids import measure_ems

# An ornament is a drawing that fills the gap at a chapter's end or before an unbroken figure.
_MAX_ORNAMENT_WIDTH_MM, _MAX_ORNAMENT_HEIGHT_FRACTION = 85, 0.76
_MAX_BLOCK_MARGIN_MM = 6
_ORNAMENTS = (
    *("compass", "submarine", "engine", "automaton", "balloon", "loom", "wings", "clock"),
    *("lantern", "goggles", "camera", "cannon", "helmet", "pump", "carriage", "furnace"),
    *("drill", "gauntlet", "horn", "tower"),
)


@cache_by_language
def _render_ornaments(format: BookFormat) -> list[Source]:
    css, names = render_template("paper/book/ornament.css"), _ORNAMENTS[: format.ornament_count]
    pages = (
        render_template("paper/book/ornament.html", drawing=drawings.get_drawing_svg(name))
        for name in names
    )
    return [Source(html, css) for html in pages]


def list_sources(chapters: Sequence[BookChapter], format: BookFormat) -> list[Source]:
    """Return every source that `paginate_chapters` needs a layout of."""
    return [*(chapter.source for chapter in chapters), *_render_ornaments(format)]


def _is_directly_above(box: Box, gap: Box) -> bool:
    """Return whether `box` is the last content of the column that ends in `gap`."""
    is_same_column = gap.left < box.left + box.width / 2 < gap.left + gap.width
    return (
        is_same_column
        and box.bottom < gap.bottom + gap.height + _MAX_BLOCK_MARGIN_MM * POINTS_PER_MM
    )


def _find_ornament_gap(page: Page, format: BookFormat) -> Box | None:
    """Return the largest usable gap on `page`. Two gaps of similar height are merged."""
    excluded = [area.box for area in page.find_areas("no-ornament")]
    gaps = [
        gap
        for gap in find_gaps(page, format)
        if gap.height >= format.min_ornament_gap * POINTS_PER_MM
    ]
    gaps = [gap for gap in gaps if not any(_is_directly_above(box, gap) for box in excluded)]
    if not gaps:
        return None
    min_height, largest = min(gap.height for gap in gaps), max(gaps, key=lambda gap: gap.height)
    if min_height < largest.height * _MAX_ORNAMENT_HEIGHT_FRACTION:
        return largest
    first, last = gaps[0], gaps[-1]
    return Box(first.left, first.bottom, last.left + last.width - first.left, min_height)


def _center_ornament(drawing: Page, gap: Box) -> Placement:
    max_width = min(gap.width, _MAX_ORNAMENT_WIDTH_MM * POINTS_PER_MM)
    max_height = gap.height * _MAX_ORNAMENT_HEIGHT_FRACTION
    scale = min(max_width / drawing.width, max_height / drawing.height)
    left = gap.left + (gap.width - drawing.width * scale) / 2
    bottom = gap.bottom + (gap.height - drawing.height * scale) / 2
    return Placement(Side(drawing), left, bottom, scale, is_artifact=True)


def _truncate_text(text: str, max_ems: float) -> str:
    prefix = text[:200]
    while prefix and measure_ems(prefix) > max_ems:
        prefix = prefix[:-2].rstrip()
    return text if prefix == text else f"{prefix}…"


def _format_running_heads(
    chapter: BookChapter, pages: Sequence[Page], format: BookFormat
) -> Iterator[str]:
    """Yield the running head of each page: the chapter, and the section that it starts with."""
    section, max_ems = "", format.content_width * POINTS_PER_MM / format.small_font_size * 0.68
    # These titles need no chapter name before them.
    standalone = {"", *(entry.text for entry in chapter.subentries)}
    for page in pages:
        bookmarks = [bookmark for bookmark in page.bookmarks if bookmark.level == 2]
        first_line = page.height - (format.top_margin + 10) * POINTS_PER_MM
        if bookmarks and (not section or bookmarks[0].top > first_line):
            section = bookmarks[0].title
        head = section if section in standalone else f"{chapter.title} · {section}"
        yield _truncate_text(head or chapter.title, max_ems)
        section = bookmarks[-1].title if bookmarks else section


def _resolve_references(
    chapter: BookChapter,
    page: Page,
    page_numbers: Mapping[str, int],
    seen_slots: set[str],
    format: BookFormat,
) -> Iterator[object]:
    """Yield the value of each area of `page`, or None. Adds the areas' names to `seen_slots`.

    "folio#ID" takes the page number of ID, and "continued#ID" that word after its first occurrence.
    "above-.#ID" and "below-.#ID" take a reference, followed by the punctuation after the hyphen.
    """
    for area in page.areas:
        prefix, _, anchor = area.name.partition("#")
        kind, _, punctuation = prefix.partition("-")
        # Print omits some of the odds. A link to one of those leads to the start of its section.
        number = anchor and (page_numbers.get(anchor) or page_numbers[anchor.rpartition("--")[0]])
        if not number:
            yield None
        elif kind == "folio":
            yield number
        elif kind == "continued":
            yield gettext("(continued)") if area.name in seen_slots else None
        elif anchor in page.anchors:
            direction = gettext("above") if kind == "above" else gettext("below")
            yield f"({chapter.diagram_labels.get(anchor, direction)}){punctuation}"
        elif number <= format.max_unabbreviated_page:
            yield gettext("(page {number})", number=number) + punctuation
        else:  # "p." is otherwise reserved for citing other books
            yield gettext("(p. {number})", number=number) + punctuation
        seen_slots.add(area.name)


def _assign_values(page: Page, values: Iterable[object]) -> tuple[Page, dict[str, object]]:
    """Give a unique name to each area that has one of `values`, and return them by that name."""
    named = {str(index): value for index, value in enumerate(values) if value}
    areas = [replace(a, name=str(n)) if str(n) in named else a for n, a in enumerate(page.areas)]
    return replace(page, areas=areas), named


def paginate_chapters(
    chapters: Sequence[BookChapter], layouts: Layouts, format: BookFormat
) -> list[Side]:
    """Return the pages of `chapters`, numbered from 1 as a PDF viewer numbers them."""
    page_numbers: dict[str, int] = {}
    all_pages = (page for chapter in chapters for page in layouts[chapter.source])
    for number, page in enumerate(all_pages, 1):
        for anchor in page.anchors:
            page_numbers.setdefault(anchor, number)

    sides: list[Side] = []
    ornament_pages = [layouts[source][0] for source in _render_ornaments(format)]
    # The offset makes each booklet start with a different drawing.
    ornaments = islice(cycle(ornament_pages), len(chapters[0].title), None)
    for chapter in chapters:
        pages, seen_slots = layouts[chapter.source], set[str]()
        for page, head in zip(pages, _format_running_heads(chapter, pages, format), strict=True):
            number = len(sides) + 1
            references = _resolve_references(chapter, page, page_numbers, seen_slots, format)
            renamed_page, values = _assign_values(page, references)
            values |= {"head": head, "recto" if number % 2 else "verso": number}
            gap = _find_ornament_gap(page, format)
            placed = [_center_ornament(next(ornaments), gap)] if gap else []
            sides.append(Side(renamed_page, values, placed))
    return sides

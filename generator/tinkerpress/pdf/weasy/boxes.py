"""Read areas and overflow from WeasyPrint's box tree."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, Literal

from weasyprint.formatting_structure import boxes
from weasyprint.layout.absolute import AbsolutePlaceholder

from tinkerpress.pdf.fonts import find_font
from tinkerpress.pdf.pages import Area, Box, Style

POINTS_PER_PIXEL = 0.75
AREA_ATTRIBUTES: dict[str, Literal["slot", "field", "tick"]] = {
    "data-slot": "slot",
    "data-field": "field",
    "data-tick": "tick",
}
_DEFAULT_MIN_FONT_SIZE = 8  # points
_ALIGNMENTS = {"center": 0.5, "right": 1, "end": 1}


def to_points(pixels: float) -> float:
    return round(pixels * POINTS_PER_PIXEL, 2)


def get_children(box: Any) -> list[Any]:
    """Return the children of `box`, with absolutely positioned ones unwrapped."""
    children = getattr(box, "children", ())
    return [child._box if isinstance(child, AbsolutePlaceholder) else child for child in children]


def is_principal_box(box: Any, parent: Any) -> bool:
    """Return whether `box` is its element's outermost box. Line and text boxes share an element."""
    return box.element is not None and box.element is not getattr(parent, "element", None)


def _iter_principal_boxes(box: Any, parent: Any = None) -> Iterator[Any]:
    if is_principal_box(box, parent):
        yield box
    for child in get_children(box):
        yield from _iter_principal_boxes(child, box)


def _measure_content_height(box: Any) -> float:
    tops = [child.position_y for child in get_children(box)]
    bottoms = [child.position_y + child.margin_height() for child in get_children(box)]
    return float(max(bottoms, default=0) - min(tops, default=0))


def find_overflow(document: Any) -> tuple[list[Any], list[Any]]:
    """Return the data-fit elements that exceed their height, and those split across pages."""
    fit_boxes = [
        box
        for page in document.pages
        for box in _iter_principal_boxes(page._page_box)
        if "data-fit" in box.element.attrib
    ]
    too_tall = [
        box.element
        for box in fit_boxes
        if box.style["height"] != "auto" and _measure_content_height(box) > box.height + 0.5
    ]
    fragment_counts = Counter(box.element for box in fit_boxes if box.style["height"] == "auto")
    return too_tall, [element for element, count in fragment_counts.items() if count > 1]


def _extract_style(box: Any) -> Style:
    """Return the size and text style of `box`."""
    style, size = box.style, box.style["font_size"]
    fonts = (find_font(f, style["font_weight"], style["font_style"]) for f in style["font_family"])
    line_height = 1.2 if style["line_height"] == "normal" else style["line_height"]
    min_size = style["__smallest"]
    red, green, blue = style["color"].to("srgb").coordinates
    return Style(
        width=to_points(box.width),
        height=to_points(box.height),
        fonts=tuple(font for font in fonts if font),
        size=to_points(size),
        min_size=min_size[0].value if min_size else _DEFAULT_MIN_FONT_SIZE,
        line_height=line_height if isinstance(line_height, float) else line_height.value / size,
        color=(red, green, blue),
        horizontal_align=_ALIGNMENTS.get(style["text_align_all"], 0),
        vertical_align=_ALIGNMENTS.get(style["align_content"][-1], 0),
    )


def extract_areas(
    box: Any, page_height: float, indexes: Mapping[Any, int], parent: Any = None, matrix: Any = None
) -> list[Area]:
    """Return the areas under `box`. `indexes` has the reading order index of each area's box."""
    if box.transformation_matrix:
        matrix = box.transformation_matrix @ matrix if matrix else box.transformation_matrix
    areas = []
    for attribute, kind in AREA_ATTRIBUTES.items():
        if is_principal_box(box, parent) and (name := box.element.get(attribute)):
            corner = (box.content_box_x(), box.content_box_y() + box.height)
            left, bottom = matrix.transform_point(*corner) if matrix else corner
            style = _extract_style(box)
            bounds = Box(
                to_points(left), to_points(page_height - bottom), style.width, style.height
            )
            label, group = box.element.get("aria-label", ""), box.element.get("data-group", "")
            areas.append(Area(kind, name, bounds, style, label, indexes[box], group))
    for child in get_children(box):
        areas += extract_areas(child, page_height, indexes, box, matrix)
    return areas


def _find_content_bottom(box: Any) -> float:
    """Return the y at which the content of `box` ends. A split box itself extends further."""
    children = [child for child in get_children(box) if not isinstance(child, boxes.MarginBox)]
    if isinstance(box, boxes.LineBox) or not children:
        return float(box.position_y + box.margin_height())
    return max(map(_find_content_bottom, children))


def extract_free_space(page: Any, reading_order_index: int) -> list[Area]:
    """If the box `page` has `--room`, return a slot "room" over the space below its content."""
    if not page.style["__room"]:
        return []
    bottom = page.content_box_y() + page.height
    height = bottom - _find_content_bottom(page)
    pixels = (page.content_box_x(), page.margin_height() - bottom, page.width, height)
    bounds = Box(*map(to_points, pixels))
    return [Area("slot", "room", bounds, _extract_style(page), "", reading_order_index)]

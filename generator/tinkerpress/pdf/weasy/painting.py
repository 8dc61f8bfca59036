"""Paint a WeasyPrint document's pages, and convert them and their resources to plain data."""

import zlib
from typing import Any

import msgspec
import pydyf
from weasyprint.pdf import _use_references
from weasyprint.pdf.fonts import build_fonts_dictionary

from tinkerpress.pdf.fonts import FONTS, get_space_glyph
from tinkerpress.pdf.pages import (
    FONT_DICTIONARY,
    Bookmark,
    Box,
    Link,
    Page,
    PdfObject,
    Resources,
    Syntax,
)

from .boxes import POINTS_PER_PIXEL, extract_areas, extract_free_space
from .canvas import Canvas, UsedFonts, encode_value
from .reading_order import ReadingOrder, sort_page_children

_RESOURCE_KINDS = ("ExtGState", "XObject", "Pattern", "Shading", "ColorSpace")
# The font dictionary exists only once the PDF is written.
_FONT_DICTIONARY_PLACEHOLDER = b"/AllFonts"


def _convert_value(value: Any) -> Syntax:
    """Return the pydyf `value` as syntax whose references can be renumbered."""
    if isinstance(value, dict):
        return [b"<<", *_convert_entries(value), b">>"]
    if isinstance(value, list):
        return [b"[", *(part for item in value for part in _convert_value(item)), b"]"]
    encoded = encode_value(value)
    if encoded == _FONT_DICTIONARY_PLACEHOLDER:
        return [FONT_DICTIONARY]
    number = encoded.removesuffix(b" 0 R")
    return [int(number) if number != encoded and number.isdigit() else encoded]


def _convert_entries(dictionary: Any) -> Syntax:
    """Return the entries of the pydyf `dictionary` as syntax, without its delimiters."""
    return [
        part
        for key, value in dictionary.items()
        for part in (f"/{key}".encode(), *_convert_value(value))
    ]


def _convert_object(item: Any) -> PdfObject:
    """Return the pydyf object `item` as plain data, with any stream deflated."""
    if not isinstance(item, pydyf.Stream):
        return PdfObject(_convert_value(item))
    entries, stream = _convert_entries(item.extra), b"\n".join(map(encode_value, item.stream))
    if "Filter" in item.extra:
        return PdfObject(entries, stream)
    return PdfObject([*entries, b"/Filter/FlateDecode"], zlib.compress(stream))


def _convert_resources(dictionaries: Any, images: Any, used_fonts: UsedFonts) -> Resources:
    """Return a layout's resources. Built-in fonts are only named, so a PDF embeds each once."""
    resources, system_fonts = Resources([], {}, {}), {}
    for key, font in used_fonts.items():
        if (name := font.hash) in FONTS:
            resources.glyphs.setdefault(name, {get_space_glyph(name): " "}).update(font.to_unicode)
        else:
            # A space may share its glyph with U+00A0, and must not be extracted as that.
            font.to_unicode = {g: text.replace("\xa0", " ") for g, text in font.to_unicode.items()}
            system_fonts[key] = font
    pdf, options = pydyf.PDF(), {"hinting": False, "pdf_version": "1.7"}
    pdf.objects.clear()
    font_dictionary = build_fonts_dictionary(pdf, system_fonts, False, True, options)
    resources.entries["Font"] = _convert_entries(font_dictionary)
    _use_references(pdf, dictionaries | {"Font": _FONT_DICTIONARY_PLACEHOLDER}, images, {})
    for kind in _RESOURCE_KINDS:
        if dictionaries[kind]:
            resources.entries[kind] = _convert_entries(dictionaries[kind])
    resources.objects = [_convert_object(item) for item in pdf.objects]
    return resources


def _extract_links(page: Any) -> dict[Any, Link]:
    """Return a link for each line of each `a` element on `page`, by its box."""
    links = {}
    for kind, target, rectangles, box in page.links:
        if box.element_tag == "a":
            left, top, right, bottom = rectangles[box]
            pixels = (left, page.height - bottom, right - left, bottom - top)
            bounds = Box(*(length * POINTS_PER_PIXEL for length in pixels))
            links[box] = Link(bounds, f"#{target}" if kind == "internal" else target)
    return links


def _group_overlays(document: Any) -> list[list[Any]]:
    """Group the pages of `document` by side: a page with `--overlay` joins the previous one.

    This makes columns in one layout pass, where WeasyPrint's own columns take three or more.
    """
    groups: list[list[Any]] = []
    for page in document.pages:
        if groups and page._page_box.style["__overlay"]:
            groups[-1].append(page)
        else:
            groups.append([page])
    return groups


def _paint_side(layers: list[Any], canvas: Canvas) -> Page:
    """Paint the WeasyPrint pages `layers` on `canvas`. Return one Page with empty resources."""
    width, height, boxes = layers[0].width, layers[0].height, [page._page_box for page in layers]
    with canvas.stacked():
        canvas.transform(d=-1, f=height * POINTS_PER_PIXEL)
        for page in layers:
            page.paint(canvas, POINTS_PER_PIXEL)
    links = {box: link for page in layers for box, link in _extract_links(page).items()}
    link_indexes = {box: index for index, box in enumerate(links)}
    order = ReadingOrder(height, canvas.get_background(), canvas.captured, link_indexes)
    tags = [tag for box in sort_page_children(boxes) for tag in order.visit_box(box)]
    order.flush_pending()
    assert not canvas.captured, "every captured box is in the reading order"
    areas = [area for box in boxes for area in extract_areas(box, height, order.area_indexes)]
    areas += [area for box in boxes for area in extract_free_space(box, len(order.items))]
    anchors = (anchor for page in reversed(layers) for anchor in page.anchors.items())
    return Page(
        width=width * POINTS_PER_PIXEL,
        height=height * POINTS_PER_PIXEL,
        content_items=order.items,
        areas=areas,
        anchors={name: (height - point[1]) * POINTS_PER_PIXEL for name, point in anchors},
        links=list(links.values()),
        bookmarks=[
            Bookmark(level, title, (height - top) * POINTS_PER_PIXEL)
            for page in layers
            for level, title, (_, top), _ in page.bookmarks
        ],
        tags=msgspec.msgpack.encode(tags),
        resources=Resources([], {}, {}),
    )


def paint_document(document: Any) -> list[Page]:
    """Return each page of the laid-out WeasyPrint `document` as plain data."""
    dictionaries = {kind: pydyf.Dictionary() for kind in _RESOURCE_KINDS}
    images: dict[str, object] = {}
    used_fonts = UsedFonts()
    pages, inlined_xobjects = [], []
    for layers in _group_overlays(document):
        canvas = Canvas(used_fonts, (layers[0].width, layers[0].height), dictionaries, images)
        pages.append(_paint_side(layers, canvas))
        inlined_xobjects += canvas.inlined_xobjects
    # XObjects are named by their count, so none can be removed until all pages are painted.
    for name in inlined_xobjects:
        del dictionaries["XObject"][name]
    resources = _convert_resources(dictionaries, images, used_fonts)
    for page in pages:
        page.resources = resources
    return pages

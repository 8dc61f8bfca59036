"""Lay out one source, shrink its data-fit elements, and raise an error if content is lost."""

import re
import sys
from functools import lru_cache
from typing import Any

from weasyprint import CSS, HTML

from tinkerpress.errors import MissingGlyphError, create_error
from tinkerpress.pdf.pages import STYLESHEET_SEPARATOR, Page, Source
from tinkerpress.pdf.text_layout import create_overflow_error

from .boxes import AREA_ATTRIBUTES, find_overflow
from .environment import BASE_URL, MemoryFetcher, capture_warnings
from .font_config import load_font_config
from .painting import paint_document
from .parser_cache import install_parser_cache
from .style_shortcuts import install_style_shortcuts
from .text_cache import install_text_cache

install_parser_cache()
install_style_shortcuts()
install_text_cache()

# Indentation between block elements prints nothing, but each run would be parsed into a box.
_INDENTATION = re.compile(
    r"(?<=>)\s+(?=</?(?:div|section|table|thead|tbody|tr|th|td)\b)|(?<=\S)\s+(?=</(?:p|td)>)",
    re.ASCII,
)
# Each line takes time in proportion to the length of its text node, so long nodes are split.
_LONG_TEXT = re.compile(r"(?<=>)[^<]{5000,}")
_TEXT_CHUNK = re.compile(r"(?:&#?\w+;|.){1,2000}[^\s&]{0,200}", re.DOTALL)
_MISSING_GLYPH_WARNING = re.compile(r"\.notdef .*\(U\+([0-9A-F]+)\)", re.DOTALL)


@lru_cache(maxsize=16)
def _parse_stylesheet(css: str) -> Any:
    return CSS(string=css, base_url=BASE_URL, url_fetcher=MemoryFetcher({}))


def _prepare_html(html: str) -> str:
    """Return `html` without indentation, and with empty elements that split each long text."""
    return _LONG_TEXT.sub(
        lambda text: "<text-split></text-split>".join(_TEXT_CHUNK.findall(text[0])),
        _INDENTATION.sub("", html),
    )


def _render_to_fit(html: Any, stylesheets: list[Any]) -> Any:
    """Render `html`, with each data-fit element in the first of its font sizes that fits."""
    elements = html.etree_element.iterfind(".//*[@data-fit]")
    sizes_left = {element: element.get("data-fit").split() for element in elements}
    while True:
        document = html.render(load_font_config(), stylesheets=stylesheets)
        too_tall, split = find_overflow(document) if sizes_left else ([], [])
        for element in too_tall:
            if not sizes_left[element]:
                raise create_overflow_error(" ".join("".join(element.itertext()).split()))
        shrinking = [element for element in dict.fromkeys(too_tall + split) if sizes_left[element]]
        if not shrinking:
            return document
        for element in shrinking:
            size = sizes_left[element].pop(0)
            element.attrib.update({"style": f"font-size: {size}pt", "data-size": size})


def _report_warnings(warnings: list[str]) -> None:
    """Raise an error if any of `warnings` is about a missing glyph. Otherwise print them."""
    matches = filter(None, map(_MISSING_GLYPH_WARNING.match, warnings))
    if characters := "".join(chr(int(match[1], 16)) for match in matches):
        raise MissingGlyphError(characters)
    for warning in warnings:
        print(f"WeasyPrint: {warning}", file=sys.stderr)


def _check_nothing_dropped(html: Any, pages: list[Page]) -> None:
    """Raise an error if an area or id of `html` is not on `pages`.

    WeasyPrint silently drops content that overflows a page of fixed height.
    """
    names = {area.name for page in pages for area in page.areas}
    names.update(*(page.anchors for page in pages))
    for attribute in ("id", *AREA_ATTRIBUTES):
        for element in html.etree_element.iterfind(f".//*[@{attribute}]"):
            if element.get(attribute) not in names and "svg" not in element.tag:
                hint = "Shorten the text or numbers that you set for it, such as the currency."
                raise create_error(
                    f'The page has no room left for "{element.get(attribute)}".', hint
                )


def lay_out_source(source: Source) -> list[Page]:
    """Return the pages of `source`, which share one `Resources`."""
    with capture_warnings() as warnings:
        html = HTML(
            string=_prepare_html(source.html),
            base_url=BASE_URL,
            url_fetcher=MemoryFetcher(dict(source.images)),
        )
        stylesheets = [_parse_stylesheet(css) for css in source.css.split(STYLESHEET_SEPARATOR)]
        pages = paint_document(_render_to_fit(html, stylesheets))
    _report_warnings(list(dict.fromkeys(warnings)))
    _check_nothing_dropped(html, pages)
    return pages

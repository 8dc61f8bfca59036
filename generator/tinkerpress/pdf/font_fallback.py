"""Lay out text that the built-in fonts cannot shape, such as Japanese, with a system font."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import batched
lazy from html import escape

from tinkerpress.i18n import get_catalog

from .fonts import FONTS
from .layouts import ProgressReporter, lay_out_sources
from .pages import Page, Source, Style
from .text_layout import BASIC_TEXT, get_font_sizes, lay_out_text

type StyledText = tuple[Style, str]

_TEXTS_PER_LAYOUT = 250
_FLEX_ALIGNMENTS = {0: "flex-start", 0.5: "center", 1: "flex-end"}
_TEXT_ALIGNMENTS = {0: "left", 0.5: "center", 1: "right"}


def _create_source(style: Style, texts: Sequence[str]) -> Source:
    """Return a source that has one page for each of `texts`, set in `style`."""
    sizes = " ".join(map(str, get_font_sizes(style)[1:]))
    sections = "".join(
        f'<section data-fit="{sizes}"><p dir="auto">{escape(text)}</p></section>' for text in texts
    )
    face = FONTS[style.fonts[0]]
    families = ", ".join(f'"{FONTS[name].family}"' for name in style.fonts)
    # The page is far taller than the area, so that no line is lost before it is measured.
    css = f"""
        @page {{ size: {style.width}pt 2000pt; margin: 0 }}
        body {{ margin: 0 }}
        section {{
            display: flex;
            align-items: {_FLEX_ALIGNMENTS[style.vertical_align]};
            height: {max(style.height, style.size * 1.05)}pt;
            font: {face.style} {face.weight} {style.size}pt / 1.05 {families};
            text-align: {_TEXT_ALIGNMENTS[style.horizontal_align]};
            break-after: page;
        }}
        p {{ width: 100%; margin: 0; overflow-wrap: anywhere; white-space: pre-line }}"""
    language = get_catalog().language
    return Source(f'<!DOCTYPE html><html lang="{language}"><body>{sections}</body></html>', css)


def lay_out_fallback_texts(
    texts: Iterable[StyledText], progress: ProgressReporter | None
) -> dict[StyledText, Page]:
    """Return a page, as wide as its area, for each of `texts` that `lay_out_text` rejects."""
    texts_by_style: dict[Style, set[str]] = defaultdict(set)
    for style, text in texts:
        if not BASIC_TEXT.fullmatch(text) and lay_out_text(style, text) is None:
            texts_by_style[style].add(text)
    batches = [
        (_create_source(style, batch), style, batch)
        for style, style_texts in texts_by_style.items()
        for batch in batched(sorted(style_texts), _TEXTS_PER_LAYOUT, strict=False)
    ]
    layouts = lay_out_sources([source for source, _, _ in batches], progress)
    return {
        (style, text): page
        for source, style, batch in batches
        for text, page in zip(batch, layouts[source], strict=True)
    }

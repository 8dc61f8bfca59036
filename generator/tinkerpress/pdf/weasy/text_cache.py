"""Make WeasyPrint set up each font, and measure each text, only once in a process.

WeasyPrint measures the text of a table cell three times or more, and makes a new Pango context
for every measurement. The results here are identical to its own.
"""

from typing import Any

from weasyprint.layout import inline, preferred
from weasyprint.text import line_break
from weasyprint.text.ffi import ffi, gobject, pango

# Every property that `Layout` and `split_first_line` read.
_TEXT_PROPERTIES = (
    *("direction", "lang", "font_language_override", "font_family", "font_style", "font_stretch"),
    *("font_weight", "font_size", "font_variation_settings", "font_feature_settings"),
    *("font_kerning", "font_variant_ligatures", "font_variant_position", "font_variant_caps"),
    *("font_variant_numeric", "font_variant_alternates", "font_variant_east_asian"),
    *("text_decoration_line", "letter_spacing", "word_spacing", "tab_size", "white_space"),
    *("overflow_wrap", "word_break", "hyphens", "hyphenate_character", "hyphenate_limit_chars"),
    "hyphenate_limit_zone",
)
_MAX_CACHED_LINES = 50_000
# A longer text is seldom repeated, and as a key it would hold too much memory.
_MAX_CACHED_TEXT_LENGTH = 1000
# Pango rounds widths, so only a text with this many pixels to spare is certain to fit a line.
_FIT_MARGIN = 1
# The mean width of a character in ems. It only decides whether to try a text as one line.
_CHARACTER_WIDTH = 0.42

_setup_layout, _split_first_line = line_break.Layout.setup, line_break.split_first_line
# The results of `split_first_line`, by its arguments.
_lines: dict[tuple[object, ...], tuple[Any, ...]] = {}
# An empty `Layout`, by font configuration and values of _TEXT_PROPERTIES.
_prototypes: dict[tuple[object, str], Any] = {}


def _get_prototype(style: Any) -> Any:
    """Return the empty `Layout` that is shared by all styles that set text as `style` does."""
    if not hasattr(style, "layout_prototype"):
        key = (style.font_config, repr([style[name] for name in _TEXT_PROPERTIES]))
        if key not in _prototypes:
            _prototypes[key] = prototype = object.__new__(line_break.Layout)
            _setup_layout(prototype, style)
            del prototype.style  # It refers to the styles of a whole document.
        style.layout_prototype = _prototypes[key]
    return style.layout_prototype


def _setup_from_prototype(layout: Any, style: Any) -> None:
    prototype = _get_prototype(style)
    pango_layout = ffi.gc(pango.pango_layout_copy(prototype.layout), gobject.g_object_unref)
    vars(layout).update(vars(prototype), layout=pango_layout, style=style)


def _measure_first_line(text: str, style: Any, context: Any, *options: Any) -> tuple[Any, ...]:
    """Return the cached result of `split_first_line`, whose arguments these are."""
    if len(text) > _MAX_CACHED_TEXT_LENGTH:
        return tuple(_split_first_line(text, style, context, *options))
    key = (text, _get_prototype(style), options)
    if key not in _lines:
        if len(_lines) == _MAX_CACHED_LINES:
            _lines.clear()
        _lines[key] = _split_first_line(text, style, context, *options)
    return _lines[key]


def _is_complete_line(line: tuple[Any, ...], max_width: float) -> bool:
    """Return whether `line`, a result of `split_first_line`, is all its text in `max_width`."""
    _, _, resume_index, width, _, _ = line
    return resume_index is None and width + _FIT_MARGIN <= max_width


def _split_first_line_cached(
    text: str,
    style: Any,
    context: Any,
    max_width: float | None,
    justification_spacing: float,
    is_line_start: bool = True,
    minimum: bool = False,
) -> tuple[Any, ...]:
    """Replace `split_first_line`. A text that fits on one line has one result at any width."""
    if "\n" in text:
        # Pango gets no more than this. WeasyPrint fails if it finds a soft hyphen in the rest.
        text = text[: text.index("\n") + 2]
    line: tuple[Any, ...] = ()
    likely_width = len(text) * style["font_size"] * _CHARACTER_WIDTH
    if max_width is None or likely_width < max_width:
        line = _measure_first_line(text, style, context, None, justification_spacing)
    if not line or (max_width is not None and not _is_complete_line(line, max_width)):
        options = (max_width, justification_spacing, is_line_start, minimum)
        line = _measure_first_line(text, style, context, *options)
    # Painting modifies a layout, so each box has its own.
    layout = object.__new__(line_break.Layout)
    vars(layout).update(vars(line[0]), max_width=max_width)
    return layout, *line[1:]


def install_text_cache() -> None:
    """Replace WeasyPrint's functions with the cached ones."""
    ffi.cdef("PangoLayout *pango_layout_copy(PangoLayout *layout);", override=True)
    line_break.Layout.setup = _setup_from_prototype
    for module in (line_break, inline, preferred):
        module.split_first_line = _split_first_line_cached

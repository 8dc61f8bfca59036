"""Shape, wrap and shrink short text to fit an area, without WeasyPrint.

This lets one cached page produce many different documents. Text that the built-in fonts cannot
shape on a single baseline, such as Japanese or Arabic, is handled by `font_fallback.py`.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from copy import replace
from functools import lru_cache
from typing import NamedTuple

import uharfbuzz as harfbuzz

from tinkerpress.errors import UserError, create_error

from .fonts import load_harfbuzz_font
from .pages import Style

# Every built-in font has these characters, so text that matches needs no fallback font.
BASIC_TEXT = re.compile(r"[\n -~·×–−’…]*")
_FONT_SIZE_STEP = 0.5  # points
_MAX_ELIDED_LENGTH = 1500
_MIN_ELIDED_SIZE = 8  # points
# A line may break after a space or a hyphen.
_WORD = re.compile(r"[^ -]*[ -]*")


class ShapedLine(NamedTuple):
    # In thousandths of the font size.
    width: int
    # The operand of a TJ operator.
    operand: str
    # The text of each glyph id.
    glyphs: dict[int, str]


class TextLayout(NamedTuple):
    # PDF operators, with the area's bottom left corner as their origin.
    operators: str
    font: str
    glyphs: dict[int, str]


@lru_cache(maxsize=4096)
def shape_text(font: str, text: str) -> ShapedLine | None:
    """Shape `text` as one line. Return None if `font` lacks a glyph or must stack a mark."""
    buffer, harfbuzz_font = harfbuzz.Buffer(), load_harfbuzz_font(font)
    buffer.add_codepoints([ord(character) for character in text])
    buffer.guess_segment_properties()
    # Ligatures break text search in some PDF viewers.
    harfbuzz.shape(harfbuzz_font, buffer, {"liga": False, "calt": False, "ccmp": False})
    width, operand, glyphs = 0, "", {}
    for info, position in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
        glyph, advance = info.codepoint, position.x_advance
        if not glyph or not advance or position.y_offset:
            return None
        kerning = harfbuzz_font.get_glyph_h_advance(glyph) - advance
        operand += f"{glyph:04x}>{kerning}<" if kerning else f"{glyph:04x}"
        glyphs[glyph] = text[info.cluster]
        width += advance
    return ShapedLine(width, f"[<{operand}>]", glyphs)


def _shape_line(font: str, text: str) -> ShapedLine:
    """Shape `text`. Trailing spaces are kept for text extraction, but add no width."""
    line = shape_text(font, text) or ShapedLine(0, "[]", {})
    if text.endswith(" "):
        return line._replace(width=_shape_line(font, text.rstrip(" ")).width)
    return line


def _wrap_text(font: str, text: str, max_width: float, break_words: bool) -> Iterator[ShapedLine]:
    """Yield the lines of `text`, wrapped at `max_width` thousandths of the font size."""
    for paragraph in text.split("\n"):
        line = ""
        for word in _WORD.findall(paragraph):
            must_break = break_words and _shape_line(font, word).width > max_width
            for fragment in word if must_break else [word]:
                if line and _shape_line(font, line + fragment).width > max_width:
                    yield _shape_line(font, line)
                    line = ""
                line += fragment
        yield _shape_line(font, line)


def get_font_sizes(style: Style) -> list[float]:
    """Return the font sizes to try, from `style.size` down to `style.min_size`."""
    step_count = max(0, round((style.size - style.min_size) / _FONT_SIZE_STEP))
    sizes = [style.size - _FONT_SIZE_STEP * step for step in range(step_count)]
    return [*sizes, min(style.size, style.min_size)]


def create_overflow_error(text: str) -> UserError:
    """Return the error for `text` that does not fit at its minimum font size."""
    return create_error(f'"{text[:100]}" is too long for its box.', "Shorten it.")


def fit_text(style: Style, font: str, text: str) -> tuple[float, list[ShapedLine]]:
    """Return the largest font size at which `text` fits, and its lines. Raise if none does."""
    if "\n" not in text:
        line = _shape_line(font, text)
        if line.width * style.size <= style.width * 1000:
            return style.size, [line]
    # Shrink a long word before breaking it.
    for break_words in (False, True):
        for size in get_font_sizes(style):
            max_width = style.width * 1000 / size
            lines = list(_wrap_text(font, text, max_width, break_words))
            max_line_count = max(1, (style.height + 0.5) // (size * style.line_height))
            if len(lines) <= max_line_count and all(line.width <= max_width for line in lines):
                return size, lines
    raise create_overflow_error(text)


def _fits(style: Style, text: str) -> bool:
    """Return whether `text` fits an area of `style` at some font size."""
    try:
        if lay_out_text(style, text):
            return True
    except UserError:
        return False
    # A fallback font's widths are unknown here, so assume a full em and leave room for wrapping.
    size = min(style.size, style.min_size)
    column_count = max(1, int(0.8 * style.width / size))
    line_count = sum(-(-len(line) // column_count) for line in text.split("\n"))
    return line_count <= max(1, style.height // (size * style.line_height))


@lru_cache(maxsize=1024)
def elide_text(style: Style, text: str) -> str:
    """Return `text` or, if it overflows an area of `style`, the most that fits with an ellipsis."""
    style = replace(style, min_size=max(style.min_size, min(style.size, _MIN_ELIDED_SIZE)))
    if len(text) <= _MAX_ELIDED_LENGTH and _fits(style, text):
        return text
    lengths = range(1, min(len(text), _MAX_ELIDED_LENGTH))
    length = bisect_left(lengths, True, key=lambda n: not _fits(style, f"{text[:n].rstrip()}…"))
    return f"{text[:length].rstrip()}…"


@lru_cache(maxsize=32768)
def lay_out_text(style: Style, text: str) -> TextLayout | None:
    """Lay out `text` in an area of `style`. Return None if none of its fonts can shape it."""
    text = unicodedata.normalize("NFC", text)
    font = next((font for font in style.fonts if shape_text(font, text.replace("\n", " "))), None)
    if font is None:
        return None
    size, lines = fit_text(style, font, text)
    line_height = size * style.line_height
    extents = load_harfbuzz_font(font).get_font_extents("ltr")
    top = style.height - (style.height - line_height * len(lines)) * style.vertical_align
    baseline = top - line_height / 2 - (extents.ascender + extents.descender) * size / 2000
    operators = "{:g} {:g} {:g} rg BT".format(*style.color) + f"/{font} {size:g} Tf "
    glyphs = {}
    for index, line in enumerate(lines):
        left = (style.width - line.width * size / 1000) * style.horizontal_align
        operators += f"1 0 0 1 {left:.1f} {baseline - index * line_height:.1f} Tm{line.operand}TJ "
        glyphs.update(line.glyphs)
    return TextLayout(f"{operators}ET", font, glyphs)

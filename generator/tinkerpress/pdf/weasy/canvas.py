"""A PDF stream that captures each text run and image separately, to be put in reading order.

CSS paints floats and positioned boxes out of document order, so painting order cannot be used.
"""

import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import takewhile
from typing import Any, NamedTuple

import pydyf
from weasyprint.pdf.stream import Stream

from tinkerpress.pdf.fonts import FONTS, get_space_glyph, read_font
from tinkerpress.pdf.pages import ContentItem

from .font_config import create_font_error

# Operators that name a resource other than a font, that build a path, and that paint nothing.
_RESOURCE_OPERATORS = (b" gs", b" Do", b" sh", b" cs", b" CS")
_PATH_OPERATORS = (b" re", b" m", b" l", b" c")
_INVISIBLE_OPERATORS = (*_PATH_OPERATORS, b"q", b"Q", b" cm", b"W", b"n")
# A content item starts opaque, so these are redundant.
_OPAQUE_OPERATORS = (b"/a1 gs", b"/a1.0 gs", b"/A1 gs", b"/A1.0 gs")
_BUILTIN_FAMILIES = {face.family for face in FONTS.values()}
_ASCII_LETTER = re.compile("[A-Za-z]")


def encode_value(value: object) -> bytes:
    """Return the pydyf `value` in PDF syntax."""
    if isinstance(value, bytes):  # Most operators already are.
        return value
    encoded: bytes = pydyf.Array([value]).data
    return encoded[1:-1]


@cache
def _get_font_names_by_content() -> dict[bytes, str]:
    return {read_font(name): name for name in FONTS}


class UsedFonts(dict[int, Any]):
    """Name each built-in font after its file, so that it has one name on every page of a PDF."""

    def __setitem__(self, key: int, font: Any) -> None:
        font.hash = _get_font_names_by_content().get(font.file_content, font.hash)
        super().__setitem__(key, font)


class CapturedPaint(NamedTuple):
    """The operators painted for one box, or for several that are read as one."""

    # The operators that set its transformation and clipping path.
    graphics_state: bytes
    operators: list[bytes]
    # For text that needs only built-in fonts, the last one that it uses. Otherwise empty.
    font: str

    def append_space(self) -> None:
        """End the text with a space, so that extraction does not join it to the next line."""
        if self.font and self.operators[-1] == b"ET" and self.operators[-2].endswith(b"] TJ"):
            space = b"<%04x>] TJ" % get_space_glyph(self.font)
            self.operators[-2] = self.operators[-2].removesuffix(b"] TJ") + space

    def to_content_item(self, is_artifact: bool) -> ContentItem:
        operators = b" ".join((b"q", self.graphics_state, *self.operators, b"Q\n"))
        if self.font:
            return ContentItem(text=operators.decode(), is_artifact=is_artifact)
        return ContentItem(drawing=zlib.compress(operators), is_artifact=is_artifact)


class Canvas(Stream):  # type: ignore[misc]
    """`captured` has text and images by box. `stream` keeps backgrounds and translucent boxes."""

    stream: list[Any]

    def __init__(
        self, used_fonts: UsedFonts, size: tuple[float, float], resources: Any, images: Any
    ) -> None:
        super().__init__(used_fonts, (0, 0, *size), resources, images, None, {}, None)
        self.used_fonts = used_fonts
        self.captured: dict[Any, CapturedPaint] = {}
        self.inlined_xobjects: list[str] = []
        # For each saved state, the operators that set its transformation and clipping path.
        self.graphics_states = [b""]

    def push_state(self) -> None:
        super().push_state()
        self.graphics_states.append(self.graphics_states[-1])

    def pop_state(self) -> None:
        super().pop_state()
        self.graphics_states.pop()

    def transform(self, *matrix: float, **parts: float) -> None:
        super().transform(*matrix, **parts)
        self.graphics_states[-1] += b" " + self.stream[-1]

    def clip(self, even_odd: bool = False) -> None:
        latest = reversed(self.stream)
        path = list(takewhile(lambda each: encode_value(each).endswith(_PATH_OPERATORS), latest))
        super().clip(even_odd)
        self.graphics_states[-1] += b" ".join((b"", *reversed(path), self.stream[-1], b"n"))

    def set_text_matrix(self, *matrix: float) -> None:
        super().set_text_matrix(*(round(number, 2) for number in matrix))

    def show_text(self, text: str) -> None:
        super().show_text(text.replace(">0<", ""))  # Drop the zero kerning after most glyphs.

    def draw_x_object(self, reference: str) -> None:
        """Draw the XObject `reference`, or inline it if it is plain SVG text.

        WeasyPrint makes each SVG text chunk a transparency group. That enlarges the file, and
        PDFium clips the edges of the glyphs in one.
        """
        group = self._resources["XObject"].get(reference)
        if hasattr(group, "anchor_direction"):
            plain = [op for op in map(encode_value, group.stream) if op not in _OPAQUE_OPERATORS]
            if not any(each.endswith(_RESOURCE_OPERATORS) for each in plain):
                self.stream += [b"q", *plain, b"Q"]
                self.inlined_xobjects.append(reference)
                return
        super().draw_x_object(reference)

    def _swap_stream(self, operators: list[Any]) -> list[Any]:
        """Replace the stream with `operators` and reset the cached state. Return the old stream."""
        self._current_color = self._current_color_stroke = self._current_font = None
        self._current_alpha = self._current_alpha_stroke = None
        previous, self.stream = self.stream, operators
        return previous

    def _check_font_family(self, box: Any, font_names: list[str]) -> None:
        """Raise an error if `box` asks for a built-in family, but `font_names` has none of it.

        Fontconfig substitutes a font without a warning. Every built-in font has the ASCII letters.
        """
        family = box.style["font_family"][0]
        if family in _BUILTIN_FAMILIES and _ASCII_LETTER.search(box.text):
            used = {font.family for font in self.used_fonts.values() if font.hash in font_names}
            if family not in used:
                raise create_font_error(family)

    @contextmanager
    def marked(self, box: Any, tag: str) -> Iterator[None]:
        """Capture what WeasyPrint paints for `box`, which is text if `tag` is "Span"."""
        background = self._swap_stream([])
        yield
        operators, font = list(map(encode_value, self._swap_stream(background))), ""
        if tag == "Span":
            font_names = [op[1:].split()[0].decode() for op in operators if op.endswith(b" Tf")]
            if not font_names:  # The text is only spaces.
                return
            plain = [each for each in operators if each not in _OPAQUE_OPERATORS]
            if not FONTS.keys() >= set(font_names):
                self._check_font_family(box, font_names)
            elif not any(each.endswith(_RESOURCE_OPERATORS) for each in plain):
                operators, font = plain, font_names[-1]
        self.captured[box] = CapturedPaint(self.graphics_states[-1].lstrip(), operators, font)

    def get_background(self) -> list[ContentItem]:
        """Return the operators that were not captured as one item, or none if nothing shows."""
        operators = list(map(encode_value, self.stream))
        if all(each.endswith(_INVISIBLE_OPERATORS) for each in operators):
            return []
        return [ContentItem(drawing=zlib.compress(b"\n".join(operators)), is_artifact=True)]

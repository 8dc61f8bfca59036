"""A laid-out page as plain data, which can be cached and sent between processes.

Lengths are in points, and coordinates start at the bottom left corner, as in a PDF.
"""

from typing import Literal, NamedTuple

from msgspec import Struct

# Separates the stylesheets in `Source.css`, so that one which many sources share is parsed once.
STYLESHEET_SEPARATOR = "\f"


class Source(NamedTuple):
    """The input of a layout. Equal sources are laid out once."""

    html: str
    css: str
    # The URL and the bytes of each image in `html`.
    images: tuple[tuple[str, bytes], ...] = ()
    # If true, the layout is never written to the cache.
    is_secret: bool = False


class Box(Struct, frozen=True, array_like=True):
    left: float
    bottom: float
    width: float
    height: float

    @property
    def rectangle(self) -> str:
        """The box as a PDF rectangle."""
        right, top = self.left + self.width, self.bottom + self.height
        return f"[{self.left:.2f} {self.bottom:.2f} {right:.2f} {top:.2f}]"

    def contains(self, x: float, y: float) -> bool:
        """Return whether the point (`x`, `y`) is in the box."""
        return 0 <= x - self.left <= self.width and 0 <= y - self.bottom <= self.height


class Style(Struct, frozen=True, array_like=True, cache_hash=True):
    """The size of an area and the computed CSS style of its text."""

    width: float
    height: float
    # Names of built-in fonts, in order of preference.
    fonts: tuple[str, ...]
    size: float
    min_size: float
    # A multiple of the font size.
    line_height: float
    color: tuple[float, float, float]
    # 0 aligns text to the left or top, 0.5 centres it, and 1 aligns it to the right or bottom.
    horizontal_align: float
    vertical_align: float


class Area(Struct, frozen=True, array_like=True):
    """A named box that the layout leaves empty, and that is filled when the PDF is written."""

    # The program fills a slot. On a form, a field is a text field and a tick is a button.
    kind: Literal["slot", "field", "tick"]
    name: str
    box: Box
    style: Style
    # The accessible name.
    label: str
    # The index of its placeholder in `Page.content_items`.
    reading_order_index: int
    # For a tick: the name of its radio group, or empty for a check box.
    group: str = ""


class ContentItem(Struct, frozen=True, array_like=True, gc=False):
    """One unit of a page's reading order. With no text or drawing, it is an area's placeholder."""

    # PDF operators that need only the built-in fonts, so that any page's stream can hold them.
    text: str = ""
    # A deflated PDF content stream that needs its layout's resources.
    drawing: bytes = b""
    # Screen readers skip an artifact.
    is_artifact: bool = False


class Link(Struct, frozen=True, array_like=True):
    box: Box
    # "#anchor" for a destination in the same PDF, or else a URL.
    target: str


class Bookmark(Struct, frozen=True, array_like=True):
    level: int
    title: str
    top: float


class Tag(Struct, frozen=True, array_like=True):
    """A structure element, for screen readers (PDF 1.7, 14.7)."""

    kind: str
    # Child elements and indexes into `Page.content_items`, in reading order.
    children: list[Tag | int]
    description: str = ""
    attributes: str = ""
    # For a link: its index in `Page.links`.
    link_index: int | None = None
    # For a figure or a table: its bounding box.
    box: Box | None = None


# PDF syntax, in which an int is an index into `Resources.objects`, or FONT_DICTIONARY.
type Syntax = list[bytes | int]
FONT_DICTIONARY = -1


class PdfObject(Struct, frozen=True, array_like=True):
    syntax: Syntax
    stream: bytes | None = None


class Resources(Struct, eq=False, array_like=True):
    """The PDF resources that the drawings of one layout use."""

    # Images, shadings and system fonts.
    objects: list[PdfObject]
    # The dictionary entries for each kind of resource, such as "XObject".
    entries: dict[str, Syntax]
    # For each built-in font, the text of each glyph id in use.
    glyphs: dict[str, dict[int, str]]


class Page(Struct, eq=False, array_like=True):
    width: float
    height: float
    # Borders and backgrounds, then everything else in reading order.
    content_items: list[ContentItem]
    areas: list[Area]
    # The y coordinate of each element that has an id.
    anchors: dict[str, float]
    links: list[Link]
    bookmarks: list[Bookmark]
    # A list of Tag as MessagePack, which is decoded only for a tagged PDF.
    tags: bytes
    resources: Resources

    def find_areas(self, prefix: str) -> list[Area]:
        """Return the areas whose names start with `prefix`, in reading order."""
        return [area for area in self.areas if area.name.startswith(prefix)]

    def get_area(self, name: str) -> Area:
        """Return the first area called `name`."""
        return next(area for area in self.areas if area.name == name)

"""The specification of a PDF: its sources, and the text that fills their laid-out pages."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from .pages import Area, Page, Source

POINTS_PER_MM = 72 / 25.4
PAPER_SIZES = {"a4": (210 * POINTS_PER_MM, 297 * POINTS_PER_MM), "letter": (612.0, 792.0)}

type Layouts = Mapping[Source, Sequence[Page]]


class Side(NamedTuple):
    """One side of a sheet of paper."""

    # With None, only `placed` is drawn.
    page: Page | None
    # The value of each area, by name. None and False leave it empty, and True checks a tick.
    text: Mapping[str, object] = {}
    placements: Sequence[Placement] = ()
    # The level (from 1) and title of each bookmark to this side. They precede the page's own.
    bookmarks: Sequence[tuple[int, str]] = ()
    # If set, field and tick areas become form fields whose names start with it.
    # Sides with the same `form` share their fields.
    form_name: str = ""


class Placement(NamedTuple):
    """A side that is drawn on a parent side, as a card is on a page of cards.

    It takes the reading order index of the empty slot under its centre, or else is read last.
    """

    side: Side
    # The position of its bottom left corner on the parent's page, in points.
    left: float
    bottom: float
    scale: float = 1
    # If true, it is an artifact, which screen readers skip.
    is_artifact: bool = False
    # If the parent has no page: its position in the reading order of the whole PDF.
    reading_order: int = 0


class DocumentSpec(NamedTuple):
    """One PDF. `sources` is declared up front, so that uncached ones are laid out in parallel."""

    title: str
    # The paper's width and height. Each page is centred on it.
    size: tuple[float, float]
    sources: Sequence[Source]
    build_sides: Callable[[Layouts], Sequence[Side]]
    # Whether to include the structure tree for screen readers, at about 2 KB a page.
    is_tagged: bool = False
    # Text that a later run may print. Any that needs a fallback font is laid out and cached now.
    get_prefetch_texts: Callable[[Layouts], Sequence[tuple[Area, str]]] = lambda layouts: ()

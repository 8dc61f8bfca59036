"""Put a page's boxes in reading order, and build its structure tags."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from weasyprint.formatting_structure import boxes

from tinkerpress.pdf.pages import Box, ContentItem, Tag

from .boxes import AREA_ATTRIBUTES, get_children, is_principal_box, to_points
from .canvas import CapturedPaint

_SCOPES = {"row": "/Scope/Row", "col": "/Scope/Column"}
_SVG = "{http://www.w3.org/2000/svg}"
# The PDF structure type of each HTML element. Other elements contribute only their children.
_STRUCTURE_TYPES = {
    **{f"h{level}": f"H{level}" for level in range(1, 7)},
    **{"p": "P", "figcaption": "P", "dt": "P", "dd": "P", "blockquote": "BlockQuote"},
    **{"ul": "L", "ol": "L", "li": "LI", "table": "Table", "tr": "TR", "th": "TH", "td": "TD"},
    **{"img": "Figure", f"{_SVG}svg": "Figure"},
}
# Text directly inside one of these elements is tagged as a paragraph.
_BLOCK_ELEMENTS = ("div", "section", "header", "footer", "body")
_HYPHENS = ("-", "\N{HYPHEN}")


def _is_artifact(box: Any) -> bool:
    """Return whether `box` is generated margin text, a leader, or aria-hidden."""
    if box.element is None:
        return isinstance(box, boxes.TextBox)
    return bool(box.element.get("aria-hidden") == "true" or box.is_leader)


def _ends_with_hyphen(line_box: Any) -> bool:
    box = line_box
    while children := get_children(box):
        box = children[-1]
    return bool(getattr(box, "text", "").endswith(_HYPHENS))


def sort_page_children(page_boxes: Sequence[Any]) -> list[Any]:
    """Return the children of `page_boxes`: top margin boxes, content, then other margin boxes."""

    def get_rank(box: Any) -> int:
        if not isinstance(box, boxes.MarginBox):
            return 0
        return -1 if box.at_keyword.startswith("@top") else 1

    return sorted((box for page in page_boxes for box in get_children(page)), key=get_rank)


def _order_children(box: Any) -> list[Any]:
    """Return the children of `box`. If the last is the only label, move it to the front."""
    children = get_children(box)
    if len(children) < 2 or isinstance(box, (boxes.LineBox, boxes.InlineBox)):
        return children
    labels = [
        child
        for child in children
        if is_principal_box(child, box) and "label" in child.element.get("class", "").split()
    ]
    return labels + children[:-1] if labels == children[-1:] else children


def _format_cell_attributes(box: Any, kind: str) -> str:
    """Return the PDF scope and span attributes of the table cell `box`."""
    attributes = _SCOPES.get(box.element.get("scope"), "") if kind == "TH" else ""
    for name in ("ColSpan", "RowSpan"):
        if (span := box.element.get(name.lower(), "1")) != "1":
            attributes += f"/{name} {span}"
    return attributes and f"/O/Table{attributes}"


def _wrap_in_paragraphs(children: list[Tag | int]) -> list[Tag | int]:
    """Return `children`, with each run of untagged text and links wrapped in a P tag."""
    wrapped: list[Tag | int] = []
    for is_block, run in groupby(children, lambda c: isinstance(c, Tag) and c.kind != "Link"):
        parts = list(run)
        wrapped += parts if is_block else [Tag("P", parts)]
    return wrapped


class ReadingOrder:
    """Build `items`: `background`, then the `captured` paint and the areas in document order."""

    def __init__(
        self,
        page_height: float,
        background: list[ContentItem],
        captured: dict[Any, CapturedPaint],
        link_indexes: Mapping[Any, int],
    ) -> None:
        self.page_height, self.captured, self.link_indexes = page_height, captured, link_indexes
        self.items = list(background)
        # The index in `items` for each area's box.
        self.area_indexes: dict[Any, int] = {}
        # The next item, to which more text may be appended, and whether it is an artifact.
        self.pending: tuple[CapturedPaint, bool] | None = None

    def flush_pending(self) -> None:
        """Append the pending item, if any, to `items`."""
        if self.pending:
            paint, is_artifact = self.pending
            self.items.append(paint.to_content_item(is_artifact))
            self.pending = None

    def _add_paint(self, paint: CapturedPaint, is_artifact: bool) -> list[Tag | int]:
        """Add `paint`. Return its index, unless it is an artifact or extends the pending text."""
        if self.pending:
            last, was_artifact = self.pending
            has_same_state = last.graphics_state == paint.graphics_state
            if last.font and paint.font and has_same_state and was_artifact == is_artifact:
                last.operators.extend(paint.operators)
                self.pending = last._replace(font=paint.font), is_artifact
                return []
        self.flush_pending()
        self.pending = paint, is_artifact
        return [] if is_artifact else [len(self.items)]

    def _add_area(self, box: Any, is_artifact: bool) -> list[Tag | int]:
        """Add a placeholder for the area `box`. Return its index, unless it is an artifact."""
        self.flush_pending()
        self.area_indexes[box] = len(self.items)
        self.items.append(ContentItem(is_artifact=is_artifact))
        return [] if is_artifact else [self.area_indexes[box]]

    def visit_box(self, box: Any, parent: Any = None, is_artifact: bool = False) -> list[Tag | int]:
        """Add the items under `box`, and return their tags. An artifact has no tags."""
        is_artifact = is_artifact or _is_artifact(box)
        element = box.element if is_principal_box(box, parent) else None
        name = "" if element is None else element.tag
        is_tagged = name in _STRUCTURE_TYPES or name in _BLOCK_ELEMENTS or box in self.link_indexes
        if is_tagged:
            self.flush_pending()
        paint = self.captured.pop(box, None)
        children = self._add_paint(paint, is_artifact) if paint else []
        for child in _order_children(box):
            children += self.visit_box(child, box, is_artifact)
        if isinstance(box, boxes.LineBox) and self.pending and not _ends_with_hyphen(box):
            self.pending[0].append_space()
        if element is not None and not AREA_ATTRIBUTES.keys().isdisjoint(element.attrib):
            children += self._add_area(box, is_artifact)
        if not is_tagged:
            return children
        self.flush_pending()
        if is_artifact:
            return []
        return self._create_tags(box, _STRUCTURE_TYPES.get(name, ""), children)

    def _create_tags(self, box: Any, kind: str, children: list[Tag | int]) -> list[Tag | int]:
        """Return the tags for `box`, whose structure type is `kind`, around `children`."""
        if box in self.link_indexes:
            return [Tag("Link", children, link_index=self.link_indexes[box])]
        if kind == "LI":
            return [Tag(kind, [Tag("LBody", children)])]
        if kind in ("TH", "TD"):
            return [Tag(kind, children, attributes=_format_cell_attributes(box, kind))]
        if kind == "Figure":
            description = box.element.findtext(f"{_SVG}title") or box.element.get("alt")
            description = description or box.element.get("aria-label", "")
            return [Tag(kind, children, description, box=self._get_border_box(box))]
        if kind == "Table":
            return [Tag(kind, children, box=self._get_border_box(box))]
        return [Tag(kind, children)] if kind and children else _wrap_in_paragraphs(children)

    def _get_border_box(self, box: Any) -> Box:
        """Return the border box of `box` in page coordinates."""
        bottom = self.page_height - box.border_box_y() - box.border_height()
        pixels = (box.border_box_x(), bottom, box.border_width(), box.border_height())
        return Box(*map(to_points, pixels))

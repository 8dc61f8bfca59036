"""Write a PDF's links and outline (PDF 1.7, 12.3 and 12.5.6.5)."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from .document_spec import Side
from .pages import Page
from .pdf_file import PdfFile, encode_string


@dataclass
class _OutlineItem:
    reference: str
    level: int = 0
    entries: str = ""
    children: list[_OutlineItem] = field(default_factory=list)


@dataclass
class Annotation:
    """An annotation whose object is reserved. Tagging may add to `entries` before it is written."""

    reference: str
    entries: str


def _format_destination(page_reference: str, top: float) -> str:
    """Return a PDF destination at the height `top` on the page `page_reference`."""
    return f"[{page_reference}/XYZ null {top:.1f} null]"


class Navigation:
    """The links and outline of one PDF. A repeated page's anchors point to its first copy."""

    def __init__(self, pdf: PdfFile, sides: Sequence[Side], page_references: Sequence[str]) -> None:
        self.pdf = pdf
        self.anchors: dict[str, str] = {}
        # The level, title and destination of each bookmark.
        self.bookmarks: list[tuple[int, str, str]] = []
        seen_pages: set[Page] = set()
        for side, page in zip(sides, page_references, strict=True):
            self.bookmarks += [(level, title, f"[{page}/Fit]") for level, title in side.bookmarks]
            if side.page and side.page not in seen_pages:
                seen_pages.add(side.page)
                for name, top in side.page.anchors.items():
                    self.anchors.setdefault(f"#{name}", _format_destination(page, top))
                for bookmark in side.page.bookmarks:
                    destination = _format_destination(page, bookmark.top)
                    self.bookmarks.append((bookmark.level, bookmark.title, destination))

    def create_links(self, side: Side) -> dict[int, Annotation]:
        """Return the links of `side` by index, omitting any whose anchor is not in this PDF."""
        annotations = {}
        for index, link in enumerate(side.page.links if side.page else ()):
            if link.target in self.anchors:
                action = f"/Dest{self.anchors[link.target]}"
            elif not link.target.startswith("#"):
                action = f"/A<</S/URI/URI<{link.target.encode().hex()}>>>"
            else:
                continue
            entries = f"/Type/Annot/Subtype/Link/Rect{link.box.rectangle}/Border[0 0 0]{action}"
            annotations[index] = Annotation(self.pdf.reserve(), entries)
        return annotations

    def write_outline(self) -> None:
        """Write the tree of bookmarks, if there are any."""
        if not self.bookmarks:
            return
        root = _OutlineItem(self.pdf.reserve(), entries="/Type/Outlines")
        ancestors = [root]
        for level, title, destination in self.bookmarks:
            while ancestors[-1].level >= level:
                ancestors.pop()
            entries = f"/Title{encode_string(title)}/Dest{destination}"
            item = _OutlineItem(self.pdf.reserve(), level, entries)
            ancestors[-1].children.append(item)
            ancestors.append(item)
        self._write_item(root)
        self.pdf.catalog["Outlines"] = root.reference

    def _write_item(self, item: _OutlineItem, tree_entries: str = "") -> None:
        """Write `item` and its descendants. `tree_entries` names its parent and siblings."""
        children, entries = item.children, item.entries + tree_entries
        if children:
            # An item with a negative count starts closed.
            count = -len(children) if item.level else len(children)
            entries += f"/First {children[0].reference}/Last {children[-1].reference}/Count {count}"
        self.pdf.put(item.reference, f"<<{entries}>>")
        for index, child in enumerate(children):
            before = f"/Prev {children[index - 1].reference}" if index else ""
            after = f"/Next {children[index + 1].reference}" if child is not children[-1] else ""
            self._write_item(child, f"/Parent {item.reference}{before}{after}")

"""Write the structure tree that screen readers follow (PDF 1.7, 14.7 and 14.8)."""

from collections.abc import Mapping, Sequence
from operator import itemgetter

import msgspec

from tinkerpress.i18n import gettext

from .content_streams import RenderedSide
from .document_spec import Placement
from .fields import Widget
from .navigation import Annotation
from .pages import Box, Page, Tag
from .pdf_file import PdfFile, encode_string

# An empty cell is kept, so that the next stays in its column. Other empty elements are omitted.
_CELL_KINDS = ("TH", "TD")


class StructureTree:
    """The structure tree of one PDF."""

    def __init__(self, pdf: PdfFile) -> None:
        self.pdf = pdf
        self.root, self.document = pdf.reserve(), pdf.reserve()
        # The document's child elements, in groups that each have a `Placement.reading_order`.
        self.groups: list[tuple[int, list[str]]] = []
        # For each page, the parents of its marked content. For each annotation, its parent.
        self.parent_tree: list[str] = []
        self.tags_by_page: dict[Page | None, list[Tag | int]] = {None: []}

    def get_tags(self, page: Page | None) -> list[Tag | int]:
        """Return the decoded tags of `page`."""
        if page and page not in self.tags_by_page:
            self.tags_by_page[page] = msgspec.msgpack.decode(page.tags, type=list[Tag | int])
        return self.tags_by_page[page]

    def add_page(
        self,
        rendered: RenderedSide,
        page_reference: str,
        widgets: Sequence[Widget],
        links: Mapping[int, Annotation],
    ) -> str:
        """Tag `rendered` and its annotations. Return entries for the page's dictionary."""
        parents = ["null"] * len(rendered.content_ids)
        tagger = _SideTagger(self, page_reference, parents, rendered)
        tagger.widgets = {widget.area.reading_order_index: widget for widget in widgets}
        tagger.links = links
        tags = self.get_tags(rendered.side.page)
        self.groups.append((0, tagger.write_children(tags, self.document)))
        self.groups += tagger.write_placed_sides(len(rendered.operators) - 1, self.document)
        self.parent_tree.append(f"[{' '.join(parents)}]")
        return f"/StructParents {len(self.parent_tree) - 1}/Tabs/S"

    def attach_annotation(self, annotation: Annotation, element: str) -> str:
        """Make `element` the parent of `annotation`, and return the entry for its /K array."""
        annotation.entries += f"/StructParent {len(self.parent_tree)}"
        self.parent_tree.append(element)
        return f"<</Type/OBJR/Obj {annotation.reference}>>"

    def write_root(self) -> None:
        """Write the root of the tree. Call this after every page is added."""
        kids = " ".join(kid for _, group in sorted(self.groups, key=itemgetter(0)) for kid in group)
        self.pdf.put(self.document, f"<</Type/StructElem/S/Document/P {self.root}/K[{kids}]>>")
        parents = " ".join(f"{index} {parent}" for index, parent in enumerate(self.parent_tree))
        self.pdf.put(
            self.root, f"<</Type/StructTreeRoot/K {self.document}/ParentTree<</Nums[{parents}]>>>>"
        )
        self.pdf.catalog.update(StructTreeRoot=self.root, MarkInfo="<</Marked true>>")


class _SideTagger:
    """Write the elements of one side, and record the parent of each content id in `parents`."""

    def __init__(
        self,
        tree: StructureTree,
        page_reference: str,
        parents: list[str],
        rendered: RenderedSide,
        placements: Sequence[Placement] = (),
    ) -> None:
        self.tree, self.pdf, self.page_reference = tree, tree.pdf, page_reference
        self.parents, self.rendered = parents, rendered
        # The placement of this side, then that of each ancestor.
        self.placements = placements
        areas = rendered.side.page.areas if rendered.side.page else ()
        self.tick_indexes = {area.reading_order_index for area in areas if area.kind == "tick"}
        # A placed side has no annotations.
        self.widgets: Mapping[int, Widget] = {}
        self.links: Mapping[int, Annotation] = {}

    def write_children(self, children: Sequence[Tag | int], parent: str) -> list[str]:
        """Write `children` under the element `parent`, and return the entries of its /K array."""
        kids: list[str] = []
        for child in children:
            if not isinstance(child, int):
                kids += self._write_tag(child, parent)
            elif child in self.widgets:
                kids.append(self._write_widget(self.widgets[child], parent))
            elif not self.rendered.operators[child]:
                continue
            elif child in self.rendered.placed:
                for _, group in self.write_placed_sides(child, parent):
                    kids += group
            elif child in self.tick_indexes:
                kids.append(self._write_tick(child, parent))
            else:
                kids.append(self._attach_content(child, parent))
        return kids

    def write_placed_sides(self, index: int, parent: str) -> list[tuple[int, list[str]]]:
        """Write the sides placed at `index`, and return the order and the elements of each."""
        groups = []
        for placed, rendered in self.rendered.placed.get(index, ()):
            placements = (placed, *self.placements)
            tagger = _SideTagger(self.tree, self.page_reference, self.parents, rendered, placements)
            children = [*self.tree.get_tags(rendered.side.page), len(rendered.operators) - 1]
            groups.append((placed.reading_order, tagger.write_children(children, parent)))
        return groups

    def _attach_content(self, index: int, parent: str) -> str:
        """Make `parent` the parent of the content item at `index`, and return the content id."""
        content_id = self.rendered.content_ids.start + index
        self.parents[content_id] = parent
        return str(content_id)

    def _write_tag(self, tag: Tag, parent: str) -> list[str]:
        """Write `tag` and its descendants, and return its entries for the /K array of `parent`."""
        if tag.link_index is not None and tag.link_index not in self.links:
            return self.write_children(tag.children, parent)
        element, kind, entries = self.pdf.reserve(), tag.kind, ""
        kids = self.write_children(tag.children, element)
        if tag.link_index is not None:
            kids.append(self.tree.attach_annotation(self.links[tag.link_index], element))
        if not kids and kind not in _CELL_KINDS:
            self.pdf.remove_last()
            return []
        placed = self.rendered.placed
        if placed and kind == "P" and any(index in tag.children for index in placed):
            kind = "Div"  # A placed side has its own paragraphs, and paragraphs cannot nest.
        if tag.description:
            entries = f"/Alt{encode_string(tag.description)}"
        if tag.box:
            entries += f"/A<</O/Layout/BBox{self._transform_box(tag.box).rectangle}>>"
        elif tag.attributes:
            entries += f"/A<<{tag.attributes}>>"
        return [self._put_element(element, kind, parent, " ".join(kids), entries)]

    def _put_element(
        self, element: str, kind: str, parent: str, kids: str, entries: str = ""
    ) -> str:
        syntax = f"<</S/{kind}/P {parent}/Pg {self.page_reference}/K[{kids}]{entries}>>"
        return self.pdf.put(element, syntax)

    def _write_widget(self, widget: Widget, parent: str) -> str:
        element = self.pdf.reserve()
        kid = self.tree.attach_annotation(widget, element)
        return self._put_element(element, "Form", parent, kid)

    def _write_tick(self, index: int, parent: str) -> str:
        element = self.pdf.reserve()
        kid = self._attach_content(index, element)
        return self._put_element(
            element, "Span", parent, kid, f"/Alt{encode_string(gettext('Ticked'))}"
        )

    def _transform_box(self, box: Box) -> Box:
        """Return `box`, given in this side's coordinates, in those of the PDF page."""
        for placed in self.placements:
            scale = placed.scale
            left, bottom = placed.left + box.left * scale, placed.bottom + box.bottom * scale
            box = Box(left, bottom, box.width * scale, box.height * scale)
        return box

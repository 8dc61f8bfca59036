"""Render each side to PDF operators in reading order, and write the resources that they use."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from tinkerpress.formatting import ElidableText

from . import fonts
from .document_spec import Placement, Side
from .font_fallback import StyledText
from .pages import FONT_DICTIONARY, Area, ContentItem, Page, Resources, Syntax
from .pdf_file import PdfFile
from .stream_sharing import SPLIT_MARKER
from .text_layout import elide_text, lay_out_text


class RenderedSide(NamedTuple):
    """The operators of `side`."""

    side: Side
    # One entry for each content item of its page, then one for the sides that are read last.
    operators: list[str]
    # Its marked-content identifiers, followed by those of the sides placed on it.
    content_ids: range
    # By reading order index, the sides placed there, except artifacts.
    placed: dict[int, list[tuple[Placement, RenderedSide]]]


def get_filled_areas(side: Side) -> list[tuple[Area, str]]:
    """Return each area of `side` that has a value, with that value as text."""
    filled = []
    for area in side.page.areas if side.page else ():
        value = side.text.get(area.name)
        if isinstance(value, ElidableText):
            value = elide_text(area.style, str(value))
        if value is not None and value is not False and value != "":
            filled.append((area, str(value)))
    return filled


def draw_cross(width: float, height: float) -> str:
    """Return the operators that draw a cross in a box of `width` and `height`."""
    scale = f"{width / 10:.2f} 0 0 {height / 10:.2f} 0 0 cm"
    return f"{scale} 0 G 1.4 w 1 J 2 2 m 8 8 l 2 8 m 8 2 l S"


def _mark_content(operators: str, content_id: int | None) -> str:
    """Return `operators` marked with `content_id`, or as an artifact if that is None."""
    mark = "/Artifact BMC" if content_id is None else f"/Span<</MCID {content_id}>>BDC"
    return operators and f"{mark} {operators}EMC\n"


def _find_reading_order_index(placed: Placement, parent: Side) -> int:
    """Return the index of the empty slot of `parent` under the centre of `placed`, or the end."""
    if not parent.page:
        return 0
    if page := placed.side.page:
        x = placed.left + page.width * placed.scale / 2
        y = placed.bottom + page.height * placed.scale / 2
        for area in parent.page.areas:
            if area.kind == "slot" and area.name not in parent.text and area.box.contains(x, y):
                return area.reading_order_index
    return len(parent.page.content_items)


class ContentStreams:
    """Each `xobjects` parameter collects the form XObjects (PDF 1.7, 8.10) in use, by name.

    Each drawing is stored once, as a form XObject. Text is in the page's own stream, even that of
    a placed side, because few viewers follow the structure tree into an XObject.
    """

    def __init__(self, pdf: PdfFile, fallback_pages: Mapping[StyledText, Page]) -> None:
        self.pdf, self.fallback_pages = pdf, fallback_pages
        self.builtin_fonts = pdf.reserve()
        self.glyphs: dict[str, dict[int, str]] = defaultdict(dict)
        # The entries for system fonts, by the reference of the font dictionary that needs them.
        self.system_fonts = {self.builtin_fonts: ""}
        self.copied_resources: dict[Resources, str] = {}
        self.resources_with_known_glyphs: set[Resources] = set()
        self.rendered_pages: dict[Page, tuple[list[str], dict[str, str]]] = {}
        self.rendered_texts: dict[StyledText, str] = {}
        self.resource_dictionaries: dict[str, str] = {}

    def _copy_resources(self, resources: Resources) -> str:
        """Add a layout's `resources` to the PDF, and return a reference to their dictionary."""
        references = {index: self.pdf.reserve() for index in range(len(resources.objects))}
        font_dictionary = self.pdf.reserve() if resources.entries["Font"] else self.builtin_fonts
        references[FONT_DICTIONARY] = font_dictionary

        def format_syntax(syntax: Syntax) -> str:
            return " ".join(
                references[part] if isinstance(part, int) else part.decode("latin-1")
                for part in syntax
            )

        for index, item in enumerate(resources.objects):
            self.pdf.put(references[index], format_syntax(item.syntax), item.stream)
        entries = {kind: format_syntax(syntax) for kind, syntax in resources.entries.items()}
        self.system_fonts[font_dictionary] = entries.pop("Font")
        others = "".join(f"/{kind}<<{text}>>" for kind, text in entries.items())
        return self.pdf.add(f"<</Font {font_dictionary}{others}>>")

    def add_resource_dictionary(self, xobjects: Mapping[str, str]) -> str:
        """Return a reference to a resource dictionary with the built-in fonts and `xobjects`."""
        key = "".join([f"{name} {reference}" for name, reference in xobjects.items()])
        if key not in self.resource_dictionaries:
            entries = f"/Font {self.builtin_fonts}/XObject<<{key}>>"
            self.resource_dictionaries[key] = self.pdf.add(f"<<{entries}>>")
        return self.resource_dictionaries[key]

    def _render_item(self, page: Page, item: ContentItem, xobjects: dict[str, str]) -> str:
        """Return the operators that show `item` of `page`."""
        if not item.drawing:
            return item.text
        if page.resources not in self.copied_resources:
            self.copied_resources[page.resources] = self._copy_resources(page.resources)
        entries = (
            f"/Type/XObject/Subtype/Form/BBox[0 0 {page.width:.2f} {page.height:.2f}]"
            f"/Resources {self.copied_resources[page.resources]}/Filter/FlateDecode"
        )
        reference = self.pdf.add_stream(entries, item.drawing)
        name = f"/X{reference.partition(' ')[0]}"
        xobjects[name] = reference
        return f"{name} Do\n"

    def _render_empty_page(self, page: Page, xobjects: dict[str, str]) -> list[str]:
        """Return the operators for each content item of `page`, with its areas empty."""
        if page.resources not in self.resources_with_known_glyphs:
            self.resources_with_known_glyphs.add(page.resources)
            for font, glyphs in page.resources.glyphs.items():
                self.glyphs[font].update(glyphs)
        if page not in self.rendered_pages:
            page_xobjects: dict[str, str] = {}
            operators = [self._render_item(page, i, page_xobjects) for i in page.content_items]
            self.rendered_pages[page] = operators, page_xobjects
        operators, page_xobjects = self.rendered_pages[page]
        xobjects.update(page_xobjects)
        return operators.copy()

    def render_area(self, area: Area, text: str, xobjects: dict[str, str]) -> str:
        """Return the operators that show `text` in `area`, relative to its bottom left corner."""
        key = (area.style, text)
        if area.kind == "tick":
            return draw_cross(area.box.width, area.box.height)
        if key in self.rendered_texts:
            return self.rendered_texts[key]
        if page := self.fallback_pages.get(key):
            matrix = f"1 0 0 1 0 {area.box.height - page.height:.2f} cm"
            return f"{matrix} {''.join(self._render_empty_page(page, xobjects))}"
        layout = lay_out_text(area.style, text)
        assert layout, "fallback_pages has each text that the built-in fonts cannot shape"
        self.glyphs[layout.font].update(layout.glyphs)
        return self.rendered_texts.setdefault(key, layout.operators)

    def render_side(
        self, side: Side, xobjects: dict[str, str], first_id: int | None
    ) -> RenderedSide:
        """Render `side`. Unless `first_id` is None, mark its content with ids from `first_id`."""
        items = side.page.content_items if side.page else []
        operators = self._render_empty_page(side.page, xobjects) if side.page else []
        for area, text in get_filled_areas(side):
            if area.kind == "slot" or not side.form_name:
                matrix = f"1 0 0 1 {area.box.left:.1f} {area.box.bottom:.1f} cm"
                content = f"{SPLIT_MARKER}{self.render_area(area, text, xobjects)}{SPLIT_MARKER}"
                operators[area.reading_order_index] = f"q {matrix}{content}Q\n"
        if first_id is not None:
            operators = [
                _mark_content(operators[index], None if item.is_artifact else first_id + index)
                for index, item in enumerate(items)
            ]
        operators.append("")
        next_id = (first_id or 0) + len(items)
        children: dict[int, list[tuple[Placement, RenderedSide]]] = {}
        for placed in sorted(side.placements, key=lambda each: each.reading_order):
            index = _find_reading_order_index(placed, side)
            is_artifact = placed.is_artifact or (index < len(items) and items[index].is_artifact)
            child_id = None if is_artifact or first_id is None else next_id
            child = self.render_side(placed.side, xobjects, child_id)
            scale = f"{placed.scale:g} 0 0 {placed.scale:g}"
            matrix = f"{scale} {placed.left:.2f} {placed.bottom:.2f} cm"
            content = f"q {matrix}\n{''.join(child.operators)}Q\n"
            children.setdefault(index, [])
            if not is_artifact:
                children[index].append((placed, child))
                next_id = child.content_ids.stop
            elif first_id is not None:
                content = _mark_content(content, None)
            operators[index] += content
        return RenderedSide(side, operators, range(first_id or 0, next_id), children)

    def embed_fonts(self) -> None:
        """Embed each built-in font that is in use. Call this after every side is rendered."""
        builtin = "".join(
            f"/{name} {fonts.embed_font(self.pdf, name, glyphs)}"
            for name, glyphs in self.glyphs.items()
        )
        for reference, system in self.system_fonts.items():
            self.pdf.put(reference, f"<<{builtin}{system}>>")

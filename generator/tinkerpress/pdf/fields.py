"""Write form fields over a page's areas (PDF 1.7, 12.7).

Each field is at the top level and is named FORM_DIGEST_NAME. Some viewers drop a field's
ancestors when they save, so the name must identify the form without them. Viewers also give all
fields of one name one value, so DIGEST keeps separately printed forms apart in a merged file.
"""

import zlib
from collections import defaultdict
from dataclasses import dataclass

from . import fonts
from .content_streams import ContentStreams, draw_cross, get_filled_areas
from .document_spec import Side
from .navigation import Annotation
from .pages import Area
from .pdf_file import PdfFile, encode_name, encode_string

_INPUT_FONT = "SourceSans3-Regular"
# With size 0, the viewer shrinks typed text until it fits.
_DEFAULT_APPEARANCE = "(/Hand 0 Tf 0 g)"
# Viewers choose no automatic size above this, so larger text gets a fixed size.
_MAX_AUTOMATIC_FONT_SIZE = 12
_MULTILINE_FLAG, _RADIO_FLAG = 1 << 12, 1 << 15


@dataclass
class Widget(Annotation):
    """The annotation that shows a field in `area`, with `text` as its initial value."""

    area: Area
    text: str


def _get_on_state(area: Area) -> str:
    """Return the appearance state of `area` when checked. A radio button's is its own name."""
    return encode_name(area.name) if area.group else "/Yes"


def _format_field_entries(widgets: list[Widget]) -> str:
    """Return the label, type and value entries of the field that `widgets` show."""
    area, text = widgets[0].area, widgets[0].text
    labels = dict.fromkeys(widget.area.label or widget.area.name for widget in widgets)
    entries = f"/TU{encode_string(' / '.join(labels) if area.group else next(iter(labels)))}"
    if area.kind == "tick":
        state = next((_get_on_state(widget.area) for widget in widgets if widget.text), "/Off")
        return f"{entries}/FT/Btn/Ff {_RADIO_FLAG if area.group else 0}/V{state}"
    size = area.style.min_size
    appearance = f"(/Hand {size:g} Tf 0 g)" if size > _MAX_AUTOMATIC_FONT_SIZE else None
    entries += f"/FT/Tx/Ff {_MULTILINE_FLAG}/DA{appearance or _DEFAULT_APPEARANCE}"
    return f"{entries}/V{encode_string(text)}" if text else entries


class FormFields:
    """The form fields of one PDF."""

    def __init__(self, pdf: PdfFile, streams: ContentStreams) -> None:
        self.pdf, self.streams = pdf, streams
        # FORM_DIGEST for each `Side.form`.
        self.prefixes: dict[str, str] = {}
        # By field name. A radio group has several, as does a field repeated on a form's pages.
        self.widgets: dict[str, list[Widget]] = defaultdict(list)
        self.appearances: dict[tuple[float, float, str], str] = {}

    def _add_appearance(
        self, width: float, height: float, operators: str, xobjects: dict[str, str]
    ) -> str:
        """Return a reference to an appearance stream of `width` and `height` with `operators`."""
        key = (width, height, operators)
        if key not in self.appearances:
            resources = self.streams.add_resource_dictionary(xobjects)
            entries = f"/Type/XObject/Subtype/Form/BBox[0 0 {width} {height}]/Resources {resources}"
            self.appearances[key] = self.pdf.add_text_stream(entries, operators)
        return self.appearances[key]

    def _format_button_entries(self, area: Area, is_checked: bool) -> str:
        """Return the widget entries of the check box or radio button in `area`."""
        on, off = (self._add_appearance(10, 10, marks, {}) for marks in (draw_cross(10, 10), ""))
        state = _get_on_state(area)
        entries = f"/AS{state if is_checked else '/Off'}/AP<</N<<{state} {on}/Off {off}>>>>"
        # The label of a radio group's field lists all its buttons, so each needs its own too.
        return f"{entries}/TU{encode_string(area.label or area.name)}" if area.group else entries

    def _format_text_entries(self, area: Area, text: str) -> str:
        """Return the widget entries of the text field in `area`, which shows `text`."""
        entries = f"/Q {round(area.style.horizontal_align * 2)}"
        if not text:
            return entries
        xobjects: dict[str, str] = {}
        operators = f"/Tx BMC q {self.streams.render_area(area, text, xobjects)} Q EMC"
        appearance = self._add_appearance(area.box.width, area.box.height, operators, xobjects)
        return f"{entries}/AP<</N {appearance}>>"

    def add_widgets(self, side: Side, page_reference: str) -> list[Widget]:
        """Return a new widget for each field and tick area of `side`, in reading order."""
        texts = {area.name: text for area, text in get_filled_areas(side)}
        digest = zlib.crc32(ascii(texts).encode())
        prefix = self.prefixes.setdefault(side.form_name, f"{side.form_name}_{digest:08x}")
        widgets = []
        for area in side.page.areas if side.page else ():
            if area.kind == "slot":
                continue
            text = texts.get(area.name, "")
            entries = f"/Type/Annot/Subtype/Widget/F 4/Rect{area.box.rectangle}/P {page_reference}"
            if area.kind == "tick":
                entries += self._format_button_entries(area, bool(text))
            else:
                entries += self._format_text_entries(area, text)
            widgets.append(Widget(self.pdf.reserve(), entries, area, text))
            name = f"group-{area.group}" if area.group else area.name
            self.widgets[f"{prefix}_{name}"].append(widgets[-1])
        return widgets

    def _write_field(self, name: str, widgets: list[Widget]) -> str:
        """Write the field `name` and its `widgets`, and return a reference to the field."""
        entries = f"/T({name}){_format_field_entries(widgets)}"
        if len(widgets) == 1 and not widgets[0].area.group:
            return self.pdf.put(widgets[0].reference, f"<<{widgets[0].entries}{entries}>>")
        field = self.pdf.reserve()
        kids = [self.pdf.put(w.reference, f"<<{w.entries}/Parent {field}>>") for w in widgets]
        return self.pdf.put(field, f"<<{entries}/Kids[{' '.join(kids)}]>>")

    def write_fields(self) -> None:
        """Write all fields and widgets. Call this after tagging, which adds to the widgets."""
        if not self.widgets:
            return
        fields = " ".join(self._write_field(*item) for item in self.widgets.items())
        font = fonts.embed_input_font(self.pdf, _INPUT_FONT)
        self.pdf.catalog["AcroForm"] = (
            f"<</Fields[{fields}]/DR<</Font<</Hand {font}>>>>/DA{_DEFAULT_APPEARANCE}>>"
        )

"""Read the form fields of a PDF from the widgets on each page (PDF 1.7, 12.7).

The document's own field list is not used. A merge can give several fields one name, and macOS
Preview saves widgets that are detached from their fields.
"""

import io
import logging
from collections.abc import Sequence
from typing import Any, NamedTuple

lazy import pypdf
lazy import pypdfium2

from tinkerpress.errors import create_error

_RADIO_FLAG = 1 << 15
# A damaged file's /Parent entries can form a cycle.
_MAX_FIELD_DEPTH = 32

# pypdf logs each defect that it works around, which would reach standard error.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


class Widget(NamedTuple):
    # The field's fully qualified name.
    name: str
    # A text field's text. For a button, whether it is checked.
    value: str | bool
    # For a radio button, the name of its "on" state.
    option: str = ""


class FormPage(NamedTuple):
    # From 1.
    number: int
    # In points.
    width: float
    widgets: list[Widget]


def _decode_text(value: Any) -> str:
    """Return the PDF string or text stream `value` as text, and any other value as ""."""
    if isinstance(value, pypdf.generic.StreamObject):
        value = pypdf.generic.create_string_object(value.get_data())
    return "\n".join(value.splitlines()).strip() if isinstance(value, str) else ""


def _read_widget(annotation: Any) -> Widget:
    """Return the name and value of the widget `annotation`, which inherits from its parents."""
    nodes = [annotation]
    while "/Parent" in nodes[-1] and len(nodes) < _MAX_FIELD_DEPTH:
        if not isinstance(parent := nodes[-1]["/Parent"], dict):
            break
        nodes.append(parent)

    def get_inherited(key: str) -> Any:
        return next((node[key] for node in nodes if key in node), None)

    name = ".".join(_decode_text(node["/T"]) for node in reversed(nodes) if "/T" in node)
    if get_inherited("/FT") != "/Btn":
        return Widget(name, _decode_text(get_inherited("/V")))
    # /AS is the state that the viewer shows. /V is shared by all the buttons of a radio group.
    state = _decode_text(get_inherited("/AS") or get_inherited("/V")).removeprefix("/")
    is_checked = state not in ("", "Off")
    is_radio = (get_inherited("/Ff") or 0) & _RADIO_FLAG
    return Widget(name, is_checked, state if is_radio and is_checked else "")


def _read_page(page: Any, number: int) -> FormPage:
    annotations = [reference.get_object() for reference in page.annotations or ()]
    widgets = [a for a in annotations if isinstance(a, dict) and a.get("/Subtype") == "/Widget"]
    return FormPage(number, float(page.mediabox.width), list(map(_read_widget, widgets)))


def read_form_pages(data: bytes) -> list[FormPage]:
    """Return each page of the PDF `data`, with its widgets. Raise if the file cannot be read."""
    try:
        pages = pypdf.PdfReader(io.BytesIO(data)).pages
        return [_read_page(page, number) for number, page in enumerate(pages, 1)]
    except Exception as error:  # pypdf raises built-in types too for a damaged file.
        message = "This PDF cannot be opened: it is damaged, or locked with a password."
        raise create_error(message, "Ask for it again, or move it out of the directory.") from error


def extract_text(data: bytes, page_number: int, bounds: Sequence[float]) -> str:
    """Return the text in `bounds` (left, bottom, right, top) on a page of the PDF `data`."""
    # pypdf does not report the position of each character, so this uses PDFium.
    try:
        with pypdfium2.PdfDocument(data) as document:
            return str(document[page_number - 1].get_textpage().get_text_bounded(*bounds)).strip()
    except pypdfium2.PdfiumError:
        message = f"Page {page_number} of this PDF is damaged."
        raise create_error(message, "Ask for it again, or move it out of the directory.") from None

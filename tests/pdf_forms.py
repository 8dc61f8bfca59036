"""Fill and save PDF forms with PDFium (Chrome) and pdf.js (Firefox), and inspect their widgets.

A selector is the end of "FORM.NAME", such as ".name" or "_2.name". A radio button's NAME is its
option. Each filler sets the first field that matches, to a text or to True for a button.
"""

import ctypes
import json
import re
from pathlib import Path

import pikepdf
import pypdfium2 as pdfium
import pytest
from support import ROOT, run_subprocess

raw = pdfium.raw
RADIO_FLAG = 1 << 15


def get_inherited(widget, key):
    while key not in widget and "/Parent" in widget:
        widget = widget.Parent
    return widget.get(key)


def get_selector_name(widget):
    """Return "FORM.NAME" for the pikepdf `widget`."""
    nodes = [widget]
    while "/Parent" in nodes[0]:
        nodes.insert(0, nodes[0].Parent)
    name = re.sub(r"_[0-9a-f]{8}_", ".", ".".join(str(node.T) for node in nodes if "/T" in node))
    if (get_inherited(widget, "/Ff") or 0) & RADIO_FLAG:
        (option,) = set(widget.AP.N.keys()) - {"/Off"}
        return f"{name.partition('.')[0]}.{option[1:]}"
    return name


def read_widgets(path):
    """Return the NAME, accessible label and rectangle of each page's widgets, in tab order."""
    with pikepdf.open(path) as pdf:
        return [
            [
                (
                    get_selector_name(widget).rpartition(".")[2],
                    str(get_inherited(widget, "/TU")),
                    list(map(float, widget.Rect)),
                )
                for widget in page.get("/Annots", ())
            ]
            for page in pdf.pages
        ]


def find_widgets(path, values):
    """Return the page index, annotation index and new value for each selector in `values`."""
    with pikepdf.open(path) as pdf:
        widgets = [
            (get_selector_name(widget), page_index, index)
            for page_index, page in enumerate(pdf.pages)
            for index, widget in enumerate(page.get("/Annots", ()))
        ]
    return [
        (*next(position for name, *position in widgets if name.endswith(selector)), value)
        for selector, value in values.items()
    ]


def fill_with_pdfium(path, values):
    with pdfium.PdfDocument(Path(path).read_bytes()) as document:
        document.init_forms()
        form, pages = document.formenv, list(document)
        for page_index, index, value in find_widgets(path, values):
            page = pages[page_index]
            widget = raw.FPDFPage_GetAnnot(page, index)
            raw.FORM_SetFocusedAnnot(form, widget)
            if value is True:
                raw.FORM_OnChar(form, page, ord(" "), 0)
            else:
                text = ctypes.create_string_buffer(f"{value}\0".encode("utf-16-le"))
                raw.FORM_SelectAllText(form, page)
                raw.FORM_ReplaceSelection(form, page, ctypes.cast(text, raw.FPDF_WIDESTRING))
            raw.FORM_ForceToKillFocus(form)
            raw.FPDFPage_CloseAnnot(widget)
        document.save(path)


def fill_with_pdf_js(path, values):
    library = ROOT / ".venv/node_modules/pdfjs-dist/legacy/build/pdf.mjs"
    script = Path(__file__).with_name("fill_form.mjs")
    run_subprocess(
        script, library.as_uri(), path, json.dumps(find_widgets(path, values)), program="node"
    )


VIEWERS = [fill_with_pdfium, pytest.param(fill_with_pdf_js, marks=pytest.mark.external_tools)]

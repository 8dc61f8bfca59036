"""Each undocumented WeasyPrint API that the PDF engine uses. Run these before an upgrade."""

import io
import re

import msgspec
import pikepdf
import pypdfium2
import pytest
from PIL import Image
from support import ROOT, read_pdf_pages, write_test_file
from tinkerpress.errors import UserError
from tinkerpress.pdf.document_spec import DocumentSpec, Placement, Side
from tinkerpress.pdf.fonts import load_harfbuzz_font
from tinkerpress.pdf.pages import Box, Source, Tag
from tinkerpress.pdf.weasy.layout import lay_out_source
from tinkerpress.pdf.writer import write_pdfs

CSS = """@page { size: 300pt 200pt; margin: 20pt }
html { font: 10pt/1.5 "Source Sans 3" } body, p { margin: 0 }"""


def lay_out_html(html, css=""):
    return lay_out_source(Source(html, CSS + css))


def decode_tags(page):
    return msgspec.msgpack.decode(page.tags, type=list[Tag | int])


def get_text_operators(page):
    return "".join(item.text for item in page.content_items)


def write_pdf(html, css="", text={}):  # noqa: B006
    """Write a one-page PDF with `text` in its areas, and return its path."""
    source = Source(html, CSS + css)
    build_sides = lambda layouts: [Side(layouts[source][0], text)]  # noqa: E731
    return write_test_file(
        "a.pdf", *write_pdfs([DocumentSpec("", (300, 200), [source], build_sides)])
    )


def test_only_the_adapter_imports_weasyprint():
    importers = {
        path.parent.name
        for path in (ROOT / "generator").rglob("*.py")
        if re.search(r"(?m)^\s*(lazy )?(from|import) weasyprint", path.read_text())
    }
    assert importers == {"weasy"}


def test_page_box_and_content_boxes():
    css = "div { margin-left: 5pt; padding: 3pt; border: 2pt solid; width: 60pt; height: 30pt }"
    (page,) = lay_out_html('<div data-field="a" aria-label="First"></div>', css)
    assert [(a.kind, a.name, a.label) for a in page.areas] == [("field", "a", "First")]
    assert page.get_area("a").box == Box(30, 145, 60, 30)


def test_absolute_placeholder_and_transformation_matrix():
    css = "div { position: absolute; top: 0; width: 9pt; height: 9pt; transform: translateX(6pt) }"
    (page,) = lay_out_html('<div data-slot="a"></div>', css)
    assert page.get_area("a").box == Box(26, 171, 9, 9)


@pytest.mark.parametrize("line_height", ["2", "24pt", "200%"])
def test_computed_styles(line_height):
    css = f"""body {{ --smallest: 11pt }} div {{ font: italic 12pt/{line_height} "Source Serif 4";
    height: 9pt; color: white; text-align: center; align-content: end }}"""
    style = lay_out_html('<div data-slot="a"></div>', css)[0].get_area("a").style
    assert (style.fonts, style.size, style.min_size) == (("SourceSerif4-It",), 12, 11)
    assert (style.line_height, style.color) == (2, (1, 1, 1))
    assert (style.horizontal_align, style.vertical_align) == (0.5, 1)


def test_margin_boxes_are_children_of_the_page_box():
    css = """@page { @top-left { content: element(head) } } p { break-before: page }
    div { position: running(head); width: 50pt; height: 9pt }"""
    layouts = lay_out_html('<div data-slot="folio"></div><h1>One</h1><p>Two', css)
    assert [[area.name for area in page.areas] for page in layouts] == [["folio"], ["folio"]]


def test_stream_marks_each_text_run_and_image():
    css = '@page { @top-left { content: "Head" } } p::after { content: leader(".") }'
    html = '<h1>Title</h1><svg width="9" height="9"><title>A cog</title></svg><p>Text'
    (page,) = lay_out_html(html, css)
    assert [(tag.kind, tag.description) for tag in decode_tags(page)] == [
        ("H1", ""),
        ("Figure", "A cog"),
        ("P", ""),
    ]
    assert [item.is_artifact for item in page.content_items] == [True, False, False, False, True]


def test_positioned_and_floated_text_is_in_reading_order():
    css = """@page { @bottom-left { content: "Foot" } @top-left { content: "Head" } }
    b { position: relative } i { float: right }"""
    path = write_pdf("<p><b>One</b> two</p><p>three</p><i>four</i>", css)
    assert read_pdf_pages(path, "-raw") == ["Head One two three four Foot"]


def test_captured_paint_keeps_its_clip_and_color():
    css = "svg { width: 20pt; height: 20pt } p { color: red; font-size: 90pt; margin-top: -40pt }"
    path = write_pdf('<svg><rect width="300" height="9" fill="red"/></svg><p>I<br>', css)
    image = pypdfium2.PdfDocument(path)[0].render().to_pil().convert("RGB")
    red, white = (255, 0, 0), (255, 255, 255)
    assert [image.getpixel(point) for point in ((35, 23), (45, 23), (32, 80))] == [red, white, red]


def test_font_file_content_hash_and_to_unicode():
    (page,) = lay_out_html("<p>Ax")
    file = "SourceSans3-Regular"
    assert f"/{file} " in get_text_operators(page)
    glyphs = {load_harfbuzz_font(file).get_nominal_glyph(ord(letter)): letter for letter in "Ax "}
    assert page.resources.glyphs == {file: glyphs} and not page.resources.objects


def test_missing_glyph_warning():
    with pytest.raises(UserError, match=r"U\+10FFFD"):
        lay_out_html("<p>\U0010fffd")


def test_use_references_and_build_fonts_dictionary():
    Image.new("RGBA", (80, 80), (255, 0, 0, 128)).save(image := io.BytesIO(), "PNG")
    html = '<img src="a.png" alt="Red"><p style="opacity: .9">Cog 歯車'
    source = Source(html, CSS, (("a.png", image.getvalue()),))

    def build_sides(layouts):
        side = Side(layouts[source][0])
        return [side, Side(None, placements=[Placement(side, 0, 0)])]

    path = write_test_file(
        "a.pdf", write_pdfs([DocumentSpec("", (300, 200), [source], build_sides)])[0]
    )
    assert read_pdf_pages(path) == ["Cog 歯車"] * 2 and pikepdf.open(path).check_pdf_syntax() == []
    for page in pypdfium2.PdfDocument(path):
        assert page.render().to_pil().getpixel((40, 40))[:3] == (255, 127, 127)


def test_box_heights_reveal_overflow():
    html = f'<div data-fit="8 6"><p>{"word " * 30}</p></div>'
    (page,) = lay_out_html(html, "div { height: 26pt }")
    assert re.search(r" 8(\.0*)? Tf", get_text_operators(page))  # 6 pt, in pixels
    with pytest.raises(UserError, match="too long"):
        lay_out_html(html, "div { height: 6pt }")
    assert len(lay_out_html(f'<div data-fit="8 6"><p>{"word " * 170}</p></div>')) == 1
    assert len(lay_out_html(f'<div data-fit="8"><p>{"word " * 300}</p></div>')) == 2


def test_overlay_property_merges_a_page_with_the_previous_one():
    css = "@page :nth(even of two) { margin-left: 160pt; --overlay: yes } div { page: two }"
    html = '<div><p id="a">A</p><p id="b">B</p><p id="c">C</p></div>'
    first, second = lay_out_html(html, css + "p { height: 150pt; break-inside: avoid }")
    assert (set(first.anchors), set(second.anchors)) == ({"a", "b"}, {"c"})
    assert [tag.children for tag in decode_tags(first)] == [[0], [1]]


def test_slot_text_has_the_right_order_and_position():
    css = "span { display: inline-block; width: 30pt; height: 15pt; vertical-align: top }"
    write_pdf('<p>See <span data-slot="a"></span> first.</p>', css, {"a": "this"})
    assert read_pdf_pages("a.pdf", "-raw") == read_pdf_pages("a.pdf") == ["See this first."]


def test_page_boxes_give_the_free_space():
    html = "<div><p>A</p><p class='tall'>B</p></div>"
    first, _ = lay_out_html(
        html, "@page { --room: yes } .tall { height: 150pt; break-inside: avoid }"
    )
    assert first.get_area("room").box == Box(20, 20, 260, 145)


def test_page_links_give_one_rectangle_for_each_line():
    html = '<p><a href="#end">One <b>two</b><br>three</a></p><p id="end">Four'
    (page,) = lay_out_html(html)
    assert [link.target for link in page.links] == ["#end", "#end"]
    assert [link.box.left for link in page.links] == [20, 20]
    assert page.links[0].box.bottom - page.links[1].box.bottom == pytest.approx(15)


def test_svg_text_chunks_are_inlined():
    html = """<svg width="200" height="40" font-family="Source Sans 3"><text y="12">Left</text>
    <text x="200" y="12" text-anchor="end">Right</text>
    <text y="30" fill-opacity=".5">Faint</text></svg>"""
    assert len(lay_out_html(html)[0].resources.objects) == 2  # The faint text and its resources.
    assert read_pdf_pages(write_pdf(html), "-layout") == ["Left Right Faint"]

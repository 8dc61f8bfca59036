"""Text that is shaped into a page's areas when the PDF is written."""

from pathlib import Path

import pypdfium2
from hypothesis import given
from hypothesis import strategies as st
from support import read_pdf_pages, run_command, write_test_file
from tinkerpress.errors import UserError
from tinkerpress.pdf.document_spec import DocumentSpec, Side
from tinkerpress.pdf.fonts import FONTS
from tinkerpress.pdf.pages import Source, Style
from tinkerpress.pdf.text_layout import BASIC_TEXT, fit_text, shape_text
from tinkerpress.pdf.writer import write_pdfs

FONT = "SourceSerif4-It"


@given(
    st.lists(st.text("Waiéж-", min_size=1, max_size=25), min_size=1, max_size=12),
    st.integers(20, 300),
    st.integers(8, 80),
)
def test_text_is_complete_and_inside_its_box_or_rejected(words, width, height):
    text, style = " ".join(words), Style(width, height, (FONT,), 12, 8, 1.1, (0, 0, 0), 0, 0)
    try:
        size, lines = fit_text(style, FONT, text)
    except UserError:
        assert len(text) * 12 > width  # Text that clearly fits must not be rejected.
        return
    assert 8 <= size <= 12 and all(line.width * size <= width * 1000 + 1 for line in lines)
    assert len(lines) == 1 or len(lines) * size * 1.1 <= height + 0.5
    decoded = ""
    for line in lines:
        digits = "".join(part.partition(">")[0] for part in line.operand.split("<")[1:])
        decoded += "".join(
            line.glyphs[int(digits[n : n + 4], 16)] for n in range(0, len(digits), 4)
        )
    assert decoded.replace(" ", "") == "".join(words)


def test_every_font_has_the_basic_characters():
    basic = "".join(BASIC_TEXT.findall("".join(map(chr, range(32, 0x2300)))))
    assert len(basic) > 95 and all(shape_text(font, each) for font in FONTS for each in basic)


def test_pdf_syntax_in_a_name_stays_text():
    name = r"a) Tj (b \ <c> %d"
    run_command("sheets riveted -o a.pdf --name", name)
    assert name in read_pdf_pages("a.pdf")[0]


def test_long_japanese_word_is_printed_in_full():
    word = "歯車仕掛けの蒸気機関" * 8
    write_test_file("w.txt", "\n".join([word, *"abcdefghijk"]))
    run_command("sheets mad-science -o a.pdf --words w.txt")
    assert word in "".join(read_pdf_pages(Path("a.pdf"), "-raw")[0].split())


def test_markup_in_fallback_text_stays_text():
    name = "歯車 <b>&amp;</p>"
    run_command("sheets riveted -o a.pdf --name", name)
    assert name.replace(" ", "") in read_pdf_pages("a.pdf", "-raw")[0].replace(" ", "")


def test_no_break_space_does_not_change_how_other_spaces_are_extracted():
    css = 'body { font-family: "Source Sans 3" } div { height: 20pt }'
    source = Source('<p>Patent application</p><div data-slot="a"></div>', css)

    def build_sides(layouts):
        return [Side(layouts[source][0], {"a": "Ada\xa0Vane"})]

    (data,) = write_pdfs([DocumentSpec("", (595, 842), [source], build_sides)])
    with pypdfium2.PdfDocument(data) as document:
        text = document[0].get_textpage().get_text_range()
    assert "Patent application" in text and "Ada Vane" in text

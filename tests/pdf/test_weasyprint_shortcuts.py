"""The functions that replace WeasyPrint's own for speed give the same layouts as those do."""

import inspect
import random
import re

import msgspec
import pytest
from cssselect2 import compiler
from tinkerpress.pdf.pages import Source
from tinkerpress.pdf.weasy import layout, parser_cache, style_shortcuts, text_cache
from tinyhtml5 import inputstream
from weasyprint import svg
from weasyprint.css import ComputedStyle
from weasyprint.layout import inline, preferred
from weasyprint.text import fonts, line_break

CSS = """@page { size: 300pt 400pt; margin: 20pt }
html { font: 10pt/1.5 "Source Sans 3" }
div p:nth-of-type(2n) { margin-inline-start: 9pt; color: gray }
td { border: 1pt solid; padding: 2% } span { padding: 0 3% }"""
STYLES = (
    *("", "font-weight: 700", "font-size: 13pt", "letter-spacing: 1pt", "word-spacing: 3pt"),
    *("text-align: justify", "white-space: pre-line", "white-space: nowrap", "hyphens: auto"),
    *("overflow-wrap: anywhere", "text-decoration: underline", "font-variant-caps: small-caps"),
    *("font-variant-numeric: tabular-nums", "direction: rtl"),
)
WORDS = ("a", "11", "fig", "Wave", "Dampfmaschine", "well-oiled", "&amp;", "\n")


def restore_weasyprint(monkeypatch):
    monkeypatch.setattr(line_break.Layout, "setup", text_cache._setup_layout)
    for module in (line_break, inline, preferred):
        monkeypatch.setattr(module, "split_first_line", text_cache._split_first_line)
    monkeypatch.setattr(ComputedStyle, "__missing__", style_shortcuts._compute_property)
    monkeypatch.setattr(compiler, "_compile_node", style_shortcuts._compile_node)
    monkeypatch.setattr(inputstream, "characters_until_regex", {})
    monkeypatch.setitem(svg.TAGS, "path", parser_cache._draw_path)
    layout._parse_stylesheet.cache_clear()


def generate_html(generator):
    """Return paragraphs, table cells and drawings that repeat a few texts in several styles."""
    texts = [" ".join(generator.choices(WORDS, k=count)) for count in (1, 1, 2, 3, 6, 20)]

    def generate_element(tag):
        style = f"{generator.choice(STYLES)}; width: {generator.randint(20, 250)}pt"
        first, second = generator.choices(texts, k=2)
        return f'<{tag} style="{style}">{first} <span>{second}</span></{tag}>'

    paragraphs = "".join(generate_element("p") for _ in range(40))
    rows = "".join(f"<tr>{generate_element('td')}{generate_element('td')}" for _ in range(8))
    drawing = '<svg viewBox="0 0 40 9"><path d="M0 0h9v9z"/><text x="12" y="8">fig</text></svg>'
    return f'<html lang="de"><div>{paragraphs}</div><table>{rows}</table>{drawing * 2}'


@pytest.mark.parametrize("seed", range(3))
def test_layouts_are_identical_to_weasyprints(seed, monkeypatch):
    source = Source(generate_html(random.Random(seed)), CSS)
    actual = [msgspec.msgpack.encode(layout.lay_out_source(source)) for _ in range(2)]
    restore_weasyprint(monkeypatch)
    expected = msgspec.msgpack.encode(layout.lay_out_source(source))
    assert actual == [expected, expected]


def test_soft_hyphen_can_follow_a_line_break():
    html = '<p style="white-space: pre-line">fig\n\na\nfig un\N{SOFT HYPHEN}stable</p>'
    assert len(layout.lay_out_source(Source(html, CSS))) == 1


def test_text_cache_key_has_every_property_that_weasyprint_reads():
    functions = (
        *(text_cache._setup_layout, text_cache._split_first_line, fonts.get_font_description),
        *(line_break.Layout.set_text, line_break.Layout.set_tabs, line_break.create_layout),
        line_break.line_size,
    )
    code = "".join(map(inspect.getsource, functions))
    assert set(re.findall(r"style\['(\w+)'\]", code)) == set(text_cache._TEXT_PROPERTIES)


@pytest.mark.parametrize("unit", ["steam &amp; brass ", "&amp;", "x"])
def test_long_text_is_split_without_losing_or_breaking_an_entity(unit):
    html = f"<p>{unit * 6000}.</p>"
    chunks = layout._prepare_html(html).split("<text-split></text-split>")
    assert "".join(chunks) == html and len(chunks) > 2
    assert all(chunk.count("&") == chunk.count("&amp;") for chunk in chunks)

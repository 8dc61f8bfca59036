"""A catalog that only marks each message changes nothing else in a rendered template."""

import html
import random

import pytest
from jinja2 import Environment
from markdown_it import MarkdownIt
from tinkerpress.i18n.catalog import ENGLISH_HEADING_SEPARATOR, Catalog
from tinkerpress.i18n.segments import extract_segments, translate_template

# An unchanged message is not rewritten, so each translation ends with this letter.
MARKER = "Ž"
WORDS = ("Roll", "the die", "Müller’s", "50%", "(twice)", "2d6,", "a: b", "{{ cost }}", "{{ n }}")
INLINE = {
    "html": ("<b>%s</b>", '<a href="x.html?a=1">%s</a>', '<i title="A tip">%s</i>', "%s<br>"),
    "markdown": ("**so %s much**", "[see %s](a.md)", "[or %s](b.md#c)"),
    "plain": ("%s",),
}
BLOCKS = {
    "html": ("<p>%s</p>", "<li>\n  %s &amp; more\n</li>", "{%% if n %%}%s{%% endif %%}<hr>"),
    "markdown": ("%s\n", "- %s\n", "> %s\n", "## %s\n", "| A |\n|---|\n| %s |\n"),
    "plain": ("%s", "{%% if n %%}%s{%% else %%}None{%% endif %%}"),
}


def generate_template(generator, syntax):
    def generate_phrase():
        text = " ".join(generator.choices(WORDS, k=generator.randint(1, 3)))
        return generator.choice(INLINE[syntax]) % text if generator.random() < 0.4 else text

    def generate_block():
        phrases = (generate_phrase() for _ in range(generator.randint(1, 4)))
        return generator.choice(BLOCKS[syntax]) % " ".join(phrases)

    return "\n".join(generate_block() for _ in range(3))


def render_source(source, syntax):
    text = Environment().from_string(source).render(cost="$5", n=3)
    text = "\n".join(line.partition(ENGLISH_HEADING_SEPARATOR)[0] for line in text.split("\n"))
    if syntax == "markdown":
        text = MarkdownIt().enable("table").render(text)
    return " ".join(html.unescape(text).split())


@pytest.mark.parametrize("syntax", INLINE)
def test_marking_catalog_changes_no_text_or_markup(syntax):
    generator = random.Random(25)
    for _ in range(100):
        source = generate_template(generator, syntax)
        messages = {
            each.message: [f"{each.message} {MARKER}"] for each in extract_segments(source, syntax)
        }
        actual = render_source(
            translate_template(source, syntax, Catalog(messages=messages)), syntax
        )
        expected = render_source(source, syntax)
        assert actual.replace(f" {MARKER}", "") == expected, source
        assert render_source(translate_template(source, syntax, Catalog()), syntax) == expected
        assert MARKER in actual

"""Markdown and HTML in table cells are read as the text that they display."""

import pytest
from tinkerpress.formats.markup import strip_markup


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("**Boils** at a *word*.<br>Then sulks.", "Boils at a word.\nThen sulks."),
        ("<p>For <strong>an hour</strong> &amp; a day</p>", "For an hour & a day"),
        ("See [[Steam Works|the works]] or [this](https://example.org)", "See the works or this"),
        ("[[/r 1d6 # fire]] or [[2d6/2]] or {@dice 1d4}", "1d6 or 2d6/2 or 1d4"),
        ("Casts @UUID[Compendium.a.b]{Light} or {@spell fog|PHB}", "Casts Light or fog"),
        ("## Use\n`2*3` ![a key](key.png)", "Use\n2*3"),
    ],
)
def test_markup_is_stripped(source, expected):
    assert strip_markup(source) == expected


@pytest.mark.parametrize(
    "text",
    [
        "2d6*10 or 1d4*5",
        "2 * 3 * 4",
        "a_b_c ____",
        "Say <target>",
        "<5 or >9",
        "R&D",
        "* one\n* two",
    ],
)
def test_plain_text_is_unchanged(text):
    assert strip_markup(text) == text

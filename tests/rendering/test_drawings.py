"""The patent drawings, and which one an invention gets."""

from xml.etree import ElementTree

import pytest
from tinkerpress.inventions.catalogue import Invention
from tinkerpress.inventions.drawing_names import GENERIC_DRAWINGS, select_drawing
from tinkerpress.rendering import drawings
from tinkerpress.systems import BUILTIN_SYSTEMS
from tinkerpress.words.wordlist import load_builtin_word_list

FORMS = [word.text for word in load_builtin_word_list().words if word.category == "form"]


def test_every_form_has_its_own_drawing():
    assert FORMS
    assert [select_drawing(Invention(f"The Sorrow {form}")) for form in FORMS] == [
        f.lower() for f in FORMS
    ]


def test_drawings_are_small_and_use_current_color():
    small = [drawings.get_drawing_svg(name) for name in (*map(str.lower, FORMS), *GENERIC_DRAWINGS)]
    assert max(map(len, small)) < 10_000
    for svg in (*small, *map(drawings.get_system_svg, BUILTIN_SYSTEMS.values())):
        root = ElementTree.fromstring(svg)
        title, *paths = root
        assert title.text.startswith("Patent drawing")
        assert all(path.tag.endswith("}path") for path in paths)
        paints = {node.get(paint, "none") for node in root.iter() for paint in ("fill", "stroke")}
        assert paints == {"none", "currentColor"}


@pytest.mark.parametrize(
    ("name", "ideas", "drawing"),
    [
        ("Clock Tower", (), "tower"),
        ("Horn of the Iron Tower", (), "horn"),
        ("Ada’s pocket-watch, Mk II", (), "clock"),
        ("Seven-League SHOES", ("Cloak",), "boots"),
        ("The Borrowed Thunder", ("Storm", "Umbrella"), "umbrella"),
        ("Wrath of the Swarm", (), "hive"),
    ],
)
def test_drawing_matches_name_or_ideas(name, ideas, drawing):
    assert select_drawing(Invention(name, ideas=ideas)) == drawing


@pytest.mark.parametrize("name", ["", "かぎ", "Monkey Magnet"])
def test_unmatched_name_gets_a_generic_drawing(name):
    assert select_drawing(Invention(name)) in GENERIC_DRAWINGS

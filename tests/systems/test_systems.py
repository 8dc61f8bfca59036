"""The `System` interface and the registry."""

import pytest
from tinkerpress.formatting import get_currency_affixes
from tinkerpress.systems import BUILTIN_SYSTEMS, SystemRegistry

REQUIRED_TEMPLATES = (
    "sheet.html sheet.css back.html procedure.html play.html roller.html lookup.html emblem.svg "
    "drawing.svg"
)


def test_registry_loads_a_system_once_and_only_on_lookup():
    loaded = []

    def load_system():
        loaded.append(object())
        return loaded[-1]

    registry = SystemRegistry({"b": load_system, "a": load_system})
    assert list(registry) == ["b", "a"] and "a" in registry and "c" not in registry
    assert loaded == []
    assert registry["a"] is registry["a"] and len(loaded) == 1
    with pytest.raises(KeyError):
        registry["c"]


@pytest.mark.parametrize("system_id", BUILTIN_SYSTEMS)
def test_system_has_the_templates_that_it_declares(system_id):
    system = BUILTIN_SYSTEMS[system_id]
    assert system.id == system_id
    for part in (*REQUIRED_TEMPLATES.split(), *(f"{name}.html" for name in system.about.handouts)):
        assert system.has_template(part), part
    assert system.has_template("gm.html") == system.has_gm_page
    assert system.has_template("strip.css.jinja") == system.draws_ideas
    assert system.has_template("first-evening.html") == (system.scenario is not None)
    assert system.has_prose("index") and not system.has_prose("missing")


@pytest.mark.parametrize(
    ("currency", "expected"),
    [
        ("$", ("$", "")),
        ("gp", ("", "\N{NO-BREAK SPACE}gp")),
        ("Cr # (#1)", ("Cr ", " (#1)")),
        ("987,654 #", ("987,654 ", "")),
    ],
)
def test_currency_affixes(currency, expected):
    assert get_currency_affixes(currency) == expected

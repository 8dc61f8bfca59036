"""Each number is stated once, in rules.toml, and everything follows from it."""

import csv
import re
import tomllib
from functools import cache

import msgspec
import pytest
from support import ROOT, read_directory, run_command
from tinkerpress.campaign import Campaign
from tinkerpress.engine import content
from tinkerpress.rendering.system_view import SystemView
from tinkerpress.rendering.templates import compile_text
from tinkerpress.systems import BUILTIN_SYSTEMS


def render_outputs(system, rules):
    """Yield what the site shows of `rules`, fastest first, except the list of house rules."""
    view = SystemView(BUILTIN_SYSTEMS[system], rules)
    yield compile_text(content.read_content_text(system, "index.md"), markdown=True).render(
        rules=rules
    )
    yield view.about
    for table in sorted(view.tables.values(), key=lambda table: table.is_stored):
        yield list(table.rows())


@cache
def get_standard_outputs(system):
    return list(render_outputs(system, BUILTIN_SYSTEMS[system].standard_rules))


def collect_rule_numbers():
    for system in BUILTIN_SYSTEMS:
        text = re.sub("#.*", "", content.read_content_text(system, "rules.toml"))
        for match in re.finditer(r"(?<![\w.])-?\d+(?!\w)", text):
            line = text.count("\n", 0, match.start()) + 1
            yield pytest.param(system, text, match, id=f"{system}-line{line}-{match[0]}")


@pytest.mark.parametrize(("system", "text", "match"), list(collect_rule_numbers()))
def test_every_number_changes_the_output(system, text, match):
    def load_edited_rules(delta):
        edited = f"{text[: match.start()]}{int(match[0]) + delta}{text[match.end() :]}"
        return msgspec.convert(tomllib.loads(edited), BUILTIN_SYSTEMS[system].rules_type)

    try:
        rules = load_edited_rules(+1)
    except msgspec.ValidationError:
        rules = load_edited_rules(-1)
    assert any(
        a != b
        for a, b in zip(render_outputs(system, rules), get_standard_outputs(system), strict=True)
    )


def test_stored_tables_are_current():
    """If this fails, run: tinkerpress tables -o content/tinkerpress_content"""

    def parse_cells(data):
        cells = [cell for row in csv.reader(data.decode().splitlines()) for cell in row]
        return [float(c) if re.fullmatch(r"-?\d[\d.e+-]*", c) else c for c in cells]

    run_command("tables -o fresh")
    stored = read_directory(ROOT / "content/tinkerpress_content")
    fresh = read_directory("fresh")
    assert fresh.keys() == {name for name in stored if "/tables/" in name}
    for name, data in fresh.items():
        expected = [
            c if isinstance(c, str) else pytest.approx(c, rel=1e-8) for c in parse_cells(data)
        ]
        assert parse_cells(stored[name]) == expected, name


def test_each_prompt_table_has_twenty_entries():
    assert [len(set(table.word_list.words)) for table in Campaign().prompts.values()] == [20] * 6

"""House rules: each is named in words, marked where it shows, and credited with its own effect."""

import re
from pathlib import Path

import msgspec
import pytest
from support import read_html_text, run_command, run_failing_command, write_test_file
from tinkerpress.campaign.house_rules import NON_RULE_PATHS, list_house_rules
from tinkerpress.campaign.overrides import inspect_type, iterate_settings, replace_setting
from tinkerpress.engine import content, stored_tables, system_cache
from tinkerpress.engine.tables import format_cell
from tinkerpress.rendering import effects
from tinkerpress.rendering.effects import get_effect
from tinkerpress.rendering.system_view import SystemView
from tinkerpress.rendering.templates import compile_text
from tinkerpress.systems import BUILTIN_SYSTEMS


def one_step_away(system):
    """The rules with each setting in turn changed as little as it can be."""
    standard = BUILTIN_SYSTEMS[system].standard_rules
    for keys, value, kind in iterate_settings(standard):
        if keys in NON_RULE_PATHS:
            continue
        if isinstance(value, bool):
            tries = [not value]
        elif isinstance(value, int):
            tries = [value + 1, value - 1]
        elif isinstance(value, tuple):
            tries = [(*value[:-1], value[-1] + 1)]
        else:
            tries = [choice for choice in inspect_type(kind)[0].values if choice != value]
        for other in tries:
            try:
                rules = replace_setting(standard, keys, msgspec.convert(other, kind))
            except msgspec.ValidationError:
                continue
            if not any(rules.find_conflicts()):
                key = ".".join(keys)
                yield key, replace_setting(rules, ("changed",), frozenset({key}))
                break


def build_house_rule_sections(campaign):
    """Return the text under each heading of the House rules page."""
    write_test_file("campaign.toml", campaign)
    run_command("build --no-pdf")
    page = Path("site/house-rules.html").read_text(encoding="utf-8").partition("</main>")[0]
    return [
        read_html_text(write_test_file("part.html", f"<h3{part}")) for part in page.split("<h3")[1:]
    ]


@pytest.mark.parametrize("system", BUILTIN_SYSTEMS)
def test_every_setting_has_unique_display_name(system):
    named = [
        rule
        for _, rules in one_step_away(system)
        for rule in list_house_rules(BUILTIN_SYSTEMS[system], rules)
    ]
    assert len({rule.name for rule in named}) == len(named) > 10
    for rule in named:
        assert rule.standard != rule.house
        assert not re.search(r"[_›{}†]|[+−]{2}", rule.name + rule.standard + rule.house), rule
    standard = BUILTIN_SYSTEMS[system].standard_rules
    assert set(BUILTIN_SYSTEMS[system].about.variants) == set(standard.VARIANTS)


def iterate_rule_texts(system, rules):
    """Yield each line of the rules page, the facts, the diagrams and the rule tables."""
    view = SystemView(BUILTIN_SYSTEMS[system], rules)
    page = compile_text(content.read_content_text(system, "index.md"), markdown=True)
    yield from re.split(r"\n|(?<=\.) ", page.render(rules=rules))
    for facts in (view.about, *(flow.diagram for flow in view.diagrams.values())):
        yield from re.split(r'"|(?<=\.) ', msgspec.json.encode(facts).decode())
    for table in view.tables.values():
        yield table.note
        if not table.is_stored:
            yield from (
                " ".join(row[key] for key in table.keys) for row in view.get_figure(table.id).rows
            )


@pytest.mark.parametrize("system", BUILTIN_SYSTEMS)
def test_changed_text_has_dagger(system):
    standard = set(iterate_rule_texts(system, BUILTIN_SYSTEMS[system].standard_rules))
    assert not any("†" in line for line in standard)
    unmarked = [
        (key, line)
        for key, rules in one_step_away(system)
        for line in iterate_rule_texts(system, rules)
        if line not in standard and "†" not in line
    ]
    assert unmarked == []


@pytest.mark.parametrize("system", ["mad-science", "riveted", "d20"])
def test_effect_lists_exactly_the_changed_tables(system):
    def compute_tables(rules):
        return {
            table.title: (
                table.columns,
                [
                    [
                        (row[c.key], format_cell(row[c.key], c.kind, table, rules))
                        for c in table.columns
                    ]
                    for row in table.compute_cells()
                ],
            )
            for table in BUILTIN_SYSTEMS[system].build_tables(
                replace_setting(rules, ("changed",), frozenset())
            )
        }

    before = compute_tables(BUILTIN_SYSTEMS[system].standard_rules)
    for key, rules in one_step_away(system):
        changed = [
            title for title, table in compute_tables(rules).items() if table != before[title]
        ]
        assert get_effect(BUILTIN_SYSTEMS[system], rules, key).tables == changed, key


@pytest.mark.parametrize(
    ("rule", "says"),
    [
        (
            "[mad-science.assistants]\nminding_wage = 20",
            "10 gp a month 20 gp a month† .* 30 gp 60 gp",
        ),
        ("[mad-science.assistants]\ncopies = 2", "Extra copies from a staff of 3 3 6"),
        ("[mad-science.assistants]\nlarge_limit = 2", "changes no table"),
        ("[riveted]\nalways_fails = 19", r"if you stand, with Trait 19 .* 99\.3% 97\.2%"),
        ("[gurps.rolls]\nalways_fails = 16", "17 or more 16 or more† .* Cost and time: Amazing"),
        ("[gurps.complexity.simple]\nscaled_test_days = 2", "1 day 2 days† .* find every bug"),
        ("[gurps]\nvariants = 'wiki'", "from skill 15, not 20"),
        ("[d20]\nworking_day = 10", "8 hours 10 hours† .* days .* days"),
    ],
)
def test_house_rules_page_describes_effect(rule, says):
    system = re.search("[a-z0-9-]+", rule)[0]
    (section,) = build_house_rule_sections(f'systems = "{system}"\n{rule}')
    assert re.search(says, section)


@pytest.mark.parametrize("system", BUILTIN_SYSTEMS)
def test_every_table_column_has_unique_description(system):
    tables = BUILTIN_SYSTEMS[system].build_tables(BUILTIN_SYSTEMS[system].standard_rules)
    names = [
        effects._describe_cell(BUILTIN_SYSTEMS[system], table, "ROW", column)
        for table in tables
        for column in table.columns[1:]
        if table.is_stored
    ]
    assert all("ROW" in name for name in names) and len(set(names)) == len(names) > 10


def test_effects_of_rules_are_independent():
    rules = ["ideas.base = 8", "lab.cost_buys_ideas = true", "assistants.wage = 7"]
    top = 'systems = "mad-science"\n[mad-science]\n'
    assert build_house_rule_sections(top + "\n".join(rules)) == [
        build_house_rule_sections(top + rule)[0] for rule in rules
    ]


def test_dependent_rule_names_its_dependency():
    mishap, _ = build_house_rule_sections(
        "[mad-science.construction.up_to]\nmishap = 7\ndetested = 8"
    )
    assert "include: Highest Construction total for Detested." in mishap


def test_text_rule_is_escaped_and_changes_no_figure():
    rule = "A mishap at <sea> costs a *mast* & {{ more }}."
    write_test_file("campaign.toml", f'[mad-science]\nhouse_rules = ["{rule}"]')
    run_command("build --no-pdf")
    assert rule in read_html_text("site/house-rules.html") and rule in read_html_text(
        "site/mad-science/index.html"
    )
    assert "override the text below" in read_html_text("site/mad-science/index.html")
    assert rule not in read_html_text("site/riveted/index.html")
    assert "†" not in read_html_text("site/mad-science/odds.html") + read_html_text(
        "site/house-rules.html"
    )
    assert "1 house rule in words" in run_command("odds mad-science")
    write_test_file("campaign.toml", "[d20]\n\nhouse_rules = [3]")
    assert "line 3" in run_failing_command("check")


def test_changed_field_is_not_a_setting():
    write_test_file("campaign.toml", '[d20]\nchanged = ["prices"]')
    assert "not a setting" in run_failing_command("check")


def test_pasted_settings_inherit_campaign_currency():
    write_test_file(
        "campaign.toml", '[d20]\ncurrency = "Cr #"\nhouse_rules = ["No \\"quick\\" builds."]'
    )
    write_test_file("campaign.toml", 'currency = "£"\n' + run_command("check --settings"))
    assert "£2,000" in run_command("odds gurps --skill 20 --price 2000")
    assert "Cr 1,200" in run_command("odds d20 --dc 18 --ranks 8")
    assert 'No "quick" builds.' in run_command("check")


def test_effect_is_cached_until_rule_or_code_changes(monkeypatch, tmp_path):
    monkeypatch.setenv("TINKERPRESS_CACHE", str(tmp_path / "cache"))
    trials, worked_out = [], effects._compute_effect
    monkeypatch.setattr(
        effects, "_compute_effect", lambda *a: trials.append(a[2]) or worked_out(*a)
    )

    def build_page(settings):
        get_effect.cache_clear()
        write_test_file("campaign.toml", f'systems = ["mad-science"]\n[mad-science]\n{settings}')
        run_command("build --no-pdf")
        return Path("site/house-rules.html").read_bytes()

    first = build_page("lab.cost = 700")
    with monkeypatch.context() as unchanged:
        unchanged.delattr(stored_tables, "compute_table_csv")
        assert build_page("lab.cost = 700") == first and len(trials) == 1
    build_page('lab.cost = 700\nhouse_rules = ["No eels."]')
    assert len(trials) == 1
    build_page("lab.cost = 800")
    assert len(trials) == 2
    monkeypatch.setattr(
        system_cache.cache, "PROGRAM_DIRECTORIES", (write_test_file("other.py", ""),)
    )
    build_page("lab.cost = 800")
    assert len(trials) == 3

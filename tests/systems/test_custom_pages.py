"""The pages of a custom system, and of a campaign with no systems."""

from pathlib import Path

import pytest
from custom_support import CLOCK, TRIAL, load_system
from support import read_html_text, run_command, run_failing_command, write_test_file
from tinkerpress.engine.stored_tables import get_table_csv, get_table_rows
from tinkerpress.systems.custom.workload import estimate_forecast_work


def describe_conditions(text, step_id):
    system = load_system(text)
    wording = system.get_wording(system.standard_rules)
    return wording.describe_conditions(system.procedure.steps[step_id])


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        (["total >= 10", "total > 6"], ["10 or more", "7–9", "6 or less"]),
        (["total < 0", "total <= 4"], ["−1 or less", "0–4", "5 or more"]),
        (["total == 7", "total >= 5"], ["7", "5 or more", "Otherwise"]),
        (
            ["total >= dc", "total >= 5"],
            ["The total is at least Difficulty", "5 or more", "Otherwise"],
        ),
    ],
)
def test_conditions_are_in_words(conditions, expected):
    first, second = conditions
    text = TRIAL.replace(
        '{ when = "total >= 6"',
        f'{{ when = "{first}", label = "A", goto = "works" }}, {{ when = "{second}"',
    )
    assert describe_conditions(text, "proof") == expected


def test_ranges_end_at_the_highest_face():
    assert describe_conditions(CLOCK, "work")[1:3] == ["6", "4–5"]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("price / 2", "Price ÷ 2"),
        ("price - (dc - 1) * 2", "Price − (Difficulty − 1) × 2"),
        ("price - (dc - 1)", "Price − (Difficulty − 1)"),
        ("price // 2 + 0.25", "(Price ÷ 2, rounded down) + 0.25"),
        (
            "5 if dc > 12 else max(1, bonus)",
            "5 if Difficulty is more than 12, otherwise the highest of (1, Bonus)",
        ),
    ],
)
def test_formulas_are_in_words(formula, expected):
    system = load_system(TRIAL.replace("price / 2", formula))
    wording = system.get_wording(system.standard_rules)
    assert wording.describe_formula(system.procedure.steps["buy"].cost) == expected


@pytest.mark.parametrize("template", ["0<({})<2", "({})+1 or 2"])
def test_phrase_length_is_linear_in_nesting_depth(template):
    formula = "dc"
    for _ in range(12):
        formula = template.format(formula)
    system = load_system(TRIAL.replace("price / 2", formula))
    wording = system.get_wording(system.standard_rules)
    assert wording.describe_formula(system.procedure.steps["buy"].cost).count("Difficulty") <= 2


def test_work_limits_shorten_the_advice_and_the_tables(monkeypatch):
    monkeypatch.setattr("tinkerpress.systems.custom.report._MAX_ADVICE_WORK", 1)
    system = load_system(TRIAL)
    rules, inputs = system.standard_rules, system.build_input({})
    advice = system.build_report(rules, inputs, system.compute_forecast(rules, inputs)).sections[-1]
    assert advice.lines[0][0] == "Bonus: +6"
    assert advice.lines[1:] == [("Too slow to try", "Difficulty, Price")]

    work_limit = 3 * 4 * estimate_forecast_work(system.procedure)
    monkeypatch.setattr("tinkerpress.systems.custom.tables._MAX_TABLE_WORK", work_limit)
    tables = [table for table in system.build_tables(rules) if table.is_stored]
    assert [len(table.compute_cells()) for table in tables] == [4, 4, 4]
    assert all("Only typical values" in table.note for table in tables)


def test_campaign_with_no_systems():
    write_test_file("campaign.toml", 'systems = []\ninventions = ["items.csv"]')
    write_test_file("items.csv", "Name,Does\nKite,Flies.\n")
    write_test_file("pages/lore.md", "# Lore\n\nOld things.")
    run_command("build --no-pdf")
    names = {path.stem for path in Path("site").glob("*.html")}
    assert names >= {"index", "gallery", "lore", "downloads"}
    assert not names & {"roller", "compare", "all-rules", "words", "prompts"}
    assert "Roller" not in read_html_text("site/index.html")
    for command in ("kit", "book"):
        assert "no systems to print" in run_failing_command(command)


def test_long_flowchart_is_divided_into_parts():
    steps = "".join(f'[[steps]]\nid = "s{n}"\ntitle = "S{n}"\n' for n in range(30))
    system = load_system(f'name = "Long"\nendings.done.label = "Done"\n{steps}goto = "done"')
    whole, *parts = system.diagrams.values()
    titles = [step.title for part in parts for step in part.steps]
    assert titles == [step.title for step in whole.steps]
    assert (parts[0].steps[-1].text, parts[0].steps[-1].leads_to_next) == ("Go to “S6”.", False)
    assert system.read_prose("index").count("```diagram") == len(parts) == 5


def test_site_has_the_system_and_its_text_stays_text():
    label = "<i>{{ 7*7 }}</i> *x* {y}"
    text = TRIAL.replace('"Trial"', f'"{label}"').replace('"Bonus"', f'"B {label}"')
    text = text.replace('title = "Buy"', f'title = "{label}"\ntext = "{{% raise %}} <b>z</b>"')
    settings = '[mine]\nhouse_rules = ["No ducks."]\n[inventors.Ada.mine]\nbonus = 7'
    write_test_file("mine.toml", text)
    write_test_file("campaign.toml", f'systems = ["riveted", "mine.toml"]\n{settings}')
    run_command("build --no-pdf")
    rules = read_html_text("site/mine/index.html")
    for expected in (f"1. {label}", "{% raise %} <b>z</b>", "6 or more Sound", "No ducks."):
        assert expected in rules
    assert "+5 35.6% 26.6% 37.8%" in read_html_text("site/mine/odds.html")
    for name in ("index", "compare", "glossary", "party", "all-rules"):
        assert label in read_html_text(f"site/{name}.html")
    assert {path.stem for path in Path("site/mine").glob("*.html")} == {"index", "odds", "play"}
    assert Path("site/tables/mine-odds-bonus.csv").is_file()


def test_labels_are_not_formulas_in_a_table_download():
    system = load_system(CLOCK.replace('"Size"', '"=Size"').replace("Large", '"+1 sword"'))
    rules = system.standard_rules
    table = system.build_tables(rules)[-1]
    lines = get_table_csv(system, rules, table).splitlines()
    assert [line.partition(",")[0] for line in lines] == ["'=Size", "Medium", "'+1 sword"]
    assert get_table_rows(system, rules, table)[1]["input"] == "+1 sword"

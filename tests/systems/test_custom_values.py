"""A custom system's named values, lookup tables and `set`, and the fields of a sent file."""

import pytest
from custom_support import TRIAL, compute_forecast, load_system, write_campaign
from support import run_failing_command, run_json_command, write_test_file
from tinkerpress.inventions.form_specs import load_form_specs

VALUES = """
[values.fee]
label = "Fee"
by = "dc"
table = { 10 = 0.5, 12 = 3, 13 = 4, 20 = 9 }

[values.margin]
label = "Margin"
formula = "total - dc"
"""
SYSTEM = TRIAL.replace("price / 2", "fee").replace("total >= dc + 10", "margin >= 10") + VALUES


@pytest.mark.parametrize(("dc", "fee"), [(10, 0.5), (11, 0.5), (12, 3), (19, 4), (20, 9), (25, 9)])
def test_values_equal_the_expanded_formulas(dc, fee):
    expected = compute_forecast(load_system(TRIAL.replace("price / 2", str(fee))), dc=dc)
    assert compute_forecast(load_system(SYSTEM), dc=dc) == expected


def test_rules_page_defines_each_value_and_uses_its_label():
    system = load_system(SYSTEM)
    wording, procedure = system.get_wording(system.standard_rules), system.procedure
    assert wording.describe_named_value(procedure.values["margin"]) == "The total − Difficulty."
    entries = [("11 or less", "0.5"), ("12", "3"), ("13–19", "4"), ("20 or more", "9")]
    assert wording.list_table_entries(procedure.values["fee"]) == entries
    assert wording.describe_conditions(procedure.steps["build"])[0].endswith(
        "Margin is at least 10"
    )
    assert "**Margin**" in system.read_prose("index")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("margin >= 10", "margn >= 10", "Did you mean margin?"),
        ("margin >= 10", "fee >= 10", 'In the value "Fee", 0.5 is allowed only in cost and time'),
        ('cost = "fee"', 'cost = "margin"', 'In the value "Margin", total is not available here'),
        ('"total - dc"', '"margin + 1"', "margin is not a name that can be used here"),
        ("13 = 4", "13-19 = 4", "write only its first number"),
        ("13 = 4", '13 = "four"', "with no quotes"),
        ('by = "dc"', "", "by is missing"),
        ("[values.margin]", "[values.bonus]", "bonus is already the id of an input"),
        ("add = { successes = 1 }", "add.failures = 1, set.failures = 0", "both add and set"),
    ],
)
def test_invalid_value_is_reported(old, new, expected):
    write_campaign(SYSTEM.replace(old, new))
    assert expected in run_failing_command("check")


@pytest.mark.parametrize("template", ["{0} + {0}", "-" * 150 + "{0}"])
def test_expansion_limit_is_reported(template):
    names = ["dc", *(f"v{index}" for index in range(30))]
    tables = (
        f'[values.v{index}]\nlabel = "V"\nformula = "{template.format(names[index])}"\n'
        for index in range(30)
    )
    write_campaign(TRIAL + "".join(tables))
    assert "With its values written out" in run_failing_command("check")


def test_set_replaces_the_value_of_a_track():
    text = TRIAL.replace("time = 5", "time = 5\nadd = { failures = 1 }")
    system = load_system(text.replace("successes = 2 }", "successes = 2 }, set.failures = 0"))
    equivalent = text.replace("successes = 2 }", 'successes = 2, failures = "-failures - 1" }')
    assert compute_forecast(system) == compute_forecast(load_system(equivalent))
    step, wording = system.procedure.steps["build"], system.get_wording(system.standard_rules)
    assert "Set Failures to 0." in wording.describe_effects(step, step.outcomes[0])


def test_sent_options_override_the_fields():
    write_campaign(TRIAL, 'inventions = ["sent"]')
    rows = "_system,mine\n_id,a\n_sent,2027-01-08T13:05:00Z\nname,Axe\ninput-dc,12\n"
    write_test_file("sent/axe.csv", f"field,value\n{rows}option-dc,20\noption-failures,2\n")
    expected = run_json_command("odds mine --dc 20 --failures 2")
    assert run_json_command("odds mine --project Axe") == expected


def test_ideas_and_labelled_fields_are_extracted():
    system = load_system(TRIAL.replace('"Buy"', '"Buy"\ndraw = 2\nfields = ["does", "Alloy"]'))
    spec = load_form_specs(system)["player"]
    values = {"idea-1": "Bell", "idea-2": "Frost", "note-buy-2": "Tin"}
    assert spec.extract_cells(values) == {"ideas": "Bell\nFrost"}
    assert spec.extract_cells(values | {"ideas": "Bell"}) == {"ideas": "Bell"}
    assert spec.extract_notes(values) == [("Alloy", "Tin")]

"""The output of `odds`, against independently computed values."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import run_command, run_failing_command, run_json_command
from tinkerpress.formatting import format_probability
from tinkerpress.systems import BUILTIN_SYSTEMS

REFERENCE_VALUES = {
    "gurps --skill 14 --price 2000 --modifier 3 --budget 150000": {
        "concept_target": 7, "prototype_target": 7, "possible": True, "p_flawed": 0.102564,
        "mean_attempts": 12.342857, "mean_accidents": 0.228571, "mean_cost": 147542.857143,
        "median_cost": 110000, "p90_cost": 226000, "mean_days": 92.571429,
        "p_within_budget": 0.821349,
    },
    "gurps --skill 14 --price 2000": {
        "concept_target": 4, "p_flawed": 0.897436, "mean_cost": 9684250, "median_cost": 6730000,
    },
    "gurps --skill 24 --complexity complex --price 40000 --modifier 2 --assistants 2 --workers 3 "
    "--higher-tl --leftover-facilities": {
        "concept_target": 7, "prototype_target": 9, "mean_cost": 1258322.751323,
        "median_cost": 315000, "p90_cost": 1665000, "mean_days": 315.504762,
    },
    "gurps --skill 16 --complexity complex --price 40000": {
        "concept_target": 2, "possible": False, "bonus_needed": 1,
    },
    "gurps --skill 14 --price 2000 --gadgeteer": {"concept_target": 12, "mean_cost": 110400},
    "gurps --skill 30 --price 4000 --complexity complex --gadgeteer --tl-above 3": {
        "concept_target": 11, "facilities": 1750000, "attempt_cost": 60000,
        "mean_cost": 2045703.703704, "median_cost": 1810000,
    },
    "gurps --skill 14 --price 2000 --quick": {
        "facilities": 1000, "attempt_cost": 20, "mean_cost": 1104, "mean_days": 0.209531,
    },
    "gurps --skill 14 --price 2000 --quick --scrounge": {"mean_cost": 262.5},
    "gurps --skill 20 --price 50 --program 6": {
        "complexity": "complex", "concept_target": 8, "facilities": 250000,
    },
    # Exactly half of all first attempts work, and spending exactly the budget is within it.
    "gurps --skill 20 --price 2,000 --blueprints --budget 102000": {
        "p_flawed": 0, "median_cost": 102000, "p_within_budget": 0.5,
    },
    "d20 --dc 18 --ranks 8 --bonus 11": {
        "price": 1200, "points": 66, "mean_checks": 3.574985, "mean_hours": 28.59988,
        "p_quick_build": 0.2,
    },
    "d20 --price 1499 --ranks 8 --levels-short 2": {"dc": 18, "points": 66, "parts_dc": 28},
    "d20 --dc 50 --ranks 1 --bonus -19": {"price": 12_000_000, "mean_checks": 4_800_000},
    "mad-science --lab 2500 --magic-user --tinker --int -1 --inspired": {"ideas": 7},
    "mad-science --int -3 --description-words 7": {"ideas": 2, "drawback_words": 4},
}  # fmt: skip


@pytest.mark.parametrize("command", REFERENCE_VALUES)
def test_forecast_matches_reference_values(command):
    odds = run_json_command(f"odds {command}")
    assert {key: odds[key] for key in REFERENCE_VALUES[command]} == pytest.approx(
        REFERENCE_VALUES[command], abs=1e-6
    )


def test_outcomes_match_reference_values():
    riveted = run_json_command("odds riveted --trait 12 --difficulty normal")
    assert riveted["stand"] == {
        "better": 0,
        "planned": 0.648,
        "different": 0.288,
        "catastrophe": 0.064,
    }
    assert list(riveted["push"].values()) == [0.054, 0.432, 0.396, 0.118]
    outcomes = run_json_command("odds mad-science --cha 0 --abhorrent")["outcomes"]
    assert list(outcomes) == ["mishap", "detested", "success", "inspired", "two_copies"]
    assert list(outcomes.values()) == [15 / 36, 11 / 36, 9 / 36, 1 / 36, 0]


def test_riveted_matches_source_examples():
    rules = BUILTIN_SYSTEMS["riveted"].standard_rules
    assert rules.build_invention(preliminary=3, decisive=0) == ("catastrophe", 3, 0)
    assert rules.build_invention(preliminary=2, decisive=3, odd_dice=1) == ("different", 3, 2)
    assert [rules.get_faster_scale(scale) for scale in ("years", "seconds")] == [
        "weeks",
        "instantly",
    ]


@pytest.mark.parametrize(
    ("options", "concept", "prototype"),
    [
        ("--description 2 --variant 3", 15, 15),
        ("--working-model", 15, 15),
        ("--exists --new-technology", 7, 7),
        ("--weird-science --higher-tl", 10, 10),
        ("--gadgeteer", 18, 18),
        ("--gadgeteer --program 3", 17, 17),
        ("--related-skill 17", 7, 7),
        ("--assistants 9 --tools 3", 10, 11),
    ],
)
def test_gurps_modifiers(options, concept, prototype):
    odds = run_json_command(f"odds gurps --skill 20 --price 2000 {options}")
    assert (odds["concept_target"], odds["prototype_target"]) == (concept, prototype)


@pytest.mark.parametrize(
    ("price", "level"),
    [(100, "simple"), (100.01, "average"), (10**6, "complex"), (10**6 + 1, "amazing")],
)
def test_price_picks_the_complexity(price, level):
    assert run_json_command(f"odds gurps --skill 30 --price {price}")["complexity"] == level


def test_variants_combine():
    command = "odds gurps --skill 20 --price 2000"
    assert run_json_command(command)["test_interval_days"] == 7
    text = run_command(f"{command} --rules wiki --rules scaled-testing")
    assert "3 days, against 9" in text and "Wealthy" in text


def test_gurps_production_matches_reference_values():
    production = run_json_command("odds gurps --skill 20 --price 200")["production"]
    assert production == {
        "parts": 40, "with_labour": 200, "mean_days": 3.5, "line_cost": 4000, "line_parts": 40,
        "line_with_labour": 100, "line_mean_hours": 2, "break_even": 40,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("gurps --skill 16 --complexity complex --price 40000", r"No roll is allowed.*\+1 would"),
        ("gurps --skill 14 --price 2000 --tools 5", r"the Prototype target is -1.*\+4"),
        ("gurps --skill 14 --price 2000", r"Ruinous.*not good news.*helps most A working model"),
        ("gurps --skill 30 --price 50 --budget 1000000000000", r"within \S+ >99\.9%"),
        ("gurps --skill 30 --price 50 --operation 4", r"No test roll is allowed"),
        ("d20 --dc 18 --ranks 1 --bonus -20", r"never progress"),
        ("d20 --dc 18 --ranks 5", r"helps most One more rank"),
        ("riveted --trait 19 --difficulty trivial", r"As planned >99\.9%"),
    ],
)
def test_report_text_for_extreme_inputs(command, expected):
    assert re.search(expected, " ".join(run_command(f"odds {command}").split()))


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("gurps --price 5", "--skill"),
        ("gurps --skill 14", "--price"),
        ("gurps --skill 14 --price 0", "--price"),
        ("gurps --skill 14 --price nan", "--price"),
        ("gurps --skill 14 --price 1,5", "like 2000"),
        ("gurps --skill 14 --price 5 --tools 11", "0 to 10"),
        ("gurps --skill 14 --price 5 --working-model --exists", "exclude"),
        ("gurps --skill 14 --price 5 --workers 0", "--workers"),
        ("d20 --dc 18 --ranks 0", "at least 1"),
        ("d20 --dc 18 --price 5 --ranks 3", "is DC 2"),
        ("d20 --dc 18 --ranks 3 --size medium --workers 2", "one worker"),
        ("d20 --dc 18 --ranks 3 --levels-short 1 --higher-technology", "contradict"),
        ("riveted --trait 12 --skill 3", "--skill"),
        ("grups", "gurps"),
    ],
)
def test_invalid_options_are_rejected(command, expected):
    assert expected in run_failing_command(f"odds {command}")


def test_options_may_come_before_the_system():
    assert run_command("odds --cha 1 --abhorrent mad-science") == run_command(
        "odds mad-science --cha 1 --abhorrent"
    )


@given(st.floats(0, 1, exclude_min=True, exclude_max=True), st.sampled_from([0, 1]))
def test_probability_never_rounds_to_0_or_100_percent(chance, decimal_places):
    assert format_probability(chance, decimal_places) not in ("0%", "100%")

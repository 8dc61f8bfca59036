"""Gadgeteers, programs and reinventing, and what the GURPS sheets are given to print."""

import re
from collections import defaultdict
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from support import run_command, run_failing_command, run_json_command, write_test_file
from tinkerpress.rendering.system_view import SystemView
from tinkerpress.systems import BUILTIN_SYSTEMS
from tinkerpress.systems.gurps import SYSTEM
from tinkerpress.systems.gurps.cost import CostDistribution
from tinkerpress.systems.gurps.project import ForecastInput, build_project
from tinkerpress.systems.gurps.run import build_run

RULES = BUILTIN_SYSTEMS["gurps"].standard_rules


def run_odds(options):
    return run_json_command(f"odds gurps --skill 20 {options}")


def test_gadgeteer_has_no_major_bugs():
    bugs = run_json_command("odds gurps --skill 14 --price 2000 --gadgeteer")["bugs"]
    assert (bugs["p_major"], bugs["mean_major"]) == (0, 0)
    assert (bugs["p_none"], bugs["mean_minor"]) == pytest.approx((0.588542, 0.740625), abs=1e-6)


@pytest.mark.parametrize(
    ("options", "complexity", "target"),
    [
        ("--program 3", "simple", 14),
        ("--program 4", "average", 12),
        ("--program 7 --price 5", "complex", 6),
        ("--program 8 --gadgeteer", "amazing", 12),
        ("--program 8 --complexity simple", "simple", 4),
        ("--program 6 --tl-below 1", "average", 8),
        ("--price 50000 --tl-below 1", "average", 10),
        ("--complexity amazing --tl-below 2", "average", 10),
        ("--price 2000 --tl-below 5", "simple", 14),
        ("--price 2000 --tl-above 1", "average", 5),
        ("--price 2000 --gadgeteer --new-technology", "average", 18),
        ("--price 2000 --gadgeteer --new-technology --rules wiki", "average", 13),
    ],
)
def test_complexity_and_target(options, complexity, target):
    actual = run_odds(options)
    assert (actual["complexity"], actual["concept_target"]) == (complexity, target)


@pytest.mark.parametrize(
    ("options", "facilities", "attempt", "rebuild", "line_cost"),
    [
        ("--higher-tl", 300_000, 6000, 300_000, 40_000),
        ("--gadgeteer --higher-tl", 350_000, 6000, 350_000, 120_000),
        ("--gadgeteer --tl-above 2 --leftover-facilities", 60_000, 14_000, 600_000, 280_000),
        ("--quick --tl-above 2 --leftover-facilities", 600, 140, 6000, 280_000),
        ("--scrounge --tl-above 2", 250, 0, 250, 280_000),
    ],
)
def test_expenses_by_inventor_kind(options, facilities, attempt, rebuild, line_cost):
    actual = run_odds(f"--price 2000 {options}")
    bill = [actual[key] for key in ("facilities", "attempt_cost", "rebuild_cost")]
    assert (*bill, actual["production"]["line_cost"]) == (facilities, attempt, rebuild, line_cost)


@pytest.mark.parametrize(
    ("options", "pattern"),
    [
        ("--tl-above 2", "Only a Gadgeteer.*--gadgeteer"),
        ("--gadgeteer --higher-tl --tl-above 2", "Leave out --higher-tl"),
        ("--higher-tl --tl-below 1", "both above and below"),
        ("--scrounge --leftover-facilities", "none to reuse"),
    ],
)
def test_conflicting_options_are_rejected(options, pattern):
    assert re.search(pattern, run_failing_command(f"odds gurps --skill 20 --price 2000 {options}"))


def test_quick_times_are_formatted_in_minutes_and_hours():
    text = run_command("odds gurps --skill 14 --price 2000 --quick")
    assert "$1,104, 5 hours" in text and "1d-2 hours" in text
    assert re.search(
        r"takes\s+\d+\s+minutes", run_command("odds gurps --skill 14 --price 20 --quick")
    )


def test_gadgeteer_house_rules_change_forecast():
    write_test_file(
        "campaign.toml",
        "[gurps.gadgeteer]\nnew_technology = -1\n"
        "[gurps.quick]\nfast_concept = false\naccident_ruins_parts = false\n",
    )
    actual = run_json_command(
        "odds gurps --skill 15 --price 2000 --scrounge --new-technology --budget 250"
    )
    assert (actual["concept_target"], actual["p_within_budget"]) == (12, 1)
    assert actual["mean_cost"] == actual["p90_cost"] == 250
    assert actual["mean_days"] == pytest.approx(1.35 + 2.7 * 11 / 6 / 24)


def build_entries(**options):
    inputs = ForecastInput(30, **options)
    return SYSTEM.build_entries(RULES, inputs, SYSTEM.compute_forecast(RULES, inputs))


def test_entries_omit_price_dependent_amounts_without_price():
    money_boxes = {
        box for box, text in build_entries(complexity="amazing").items() if "$" in str(text)
    }
    assert money_boxes == {"facilities", "rebuild"}
    assert build_entries(price=Fraction(3_000_000))["attempt"] == "$3,000,000"


def test_entries_for_scrounging():
    boxes = build_entries(complexity="complex", scrounge=True)
    actual = [boxes[box] for box in ("facilities", "attempt-time", "is-quick", "is-scrounging")]
    assert actual == ["(1d−1) × $100", "1d hours", True, True]


def test_tables_cover_every_skill_and_critical_range():
    view = SystemView(BUILTIN_SYSTEMS["gurps"], RULES)
    assert [row["skill"] for row in view.get_figure("verdicts").values] == list(range(10, 35))
    criticals = view.get_figure("criticals").rows
    assert [(row["target"], row["success"], row["failure"]) for row in criticals] == [
        ("3", "3–4", "13–18"),
        ("4", "3–4", "14–18"),
        ("5", "3–4", "15–18"),
        ("6", "3–4", "16–18"),
        ("7–14", "3–4", "17–18"),
        ("15", "3–5", "17–18"),
        ("16 or more", "3–6", "18"),
    ]


@settings(max_examples=25)
@given(
    st.integers(3, 16),
    st.integers(3, 6),
    st.integers(5, 18),
    st.sampled_from([20_000, 70_000, 100_000, 350_000]),
    st.integers(1, 150),
)
def test_cost_distribution_matches_brute_force(target, critical, margin, price, attempts):
    rules = replace(
        RULES, rolls=replace(RULES.rolls, critical_success=critical, critical_margin=margin)
    )
    actual = build_run(
        rules, build_project(rules, ForecastInput(target + 10, Fraction(price), "average"))
    )
    exposes, works, fumble = map(float, actual.prototype)
    flawed, budget, done = float(actual.p_flawed), attempts * price, 0
    sound_at, flawed_at = defaultdict(float, {0: 1 - flawed}), defaultdict(float, {0: flawed})
    for spent in range(0, budget - price + 1, 10_000):
        good, bad, paid = sound_at[spent], flawed_at[spent], spent + price
        done += good * works
        sound_at[paid] += good * (1 - works - fumble) + bad * exposes * (1 - flawed)
        flawed_at[paid] += bad * (1 - exposes - fumble) + bad * exposes * flawed
        sound_at[paid + 100_000] += good * fumble
        flawed_at[paid + 100_000] += bad * fumble
    cost = CostDistribution(actual)
    assert cost.compute_probability_within(Fraction(100_000 + budget)) == pytest.approx(
        done, abs=1e-9
    )
    for level in (0.5, 0.9):
        percentile = cost.compute_percentile(level)
        assert (
            cost.compute_probability_within(percentile - 1)
            < level - 1e-12
            <= cost.compute_probability_within(percentile)
        )


def test_cost_percentiles_are_exact_for_longest_runs():
    write_test_file("campaign.toml", "[gurps.rolls]\ncritical_success = 3\nlowest_target = 1\n")
    actual = run_json_command("odds gurps --skill 11 --price 1999.99")
    assert actual["mean_attempts"] == 108 * 216 + 216
    for key, level in (("median_cost", 0.5), ("p90_cost", 0.9)):
        command = "odds gurps --skill 11 --price 1999.99 --budget"
        insufficient, sufficient = (
            run_json_command(f"{command} {actual[key] - less:.2f}") for less in (0.01, 0)
        )
        assert insufficient["p_within_budget"] < level <= sufficient["p_within_budget"]

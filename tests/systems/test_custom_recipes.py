"""The recipes of docs/custom-reference.md, against probabilities that are computed by hand."""

import re

import pytest
from custom_support import compute_forecast, format_document, load_system
from support import ROOT

REFERENCE = (ROOT / "docs/custom-reference.md").read_text(encoding="utf-8")
INPUT_DEFAULTS = {"bonus": 2, "advantage": 1, "skill": 35, "rating": 0, "dc": 15, "stop_at": 2}


def read_recipe(rule):
    """Return the `key = value` snippets in the row of the recipe table that starts with `rule`."""
    (row,) = (line for line in REFERENCE.splitlines() if line.startswith(f"| {rule}"))
    return re.findall(r"`(\w+ = [^`]+)`", row)


def build_system(steps, **tables):
    inputs = {
        name: {"label": name, "min": 0, "max": default + 1, "default": default}
        for name, default in INPUT_DEFAULTS.items()
        if name not in tables.get("tracks", ())
    }
    endings = {"won": {"label": "Won"}, "lost": {"label": "Lost", "status": "failed"}}
    header = format_document({"name": "Recipe", "inputs": inputs, "endings": endings, **tables})
    system = load_system(
        header
        + "".join(
            f'[[steps]]\nid = "s{index}"\ntitle = "Step"\n{"\n".join(lines)}\n'
            for index, lines in enumerate(steps)
        )
    )
    assert system.find_errors() == []
    return system


def format_outcomes(condition, other_target="lost"):
    success = f'{{ {condition}, label = "Yes", goto = "won" }}'
    return f'outcomes = [{success}, {{ label = "No", goto = "{other_target}" }}]'


def compute_success_probability(steps, **tables):
    return compute_forecast(build_system(steps, **tables)).endings["won"]


@pytest.mark.parametrize(
    ("rule", "other_lines", "expected"),
    [
        ("Advantage", ['when = "total >= 13"'], 3 / 4),
        ("Roll four dice", ['when = "total == 18"'], 21 / 1296),
        ("Count successes", ['dice = "3d6"', 'when = "total >= 1"'], 19 / 27),
        ("Roll under", [], 0.35),
        ("A natural 20 |", ['dice = "1d20"'], 0.05),
        ("Doubles", ['dice = "2d6"'], 1 / 6),
        ("With no dice", ['when = "total >= 4"'], 1 / 4),
    ],
)
def test_single_roll_recipe(rule, other_lines, expected):
    *lines, condition = sorted([*read_recipe(rule), *other_lines])
    probability = compute_success_probability([[*lines, format_outcomes(condition)]])
    assert probability == pytest.approx(expected)


def test_degree_recipe():
    formula, condition = read_recipe("A natural 20 or 1")
    values = {"degree": {"label": "Degree", "formula": formula.split('"')[1]}}
    step = ['dice = "1d20"', format_outcomes(condition)]
    assert compute_success_probability([step], values=values) == pytest.approx(0.05)


def test_two_kinds_of_die_recipe():
    assignment, total = read_recipe("Two kinds of die")
    second = ['dice = "1d20"', total, format_outcomes('when = "total >= 20"')]
    tracks = {"bonus": {"label": "Bonus", "size": 4}}
    probability = compute_success_probability([['dice = "1d4"', assignment], second], tracks=tracks)
    assert probability == pytest.approx((2 + 3 + 4 + 5) / 80)


def test_attempt_limit_recipe():
    (addition,) = read_recipe("At most five attempts")
    tracks = {
        "success": {"label": "Success", "size": 1, "goto": "won"},
        "attempts": {"label": "Attempts", "size": 5, "goto": "lost"},
    }
    outcomes = (
        'outcomes = [{ when = "sum == 2", label = "Yes", add.success = 1 }, { label = "No" }]'
    )
    step = ['dice = "1d2"', addition, 'goto = "s0"', outcomes]
    assert compute_success_probability([step], tracks=tracks) == pytest.approx(31 / 32)


def test_mean_of_exactly_one_roll_has_no_rounding_error():
    outcomes = (
        'outcomes = [{ when = "sum == 1", label = "A", goto = "lost" }, '
        '{ when = "sum <= 8", label = "B" }, { when = "sum < 19", label = "C" }, { label = "D" }]'
    )
    system = build_system([['dice = "1d20"', 'goto = "won"', outcomes]])
    assert compute_forecast(system).mean_rolls == 1

"""Forecasts of the work that remains, and figures that could read as mistakes."""

from random import Random

import pytest
from support import run_command, run_json_command
from test_odds_against_play import is_near_mean, is_percentile

GURPS = "odds gurps --skill 14 --price 2000 --modifier 3"
D20 = "odds d20 --dc 24 --ranks 8 --bonus 11 --completed-points 135"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (
            f"{GURPS} --failed-attempts 6",
            {
                "p_flawed": 0.231347,
                "mean_attempts": 20.091879,
                "mean_cost": 77390.94,
                "mean_days": 142.07089,
                "facilities": 0,
            },
        ),
        (f"{GURPS} --failed-attempts 0", {"p_flawed": 0.102564, "mean_cost": 47542.86}),
        (f"{GURPS} --failed-attempts 5000", {"p_flawed": 1}),
        (f"{GURPS} --failed-attempts 6 --blueprints", {"p_flawed": 0, "mean_attempts": 216 / 35}),
        (D20, {"points": 270, "mean_checks": 6.791852, "mean_hours": 54.334816}),
    ],
)
def test_worked_values(command, expected):
    odds = run_json_command(command)
    assert {key: odds[key] for key in expected} == pytest.approx(expected, rel=5e-6)


def play_gurps_after_failures(rng, failure_count):
    """Play at target 7. Return what follows `failure_count` plain failures of the first theory."""

    def roll_dice(count):
        return sum(int(rng.random() * 6) + 1 for _ in range(count))

    def roll_theory():
        days = 1
        while 7 < (total := roll_dice(3)) < 17:
            days += 1
        return total >= 17, days

    is_flawed, failures = roll_theory()[0], 0
    while failures < failure_count:
        if (total := roll_dice(3)) <= (4 if is_flawed else 7):
            is_flawed, failures = roll_theory()[0], 0  # this game is discarded
        elif total < 17:
            failures += 1
    game = {"flawed": is_flawed, "cost": 0, "days": 0, "attempts": 0}
    while True:
        total = roll_dice(3)
        game["attempts"] += 1
        game["days"] += roll_dice(2)
        game["cost"] += 102_000 if total >= 17 else 2000
        if total <= 7 and not is_flawed:
            return game
        if total <= 4:
            is_flawed, days = roll_theory()
            game["days"] += days


@pytest.mark.parametrize("failure_count", [0, 6])
def test_gurps_remainder_matches_simulation(failure_count):
    rng = Random(failure_count)
    odds = run_json_command(f"{GURPS} --failed-attempts {failure_count}")
    games = [play_gurps_after_failures(rng, failure_count) for _ in range(4000)]
    assert is_near_mean(odds["p_flawed"], [int(game["flawed"]) for game in games])
    for name in ("cost", "days", "attempts"):
        samples = [game[name] for game in games]
        assert is_near_mean(odds[f"mean_{name}"], samples)
        assert is_percentile(odds[f"median_{name}"], samples, 0.5)
        assert is_percentile(odds[f"p90_{name}"], samples, 0.9)


def test_d20_remainder_matches_simulation():
    rng, hours = Random(1), []
    for _ in range(4000):
        points, check_count = 135, 0
        while points < 270:
            points, check_count = points + rng.randint(1, 20) + 11, check_count + 1
        hours.append(8 * check_count)
    odds = run_json_command(D20)
    assert is_near_mean(odds["mean_hours"], hours) and is_percentile(odds["p90_hours"], hours, 0.9)


@pytest.mark.parametrize(
    ("options", "expected", "unexpected"),
    [
        ("gurps --skill 20 --price 2000 --gadgeteer", "no bugs to find", "0 days if unlucky"),
        ("gurps --skill 26 --price 2000", "none in at least 9 runs in 10", "0 if unlucky"),
        ("gurps --skill 26 --price 2000", "average is above the unlucky", "1 if unlucky"),
        ("gurps --skill 14 --price 2000", "so high because", "0 days"),
        ("d20 --dc 30 --ranks 8", "Even a 20 falls short", "Each try"),
        ("riveted --trait 12", "If you stand As planned", "planned 0%"),
    ],
)
def test_surprising_figures_are_explained(options, expected, unexpected):
    text = " ".join(run_command(f"odds {options}").split())
    assert expected in text and f" {unexpected}" not in text

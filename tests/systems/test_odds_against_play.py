"""The odds against seeded Monte Carlo simulations."""

from collections import Counter
from fractions import Fraction
from random import Random
from statistics import fmean as mean
from statistics import stdev

import pytest
from support import run_json_command
from tinkerpress.systems.gurps import time


def is_near_mean(value, games):
    return abs(value - mean(games)) <= 4 * stdev(games) / len(games) ** 0.5


def is_percentile(value, games, level, tolerance=0.0):
    sampling_error = 4 * (level * (1 - level) / len(games)) ** 0.5
    below = mean(game < value * (1 - tolerance) for game in games)
    return (
        below - sampling_error
        <= level
        <= mean(game <= value * (1 + tolerance) for game in games) + sampling_error
    )


def simulate_gurps_run(
    rng,
    concept,
    prototype,
    price,
    facilities,
    roll_attempt_days,
    roll_concept_days=lambda d6: 1,
    gadgeteer=False,
):
    def d6(count):
        return sum(int(rng.random() * 6) + 1 for _ in range(count))

    def roll(target):
        total = d6(3)
        critical = total <= 4 or (total <= 6 and target >= total + 10)
        fumble = total == 18 or (total == 17 and target <= 15) or total - target >= 10
        return critical, critical or total <= min(target, 16), fumble, target - total

    def roll_bugs(critical, margin):
        if critical or (gadgeteer and margin >= 3):
            return {"major": 0, "minor": 0}
        if gadgeteer or margin >= 3:
            return {"major": 0, "minor": d6(1) // 2}
        return {"major": d6(1) // 2, "minor": d6(1)}

    game = {"cost": facilities, "days": 0, "attempts": 0, "accidents": 0}
    while True:
        sound = flawed = False
        while not (sound or flawed):
            game["days"] += roll_concept_days(d6)
            _, sound, flawed, _ = roll(concept)
        while True:
            critical, success, fumble, margin = roll(prototype)
            game["cost"] += price + facilities if fumble else price
            game["days"] += roll_attempt_days(d6)
            game["attempts"] += 1
            game["accidents"] += fumble
            if sound and success:
                return game | roll_bugs(critical, margin)
            if critical:
                break


def roll_minutes(d6):
    return d6(1) / 1440


# For each command: the targets, an attempt's cost, the facilities, and the days of each roll.
GURPS_GAMES = {
    "--skill 17 --price 2000": (7, 7, 2000, 100_000, lambda d6: d6(2)),
    "--skill 18 --price 50 --assistants 1":
        (12, 13, 50, 50_000, lambda d6: max(1, (d6(1) - 2) / 2)),
    "--skill 20 --price 90000 --assistants 6": (6, 10, 90_000, 250_000, lambda d6: d6(1) * 30 / 7),
    "--skill 25 --price 3000000": (3, 3, 3_000_000, 500_000, lambda d6: d6(3) * 30),
    "--skill 20 --price 50 --program 6": (8, 8, 50, 250_000, lambda d6: d6(1) * 30),
    "--skill 18 --price 3000000 --tl-below 2": (8, 8, 3_000_000, 100_000, lambda d6: d6(2)),
    "--skill 20 --price 2000 --gadgeteer --tl-above 2 --new-technology":
        (8, 8, 14_000, 600_000, lambda d6: d6(2), lambda d6: 1, True),
    "--skill 14 --price 2000 --quick --higher-tl":
        (7, 7, 60, 3500, lambda d6: max(0.5, d6(1) - 2) / 24, roll_minutes, True),
    "--skill 9 --price 50 --quick --assistants 2":
        (9, 11, 0.5, 500, lambda d6: d6(2) / 1440 / 3, roll_minutes, True),
    "--skill 14 --price 3000000 --scrounge":
        (6, 6, 0, 250, lambda d6: d6(4) / 24, roll_minutes, True),
}  # fmt: skip


@pytest.mark.parametrize("options", GURPS_GAMES)
def test_gurps_matches_simulation(options):
    rng, odds = Random(options), run_json_command(f"odds gurps {options}")
    count = 500 if odds["mean_attempts"] > 100 else 4000
    games = [simulate_gurps_run(rng, *GURPS_GAMES[options]) for _ in range(count)]
    samples = {name: [game[name] for game in games] for name in games[0]}
    for name, tolerance in (("cost", 0), ("days", 0.02), ("attempts", 0), ("accidents", 0)):
        assert is_near_mean(odds[f"mean_{name}"], samples[name])
        assert is_percentile(odds[f"median_{name}"], samples[name], 0.5, tolerance)
        assert is_percentile(odds[f"p90_{name}"], samples[name], 0.9, tolerance)
    for kind in ("major", "minor"):
        assert is_near_mean(odds["bugs"][f"mean_{kind}"], samples[kind])


@pytest.mark.parametrize("target", [4, 6, 8, 12])
@pytest.mark.parametrize(
    ("level", "modifier", "workers"), [("average", 10, 3), ("complex", 14, 1), ("amazing", 22, 7)]
)
def test_gurps_time_percentiles_are_stable_across_tick_sizes(
    target, level, modifier, workers, monkeypatch
):
    command = f"odds gurps --skill {target + modifier} --complexity {level} --workers {workers}"
    coarse = run_json_command(command)
    monkeypatch.setattr(time, "MAX_EXACT_TICKS", 16_000)
    fine = run_json_command(command)
    for key in ("median_days", "p90_days"):
        assert coarse[key] == pytest.approx(fine[key], rel=0.01)


def test_d20_matches_simulation():
    rng, games = Random(20), []
    for _ in range(5000):
        total = rounds = 0
        while total < 461:
            total += sum(max(0, rng.randint(1, 20) - 3) for _ in range(2))
            rounds += 1
        games.append(rounds * 24)
    odds = run_json_command("odds d20 --dc 26 --ranks 2 --bonus -3 --workers 2")
    assert is_near_mean(odds["mean_hours"], games)
    assert is_percentile(odds["p90_hours"], games, 0.9)


def test_riveted_and_mad_science_match_simulation():
    rng, games = Random(3), 20_000

    def simulate_riveted():
        successes = sum(max(rng.randint(1, 20), rng.randint(1, 20)) <= 16 for _ in range(3))
        if successes == 3:
            return ("catastrophe", "different", "better")[
                rng.randint(1, 6) % 2 + rng.randint(1, 6) % 2
            ]
        return ("catastrophe", "different", "planned")[successes]

    def simulate_mad_science():
        total = rng.randint(1, 6) + rng.randint(1, 6) + 1
        bands = {4: "mishap", 6: "detested", 9: "success", 11: "inspired"}
        return next((name for top, name in bands.items() if total <= top), "two_copies")

    for simulate, odds in (
        (simulate_riveted, run_json_command("odds riveted --trait 16 --difficulty tricky")["push"]),
        (
            simulate_mad_science,
            run_json_command("odds mad-science --cha 3 --abhorrent")["outcomes"],
        ),
    ):
        counts = Counter(simulate() for _ in range(games))
        assert {key: float(Fraction(counts[key], games)) for key in odds} == pytest.approx(
            odds, abs=0.012
        )

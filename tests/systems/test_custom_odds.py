"""A custom system's forecast agrees with worked values, built-in systems, play and icepool."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product
from statistics import fmean, pstdev

import icepool
import pytest
from custom_support import (
    CLOCK,
    TRIAL,
    compute_forecast,
    format_document,
    load_system,
    write_campaign,
)
from support import run_command, run_failing_command, run_json_command
from tinkerpress.systems import BUILTIN_SYSTEMS
from tinkerpress.systems.custom.markov import VisitSolver, sum_visits


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (CLOCK, "", {"finished": 1, "mean_rolls": 3.199906, "mean_cost": 7.199788, "p90_time": 4}),
        (CLOCK, "--rating 0 --size Large", {"mean_rolls": 6.448015, "mean_cost": 17.732041}),
        (CLOCK, "--rating 0 --size large", {"median_time": 6, "p90_time": 8}),
        (TRIAL, "", {"works": 0.355964, "quirky": 0.265867, "scrap": 0.378169, "mean_cost": 100}),
        (TRIAL, "", {"mean_rolls": 4.544706, "mean_time": 20.236206, "median_time": 21}),
        (TRIAL, "--bonus 2 --dc 18 --price 1,000", {"works": 0.074273, "mean_cost": 610.06748}),
        (TRIAL, "--bonus 2 --dc 18", {"mean_time": 18.479743, "median_time": 20, "p90_time": 25}),
        # Only the proof remains, at -1: 2d6 gives 7 or more in 21 ways.
        (TRIAL, "--successes 3 --failures 1", {"works": 21 / 36, "mean_time": 1, "mean_cost": 0}),
        (CLOCK, "--progress 5", {"mean_rolls": 1}),
        (CLOCK, "--progress 6", {"finished": 1, "mean_rolls": 0}),
        (TRIAL, "--step build", {"works": 0.355964, "mean_cost": 0}),
    ],
    ids=lambda value: value[8:13] if value in (CLOCK, TRIAL) else None,
)
def test_worked_values(text, options, expected):
    write_campaign(text)
    result = run_json_command(f"odds mine {options}")
    figures = result | result["endings"]
    assert {key: figures[key] for key in expected} == pytest.approx(expected, abs=1e-6)


def test_report_names_the_input_that_helps_most():
    write_campaign(CLOCK)
    text = " ".join(run_command("odds mine --rating 0 --size large").split())
    assert "It takes 6.4 weeks on average." in text
    assert "What helps most Size: Medium the average time falls to 4.9 weeks Dice: 1" in text


def test_track_value_over_its_size_is_an_error():
    write_campaign(CLOCK)
    assert "--progress is 7" in run_failing_command("odds mine --progress 7")


def test_run_that_may_never_end():
    write_campaign(TRIAL.replace('goto = "scrap"', "").replace(", successes = -1", ""))
    assert run_json_command("odds mine")["possible"]
    write_campaign(TRIAL.replace('goto = "scrap"', "").replace("sum == 20 or ", ""))
    result = run_json_command("odds mine --bonus -2 --dc 25")
    assert (result["possible"], result["mean_time"]) == (False, None)
    assert "may never end" in " ".join(run_command("odds mine --bonus -2 --dc 25").split())


def build_system(steps, endings, **tables):
    for index, step in enumerate(steps):
        step["title"] = step.setdefault("id", f"step{index}")
        for outcome in step.get("outcomes", ()):
            outcome["label"] = "Outcome"
    for table in tables.values():
        for name, entry in table.items():
            entry["label"] = name
    endings = {name: {"label": name} for name in endings}
    return load_system(
        format_document({"name": "Test", "steps": steps, "endings": endings, **tables})
    )


def compute_builtin_forecast(system_id, **values):
    system = BUILTIN_SYSTEMS[system_id]
    return system.compute_forecast(system.standard_rules, system.build_input(values))


def test_construction_equals_mad_science():
    bounds = {"mishap": 4, "detested": 6, "success": 9, "inspired": 11}
    outcomes = [{"when": f"total <= {high}", "goto": name} for name, high in bounds.items()]
    step = {"dice": "2d6", "total": "sum + cha - 2 * abhorrent"}
    system = build_system(
        [step | {"outcomes": [*outcomes, {"goto": "two_copies"}]}],
        [*bounds, "two_copies"],
        inputs={"cha": {"min": -5, "max": 5, "default": 0}, "abhorrent": {"default": False}},
    )
    for cha, abhorrent in product(range(-5, 6), (False, True)):
        expected = compute_builtin_forecast("mad-science", cha=cha, abhorrent=abhorrent).outcomes
        actual = compute_forecast(system, cha=cha, abhorrent=abhorrent).endings
        assert actual == pytest.approx(expected, abs=1e-14)


def test_decisive_rolls_equal_riveted():
    levels = {"trivial": -2, "easy": -1, "normal": 0, "tricky": 1, "tough": 2}
    roll = {
        "id": "roll",
        "dice": {"count": "1 + max(level, -level)", "sides": 20},
        "total": "lowest if level < 0 else highest",
        "add": {"rolls": 1},
        "goto": "roll",
        "outcomes": [{"when": "total <= trait and total < 20", "add": {"hits": 1}}, {}],
    }
    outcomes = [{"when": "hits >= 2", "goto": "planned"}, {"when": "hits", "goto": "different"}]
    system = build_system(
        [roll, {"id": "judge", "outcomes": [*outcomes, {"goto": "catastrophe"}]}],
        ["planned", "different", "catastrophe"],
        inputs={
            "trait": {"min": 0, "max": 25, "default": 10},
            "level": {"choices": levels, "default": "normal"},
        },
        tracks={"rolls": {"size": 3, "goto": "judge"}, "hits": {"size": 3}},
    )
    for trait, level in product(range(22), levels):
        expected = compute_builtin_forecast("riveted", trait=trait, difficulty=level).stand
        actual = compute_forecast(system, trait=trait, level=level).endings
        assert actual == pytest.approx({name: expected[name] for name in actual}, abs=1e-14)


class RandomProcedure:
    """A seeded procedure with cycles, and an interpreter that shares no code with the product."""

    def __init__(self, seed):
        generator = random.Random(seed)
        choose = generator.choice
        targets = ["s0", "s1", "s2", "won", "lost"]
        self.tracks = {
            name: {"size": choose((2, 3)), "start": choose((0, 1)), "goto": choose(targets)}
            for name in "ab"
        }
        totals = ("sum", "highest + a", "lowest - b", "sum_highest(2)", "sum_lowest(2) // 2")
        conditions = ("total >= 5", "count(1) > a", "2 < total <= 4", "count_at_least(3) == 1")
        self.steps = {}
        for name in targets[:3]:
            outcomes = [
                {
                    "when": when,
                    "add": {choose("ab"): choose(("1", "-1", "2", "total // 3"))},
                    "cost": choose(("0", "1", "total * total / 2")),
                    "goto": choose(targets),
                }
                for when in generator.sample(conditions, 3)
            ]
            del outcomes[-1]["when"]
            # Every step can end the run, so that it is finite.
            last = {"when": "highest == 1", "add": {}, "cost": "0", "goto": choose(targets[3:])}
            self.steps[name] = {
                "id": name,
                "dice": {"count": choose((1, 2, 3)), "sides": choose((3, 4))},
                "total": choose(totals),
                "time": choose((0, 1, 2)),
                "outcomes": [last, *outcomes],
            }
        self.start = ("s0", *(track["start"] for track in self.tracks.values()))
        self._results = {}

    def list_results(self, state):
        """Return the next state, the cost and the time for each equally likely roll in `state`."""
        if state not in self._results:
            count, sides = self.steps[state[0]]["dice"].values()
            rolls = product(range(1, sides + 1), repeat=count)
            self._results[state] = [self._play_roll(state, sorted(roll)) for roll in rolls]
        return self._results[state]

    def _play_roll(self, state, dice):
        step, before = self.steps[state[0]], dict(zip("ab", state[1:], strict=True))
        names = before | {
            "sum": sum(dice),
            "highest": dice[-1],
            "lowest": dice[0],
            "count": dice.count,
            "count_at_least": lambda face: sum(die >= face for die in dice),
            "sum_highest": lambda count: sum(dice[-count:]),
            "sum_lowest": lambda count: sum(dice[:count]),
        }
        names["total"] = eval(step["total"], names)
        outcome = next(each for each in step["outcomes"] if eval(each.get("when", "1"), names))
        after, targets = dict(before), []
        for name, track in self.tracks.items():
            amount = eval(outcome["add"].get(name, "0"), names)
            after[name] = min(max(before[name] + amount, 0), track["size"])
            targets += [track["goto"]] * (before[name] < after[name] == track["size"])
        target = (*targets, outcome["goto"])[0]
        return (target, *after.values()), eval(outcome["cost"], names), step["time"]

    def compute_forecast(self):
        steps = list(self.steps.values())
        return compute_forecast(build_system(steps, ["won", "lost"], tracks=self.tracks))


@pytest.mark.parametrize("seed", range(12))
def test_random_procedure_agrees_with_play(seed):
    procedure, generator, runs = RandomProcedure(seed), random.Random(seed), []
    for _ in range(3000):
        state, cost, time, roll_count = procedure.start, 0, 0, 0
        while state[0] in procedure.steps:
            state, step_cost, step_time = generator.choice(procedure.list_results(state))
            cost, time, roll_count = cost + step_cost, time + step_time, roll_count + 1
        runs.append((state[0] == "won", cost, time, roll_count))
    wins, costs, times, roll_counts = zip(*runs, strict=True)
    forecast = procedure.compute_forecast()
    means = (forecast.endings["won"], forecast.mean_cost, forecast.mean_time, forecast.mean_rolls)
    for mean, sample in zip(means, (wins, costs, times, roll_counts), strict=True):
        assert abs(mean - fmean(sample)) <= 4 * pstdev(sample) / len(sample) ** 0.5 + 1e-3
    for value, level, sample in (
        (forecast.median_cost, 0.5, costs),
        (forecast.p90_cost, 0.9, costs),
        (forecast.median_time, 0.5, times),
        (forecast.p90_time, 0.9, times),
    ):
        assert fmean(total < value for total in sample) < level + 0.035
        assert fmean(total <= value for total in sample) > level - 0.035


@pytest.mark.parametrize("seed", range(12))
def test_random_procedure_agrees_with_icepool(seed):
    procedure = RandomProcedure(seed)

    def advance(state):
        if state[0] not in procedure.steps:
            return icepool.Die([state])
        return icepool.Die(Counter(target for target, _, _ in procedure.list_results(state)))

    start = icepool.Die([procedure.start])
    final = start.map(advance, repeat="inf", star=False).marginals[0]
    expected = {name: Fraction(final.probability(name)) for name in ("won", "lost")}
    assert procedure.compute_forecast().endings == pytest.approx(expected, abs=1e-12)


def test_iteration_agrees_with_elimination():
    generator = random.Random(0)
    matrix = [dict.fromkeys(generator.sample(range(40), 4), 0.25) for _ in range(38)] + [{}, {}]
    expected = VisitSolver(matrix, [0.0] * 38 + [1.0, 1.0]).solve({0: 1.0})
    actual = sum_visits(matrix)
    assert {state: actual[state] for state in expected} == pytest.approx(expected, abs=1e-12)

"""Time a custom system's forecast beside icepool: python benchmarks/custom_systems.py

icepool computes only the probability of the first ending. Tinkerpress computes every ending, and
the mean rolls, cost and time. Times are CPU time, the best of several runs, without imports.
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import icepool
from tinkerpress.engine.content import get_content_path
from tinkerpress.redaction import Redactor, Source
from tinkerpress.systems.custom import rolls
from tinkerpress.systems.custom.chain import build_chain
from tinkerpress.systems.custom.forecast import forecast_procedure
from tinkerpress.systems.custom.system import CustomSystem

# The amounts that one roll adds to two tracks.
type Additions = icepool.Die[tuple[int, int]]

_TIME_BUDGET_SECONDS = 1.0
_RACE = """
name = "Race"
tracks.good = { label = "Good", size = 71, goto = "won" }
tracks.bad = { label = "Bad", size = 71, goto = "lost" }
endings = { won.label = "Won", lost.label = "Lost" }
[[steps]]
id = "roll"
title = "Roll"
dice = "2d6"
goto = "roll"
outcomes = [
  { when = "total >= 10", label = "A", add = { good = 2 } },
  { when = "total >= 7", label = "B", add = { good = 1 } },
  { when = "total >= 4", label = "C", add = { bad = 1 } },
  { label = "D", add = { bad = 2 } },
]
"""


def solve_with_icepool(additions: Additions, good_size: int, bad_size: int) -> float:
    """Return the probability that the first of two tracks fills first."""

    def advance(state: tuple[int, int], roll: tuple[int, int]) -> tuple[int, int]:
        good, bad = state
        if good == good_size or bad == bad_size:
            return good, bad
        return min(good + roll[0], good_size), min(bad + roll[1], bad_size)

    # Every roll advances a track, so this many suffice. repeat="inf" is far slower.
    start = icepool.Die([(0, 0)])
    final: Any = icepool.map(advance, start, additions, star=False, repeat=good_size + bad_size)
    return float(final.marginals[0].probability(good_size))


def solve_clock() -> float:
    table = {8: (3, 0), 7: (2, 0), 6: (2, 0), 5: (1, 1), 4: (1, 1)}
    return solve_with_icepool(icepool.d8.highest(2).map(lambda n: table.get(n, (0, 2))), 8, 4)


def solve_challenge() -> float:
    additions = icepool.d20.map(lambda n: (2, 0) if n == 20 else (1, 0) if n + 4 >= 13 else (0, 1))
    return solve_with_icepool(additions, 4, 3)


def solve_race() -> float:
    def get_additions(total: int) -> tuple[int, int]:
        return (2, 0) if total >= 10 else (1, 0) if total >= 7 else (0, 1) if total >= 4 else (0, 2)

    return solve_with_icepool((2 @ icepool.d6).map(get_additions), 71, 71)


def measure_best(function: Callable[[], float]) -> tuple[float, float]:
    """Return the least CPU time of `function` in seconds, and its result."""
    times: list[float] = []
    while sum(times) < _TIME_BUDGET_SECONDS:
        start = time.process_time()
        result = function()
        times.append(time.process_time() - start)
    return min(times), result


def print_comparison(path: Path, solve_peer: Callable[[], float]) -> None:
    procedure = CustomSystem(path, Redactor(Source.SETTINGS)).procedure

    def solve() -> float:
        rolls._enumerate_rolls.cache_clear()
        forecast = forecast_procedure(procedure, procedure.default_inputs, with_percentiles=False)
        return next(iter(forecast.endings.values()))

    (seconds, result), (peer_seconds, peer_result) = measure_best(solve), measure_best(solve_peer)
    if abs(result - peer_result) > 1e-9:
        raise SystemExit(f"{procedure.id}: the results differ: {result} and {peer_result}.")
    state_count = len(build_chain(procedure, procedure.default_inputs).states)
    print(
        f"| {procedure.name} | {state_count:,} | {seconds * 1000:,.2f} ms "
        f"| {peer_seconds * 1000:,.2f} ms | {peer_seconds / seconds:.1f} |"
    )


def main() -> None:
    print("| Procedure | States | Tinkerpress | icepool | Ratio |\n|---|---|---|---|---|")
    starters = get_content_path("starter", "systems")
    print_comparison(starters / "progress-clock.toml", solve_clock)
    print_comparison(starters / "skill-challenge.toml", solve_challenge)
    with tempfile.TemporaryDirectory() as directory:
        (path := Path(directory, "race.toml")).write_text(_RACE, encoding="utf-8")
        print_comparison(path, solve_race)


if __name__ == "__main__":
    main()

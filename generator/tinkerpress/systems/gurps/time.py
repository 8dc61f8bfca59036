"""Percentiles of a run's duration, by propagating probabilities over discrete ticks."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from math import lcm

from tinkerpress.engine.dice import is_level_reached

from .run import Run

# A run that ends within this many ticks is followed exactly; a longer one uses longer ticks.
MAX_EXACT_TICKS = 800


class _Delay:
    """A random delay in ticks. A fractional one is split between two ticks to keep its mean."""

    def __init__(self, days: Mapping[Fraction, Fraction], tick: Fraction) -> None:
        ticks: defaultdict[int, float] = defaultdict(float)
        for length, probability in days.items():
            whole, fraction = divmod(length / tick, 1)
            ticks[whole] += float(probability * (1 - fraction))
            ticks[whole + 1] += float(probability * fraction)
        self.p_immediate = ticks.pop(0, 0.0)
        self.delays = [(delay, probability) for delay, probability in ticks.items() if probability]

    def compute_completions(self, started: list[float]) -> float:
        """Return the probability of ending on this tick, given each earlier tick's `started`."""
        now = len(started)
        return sum(
            [started[-delay] * probability for delay, probability in self.delays if delay <= now]
        )


def _count_ticks(run: Run, level: float, tick: Fraction) -> int:
    """Return the ticks, of `tick` days each, until a run has ended with probability `level`."""
    concept_delay = _Delay(run.concept_days, tick)
    attempt_delay = _Delay(run.attempt_days, tick)
    p_success, p_critical = float(run.prototype.success), float(run.prototype.critical)
    p_no_theory = float(1 - run.p_theory)
    to_flawed, to_sound = (
        float(run.p_theory * run.p_flawed),
        float(run.p_theory * (1 - run.p_flawed)),
    )
    # Rolls that start and end within one tick feed back on themselves: two linear equations.
    a, b = 1 - p_no_theory * concept_delay.p_immediate, p_critical * attempt_delay.p_immediate
    c, d = to_flawed * concept_delay.p_immediate, 1 - (1 - p_critical) * attempt_delay.p_immediate
    concept: list[float] = []
    flawed: list[float] = []
    sound: list[float] = []
    p_finished = 0.0
    # The probability of starting each kind of roll on the first tick.
    first_concept, first_flawed, first_sound = 1.0, 0.0, 0.0
    if run.p_current_flawed is not None:
        first_concept, first_flawed = 0.0, float(run.p_current_flawed)
        first_sound = 1 - first_flawed
    while not is_level_reached(p_finished, level):
        concepts_ended, failed, built = (
            concept_delay.compute_completions(concept),
            attempt_delay.compute_completions(flawed),
            attempt_delay.compute_completions(sound),
        )
        new_concepts = first_concept + p_no_theory * concepts_ended + p_critical * failed
        retry = first_flawed + to_flawed * concepts_ended + (1 - p_critical) * failed
        concept.append((new_concepts * d + retry * b) / (a * d - b * c))
        flawed.append((retry + c * concept[-1]) / d)
        starts = (
            first_sound
            + to_sound * (concepts_ended + concept_delay.p_immediate * concept[-1])
            + (1 - p_success) * built
        )
        sound.append(starts / (1 - (1 - p_success) * attempt_delay.p_immediate))
        p_finished += p_success * (built + attempt_delay.p_immediate * sound[-1])
        first_concept = first_flawed = first_sound = 0.0
    return len(sound) - 1


def compute_days_percentile(run: Run, level: float) -> Fraction:
    """Return the fewest days that a run stays within with probability `level`."""
    exact = Fraction(1, lcm(*(days.denominator for days in (*run.concept_days, *run.attempt_days))))
    estimate = run.mean_days
    while True:
        tick = exact * max(1, estimate // (exact * MAX_EXACT_TICKS))
        ticks = _count_ticks(run, level, tick)
        if tick == exact or ticks >= MAX_EXACT_TICKS // 2:
            return ticks * tick
        estimate = (ticks + 1) * tick

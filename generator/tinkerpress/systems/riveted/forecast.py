"""The outcomes of one Riveted invention, standing and pushing."""

from fractions import Fraction
from math import comb
from typing import Annotated, Literal

from tinkerpress.engine.options import OptionSpec
from tinkerpress.engine.rules import Frozen

from .rules import OUTCOMES, Riveted, Scale

Level = Literal["trivial", "easy", "normal", "tricky", "tough"]


class ForecastInput(Frozen, frozen=True):
    trait: Annotated[int, OptionSpec("The Trait that the GM names.", 0, 40)]
    difficulty: Annotated[Level, OptionSpec("The difficulty that the GM names.")] = "normal"
    scale: Annotated[Scale | None, OptionSpec("How long sane science would take.")] = None


class Forecast(Frozen, frozen=True):
    p_success: Fraction
    p_may_push: Fraction
    stand: dict[str, Fraction]
    push: dict[str, Fraction]
    mean_features: Fraction
    mean_drawbacks: Fraction
    time: str | None


def compute_forecast(rules: Riveted, inputs: ForecastInput) -> Forecast:
    """Return the probability of each outcome, both for standing and for always pushing."""
    p_success = rules.compute_success_probability(
        inputs.trait, getattr(rules.difficulty, inputs.difficulty)
    )
    stand = dict.fromkeys(OUTCOMES, Fraction())
    push = dict(stand)
    p_may_push = Fraction()
    for successes in range(rules.ROLLS + 1):
        probability = (
            comb(rules.ROLLS, successes)
            * p_success**successes
            * (1 - p_success) ** (rules.ROLLS - successes)
        )
        stand[rules.get_outcome(successes)] += probability
        if rules.can_push(successes):
            p_may_push += probability
        else:
            push[rules.get_outcome(successes)] += probability
    for row in rules.list_pushes():
        push[row.outcome] += p_may_push * row.chance
    return Forecast(
        p_success=p_success,
        p_may_push=p_may_push,
        stand=stand,
        push=push,
        mean_features=rules.ROLLS * p_success,
        mean_drawbacks=rules.ROLLS * (1 - p_success),
        time=inputs.scale and rules.get_faster_scale(inputs.scale),
    )

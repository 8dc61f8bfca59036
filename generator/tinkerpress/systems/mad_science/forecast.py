"""One downtime of Mad Science: its Ideas, its Construction odds and its wages."""

from fractions import Fraction
from typing import Annotated

from msgspec import field

from tinkerpress.engine.options import OptionSpec
from tinkerpress.engine.rules import Frozen

from .rules import MadScience


class ForecastInput(Frozen, frozen=True):
    cha: Annotated[int, OptionSpec("Charisma modifier, not the score: 16 gives +2.", -20, 5)] = 0
    abhorrent: Annotated[bool, OptionSpec("The GM finds the Creation abhorrent.")] = False
    modifier: Annotated[int, OptionSpec("Any other modifier to Construction.", -20, 20)] = 0
    intelligence: Annotated[
        int, OptionSpec("Intelligence modifier, not the score: 16 gives +2.", -20, 5)
    ] = field(default=0, name="int")
    lab: Annotated[Fraction, OptionSpec("Money invested beyond setting the lab up.", 0)] = (
        Fraction()
    )
    magic_user: Annotated[bool, OptionSpec("The scientist is a Magic-User.")] = False
    tinker: Annotated[bool, OptionSpec("A Specialist with full Tinker skill.")] = False
    inspired: Annotated[bool, OptionSpec("The last Construction was Inspired.")] = False
    assistants: Annotated[int, OptionSpec("Assistants making copies.", 0, 1000)] = 0
    description_words: Annotated[int | None, OptionSpec("Words in the description.", 1, 1000)] = (
        None
    )


class Forecast(Frozen, frozen=True):
    ideas: int
    idea_parts: dict[str, int]
    modifier: int
    outcomes: dict[str, Fraction]
    drawback_words: int | None
    extra_copies: int
    wages: int
    months: int


def compute_forecast(rules: MadScience, inputs: ForecastInput) -> Forecast:
    """Return the Ideas, Construction odds and wages of one downtime."""
    parts = {
        "lab": rules.count_lab_ideas(inputs.lab),
        "class": rules.ideas.class_bonus if inputs.magic_user or inputs.tinker else 0,
        "intelligence": inputs.intelligence,
        "inspired": rules.ideas.inspired_bonus if inputs.inspired else 0,
    }
    modifier = (
        inputs.cha + inputs.modifier + (rules.construction.abhorrent if inputs.abhorrent else 0)
    )
    return Forecast(
        ideas=rules.count_ideas(sum(parts.values())),
        idea_parts=parts,
        modifier=modifier,
        outcomes=rules.compute_outcomes(modifier),
        drawback_words=inputs.description_words
        and rules.get_drawback_allowance(inputs.description_words),
        extra_copies=inputs.assistants * rules.assistants.copies * rules.months,
        wages=inputs.assistants * rules.assistants.wage * rules.months,
        months=rules.months,
    )

"""The pregenerated inventors of a system's scenario, under the campaign's rules."""

from fractions import Fraction
from typing import NamedTuple

from tinkerpress.engine.content import Character
from tinkerpress.engine.rules import Rules
from tinkerpress.engine.system import AnySystem, Line

from . import party


class PregeneratedInventor(NamedTuple):
    character: Character
    # The options that the player copies to a worksheet, and their forecast.
    numbers: list[Line]
    odds: list[Line]


def build_pregenerated_inventors(system: AnySystem, rules: Rules) -> list[PregeneratedInventor]:
    """Return the inventors of the scenario of `system`, with their odds under `rules`."""
    inventors = []
    for character in system.scenario.inventors if system.scenario else ():
        values: dict[str, object] = {**character.options}
        if character.investments:
            values["lab"] = Fraction(character.investments * rules.get_value("ideas.investment"))
        odds = party.summarize_forecast(system, rules, system.build_input(values))
        inventors.append(
            PregeneratedInventor(character, party.format_options(system, rules, values), odds)
        )
    return inventors

"""A Riveted forecast in words, and on the worksheet."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from tinkerpress.engine.system import Line, Report, Section
from tinkerpress.formatting import format_number, format_probability
from tinkerpress.i18n import gettext

from .forecast import Forecast, ForecastInput, compute_forecast
from .labels import get_difficulty_labels, get_scale_labels
from .rules import OUTCOMES, Riveted


def _suggest_improvements(
    rules: Riveted, inputs: ForecastInput, forecast: Forecast
) -> Iterator[Line]:
    """Yield the changes that would improve the odds, best first."""
    changes = {gettext("One more point of Trait"): replace(inputs, trait=inputs.trait + 1)}
    for (easier, _), (level, _) in pairwise(rules.difficulty.items()):
        if level == inputs.difficulty:
            label = gettext("An easier job ({level})", level=get_difficulty_labels()[easier])
            changes[label] = replace(inputs, difficulty=easier)
    planned = {
        name: compute_forecast(rules, change).stand["planned"] for name, change in changes.items()
    }
    for name in sorted(planned, key=planned.__getitem__, reverse=True):
        if planned[name] > forecast.stand["planned"]:
            chance = format_probability(planned[name])
            yield name, gettext("as planned rises to {chance}", chance=chance)


def _format_time(rules: Riveted, scale: str) -> str:
    return rules.add_dagger(get_scale_labels()[scale], "steps_faster")


def _format_verdict(forecast: Forecast) -> str:
    """Return the forecast in two sentences."""
    p_planned = forecast.stand["planned"]
    if p_planned >= 0.6:
        summary = gettext("Likely to work.")
    else:
        summary = gettext("A toss-up.") if p_planned >= 0.35 else gettext("Stand back.")
    chances = gettext(
        "The chance that it works as planned is {planned}, "
        "and of a Catastrophic Malfunction {catastrophe}.",
        planned=format_probability(p_planned),
        catastrophe=format_probability(forecast.stand["catastrophe"]),
    )
    return f"{summary} {chances}"


def build_report(rules: Riveted, inputs: ForecastInput, forecast: Forecast) -> Report:
    """Return the forecast in words."""
    dice = rules.format_roll(inputs.difficulty)
    rolls = [
        (
            gettext("Each roll"),
            gettext("d20 at or under {trait}, {dice}", trait=inputs.trait, dice=dice),
        ),
        (gettext("Chance of a success"), format_probability(forecast.p_success)),
        (gettext("Features, on average"), format_number(forecast.mean_features, 2)),
        (gettext("Drawbacks, on average"), format_number(forecast.mean_drawbacks, 2)),
    ]
    if forecast.time:
        rolls.append((gettext("Time"), _format_time(rules, forecast.time)))
    # Only Double or Nothing can give "better", so a row of 0% for it would mislead.
    stand_outcomes = {key: chance for key, chance in forecast.stand.items() if key != "better"}
    stand, push = (
        [(gettext(OUTCOMES[key]), format_probability(chance)) for key, chance in outcomes.items()]
        for outcomes in (stand_outcomes, forecast.push)
    )
    push_note = gettext(
        "The chance that you may is {chance}. "
        "A push is as likely to wreck the invention as to better it.",
        chance=format_probability(forecast.p_may_push),
    )
    level = get_difficulty_labels()[inputs.difficulty]
    return Report(
        gettext("Riveted: Trait {trait}, {level}", trait=inputs.trait, level=level),
        _format_verdict(forecast),
        [
            Section(gettext("The rolls"), rolls, rules.sure_failure),
            Section(gettext("If you stand"), stand),
            Section(gettext("If you go Double or Nothing whenever you may"), push, push_note),
            Section(
                gettext("What helps most"), list(_suggest_improvements(rules, inputs, forecast))
            ),
        ],
    )


def build_entries(rules: Riveted, inputs: ForecastInput, forecast: Forecast) -> dict[str, object]:
    """Return the worksheet entries, by box name."""
    return {
        "trait": inputs.trait,
        f"difficulty-{inputs.difficulty}": True,
        f"scale-{inputs.scale}": True,
        "time": forecast.time and _format_time(rules, forecast.time),
    }

"""A Mad Science forecast in words, and on the worksheet."""

from tinkerpress.engine.system import Report, Section
from tinkerpress.formatting import format_dice, format_probability, format_signed
from tinkerpress.i18n import gettext, gettext_noop, ngettext

from .forecast import Forecast, ForecastInput
from .rules import MadScience

# Each term of the sum of Ideas: its label, and the rules that it follows from.
_IDEA_PARTS = {
    "lab": (gettext_noop("Lab investment"), ("ideas.investment", "lab.cost_buys_ideas")),
    "class": (gettext_noop("Magic-User or Tinker"), ("ideas.class_bonus",)),
    "intelligence": (gettext_noop("Intelligence"), ()),
    "inspired": (gettext_noop("Inspired last time"), ("ideas.inspired_bonus",)),
}


def build_report(rules: MadScience, inputs: ForecastInput, forecast: Forecast) -> Report:
    """Return the forecast in words."""

    def compute_risk(modifier: int) -> float:
        outcomes = rules.compute_outcomes(modifier)
        return float(outcomes["mishap"] + outcomes["detested"])

    risk = compute_risk(forecast.modifier)
    if risk >= 0.5:
        verdict = gettext("Expect trouble.")
    else:
        verdict = gettext("Some risk.") if risk >= 0.2 else gettext("Safe enough.")
    chance = gettext(
        "The Creation is always finished; "
        "the chance of a mishap or a ruined reputation is {chance}.",
        chance=format_probability(risk),
    )
    research_lines = [(gettext("Everyone starts with"), rules.format_rule("ideas.base"))]
    for name, (label, keys) in _IDEA_PARTS.items():
        if part := forecast.idea_parts[name]:
            research_lines.append((gettext(label), rules.add_dagger(format_signed(part), *keys)))
    minimum = rules.format_rule("ideas.minimum")
    research_lines.append(
        (gettext("Ideas to roll (at least {minimum})", minimum=minimum), f"{forecast.ideas}")
    )
    roll_lines = [(gettext("Charisma"), format_signed(inputs.cha))]
    if inputs.abhorrent:
        roll_lines.append((gettext("Abhorrent"), rules.format_rule("construction.abhorrent")))
    if inputs.modifier:
        roll_lines.append((gettext("Other"), format_signed(inputs.modifier)))
    cost_lines = [(gettext("Time"), rules.format_rule("months", "month"))]
    if forecast.drawback_words:
        allowance = ngettext("up to {count} word", "up to {count} words", forecast.drawback_words)
        cost_lines.append((gettext("Drawbacks"), allowance))
    if inputs.assistants:
        cost_lines += [
            (gettext("Extra copies"), f"{forecast.extra_copies}"),
            (gettext("Wages"), rules.format_amount(forecast.wages)),
        ]
    changes = [
        (gettext("One more point of Charisma modifier"), compute_risk(forecast.modifier + 1))
    ]
    if inputs.abhorrent:
        reduced_risk = compute_risk(forecast.modifier - rules.construction.abhorrent)
        changes.append((gettext("A less abhorrent design"), reduced_risk))
    improvements = [
        (change, gettext("trouble falls to {chance}", chance=format_probability(new_risk)))
        for change, new_risk in sorted(changes, key=lambda change: change[1])
        if new_risk < risk
    ]
    return Report(
        gettext("Mad Science"),
        f"{verdict} {chance}",
        [
            Section(gettext("Research"), research_lines),
            Section(
                gettext("Construction roll"),
                [
                    *roll_lines,
                    (gettext("Roll"), format_dice(2, 6) + format_signed(forecast.modifier)),
                ],
            ),
            Section(
                gettext("Outcomes"),
                [
                    (f"{row.name} ({row.totals})", format_probability(forecast.outcomes[row.key]))
                    for row in rules.list_results()
                ],
            ),
            Section(
                gettext("Time and cost"),
                cost_lines,
                gettext("Patrons, secret deals or the public pay for the Creation."),
            ),
            Section(gettext("What helps most"), improvements),
        ],
    )


def build_idea_entries(
    rules: MadScience, inputs: ForecastInput, forecast: Forecast
) -> dict[str, object]:
    """Return the worksheet's sum of Ideas, by the name of the box."""
    parts = {f"ideas-{key}": format_signed(part) for key, part in forecast.idea_parts.items()}
    return {**parts, "ideas": forecast.ideas, "invested": rules.format_amount(inputs.lab)}


def build_entries(
    rules: MadScience, inputs: ForecastInput, forecast: Forecast
) -> dict[str, object]:
    """Return the worksheet entries, by box name."""
    entries: dict[str, object] = {
        "charisma": format_signed(inputs.cha + inputs.modifier),
        "abhorrent": rules.format_rule("construction.abhorrent")
        if inputs.abhorrent
        else format_signed(0),
    }
    # If only Charisma was given, the player fills in the Idea count.
    if inputs.lab or any(forecast.idea_parts.values()):
        entries |= build_idea_entries(rules, inputs, forecast)
    if inputs.assistants:
        entries |= {
            "assistants": inputs.assistants,
            "copies": forecast.extra_copies,
            "wages": rules.format_amount(forecast.wages),
        }
    return entries

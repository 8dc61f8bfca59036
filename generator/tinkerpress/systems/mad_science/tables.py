"""The Mad Science tables."""

from collections.abc import Iterator

from tinkerpress.engine.system import Line
from tinkerpress.engine.tables import Chart, Column, Row, Table, build_modifier_column
from tinkerpress.formatting import format_count, format_probability
from tinkerpress.i18n import gettext

from .forecast import ForecastInput, compute_forecast
from .rules import MadScience


def build_tables(rules: MadScience) -> list[Table]:
    """Return every table of the system, for these rules."""
    modifiers = {f"at{modifier:+}": modifier for modifier in range(-3, 5)}
    results = rules.list_results()

    def build_idea_rows() -> Iterator[Row]:
        for invested in (rules.ideas.investment * steps for steps in (0, 1, 2, 3, 4, 6, 8, 10)):
            bought = rules.count_lab_ideas(invested)
            counts = {
                key: rules.count_ideas(bought + modifier) for key, modifier in modifiers.items()
            }
            yield {"invested": invested, **counts}

    def build_assistant_rows() -> Iterator[Row]:
        for count in (1, 2, 3, 5, 10):
            forecast = compute_forecast(rules, ForecastInput(assistants=count))
            yield {
                "assistants": count,
                "copies": forecast.extra_copies,
                "wages": forecast.wages,
                "minding": count * rules.assistants.minding_wage,
            }

    return [
        Table(
            "results",
            gettext("The Construction roll"),
            [
                Column(gettext("Total"), key="totals"),
                Column(gettext("Result"), key="name"),
                Column(gettext("What happens"), key="effect"),
            ],
            lambda: [row._asdict() for row in results],
            is_stored=False,
        ),
        Table(
            "construction",
            gettext("Construction outcomes by net modifier"),
            [
                Column(gettext("Modifier"), "signed", key="modifier"),
                *(Column(row.name, "chance", key=row.key) for row in results),
            ],
            lambda: [{"modifier": net, **rules.compute_outcomes(net)} for net in range(-5, 6)],
            gettext(
                "The net modifier is your Charisma modifier, with {modifier} if the Creation is "
                "abhorrent.",
                modifier=rules.format_rule("construction.abhorrent"),
            ),
            Chart("shares", [row.key for row in results]),
        ),
        Table(
            "ideas",
            gettext("Ideas by lab, class and Intelligence"),
            [
                Column(gettext("Invested"), "money", key="invested"),
                *(
                    build_modifier_column(modifier, "number", key)
                    for key, modifier in modifiers.items()
                ),
            ],
            build_idea_rows,
            gettext(
                "For the column, add up your Intelligence modifier, {class_bonus} for a "
                "Magic-User or Tinker, and {inspired_bonus} if you were Inspired. "
                "The row is the money invested beyond setting the lab up.",
                class_bonus=rules.format_rule("ideas.class_bonus"),
                inspired_bonus=rules.format_rule("ideas.inspired_bonus"),
            ),
        ),
        Table(
            "assistants",
            gettext("What assistants cost"),
            [
                Column(gettext("Assistants"), "number", key="assistants"),
                Column(gettext("Extra copies"), "number", key="copies"),
                Column(gettext("Wages for a downtime"), "money", key="wages"),
                Column(gettext("A month minding the lab"), "money", key="minding"),
            ],
            build_assistant_rows,
        ),
    ]


def compute_reference_metrics(rules: MadScience) -> Iterator[Line]:
    """Yield sample figures that depend on rules which no table shows."""
    forecast = compute_forecast(rules, ForecastInput(abhorrent=True))
    for row in rules.list_results():
        yield (
            gettext(
                "Chance of “{result}” for an abhorrent Creation at Charisma +0", result=row.name
            ),
            format_probability(forecast.outcomes[row.key]),
        )
    yield gettext("Ideas in a bare lab"), f"{compute_forecast(rules, ForecastInput()).ideas}"
    yield (
        gettext("Ideas for a Magic-User"),
        f"{compute_forecast(rules, ForecastInput(magic_user=True)).ideas}",
    )
    yield (
        gettext("Ideas when Inspired"),
        f"{compute_forecast(rules, ForecastInput(inspired=True)).ideas}",
    )
    yield (
        gettext("Ideas bought by investing {amount}", amount=rules.format_amount(5000)),
        f"{rules.count_lab_ideas(5000)}",
    )
    total_cost = rules.lab.cost + compute_forecast(rules, ForecastInput(assistants=2)).wages
    yield (
        gettext("A new lab and its first Creation, with two assistants"),
        rules.format_amount(total_cost),
    )
    yield (
        gettext("Months to set up a lab and finish a Creation"),
        f"{rules.lab.months + rules.months}",
    )
    yield (
        gettext("Drawbacks for a 10-word description"),
        format_count(rules.get_drawback_allowance(10), "word"),
    )

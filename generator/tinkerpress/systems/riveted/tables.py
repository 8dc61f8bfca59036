"""The Riveted tables."""

from collections.abc import Iterator
from functools import partial
from typing import get_args

from tinkerpress.engine.system import Line
from tinkerpress.engine.tables import Chart, Column, Row, Table
from tinkerpress.formatting import format_number
from tinkerpress.i18n import gettext

from .forecast import ForecastInput, Level, compute_forecast
from .rules import Riveted

LEVELS: tuple[Level, ...] = get_args(Level)


def build_tables(rules: Riveted) -> list[Table]:
    """Return every table of the system, for these rules."""
    trait_column = Column(gettext("Trait"), "number", key="trait")
    push = [
        Column(gettext("Push: better"), "chance", key="push_better"),
        Column(gettext("Push: planned"), "chance", key="push_planned"),
        Column(gettext("Push: different"), "chance", key="push_different"),
        Column(gettext("Push: malfunction"), "chance", key="push_catastrophe"),
    ]
    stand = [
        Column(gettext("Stand: planned"), "chance", key="stand_planned"),
        Column(gettext("Stand: different"), "chance", key="stand_different"),
        Column(gettext("Stand: malfunction"), "chance", key="stand_catastrophe"),
    ]

    def build_outcome_rows(level: Level) -> Iterator[Row]:
        for trait in range(1, 21):
            forecast = compute_forecast(rules, ForecastInput(trait, level))
            yield {
                "trait": trait,
                **{f"stand_{key}": chance for key, chance in forecast.stand.items()},
                **{f"push_{key}": chance for key, chance in forecast.push.items()},
            }

    def build_planned_rows() -> Iterator[Row]:
        for trait in range(6, 20, 2):
            forecasts = {
                level: compute_forecast(rules, ForecastInput(trait, level)) for level in LEVELS
            }
            yield {"trait": trait, **{level: forecasts[level].stand["planned"] for level in LEVELS}}

    return [
        Table(
            "difficulty",
            gettext("Difficulty"),
            [
                Column(gettext("Difficulty"), key="difficulty"),
                Column(gettext("Each roll uses"), key="roll"),
            ],
            lambda: [
                {"difficulty": rules.get_label(level), "roll": rules.format_roll(level)}
                for level in LEVELS
            ],
            is_stored=False,
        ),
        Table(
            "decisive",
            gettext("The decisive rolls"),
            [
                Column(gettext("Successes"), "number", key="successes"),
                Column(gettext("The main function"), key="verdict"),
            ],
            lambda: [
                {"successes": count, "verdict": rules.get_verdict(count)}
                for count in range(rules.ROLLS, -1, -1)
            ],
            is_stored=False,
        ),
        Table(
            "double-or-nothing",
            gettext("Double or Nothing"),
            [
                Column(gettext("Two dice"), key="dice"),
                Column(gettext("Result"), key="result"),
                Column(gettext("Chance"), "chance", key="chance"),
            ],
            lambda: [row._asdict() for row in rules.list_pushes()],
            is_stored=False,
        ),
        Table(
            "planned",
            gettext("The chance that it works as planned"),
            [
                trait_column,
                *(Column(rules.get_label(level), "chance", key=level) for level in LEVELS),
            ],
            build_planned_rows,
            gettext("If you do not go Double or Nothing."),
        ),
        *(
            Table(
                level,
                gettext("Outcomes at {difficulty} difficulty", difficulty=rules.get_label(level)),
                [trait_column, *stand, *push],
                partial(build_outcome_rows, level),
                gettext(
                    "To stand is to keep what the decisive rolls gave. To push is to go Double or "
                    "Nothing whenever you may."
                ),
                Chart("shares", [column.key for column in stand]) if level == "normal" else None,
            )
            for level in LEVELS
        ),
    ]


def compute_reference_metrics(rules: Riveted) -> Iterator[Line]:
    """Yield sample figures that depend on rules which no table shows."""
    yield (
        gettext("A project of Centuries takes"),
        rules.scale_labels[rules.get_faster_scale("centuries")],
    )
    yield (
        gettext("Features that the average push adds"),
        format_number(rules.average_push["features"], 2),
    )
    yield (
        gettext("Drawbacks that the average push adds"),
        format_number(rules.average_push["drawbacks"], 2),
    )

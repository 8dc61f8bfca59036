"""Reference inventions, which show the effect of house rules that change no table."""

from collections.abc import Iterator
from fractions import Fraction

from msgspec.structs import replace

from tinkerpress.engine.system import Line
from tinkerpress.formatting import format_days, format_hours, format_number, format_probability
from tinkerpress.i18n import gettext, pgettext

from .bugs import forecast_bugs
from .forecast import forecast_production
from .project import ForecastInput, build_project
from .rules import LEVELS, Gurps, Level
from .run import build_run


def _describe_item(level: Level) -> str:
    return {
        "simple": gettext("a Simple item"),
        "average": gettext("an Average item"),
        "complex": gettext("a Complex item"),
        "amazing": gettext("an Amazing item"),
    }[level]


def compute_reference_metrics(rules: Gurps) -> Iterator[Line]:
    """Yield the name and the formatted value of each reference figure."""
    # Inventors whose targets are 10 under the standard rules.
    examples = zip(LEVELS, (16, 20, 24, 32), (50, 2000, 100_000, 2_000_000), strict=True)
    ordinary = {
        level: ForecastInput(skill, Fraction(price), level) for level, skill, price in examples
    }
    average = ordinary["average"]
    gadget = replace(average, skill=14, gadgeteer=True)
    cases = [
        *(("", inputs) for inputs in ordinary.values()),
        *(("", replace(average, skill=skill)) for skill in (13, 14, 25, 26)),
        *(
            (
                pgettext("after “at skill 14,”", "for a Gadgeteer"),
                replace(inputs, skill=14, gadgeteer=True),
            )
            for inputs in ordinary.values()
        ),
        *(
            (
                pgettext("after “at skill 14,”", "for a Gadgeteer two TLs ahead"),
                replace(inputs, skill=26, gadgeteer=True, tl_above=2),
            )
            for inputs in ordinary.values()
        ),
        (
            pgettext("after “at skill 14,”", "for a Gadgeteer, in new technology"),
            replace(gadget, new_technology=True),
        ),
        (
            pgettext("after “at skill 14,”", "for a Gadgeteer, as a Complexity 5 program"),
            replace(gadget, program=5),
        ),
        (pgettext("after “at skill 14,”", "for a Quick Gadgeteer"), replace(gadget, quick=True)),
        (
            pgettext("after “at skill 14,”", "with a working model"),
            replace(average, skill=15, working_model=True),
        ),
        (pgettext("after “at skill 14,”", "known to exist"), replace(average, exists=True)),
        (
            pgettext("after “at skill 14,”", "in new technology"),
            replace(average, new_technology=True),
        ),
        (pgettext("after “at skill 14,”", "one TL higher"), replace(average, higher_tl=True)),
        (
            pgettext("after “at skill 14,”", "with Weird Science"),
            replace(average, skill=15, weird_science=True),
        ),
        (
            pgettext("after “at skill 14,”", "as a Complexity 5 program"),
            replace(average, program=5),
        ),
        (pgettext("after “at skill 14,”", "with two assistants"), replace(average, assistants=2)),
        (pgettext("after “at skill 14,”", "with six assistants"), replace(average, assistants=6)),
        (
            pgettext("after “at skill 14,”", "in a reused lab"),
            replace(average, leftover_facilities=True),
        ),
    ]
    for qualifier, inputs in cases:
        project = build_project(rules, inputs)
        values = {"item": _describe_item(project.complexity), "skill": inputs.skill}
        cost = gettext("Expected cost of inventing {item} at skill {skill}", **values)
        time = gettext("Expected time for inventing {item} at skill {skill}", **values)
        suffix = f", {qualifier}" if qualifier else ""
        run = build_run(rules, project)
        yield cost + suffix, rules.format_amount(run.mean_cost) if run else gettext("no roll")
        yield time + suffix, format_days(run.mean_days) if run else gettext("no roll")
    for rating in range(1, 11):
        project = build_project(rules, ForecastInput(1, program=rating))
        yield (
            gettext("Facilities for a Complexity {rating} program", rating=rating),
            rules.format_amount(project.expenses.facilities),
        )
    bugs = forecast_bugs(rules, 10, rules.get_test_target(12))
    yield gettext("Chance of a major bug at Prototype target 10"), format_probability(bugs.p_major)
    for level in LEVELS:
        interval = rules.get_test_days(rules.get_complexity(level))
        testing = (
            gettext("no roll")
            if bugs.mean_tests is None
            else format_days(bugs.mean_tests * interval)
        )
        yield (
            gettext("Expected time to test {item} built at target 10", item=_describe_item(level)),
            testing,
        )
    production = forecast_production(rules, build_project(rules, average))
    yield (
        gettext("Copies for a line to pay back"),
        format_number(production.break_even) if production.break_even else gettext("never"),
    )
    by_hand = f"{rules.format_amount(production.parts)}, {format_days(production.mean_days)}"
    yield gettext("Parts and time to copy an Average item by hand"), by_hand
    line_time = format_hours(production.line_mean_hours, rules.production.line_day)
    on_a_line = f"{rules.format_amount(production.line_parts)}, {line_time}"
    yield gettext("Parts and time to copy an Average item on a line"), on_a_line

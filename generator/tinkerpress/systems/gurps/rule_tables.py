"""The GURPS tables that set out the rules."""

from collections.abc import Callable, Iterator
from functools import partial

from tinkerpress.engine.tables import Column, Kind, Row, Table
from tinkerpress.formatting import (
    capitalize_first,
    format_number,
    format_range,
    format_signed,
)
from tinkerpress.i18n import gettext

from .labels import get_level_labels
from .project import ForecastInput, build_project
from .rules import LEVELS, QUALITIES, Gurps, Level

_SHOWN_TLS = range(1, 5)


def build_level_columns(kind: Kind = "text") -> list[Column]:
    """Return a column of `kind` for each complexity."""
    return [Column(label, kind, level) for level, label in get_level_labels().items()]


def _build_level_row(label: str, format_cell: Callable[[Level], str]) -> Row:
    """Return a row called `label`, with a cell for each complexity."""
    return {"rule": label} | {level: format_cell(level) for level in LEVELS}


def _build_setting_row(rules: Gurps, label: str, name: str) -> Row:
    """Return a row that shows the setting `name` of each complexity."""
    return _build_level_row(label, lambda level: rules.format_rule(f"complexity.{level}.{name}"))


def _format_guide(rules: Gurps, name: str, level: Level) -> str:
    """Return the skills, prices or ratings that go with a complexity; `name` is their setting."""
    keys = [f"complexity.{bounded}.{name}" for bounded in LEVELS[:-1]]
    index = LEVELS.index(level)
    if name == "price_up_to":
        return rules.format_rule(keys[index]) if keys[index:] else gettext("No limit")
    low = rules.get_value(keys[index - 1]) + 1 if index else None
    high = rules.get_value(keys[index]) if keys[index:] else None
    return rules.add_dagger(format_range(low, high), *keys[max(0, index - 1) : index + 1])


def _build_complexity_rows(rules: Gurps) -> Iterator[Row]:
    """Yield what each complexity means for an inventor who is no Gadgeteer."""
    yield _build_level_row(
        gettext("Guide: skill it calls for"), partial(_format_guide, rules, "skill_up_to")
    )
    yield _build_level_row(
        gettext("Guide: retail price up to"), partial(_format_guide, rules, "price_up_to")
    )
    yield _build_level_row(
        gettext("A program’s rating"), partial(_format_guide, rules, "program_up_to")
    )
    yield _build_setting_row(rules, gettext("Modifier"), "modifier")
    yield _build_level_row(gettext("Time per attempt"), rules.format_attempt_time)
    yield _build_setting_row(rules, gettext("Facilities"), "facilities")
    yield _build_level_row(gettext("Time per test"), rules.format_test_days)


def _build_gadgeteer_rows(rules: Gurps) -> Iterator[Row]:
    """Yield what differs for a Gadgeteer."""
    yield _build_setting_row(rules, gettext("Modifier"), "gadgeteer")
    yield _build_setting_row(rules, gettext("Facilities"), "facilities")
    yield _build_setting_row(rules, gettext("Plus, for each TL ahead"), "tl_facilities")


def _build_quick_rows(rules: Gurps) -> Iterator[Row]:
    """Yield what differs for a Quick Gadgeteer."""
    yield _build_level_row(
        gettext("Time per attempt"), partial(rules.format_attempt_time, quick=True)
    )
    yield _build_setting_row(rules, gettext("Scrounging roll"), "scrounging")


def _build_tl_rows(rules: Gurps) -> Iterator[Row]:
    """Yield what working ahead of their own TL does to a Gadgeteer's rolls and bills."""
    for tls in _SHOWN_TLS:
        facilities: dict[str, str] = {}
        for level in LEVELS:
            project = build_project(
                rules, ForecastInput(1, complexity=level, gadgeteer=True, tl_above=tls)
            )
            keys = (f"complexity.{level}.facilities", f"complexity.{level}.tl_facilities")
            facilities[level] = rules.add_dagger(
                rules.format_amount(project.expenses.facilities), *keys
            )
        yield {
            "tls": tls,
            "modifier": rules.add_dagger(
                format_signed(tls * rules.modifiers.higher_tl), "modifiers.higher_tl"
            ),
            "price": rules.add_dagger(
                f"×{format_number(rules.get_gadget_multiplier(tls))}", "gadgeteer.tl_growth"
            ),
            **facilities,
        }


def _build_critical_rows(rules: Gurps) -> Iterator[Row]:
    """Yield the rolls that are critical, with neighbouring targets that agree in one row."""
    rolls = rules.rolls
    for low, high in rolls.critical_ranges:
        success = rolls.format_totals(low, "critical success")
        failure = rolls.format_totals(low, "critical failure")
        yield {
            "target": format_range(low, high),
            "success": rules.add_dagger(success, *rolls.CRITICAL_SUCCESS),
            "failure": rules.add_dagger(failure, *rolls.CRITICAL_FAILURE),
        }


def _build_bug_rows(rules: Gurps) -> Iterator[Row]:
    """Yield the dice for bugs, by how well the Prototype roll went."""
    for quality in QUALITIES:
        yield {
            "roll": rules.format_quality(quality),
            "inventor": capitalize_first(rules.get_bug_dice(quality).text),
            "gadgeteer": capitalize_first(rules.get_bug_dice(quality, gadgeteer=True).text),
        }


def build_rule_tables(rules: Gurps) -> list[Table]:
    """Return the tables that hold no odds, and so are not stored."""
    levels = [Column(gettext("Complexity"), "text", "rule"), *build_level_columns()]
    ahead = [
        Column(gettext("TLs ahead"), "number", "tls"),
        Column(gettext("Modifier"), "number", "modifier"),
        Column(gettext("Price"), "number", "price"),
        *(
            Column(
                gettext("{complexity} facilities", complexity=rules.get_level_label(level)),
                "number",
                level,
                group="facilities",
            )
            for level in LEVELS
        ),
    ]
    criticals = [
        Column(gettext("Target"), "text", "target"),
        Column(gettext("Critical success"), "text", "success"),
        Column(gettext("Critical failure"), "text", "failure"),
    ]
    bugs = [
        Column(gettext("Prototype roll"), "text", "roll"),
        Column(gettext("Bugs"), "text", "inventor"),
        Column(gettext("For a Gadgeteer"), "text", "gadgeteer"),
    ]
    specs = (
        ("complexity", gettext("The four complexities"), levels, _build_complexity_rows),
        ("gadgeteers", gettext("Complexity for a Gadgeteer"), levels, _build_gadgeteer_rows),
        (
            "quick-gadgeteers",
            gettext("Complexity for a Quick Gadgeteer"),
            levels,
            _build_quick_rows,
        ),
        ("tls-ahead", gettext("A Gadgeteer ahead of the times"), ahead, _build_tl_rows),
        ("criticals", gettext("Critical rolls on 3d6"), criticals, _build_critical_rows),
        ("bug-dice", gettext("Bugs in the prototype"), bugs, _build_bug_rows),
    )
    return [
        Table(name, title, columns, partial(rows, rules), is_stored=False)
        for name, title, columns, rows in specs
    ]

"""Compute the effect of one house rule, by comparing every table with and without it."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from fractions import Fraction
from math import isclose
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from tinkerpress.campaign.overrides import replace_setting
from tinkerpress.engine.rules import Rules
from tinkerpress.engine.stored_tables import get_table_rows
from tinkerpress.engine.system import AnySystem
from tinkerpress.engine.system_cache import get_system_result
from tinkerpress.engine.tables import Cell, Column, Row, Table, format_cell
from tinkerpress.i18n import cache_by_language, substitute_values

_MAX_CHANGES = 3  # per house rule


class Change(NamedTuple):
    """The name of a figure, and its formatted value before and after."""

    name: str
    before: str
    after: str


class Effect(NamedTuple):
    # The keys of other house rules without which this one contradicts the standard ones.
    required_keys: list[str]
    # The titles of all the tables that change, and a few of the figures that do.
    tables: list[str]
    changes: list[Change]


class _Baseline(NamedTuple):
    """A table under the standard rules, with its rows keyed by their first cell."""

    table: Table
    rows: dict[Cell, Row]


@cache_by_language
def _get_baselines(system: AnySystem, standard: Rules) -> dict[str, _Baseline]:
    """Return every table of the system under `standard`, by its id."""
    baselines = {}
    for table in system.build_tables(standard):
        rows: dict[Cell, Row] = {
            row[table.keys[0]]: row for row in get_table_rows(system, standard, table)
        }
        baselines[table.id] = _Baseline(table, rows)
    return baselines


def _apply_house_rule(standard: Rules, rules: Rules, key: str) -> tuple[Rules, list[str]]:
    """Return `standard` with the house rule `key`, and the keys of those that it requires."""
    trial, applied, pending = standard, [], [key]
    while pending:
        for name in pending:
            trial = replace_setting(trial, tuple(name.split(".")), rules.get_value(name))
        applied += pending
        clashing = {name for names, _ in trial.find_conflicts() for name in names}
        pending = sorted(clashing & rules.changed - set(applied))
    return trial, applied[1:]


def _are_equal(a: Cell, b: Cell) -> bool:
    """Return whether two cells are equal, to the precision of a stored table."""
    if a is None or b is None or isinstance(a, str) or isinstance(b, str):
        return a == b
    return isclose(a, b, rel_tol=1e-8)


def differs_from_standard(system: AnySystem, table: Table, rows: Sequence[Row]) -> bool:
    """Return whether `table` with `rows` differs from the table under the standard rules."""
    before = _get_baselines(system, system.standard_rules)[table.id]
    shape = (list(table.columns), table.hours_per_day, len(rows))
    if shape != (list(before.table.columns), before.table.hours_per_day, len(before.rows)):
        return True
    pairs = zip(before.rows.values(), rows, strict=True)
    return not all(_are_equal(old[key], new[key]) for old, new in pairs for key in table.keys)


def _describe_cell(system: AnySystem, table: Table, row: str, column: Column) -> str:
    """Return a description of the cell at `row` and `column` of a stored table."""
    key, names = f"{table.id}.{column.key}", system.figure_names
    template = next(names[pattern] for pattern in names if fnmatchcase(key, pattern))
    subject = system.standard_rules.get_label(table.id.rpartition("-")[2])
    return substitute_values(template, row=row, column=column.label, table=subject)


def _compare_table(
    system: AnySystem, before: _Baseline, table: Table, rules: Rules
) -> tuple[bool, Change | None]:
    """Return whether a table changed, and the visible change nearest to its middle row."""
    first, *columns = table.columns
    # A column whose heading changed answers another question, so its cells cannot be compared.
    comparable = [column for column in columns if column in before.table.columns]
    is_changed, change, row_count = len(comparable) < len(columns), None, 0
    for row_count, row in enumerate(table.rows(), 1):
        old = before.rows.get(row[first.key])
        if old is None:
            is_changed = True
            continue
        for column in comparable:
            differs = not _are_equal(old[column.key], row[column.key])
            # A longer working day shows the same hours as fewer days.
            if not differs and table.hours_per_day == before.table.hours_per_day:
                continue
            old_text = format_cell(old[column.key], column.kind, before.table, rules)
            new_text = format_cell(row[column.key], column.kind, table, rules)
            is_changed = is_changed or differs or old_text != new_text
            # Equal hours are worth showing only as a different number of days. A table that is
            # not stored only repeats the rule.
            hours = row[column.key]
            is_in_days = isinstance(hours, int | float | Fraction) and hours >= max(
                table.hours_per_day, before.table.hours_per_day
            )
            if old_text != new_text and (differs or is_in_days) and table.is_stored:
                name = format_cell(row[first.key], first.kind, table, rules)
                change = Change(_describe_cell(system, table, name, column), old_text, new_text)
                break
        if change and row_count * 2 > len(before.rows):
            return True, change  # the rest may be slow to compute
    return is_changed or row_count != len(before.rows), change


def _compute_effect(
    system: AnySystem, standard: Rules, trial: Rules, required_keys: list[str]
) -> Effect:
    """Return what changes when the rules `trial` replace `standard`."""
    before = _get_baselines(system, standard)
    titles, changes = [], []
    for table in system.build_tables(trial):
        is_changed, change = _compare_table(system, before[table.id], table, trial)
        if is_changed:
            titles.append(table.title)
        if change:
            changes.append(change)
    old, new = (
        dict(system.compute_reference_metrics(standard)),
        dict(system.compute_reference_metrics(trial)),
    )
    samples = [Change(name, old[name], new[name]) for name in old if old[name] != new[name]]
    changes = [*samples[:1], *changes] if changes else samples
    return Effect(required_keys, titles, changes[:_MAX_CHANGES])


@cache_by_language
def get_effect(system: AnySystem, rules: Rules, key: str) -> Effect:
    """Return what the house rule `key` does to the standard rules, with the campaign's variants.

    The result is cached on disk, so editing one house rule recomputes only its effect.
    """
    standard = replace(system.standard_rules, currency=rules.currency, variants=rules.variants)
    trial, required_keys = _apply_house_rule(standard, rules, key)
    stored = get_system_result(
        system,
        ("effect", key, required_keys, standard, trial),
        lambda: msgspec.msgpack.encode(_compute_effect(system, standard, trial, required_keys)),
    )
    return msgspec.msgpack.decode(stored, type=Effect)

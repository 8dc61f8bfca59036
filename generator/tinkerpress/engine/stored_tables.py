"""Cost and odds tables as CSV: precomputed for the standard rules, and cached for house rules."""

import csv
from collections.abc import Iterable

from msgspec.structs import replace

from tinkerpress.i18n import (
    cache_by_language,
    get_catalog,
    gettext,
)
from tinkerpress.i18n.catalog import ENGLISH
lazy from tinkerpress.formats.table_rows import escape_formula, format_raw_csv, unescape_formula

from .rules import Rules
from .system import AnySystem
from .tables import Cell, Column, Table
lazy from .system_cache import get_system_result


def _format_heading(column: Column) -> str:
    """Return the CSV heading of `column`, with the unit of its raw values."""
    # A spreadsheet would read a bare label such as "+3" as a formula.
    label = column.heading.replace("−", "-")
    match column.kind:
        case "chance":
            return gettext("{label} (0 to 1)", label=label)
        case "days":
            return gettext("{label} (days)", label=label)
        case "hours":
            return gettext("{label} (hours)", label=label)
    return label


def _serialize_cell(cell: Cell) -> str:
    """Return `cell` to ten significant digits. A value below 1 is never rounded up to 1."""
    if cell is None or isinstance(cell, str):
        return escape_formula(cell or "")
    if cell == int(cell):
        return str(int(cell))
    text = f"{float(cell):.10g}" if cell < 1e9 else f"{float(cell):.2f}"
    return "0.9999999999" if text == "1" and cell < 1 else text


def _parse_cell(text: str, kind: str) -> Cell:
    if kind == "text" or not text:
        return unescape_formula(text) or None
    return int(text) if text.lstrip("-").isdigit() else float(text)


def _format_table_csv(table: Table, rows: Iterable[Iterable[str]]) -> str:
    """Return the headings of `table` and the serialized `rows` as CSV."""
    headings = (escape_formula(_format_heading(column)) for column in table.columns)
    return format_raw_csv([headings, *rows])


@cache_by_language
def compute_table_csv(system: AnySystem, rules: Rules, table_id: str) -> str:
    """Compute the table `table_id` under `rules`, and return it as CSV."""
    (table,) = (table for table in system.build_tables(rules) if table.id == table_id)
    rows = (map(_serialize_cell, row.values()) for row in table.compute_cells())
    return _format_table_csv(table, rows)


def compute_table_files(system: AnySystem, rules: Rules) -> dict[str, bytes]:
    """Compute every stored table of `system`, and return the CSV files by relative path."""
    return {
        f"{system.id}/tables/{table.id}.csv": compute_table_csv(system, rules, table.id).encode()
        for table in system.build_tables(rules)
        if table.is_stored
    }


def get_table_csv(system: AnySystem, rules: Rules, table: Table) -> str:
    """Return `table` as CSV: the precomputed one if it is valid for `rules`, or a cached one."""
    standard, rules = system.standard_rules, replace(rules, house_rules=())
    is_standard = replace(rules, currency=standard.currency) == standard
    if is_standard and (stored := system.read_stored_table(table.id)):
        if get_catalog() is ENGLISH:
            return stored
        if all(column.kind != "text" for column in table.columns):
            return _format_table_csv(table, csv.reader(stored.splitlines()[1:]))
    key = ("table", table.id, rules)
    return get_system_result(
        system, key, lambda: compute_table_csv(system, rules, table.id).encode()
    ).decode()


def get_table_rows(system: AnySystem, rules: Rules, table: Table) -> list[dict[str, Cell]]:
    """Return the unformatted cells of each row of `table`, by column key."""
    if not table.is_stored:
        return table.compute_cells()
    _, *rows = csv.reader(get_table_csv(system, rules, table).splitlines())
    return [
        {c.key: _parse_cell(text, c.kind) for text, c in zip(row, table.columns, strict=True)}
        for row in rows
    ]

"""Read the [values.ID] tables, each of which gives a label to a formula or to a lookup table."""

import ast
import re
from collections.abc import Collection, Sequence

from .definition import MAX_TABLE_ENTRIES, Value
from .expressions import MAX_CONSTANT, NamedValue
from .source import TableReader

_EXPECTED_TABLE = "a table such as { 1 = 15, 5 = 20, 10 = 27 }"


def _read_entries(table: TableReader) -> list[tuple[int, int | float]]:
    """Return the (threshold, number) pairs of the key "table", in ascending order."""
    reader, entries = table.read_table("table", _EXPECTED_TABLE), dict[int, int | float]()
    if not 0 < len(reader.values) <= MAX_TABLE_ENTRIES:
        table.report_value("table", f"{_EXPECTED_TABLE}, with 1 to {MAX_TABLE_ENTRIES} entries")
        return []
    for key, number in reader.values.items():
        if not re.fullmatch(r"-?[0-9]{1,12}", key) or int(key) in entries:
            hint = "For a range such as 5-9, write only its first number."
            reader.report_error(key, f"{key} is not a whole number, or is repeated.", hint)
        elif type(number) in (int, float) and abs(number) <= MAX_CONSTANT:
            entries[int(key)] = number
        else:
            reader.report_value(key, f"a number of up to {MAX_CONSTANT:,}, with no quotes")
    return sorted(entries.items())


def _build_search_tree(key: ast.expr, entries: Sequence[tuple[int, int | float]]) -> ast.expr:
    """Return a binary search of `entries` for `key`, which every back end can compile."""
    if not (middle := len(entries) // 2):
        return ast.Constant(entries[0][1])
    return ast.IfExp(
        ast.Compare(key, [ast.Lt()], [ast.Constant(entries[middle][0])]),
        _build_search_tree(key, entries[:middle]),
        _build_search_tree(key, entries[middle:]),
    )


def read_value(table: TableReader, names: Collection[str]) -> Value:
    """Return the value in `table`, whose formula may use `names`. An invalid one evaluates to 1."""
    has_table = "table" in table.values or "by" in table.values
    formula_key = "by" if has_table else "formula"
    table.reject_unknown_keys(("label", "by", "table") if has_table else ("label", "formula"))
    label = table.read_required_label("label")
    if formula_key not in table.values:
        table.report_value(formula_key, 'an expression in quotes, such as "level + 2"')
    formula = table.read_formula(formula_key, names, allows_fractions=not has_table)
    node = formula.expression.node if formula else ast.Constant(1)
    entries = _read_entries(table) if has_table else []
    operand = _build_search_tree(node, entries) if entries else node
    return Value(label, NamedValue(label, operand), node, tuple(entries))

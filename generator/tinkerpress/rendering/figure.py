"""A table as templates see it: rows with named fields, as text and as plain values."""

from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import NamedTuple

from msgspec.structs import replace

from tinkerpress.engine.rules import Rules
from tinkerpress.engine.stored_tables import get_table_rows
from tinkerpress.engine.system import AnySystem
from tinkerpress.engine.tables import Cell, Column, Table, format_cell
from tinkerpress.formatting import (
    lowercase_label,
)
from tinkerpress.i18n import gettext

from . import charts
from .effects import differs_from_standard

_MAX_INLINE_CURRENCY_LENGTH = 2  # a longer currency is named once under a table, not in every cell
_LONG_TABLE_ROWS, _NARROW_TABLE_COLUMNS = 24, 3


class Figure(NamedTuple):
    """A computed table. A row is identified by its first cell: a target, a DC, a modifier."""

    table: Table
    columns: dict[str, Column]
    # Each row twice: as raw values, and formatted.
    values: list[dict[str, Cell]]
    rows: list[dict[str, str]]
    plot: charts.Plot | None
    # The path of its CSV file on the site.
    csv: str
    # Whether house rules make it differ from the standard table.
    is_changed: bool

    @property
    def first_column(self) -> Column:
        """The column of row headings."""
        return next(iter(self.columns.values()))

    @property
    def other_columns(self) -> list[Column]:
        """The remaining columns."""
        return list(self.columns.values())[1:]

    @property
    def is_wide(self) -> bool:
        """Whether it needs the whole width of a page."""
        return len(self.columns) > 5 or bool(self.plot) or len(self.rows) > _LONG_TABLE_ROWS

    @property
    def is_long(self) -> bool:
        """Whether it may have to break between pages."""
        return len(self.rows) > (
            _LONG_TABLE_ROWS
            if len(self.columns) <= _NARROW_TABLE_COLUMNS
            else _LONG_TABLE_ROWS // 2
        )

    @property
    def is_foldable(self) -> bool:
        """Whether it is long and narrow enough to set as short tables side by side."""
        return len(self.rows) > _LONG_TABLE_ROWS and len(self.columns) <= _NARROW_TABLE_COLUMNS

    def split(self, parts: int) -> list[Figure]:
        """Split the rows among `parts` figures, the longer ones first."""
        ends = [-(-len(self.rows) * n // parts) for n in range(parts + 1)]
        return [
            self._replace(values=self.values[start:end], rows=self.rows[start:end], plot=None)
            for start, end in pairwise(ends)
        ]

    def _estimate_width(self, column: Column) -> int:
        """Return the least width of `column` in characters, with padding. Only text wraps."""
        cells = [row[column.key] for row in self.rows]
        if column.kind == "text":
            cells = [word for cell in cells for word in cell.split()]
        return max(map(len, [*column.label.split(), *cells]), default=0) + 1

    def split_columns(self, max_width: int) -> list[Figure]:
        """Split the columns evenly among the fewest figures of up to `max_width` characters.

        Each figure repeats the first column.
        """
        widths = {key: self._estimate_width(column) for key, column in self.columns.items()}
        first, *others = self.columns
        groups = [others]
        while len(groups) < len(others) and any(
            sum(widths[key] for key in (first, *group)) > max_width for group in groups
        ):
            count = len(groups) + 1
            ends = [-(-len(others) * n // count) for n in range(count + 1)]
            groups = [others[start:end] for start, end in pairwise(ends)]
        return [self.select(columns=(first, *group)) for group in groups]

    def find_row(self, name: Cell) -> int:
        """Return the index of the row that starts with `name`."""
        return [row[self.table.keys[0]] for row in self.values].index(name)

    def get_row(self, name: Cell) -> dict[str, str]:
        """Return the text of the row that starts with `name`."""
        return self.rows[self.find_row(name)]

    def group_equal_rows(self) -> list[tuple[Cell, Cell, dict[str, str]]]:
        """Return the first name, last name and text of each run of rows with equal text."""
        key, groups = self.table.keys[0], []
        rows = zip(self.values, self.rows, strict=True)
        for _, group in groupby(
            rows, lambda row: [row[1][other.key] for other in self.other_columns]
        ):
            values, texts = zip(*group, strict=True)
            groups.append((values[0][key], values[-1][key], texts[0]))
        return groups

    def select(self, rows: Iterable[Cell] | None = None, columns: Iterable[str] = ()) -> Figure:
        """Return the figure restricted to `rows` and `columns`."""
        selected = None if rows is None else set(rows)
        first = self.table.keys[0]
        indexes = [
            n for n, row in enumerate(self.values) if selected is None or row[first] in selected
        ]
        return self._replace(
            columns={key: self.columns[key] for key in columns} or self.columns,
            values=[self.values[n] for n in indexes],
            rows=[self.rows[n] for n in indexes],
            plot=None,
        )


def _layout_chart(
    table: Table, values: list[dict[str, Cell]], rows: list[dict[str, str]], rules: Rules
) -> charts.Plot | None:
    """Return the table's chart, if it has one."""
    if table.chart is None:
        return None
    columns = [table.columns[table.keys.index(key)] for key in table.chart.columns]
    series = [column.label for column in columns]
    numbers = [[float(row[column.key] or 0) for column in columns] for row in values]
    row_noun = lowercase_label(table.columns[0].label)
    labels = [row[table.keys[0]] for row in rows]
    texts = [[row[column.key] for column in columns] for row in rows]
    description = charts.describe_chart(series, row_noun, labels, texts)
    if table.chart.style == "bars":
        lengths, ends = [row[0] for row in numbers], [row[0] for row in texts]
        plot = charts.layout_bar_chart(lengths, labels, ends, f"{series[0]}.")
        return plot._replace(description=description)
    if table.chart.style == "shares":
        return charts.layout_share_chart(numbers, labels, series, row_noun)._replace(
            description=description
        )
    kind = columns[0].kind
    # Round figures on the axis: hours stay hours.
    axis = table._replace(hours_per_day=10**18)
    plot = charts.layout_line_chart(
        numbers, labels, series, row_noun, lambda v: format_cell(v, kind, axis, rules)
    )
    return plot._replace(description=description)


class ShortCurrencyRules(NamedTuple):
    """Rules whose amounts leave out a long currency, and the sentence that then names it."""

    rules: Rules
    note: str = ""


def shorten_currency(rules: Rules) -> ShortCurrencyRules:
    """Return the rules with a long currency name left out, as in a table."""
    unit = rules.currency.replace("#", "").strip()
    if len(unit) <= _MAX_INLINE_CURRENCY_LENGTH:
        return ShortCurrencyRules(rules)
    return ShortCurrencyRules(
        replace(rules, currency="#"), gettext("Amounts are in {currency}.", currency=unit)
    )


def build_figure(system: AnySystem, rules: Rules, table: Table) -> Figure:
    """Compute and format `table` under `rules`."""
    values = get_table_rows(system, rules, table)
    may_differ = table.is_stored and bool(rules.changed)
    if any(column.kind == "money" for column in table.columns):
        rules, note = shorten_currency(rules)
        table = table._replace(note=f"{table.note} {note}".strip())
    columns = dict(zip(table.keys, table.columns, strict=True))
    rows = [
        {key: format_cell(row[key], c.kind, table, rules) for key, c in columns.items()}
        for row in values
    ]
    return Figure(
        table,
        columns,
        values,
        rows,
        _layout_chart(table, values, rows, rules),
        csv=f"tables/{system.id}-{table.id}.csv" if table.is_stored else "",
        is_changed=may_differ and differs_from_standard(system, table, values),
    )

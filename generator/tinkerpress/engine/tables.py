"""Table definitions, and the formatting of their cells."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from tinkerpress import formatting
from tinkerpress.i18n import gettext

from .rules import Rules

Cell = str | int | float | Fraction | None
# A row has a cell for each column, by the column's key.
Row = Mapping[str, Cell]
Kind = Literal["text", "number", "signed", "chance", "money", "days", "hours"]


class Column(NamedTuple):
    label: str
    kind: Kind = "text"
    key: str = ""
    # Replacements for `label`, if not empty: away from the table, in a book, and in a tight book
    # table.
    standalone_label: str = ""
    book_label: str = ""
    short_label: str = ""
    # A wide table is not split between adjacent columns with the same non-empty group.
    group: str = ""

    @property
    def heading(self) -> str:
        """The label to show away from the table."""
        return self.standalone_label or self.label


def build_modifier_column(modifier: int, kind: Kind, key: str) -> Column:
    """Return a column that is labelled with the signed `modifier`."""
    label = formatting.format_signed(modifier)
    return Column(label, kind, key, standalone_label=gettext("At {modifier}", modifier=label))


class Chart(NamedTuple):
    """A chart of `columns`.

    "shares" draws a stacked bar per row, "bars" one column as a bar per row, and "lines" a line per
    column on a log scale.
    """

    style: Literal["shares", "bars", "lines"]
    columns: Sequence[str]


class Table(NamedTuple):
    id: str
    title: str
    columns: Sequence[Column]
    rows: Callable[[], Iterable[Row]]
    note: str = ""
    chart: Chart | None = None
    # A stored table holds computed odds or costs. The others only set out the rules.
    is_stored: bool = True
    hours_per_day: int = 24  # hours in a day, for columns of hours

    @property
    def keys(self) -> list[str]:
        """The keys of the columns, in order."""
        return [column.key for column in self.columns]

    def compute_cells(self) -> list[dict[str, Cell]]:
        """Compute the rows, and return each with its cells in column order."""
        return [{key: row[key] for key in self.keys} for row in self.rows()]


def format_cell(cell: Cell, kind: Kind, table: Table, rules: Rules) -> str:
    """Return `cell` formatted as `kind`."""
    if cell is None:
        return "—"
    if isinstance(cell, str):
        return cell
    match kind:
        case "signed" if isinstance(cell, int):
            return formatting.format_signed(cell)
        case "chance":
            return formatting.format_probability(cell)
        case "money":
            return rules.format_amount(cell)
        case "days":
            return formatting.format_days(cell)
        case "hours":
            return formatting.format_hours(cell, table.hours_per_day)
    return formatting.format_number(cell, decimal_places=2 if cell < 10 else 1)

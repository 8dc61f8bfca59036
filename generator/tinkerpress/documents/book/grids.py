"""Fit a table to the page: compute its column widths, and split it if it is too wide."""

from collections.abc import Iterable, Iterator, Sequence
from math import ceil
from typing import Literal, NamedTuple

from tinkerpress.formatting import insert_no_break_spaces
from tinkerpress.i18n import gettext
from tinkerpress.pdf.document_spec import POINTS_PER_MM
from tinkerpress.pdf.text_layout import shape_text
from tinkerpress.rendering.figure import Figure

# In ems: the gap between columns, and the narrower gap that is used if it avoids a split.
_GAP, _TIGHT_GAP = 1.0, 0.55
# A table of fewer rows than this is split and never tightened.
_MIN_TIGHT_ROWS = 6
# In ems: a cell that is wider than _SENTENCE_WIDTH gets a column of at least _MIN_PROSE_WIDTH.
_MIN_PROSE_WIDTH, _SENTENCE_WIDTH = 7.5, 18
_LINE_HEIGHT, _ROW_PADDING = 1.2, 0.4
# A table is short up to the greater of these heights.
_MAX_SHORT_MM, _MAX_SHORT_EMS = 65, 20

# A short table never breaks across pages, and a tall one only in a tightened chapter.
type HeightClass = Literal["short", "tall", "long"]


class Cell(NamedTuple):
    html: str
    text: str
    is_number: bool = False
    # A cell with inline markup is measured in bold, which is the widest style.
    has_markup: bool = False
    # For a heading: a split avoids separating adjacent columns of the same non-empty group.
    group: str = ""


class TableLimits(NamedTuple):
    """The space for a table, in millimetres, and its font size in points."""

    width: float
    max_unbroken_height: float
    font_size: float

    def classify_height(self, height: float) -> HeightClass:
        if height <= max(_MAX_SHORT_MM, _MAX_SHORT_EMS * self.font_size / POINTS_PER_MM):
            return "short"
        return "tall" if height <= self.max_unbroken_height else "long"


class Grid(NamedTuple):
    """A table, or one part of a split table. The first row and the first column are headings."""

    rows: list[list[Cell]]
    # The index of each column in the whole table.
    column_indexes: list[int]
    # As percentages of the grid's width.
    widths: list[int]
    height_class: HeightClass
    is_tight: bool

    @property
    def headings(self) -> list[Cell]:
        return self.rows[0]

    @property
    def body(self) -> list[tuple[Cell, list[Cell]]]:
        """The heading and the other cells of each row after the first."""
        return [(heading, cells) for heading, *cells in self.rows[1:]]


def measure_ems(text: str, bold: bool = False) -> float:
    """Return the width of `text` in the table font, or 1 em a character if a glyph is missing."""
    line = shape_text("SourceSans3-Semibold" if bold else "SourceSans3-Regular", text)
    return line.width / 1000 if line else len(text)


def _measure_column(column: Sequence[Cell]) -> tuple[float, float]:
    """Return the width at which no word or number breaks, and that at which no body cell wraps."""
    min_width = max_width = 0.0
    for index, cell in enumerate(column):
        bold = index == 0 or cell.has_markup
        width = measure_ems(cell.text, bold)
        unbreakable = max(measure_ems(word, bold) for word in cell.text.split(" "))
        if cell.is_number and index > 0:
            unbreakable = width
        elif width > _SENTENCE_WIDTH:
            unbreakable = max(unbreakable, _MIN_PROSE_WIDTH)
        min_width, max_width = max(min_width, unbreakable), max(max_width, width if index else 0)
    return min_width, max_width


def _distribute_widths(min_widths: list[int], max_widths: list[int], gap: int) -> list[int]:
    """Divide 100% among columns, favouring those that wrap. All but the last include `gap`."""
    widths, free = list(min_widths), 100 - sum(min_widths)
    deficits = [high - low for low, high in zip(min_widths, max_widths, strict=True)]
    # The smallest deficits are met first, so that short entries stay on one line.
    for rank, index in enumerate(sorted(range(len(widths)), key=deficits.__getitem__)):
        extra = min(max(0, deficits[index]), free // (len(widths) - rank))
        widths[index] += extra
        free -= extra
    # The rest is proportional to width, which keeps a column of die rolls near its results.
    weights = [*widths[:-1], widths[-1] + gap]
    widths = [w + free * weight // sum(weights) for w, weight in zip(widths, weights, strict=True)]
    remainder = 100 - sum(widths)
    return [width + 1 if index < remainder else width for index, width in enumerate(widths)]


def _pack_columns(widths: list[int], max_width: int) -> Iterator[list[int]]:
    """Yield the column indexes in parts that fit `max_width`. Each part starts with column 0."""
    part = [0]
    for index in range(1, len(widths)):
        if len(part) > 1 and sum(widths[n] for n in (*part, index)) > max_width:
            yield part
            part = [0]
        part.append(index)
    yield part


def _estimate_height(rows: list[list[Cell]], widths: list[float]) -> float:
    """Estimate the height of `rows` in columns of `widths`, all in ems."""
    line_counts = (
        max(measure_ems(cell.text) // width + 1 for cell, width in zip(row, widths, strict=True))
        for row in rows
    )
    return sum(_LINE_HEIGHT * count + _ROW_PADDING for count in line_counts)


def _split_columns(widths: list[int], groups: list[str]) -> list[list[int]]:
    """Split the columns into the fewest parts that fit, keeping `groups` whole, then evenly."""
    greedy = list(_pack_columns(widths, 100))
    if len(greedy) == 1:
        return greedy
    splits = [list(_pack_columns(widths, max_width)) for max_width in range(1, 101)]
    for start in range(2, len(widths)):
        halves = [list(range(start)), [0, *range(start, len(widths))]]
        if all(sum(widths[n] for n in half) <= 100 for half in halves):
            splits.append(halves)

    def compute_cost(split: list[list[int]]) -> tuple[int, int]:
        broken_groups = sum(groups[part[1] - 1] == groups[part[1]] != "" for part in split[1:])
        return broken_groups, max(sum(widths[n] for n in part) for part in split)

    return min((split for split in splits if len(split) == len(greedy)), key=compute_cost)


def _build_grids(rows: list[list[Cell]], limits: TableLimits, gap: float) -> list[Grid]:
    """Return `rows` as grids that each fit `limits`, with `gap` ems between columns."""
    ems_per_percent = limits.width * POINTS_PER_MM / limits.font_size / 100
    measured = [_measure_column(column) for column in zip(*rows, strict=True)]
    # The last column has no gap after it. WeasyPrint's widths can be slightly greater than ours.
    gaps = [*[gap + 0.05] * (len(measured) - 1), 0.05]

    def convert_to_percent(widths: Iterable[float]) -> list[int]:
        pairs = zip(widths, gaps, strict=True)
        return [ceil((width + after) / ems_per_percent) for width, after in pairs]

    # A word of over half the width is broken, so that any two columns fit.
    min_widths = [min(width, 50) for width in convert_to_percent(low for low, _ in measured)]
    max_widths = convert_to_percent(high for _, high in measured)
    heading_widths = convert_to_percent(measure_ems(cell.text, bold=True) for cell in rows[0])
    if sum(unwrapped := list(map(max, max_widths, heading_widths, strict=True))) <= 100:
        max_widths = unwrapped
    grids = []
    for indexes in _split_columns(min_widths, [cell.group for cell in rows[0]]):
        part = [[row[n] for n in indexes] for row in rows]
        lows, highs = [min_widths[n] for n in indexes], [max_widths[n] for n in indexes]
        widths = _distribute_widths(lows, highs, int(gap / ems_per_percent))
        height = _estimate_height(part, [width * ems_per_percent for width in widths])
        height_class = limits.classify_height(height * limits.font_size / POINTS_PER_MM)
        grids.append(Grid(part, indexes, widths, height_class, is_tight=gap < _GAP))
    return grids


def fit_table(rows: list[list[Cell]], limits: TableLimits) -> list[Grid]:
    """Return `rows` as grids that each fit `limits`. Most tables need only one."""
    grids = _build_grids(rows, limits, _GAP)
    if len(grids) == 1 or len(rows) < _MIN_TIGHT_ROWS:
        return grids
    return min(grids, _build_grids(rows, limits, _TIGHT_GAP), key=len)


def _build_cell(text: str, is_number: bool = False, group: str = "") -> Cell:
    return Cell(insert_no_break_spaces(text), insert_no_break_spaces(text), is_number, group=group)


def build_text_cells(rows: Iterable[Iterable[object]]) -> list[list[Cell]]:
    """Convert `rows` of plain text to cells."""
    return [[_build_cell(str(text)) for text in row] for row in rows]


def merge_repeated_rows(figure: Figure) -> Figure:
    """Merge the last rows of an odds table if three or more have the same values."""
    rows, key = figure.rows, figure.first_column.key
    if not figure.table.is_stored or not rows:
        return figure
    first_repeated, _, _ = figure.group_equal_rows()[-1]
    if (start := figure.find_row(first_repeated)) >= len(rows) - 2:
        return figure
    merged = rows[-1] | {key: gettext("{low} to {high}", low=rows[start][key], high=rows[-1][key])}
    return figure._replace(rows=[*rows[:start], merged], values=figure.values[: start + 1])


def build_figure_cells(figure: Figure, use_short_labels: bool = False) -> list[list[Cell]]:
    """Convert a system's table to cells, starting with its headings."""
    columns = figure.columns.values()
    labels = {
        c.key: (use_short_labels and c.short_label) or c.book_label or c.label for c in columns
    }
    return [
        [
            _build_cell(row[c.key], c.kind != "text" and c is not figure.first_column, c.group)
            for c in columns
        ]
        for row in (labels, *figure.rows)
    ]

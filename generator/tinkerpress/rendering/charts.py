"""Lay out charts. Series differ by shade and dash pattern, never by colour."""

from collections.abc import Callable, Iterable, Sequence
from math import ceil, floor, log10
from typing import Literal, NamedTuple

from tinkerpress.formatting import (
    format_percentage,
)
from tinkerpress.i18n import gettext

_WIDTH = 340
_SHADES = (0.78, 0.5, 0.28, 0.12, 0)
# For each shade, the spacing and slope of each set of hatching lines.
_HATCHES = dict(
    zip(_SHADES, (((6, 1), (6, -1)), ((4, -1),), ((5, 0),), ((9, 1),), ()), strict=True)
)
_BAR_HEIGHT, _CHARACTER_WIDTH = 12, 6
_MAX_ROW_LABEL_LENGTH, _MAX_LEGEND_LABEL_LENGTH = 20, 18
_DASHES = ("1 0", "8 4", "2 3", "10 3 2 3", "4 2")
_LEGEND_COLUMNS, _LEGEND_WIDTH, _LEGEND_HEIGHT = 3, 113, 18
_AXIS_LABEL_OFFSET = 16  # from the bottom of the plot area to the x-axis labels


class Label(NamedTuple):
    x: float
    y: float
    text: str
    anchor: Literal["start", "middle", "end"] = "start"
    bold: bool = False


class Bar(NamedTuple):
    x: float
    y: float
    width: float
    shade: float

    @property
    def outline(self) -> str:
        """The outline, as an SVG path."""
        return f"M{self.x} {self.y}h{self.width}v{_BAR_HEIGHT}h{-self.width}z"

    @property
    def hatching(self) -> str:
        """The hatching that replaces the shade on paper, as an SVG path."""
        strokes = []
        for pitch, slope in _HATCHES[self.shade]:
            # Each line starts on the bar's top edge, or its extension, and is clipped.
            for start in range(-_BAR_HEIGHT, ceil(self.width) + _BAR_HEIGHT, pitch):
                offsets = [
                    y for y in range(_BAR_HEIGHT + 1) if 0 <= start + slope * y <= self.width
                ]
                if len(offsets) > 1:
                    ends = (offsets[0], offsets[-1])
                    strokes.append(
                        create_svg_path((self.x + start + slope * y, self.y + y) for y in ends)
                    )
        return "".join(strokes)


class Line(NamedTuple):
    path: str
    dashes: str


class Plot(NamedTuple):
    """A chart with its legend. Ticks and gridlines are SVG paths."""

    height: float
    note: str
    labels: list[Label]
    ticks: str
    gridlines: str = ""
    bars: Sequence[Bar] = ()
    lines: Sequence[Line] = ()
    # The alternative text.
    description: str = ""


def create_svg_path(points: Iterable[tuple[float, float]]) -> str:
    """Return the SVG path through `points`."""
    return "M" + " ".join(f"{round(x, 1):g} {round(y, 1):g}" for x, y in points)


def _compute_legend_positions(series: list[str], bottom: float) -> list[tuple[float, float]]:
    """Return the x and baseline of the legend entry of each of `series`, below y = `bottom`."""
    # Longer names would overlap the next column of the legend.
    column_count = _LEGEND_COLUMNS if max(map(len, series)) <= _MAX_LEGEND_LABEL_LENGTH else 1
    top = bottom + _AXIS_LABEL_OFFSET + 20
    cells = (divmod(n, column_count) for n in range(len(series)))
    return [(2 + column * _LEGEND_WIDTH, top + row * _LEGEND_HEIGHT) for row, column in cells]


def _create_frame(
    note: str, legend: list[Label], y_labels: list[Label], x_labels: dict[float, str], bottom: float
) -> Plot:
    """Return a chart with a legend and axis labels but no data. `x_labels` is keyed by x."""
    tick_labels = [
        Label(round(x, 1), bottom + _AXIS_LABEL_OFFSET, text, "middle")
        for x, text in x_labels.items()
    ]
    ticks = "".join(f"M{label.x} {bottom - 2}v5" for label in tick_labels)
    return Plot(legend[-1].y + 20, note, [*y_labels, *tick_labels, *legend], ticks)


def describe_chart(
    series: list[str], row_noun: str, labels: list[str], texts: list[list[str]]
) -> str:
    """Return alternative text with the first and last value in `texts` of each series."""
    ends = zip(series, texts[0], texts[-1], strict=True)
    trends = "; ".join(
        gettext("{series}, from {first} to {last}", series=name, first=first, last=last)
        for name, first, last in ends
    )
    return gettext(
        "As the {heading} goes from {first} to {last}: {trends}.",
        heading=row_noun,
        first=labels[0],
        last=labels[-1],
        trends=trends,
    )


def _compute_label_width(labels: list[str]) -> int:
    """Return the x at which bars start, to the right of the row `labels`."""
    return max(30, 10 + _CHARACTER_WIDTH * max(map(len, labels)))


def _shorten_label(text: str, max_length: int) -> str:
    return text if len(text) <= max_length else f"{text[: max_length - 1]}…"


def layout_bar_chart(values: list[float], labels: list[str], texts: list[str], note: str) -> Plot:
    """Return a chart with a bar for each of `values`, which ends with its entry of `texts`."""
    labels = [_shorten_label(label, _MAX_ROW_LABEL_LENGTH) for label in labels]
    left, pitch = _compute_label_width(labels), min(22, 300 // len(values))
    scale = (_WIDTH - left - _compute_label_width(texts)) / (max(values) or 1)
    bars = [Bar(left, n * pitch, round(v * scale, 1), _SHADES[2]) for n, v in enumerate(values)]
    annotations = []
    for bar, label, text in zip(bars, labels, texts, strict=True):
        annotations.append(Label(left - 6, bar.y + 10, label, "end"))
        annotations.append(Label(left + bar.width + 5, bar.y + 10, text))
    return Plot(len(values) * pitch + 12, note, annotations, "", bars=bars)


def layout_share_chart(
    rows: list[list[float]], labels: list[str], series: list[str], row_noun: str
) -> Plot:
    """Return a chart with a stacked bar for each of `rows`, whose values sum to 1."""
    labels = [_shorten_label(label, _MAX_ROW_LABEL_LENGTH) for label in labels]
    left, pitch = _compute_label_width(labels), min(22, 300 // len(rows))
    available_width, bottom = _WIDTH - left - 14, len(rows) * pitch
    shades = [_SHADES[n * (len(_SHADES) - 1) // (len(series) - 1)] for n in range(len(series))]
    bars, y_labels, legend = [], [], []
    for index, (row, label) in enumerate(zip(rows, labels, strict=True)):
        x, y = float(left), index * pitch
        y_labels.append(Label(left - 6, y + 10, label, "end"))
        for share, shade in zip(row, shades, strict=True):
            if share:
                bars.append(Bar(round(x, 1), y, round(share * available_width, 1), shade))
            x += share * available_width
    series = [_shorten_label(name, _WIDTH // _CHARACTER_WIDTH - 4) for name in series]
    positions = _compute_legend_positions(series, bottom)
    for (x, base), name, shade in zip(positions, series, shades, strict=True):
        bars.append(Bar(x, base - 10, 12, shade))
        legend.append(Label(x + 16, base, name))
    x_labels = {
        left + available_width * share / 100: format_percentage(share) for share in (25, 50, 75)
    }
    return _create_frame(
        gettext("One bar for each {heading}.", heading=row_noun), legend, y_labels, x_labels, bottom
    )._replace(bars=bars)


def layout_line_chart(
    rows: list[list[float]],
    labels: list[str],
    series: list[str],
    row_noun: str,
    format_tick: Callable[[int], str],
) -> Plot:
    """Return a chart with a line for each column of `rows`, on a logarithmic scale."""
    table = [[log10(max(value, 1)) for value in row] for row in rows]
    low = floor(min(map(min, table)))
    high = max(low + 1, ceil(max(map(max, table))))
    powers = {
        power: format_tick(10**power) for power in range(low, high + 1, 1 + (high - low) // 10)
    }
    left, right, bottom = 12 + 6 * max(map(len, powers.values())), _WIDTH - 10, 210

    def scale_x(index: int) -> float:
        return left + (right - left) * index / max(1, len(rows) - 1)

    def scale_y(power: float) -> float:
        return bottom * (high - power) / (high - low)

    strokes, legend = [], []
    for n, (start, base) in enumerate(_compute_legend_positions(series, bottom)):
        line = create_svg_path((scale_x(index), scale_y(row[n])) for index, row in enumerate(table))
        strokes.append(Line(line, _DASHES[n]))
        strokes.append(
            Line(create_svg_path([(start, base - 4), (start + 22, base - 4)]), _DASHES[n])
        )
        legend.append(Label(start + 26, base, series[n]))
    y_labels = [
        Label(left - 6, round(scale_y(power) + 4, 1), text, "end") for power, text in powers.items()
    ]
    x_labels = {scale_x(n): labels[n] for n in range(0, len(rows), 1 + len(rows) // 9)}
    gridlines = "".join(
        create_svg_path([(left, scale_y(power)), (right, scale_y(power))]) for power in powers
    )
    note = gettext(
        "Along the bottom: the {heading}. The scale up the side multiplies at each line.",
        heading=row_noun,
    )
    return _create_frame(note, legend, y_labels, x_labels, bottom)._replace(
        gridlines=gridlines, lines=strokes
    )

"""The forms that a track takes on a worksheet, and the fields that hold its value."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import product
from math import cos, prod, sin, tau
from typing import NamedTuple

from tinkerpress.engine.projects import FieldValues, parse_integer

from .definition import Formula, Input, Procedure
from .sheet_fields import get_field_name

_MAX_CLOCK_SIZE, _MAX_CLOCK_COUNT, _MAX_BOX_COUNT = 12, 3, 40
_MAX_COMBINATIONS = 5000
RUNNING_TOTAL_COUNT = 12
_CHECKBOX_RADIUS = 28  # percent of the clock's width


class Segment(NamedTuple):
    """One segment of a clock."""

    field: str
    # The outer end of its first spoke, on the unit circle, with y downwards.
    start: tuple[float, float]
    # The position of its check box, in percent of the clock's width and height.
    left: float
    top: float


class TrackForm(NamedTuple):
    """A clock for each possible size, or else a row of boxes, or else a row of running totals."""

    # The size, if it is known when the sheet is printed.
    size: int | None
    clocks: Mapping[int, list[Segment]] = {}
    box_fields: Collection[str] = ()
    total_fields: Collection[str] = ()


def _list_input_values(item: Input) -> Collection[int]:
    if item.kind == "switch":
        return (0, 1)
    return set(item.choices.values()) or range(item.minimum, item.maximum + 1)


def list_possible_values(
    procedure: Procedure, formula: Formula, known_inputs: Mapping[str, int]
) -> list[int]:
    """Return the values of `formula`, ascending. Return [] if they are too many to enumerate."""
    names = sorted(formula.expression.names)
    if not set(names) <= procedure.inputs.keys():
        return []
    domains = [
        [known_inputs[name]] if name in known_inputs else _list_input_values(procedure.inputs[name])
        for name in names
    ]
    if prod(map(len, domains)) > _MAX_COMBINATIONS:
        return []
    values = set()
    for combination in product(*domains):
        with suppress(ZeroDivisionError):  # the forecast refuses those inputs
            values.add(int(formula.expression.evaluate(dict(zip(names, combination, strict=True)))))
    return sorted(values)


def _build_clock(track_id: str, size: int) -> list[Segment]:
    def get_point(position: float) -> tuple[float, float]:
        return round(sin(tau * position / size), 3), round(-cos(tau * position / size), 3)

    segments = []
    for index in range(size):
        left, top = (round(50 + _CHECKBOX_RADIUS * axis, 1) for axis in get_point(index + 0.5))
        field = get_field_name("segment", track_id, size, index + 1)
        segments.append(Segment(field, get_point(index), left, top))
    return segments


def build_track_form(
    procedure: Procedure, track_id: str, known_inputs: Mapping[str, int]
) -> TrackForm:
    """Return the form that holds every size that the track can have, given `known_inputs`."""
    values = list_possible_values(procedure, procedure.tracks[track_id].size, known_inputs)
    sizes = [size for size in values if size > 0]
    size = sizes[0] if len(sizes) == 1 else None
    if 0 < len(sizes) <= _MAX_CLOCK_COUNT and sizes[-1] <= _MAX_CLOCK_SIZE:
        return TrackForm(size, clocks={count: _build_clock(track_id, count) for count in sizes})
    if sizes and sizes[-1] <= _MAX_BOX_COUNT:
        # A row of boxes is named like a clock of size 0.
        boxes = [get_field_name("segment", track_id, 0, n + 1) for n in range(sizes[-1])]
        return TrackForm(size, box_fields=boxes)
    totals = [get_field_name("running", track_id, n + 1) for n in range(RUNNING_TOTAL_COUNT)]
    return TrackForm(size, total_fields=totals)


def build_track_entries(form: TrackForm, value: int) -> dict[str, object]:
    """Return a value for every field of `form`, so that it shows `value` and nothing older."""
    entries: dict[str, object] = {}
    clock_fields = ([segment.field for segment in clock] for clock in form.clocks.values())
    for fields in (*clock_fields, form.box_fields):
        entries |= {field: index < value for index, field in enumerate(fields)}
    return entries | {field: "" if n else value for n, field in enumerate(form.total_fields)}


def read_track(track_id: str, values: FieldValues) -> int | None:
    """Return the value of a track in the fields `values`, or None if none of them is filled."""
    # A Play page sends the value itself.
    if (value := parse_integer(values.get(get_field_name("track", track_id)))) is not None:
        return value
    for number in range(RUNNING_TOTAL_COUNT, 0, -1):
        text = values.get(get_field_name("running", track_id, number))
        if (value := parse_integer(text)) is not None:
            return value
    pattern = re.compile(rf"{get_field_name('segment', track_id)}-(\d+)-\d+")
    sizes = [match[1] for match in map(pattern.fullmatch, values) if match]
    return max(map(sizes.count, set(sizes)), default=None)

"""A custom system's worksheet: its entries, its log, and how a returned one is read."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import ceil
from typing import Any

from tinkerpress.engine.projects import (
    IN_PROGRESS,
    FieldValues,
    Progress,
    ProjectState,
    parse_integer,
    read_log,
)
from tinkerpress.engine.rules import Frozen, Rules
from tinkerpress.engine.system import LogSpec
from tinkerpress.formatting import format_number

from .chain import State, build_chain, compute_initial_state
from .definition import INVENTION_FIELDS, Input, Procedure, ProcedureError
from .forecast import Forecast, compute_total_percentiles
from .inputs import STEP_FIELD, get_choice_label, get_input_field, get_track_field
from .sheet_fields import (
    CARRIED_FIELDS,
    LOG_NAME,
    SPENT_FIELD,
    STEP_NUMBER_FIELD,
    TIME_FIELD,
    get_field_name,
    list_loop_steps,
)
from .sheet_totals import read_total
from .sheet_tracks import build_track_entries, build_track_form, read_track
lazy from .sheet_layout import SheetLayout
lazy from .system import CustomSystem

# These two entries fill no box. They size the tracks and the log.
_KNOWN_INPUTS_KEY, _ROLL_COUNT_KEY = "known-inputs", "p90-rolls"
_MIN_FRONT_ENTRIES, _MAX_FRONT_ENTRIES = 8, 12
_ENTRIES_PER_ROW, _BACK_ROW_COUNT = 2, 14


def _build_input_entries(
    system: CustomSystem, inputs: Frozen, items: Sequence[Input]
) -> dict[str, object]:
    values = system.get_input_values(inputs)
    entries: dict[str, object] = {_KNOWN_INPUTS_KEY: {item.id: values[item.id] for item in items}}
    for item in items:
        name, value = get_field_name("input", item.id), values[item.id]
        if item.kind == "choice":
            selected = get_choice_label(item, inputs)
            for number, label in enumerate(item.choices, 1):
                entries[get_field_name("choice", item.id, number)] = label == selected
        else:
            entries[name] = bool(value) if item.kind == "switch" else format_number(value)
    return entries


def _count_unlucky_rolls(
    procedure: Procedure, values: Mapping[str, int], start: State | None = None
) -> int | None:
    """Return the 90th percentile of a run's rolls, or None if it cannot be computed."""
    (count,) = compute_total_percentiles(build_chain(procedure, values, start), "rolls", (0.9,))
    return None if count is None else int(count)


def _build_track_entries(
    procedure: Procedure, values: Mapping[str, int], tracks: Mapping[str, int]
) -> dict[str, object]:
    entries: dict[str, object] = {}
    for track_id, value in tracks.items():
        form = build_track_form(procedure, track_id, values)
        entries |= {get_field_name("size", track_id): form.size, **build_track_entries(form, value)}
    return entries


def build_personal_entries(system: CustomSystem, rules: Rules, inputs: Frozen) -> dict[str, object]:
    """Return the worksheet entries that belong to the inventor, by box name."""
    items = [item for item in system.procedure.inputs.values() if item.is_personal]
    return _build_input_entries(system, inputs, items)


def build_entries(
    system: CustomSystem, rules: Rules, inputs: Frozen, forecast: Forecast
) -> dict[str, object]:
    """Return the worksheet entries, by box name. A continued project's tracks are filled in."""
    procedure, values = system.procedure, system.get_input_values(inputs)
    start = system.get_start_state(inputs)
    state = start or compute_initial_state(procedure, values)
    entries = _build_input_entries(system, inputs, list(procedure.inputs.values()))
    tracks = dict(zip(procedure.tracks, state.tracks, strict=True))
    entries |= _build_track_entries(procedure, values, tracks)
    if start and start.node_id in procedure.steps:
        entries[STEP_NUMBER_FIELD] = list(procedure.steps).index(start.node_id) + 1
    if forecast.possible and system.logs:
        entries[_ROLL_COUNT_KEY] = _count_unlucky_rolls(procedure, values, start)
    return entries


def build_progress_entries(procedure: Procedure, progress: Progress) -> dict[str, object]:
    """Return the totals in `progress`. `build_entries` fills in its tracks and its step."""
    time = progress.days if procedure.time_unit == "days" else progress.time
    entries: dict[str, object] = {}
    for name, total in ((SPENT_FIELD, progress.spent), (TIME_FIELD, time)):
        # The box for the new total is cleared, or the old total could come back as the new one.
        entries[name] = ""
        if total is not None:
            entries[CARRIED_FIELDS[name]] = format_number(total, 2)
    return entries


def build_sheet_layout(
    system: CustomSystem, rules: Rules, entries: Mapping[str, Any], idea_count: int | None = None
) -> SheetLayout:
    """Return the layout of the sheet that has `entries`."""
    return SheetLayout(system.procedure, rules, entries.get(_KNOWN_INPUTS_KEY, {}), idea_count)


def build_logs(system: CustomSystem) -> Mapping[str, Sequence[LogSpec]]:
    """Return the logs of each form. The front holds an unlucky run with the default inputs."""
    procedure, roll_count = system.procedure, None
    if not any(procedure.steps[step_id].dice for step_id in list_loop_steps(procedure)):
        return {}
    # A blank sheet can be played even if the default inputs cannot be forecast.
    with suppress(ProcedureError):
        roll_count = _count_unlucky_rolls(procedure, procedure.default_inputs)
    count = min(max((roll_count or _MAX_FRONT_ENTRIES) + 2, _MIN_FRONT_ENTRIES), _MAX_FRONT_ENTRIES)
    count = ceil(count / _ENTRIES_PER_ROW) * _ENTRIES_PER_ROW
    return {
        "player": [LogSpec(LOG_NAME, count, _ENTRIES_PER_ROW, _BACK_ROW_COUNT, _ROLL_COUNT_KEY)]
    }


def build_form_mappings(system: CustomSystem) -> Mapping[str, Any]:
    """Return how a returned sheet becomes an invention, by form."""
    fields = {name: [{"boxes": [name]}] for name in (*INVENTION_FIELDS, "inventor")}
    fields["ideas"].append({"boxes": ["idea-#"]})
    note_fields: dict[str, list[str]] = {"Notes": ["notes"]}
    for step in system.procedure.steps.values():
        for number, label in enumerate(step.fields, 1):
            if label not in INVENTION_FIELDS:
                note_fields.setdefault(label, []).append(get_field_name("note", step.id, number))
    notes = {label: {"boxes": boxes} for label, boxes in note_fields.items()}
    identifying_field = get_field_name("ending", next(iter(system.procedure.endings)))
    form = {"identifying_field": identifying_field, "fields": fields, "printed_in_version_1_0": {}}
    return {"player": {**form, "notes": notes}}


def _read_input(item: Input, values: FieldValues) -> object:
    """Return the option value of `item` in the fields `values`, or None if it is not filled."""
    name = get_field_name("input", item.id)
    if item.kind == "switch":
        return name in values
    if item.kind == "integer":
        return parse_integer(values.get(name))
    labels = enumerate(item.choices, 1)
    return next(
        (k.lower() for n, k in labels if get_field_name("choice", item.id, n) in values), None
    )


def read_project(system: CustomSystem, rules: Rules, values: FieldValues) -> ProjectState:
    """Return the status of the ending that is ticked in `values`, and the progress."""
    procedure = system.procedure
    endings = (e for e in procedure.endings.values() if get_field_name("ending", e.id) in values)
    status = next((ending.status for ending in endings), IN_PROGRESS)
    options = {get_input_field(i.id): _read_input(i, values) for i in procedure.inputs.values()}
    step_ids = dict(enumerate(procedure.steps, 1))
    options[STEP_FIELD] = step_ids.get(parse_integer(values.get(STEP_NUMBER_FIELD)) or 0)
    options |= system.read_sent_options(values)
    log, tracks = read_log(values, LOG_NAME), {i: read_track(i, values) for i in procedure.tracks}
    tracks |= {
        i: parse_integer(str(options.pop(field)))
        for i in tracks
        if (field := get_track_field(i)) in options
    }
    # Once play has begun, a track with nothing marked is at 0, whatever its starting value.
    has_begun = bool(log) or any(tracks.values())
    is_in_days = procedure.time_unit == "days"
    spent, spent_remarks = read_total(procedure, rules, values, SPENT_FIELD)
    time, time_remarks = read_total(procedure, rules, values, TIME_FIELD)
    progress = Progress(
        spent=spent,
        days=time if is_in_days else None,
        time=None if is_in_days else time,
        tracks=tuple((i, max(value or 0, 0)) for i, value in tracks.items() if has_begun),
        log_lengths=((LOG_NAME, max(log)),) if log else (),
        options=tuple((field, value) for field, value in options.items() if value is not None),
    )
    return ProjectState(status, progress, (*spent_remarks, *time_remarks))

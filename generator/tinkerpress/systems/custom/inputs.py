"""A procedure's forecast input: an option for each input and each track, and their values."""

from collections.abc import Mapping
from typing import Any

from msgspec import defstruct

from tinkerpress.engine.options import Option
from tinkerpress.engine.rules import Frozen
from tinkerpress.engine.system import OptionConflictError

from .chain import State, compute_initial_state, compute_track_sizes
from .definition import Input, Procedure

STEP_FIELD = "step"


def get_input_field(input_id: str) -> str:
    """Return the field of an input. The prefix keeps it apart from a command's own parameters."""
    return f"input_{input_id}"


def get_track_field(track_id: str) -> str:
    return f"track_{track_id}"


def _build_input_option(item: Input) -> Option:
    option = Option(
        get_input_field(item.id), item.id, bool, (), None, None, f"{item.label}.", required=False
    )._replace(label=item.label)
    if item.kind == "switch":
        return option._replace(help=f"{item.label}. On by default.") if item.default else option
    option = option._replace(help=f"{item.label}. Default: {item.default_label or item.default}.")
    if item.kind == "choice":
        choices = tuple(map(str.lower, item.choices))
        return option._replace(value_type=str, choices=choices, choice_labels=tuple(item.choices))
    return option._replace(
        value_type=int, minimum=item.minimum, maximum=item.maximum, is_money=item.is_money
    )


def build_options(procedure: Procedure) -> dict[str, Option]:
    """Return the options by field: the inputs, then those that continue a project."""
    options = [_build_input_option(item) for item in procedure.inputs.values()]
    for track in procedure.tracks.values():
        help = f"{track.label} so far. It continues a project."
        options.append(Option(get_track_field(track.id), track.id, int, (), 0, None, help, False))
    help = "The step to continue from. Default: the one that the tracks imply."
    options.append(Option(STEP_FIELD, "step", str, tuple(procedure.steps), None, None, help, False))
    return {option.field: option for option in options}


def build_input_type(options: Mapping[str, Option]) -> type[Frozen]:
    """Return a struct with a field for each of `options`, in which None means not given."""
    input_type: Any = defstruct(
        "ForecastInput",
        [(field, Any, None) for field in options],
        bases=(Frozen,),
        frozen=True,
        rename={field: option.key for field, option in options.items()},
    )
    return input_type  # type: ignore[no-any-return]


def get_choice_label(item: Input, forecast_input: Frozen) -> str:
    """Return the selected label of the choice `item`. Two labels may share one value."""
    key = getattr(forecast_input, get_input_field(item.id))
    return next((label for label in item.choices if label.lower() == key), item.default_label)


def get_input_values(procedure: Procedure, forecast_input: Frozen) -> dict[str, int]:
    """Return the integer that expressions read for each input, by id."""
    values = {}
    for item in procedure.inputs.values():
        if (value := getattr(forecast_input, get_input_field(item.id))) is None:
            value = item.default
        elif item.kind == "choice":
            value = item.choices[get_choice_label(item, forecast_input)]
        values[item.id] = int(value)
    return values


def get_start_state(procedure: Procedure, forecast_input: Frozen) -> State | None:
    """Return the state that a continued project starts from, or None for a new project."""
    step_id = getattr(forecast_input, STEP_FIELD)
    track_values = {
        name: getattr(forecast_input, get_track_field(name)) for name in procedure.tracks
    }
    if step_id is None and all(value is None for value in track_values.values()):
        return None
    inputs = get_input_values(procedure, forecast_input)
    sizes, initial = (
        compute_track_sizes(procedure, inputs),
        compute_initial_state(procedure, inputs),
    )
    values = []
    for track, before in zip(procedure.tracks.values(), initial.tracks, strict=True):
        values.append(value := before if track_values[track.id] is None else track_values[track.id])
        if value > sizes[track.id]:
            raise OptionConflictError(
                f"{{{get_track_field(track.id)}}} is {{value}}, which is over the track's size.",
                "Give a value from 0 to {size}.",
                value=value,
                size=sizes[track.id],
            )
        if before < value == sizes[track.id]:
            step_id = step_id or track.goto
    # A project that has a track value is past the steps that only prepare for it.
    advancing = (s.id for s in procedure.steps.values() if any(o.add for o in s.outcomes))
    return State(step_id or next(advancing, initial.node_id), tuple(values))

"""The controls that set a custom system's inputs and tracks on its Play page."""

from typing import NamedTuple

from tinkerpress.engine.rules import Frozen
from tinkerpress.engine.widgets.dropdowns import (
    Dropdown,
    build_list_dropdown,
    build_number_dropdown,
)
from tinkerpress.formatting import format_number
from tinkerpress.i18n import gettext

from .css_arithmetic import (
    MINUS_ONE,
    ONE,
    SMALL_LIMIT,
    ZERO,
    Arithmetic,
    Integer,
    create_constant,
    read_property,
)
from .css_expressions import CssCompiler, Rational
from .css_numbers import CssNumber, format_css_number
from .definition import MAX_TRACK_SIZE, Input, Procedure, Track
from .inputs import get_choice_label, get_input_field, get_input_values

# A wider range gets one drop-down per digit.
_MAX_OPTION_COUNT = 121
# A longer track gets drop-downs.
_MAX_BOX_COUNT = 24


def _is_one_dropdown(minimum: int, maximum: int) -> bool:
    return maximum - minimum < _MAX_OPTION_COUNT and max(-minimum, maximum) < SMALL_LIMIT


def _encode_integer(name: str, minimum: int, maximum: int, value: int) -> dict[str, int]:
    """Return the value of each drop-down of the integer control `name`, from left to right."""
    if _is_one_dropdown(minimum, maximum):
        return {name: value}
    exponents = reversed(range(len(str(max(-minimum, maximum)))))
    sign = {f"{name}-sign": int(value < 0)} if minimum < 0 else {}
    return sign | {f"{name}-e{exponent}": abs(value) // 10**exponent % 10 for exponent in exponents}


def _encode_input(spec: Input, value: int, choice_label: str) -> dict[str, int]:
    """Return the value of each drop-down that sets the input `spec` to `value`, by name."""
    name = f"input-{spec.id}"
    if spec.kind == "integer":
        return _encode_integer(name, spec.minimum, spec.maximum, value)
    return {name: list(spec.choices).index(choice_label) if spec.choices else int(value)}


def build_preset(procedure: Procedure, inputs: Frozen) -> dict[str, int]:
    """Return the value of the drop-downs of each input that `inputs` gives, by name."""
    values, preset = get_input_values(procedure, inputs), dict[str, int]()
    for spec in procedure.inputs.values():
        if getattr(inputs, get_input_field(spec.id)) is not None:
            preset |= _encode_input(spec, values[spec.id], get_choice_label(spec, inputs))
    return preset


def _read_dropdown(dropdown: Dropdown) -> Integer:
    return read_property(dropdown.name, min(dropdown.options), max(dropdown.options))


def _build_integer_dropdowns(
    math: Arithmetic, name: str, label: str, values: range, default: int
) -> tuple[list[Dropdown], Integer]:
    """Return drop-downs for one of `values`, and their value, which digits can put out of range."""
    if _is_one_dropdown(values[0], values[-1]):
        dropdown = build_number_dropdown(name, label, values, default)
        return [dropdown], _read_dropdown(dropdown)
    defaults = _encode_integer(name, values[0], values[-1], default)
    dropdowns, total, sign = [], ZERO, ONE
    for position, (key, selected) in enumerate(defaults.items(), 1):
        if key == f"{name}-sign":
            text = gettext("{label}: sign", label=label)
            dropdowns.append(build_list_dropdown(key, text, "+−", selected))
            sign = math.select(_read_dropdown(dropdowns[-1]), MINUS_ONE, ONE)
        else:
            weight = 10 ** (len(defaults) - position)
            text = gettext(
                "{label}: digit worth {weight}", label=label, weight=format_number(weight)
            )
            digits = range(min(9, max(-values[0], values[-1]) // weight) + 1)
            dropdowns.append(build_number_dropdown(key, text, digits, selected))
            digit = _read_dropdown(dropdowns[-1])
            total = math.sum_products((total, ONE), (digit, create_constant(weight)))
    return dropdowns, math.multiply(total, sign)


class InputControl(NamedTuple):
    """Each string is the name of a CSS property."""

    spec: Input
    dropdowns: list[Dropdown]
    value: Integer
    # The value without separators, for the CSV file.
    text: CssNumber
    is_out_of_range: str


def build_input_control(math: Arithmetic, spec: Input) -> InputControl:
    """Return the control of the input `spec`, and add its properties to `math`."""
    name = f"input-{spec.id}"
    if spec.kind == "integer":
        values = range(spec.minimum, spec.maximum + 1)
        dropdowns, entered = _build_integer_dropdowns(math, name, spec.label, values, spec.default)
        value = math.clamp(entered, create_constant(spec.minimum), create_constant(spec.maximum))
    else:
        choices = spec.choices or {gettext("No"): 0, gettext("Yes"): 1}
        default = _encode_input(spec, spec.default, spec.default_label)[name]
        dropdowns, value = [build_list_dropdown(name, spec.label, choices, default)], ZERO
        for index, number in enumerate(choices.values()):
            is_reached = math.is_less(create_constant(index - 1), _read_dropdown(dropdowns[0]))
            value = math.select(is_reached, create_constant(number), value)
        entered = value
    is_out_of_range = ZERO if entered == value else math.invert(math.is_equal(entered, value))
    text = format_css_number(math, Rational(value), has_separators=False)
    return InputControl(spec, dropdowns, value, text, math.export(is_out_of_range))


class TrackControl(NamedTuple):
    """A track has either `box_names` or `dropdowns`. Each string is the name of a CSS property."""

    spec: Track
    box_names: list[str]
    dropdowns: list[Dropdown]
    value: Integer
    size: Integer
    value_name: str
    size_name: str
    is_full: str
    start_name: str
    default: int


def build_track_control(compiler: CssCompiler, spec: Track, default: int) -> TrackControl:
    """Return the control of the track `spec`. `compiler` must have the inputs as variables."""
    math, name = compiler.arithmetic, f"track-{spec.id}"
    size = compiler.compile_in_range(spec.size.expression.node, 1, MAX_TRACK_SIZE)
    box_names, dropdowns = list[str](), list[Dropdown]()
    if size.high <= _MAX_BOX_COUNT:
        box_names = [f"{name}-box{number}" for number in range(1, size.high + 1)]
        # A box past the current size is hidden, and does not count.
        entered = math.sum_products(
            *(
                (read_property(box, 0, 1), math.is_less(create_constant(index), size))
                for index, box in enumerate(box_names)
            )
        )
    else:
        dropdowns, entered = _build_integer_dropdowns(
            math, name, spec.label, range(size.high + 1), default
        )
    value = math.clamp(entered, ZERO, size)
    start = compiler.compile(spec.start.expression.node).numerator if spec.start else ZERO
    return TrackControl(
        spec,
        box_names,
        dropdowns,
        value,
        size,
        value_name=math.export(value),
        size_name=math.export(size),
        is_full=math.export(math.is_equal(value, size)),
        start_name=math.export(math.clamp(start, ZERO, size)),
        default=default,
    )

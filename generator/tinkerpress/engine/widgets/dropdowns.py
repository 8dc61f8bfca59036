"""The drop-downs of rollers and look-ups."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from tinkerpress.formatting import format_number
from tinkerpress.i18n import gettext

from .expressions import var


class Dropdown(NamedTuple):
    """A select element that sets the CSS property `name`. `options` has each value's label."""

    name: str
    label: str
    options: Mapping[int, str]
    default: int = 0

    @property
    def value(self) -> str:
        """The expression for the selected value."""
        return var(self.name)

    @property
    def argument(self) -> tuple[str, Iterable[int]]:
        """The drop-down as an argument of `compile_function`."""
        return self.value, self.options


def build_number_dropdown(
    name: str,
    label: str,
    values: range,
    default: int,
    formatter: Callable[[int], str] = format_number,
) -> Dropdown:
    """Return a drop-down of `values`, with `default` clamped to their range."""
    default = min(max(default, values[0]), values[-1])
    return Dropdown(name, label, {value: formatter(value) for value in values}, default)


def build_list_dropdown(name: str, label: str, items: Iterable[str], default: int = 0) -> Dropdown:
    """Return a drop-down whose value is an index into `items`."""
    return Dropdown(name, label, dict(enumerate(items)), default)


def build_boolean_dropdown(name: str, label: str) -> Dropdown:
    """Return a drop-down whose value is 0 for No and 1 for Yes."""
    return build_list_dropdown(name, label, (gettext("No"), gettext("Yes")))

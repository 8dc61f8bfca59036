"""Panels and rollers. The name of each drop-down, variable and result is a CSS property."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from zlib import crc32

from .dropdowns import Dropdown
from .expressions import var
from .random_source import MODULUS, RandomSource

# 1 once a roller shows a roll. In `variables` and `enabled`, it refers to the enclosing roller.
ROLLED = var("rolled")


def get_script_value(name: str) -> str:
    """Return the expression for the integer `name` that play.js sets. It is 0 with scripts off."""
    return f"var(--{name}, 0)"


@dataclass(frozen=True)
class Panel:
    """Drop-downs, and variables computed from them. Nested elements inherit both."""

    name: str
    dropdowns: Iterable[Dropdown] = ()
    variables: Mapping[str, str] = field(default_factory=dict)
    # Rarely used drop-downs, which start collapsed.
    advanced_dropdowns: Iterable[Dropdown] = ()
    # The names of drop-downs that a script value replaces. They are hidden while play.js runs.
    no_script_dropdowns: Collection[str] = ()
    # The names of drop-downs that the panel's rolls depend on. On a Play page with scripts off, a
    # change to one of them clears those rolls, since CSS cannot freeze them.
    cleared_by: Collection[str] = ()

    @property
    def all_dropdowns(self) -> list[Dropdown]:
        return [*self.dropdowns, *self.advanced_dropdowns]

    @property
    def property_names(self) -> list[str]:
        """The CSS properties that the panel sets."""
        return [*self.variables, *(dropdown.name for dropdown in self.all_dropdowns)]


@dataclass(frozen=True)
class Roller(Panel):
    """A panel with a button. A nested roller inherits its `results`, and a press resets it."""

    source: RandomSource = field(default_factory=RandomSource)
    results: Mapping[str, str] = field(default_factory=dict)
    # An expression that is 1 when the button may be pressed, and otherwise 0.
    enabled: str = "1"
    # At a press, play.js freezes every property but `live_properties`. If `is_frozen` is false, it
    # freezes only the seed.
    is_frozen: bool = True
    live_properties: Collection[str] = ()

    @property
    def property_names(self) -> list[str]:
        return [*super().property_names, *self.results]

    @property
    def hash_key(self) -> int:
        """A per-roller input of the hash."""
        return crc32(self.name.encode()) % MODULUS

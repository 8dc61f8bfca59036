"""A custom system's procedure, as validated from its TOML file."""

import ast
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from tinkerpress.i18n import pgettext

from .expressions import Expression, NamedValue

MAX_STEPS, MAX_OUTCOMES, MAX_INPUTS, MAX_TRACKS, MAX_ENDINGS = 100, 100, 30, 12, 30
MAX_DICE, MAX_SIDES, MAX_TRACK_SIZE = 30, 1000, 100_000
MAX_STATES, MAX_DRAW = 100_000, 20
MAX_VALUES, MAX_TABLE_ENTRIES = 30, 100
# The `fields` that become an invention's columns.
INVENTION_FIELDS = ("name", "does", "features", "drawbacks", "stats", "uses", "ideas")

# A path into the TOML file, such as ("steps", 1, "outcomes", 0, "when").
type Keys = tuple[str | int, ...]


class ProcedureError(Exception):
    """The value at `keys` cannot be played with the given inputs, or exceeds a limit."""

    def __init__(self, keys: Keys, message: str, hint: str) -> None:
        self.keys, self.message, self.hint = keys, message, hint


class Formula(NamedTuple):
    """An expression and its location in the file."""

    expression: Expression
    keys: Keys


class Input(NamedTuple):
    id: str
    label: str
    kind: Literal["integer", "choice", "switch"]
    # The value that expressions read: for a choice its integer, and for a switch 0 or 1.
    default: int
    minimum: int
    maximum: int
    # The integer of each label, for a choice.
    choices: Mapping[str, int] = {}
    is_money: bool = False
    is_personal: bool = False
    default_label: str = ""


class Value(NamedTuple):
    """A named formula or lookup table. The reader substitutes `node` for each use of its id."""

    label: str
    node: NamedValue
    # The formula, or the key to look up in `entries`.
    subject: ast.expr
    # Ascending (threshold, number) pairs. The first also applies below its threshold.
    entries: tuple[tuple[int, int | float], ...]


class Track(NamedTuple):
    id: str
    label: str
    size: Formula
    # The step or ending to go to when the track fills, or "" for a plain counter.
    goto: str = ""
    # None means 0.
    start: Formula | None = None


class Dice(NamedTuple):
    number: Formula
    sides: int


class Outcome(NamedTuple):
    label: str
    # None for the last outcome of a step.
    when: Formula | None = None
    text: str = ""
    # The amount to add, by track id.
    add: Mapping[str, Formula] = {}
    cost: Formula | None = None
    time: Formula | None = None
    # The id of a prompt table.
    prompt: str = ""
    goto: str = ""
    # The name of the prompt table, as the file spells it.
    prompt_title: str = ""

    def get_assigned_node(self, track_id: str) -> ast.expr | None:
        """Return the new value of a track, if the amount in `add` is that value minus the track."""
        match self.add[track_id].expression.node:
            case ast.BinOp(left=left, op=ast.Sub(), right=ast.Name(id=name)) if name == track_id:
                return left
        return None


class Step(NamedTuple):
    id: str
    title: str
    # The step's own `goto`, or else the next step. "" if every outcome has its own.
    goto: str
    text: str = ""
    fields: tuple[str, ...] = ()
    draw: Formula | None = None
    dice: Dice | None = None
    # None means the sum of the dice.
    total: Formula | None = None
    outcomes: tuple[Outcome, ...] = ()
    cost: Formula | None = None
    time: Formula | None = None

    @property
    def continues(self) -> bool:
        """Whether play can follow `goto`, because some outcome has none of its own."""
        return not (self.outcomes and all(outcome.goto for outcome in self.outcomes))

    def iter_formulas(self) -> Iterator[Formula]:
        """Yield every formula that decides the result of a visit to the step."""
        formulas = [self.dice.number if self.dice else None, self.total, self.cost, self.time]
        for outcome in self.outcomes:
            formulas += [outcome.when, outcome.cost, outcome.time, *outcome.add.values()]
        return filter(None, formulas)


class Ending(NamedTuple):
    id: str
    label: str
    text: str = ""
    status: str = "working"


class Procedure(NamedTuple):
    """Every mapping is keyed by id, in the order of the file."""

    id: str
    name: str
    summary: str
    currency: str
    time_unit: str
    inputs: Mapping[str, Input]
    tracks: Mapping[str, Track]
    steps: Mapping[str, Step]
    endings: Mapping[str, Ending]
    # An introduction, in Markdown.
    text: str = ""
    time_unit_singular: str = "day"
    currency_singular: str = ""
    values: Mapping[str, Value] = {}

    def _list_steps_and_outcomes(self) -> list[Step | Outcome]:
        steps = self.steps.values()
        return [*steps, *(outcome for step in steps for outcome in step.outcomes)]

    @property
    def time_unit_label(self) -> str:
        """`time_unit` as it is shown. Only the default one is translated."""
        return pgettext("unit of time", "days") if self.time_unit == "days" else self.time_unit

    @property
    def default_inputs(self) -> dict[str, int]:
        return {item.id: item.default for item in self.inputs.values()}

    @property
    def has_cost(self) -> bool:
        return any(item.cost for item in self._list_steps_and_outcomes())

    @property
    def has_time(self) -> bool:
        return any(item.time for item in self._list_steps_and_outcomes())

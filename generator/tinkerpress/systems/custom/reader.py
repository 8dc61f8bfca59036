"""Read and validate a custom system's TOML file."""

import keyword
import re
import tomllib
from collections.abc import Collection
from functools import cache

from tinkerpress.engine.content import read_content_text
from tinkerpress.engine.options import RESERVED_OPTION_KEYS
from tinkerpress.engine.projects import STATUSES, WORKING
from tinkerpress.errors import UserError, suggest_choice
from tinkerpress.formatting import slugify

from . import definition
from .definition import Dice, Ending, Formula, Input, Outcome, Procedure, Step, Track, Value
from .expressions import ROLL_FUNCTIONS, ROLL_NAMES, parse_expression
from .named_values import read_value
from .source import SourceFile, TableReader

FORMAT_VERSION = 1
_ROLL_VARIABLES = (*ROLL_NAMES, *ROLL_FUNCTIONS)
_RESERVED_NAMES = (*_ROLL_VARIABLES, "total", "min", "max", *keyword.kwlist)
_MAX_ID_LENGTH, _MAX_SUMMARY_LENGTH, _MAX_UNIT_LENGTH = 40, 300, 20
_MAX_CHOICES, _MAX_FIELDS = 50, 20
_TOP_LEVEL_KEYS = (
    *(
        "format",
        "name",
        "summary",
        "text",
        "currency",
        "currency_singular",
        "time_unit",
        "time_unit_singular",
    ),
    *("inputs", "values", "tracks", "steps", "endings"),
)
_INPUT_KEYS = ("label", "default", "min", "max", "choices", "money", "personal")
_STEP_KEYS = (
    *("id", "title", "text", "fields", "draw", "dice", "total", "outcomes"),
    *("add", "set", "cost", "time", "goto"),
)
_OUTCOME_KEYS = ("label", "when", "text", "add", "set", "cost", "time", "prompt", "goto")
_ZERO = Formula(parse_expression("0", ()), ())


@cache
def _list_builtin_prompt_ids() -> list[str]:
    return list(tomllib.loads(read_content_text("prompts.toml")))


def _read_choices(table: TableReader, input_id: str, label: str) -> Input:
    """Return the input whose `table` has `choices`."""
    expected = "a table such as { Small = 4, Large = 8 }"
    entries = table.read_table("choices", expected)
    choices: dict[str, int] = {}
    default, default_label = table.values.get("default"), ""
    for key in list(entries.values)[:_MAX_CHOICES]:
        name = " ".join(table.source.redact(key, (*entries.keys, key)).split())
        if name.lower() in map(str.lower, choices) or not 0 < len(name) <= 80:
            hint = "Give each choice its own label, of up to 80 characters."
            entries.report_error(key, "This label is empty, too long or repeated.", hint)
        choices[name] = entries.read_integer(key)
        if isinstance(default, str) and default.strip().lower() in (key.lower(), name.lower()):
            default_label = name
    if not 0 < len(entries.values) <= _MAX_CHOICES:
        table.report_value("choices", f"{expected}, with 1 to {_MAX_CHOICES} entries")
        return Input(input_id, label, "integer", 0, 0, 0)
    if not default_label:
        table.report_value("default", f"one of these labels, in quotes: {', '.join(choices)}")
    values = choices.values()
    return Input(
        input_id,
        label,
        "choice",
        choices.get(default_label, 0),
        min(values),
        max(values),
        choices,
        default_label=default_label,
    )


def _read_input(input_id: str, table: TableReader) -> Input:
    table.reject_unknown_keys(_INPUT_KEYS)
    label, default = table.read_required_label("label"), table.values.get("default")
    if "choices" in table.values:
        result = _read_choices(table, input_id, label)
    elif isinstance(default, bool):
        result = Input(input_id, label, "switch", int(default), 0, 1)
    else:
        minimum = table.read_integer("min")
        maximum = table.read_integer("max", minimum)
        bounds = (minimum, maximum) if "max" in table.values else (minimum,)
        result = Input(
            input_id, label, "integer", table.read_integer("default", *bounds), minimum, maximum
        )
    for key in ("min", "max"):
        if result.kind != "integer" and key in table.values:
            table.report_error(key, f"A {result.kind} has no {key}.", "Remove it.")
    return result._replace(
        is_money=table.read_boolean("money"), is_personal=table.read_boolean("personal")
    )


def _read_ending(ending_id: str, table: TableReader) -> Ending:
    table.reject_unknown_keys(("label", "text", "status"))
    status = slugify(table.read_string("status")) or WORKING
    if status not in STATUSES:
        hint = suggest_choice(status, STATUSES)
        table.report_error("status", f'"{status}" is not a status.', hint)
    return Ending(
        ending_id, table.read_required_label("label"), table.read_markdown("text"), status
    )


def _read_dice(step: TableReader, names: Collection[str]) -> Dice | None:
    if (value := step.values.get("dice")) is None:
        return None
    if isinstance(value, str) and (
        match := re.fullmatch(r"(\d{0,9}) ?[dD](\d{1,9})", value.strip())
    ):
        count, sides = int(match[1] or 1), int(match[2])
        table = TableReader(step.source, (*step.keys, "dice"), {"count": count, "sides": sides})
    elif isinstance(value, dict):
        table = step.read_table("dice", "a table")
        table.reject_unknown_keys(("count", "sides"))
    else:
        expected = '"2d6" or { count = "skill", sides = 6 }. A modifier goes in total = "sum + 2"'
        step.report_value("dice", expected)
        return Dice(_ZERO, 2)
    if not isinstance(table.values.get("count"), str):
        table.read_integer("count", 1, definition.MAX_DICE)
    number = table.read_formula("count", names) or _ZERO
    return Dice(number, table.read_integer("sides", 2, definition.MAX_SIDES))


def _read_fields(step: TableReader) -> tuple[str, ...]:
    items = step.values.get("fields", [])
    items = [items] if isinstance(items, str) else items
    if not isinstance(items, list) or len(items) > _MAX_FIELDS:
        step.report_value("fields", f'a list such as ["name", "does"], of up to {_MAX_FIELDS}')
        return ()
    labels = (
        TableReader(step.source, step.keys, {"fields": item}).read_label("fields") for item in items
    )
    return tuple(
        dict.fromkeys(
            label.lower() if label.lower() in definition.INVENTION_FIELDS else label
            for label in labels
            if label
        )
    )


def _add_formulas(first: Formula | None, second: Formula) -> Formula:
    if first is None:
        return second
    return second._replace(expression=first.expression.add(second.expression))


class _ProcedureReader:
    """Reads the tables of `source`, which refer to each other by id."""

    def __init__(self, source: SourceFile, user_prompt_ids: Collection[str]) -> None:
        self._user_prompt_ids = user_prompt_ids
        self.root = root = TableReader(source, (), source.values)
        self.inputs = root.read_named_tables("inputs", definition.MAX_INPUTS)
        self.tracks = root.read_named_tables("tracks", definition.MAX_TRACKS)
        self.values = root.read_named_tables("values", definition.MAX_VALUES)
        self.endings = root.read_named_tables("endings", definition.MAX_ENDINGS)
        expected = "one or more [[steps]] headings, in double brackets"
        self.steps = root.read_table_list("steps", definition.MAX_STEPS, expected)
        if not root.values.get("steps"):
            root.report_value("steps", expected)
        if not root.values.get("endings"):
            root.report_value("endings", "one or more headings such as [endings.finished]")
        self.step_ids = [step.read_string("id") for step in self.steps]
        self.names = [*self.inputs, *self.tracks]

    @property
    def prompt_ids(self) -> list[str]:
        return [*_list_builtin_prompt_ids(), *self._user_prompt_ids]

    def validate_names(self) -> None:
        """Report each input, track or value whose id cannot be a variable and an option."""
        tables = (*self.inputs.items(), *self.tracks.items(), *self.values.items())
        for index, (name, table) in enumerate(tables):
            hint = f"Rename it, for example to my_{name}."
            if not re.fullmatch(r"[a-z](_?[a-z0-9])*", name) or len(name) > _MAX_ID_LENGTH:
                message = f"An id has up to {_MAX_ID_LENGTH} small letters a-z, digits and _."
                hint = f"Rename it, for example to {slugify(name).replace('-', '_') or 'skill'}."
            elif name in _RESERVED_NAMES:
                message = f"{name} already has a meaning in expressions."
            elif index >= len(self.names):  # a value has no option
                if name not in self.names:
                    continue
                message = f"{name} is already the id of an input or a track."
            elif name in RESERVED_OPTION_KEYS:
                message = f"--{name.replace('_', '-')} is already an option of odds or sheets."
            elif name.startswith("no_") and name.removeprefix("no_") in self.inputs:
                message = f"--{name.replace('_', '-')} is reserved for turning a switch off."
            elif name in self.names[:index]:
                message = f"{name} is the id of both an input and a track."
            else:
                continue
            table.report_error(None, message, hint)

    def validate_targets(self) -> None:
        """Report each step or ending whose id is invalid or repeated."""
        seen_ids = set()
        for name, table in (*zip(self.step_ids, self.steps, strict=True), *self.endings.items()):
            key = "id" if table in self.steps else None
            if key and key not in table.values:
                table.report_value(key, 'a short name in quotes, such as "build"')
            elif not re.fullmatch(r"[a-z0-9][a-z0-9_-]*", name) or len(name) > _MAX_ID_LENGTH:
                message = f"An id has up to {_MAX_ID_LENGTH} small letters a-z, digits, - and _."
                table.report_error(
                    key, message, f'Write "{slugify(name) or "build"}", for example.'
                )
            elif name in seen_ids:
                table.report_error(key, f'A step already has the id "{name}".', "Rename one.")
            seen_ids.add(name)

    def read_values(self) -> dict[str, Value]:
        """Return the named values, and make each available to the formulas that are read later."""
        values, names = {}, [*self.names, *_ROLL_VARIABLES, "total"]
        for name, table in self.values.items():
            values[name] = read_value(table, names)
            table.source.named_values[name] = values[name].node
        return values

    def read_goto(self, table: TableReader) -> str:
        target, targets = table.read_string("goto"), [*filter(None, self.step_ids), *self.endings]
        if target and target not in targets:
            message = f'"{target}" is not the id of a step or an ending.'
            table.report_error("goto", message, suggest_choice(target, targets))
        return target

    def read_track(self, track_id: str, table: TableReader) -> Track:
        table.reject_unknown_keys(("label", "size", "start", "goto"))
        if "size" not in table.values:
            table.report_value("size", "the number of boxes, or an expression in quotes")
        size, start = (table.read_formula(key, self.inputs) for key in ("size", "start"))
        label = table.read_required_label("label")
        return Track(track_id, label, size or _ZERO, self.read_goto(table), start)

    def read_track_formulas(
        self, table: TableReader, key: str, names: Collection[str]
    ) -> dict[str, Formula]:
        amounts = table.read_table(key, "a table such as { progress = 2 }")
        for track_id in amounts.values:
            if track_id not in self.tracks:
                hint = suggest_choice(track_id, self.tracks)
                amounts.report_error(track_id, f"{track_id} is not a track.", hint)
        return {name: amounts.read_formula(name, names) or _ZERO for name in amounts.values}

    def read_additions(
        self, table: TableReader, names: Collection[str], shared: dict[str, Formula]
    ) -> dict[str, Formula]:
        """Return the amount to add to each track: `shared`, then the keys "add" and "set"."""
        outcome_amounts = self.read_track_formulas(table, "add", names)
        amounts = shared | {
            name: _add_formulas(shared.get(name), outcome_amounts[name]) for name in outcome_amounts
        }
        for name, formula in self.read_track_formulas(table, "set", names).items():
            if name in outcome_amounts:
                table.report_error("set", f"{name} is in both add and set.", "Remove one.")
            amounts[name] = formula._replace(expression=formula.expression.subtract_variable(name))
        return amounts

    def read_outcome(
        self, table: TableReader, names: Collection[str], shared: dict[str, Formula]
    ) -> Outcome:
        """Return the outcome in `table`, with its step's `shared` additions."""
        table.reject_unknown_keys(_OUTCOME_KEYS)
        prompt_id = slugify(prompt_title := table.read_label("prompt"))
        if prompt_title and prompt_id not in self.prompt_ids:
            hint = suggest_choice(prompt_id, self.prompt_ids)
            hint += " Your own tables go under [prompts] in campaign.toml."
            table.report_error("prompt", f'"{prompt_title}" is not a public prompt table.', hint)
        return Outcome(
            table.read_required_label("label"),
            table.read_formula("when", names),
            table.read_markdown("text"),
            self.read_additions(table, names, shared),
            table.read_formula("cost", names, allows_fractions=True),
            table.read_formula("time", names, allows_fractions=True),
            prompt_id,
            self.read_goto(table),
            prompt_title,
        )

    def read_outcomes(
        self, step: TableReader, title: str, names: Collection[str]
    ) -> tuple[Outcome, ...]:
        expected = 'a list such as [{ when = "total >= 7", label = "Good" }, { label = "Bad" }]'
        tables = step.read_table_list("outcomes", definition.MAX_OUTCOMES, expected)
        shared = self.read_additions(step, names, {})
        if not step.values.get("outcomes"):
            if shared:
                return (Outcome(title, add=shared),)
            if "dice" in step.values:
                step.report_value("outcomes", expected)
        for table in tables:
            if table is tables[-1] and "when" in table.values:
                hint = "Remove its when, or add an outcome with no when after it."
                table.report_error("when", "The last outcome covers every other case.", hint)
            elif table is not tables[-1] and "when" not in table.values:
                message = "This outcome has no when, so the ones after it are unreachable."
                table.report_error(None, message, "Give it a when, or move it to the end.")
        return tuple(self.read_outcome(table, names, shared) for table in tables)

    def read_step(self, index: int, table: TableReader) -> Step:
        table.reject_unknown_keys(_STEP_KEYS)
        dice, title = _read_dice(table, self.names), table.read_required_label("title")
        total_names = [*self.names, *_ROLL_VARIABLES]
        names = [*total_names, "total"] if dice else self.names
        if "total" in table.values and not dice:
            table.report_error("total", "The step has no dice.", "Add dice, or remove total.")
        outcomes = self.read_outcomes(table, title, names)
        goto = self.read_goto(table) or next(iter(self.step_ids[index + 1 :]), "")
        if table is self.steps[-1] and not (goto or (outcomes and all(o.goto for o in outcomes))):
            hint = f'Give it a goto, such as goto = "{next(iter(self.endings), "finished")}".'
            table.report_error(None, "The last step leads nowhere.", hint)
        if "draw" in table.values and not isinstance(table.values["draw"], str):
            table.read_integer("draw", 1, definition.MAX_DRAW)
        return Step(
            self.step_ids[index],
            title,
            goto,
            table.read_markdown("text"),
            _read_fields(table),
            table.read_formula("draw", self.inputs),
            dice,
            table.read_formula("total", total_names),
            outcomes,
            table.read_formula("cost", names, allows_fractions=True),
            table.read_formula("time", names, allows_fractions=True),
        )


def read_procedure(source: SourceFile, user_prompt_ids: Collection[str] = ()) -> Procedure:
    """Return the procedure in `source`, or raise one error that lists every fault."""
    reader = _ProcedureReader(source, user_prompt_ids)
    root = reader.root
    if root.values.get("format", FORMAT_VERSION) != FORMAT_VERSION:
        root.report_value("format", f"{FORMAT_VERSION}. A later format needs a newer Tinkerpress")
    root.reject_unknown_keys(_TOP_LEVEL_KEYS)
    reader.validate_names()
    reader.validate_targets()
    values = reader.read_values()
    steps = [reader.read_step(index, table) for index, table in enumerate(reader.steps)]
    time_unit = root.read_label("time_unit", "days", _MAX_UNIT_LENGTH)
    currency = root.read_label("currency", "$", _MAX_UNIT_LENGTH)
    procedure = Procedure(
        slugify(source.path.stem),
        root.read_required_label("name"),
        root.read_label("summary", max_length=_MAX_SUMMARY_LENGTH),
        currency,
        time_unit,
        {name: _read_input(name, table) for name, table in reader.inputs.items()},
        {name: reader.read_track(name, table) for name, table in reader.tracks.items()},
        {step.id: step for step in steps},
        {name: _read_ending(name, table) for name, table in reader.endings.items()},
        root.read_markdown("text"),
        root.read_label("time_unit_singular", time_unit.removesuffix("s"), _MAX_UNIT_LENGTH),
        root.read_label(
            "currency_singular", currency.removesuffix("s") or currency, _MAX_UNIT_LENGTH
        ),
        values,
    )
    if source.diagnostics:
        raise UserError(*sorted(dict.fromkeys(source.diagnostics), key=lambda d: d.line or 0))
    return procedure

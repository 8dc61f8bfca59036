"""A procedure's rolls, conditions and effects as plain text, for every page and sheet."""

import ast
from itertools import pairwise
from math import inf

from tinkerpress.engine.content_text import load_translated_toml
from tinkerpress.engine.rules import Rules
from tinkerpress.formatting import (
    Amount,
    capitalize_first,
    format_dice,
    format_money,
    format_number,
    format_range,
    format_signed,
)
from tinkerpress.i18n import cache_by_language, gettext, gettext_noop, ngettext

from .definition import Formula, Input, Outcome, Procedure, Step, Value
from .expressions import NamedValue, Number, compile_node
from .phrases import PhraseBuilder, format_exact

# The lowest and the highest total. Either may be infinite.
type _Interval = tuple[float, float]

_MAX_SHORT_CONDITION_LENGTH = 14
_load_prompt_tables = cache_by_language(load_translated_toml)
_FIELD_LABELS = {
    "name": gettext_noop("Name"),
    "does": gettext_noop("What it does"),
    "features": gettext_noop("Features"),
    "drawbacks": gettext_noop("Drawbacks"),
    "stats": gettext_noop("Stats"),
    "uses": gettext_noop("Uses"),
    "ideas": gettext_noop("Ideas used"),
}


def _get_total_interval(step: Step, node: ast.expr | None) -> _Interval:
    """Return bounds on `node`, the total of `step`. They are infinite unless they are evident."""
    match node, step.dice:
        case ast.IfExp() as choice, _:
            lows, highs = zip(
                *(_get_total_interval(step, branch) for branch in (choice.body, choice.orelse)),
                strict=True,
            )
            return min(lows), max(highs)
        case ast.Name(id="highest" | "lowest"), (_, sides):
            return -inf, sides
        case None | ast.Name(id="sum"), (number, sides) if count := number.expression.constant:
            return int(count), int(count) * sides
    return -inf, inf


def _get_condition_interval(step: Step, node: ast.expr) -> _Interval | None:
    """Return the totals that satisfy `node`, if it only compares the total with a constant."""
    subjects = ("total",) if step.total else ("total", "sum")
    match node:
        case ast.Compare(left=ast.Name(id=name), ops=[op], comparators=[right]) if name in subjects:
            if any(isinstance(descendant, ast.Name) for descendant in ast.walk(right)):
                return None
            value = int(compile_node(right, ()).evaluate({}))
            intervals: dict[type, _Interval] = {
                ast.Eq: (value, value),
                ast.GtE: (value, inf),
                ast.Gt: (value + 1, inf),
                ast.LtE: (-inf, value),
                ast.Lt: (-inf, value - 1),
            }
            return intervals.get(type(op))
    return None


def _format_interval(low: float, high: float) -> str:
    if -inf < low < 0 and low < high < inf:
        return gettext("{low} to {high}", low=format_exact(low), high=format_exact(high))
    return format_range(None if low == -inf else int(low), None if high == inf else int(high))


def are_conditions_short(conditions: list[str]) -> bool:
    """Return whether all of `conditions` are as short as a range, such as "10 or more"."""
    return all(len(condition) <= _MAX_SHORT_CONDITION_LENGTH for condition in conditions)


class Wording:
    """Describes `procedure`, with the currency of `rules`."""

    def __init__(self, procedure: Procedure, rules: Rules) -> None:
        self._procedure, self._rules = procedure, rules

    def get_target_label(self, target: str) -> str:
        """Return the title of the step, or the label of the ending, whose id is `target`."""
        step = self._procedure.steps.get(target)
        return step.title if step else self._procedure.endings[target].label

    def get_field_label(self, field: str) -> str:
        """Return the label of an entry of `Step.fields`."""
        return gettext(_FIELD_LABELS[field]) if field in _FIELD_LABELS else field

    def format_input(self, item: Input, value: int) -> str:
        if item.kind == "switch":
            return gettext("Yes") if value else gettext("No")
        if labels := [label for label, number in item.choices.items() if number == value]:
            return " / ".join(labels)
        if item.is_money:
            return self._rules.format_amount(value)
        return format_signed(value) if item.minimum < 0 else format_number(value)

    def get_prompt_title(self, outcome: Outcome) -> str:
        """Return the name of the outcome's prompt table, translated if it is a built-in one."""
        table = _load_prompt_tables("prompts.toml").get(outcome.prompt)
        return str(table["title"]) if table else outcome.prompt_title

    def format_time(self, amount: Amount) -> str:
        """Return `amount` in the procedure's unit of time."""
        plural, singular = self._procedure.time_unit, self._procedure.time_unit_singular
        if plural == "days":
            return ngettext("{count} day", "{count} days", amount)
        text = format_number(amount, decimal_places=2 if amount < 1 else 1)
        return f"{text} {singular if text == '1' else plural}"

    def describe_formula(self, formula: Formula, step: Step | None = None) -> str:
        """Return the value of `formula` in words, such as "Market price ÷ 2"."""
        return PhraseBuilder(self._procedure, step).describe_value(formula.expression.node)

    def describe_named_value(self, value: Value) -> str:
        """Return the sentence that follows the label of `value` and precedes any table."""
        text = PhraseBuilder(self._procedure).describe_value(value.subject)
        if value.entries:
            return gettext("Look up {key} in this table.", key=text)
        return f"{capitalize_first(text)}."

    def list_table_entries(self, value: Value) -> list[tuple[str, str]]:
        """Return the range of keys and the number for each entry in the table of `value`."""
        bounds = [-inf, *(threshold for threshold, _ in value.entries[1:]), inf]
        return [
            (
                _format_interval(low, limit - 1) if len(bounds) > 2 else gettext("Always"),
                format_exact(number),
            )
            for (low, limit), (_, number) in zip(pairwise(bounds), value.entries, strict=False)
        ]

    def describe_assignment(self, step: Step, outcome: Outcome, track_id: str) -> str:
        """Return the sentence for a track that `outcome` sets, or "" if it adds to the track."""
        if not (node := outcome.get_assigned_node(track_id)):
            return ""
        value = PhraseBuilder(self._procedure, step).describe_value(node)
        track = self._procedure.tracks[track_id].label
        return gettext("Set {track} to {value}.", track=track, value=value)

    def describe_cost(self, formula: Formula | None, step: Step | None = None) -> str:
        """Return a cost with its currency, or "" if there is none."""
        if formula is None or (amount := formula.expression.constant) == 0:
            return ""
        if amount == 1 and self._rules.currency == self._procedure.currency:
            return format_money(amount, self._procedure.currency_singular)
        if amount is not None:
            return self._rules.format_amount(amount)
        unit, text = (
            self._rules.currency.replace("#", "").strip(),
            self.describe_formula(formula, step),
        )
        return gettext("{amount}, in {unit}", amount=text, unit=unit) if unit else text

    def describe_time(self, formula: Formula | None, step: Step | None = None) -> str:
        """Return a time with its unit, or "" if there is none."""
        if formula is None or (amount := formula.expression.constant) == 0:
            return ""
        if amount is not None:
            return self.format_time(amount)
        text = self.describe_formula(formula, step)
        return gettext("{amount}, in {unit}", amount=text, unit=self._procedure.time_unit_label)

    def describe_dice(self, step: Step) -> str:
        """Return the dice of `step`, such as "2d6", or "" if it has none."""
        if not step.dice:
            return ""
        if (count := step.dice.number.expression.constant) is not None:
            return format_dice(int(count), step.dice.sides)
        phrases, sides = PhraseBuilder(self._procedure), step.dice.sides
        match node := step.dice.number.expression.node:
            case ast.IfExp(
                body=ast.Constant(value=int(first)), orelse=ast.Constant(value=int(second))
            ):
                dice = format_dice(first, sides), format_dice(second, sides)
                return phrases.describe_choice(dice[0], node.test, dice[1])[0]
        return gettext(
            "as many d{sides}s as {number}", sides=sides, number=phrases.describe_value(node)
        )

    def describe_roll(self, step: Step) -> str:
        """Return the dice of `step` and how they give the total, such as "2d6 + Wits"."""
        dice = self.describe_dice(step)
        if not (step.dice and step.total):
            return dice
        node, phrases = step.total.expression.node, PhraseBuilder(self._procedure, step)
        roll_names = [
            descendant.id
            for descendant in ast.walk(node)
            if isinstance(descendant, ast.Name)
            and descendant.id not in (*self._procedure.inputs, *self._procedure.tracks)
        ]
        values = (descendant for descendant in ast.walk(node) if isinstance(descendant, NamedValue))
        has_roll_in_value = any(getattr(n, "id", "") == "sum" for v in values for n in ast.walk(v))
        if roll_names == ["sum"] and step.dice.number.expression.constant and not has_roll_in_value:
            phrases.aliases["sum"] = dice
            return phrases.describe_value(node)
        return gettext("{dice}, and take {total}", dice=dice, total=phrases.describe_value(node))

    def describe_conditions(self, step: Step) -> list[str]:
        """Return the condition of each outcome of `step`, such as "7–9"."""
        low, high = _get_total_interval(step, step.total.expression.node if step.total else None)
        # Whether the totals from low to high are all that the earlier outcomes leave.
        is_exact, texts = step.dice is not None, list[str]()
        for outcome in step.outcomes:
            if outcome.when is None:
                is_range = is_exact and low <= high and len(step.outcomes) > 1
                fallback = gettext("Otherwise") if texts else gettext("Always")
                texts.append(_format_interval(low, high) if is_range else fallback)
                continue
            node = outcome.when.expression.node
            interval = _get_condition_interval(step, node)
            if interval and (first := max(low, interval[0])) <= (last := min(high, interval[1])):
                texts.append(_format_interval(first, last))
                if last == high:
                    high = first - 1
                elif first == low:
                    low = last + 1
                else:
                    is_exact = False
            else:
                phrase = PhraseBuilder(self._procedure, step).describe_condition(node)
                texts.append(capitalize_first(phrase))
                is_exact = False
        return texts

    def describe_condition(self, step: Step, index: int) -> str:
        return self.describe_conditions(step)[index]

    def describe_spending(self, item: Step | Outcome, step: Step) -> list[str]:
        """Return a sentence for each of the cost and the time of `item`, which is in `step`."""
        cost, time = self.describe_cost(item.cost, step), self.describe_time(item.time, step)
        return [
            *([gettext("Pay {cost}.", cost=cost)] if cost else []),
            *([gettext("It takes {time}.", time=time)] if time else []),
        ]

    def describe_goto(self, step: Step | None, target: str) -> str:
        """Return the sentence that sends play from `step` to `target`."""
        label = self.get_target_label(target)
        if target in self._procedure.endings:
            return gettext("The project ends: “{ending}”.", ending=label)
        if step and target == step.id:
            return gettext("Repeat this step.")
        return gettext("Go to “{step}”.", step=label)

    def _describe_addition(self, step: Step, track_id: str, formula: Formula) -> str:
        label = self._procedure.tracks[track_id].label
        amount: Number | None = formula.expression.constant
        if amount is not None:
            return f"{label} {format_signed(int(amount))}."
        text = self.describe_formula(formula, step)
        return gettext("Add to {track}: {amount}.", track=label, amount=text)

    def describe_effects(self, step: Step, outcome: Outcome) -> list[str]:
        """Return a sentence for each effect of `outcome`, without its text and its prompt."""
        return [
            *(
                self.describe_assignment(step, outcome, name)
                or self._describe_addition(step, name, formula)
                for name, formula in outcome.add.items()
            ),
            *self.describe_spending(outcome, step),
            *([self.describe_goto(step, outcome.goto)] if outcome.goto else []),
        ]

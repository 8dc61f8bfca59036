"""Render an expression's syntax tree as text that a player can read."""

import ast

from tinkerpress.formatting import format_number
from tinkerpress.i18n import gettext, gettext_noop, ngettext

from .definition import Procedure, Step
from .expressions import COUNT_FUNCTIONS, NamedValue, Number

_SYMBOLS = {ast.Add: "+", ast.Sub: "−", ast.Mult: "×", ast.Div: "÷", ast.FloorDiv: "÷"}
_COMPARISON_SYMBOLS = {
    ast.Eq: "=",
    ast.NotEq: "≠",
    ast.Lt: "<",
    ast.LtE: "≤",
    ast.Gt: ">",
    ast.GtE: "≥",
}
_COMPARISONS = {
    ast.Eq: gettext_noop("{left} is {right}"),
    ast.NotEq: gettext_noop("{left} is not {right}"),
    ast.Lt: gettext_noop("{left} is less than {right}"),
    ast.LtE: gettext_noop("{left} is at most {right}"),
    ast.Gt: gettext_noop("{left} is more than {right}"),
    ast.GtE: gettext_noop("{left} is at least {right}"),
}
_ROLL_NAMES = {
    "total": gettext_noop("the total"),
    "sum": gettext_noop("the sum of the dice"),
    "highest": gettext_noop("the highest die"),
    "lowest": gettext_noop("the lowest die"),
}
_FUNCTIONS = {
    "count": gettext_noop("the number of dice that show {values}"),
    "count_at_least": gettext_noop("the number of dice that show {values} or more"),
    "sum_highest": gettext_noop("the sum of the highest {values} dice"),
    "sum_lowest": gettext_noop("the sum of the lowest {values} dice"),
    "min": gettext_noop("the lowest of ({values})"),
    "max": gettext_noop("the highest of ({values})"),
}
# How tightly a phrase binds. One that binds less tightly than its context gets parentheses.
_CLAUSE, _SUM, _PRODUCT, _ATOM = range(4)


def format_exact(value: Number | float) -> str:
    """Return `value` with all of its decimals, up to six."""
    return format_number(int(value)) if value == int(value) else f"{float(value):,.6f}".rstrip("0")


def _is_repeatable(node: ast.expr) -> bool:
    """Return whether a phrase may state `node` twice.

    Nesting a construct that repeats an operand would make the phrase's length exponential.
    """
    return isinstance(node, NamedValue) or not any(
        isinstance(descendant, ast.Compare | ast.BoolOp) for descendant in ast.walk(node)
    )


class PhraseBuilder:
    """Describes the expressions of `procedure`, which belong to `step` if one is given."""

    def __init__(self, procedure: Procedure, step: Step | None = None) -> None:
        self._procedure = procedure
        self._has_one_die = bool(step and step.dice and step.dice.number.expression.constant == 1)
        # Replacement text for a name, such as "2d6" for sum.
        self.aliases: dict[str, str] = {}

    def _describe_name(self, name: str) -> str:
        if name in self.aliases:
            return self.aliases[name]
        if name in _ROLL_NAMES:
            is_the_die = self._has_one_die and name != "total"
            return gettext("the die") if is_the_die else gettext(_ROLL_NAMES[name])
        return (self._procedure.inputs.get(name) or self._procedure.tracks[name]).label

    def _is_switch(self, name: str) -> bool:
        return name in self._procedure.inputs and self._procedure.inputs[name].kind == "switch"

    def _is_boolean(self, node: ast.expr) -> bool:
        match node:
            case ast.Name(id=name):
                return self._is_switch(name)
            case ast.BoolOp():
                return all(map(self._is_boolean, node.values))
        return isinstance(node, ast.Compare) or isinstance(getattr(node, "op", None), ast.Not)

    def describe_value(self, node: ast.expr, context: int = _CLAUSE) -> str:
        """Return the number that `node` computes, in words."""
        text, precedence = self._describe_term(node)
        return f"({text})" if precedence < context else text

    def describe_choice(self, body: str, test: ast.expr, other: str) -> tuple[str, int]:
        """Return the phrase for `body if test else other`, and its precedence."""
        condition = self.describe_condition(test)
        if other == "0":
            return gettext("{value} if {condition}", value=body, condition=condition), _CLAUSE
        message = gettext_noop("{value} if {condition}, otherwise {other}")
        return gettext(message, value=body, condition=condition, other=other), _CLAUSE

    def _describe_term(self, node: ast.expr) -> tuple[str, int]:
        if self._is_boolean(node):
            return self.describe_choice("1", node, "0")
        match node:
            case NamedValue():
                return node.label, _ATOM
            case ast.Constant(value=int() | float() as value):
                return format_exact(value), _ATOM
            case ast.Name(id=name):
                return self._describe_name(name), _ATOM
            case ast.UnaryOp(op=op):
                sign = "−" if isinstance(op, ast.USub) else ""
                return sign + self.describe_value(node.operand, _ATOM), _ATOM
            case ast.BinOp(op=op):
                level = _SUM if isinstance(op, ast.Add | ast.Sub) else _PRODUCT
                left = self.describe_value(node.left, level)
                text = f"{left} {_SYMBOLS[type(op)]} {self.describe_value(node.right, level + 1)}"
                if isinstance(op, ast.FloorDiv):
                    return gettext("{quotient}, rounded down", quotient=text), _CLAUSE
                return text, level
            case ast.IfExp():
                body, other = self.describe_value(node.body, _SUM), self.describe_value(node.orelse)
                return self.describe_choice(body, node.test, other)
            case ast.BoolOp(op=op, values=[first, *rest]):
                # On numbers, `and` and `or` select one of their operands.
                later = self.describe_value(ast.BoolOp(op, rest) if rest[1:] else rest[0], _SUM)
                if isinstance(op, ast.And):
                    return self.describe_choice(later, first, "0")
                value_text = self.describe_value(first, _SUM)
                message = gettext_noop("{value} or, if that is 0, {other}")
                return gettext(message, value=value_text, other=later), _CLAUSE
            case ast.Call(func=ast.Name(id=name)):
                values = ", ".join(self.describe_value(argument, _SUM) for argument in node.args)
                return gettext(_FUNCTIONS[name], values=values), _ATOM
        raise AssertionError(ast.dump(node))

    def _describe_comparison(self, left: ast.expr, op: ast.cmpop, right: ast.expr) -> str:
        first, second = self.describe_value(left, _SUM), self.describe_value(right, _SUM)
        match left, op, right:
            case ast.Call(func=ast.Name(id=name), args=[face]), ast.GtE(), ast.Constant(
                value=int(count)
            ) if name in COUNT_FUNCTIONS:
                faces = self.describe_value(face, _SUM)
                if name == "count_at_least":
                    faces = gettext("{value} or more", value=faces)
                return ngettext(
                    "at least {count} die shows {faces}",
                    "at least {count} dice show {faces}",
                    count,
                    faces=faces,
                )
            case ast.Name(id=a), ast.Eq(), ast.Name(id=b) if {a, b} == {"highest", "lowest"}:
                return gettext("all dice show the same number")
            case ast.Name(id=name), ast.Eq() | ast.NotEq(), ast.Constant(value=value) if (
                item := self._procedure.inputs.get(name)
            ):
                labels = [label for label, number in item.choices.items() if number == value]
                second = " / ".join(labels) or second
        return gettext(_COMPARISONS[type(op)], left=first, right=second)

    def describe_condition(self, node: ast.expr, is_nested: bool = False) -> str:
        """Return the case in which `node` is true, in words."""
        match node:
            case ast.Compare(ops=[op], comparators=[right]):
                return self._describe_comparison(node.left, op, right)
            case ast.Compare() if not all(map(_is_repeatable, node.comparators[:-1])):
                text = self.describe_value(node.left, _SUM)
                for link, operand in zip(node.ops, node.comparators, strict=True):
                    text += (
                        f" {_COMPARISON_SYMBOLS[type(link)]} {self.describe_value(operand, _SUM)}"
                    )
                return text
            case ast.Compare():
                pairs = zip(
                    [node.left, *node.comparators], node.ops, node.comparators, strict=False
                )
                parts: list[ast.expr] = [ast.Compare(a, [op], [b]) for a, op, b in pairs]
                return self.describe_condition(ast.BoolOp(ast.And(), parts), is_nested)
            case ast.BoolOp(op=op):
                text, *rest = (self.describe_condition(operand, True) for operand in node.values)
                for other in rest:
                    if isinstance(op, ast.And):
                        text = gettext("{first} and {second}", first=text, second=other)
                    else:
                        text = gettext("{first}, or {second}", first=text, second=other)
                return f"({text})" if is_nested else text
            case NamedValue() if self._is_boolean(node.operand):
                return gettext("“{label}” applies", label=node.label)
            case ast.Name(id=name) if self._is_switch(name):
                return gettext("“{label}” applies", label=self._describe_name(name))
            case ast.UnaryOp(op=ast.Not(), operand=ast.Name(id=name)) if self._is_switch(name):
                return gettext("“{label}” does not apply", label=self._describe_name(name))
            case ast.UnaryOp(op=ast.Not(), operand=operand) if self._is_boolean(operand):
                return gettext("not ({condition})", condition=self.describe_condition(operand))
            case ast.UnaryOp(op=ast.Not()):
                return self._describe_comparison(node.operand, ast.Eq(), ast.Constant(0))
        return self._describe_comparison(node, ast.NotEq(), ast.Constant(0))

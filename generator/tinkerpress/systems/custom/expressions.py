"""Parse a custom system's expressions, and compile them to Python functions.

The text is parsed with `ast` and checked against a whitelist. It is never passed to `eval`.
"""

import ast
import operator
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from tinkerpress.errors import suggest_choice

MAX_EXPRESSION_LENGTH, MAX_EXPRESSION_NODES = 500, 200
# The size and the depth of a syntax tree after its named values are substituted.
MAX_EXPANDED_NODES, MAX_EXPANDED_DEPTH = 3000, MAX_EXPRESSION_NODES
MAX_CONSTANT = 10**12
ROLL_NAMES = ("sum", "highest", "lowest")
COUNT_FUNCTIONS = ("count", "count_at_least")
# The sum of the N highest or lowest dice.
KEEP_FUNCTIONS = ("sum_highest", "sum_lowest")
ROLL_FUNCTIONS = (*COUNT_FUNCTIONS, *KEEP_FUNCTIONS)

type Number = int | Fraction
# The value of each name. In a roll, each of ROLL_FUNCTIONS maps to a function of one number.
type Variables = Mapping[str, Any]
type _Function = Callable[[Variables], Any]

_OPERATORS: dict[type[ast.AST], Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Div: Fraction,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_UNARY_OPERATORS: dict[type[ast.AST], Callable[[Any], Any]] = {
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
}
_TYPOGRAPHIC_OPERATORS = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "≥": ">=", "≤": "<=", "≠": "!="}
)
_SYNTAX_HINT = "Use numbers, names, + - * // ( ), comparisons, and, or, not, if/else, min and max."


class ExpressionError(Exception):
    """The text of an expression is invalid."""

    def __init__(self, message: str, hint: str) -> None:
        self.message, self.hint = message, hint


class NamedValue(ast.UnaryOp):
    """A use of a named value. Prose shows `label`, and other back ends compile a unary plus."""

    def __init__(self, label: str, operand: ast.expr) -> None:
        super().__init__(ast.UAdd(), operand)
        self.label = label


class _ValueSubstituter(ast.NodeTransformer):
    def __init__(self, values: Mapping[str, NamedValue]) -> None:
        self._values = values

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._values.get(node.id, node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        node.args = [self.visit(argument) for argument in node.args]
        return node


def _exceeds_expansion_limits(node: ast.expr) -> bool:
    level, node_count = [node], 0
    for _ in range(MAX_EXPANDED_DEPTH):
        if (node_count := node_count + len(level)) > MAX_EXPANDED_NODES:
            return True
        children = (child for node in level for child in ast.iter_child_nodes(node))
        if not (level := [child for child in children if isinstance(child, ast.expr)]):
            return False
    return True


class Expression(NamedTuple):
    """A validated expression. Every back end (Python, CSS, prose) works from `node`."""

    source: str
    node: ast.expr
    # The variables and count functions that it uses.
    names: frozenset[str]
    evaluate: Callable[[Variables], Number]

    @property
    def constant(self) -> Number | None:
        """The value, if it depends on no variable."""
        return None if self.names else self.evaluate({})

    def add(self, other: Expression) -> Expression:
        """Return the sum of this expression and `other`."""
        node = ast.BinOp(self.node, ast.Add(), other.node)
        return compile_node(
            node, self.names | other.names, source=f"({self.source}) + ({other.source})"
        )

    def subtract_variable(self, name: str) -> Expression:
        """Return this expression minus the variable `name`."""
        node = ast.BinOp(self.node, ast.Sub(), ast.Name(name))
        return compile_node(node, self.names | {name}, source=self.source)


class _Compiler:
    """Turns a syntax tree into nested closures, rejecting every node that is not whitelisted."""

    def __init__(self, available_names: Collection[str], allows_fractions: bool) -> None:
        self.available_names, self.allows_fractions = available_names, allows_fractions
        self.used_names: set[str] = set()

    def compile(self, node: ast.expr) -> _Function:
        match node:
            case ast.Constant(value=int() | float() as value):
                number = self._convert_constant(value)
                return lambda variables: number
            case ast.Name(id=name):
                if name in ROLL_FUNCTIONS:
                    raise ExpressionError(
                        f"{name} needs a number.", f"Write {name}(3), for example."
                    )
                return operator.itemgetter(self._use_name(name))
            case NamedValue():
                try:
                    return self.compile(node.operand)
                except ExpressionError as error:
                    message = f'In the value "{node.label}", {error.message}'
                    raise ExpressionError(message, error.hint) from None
            case ast.UnaryOp(op=op) if type(op) in _UNARY_OPERATORS:
                apply, operand = _UNARY_OPERATORS[type(op)], self.compile(node.operand)
                return lambda variables: apply(operand(variables))
            case ast.BinOp(op=op) if type(op) in _OPERATORS:
                if isinstance(op, ast.Div):
                    self._require_fractions("/", "Write // to divide and round down.")
                return self._compile_operator(node.left, op, node.right)
            case ast.Compare(ops=ops) if all(type(op) in _OPERATORS for op in ops):
                return self._compile_comparison(node)
            case ast.BoolOp():
                return _join(node.op, [self.compile(value) for value in node.values])
            case ast.IfExp():
                test, body, other = map(self.compile, (node.test, node.body, node.orelse))
                return lambda variables: body(variables) if test(variables) else other(variables)
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                return self._compile_call(name, [self.compile(argument) for argument in node.args])
        raise ExpressionError(f"{ast.unparse(node)} is not allowed.", _SYNTAX_HINT)

    def _compile_operator(self, left: ast.expr, op: ast.AST, right: ast.expr) -> _Function:
        apply, first, second = _OPERATORS[type(op)], self.compile(left), self.compile(right)
        return lambda variables: apply(first(variables), second(variables))

    def _compile_comparison(self, node: ast.Compare) -> _Function:
        if len(node.ops) == 1:
            return self._compile_operator(node.left, node.ops[0], node.comparators[0])
        first, *operands = map(self.compile, (node.left, *node.comparators))
        links = [
            (_OPERATORS[type(op)], operand) for op, operand in zip(node.ops, operands, strict=True)
        ]

        # Each operand is evaluated once, or nested chains would take exponential time.
        def compare(variables: Variables) -> bool:
            left = first(variables)
            for apply, operand in links:
                if not apply(left, right := operand(variables)):
                    return False
                left = right
            return True

        return compare

    def _compile_call(self, name: str, arguments: list[_Function]) -> _Function:
        if name in ("min", "max"):
            if len(arguments) < 2:
                raise ExpressionError(f"{name} needs two or more values.", f"Write {name}(A, B).")
            select = min if name == "min" else max
            return lambda variables: select([argument(variables) for argument in arguments])
        if name not in ROLL_FUNCTIONS:
            hint = suggest_choice(name, ("min", "max", *ROLL_FUNCTIONS))
            raise ExpressionError(f"{name} is not a function.", hint)
        self._use_name(name)
        if len(arguments) != 1:
            raise ExpressionError(f"{name} takes one number.", f"Write {name}(3), for example.")
        return lambda variables: variables[name](arguments[0](variables))

    def _use_name(self, name: str) -> str:
        if name in self.available_names:
            self.used_names.add(name)
            return name
        if name in (*ROLL_NAMES, *ROLL_FUNCTIONS, "total"):
            hint = "It is available only after a step's dice are rolled, and total not in itself."
            raise ExpressionError(f"{name} is not available here.", hint)
        hint = suggest_choice(name, self.available_names)
        raise ExpressionError(f"{name} is not a name that can be used here.", hint)

    def _convert_constant(self, value: float) -> Number:
        if not abs(value) <= MAX_CONSTANT:
            raise ExpressionError(f"{value} is too large.", f"The limit is {MAX_CONSTANT:,}.")
        if isinstance(value, int):
            return value
        self._require_fractions(str(value), "Write a whole number.")
        return Fraction(str(value))

    def _require_fractions(self, text: str, hint: str) -> None:
        if not self.allows_fractions:
            raise ExpressionError(f"{text} is allowed only in cost and time.", hint)


def _join(op: ast.boolop, operands: list[_Function]) -> _Function:
    """Return `operands` joined by a short-circuiting `and` or `or`."""
    first, *rest = operands
    if not rest:
        return first
    second = _join(op, rest)
    if isinstance(op, ast.And):
        return lambda variables: first(variables) and second(variables)
    return lambda variables: first(variables) or second(variables)


def parse_expression(
    source: str,
    available_names: Collection[str],
    allows_fractions: bool = False,
    values: Mapping[str, NamedValue] | None = None,
) -> Expression:
    """Compile `source`, which may use `available_names` and `values`. Raise ExpressionError."""
    size_hint = "Simplify it, or divide the work between two steps."
    if len(source) > MAX_EXPRESSION_LENGTH:
        raise ExpressionError(f"It is over {MAX_EXPRESSION_LENGTH} characters long.", size_hint)
    # Word processors and rulebooks supply these characters.
    text = " ".join(source.translate(_TYPOGRAPHIC_OPERATORS).split())
    try:
        node = ast.parse(text, mode="eval").body
    except SyntaxError, ValueError, MemoryError:
        has_single_equals = "=" in text.replace("==", "").replace("<=", "").replace(">=", "")
        hint = "To compare, write ==, >= or <=." if has_single_equals else _SYNTAX_HINT
        raise ExpressionError("It cannot be read as an expression.", hint) from None
    if (
        sum(isinstance(descendant, ast.expr) for descendant in ast.walk(node))
        > MAX_EXPRESSION_NODES
    ):
        raise ExpressionError(f"It has over {MAX_EXPRESSION_NODES} terms.", size_hint)
    if values:
        node = _ValueSubstituter(values).visit(node)
        if _exceeds_expansion_limits(node):
            message = f"With its values written out, it has over {MAX_EXPANDED_NODES:,} terms"
            raise ExpressionError(f"{message} or {MAX_EXPANDED_DEPTH} levels.", size_hint)
    return compile_node(node, [*available_names, *(values or ())], allows_fractions, text)


def compile_node(
    node: ast.expr,
    available_names: Collection[str],
    allows_fractions: bool = True,
    source: str = "",
) -> Expression:
    """Compile the syntax tree `node`, which may use `available_names`."""
    compiler = _Compiler(available_names, allows_fractions)
    function = compiler.compile(node)
    return Expression(source, node, frozenset(compiler.used_names), function)

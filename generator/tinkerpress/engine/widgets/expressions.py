"""Integer arithmetic as CSS expressions, and Python functions compiled to them."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import groupby, pairwise, zip_longest


def var(name: str) -> str:
    """Return the CSS `var()` that reads the drop-down, variable or result `name`."""
    return f"var(--{name})"


def add_terms(terms: Iterable[str]) -> str:
    """Return the parenthesized sum of `terms`."""
    return f"({' + '.join(terms) or 0})"


def is_at_least(value: str, low: str | int) -> str:
    """Return an expression that is 1 if `value` >= `low`, and otherwise 0."""
    return f"clamp(0, {value} - ({low}) + 1, 1)"


def is_equal(value: str, other: str | int) -> str:
    """Return an expression that is 1 if `value` == `other`, and otherwise 0."""
    return f"max(0, 1 - max({value} - ({other}), {other} - ({value})))"


def divide_floor(value: str, divisor: str | int) -> str:
    """Return `value` divided by `divisor`, rounded down."""
    return f"round(down, ({value}) / {divisor}, 1)"


def compile_table(value: str, table: Mapping[int, int]) -> str:
    """Return the entry of `table` at the highest key <= `value`, or else its first entry."""
    rows = sorted(table.items())
    # A run of equal deltas at consecutive keys is one term: (start, length, delta).
    runs: list[tuple[int, int, int]] = []
    for (_, previous), (key, entry) in pairwise(rows):
        start, length, delta = key - 1, 1, int(entry - previous)
        if runs and runs[-1][2] == delta and runs[-1][0] + runs[-1][1] == start:
            start, length, _ = runs.pop()
            length += 1
        if delta:
            runs.append((start, length, delta))
    terms = [f"{delta} * clamp(0, {value} - {start}, {length})" for start, length, delta in runs]
    return add_terms([str(int(rows[0][1])), *terms])


def compile_cases(value: str, cases: Mapping[int, str]) -> str:
    """Return the same as `compile_table`, where the entries of `cases` are expressions."""
    starts = [next(run) for _, run in groupby(sorted(cases), cases.get)]
    terms = []
    for start, end in zip_longest(starts, starts[1:]):
        factors = [f"({cases[start]})"]
        if start != starts[0]:
            factors.append(is_at_least(value, start))
        if end is not None:
            factors.append(is_at_least(str(end - 1), value))
        terms.append(" * ".join(factors))
    return add_terms(terms)


def compile_function(function: Callable[..., int], *arguments: tuple[str, Iterable[int]]) -> str:
    """Return an expression that agrees with `function`, so that no rule is restated in CSS.

    Each argument is an expression and its domain. A value outside the domain is clamped to it.
    """
    (value, values), *rest = arguments
    if not rest:
        return compile_table(value, {key: function(key) for key in values})
    return compile_cases(
        value, {key: compile_function(partial(function, key), *rest) for key in values}
    )

"""The rollers' CSS expressions, evaluated in Python for every case."""

import math
import re
from collections import Counter
from fractions import Fraction
from itertools import permutations, product

from hypothesis import given, settings
from hypothesis import strategies as st
from tinkerpress.engine.widgets.expressions import compile_function, var
from tinkerpress.engine.widgets.weighted_lists import IdeaDraw
from tinkerpress.words.wordlist import Word

FUNCTIONS = {
    "mod": lambda a, b: a % b,
    "clamp": lambda low, value, high: max(low, min(value, high)),
}


def evaluate_expression(expression, variables):
    return eval(
        re.sub(r"var\(--([\w-]+)\)", r"variables['\1']", expression),
        FUNCTIONS | {"variables": variables},
    )


def enumerate_draws(ideas, count, variables, probability=Fraction(1)):
    """Yield the words and the probability of each completion of a partial draw."""
    n = sum(name.startswith("word-") for name in variables)
    if n == count:
        rows = ideas.table.rows
        numbers = (variables[f"word-{k}"] for k in range(count))
        yield (
            tuple(next(r.item for r in rows if r.low <= k <= r.high) for k in numbers),
            probability,
        )
        return
    remaining = evaluate_expression(ideas.expressions[f"left-{n}"], variables)
    for value in range(remaining):
        updated = variables | {f"left-{n}": remaining, f"v{n}": value}
        for name in ("roll", "slot", "weight", "end", "word"):
            updated[f"{name}-{n}"] = evaluate_expression(ideas.expressions[f"{name}-{n}"], updated)
        yield from enumerate_draws(ideas, count, updated, probability / remaining)


@settings(max_examples=20)
@given(st.lists(st.integers(1, 4), min_size=1, max_size=5), st.sampled_from([1, 7]))
def test_weighted_draw_has_exact_probabilities(weights, unit):
    words = tuple(Word(f"Cog{n}", weight * unit) for n, weight in enumerate(weights))
    count = min(len(words), 4 if sum(weights) <= 10 else 3)
    actual = Counter()
    for drawn, probability in enumerate_draws(
        IdeaDraw(words, [word.weight for word in words]), count, {"ideas": count}
    ):
        actual[drawn] += probability
    assert actual == {
        order: math.prod(
            Fraction(word.weight, sum(other.weight for other in words if other not in order[:n]))
            for n, word in enumerate(order)
        )
        for order in permutations(words, count)
    }


@given(st.lists(st.lists(st.integers(-2, 2), min_size=6, max_size=6), min_size=1, max_size=4))
def test_compiled_function_matches_python_and_clamps_arguments(table):
    rows, columns = range(len(table)), range(-3, 3)
    expression = compile_function(
        lambda y, x: table[y][x + 3], (var("y"), rows), (var("x"), columns)
    )
    for y, x in product(range(-1, 6), range(-5, 5)):
        nearest = table[min(max(y, 0), rows[-1])][min(max(x, -3), 2) + 3]
        assert evaluate_expression(expression, {"x": x, "y": y}) == nearest

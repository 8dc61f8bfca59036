"""Exact arithmetic on integers of any size, as CSS custom properties.

Firefox calculates with 24 bits, Chromium inherits a property with six digits, and a counter has
32 bits. So an integer is stored in base 1,000, with long addition, multiplication and division.
No property reaches a million, and no intermediate value goes far past it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product, zip_longest
from typing import NamedTuple

from .dropdowns import Dropdown
from .expressions import add_terms, is_equal

GROUP_BASE = 1000
# With a larger divisor, 24 bits cannot distinguish a nearly integral quotient from an integer.
MAX_DIVISOR = 4000
MAX_CELL_VALUE = MAX_DIVISOR * GROUP_BASE


class BigInteger(NamedTuple):
    """An integer from 0 to `maximum`: an expression per base-1,000 digit, the lowest first."""

    groups: tuple[str, ...]
    maximum: int

    def drop_lowest_group(self) -> BigInteger:
        """Return this number divided by 1,000, rounded down."""
        return BigInteger(self.groups[1:] or ("0",), self.maximum // GROUP_BASE)

    def truncate(self, maximum: int) -> BigInteger:
        """Return this number with fewer groups. It is valid only while it is at most `maximum`."""
        maximum = min(maximum, self.maximum)
        return BigInteger(self.groups[: len(_split_groups(maximum))], maximum)


class _Case(NamedTuple):
    """Properties that apply while each drop-down in `selected` has one of its listed values."""

    selected: dict[str, list[int]]
    properties: Mapping[str, int | str]


def _split_groups(number: int) -> list[int]:
    """Return the base-1,000 digits of `number`, the lowest first."""
    higher, group = divmod(number, GROUP_BASE)
    return [group, *_split_groups(higher)] if higher else [group]


def build_constant(number: int) -> BigInteger:
    """Return `number` as a BigInteger that depends on no drop-down."""
    return BigInteger(tuple(map(str, _split_groups(number))), number)


def split_divisor(number: int) -> list[int]:
    """Return factors of `number` up to MAX_DIVISOR. It must have no larger prime factor."""
    if number == 1:
        return []
    factor = next(n for n in range(min(number, MAX_DIVISOR), 1, -1) if number % n == 0)
    return [factor, *split_divisor(number // factor)]


class Calculation:
    """The contents of one stylesheet. Each method adds properties, and returns their result."""

    def __init__(self, dropdowns: Iterable[Dropdown]) -> None:
        self.dropdowns = {dropdown.name: dropdown for dropdown in dropdowns}
        self.cases = [
            _Case({name: [value]}, {name: value})
            for name, dropdown in self.dropdowns.items()
            for value in dropdown.options
        ]
        self.steps: dict[str, str] = {}  # property name by expression
        self._table_count = 0

    def define(self, expression: str) -> str:
        """Return a property that holds `expression`, an integer under a million."""
        return f"var(--{self.steps.setdefault(expression, f'n{len(self.steps):x}')})"

    def _add_cases(
        self, results: Mapping[tuple[int, ...], list[int]], *dropdowns: Dropdown
    ) -> list[str]:
        """Return a property for each integer in `results` at the selected values of `dropdowns`."""
        self._table_count += 1
        names = [f"t{self._table_count}-{n}" for n in range(max(map(len, results.values())))]
        # Options that always give the same results share one CSS rule.
        partitions = []
        for index, dropdown in enumerate(dropdowns):
            values_by_result = defaultdict(list)
            for value in dropdown.options:
                values_by_result[
                    str([result for key, result in results.items() if key[index] == value])
                ].append(value)
            partitions.append(list(values_by_result.values()))
        for selected in product(*partitions):
            result = results[tuple(values[0] for values in selected)]
            values = dict(zip((dropdown.name for dropdown in dropdowns), selected, strict=True))
            padded = result + [0] * (len(names) - len(result))
            self.cases.append(_Case(values, dict(zip(names, padded, strict=True))))
        return [f"var(--{name})" for name in names]

    def compile_unsigned(self, function: Callable[..., int], *dropdowns: Dropdown) -> BigInteger:
        """Return the non-negative `function` of the selected values of `dropdowns`."""
        results = {
            key: function(*key) for key in product(*(dropdown.options for dropdown in dropdowns))
        }
        groups = self._add_cases(
            {key: _split_groups(number) for key, number in results.items()}, *dropdowns
        )
        return BigInteger(tuple(groups), max(results.values()))

    def compile_signed(self, function: Callable[..., int], *dropdowns: Dropdown) -> str:
        """Return `function` of `dropdowns` as one property. It must be small, of either sign."""
        keys = product(*(dropdown.options for dropdown in dropdowns))
        return self._add_cases({key: [function(*key)] for key in keys}, *dropdowns)[0]

    def compile_matrix(
        self, function: Callable[[int, int], int], row: Dropdown, column: Dropdown
    ) -> BigInteger:
        """Return `function(row, column)`, up to MAX_CELL_VALUE, without a CSS rule per pair."""
        self._table_count += 1
        name, maximum = f"t{self._table_count}", 0
        for value in row.options:
            cells = {f"{name}-{other}": function(value, other) for other in column.options}
            default = Counter(cells.values()).most_common(1)[0][0]
            exceptions = {cell: number for cell, number in cells.items() if number != default}
            self.cases.append(_Case({row.name: [value]}, {f"{name}-usual": default} | exceptions))
            maximum = max(maximum, *cells.values())
        for other in column.options:
            cell = f"var(--{name}-{other}, var(--{name}-usual))"
            self.cases.append(_Case({column.name: [other]}, {name: cell}))
        return self._propagate_carries([[f"var(--{name})"]], maximum)

    def compile_tables(
        self,
        tables: Mapping[tuple[int, ...], Mapping[int, Mapping[int, int]]],
        dropdowns: Iterable[Dropdown],
        row: str,
        column: str,
    ) -> BigInteger:
        """Return the cell at `row` and `column` of the table for the values of `dropdowns`.

        A cell is at most MAX_CELL_VALUE. A missing table or cell gives 0.
        """
        self._table_count += 1
        name, maximum = f"t{self._table_count}", 0
        dropdown_names = [dropdown.name for dropdown in dropdowns]
        for key, table in tables.items():
            terms = []
            for row_index, cells in table.items():
                row_value = add_terms(
                    f"{cell}*{self.define(is_equal(column, index))}"
                    for index, cell in cells.items()
                )
                terms.append(f"{row_value}*{self.define(is_equal(row, row_index))}")
                maximum = max(maximum, *cells.values())
            selected = {n: [value] for n, value in zip(dropdown_names, key, strict=True)}
            self.cases.append(_Case(selected, {name: add_terms(terms)}))
        return self._propagate_carries([[f"var(--{name}, 0)"]], maximum)

    def select_number(self, index: str, numbers: Sequence[BigInteger]) -> BigInteger:
        """Return the entry of `numbers` at `index`."""
        is_selected = [self.define(is_equal(index, n)) for n in range(len(numbers))]
        groups = [
            self.define(" + ".join(map("{} * {}".format, is_selected, column, strict=True)))
            for column in zip_longest(*(number.groups for number in numbers), fillvalue="0")
        ]
        return BigInteger(tuple(groups), max(number.maximum for number in numbers))

    def compile_indexed(self, index: str, results: Mapping[int, int]) -> BigInteger:
        """Return the entry of `results` (consecutive keys, values under 1,000) at `index`."""
        first, *other_keys = results
        steps = [
            f"{step} * clamp(0, {index} - {key - 1}, 1)"
            for key in other_keys
            if (step := results[key] - results[key - 1])
        ]
        total = self.define(" + ".join([str(results[first]), *steps]))
        return BigInteger((total,), max(results.values()))

    def _propagate_carries(self, columns: list[list[str]], maximum: int) -> BigInteger:
        """Return the number, at most `maximum`, whose groups are the sums of `columns`."""
        groups: list[str] = []
        carry: list[str] = []
        size = len(_split_groups(maximum))
        for terms in (columns + [[]] * size)[: size - 1]:
            total = " + ".join(terms + carry) or "0"
            groups.append(self.define(f"mod({total}, {GROUP_BASE})"))
            carry = [self.define(f"({total} - {groups[-1]}) / {GROUP_BASE}")]
        top = columns[size - 1] if len(columns) >= size else []
        return BigInteger((*groups, self.define(" + ".join(top + carry) or "0")), maximum)

    def sum_products(self, *terms: BigInteger | tuple[BigInteger, BigInteger]) -> BigInteger:
        """Return the sum of `terms`. A pair stands for its product."""
        columns: defaultdict[int, list[str]] = defaultdict(list)
        maximum = 0
        for term in terms:
            first, second = (term, build_constant(1)) if isinstance(term, BigInteger) else term
            maximum += first.maximum * second.maximum
            for (i, a), (j, b) in product(enumerate(first.groups), enumerate(second.groups)):
                if "0" not in (a, b):
                    columns[i + j].append(a if b == "1" else f"{a} * {b}")
        return self._propagate_carries(
            [columns[n] for n in range(max(columns, default=0) + 1)], maximum
        )

    def divide(self, number: BigInteger, divisors: Iterable[int | str]) -> BigInteger:
        """Return `number` divided by each of `divisors` (each up to MAX_DIVISOR), rounded down."""
        for divisor in divisors:
            groups: list[str] = []
            dividend = ""
            for group in reversed(number.groups):
                dividend += group
                remainder = self.define(f"mod({dividend}, {divisor})")
                groups.insert(0, self.define(f"({dividend} - {remainder}) / {divisor}"))
                dividend = f"{remainder} * {GROUP_BASE} + "
            maximum = number.maximum // divisor if isinstance(divisor, int) else number.maximum
            number = BigInteger(tuple(groups), number.maximum).truncate(maximum)
        return number


@dataclass(frozen=True)
class Lookup:
    """The data of a system's lookup.html template. A system may subclass it to add figures."""

    dropdowns: Mapping[str, Dropdown]
    # Written to SYSTEM/sums.css. If None, the drop-downs must be among the "a", "b" and "c" of
    # live.css, and the template lists every result.
    calculation: Calculation | None

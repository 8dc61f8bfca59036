"""The total and the accidents that the Spent column of a GURPS log shows."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from .project import Expenses


class Spending(NamedTuple):
    total: Fraction
    # The rebuilds of the facilities that the amounts include.
    accident_count: int
    # Whether every amount is exactly the cost of its attempts and of any facilities.
    matches_expenses: bool


class SpendingLog(NamedTuple):
    # The amount of each filled row, or None if the row has none.
    amounts: Sequence[Fraction | None]
    # The total of earlier sheets. It is 0 on a project's first sheet, and None if it is unknown.
    carried: Fraction | None
    # None if the sheet does not give the costs.
    expenses: Expenses | None

    @property
    def recorded_amounts(self) -> list[Fraction]:
        """`carried` unless it is 0, and then each of `amounts` that is not None."""
        return [amount for amount in (self.carried or None, *self.amounts) if amount is not None]

    def is_increasing(self, is_strict: bool) -> bool:
        """Return whether `recorded_amounts` increase, as running totals do."""
        pairs = pairwise(self.recorded_amounts)
        return all(first < second if is_strict else first <= second for first, second in pairs)

    def _iter_costs(self, is_cumulative: bool) -> Iterator[tuple[Fraction, int]]:
        """Yield each payment that can be computed, and the number of attempts that it covers."""
        previous_total, previous_index = self.carried, -1
        for index, amount in enumerate(self.amounts):
            if amount is None:
                continue
            if not is_cumulative:
                yield amount, 1
            elif previous_total is not None:
                yield amount - previous_total, index - previous_index
            previous_total, previous_index = amount, index

    def read_spending(self, is_cumulative: bool) -> Spending:
        """Return the spending if the amounts are running totals (`is_cumulative`) or costs."""
        amounts = self.recorded_amounts
        total = amounts[-1] if is_cumulative else sum(amounts, Fraction())
        if not self.expenses:
            return Spending(total, 0, False)
        facilities, attempt, rebuild = self.expenses
        accident_count, remainders = 0, []
        for index, (cost, attempt_count) in enumerate(self._iter_costs(is_cumulative)):
            excess = cost - attempt_count * attempt
            if index == 0 and self.carried == 0 and excess >= facilities:
                excess -= facilities
            rebuild_count = min(attempt_count, max(0, excess // rebuild)) if rebuild else 0
            accident_count += rebuild_count
            remainders.append(excess - rebuild_count * rebuild)
        return Spending(total, accident_count, bool(remainders) and not any(remainders))

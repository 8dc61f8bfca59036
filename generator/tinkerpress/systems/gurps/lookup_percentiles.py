"""The look-up's table of exact cost percentiles.

A percentile has no closed form for CSS to evaluate. Less the first facilities, it is a multiple of
the cost of an attempt that depends only on both targets and on the ratio of that cost to the cost
of an accident. So one entry serves every inventor whose expenses have that ratio.
"""

from collections.abc import Mapping
from fractions import Fraction
from hashlib import sha256
from typing import NamedTuple

from msgspec import json
from msgspec.structs import replace

from tinkerpress import cache
from tinkerpress.engine.content import get_content_path
from tinkerpress.engine.dice import MEDIAN, P90
from tinkerpress.engine.widgets.calculation import MAX_CELL_VALUE, MAX_DIVISOR

from .cost import CostDistribution
from .project import ForecastInput, compute_expenses
from .rules import Gurps
from .run import Run

# Each price adds about 0.3 KB to the gzipped stylesheet.
LISTED_PRICES = (50, *(digit * 10**power for power in range(2, 7) for digit in (1, 2, 5)))
# Any other column is the Prototype row less the Concept row.
BLUEPRINTS_COLUMN = 99
# The percentiles under the standard rules, which scripts/update_percentiles.py writes.
STORED_PERCENTILES_PATH = get_content_path("gurps", "percentiles.json")


class Percentiles(NamedTuple):
    """The percentiles at one price, in units of an attempt's cost ÷ `attempt_units`.

    `median` and `p90` are by Prototype row, then by column, and exclude the first facilities.
    """

    attempt_units: int
    median: dict[int, dict[int, int]]
    p90: dict[int, dict[int, int]]


class _PercentileFile(NamedTuple):
    rules_digest: str
    # By price.
    tables: dict[int, Percentiles]


def _compute_percentiles(
    rules: Gurps, runs: Mapping[tuple[int, int], Run], price: int
) -> Percentiles:
    """Return the percentiles of `runs` at `price`, without those that CSS cannot represent."""
    level = rules.get_complexity(rules.find_level("price", price))
    expenses = compute_expenses(rules, ForecastInput(1), level, Fraction(price))
    table = Percentiles(1, {}, {})
    for (row, column), run in runs.items():
        cost = CostDistribution(run._replace(expenses=expenses))
        median, p90 = (
            (cost.compute_percentile(probability) - expenses.facilities) // cost.unit
            for probability in (MEDIAN, P90)
        )
        if p90 <= MAX_CELL_VALUE and cost.attempt_units <= MAX_DIVISOR:
            table = table._replace(attempt_units=cost.attempt_units)
            table.median.setdefault(row, {})[column] = median
            table.p90.setdefault(row, {})[column] = p90
    return table


def _compute_rules_digest(rules: Gurps) -> str:
    """Return a hash of the settings in `rules` that can change a percentile."""
    numeric_rules = replace(rules, currency="", house_rules=())
    return sha256(json.encode(numeric_rules, enc_hook=str, order="deterministic")).hexdigest()


def compute_percentile_file(rules: Gurps, runs: Mapping[tuple[int, int], Run]) -> bytes:
    """Return the percentiles at LISTED_PRICES, as JSON. `runs` is by pair of target rows."""
    rows = rules.rolls.targets
    # Poor tools can put the Prototype target below the Concept target, which would triple the
    # table.
    listed_runs = {
        (prototype, BLUEPRINTS_COLUMN if concept == rows.stop else prototype - concept): run
        for (concept, prototype), run in runs.items()
        if concept == rows.stop or 0 <= prototype - concept <= rules.assistants.bonus_up_to
    }
    tables = {price: _compute_percentiles(rules, listed_runs, price) for price in LISTED_PRICES}
    return json.encode(_PercentileFile(_compute_rules_digest(rules), tables)) + b"\n"


def get_percentiles(rules: Gurps, runs: Mapping[tuple[int, int], Run]) -> dict[int, Percentiles]:
    """Return the percentiles by price: the stored ones if valid for `rules`, or cached ones."""
    digest = _compute_rules_digest(rules)
    stored = json.decode(STORED_PERCENTILES_PATH.read_bytes(), type=_PercentileFile)
    if stored.rules_digest == digest:
        return stored.tables
    data = cache.get_or_compute(
        cache.create_key(cache.PROGRAM_DIRECTORIES, __name__, digest),
        lambda: compute_percentile_file(rules, runs),
    )
    return json.decode(data, type=_PercentileFile).tables

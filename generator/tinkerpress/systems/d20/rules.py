"""The rules of the d20 Technical skill, as read from rules.toml."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import zip_longest
from typing import Annotated, ClassVar, NamedTuple

from msgspec import Meta

from tinkerpress.engine.rules import (
    Count,
    Frozen,
    Modifier,
    Positive,
    Price,
    RuleConflict,
    Rules,
    check_ascending,
)
from tinkerpress.formatting import (
    format_count,
    format_list,
    format_range,
)

from .labels import get_item_labels


class Parts(Frozen, frozen=True):
    per_level_short: Modifier
    higher_technology: Modifier


class Interval(Frozen, frozen=True):
    ranks: Annotated[int, Meta(ge=1, le=100)]
    days: Count
    hours: Count

    @property
    def time(self) -> str:
        """The length of one check, in words."""
        lengths = [format_count(self.days, "day")] if self.days else []
        lengths += [format_count(self.hours, "hour")] if self.hours else []
        return format_list(lengths)


class Intervals(Frozen, frozen=True):
    novice: Interval
    trained: Interval
    expert: Interval
    master: Interval
    legend: Interval


class Quick(Frozen, frozen=True):
    build_dc: Modifier
    build_minutes: Positive
    fix_minutes: Positive


class Repair(Frozen, frozen=True):
    parts_dc: Modifier
    lowest_parts_dc: Annotated[int, Meta(ge=2, le=50)]
    medical_points: Positive


class Band(NamedTuple):
    """A band of ranks: its key, its ranks and time in words, and the rank that tables use."""

    key: str
    ranks: str
    time: str
    typical: int


class QuickCheck(NamedTuple):
    """The single check of a Quick Build or a Quick Fix."""

    dc: int
    minutes: int

    def compute_probability(self, bonus: int) -> Fraction:
        """Return the chance that d20 + `bonus` reaches the DC."""
        return Fraction(sum(face + bonus >= self.dc for face in range(1, 21)), 20)


class Technical(Rules, frozen=True):
    DCS: ClassVar[range] = range(2, 81)
    PRINTED_DCS: ClassVar[range] = range(2, 51)
    # The last eight prices repeat, multiplied, up the rest of the table.
    CYCLE: ClassVar[int] = 8

    prices: Annotated[tuple[Price, ...], Meta(min_length=16, max_length=16)]
    price_growth: Annotated[int, Meta(ge=2, le=20)]
    working_day: Annotated[int, Meta(ge=1, le=24)]
    reference_bonus: Annotated[int, Meta(ge=-10, le=50, title="modifier")]
    parts: Parts
    interval: Intervals
    quick: Quick
    repair: Repair

    def find_conflicts(self) -> Iterator[RuleConflict]:
        yield from check_ascending(
            {f"interval.{k}.ranks": row.ranks for k, row in self.interval.items()}
        )
        for name, row in self.interval.items():
            if not (row.days or row.hours):
                keys = (f"interval.{name}.days", f"interval.{name}.hours")
                yield keys, f"{keys[0]} and {keys[1]} cannot both be 0. Set one to 1 or more."
        for dc in self.DCS[1 : len(self.prices) + 1]:
            if self.get_price(dc) <= self.get_price(dc - 1):
                yield ("prices", "price_growth"), f"DC {dc} must cost more than DC {dc - 1}."

    def get_label(self, identifier: str) -> str:
        return get_item_labels().get(identifier, identifier)

    def get_price(self, dc: int) -> int:
        """Return the price of a purchase DC."""
        row = dc - self.DCS.start
        if row < len(self.prices):
            return self.prices[row]
        return self.get_price(dc - self.CYCLE) * self.price_growth

    def format_price(self, dc: int) -> str:
        """Return the formatted price of `dc`, with a dagger if it follows from a house rule."""
        is_listed = dc - self.DCS.start < len(self.prices)
        keys = ("prices",) if is_listed else ("prices", "price_growth")
        return self.add_dagger(self.format_amount(self.get_price(dc)), *keys)

    def get_dc_for_price(self, price: Fraction) -> int:
        """Return the highest DC that costs no more than `price`, or else the lowest DC."""
        return max((dc for dc in self.DCS if self.get_price(dc) <= price), default=self.DCS.start)

    def get_points(self, dc: int) -> int:
        """Return the invention points of an item of purchase DC `dc`."""
        return max(1, self.get_price(dc) // dc)

    @staticmethod
    def get_points_earned(total: int) -> int:
        """Return what a check with this total adds, before any cap."""
        return max(0, total)

    def get_quick_build(self, dc: int) -> QuickCheck:
        """Return the check that builds an item of purchase DC `dc` at once."""
        check_dc = max(1, dc + self.quick.build_dc)
        return QuickCheck(check_dc, check_dc * self.quick.build_minutes)

    def get_quick_fix(self, dc: int, hit_points: int) -> QuickCheck:
        """Return the check that repairs `hit_points` of an item of purchase DC `dc`."""
        check_dc = max(dc, hit_points)
        return QuickCheck(check_dc, check_dc * self.quick.fix_minutes)

    def get_parts_dc(self, dc: int, levels_short: int, higher_technology: bool) -> int:
        """Return the purchase DC of the parts that build an item of purchase DC `dc`."""
        dc += levels_short * self.parts.per_level_short
        if higher_technology:
            dc += self.parts.higher_technology
        return max(self.DCS.start, dc)

    def get_repair_dc(self, dc: int) -> int:
        """Return the purchase DC of the parts that repair an item of purchase DC `dc`."""
        return max(self.repair.lowest_parts_dc, dc + self.repair.parts_dc)

    def get_interval(self, ranks: int) -> Interval:
        """Return the row of the time table for `ranks` ranks."""
        row: Interval = [row for _, row in self.interval.items() if row.ranks <= ranks][-1]
        return row

    def format_check_time(self, ranks: int) -> str:
        """Return how long a check takes with `ranks` ranks, in words, with any dagger."""
        key = next(key for key, row in self.interval.items() if row == self.get_interval(ranks))
        return self.add_dagger(
            self.get_interval(ranks).time, f"interval.{key}.days", f"interval.{key}.hours"
        )

    def get_check_hours(self, ranks: int) -> int:
        """Return the working hours of a check with `ranks` ranks."""
        row = self.get_interval(ranks)
        return row.days * self.working_day + row.hours

    def list_rank_bands(self) -> list[Band]:
        """Return the time table, fewest ranks first."""
        bands = []
        rows = self.interval.items()
        for (key, row), next_row in zip_longest(rows, rows[1:]):
            max_ranks, typical, keys = None, row.ranks + 2, [f"interval.{key}.ranks"]
            if next_row:
                max_ranks = next_row[1].ranks - 1
                typical = (row.ranks + max_ranks) // 2
                keys.append(f"interval.{next_row[0]}.ranks")
            time = self.add_dagger(row.time, f"interval.{key}.days", f"interval.{key}.hours")
            bands.append(
                Band(key, self.add_dagger(format_range(row.ranks, max_ranks), *keys), time, typical)
            )
        return bands

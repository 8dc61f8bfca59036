"""The forecast for building, repairing or destroying one item with the Technical skill."""

from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple

from tinkerpress.engine.dice import MEDIAN, P90
from tinkerpress.engine.options import OptionSpec
from tinkerpress.engine.rules import Frozen
from tinkerpress.engine.system import OptionConflictError

from .progress import RoundDistribution
from .rules import Technical

Size = Literal[
    "fine", "diminutive", "tiny", "small", "medium", "large", "huge", "gargantuan", "colossal"
]
Restriction = Literal["none", "licensed", "restricted", "military", "illegal"]
CREW_SIZES = ("large", "huge", "gargantuan", "colossal")


class ForecastInput(Frozen, frozen=True):
    ranks: Annotated[int, OptionSpec("Ranks in Technical. They set the time of a check.", 0, 100)]
    dc: Annotated[int | None, OptionSpec("The item's purchase DC.", 2, Technical.DCS[-1])] = None
    price: Annotated[Fraction | None, OptionSpec("Its price, in place of the DC.", 0.01)] = None
    bonus: Annotated[int | None, OptionSpec("Total bonus. Default: the ranks.", -100, 100)] = None
    levels_short: Annotated[int, OptionSpec("Progress Levels that the parts lack.", 0, 9)] = 0
    higher_technology: Annotated[bool, OptionSpec("Access to higher technology.")] = False
    workers: Annotated[int, OptionSpec("Crew, all with the same bonus.", 1, 100)] = 1
    leader: Annotated[
        int | None, OptionSpec("The Leader skill check, which caps each check.", 0, 200)
    ] = None
    size: Annotated[Size | None, OptionSpec("The item's size.")] = None
    restriction: Annotated[Restriction | None, OptionSpec("The item's restriction.")] = None
    hit_points: Annotated[int | None, OptionSpec("Hit points to mend or destroy.", 1, 10**6)] = None
    budget: Annotated[Fraction | None, OptionSpec("Money on hand for parts.", 0)] = None
    completed_points: Annotated[int, OptionSpec("Invention points earned so far.", 0)] = 0

    @property
    def total_bonus(self) -> int:
        return self.ranks if self.bonus is None else self.bonus


class WorkForecast(Frozen, frozen=True):
    mean_checks: float | None = None
    mean_rounds: float | None = None
    mean_hours: float | None = None
    median_hours: int | None = None
    p90_hours: int | None = None


class RepairForecast(Frozen, frozen=True):
    parts_dc: int
    parts_price: int
    repair: WorkForecast
    medical: WorkForecast
    quick_fix_dc: int
    quick_fix_minutes: int
    p_quick_fix: Fraction


class Forecast(WorkForecast, frozen=True, kw_only=True):
    possible: bool
    dc: int
    bonus: int
    price: int
    points: int
    remaining_points: int
    parts_dc: int
    parts_price: int
    p_within_budget: int | None
    check_hours: int
    quick_build_dc: int
    quick_build_minutes: int
    p_quick_build: Fraction
    mending: RepairForecast | None


class _Rounds(NamedTuple):
    mean: float
    median: int
    p90: int


# The House rules page recomputes every table for each rule, and few rules change these inputs.
@lru_cache(maxsize=4096)
def _compute_rounds(goal: int, gains: tuple[int, ...], crew: int) -> _Rounds:
    """Return the rounds that a crew needs to reach `goal`, when a check adds any of `gains`."""
    progress = RoundDistribution(gains, goal, crew)
    return _Rounds(
        progress.compute_mean(),
        progress.compute_percentile(MEDIAN),
        progress.compute_percentile(P90),
    )


def compute_gains(inputs: ForecastInput, point_divisor: int = 1) -> list[int]:
    """Return what each face of the die adds, with each check divided by `point_divisor`."""
    totals = [Technical.get_points_earned(face + inputs.total_bonus) for face in range(1, 21)]
    return [
        (t if inputs.leader is None else min(t, inputs.leader)) // point_divisor for t in totals
    ]


def forecast_work(
    rules: Technical, inputs: ForecastInput, goal: int, point_divisor: int = 1
) -> WorkForecast:
    """Return the checks and time to reach `goal`. Each check is divided by `point_divisor`."""
    gains = compute_gains(inputs, point_divisor)
    if not any(gains):
        return WorkForecast()
    rounds, hours = (
        _compute_rounds(goal, tuple(gains), inputs.workers),
        rules.get_check_hours(inputs.ranks),
    )
    return WorkForecast(
        mean_checks=_compute_rounds(goal, tuple(gains), 1).mean,
        mean_rounds=rounds.mean,
        mean_hours=rounds.mean * hours,
        median_hours=rounds.median * hours,
        p90_hours=rounds.p90 * hours,
    )


def _get_purchase_dc(rules: Technical, inputs: ForecastInput) -> int:
    """Return the item's purchase DC, as given or from its price."""
    if inputs.price is None:
        if inputs.dc is None:
            raise OptionConflictError("The item has no purchase DC.", "Give {dc} or {price}.")
        return inputs.dc
    if inputs.price >= rules.get_price(rules.DCS[-1] + 1):
        raise OptionConflictError(
            "{price} is beyond DC {last}, the end of the table.",
            "Give a lower {price}.",
            last=rules.DCS[-1],
        )
    dc = rules.get_dc_for_price(inputs.price)
    if inputs.dc not in (None, dc):
        message = "That {price} is DC {price_dc}, but {dc} is {value}."
        raise OptionConflictError(message, "Give one of them.", price_dc=dc, value=inputs.dc)
    return dc


def validate_input(rules: Technical, inputs: ForecastInput) -> None:
    """Raise OptionConflictError if the job cannot be played as given."""
    if inputs.ranks < (minimum := rules.interval.novice.ranks):
        raise OptionConflictError(
            "Technical work needs {ranks} of at least {minimum}.",
            "Raise {ranks} from {value}.",
            value=inputs.ranks,
            minimum=minimum,
        )
    if inputs.levels_short and inputs.higher_technology:
        raise OptionConflictError(
            "{levels_short} and {higher_technology} contradict each other.",
            "The parts on hand are either behind the item or ahead of it: give one.",
        )
    if inputs.workers > 1 and inputs.size not in (None, *CREW_SIZES):
        raise OptionConflictError(
            "Only one worker fits around a {value} item.",
            "Drop {workers}, or give a {size} of large or more.",
            value=inputs.size,
        )
    if inputs.completed_points >= (points := rules.get_points(_get_purchase_dc(rules, inputs))):
        raise OptionConflictError(
            "{completed_points} is {value}, and the item needs only {points}, so it is finished.",
            "Give fewer {completed_points}, or check its {dc}.",
            value=inputs.completed_points,
            points=points,
        )


def _forecast_repair(
    rules: Technical, inputs: ForecastInput, dc: int, bonus: int, hit_points: int
) -> RepairForecast:
    """Return the ways to repair `hit_points` of an item of purchase DC `dc`."""
    fix = rules.get_quick_fix(dc, hit_points)
    return RepairForecast(
        parts_dc=rules.get_repair_dc(dc),
        parts_price=rules.get_price(rules.get_repair_dc(dc)),
        repair=forecast_work(rules, inputs, hit_points),
        medical=forecast_work(rules, inputs, hit_points, rules.repair.medical_points),
        quick_fix_dc=fix.dc,
        quick_fix_minutes=fix.minutes,
        p_quick_fix=fix.compute_probability(bonus),
    )


def compute_forecast(rules: Technical, inputs: ForecastInput) -> Forecast:
    """Return the parts, checks and time of one job.

    Raise OptionConflictError if it cannot be played.
    """
    validate_input(rules, inputs)
    dc = _get_purchase_dc(rules, inputs)
    bonus = inputs.total_bonus
    parts_dc = rules.get_parts_dc(dc, inputs.levels_short, inputs.higher_technology)
    remaining_points = rules.get_points(dc) - inputs.completed_points
    build = forecast_work(rules, inputs, remaining_points)
    quick = rules.get_quick_build(dc)
    return Forecast(
        **dict(build.items()),
        possible=build.mean_checks is not None,
        dc=dc,
        bonus=bonus,
        price=rules.get_price(dc),
        points=rules.get_points(dc),
        remaining_points=remaining_points,
        parts_dc=parts_dc,
        parts_price=rules.get_price(parts_dc),
        p_within_budget=None
        if inputs.budget is None
        else int(rules.get_price(parts_dc) <= inputs.budget),
        check_hours=rules.get_check_hours(inputs.ranks),
        quick_build_dc=quick.dc,
        quick_build_minutes=quick.minutes,
        p_quick_build=quick.compute_probability(bonus),
        mending=_forecast_repair(rules, inputs, dc, bonus, inputs.hit_points)
        if inputs.hit_points
        else None,
    )

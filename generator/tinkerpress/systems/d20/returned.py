"""The status and the progress of a build, from the fields of its sheet."""

from fractions import Fraction

from tinkerpress.engine.projects import (
    IN_PROGRESS,
    WORKING,
    FieldValues,
    Progress,
    ProjectState,
    parse_days,
    parse_integer,
    parse_number,
    read_log,
)
from tinkerpress.formatting import format_number

from .rules import Technical

_CHECK_COLUMN, _TOTAL_COLUMN = 1, 2


def read_options(rules: Technical, values: FieldValues) -> dict[str, object]:
    """Return the unvalidated options in `values`, by the name of the input field."""
    boxes = {"dc": "dc", "ranks": "ranks", "bonus": "bonus", "workers": "crew", "leader": "leader"}
    options: dict[str, object] = {
        field: parse_integer(values.get(box)) for field, box in boxes.items()
    }
    if options["dc"] is None:
        options["price"] = parse_number(values.get("price"))
    if (shortfall := parse_integer(values.get("short"))) and rules.parts.per_level_short:
        options["levels_short"] = shortfall // rules.parts.per_level_short
    elif parse_integer(values.get("higher")):
        options["higher_technology"] = True
    return options | {field: values.get(field) for field in ("size", "restriction")}


def _sum_points(values: FieldValues, leader: int | None) -> int | None:
    """Return the last total in the log plus any later checks, each capped at `leader`."""
    points = parse_integer(values.get("total-points") or values.get("carried-points"))
    for row in read_log(values, "build").values():
        if (total := parse_integer(row.get(_TOTAL_COLUMN))) is not None:
            points = total
        elif (check := parse_integer(row.get(_CHECK_COLUMN))) is not None:
            capped = check if leader is None else min(check, leader)
            points = (points or 0) + Technical.get_points_earned(capped)
    return points and max(0, points)


def read_project(rules: Technical, values: FieldValues, options: dict[str, object]) -> ProjectState:
    """Return the state in `values`, whose valid `options` are already parsed."""

    def get_integer(field: str) -> int | None:
        return value if isinstance(value := options.get(field), int) else None

    dc, price, ranks = get_integer("dc"), options.get("price"), get_integer("ranks")
    if dc is None and isinstance(price, Fraction) and price <= rules.get_price(rules.DCS[-1]):
        dc = rules.get_dc_for_price(price)
    goal = rules.get_points(dc) if dc else parse_integer(values.get("points"))
    points = _sum_points(values, get_integer("leader"))
    check_count = max([parse_integer(values.get("total-checks")) or 0, *read_log(values, "build")])
    days = parse_days(values.get("total-days", ""))
    if days is None and check_count and ranks and ranks >= rules.interval.novice.ranks:
        round_count = -(-check_count // (get_integer("workers") or 1))
        days = Fraction(round_count * rules.get_check_hours(ranks), rules.working_day)
    quick_roll, status = parse_integer(values.get("quick-roll")), ""
    if dc and quick_roll is not None and quick_roll >= rules.get_quick_build(dc).dc:
        status = WORKING
    elif points is not None and goal:
        status = WORKING if points >= goal else IN_PROGRESS
    elif points is not None and not ("stats" in values or "uses" in values):
        status = IN_PROGRESS
    progress = Progress(
        days=days,
        points=points,
        goal=None if points is None else goal,
        log_lengths=(("build", check_count),) if check_count else (),
        options=tuple(options.items()),
    )
    return ProjectState(status, progress)


def build_progress_entries(progress: Progress) -> dict[str, object]:
    """Return the box from which the log's totals continue."""
    return {} if progress.points is None else {"carried-points": format_number(progress.points)}

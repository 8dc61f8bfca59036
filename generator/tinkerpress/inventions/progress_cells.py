"""Conversion between a spreadsheet's Status and progress cells and a project's state."""

import re
from collections.abc import Mapping
from fractions import Fraction

from tinkerpress.engine.projects import (
    IN_PROGRESS,
    STATUSES,
    WORKING,
    Progress,
    ProjectState,
    get_status_label,
    parse_days,
    parse_integer,
    parse_number,
)
from tinkerpress.formatting import format_money, format_number, slugify
from tinkerpress.i18n import cache_by_language, gettext, gettext_noop

_STATUS_ALIASES = {
    **dict.fromkeys(("inprogress", "wip", "unfinished", "started"), IN_PROGRESS),
    **dict.fromkeys(("works", "finished", "done", "complete", "completed"), WORKING),
}
_POINTS_AND_GOAL = re.compile(r"([^/]+?)\s*(?:/|\b(?:of|von|de)\b)\s*(.+)")
_DAYS = re.compile(r"[\d.,\s]+(?:d|days?|tage?|d[ií]as?)?", re.IGNORECASE)


@cache_by_language
def _get_statuses_by_slug() -> dict[str, str]:
    """Return each status by its id, its aliases and its label in the active language."""
    labels = {slugify(get_status_label(status)): status for status in STATUSES}
    return labels | _STATUS_ALIASES | {status: status for status in STATUSES}


def _parse_progress(field: str, text: str) -> Progress | None:
    """Return the progress that `text` in the column `field` records, or None if it is invalid."""
    if field == "points" and (match := _POINTS_AND_GOAL.fullmatch(text)):
        points, goal = map(parse_integer, match.groups())
        return Progress(points=points, goal=goal) if goal and points is not None else None
    number = parse_number(text)
    if number is None or number < 0:
        return None
    if field == "spent":
        return Progress(spent=number)
    if field == "days":
        days = parse_days(text) if _DAYS.fullmatch(text) else None
        return None if days is None else Progress(days=days)
    if number.denominator != 1:
        return None
    count = int(number)
    return Progress(points=count) if field == "points" else Progress(failed_attempts=count)


def parse_cells(cells: Mapping[str, str]) -> tuple[ProjectState, list[str]]:
    """Return the state in `cells`, whose keys are in PROGRESS_FIELDS, and the invalid keys."""
    status, progress, invalid_fields = "", Progress(), []
    for field, text in cells.items():
        if field == "status":
            if key := _get_statuses_by_slug().get(slugify(text)):
                status = key
                continue
        elif parsed := _parse_progress(field, text):
            progress = progress.merge(parsed)
            continue
        invalid_fields.append(field)
    return ProjectState(status, progress), invalid_fields


def format_cells(status: str, progress: Progress) -> dict[str, str]:
    """Return the non-empty cells that `parse_cells` reads as `status` and `progress`."""

    def format_cell(value: Fraction | int | None) -> str:
        return "" if value is None else format_money(value, "#")

    points = format_cell(progress.points)
    cells = {
        gettext_noop("Status"): status,
        gettext_noop("Spent"): format_cell(progress.spent),
        gettext_noop("Days"): format_cell(progress.days),
        gettext_noop("Failed attempts"): format_cell(progress.failed_attempts),
        gettext_noop("Points"): f"{points} of {format_cell(progress.goal)}"
        if progress.goal
        else points,
    }
    return {heading: text for heading, text in cells.items() if text}


def describe_cells(status_label: str, progress: Progress) -> dict[str, str]:
    """Like `format_cells`, in the active language, for text that is not read back."""
    cells = format_cells(status_label, progress._replace(goal=None))
    if progress.goal and "Points" in cells:
        goal = format_number(progress.goal)
        cells["Points"] = gettext("{points} of {goal}", points=cells["Points"], goal=goal)
    return {gettext(heading): text for heading, text in cells.items()}

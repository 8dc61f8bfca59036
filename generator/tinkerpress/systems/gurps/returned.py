"""The status and the progress of a GURPS project, from the fields of the player's sheet."""

import re
from fractions import Fraction
from typing import Any

from tinkerpress.engine.projects import (
    IN_PROGRESS,
    LEGACY_SHEET_KEY,
    WORKING,
    FieldValues,
    Progress,
    ProgressRemark,
    ProjectState,
    parse_days,
    parse_integer,
    parse_number,
    read_log,
)
from tinkerpress.errors import Diagnostic
from tinkerpress.formats.row_errors import quote_excerpt
from tinkerpress.formatting import format_count, format_days, format_english_count

from .project import Expenses, ForecastInput, build_project
from .rules import LEVELS, Gurps
from .spending_log import Spending, SpendingLog

_TIME_COLUMN, _SPENT_COLUMN = 1, 2
_CHECKBOXES = {
    "gadgeteer": "is-gadgeteer",
    "quick": "is-quick",
    "scrounge": "is-scrounging",
    "blueprints": "blueprints",
    "working_model": "has-working-model",
    "exists": "has-exists",
    "weird_science": "has-weird-science",
    "new_technology": "has-new-technology",
    "higher_tl": "has-higher-tl",
}
# These are filled in only after a prototype works.
_TESTING_FIELD = re.compile(r"found|stats|uses|tested-\d+|test-\d+-\d+")


def read_options(rules: Gurps, values: FieldValues) -> dict[str, object]:
    """Return the unvalidated options in `values`, by the name of the input field."""
    options: dict[str, object] = {
        field: True for field, box in _CHECKBOXES.items() if box in values
    }
    for field in ("skill", "description", "variant"):
        options[field] = parse_integer(values.get(field))
    options["price"] = parse_number(values.get("price"))
    options["complexity"] = next((level for level in LEVELS if f"is-{level}" in values), None)
    if tl_count := parse_integer(values.get("tls-ahead")):
        options |= {"tl_above": tl_count, "higher_tl": False}
    if tools := parse_integer(values.get("tools")):
        options["tools"] = abs(tools)
    if (bonus := parse_integer(values.get("assistants"))) and rules.assistants.bonus:
        options["assistants"] = bonus // rules.assistants.bonus
    if "÷" in (time := values.get("attempt-time", "")):
        options["workers"] = parse_integer(time.rpartition("÷")[2])
    return options


def _match_targets(rules: Gurps, values: FieldValues, options: dict[str, Any]) -> dict[str, object]:
    """Return `options`, completed so that they give the targets that the player rolls against."""
    target = parse_integer(values.get("concept"))
    if target is None or "skill" not in options or not options.keys() & {"price", "complexity"}:
        return options
    inputs = ForecastInput(**options)
    project = build_project(rules, inputs)
    # Every field is set, or a saved inventor's value for it would change the targets.
    matched = {key: value for key, value in inputs.items() if key not in ("operation", "budget")}
    matched["modifier"] = inputs.modifier + target - project.concept_target
    prototype_target = parse_integer(values.get("prototype"))
    if prototype_target is not None and not project.prototype_terms:
        bonus = prototype_target - target
        matched["tools"] = max(0, -bonus)
        matched["assistants"] = max(0, bonus) // (rules.assistants.bonus or 1)
    return matched


def _read_expenses(rules: Gurps, values: FieldValues, options: dict[str, Any]) -> Expenses | None:
    """Return the costs in the boxes of `values` or else from `options`, or None if unknown."""
    if options.get("scrounge"):
        return None  # the cost of parts is rolled
    facilities, attempt = (parse_number(values.get(box)) for box in ("facilities", "attempt"))
    rebuild = facilities
    if options.keys() & {"price", "complexity"}:
        inputs: dict[str, Any] = {"skill": 1} | options  # no cost depends on the skill
        standard = build_project(rules, ForecastInput(**inputs)).expenses
        facilities = standard.facilities if facilities is None else facilities
        rebuild = max(facilities, standard.rebuild)
        if attempt is None and "price" in options:
            attempt = standard.attempt
    if facilities is None or attempt is None or rebuild is None:
        return None
    return Expenses(facilities, attempt, rebuild)


def _create_spent_remark(message: str) -> ProgressRemark:
    hint = "Correct the log, or write the total under Spent in the spreadsheet."
    return ProgressRemark("spent", Diagnostic(message, hint), is_warning=True)


def _read_spending(
    rules: Gurps, values: FieldValues, options: dict[str, object], remarks: list[ProgressRemark]
) -> Spending | None:
    """Return what the Spent column shows, if anything. Append each assumption to `remarks`."""
    rows = read_log(values, "attempt")
    carried_text = values.get("total-spent") or values.get("carried-spent")
    texts = [carried_text, *(row.get(_SPENT_COLUMN) for row in rows.values())]
    carried, *amounts = map(parse_number, texts)
    for text in dict.fromkeys(filter(None, texts)):
        if parse_number(text) is None and any(map(str.isalnum, text)):
            message = f"{quote_excerpt(text)} is not one amount, so Spent leaves it out."
            remarks.append(_create_spent_remark(message))
    if not (carried_text or values.keys() & {"carried-attempts", "total-attempts"}):
        carried = Fraction()
    log = SpendingLog(amounts, carried, _read_expenses(rules, values, options))
    if not log.recorded_amounts:
        return Spending(Fraction(), 0, False) if carried_text and carried == 0 else None
    cumulative, separate = log.read_spending(True), log.read_spending(False)
    if cumulative.matches_expenses != separate.matches_expenses:
        return cumulative if cumulative.matches_expenses else separate
    # An attempt with scrounged parts costs nothing, so its running total repeats.
    is_cumulative = log.is_increasing(is_strict=not options.get("scrounge"))
    # The heading was "Spent" up to 1.2.0. "Spent in all" asks for running totals.
    is_certain = is_cumulative and LEGACY_SHEET_KEY not in values
    if not is_certain and cumulative.total != separate.total:
        readings = [
            f"running totals ({rules.format_amount(cumulative.total)})",
            f"separate costs ({rules.format_amount(separate.total)} in all)",
        ]
        used, other = readings if is_cumulative else reversed(readings)
        message = f"The amounts in the log are read as {used}, but could be {other}."
        remarks.append(_create_spent_remark(message))
    return cumulative if is_cumulative else separate


def _create_failure_remark(failure_count: int, accident_count: int) -> ProgressRemark:
    """Return the remark that `failure_count` is inferred from the log."""
    accidents = "no accident"
    if accident_count:
        accidents = f"{format_english_count(accident_count, 'accident')} (from the money spent)"
    message = (
        'The box "Failures on this theory" has no number, so the log counts as '
        f"{format_english_count(failure_count, 'failed attempt')}. "
        f"That assumes one theory and {accidents}."
    )
    hint = "If that is wrong, fill in the box, or Failed attempts in the spreadsheet."
    return ProgressRemark("failed_attempts", Diagnostic(message, hint))


def read_project(rules: Gurps, values: FieldValues, options: dict[str, object]) -> ProjectState:
    """Return the state in `values`, whose valid `options` are already parsed."""
    rows = read_log(values, "attempt")
    remarks: list[ProgressRemark] = []
    spending = _read_spending(rules, values, options, remarks)
    attempt_count = max([parse_integer(values.get("total-attempts")) or 0, *rows])
    failure_count = parse_integer(values.get("failed-attempts"))
    carried_count = parse_integer(values.get("carried-attempts") or values.get("total-attempts"))
    is_working = "status-working" in values or any(map(_TESTING_FIELD.fullmatch, values))
    if failure_count is None and (rows or carried_count is not None):
        accident_count = spending.accident_count if spending else 0
        failure_count = max(0, (carried_count or 0) + len(rows) - accident_count - is_working)
        if attempt_count and not is_working:
            remarks.append(_create_failure_remark(failure_count, accident_count))
    if not (attempt_count or failure_count or "carried-attempts" in values):
        failure_count = None  # nothing shows that there is a theory yet

    # Other attempts take months or minutes, so a bare number does not say how long they took.
    is_in_days = options.get("complexity") in (None, *LEVELS[:2]) and not options.get("quick")
    times = [
        parse_days(row[_TIME_COLUMN], is_in_days) for row in rows.values() if _TIME_COLUMN in row
    ]
    if earlier_days := values.get("total-days") or values.get("carried-days"):
        times.append(parse_days(earlier_days))
    has_started = failure_count is not None or any(key.startswith("day-") for key in values)
    progress = Progress(
        spent=spending.total if spending else None,
        days=sum(filter(None, times), Fraction()) if times and None not in times else None,
        failed_attempts=failure_count,
        log_lengths=(("attempt", attempt_count),) if attempt_count else (),
        options=tuple(_match_targets(rules, values, options).items()),
    )
    status = WORKING if is_working else IN_PROGRESS if has_started else ""
    return ProjectState(status, progress, tuple(remarks))


def build_progress_entries(rules: Gurps, progress: Progress) -> dict[str, object]:
    """Return the totals that the sheet carries forward. The boxes that they replace are cleared."""
    days = progress.days
    return {
        "failed-attempts": None,
        "carried-attempts": progress.failed_attempts,
        "carried-spent": None if progress.spent is None else rules.format_amount(progress.spent),
        "carried-days": days and (format_days(days) if days < 1 else format_count(days, "day")),
    }

"""Remarks on the status and progress cells of a row that replace a returned sheet's values."""

from collections.abc import Iterator

from tinkerpress.engine.projects import IN_PROGRESS, WORKING, ProgressRemark
from tinkerpress.errors import Diagnostic
from tinkerpress.formats.row_errors import quote_excerpt
from tinkerpress.formatting import format_money

from .catalogue import Invention
lazy from .returned import ReturnedRecord

_HEADINGS = {
    "status": "Status",
    "points": "Points",
    "spent": "Spent",
    "days": "Days",
    "failed_attempts": "Failed attempts",
}
# Every other status comes after these.
_STATUS_RANKS = {IN_PROGRESS: 0, WORKING: 1}


def _iter_values(invention: Invention) -> Iterator[tuple[str, tuple[str, float]]]:
    """Yield each recorded field of `_HEADINGS`, with its text and a key that grows with time."""
    if status := invention.status:
        yield "status", (status, _STATUS_RANKS.get(status, len(_STATUS_RANKS)))
    for field, value in invention.progress._asdict().items():
        if field in _HEADINGS and value is not None:
            yield field, (format_money(value, "#"), float(value))


def list_merged_remarks(sheet: ReturnedRecord, row: Invention) -> list[ProgressRemark]:
    """Return the remarks of `sheet` that `row` does not settle, and one for each replaced value.

    Neither has a date, so a cell that is behind the sheet may be a correction or be outdated.
    """
    row_values = dict(_iter_values(row))
    remarks = [each for each in sheet.record.progress_remarks if each.field not in row_values]
    for field, (sheet_text, sheet_key) in _iter_values(sheet.record.invention):
        row_text, row_key = row_values.get(field, (sheet_text, sheet_key))
        if row_text != sheet_text:
            message = (
                f"The row for {quote_excerpt(row.name)} has {row_text} under {_HEADINGS[field]}, "
                f"which is used in place of {sheet_text} on {sheet.sheet.label}."
            )
            hint = "If this file is newer than the row, clear that cell of the spreadsheet."
            diagnostic = Diagnostic(message, hint, str(sheet.path))
            remarks.append(ProgressRemark(field, diagnostic, is_warning=sheet_key > row_key))
    return remarks

"""Read the CSV file that a Play page sends: one row for each field of the system's sheet."""

import re
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from tinkerpress.engine.projects import STATUSES, FieldValues, parse_number
from tinkerpress.errors import create_error, suggest_choice
from tinkerpress.formats.delimited import parse_rows
from tinkerpress.formats.files import read_text
from tinkerpress.formats.row_errors import quote_excerpt
from tinkerpress.formatting import slugify
from tinkerpress.systems import SystemRegistry

from .table import MAX_FILE_MEGABYTES

# A spreadsheet program may have saved the file with another separator.
_SYSTEM_ROW = re.compile(r'^[ "]*_system[ "]*([,;\t])', re.MULTILINE | re.IGNORECASE)
_TOTAL_FIELDS = ("total-points", "total-checks", "total-attempts", "total-days")
_RESEND_HINT = "Correct the row, or ask the player to send the file again."


class SentFile(NamedTuple):
    system: str
    # The same in every file that one invention's Play page sends. It may be "".
    project_id: str
    sent_time: datetime | None
    values: FieldValues


def _parse_time(text: str, line: int) -> datetime:
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        message = f"_sent is {quote_excerpt(text)}, which is not a time like 2027-01-08T19:30Z."
        raise create_error(message, _RESEND_HINT, line=line) from None
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def read_sent_file(path: Path, registry: SystemRegistry) -> SentFile | None:
    """Return the unredacted content of the CSV file `path`, or None if it has no _system row."""
    text = read_text(path, MAX_FILE_MEGABYTES)
    if not (match := _SYSTEM_ROW.search(text)):
        return None
    values: dict[str, str] = {}
    lines: dict[str, int] = {}
    for line, (field, *cells) in parse_rows(text, match[1]):
        key = field.lower()
        if any(cells[1:]):
            message = f"The row {quote_excerpt(field)} has more than two cells."
            raise create_error(message, "Put quotes around text that has a comma.", line=line)
        if key != "field" and any(cells):
            if values.setdefault(key, cells[0]) != cells[0]:
                message = f"{quote_excerpt(field)} has another value on line {lines[key]}."
                raise create_error(message, "Remove one of the two rows.", line=line)
            lines[key] = line
    if (system := values.pop("_system", "").lower()) not in registry:
        message = f"_system is {quote_excerpt(system)}, which this campaign does not have."
        raise create_error(message, suggest_choice(system, registry), line=lines.get("_system"))
    if status := slugify(values.pop("status", "")):
        if status not in STATUSES:
            message = f"status is {quote_excerpt(status)}."
            raise create_error(message, suggest_choice(status, STATUSES), line=lines["status"])
        values[f"status-{status}"] = f"status-{status}"
    for key in _TOTAL_FIELDS:
        if key in values and parse_number(values[key]) is None:
            message = f"{key} is {quote_excerpt(values[key])}, which is not one number."
            raise create_error(message, _RESEND_HINT, line=lines[key])
    sent_text = values.pop("_sent", "")
    sent_time = _parse_time(sent_text, lines["_sent"]) if sent_text else None
    return SentFile(system, values.pop("_id", ""), sent_time, values)

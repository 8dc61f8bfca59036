"""The status and the progress of an invention, in terms that fit every system."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from tinkerpress.errors import Diagnostic
from tinkerpress.i18n import get_catalog, gettext, gettext_noop, ngettext

IN_PROGRESS, WORKING, BROKEN, FAILED, LOST = "in-progress", "working", "broken", "failed", "lost"
_STATUS_LABELS = {
    IN_PROGRESS: gettext_noop("In progress"),
    WORKING: gettext_noop("Working"),
    BROKEN: gettext_noop("Broken"),
    FAILED: gettext_noop("Failed"),
    LOST: gettext_noop("Lost"),
}
STATUSES = tuple(_STATUS_LABELS)

# The text of each filled field of a sheet, by name. A checked button's text is its own name.
type FieldValues = Mapping[str, str]
# A key that is added to the values of a sheet from 1.2.0 or earlier, whose labels differ.
LEGACY_SHEET_KEY = "is-legacy-sheet"

# One number, with any currency or unit around it. A separator before three digits groups them.
_NUMBER = re.compile(
    r"""(?!\#DIV/0)  # a spreadsheet's error
    (?P<sign>-?)[^\d-]*
    (?P<whole>\d{1,3}(?:[,.\s'’]\d{3}){1,5}(?<!\b0[,.]\d{3})|\d{1,16})
    (?:[.,](?P<decimals>\d{1,6}))?(?P<unit>\D*)""",
    re.VERBOSE,
)
_MULTIPLIERS = {
    **dict.fromkeys(("k", "thousand", "tsd", "tausend", "mil"), 10**3),
    **dict.fromkeys(("m", "million", "mio", "millionen", "millón", "millones"), 10**6),
    **dict.fromkeys(("billion", "mrd", "milliarde", "milliarden"), 10**9),
}
_THREE_DECIMALS = re.compile(r"\s*[1-9]\d{0,2}(?P<separator>[.,])\d{3}\s*[^\W\d]*\.?\s*")
# The days in each unit of time, by the start of its English, German or Spanish name.
_DAYS_BY_UNIT = {
    ("min",): Fraction(1, 1440),
    ("h", "st"): Fraction(1, 24),
    ("d", "tag"): Fraction(1),
    ("w", "sem"): Fraction(7),
    ("mo", "mes"): Fraction(30),
    ("y", "jahr", "año"): Fraction(365),
}


class Progress(NamedTuple):
    """How far a project has come. None means that a total was not recorded."""

    spent: Fraction | None = None
    days: Fraction | None = None
    failed_attempts: int | None = None
    points: int | None = None
    # The value of `points` that completes the project.
    goal: int | None = None
    # The time so far in the system's own unit, if that unit is not days.
    time: Fraction | None = None
    # The value of each track, by its id.
    tracks: tuple[tuple[str, int], ...] = ()
    # The number of the last entry in each log, by `LogSpec.name`.
    log_lengths: tuple[tuple[str, int], ...] = ()
    # The parsed options of the inventor and the job, by the name of the forecast input's field.
    options: tuple[tuple[str, object], ...] = ()
    # The options that the result grants to the inventor's next project in this system only.
    next_options: tuple[tuple[str, object], ...] = ()

    def merge(self, overrides: Progress) -> Progress:
        """Return this progress with each value that `overrides` records replaced."""
        recorded = {k: v for k, v in overrides._asdict().items() if v is not None and v != ()}
        return self._replace(**recorded)


class ProgressRemark(NamedTuple):
    """Tells the GM which of two readings of a status or a total was used."""

    # "status", or a field of `Progress`.
    field: str
    diagnostic: Diagnostic
    # Whether commands that publish inventions print it too, as `check` and --project do.
    is_warning: bool = False


class ProjectState(NamedTuple):
    # One of STATUSES, or "" if the fields do not show it.
    status: str = ""
    progress: Progress = Progress()
    remarks: tuple[ProgressRemark, ...] = ()


def get_status_label(status: str) -> str:
    """Return the display name of `status`, or "" if it is ""."""
    return status and gettext(_STATUS_LABELS[status])


def parse_number(text: str | None) -> Fraction | None:
    """Return the number in `text`, such as "$1,200" or "+3". Return None unless it has just one."""
    if not (match := _NUMBER.fullmatch((text or "").strip().replace("−", "-"))):
        return None
    whole = re.sub(r"\D", "", match["whole"])
    multiplier = _MULTIPLIERS.get(match["unit"].lower().strip().partition(" ")[0].rstrip("."), 1)
    return Fraction(f"{match['sign']}{whole}.{match['decimals'] or 0}") * multiplier


def parse_integer(text: str | None) -> int | None:
    """Return the whole number in `text`, or None if it has none."""
    number = parse_number(text)
    return int(number) if number is not None and number.denominator == 1 else None


def is_ambiguous_number(text: str) -> bool:
    """Return whether `text` is a decimal in the active language, but thousands in another."""
    match = _THREE_DECIMALS.fullmatch(text)
    return bool(match and match["separator"] == get_catalog().decimal_symbol)


def _get_unit_days(unit: str, count: Fraction) -> Fraction | None:
    """Return the days in one `unit`, which is in the active language or a built-in one."""
    translated = {
        ngettext("{count} minute", "{count} minutes", count, count=""): Fraction(1, 1440),
        ngettext("{count} hour", "{count} hours", count, count=""): Fraction(1, 24),
        ngettext("{count} day", "{count} days", count, count=""): Fraction(1),
    }
    matches = [days for name, days in translated.items() if name.strip().lower() == unit]
    matches += [days for prefixes, days in _DAYS_BY_UNIT.items() if unit.startswith(prefixes)]
    return matches[0] if matches else None


def parse_days(text: str, is_unit_optional: bool = True) -> Fraction | None:
    """Return the days in `text`, such as "2 months", or None if it is invalid or ambiguous."""
    # Unlike money and counts, a time can have three decimals.
    if (number := parse_number(text)) is None or is_ambiguous_number(text):
        return None
    if not (unit := re.sub(r"[\W\d]", "", text).lower()):
        return number if is_unit_optional else None
    factor = _get_unit_days(unit, number)
    return factor and number * factor


def read_log(values: FieldValues, name: str) -> dict[int, dict[int, str]]:
    """Return the filled fields `name`-ROW-COLUMN of `values`, by ascending row and by column."""
    pattern = re.compile(rf"{re.escape(name)}-(\d{{1,6}})-(\d{{1,2}})")
    rows: dict[int, dict[int, str]] = {}
    for key, text in values.items():
        if match := pattern.fullmatch(key):
            rows.setdefault(int(match[1]), {})[int(match[2])] = text
    return dict(sorted(rows.items()))


def get_log_offset_key(log_name: str) -> str:
    """Return the key of the sheet value that counts the entries of a log on earlier sheets."""
    return f"log-offset-{log_name}"

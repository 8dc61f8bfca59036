"""Rendering of a cell value with an xlsx number format code (ECMA-376 part 1, 18.8.31).

The file does not record its author's locale, so separators and month names are English.
"""

import calendar
import operator
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

# The codes that a file refers to by ID alone. IDs 14 and 22 follow the viewer's locale.
BUILTIN_FORMATS = {
    0: "General",
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    14: "yyyy-mm-dd",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    22: "yyyy-mm-dd h:mm",
    37: "#,##0;(#,##0)",
    38: "#,##0;(#,##0)",
    39: "#,##0.00;(#,##0.00)",
    40: "#,##0.00;(#,##0.00)",
    45: "mm:ss",
    46: "[h]:mm:ss",
    49: "@",
}
_TOKEN = re.compile(
    r"""(?ix) "(?P<quoted>[^"]*)" | \\(?P<escaped>.) | (?P<padding>[_*].)
    | \[\$(?P<currency>[^\]-]*)[^\]]*\]
    | (?P<color>\[(?:black|blue|cyan|green|magenta|red|white|yellow|color\ ?\d+)\])
    | \[(?P<comparison><[=>]?|>=?|=)(?P<bound>-?\d+(?:\.\d+)?)\]
    | (?P<general>general|@) | (?P<exponent>e[+-]0+)
    | (?P<time>am/pm|\[(?:h+|m+|s+)\]|y+|m+|d+|h+|s+)
    | (?P<unsupported>[\["beg]) | (?P<symbol>[0-9\#?.,%/;]) | (?P<literal>.)"""
)
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
# In a section's mask, these stand for the tokens that are not a single symbol.
_LITERAL, _GENERAL, _EXPONENT, _TIME = "L", "G", "E", "T"
_SECONDS_PER_UNIT = {"h": 3600, "m": 60, "s": 1}


class _Section(NamedTuple):
    """One part of a format code, between semicolons."""

    # One character for each of `tokens`, so that a regular expression can match the structure.
    mask: str = ""
    tokens: tuple[str, ...] = ()
    condition: tuple[str, float] | None = None


@lru_cache(1000)
def _parse_sections(code: str) -> list[_Section]:
    sections = [_Section()]
    for token in _TOKEN.finditer(code):
        kind = token.lastgroup or ""
        mask, tokens, condition = sections[-1]
        if kind == "unsupported":
            raise ValueError(code)
        if token[0] == ";":
            sections.append(_Section())
        elif kind == "bound":
            sections[-1] = _Section(mask, tokens, (token["comparison"], float(token["bound"])))
        elif kind != "color":
            marks = {"symbol": token[0], "general": _GENERAL, "exponent": _EXPONENT, "time": _TIME}
            text = "" if kind == "padding" else token[kind]
            sections[-1] = _Section(mask + marks.get(kind, _LITERAL), (*tokens, text), condition)
    return sections


def _select_section(value: float, code: str) -> tuple[_Section, bool]:
    """Return the section of `code` for `value`, and whether it needs a minus sign."""
    sections = [section for section in _parse_sections(code)[:3] if "@" not in section.tokens]
    sections = sections or _parse_sections("General")
    has_conditions = any(section.condition for section in sections)
    defaults = [(">" if len(sections) > 2 else ">=", 0.0), ("<", 0.0)][: len(sections) - 1]
    for index, section in enumerate(sections):
        condition = section.condition or (defaults[index] if index < len(defaults) else None)
        if not condition:
            return section, value < 0 and (has_conditions or index == 0)
        comparison, bound = condition
        if _COMPARISONS[comparison](value, bound):
            return section, value < 0 and not (comparison in ("<", "<=") and bound <= 0)
    raise ValueError(code)


def _round_half_up(value: Decimal, decimal_count: int) -> Decimal:
    return value.quantize(Decimal(10) ** -decimal_count, context=Context(700, ROUND_HALF_UP))


def _render_decimal(value: Decimal, section: _Section) -> str:
    """Render the non-negative `value` with digit placeholders, in plain or scientific notation."""
    mask, output = section.mask, list(section.tokens)
    point = mask.index(".") if "." in mask else len(mask)
    placeholders = [index for index, symbol in enumerate(mask) if symbol in "0#?"]
    integer_indexes = [index for index in placeholders if index < point]
    decimal_indexes = placeholders[len(integer_indexes) :]
    # A comma between placeholders groups thousands, and one after them divides by 1,000.
    for commas in re.finditer(r"(?<=[0#?.]),+(?=([0#?])?)", mask):
        output[commas.start() : commas.end()] = [""] * len(commas[0])
        value /= 1 if commas[1] else 1000 ** len(commas[0])
    value *= 100 ** mask.count("%")
    if _EXPONENT in mask:
        if len(integer_indexes) != 1:
            raise ValueError(mask)
        value = Context(len(placeholders), ROUND_HALF_UP).plus(value)
        exponent, token = value.adjusted() if value else 0, output[mask.index(_EXPONENT)]
        sign = "-" if exponent < 0 else token[1].strip("-")
        output[mask.index(_EXPONENT)] = f"{token[0]}{sign}{abs(exponent):0{len(token) - 2}}"
        value = value.scaleb(-exponent)
    integer, _, decimals = f"{_round_half_up(value, len(decimal_indexes)):f}".partition(".")
    digits = list(integer.lstrip("0").zfill(len(re.sub("^[^0]*|[^0#?]", "", mask[:point]))))
    if re.search("[0#?],+[0#?]", mask):
        for index in range(len(digits) - 4, -1, -3):
            digits[index] += ","
    for index in reversed(integer_indexes):
        output[index] = digits.pop() if digits else ""
    if digits:  # those that have no placeholder
        first = min([*integer_indexes, point])
        output[first] = "".join(digits) + output[first]
    decimals = decimals.rstrip("0")
    for offset, index in enumerate(decimal_indexes):
        output[index] = decimals[offset : offset + 1] or ("0" if mask[index] == "0" else "")
    return "".join(output)


def _find_convergent(value: Fraction, max_denominator: int) -> tuple[int, int]:
    """Return the last convergent of `value` within `max_denominator`, as spreadsheets choose it."""
    previous, current = (1, 0), (int(value), 1)
    while remainder := value % 1:
        value = 1 / remainder
        following = (int(value) * current[0] + previous[0], int(value) * current[1] + previous[1])
        if following[1] > max_denominator:
            break
        previous, current = current, following
    return current


def _render_fraction(value: Decimal, section: _Section) -> str:
    """Render the non-negative `value` with a code such as `# ?/?` or `?/8`."""
    parts = re.fullmatch(r"(L*)([0#?,]+L+)?[0#?]+/([0#?]+|[1-9]\d*)(L*)", section.mask)
    if not parts:
        raise ValueError(section.mask)
    if parts[3][0] in "0#?":
        numerator, denominator = _find_convergent(Fraction(value), 10 ** len(parts[3]) - 1)
    else:
        numerator, denominator = int(_round_half_up(value * int(parts[3]), 0)), int(parts[3])
    text = f"{numerator}/{denominator}"
    if parts[2]:
        whole, numerator = divmod(numerator, denominator)
        text = f"{whole or ''} {numerator}/{denominator}".strip() if numerator else str(whole)
    return "".join([*section.tokens[: parts.end(1)], text, *section.tokens[parts.start(4) :]])


def _render_time(value: float, section: _Section, epoch: datetime) -> str:
    """Render `value`, in days since `epoch`, as a date, a time of day or a duration."""
    if value < 0 or re.search("[0#?GE]", section.mask):
        raise ValueError(section.mask)
    seconds = round(value * 86400)
    moment = epoch + timedelta(seconds=seconds)
    indexes = [index for index, kind in enumerate(section.mask) if kind == _TIME]
    codes = [section.tokens[index].lower() for index in indexes]
    units = "".join(code.strip("[")[0] for code in codes)
    output = list(section.tokens)
    for offset, (index, code) in enumerate(zip(indexes, codes, strict=True)):
        unit, width = units[offset], len(code.strip("[]"))
        is_minute = units[:offset].endswith("h") or units[offset + 1 :].startswith("s")
        if code == "am/pm":
            text = "AM" if moment.hour < 12 else "PM"
        elif code.startswith("["):
            text = f"{seconds // _SECONDS_PER_UNIT[unit]:0{width}}"
        elif unit == "y":
            text = str(moment.year)[-2 if width < 3 else 0 :]
        elif unit in "dm" and width > 2:
            is_day = unit == "d"
            member = calendar.Day(moment.weekday()) if is_day else calendar.Month(moment.month)
            text = member.name.title()[: 3 if width == 3 else None]
        else:
            fields = {
                "d": moment.day,
                "h": (moment.hour % 12 or 12) if "a" in units else moment.hour,
                "m": moment.minute if is_minute else moment.month,
                "s": moment.second,
            }
            text = f"{fields[unit]:0{min(width, 2)}}"
        output[index] = text
    return "".join(output)


def _render_general(text: str, section: _Section) -> str:
    pairs = zip(section.mask, section.tokens, strict=True)
    return "".join(text if kind == _GENERAL else token for kind, token in pairs)


def is_date_format(code: str) -> bool:
    """Return whether `code` displays a calendar date, as opposed to a number or a duration."""
    return any(re.match("(?i)[dy]|mmm", token["time"] or "") for token in _TOKEN.finditer(code))


def format_number(value: float, code: str, epoch: datetime = datetime(1899, 12, 30)) -> str:
    """Return `value` as the format `code` displays it. Day 0 of a date is `epoch`.

    Raise ValueError or ArithmeticError if `code` is unsupported or cannot display `value`.
    """
    section, is_negative = _select_section(value, code)
    magnitude = Decimal(f"{abs(value):.15g}")  # the precision of spreadsheet programs
    if _TIME in section.mask:
        text = _render_time(value, section, epoch)
    elif _GENERAL in section.mask:
        text = _render_general(f"{abs(value):.15g}", section)
    elif not re.search("[0#?]", section.mask):
        text = "".join(section.tokens)
    elif re.search(r"[0#?]/[\d#?]", section.mask):
        text = _render_fraction(magnitude, section)
    else:
        text = _render_decimal(magnitude, section)
    text = " ".join(text.split())
    return f"-{text}" if is_negative and re.search("[1-9]", text) else text


def format_text(text: str, code: str) -> str:
    """Return `text` as the format `code` displays it. Only a section for text changes it."""
    if "@" not in code and code.count(";") < 3:
        return text
    sections = _parse_sections(code)
    if len(sections) < 4 and "@" not in sections[-1].tokens:
        return text
    return _render_general(text, sections[-1]).strip()

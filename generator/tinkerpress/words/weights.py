"""Computing each row's weight from its roll range or its weight cell."""

import re
from fractions import Fraction

from tinkerpress.formats.row_errors import quote_excerpt
from tinkerpress.formatting import format_range

from .rolls import (
    D66_ROLLS,
    DATE,
    ROLL_CELL,
    Dice,
    find_formulas,
    is_roll,
    make_unsupported_dice_error,
)
from .rows import ParseReport, Row, RowSet

type _RollRange = tuple[int, int, Row]
_INTEGER_WEIGHT = re.compile(r"0*([1-9]\d{0,8})([.,]0{1,2})? ?%?")
_PROBABILITY = re.compile(r"(\d{1,3}(?:[.,]\d{1,4})?) ?%?")
_TOTAL_LABEL = re.compile(r"(grand )?(totals?|summe|gesamt):?", re.IGNORECASE)
# Fudge dice, and dice that are kept, dropped, rerolled or exploded.
_UNSUPPORTED_DICE = re.compile(r"\b\d+d(f\b|\d+[kdr!])", re.IGNORECASE)


def _strip_totals(rows: list[Row], report: ParseReport) -> list[Row]:
    """Return `rows` without those that sum the weights above them."""
    kept: list[Row] = []
    running_total = 0.0
    has_rolls = any(row.roll for row in rows)
    for row in rows:
        amount = row.weight.rstrip("% ").replace(",", ".")
        weight = float(amount) if amount and re.fullmatch(r"\d{1,9}(\.\d+)?", amount) else 1
        is_labelled = _TOTAL_LABEL.fullmatch(row.text) or _TOTAL_LABEL.fullmatch(row.roll)
        is_sum = row.weight and len(kept) > 1 and abs(weight - running_total) < 0.001
        lacks_roll = has_rolls and not is_roll(row.roll)
        if (is_labelled and lacks_roll) or (is_sum and (is_labelled or not row.text)):
            report.record_omission("the total", row.line)
            continue
        is_large = len(kept) > 1 and weight * 2 > running_total
        is_stale_total = is_labelled and is_large and not has_rolls and not row.category
        if is_stale_total or (is_sum and row.text.lower() == "sum"):
            message = f"{quote_excerpt(row.text)} could be a word, or the total of the rows above."
            report.add(row.line, message, "Remove a total, or move a word to the top.")
        kept.append(row)
        running_total += weight
    return kept


def _detect_dice(row_set: RowSet, formula: str) -> Dice | None:
    """Return the dice named by `formula`, the roll heading or the title, in that order."""
    if _UNSUPPORTED_DICE.search(row_set.roll_heading):
        raise make_unsupported_dice_error(row_set.roll_heading)
    if formulas := find_formulas(formula or row_set.roll_heading):
        return Dice(formulas[0])
    # A title's single die is often approximate, but a sum of dice changes every probability.
    rolls = [int(roll) for row in row_set.rows for roll in re.findall(r"\d{1,7}", row.roll)] or [1]
    for dice in map(Dice, reversed(find_formulas(row_set.title))):
        is_match = min(rolls) > 1 or (dice.minimum, dice.maximum) == (1, max(rolls))
        if dice.has_multiple_dice and is_match:
            return dice
    return None


def _parse_ranges(rows: list[Row], dice: Dice | None, report: ParseReport) -> list[_RollRange]:
    """Return each row with its lowest and highest roll, sorted. Raise an error for a bad roll."""
    ranges = []
    for row in rows:
        roll = ROLL_CELL.fullmatch(row.roll)
        if roll and (dice or not roll["open"]):
            # 0 means 10 and 00 means 100, except in the first row.
            bounds = (roll["low"], roll["high"] or roll["low"])
            low, high = (int(end) or (0 if row is rows[0] else 10 ** len(end)) for end in bounds)
            if dice and roll["open"] == " or less":
                low = min(low, dice.minimum)
            elif dice and roll["open"]:
                high = max(high, dice.maximum)
            if low > high:
                message = f"The range {row.roll} runs backwards."
                report.add(row.line, message, "Put the lower number first.")
            ranges.append((low, high, row))
        elif DATE.fullmatch(row.roll):
            hint = "The spreadsheet took a range for a date. Format the column as text and retype."
            report.add(row.line, f"{quote_excerpt(row.roll)} is not a roll.", hint)
        else:
            message = f"{quote_excerpt(row.roll)} is not a roll." if row.roll else ""
            hint = "Give it a number or a range such as 4-6, or remove the row."
            report.add(row.line, message or f"{quote_excerpt(row.text)} has no roll.", hint)
    report.raise_if_any()
    return sorted(ranges)


def _compute_roll_weights(
    row_set: RowSet, formula: str, report: ParseReport
) -> list[tuple[Row, int]]:
    """Return each row with the number of dice outcomes in its range. Report gaps and overlaps."""
    dice = _detect_dice(row_set, formula)
    ranges = _parse_ranges(row_set.rows, dice, report)
    lowest, highest = ranges[0][0], max(high for _, high, _ in ranges)
    # The ranges must cover every roll from `start` to `end`.
    start, end = min(1, lowest), highest
    outcomes: dict[int, int] = {}
    if dice and dice.has_multiple_dice:
        outcomes, start, end = dice.count_outcomes(), dice.minimum, dice.maximum
    elif dice and lowest == dice.minimum:
        start, end = lowest, max(highest, dice.maximum)
    elif dice:
        end = max(highest, dice.maximum - dice.minimum + start)
    if (lowest, end) == (11, 66) and all({low, high} <= {*D66_ROLLS} for low, high, _ in ranges):
        outcomes, start = dict.fromkeys(D66_ROLLS, 1), 11
    if formula:
        start, end = lowest, highest

    def count_outcomes(low: int, high: int) -> int:
        if not outcomes:
            return high - low + 1
        return sum(count for roll, count in outcomes.items() if low <= roll <= high)

    covered, previous = min(start, lowest) - 1, ranges[0][2]
    for low, high, row in [*ranges, (end + 1, end + 1, ranges[-1][2])]:
        other = f"{report.row_unit} {previous.line}"
        if low <= covered and row is not previous and low <= end:
            message = (
                f"{format_range(low, min(high, covered))} is in two rows, this one and {other}."
            )
            hint = "Give each roll to one word, and keep one table in each file."
            report.add(row.line, message, hint)
        elif count_outcomes(covered + 1, low - 1) > 0:
            location = f", between {other} and this one" if row is not previous else ""
            hint = "Widen a range or add a word."
            if covered < start:
                hint += " If it is rolled on several dice, name them in the heading, as in 2d6."
            report.add(
                row.line, f"{format_range(covered + 1, low - 1)} is in no row{location}.", hint
            )
        if high > covered:
            covered, previous = high, row
    weighted = [(row, count_outcomes(low, high)) for low, high, row in ranges]
    for row, weight in weighted:
        if dice and not weight:
            message = f"{dice.formula} cannot roll {row.roll}."
            report.add(row.line, message, "Correct the roll or the dice.")
    return weighted


def _scale_probabilities(rows: list[Row]) -> list[int] | None:
    """Return weights such as 0.25 or 12.5% as integers, or None unless they sum to 1 or 100."""
    matches = [_PROBABILITY.fullmatch(row.weight) for row in rows]
    shares = [Fraction(match[1].replace(",", ".")) for match in matches if match]
    if len(shares) < len(rows) or not all(shares):
        return None
    if 0.99 <= sum(shares) <= 1.01:
        shares = [share * 100 for share in shares]
    if not 99 <= sum(shares) <= 101:
        return None
    while any(share.denominator > 1 for share in shares):
        shares = [share * 10 for share in shares]
    return [int(share) for share in shares]


def _parse_weights(rows: list[Row], report: ParseReport) -> list[int]:
    """Return each `Row.weight` as an integer, by default 1. Record errors in `report`."""
    matches = [_INTEGER_WEIGHT.fullmatch(row.weight or "1") for row in rows]
    if not all(matches) and (weights := _scale_probabilities(rows)):
        return weights
    for row, match in zip(rows, matches, strict=True):
        if not match:
            message = f"The weight {quote_excerpt(row.weight)} is not a whole number of at least 1."
            report.add(row.line, message, "Write it like 3.")
    return [int(match[1]) if match else 1 for match in matches]


def compute_weights(row_set: RowSet, formula: str, report: ParseReport) -> list[tuple[Row, int]]:
    """Return each row with its weight, in roll order. `formula` is `Table.formula`."""
    rows = _strip_totals(row_set.rows, report)
    if any(row.roll for row in rows):
        weighted = _compute_roll_weights(row_set._replace(rows=rows), formula, report)
        if any(weight != 1 for _, weight in weighted):
            if any(row.weight for row in rows):
                report.record_omission("the weights, since the ranges decide")
            return weighted
        # Single-number rolls only order the rows, so the weight cells apply.
        rows = [row for row, _ in weighted]
    return list(zip(rows, _parse_weights(rows, report), strict=True))

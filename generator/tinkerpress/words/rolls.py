"""Parsing rolls and dice formulas: 4-6, 00, 10+, 2d6, 1d4+1d6-1."""

import re
from collections import Counter

from tinkerpress.engine.dice import add_die
from tinkerpress.errors import UserError, create_error
from tinkerpress.formats.row_errors import quote_excerpt

from .wordlist import MAX_TOTAL_WEIGHT

ROLL = (
    r"(?P<low>\d{1,7})"
    r"(?:\s*(?:-+|[\u2010-\u2014−]|to|\.\.)\s*(?P<high>\d{1,7})|(?P<open>\+| or more| or less))?"
)
ROLL_CELL = re.compile(rf"{ROLL}(?:\.0+|[.):])?")
# German, Polish and Swedish tables write the d as W, K and T.
DIE = r"(?:\d{0,2}d(?:\d{1,6}|%)|\d{0,2}[wkt](?:100|10|12|20|66|[468]))"
FORMULA = rf"\b{DIE}(?:\s*[-+−]\s*{DIE}|[-+−]\d{{1,3}}|\s*[-+−]\s*\d{{1,3}}(?!\s*\w))*(?!\w)"
_MONTH = "(jan|feb|m[aä]r|mrz|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])"
# Spreadsheets convert a range such as 1-3 to a date.
DATE = re.compile(
    rf"\d\d?[-. ]+{_MONTH}(-\d+)?|{_MONTH}-\d\d?|\d{{1,4}}([-/.])\d\d?\4\d{{2,4}}", re.IGNORECASE
)
_AMOUNT = re.compile(r"[-+]?[\d.,]*\d ?%?|\d+/\d+")
D66_ROLLS = [tens * 10 + units for tens in range(1, 7) for units in range(1, 7)]


def is_roll(text: str) -> bool:
    """Return whether `text` is one number or one range."""
    return bool(ROLL_CELL.fullmatch(text))


def is_number(text: str) -> bool:
    """Return whether `text` has the form of a roll or a weight, valid or not."""
    return is_roll(text) or bool(_AMOUNT.fullmatch(text) or DATE.fullmatch(text))


def is_range(text: str) -> bool:
    """Return whether `text` covers several rolls, and so cannot be a weight."""
    roll = ROLL_CELL.fullmatch(text)
    return bool(roll["high"] or roll["open"]) if roll else bool(DATE.fullmatch(text))


def is_formula(text: str) -> bool:
    """Return whether all of `text` is a dice formula."""
    return bool(re.fullmatch(FORMULA, text, re.IGNORECASE))


def find_formulas(text: str) -> list[str]:
    """Return each dice formula in `text`."""
    return re.findall(FORMULA, text, re.IGNORECASE)


def make_unsupported_dice_error(formula: str) -> UserError:
    """Return the error for a `formula` that is not a plain sum, such as 4d6kh3."""
    hint = "Use dice and numbers with + and -, such as 1d20 or 2d6+1."
    return create_error(f"The chances of the dice {quote_excerpt(formula)} are not known.", hint)


class Dice:
    """A sum of dice and constants."""

    def __init__(self, formula: str) -> None:
        self.formula = formula
        # The minimum and maximum of each term, which are equal for a constant.
        self._terms: list[tuple[int, int]] = []
        normalized = formula.lower().replace(" ", "").replace("−", "-").replace("%", "100")
        for sign, count, sides in re.findall(r"([-+]?)(\d*)(?:[dwkt](\d+))?", normalized):
            if sides:
                bounds = (-int(sides), -1) if sign == "-" else (1, int(sides))
                self._terms += [bounds] * int(count or 1)
            elif count:
                self._terms.append((int(sign + count), int(sign + count)))
        self.minimum = sum(low for low, _ in self._terms)
        self.maximum = sum(high for _, high in self._terms)
        self.has_multiple_dice = sum(low < high for low, high in self._terms) > 1

    def count_outcomes(self) -> dict[int, int]:
        """Return the number of outcomes for each total. Raise an error past MAX_TOTAL_WEIGHT."""
        counts = Counter({0: 1})
        for low, high in self._terms:
            if counts.total() * (high - low + 1) > MAX_TOTAL_WEIGHT:
                message = f"{self.formula} is over the limit of {MAX_TOTAL_WEIGHT:,} outcomes."
                raise create_error(message, "Use fewer dice, or give each word a weight.")
            counts = add_die(counts, range(low, high + 1))
        return counts

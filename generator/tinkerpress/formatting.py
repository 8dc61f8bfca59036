"""Format numbers and text for players, identically on screen, on paper and in the terminal."""

import re
import unicodedata
from collections.abc import Container, Iterable, Iterator
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from itertools import count

from tinkerpress.i18n import (
    cache_by_language,
    create_alternation,
    get_catalog,
    gettext,
    ngettext,
    pgettext,
)

Amount = int | float | Fraction
HOUSE_RULE_MARK = "†"


class ElidableText(str):
    """Text that a PDF cuts short with an ellipsis if it overflows its area."""

    __slots__ = ()


def format_percentage(value: int) -> str:
    """Return a whole-number percentage, such as "50%"."""
    return _add_percent_sign(str(value))


def _add_percent_sign(digits: str) -> str:
    return gettext("{number}%", number=digits)


def _localize_digits(text: str) -> str:
    """Return the number `text` with a minus sign and the active language's separators."""
    catalog = get_catalog()
    symbols = {",": catalog.group_symbol, ".": catalog.decimal_symbol, "-": "−"}
    return (
        text
        if text.isdecimal()
        else "".join([symbols.get(character, character) for character in text])
    )


def round_significant(value: Amount) -> float:
    """Return `value` to nine significant digits, so that stored and computed figures agree."""
    return float(f"{float(value):.9g}") if -(10**7) < value < 10**7 else float(value)


def round_half_up(value: Amount, decimal_places: int) -> Decimal:
    """Return `value` rounded half up to `decimal_places`."""
    exact = Decimal(value if isinstance(value, int) else repr(round_significant(value)))
    return exact.quantize(Decimal(10) ** -decimal_places, context=Context(400, ROUND_HALF_UP))


def format_number(value: Amount, decimal_places: int = 1) -> str:
    """Return `value` with separators, and with up to `decimal_places` if it is under 100."""
    if isinstance(value, int):
        return _localize_digits(f"{value:,}")
    text = f"{round_half_up(value, decimal_places if -100 < value < 100 else 0):,f}"
    return _localize_digits(text.rstrip("0").rstrip(".") if "." in text else text)


def format_signed(value: int) -> str:
    """Return a modifier with its sign, such as "+0" or "−2"."""
    return f"{value:+}".replace("-", "−")


def format_probability(chance: Amount, decimal_places: int = 1) -> str:
    """Return the probability `chance` as a percentage. Only 0 gives 0%, and only 1 gives 100%."""
    points, step = float(chance) * 100, 10**-decimal_places
    if chance > 0 and points < step:
        return "<" + _add_percent_sign(format_number(step, decimal_places))
    if chance < 1 and points > 100 - step:
        return ">" + _add_percent_sign(format_number(100 - step, decimal_places))
    return _add_percent_sign(format_number(points, decimal_places))


def format_money(amount: Amount, currency: str) -> str:
    """Return `amount` in `currency`: a pattern such as "Cr #", or a bare symbol or unit."""
    cents = amount < 1000 and not round_significant(amount).is_integer()
    digits = _localize_digits(f"{round_half_up(amount, 2 if cents else 0):,f}")
    return digits.join(get_currency_affixes(currency))


def get_currency_affixes(currency: str) -> tuple[str, str]:
    """Return the text before and after the digits of an amount in `currency`."""
    if currency == "gp":  # the one built-in currency that is a word
        currency = pgettext("currency", "gp")
    if "#" not in currency:
        if currency[-1].isalpha():
            return "", f"\N{NO-BREAK SPACE}{currency}"
        currency = pgettext("money", "{symbol}{amount}", symbol=currency, amount="#")
    prefix, _, suffix = currency.partition("#")
    return prefix, suffix


def format_count(value: Amount, noun: str, plural: str = "") -> str:
    """Return `value` and its noun, such as "1 day" or "2 days"."""
    return ngettext(*get_count_messages(noun, plural), value)


def get_count_messages(noun: str, plural: str = "") -> tuple[str, str]:
    """Return the singular and the plural message that count `noun`."""
    return f"{{count}} {noun}", f"{{count}} {plural or noun + 's'}"


def format_dice(count: int | str, sides: int | str = "") -> str:
    """Return dice notation, such as "2d6". An empty `count` or `sides` is left out."""
    return pgettext("dice", "{count}d{sides}", count=count, sides=sides)


def format_days(value: Amount) -> str:
    """Return `value` days, in hours if under one day and in years from 1,000 days."""
    if 0 < round_significant(value) < 1:
        return format_hours(value * 24, 24)
    return format_count(value, "day") if value < 1000 else format_count(value / 365, "year")


def format_hours(value: Amount, day: int) -> str:
    """Return `value` hours, in minutes if under one hour and in days from `day` hours."""
    value = round_significant(value)
    if value < 1:
        return format_count(value * 60, "minute") if value * 600 >= 1 else gettext("moments")
    return format_count(value, "hour") if value < day else format_count(value / day, "day")


def format_range(low: int | None, high: int | None) -> str:
    """Return a range of whole numbers. None leaves that end open."""
    if low is None:
        if high is None:
            return pgettext("range", "any")
        return gettext("{number} or less", number=format_number(high))
    if high is None:
        return gettext("{number} or more", number=format_number(low))
    return format_number(high) if low == high else f"{low}–{high}".replace("-", "−")


def format_list(items: Iterable[str], last: str = "and") -> str:
    """Return one or more items as "a, b and c", or with "or" if that is `last`."""
    *rest, final = items
    if not rest:
        return final
    if last == "or":
        return gettext("{items} or {last}", items=", ".join(rest), last=final)
    return gettext("{items} and {last}", items=", ".join(rest), last=final)


def format_english_count(value: int, noun: str, plural: str = "") -> str:
    """Like `format_count`, for a diagnostic or a command's summary, which is never translated."""
    return f"{value:,} {noun if value == 1 else plural or noun + 's'}"


def format_english_list(items: Iterable[str], last: str = "and") -> str:
    """Like `format_list`, for a diagnostic or a command's summary, which is never translated."""
    *rest, final = items
    return f"{', '.join(rest)} {last} {final}" if rest else final


@cache_by_language
def _compile_no_break_pattern() -> re.Pattern[str]:
    """Match text whose final space must not break: "p. 476", "DC +10", "3 days", "7 April"."""
    prefixes = pgettext("comma-separated abbreviations that stay on a number's line", "p., DC")
    non_units = pgettext(
        "comma-separated short words that can follow a number without being its unit",
        "and, at, for, if, in, is, or, to",
    )
    die = re.escape(format_dice(""))
    return re.compile(
        rf"(?:{create_alternation(prefixes)}) (?=[+−]?\d)|\S (?=× )"
        rf"|(?<![^\s(])[+−]?\d(?:[,./{die}−]*\d)*(?:{die})?†? "
        rf"(?=[^\W\d_][^\W\d_A-Z])(?!(?:{create_alternation(non_units)})\b)"
    )


def insert_no_break_spaces(text: str) -> str:
    """Return `text`, with a no-break space between each number and its unit."""
    return _compile_no_break_pattern().sub(lambda match: f"{match[0][:-1]}\N{NO-BREAK SPACE}", text)


def capitalize_first(text: str) -> str:
    """Return `text` with a capital first letter, and the rest as it is."""
    return text[:1].upper() + text[1:]


def lowercase_label(label: str) -> str:
    """Return `label` for use inside a sentence. Only English is lowercased, and no acronym."""
    return label.lower() if get_catalog().language == "en" and not label.isupper() else label


def slugify(text: str) -> str:
    """Return `text` in a form that suits a URL path segment or a file name."""
    plain = unicodedata.normalize("NFKD", text.lower().replace("’", "").replace("'", ""))
    # Strip accents from Latin letters only: in other scripts a mark makes a different letter.
    plain = unicodedata.normalize("NFC", re.sub(r"(?<=[a-zA-Z])[\u0300-\u036f]+", "", plain))
    kept = (c if unicodedata.category(c)[0] in "LMN" and c != "\ufe0f" else " " for c in plain)
    return "-".join("".join(kept).split())


def escape_markdown(text: str) -> str:
    """Return `text` with Markdown's special characters escaped."""
    return re.sub(r"[\\`*_\[\]<>&|~#!]", r"\\\g<0>", text)


def generate_numbered_names(base: str) -> Iterator[str]:
    """Yield `base`, `base`-2, `base`-3 and so on."""
    yield base
    yield from (f"{base}-{suffix}" for suffix in count(2))


def make_unique_name(base: str, taken: Container[str]) -> str:
    """Return the first of `base`, `base`-2, `base`-3 and so on that is not in `taken`."""
    return next(name for name in generate_numbered_names(base) if name not in taken)

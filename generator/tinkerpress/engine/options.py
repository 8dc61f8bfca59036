"""A system's options, and the validation that both typed and saved values pass."""

import re
from fractions import Fraction
from typing import NamedTuple, get_args

from msgspec.structs import fields

from tinkerpress.formatting import format_english_list

from .rules import Frozen

# The options that `odds` and `sheets` have for any system, and the keys that no inventor can have.
RESERVED_OPTION_KEYS = (
    *(
        "backs",
        "campaign",
        "count",
        "fillable",
        "force",
        "help",
        "house_rules",
        "ideas",
        "inventor",
    ),
    *("inventor", "json", "language", "large_print", "name", "output", "paper", "party"),
    *("project", "rules", "seed", "sheet", "step", "variants", "words"),
)
_MAX_MONEY = 10**15
_MONEY_PATTERN = re.compile(r"[$£€¥]? ?(\d{1,3}(,\d{3}){1,5}|\d{1,16})(\.\d\d?)?( ?gp)?")


class Option(NamedTuple):
    """One field of a forecast input. `key` is its name in campaign.toml."""

    field: str
    key: str
    # bool, int, Fraction for money, or str for one of `choices`.
    value_type: type
    choices: tuple[str, ...]
    minimum: float | None
    maximum: float | None
    help: str
    required: bool
    # Display text, where it cannot be derived from `help` and `choices`.
    label: str = ""
    choice_labels: tuple[str, ...] = ()
    # Whether an int is an amount of money.
    is_money: bool = False

    @property
    def flag(self) -> str:
        """The command-line flag."""
        return f"--{self.key.replace('_', '-')}"

    @property
    def bounds(self) -> str:
        """A description of the allowed range, or "" if it is unbounded."""
        if self.maximum is None:
            return "" if self.minimum is None else f"from {self.minimum:,} up"
        return f"from {self.minimum:,} to {self.maximum:,}"

    @property
    def expected(self) -> str:
        """A description of the allowed values, for error messages."""
        if self.value_type is bool:
            return "true or false, with no quotes"
        if self.value_type is int:
            return f"a whole number {self.bounds}".strip()
        if self.value_type is Fraction:
            return f"an amount from {self.minimum} to {_MAX_MONEY:,}, written like 2000 or 19.99"
        return format_english_list(self.choices, "or")

    def parse_value(self, raw_value: object) -> object:
        """Return the parsed `raw_value`. Raise ValueError if it is not allowed."""
        text = str(raw_value).strip().replace("−", "-")
        value: int | Fraction
        if self.value_type is bool and isinstance(raw_value, bool):
            return raw_value
        if text.lower() in self.choices:
            return text.lower()
        if self.is_money and (match := _MONEY_PATTERN.fullmatch(text)) and not match[3]:
            text = match[1].replace(",", "")
        if self.value_type is int:
            value = int(text.removesuffix(".0"))
        elif self.value_type is Fraction and (match := _MONEY_PATTERN.fullmatch(text)):
            value = Fraction(match[1].replace(",", "") + (match[3] or ""))
        else:
            raise ValueError(raw_value)
        low = -_MAX_MONEY if self.minimum is None else Fraction(str(self.minimum))
        if not low <= value <= (_MAX_MONEY if self.maximum is None else self.maximum):
            raise ValueError(raw_value)
        return value


class OptionSpec(NamedTuple):
    """The annotation that gives an input field its help text and inclusive bounds."""

    help: str
    minimum: float | None = None
    maximum: float | None = None


def derive_option_label(help: str) -> str:
    """Return the first sentence of an option's `help`, which labels it for players."""
    return help.partition(". ")[0].rstrip(".")


def read_options(input_type: type[Frozen]) -> dict[str, Option]:
    """Return the options that the annotations of `input_type` declare, by field name."""
    options = {}
    for field in fields(input_type):
        value_type, spec = get_args(field.type)
        if type(None) in get_args(value_type):
            value_type = get_args(value_type)[0]
        choices = get_args(value_type)
        options[field.name] = Option(
            field=field.name,
            key=field.encode_name,
            value_type=str if choices else value_type,
            choices=choices,
            minimum=spec.minimum,
            maximum=spec.maximum,
            help=spec.help,
            required=field.required,
        )
    return options

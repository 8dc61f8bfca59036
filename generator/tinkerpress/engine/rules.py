"""The base types of every system's rules: frozen structs of bounded values."""

from collections.abc import Iterator
from functools import cache, reduce
from itertools import pairwise
from typing import Annotated, Any, ClassVar, get_args

from msgspec import Meta, Struct
from msgspec.structs import fields

from tinkerpress import formatting
from tinkerpress.i18n import gettext

Money = Annotated[int, Meta(ge=0, le=10**12, title="money")]
Price = Annotated[int, Meta(ge=1, le=10**12, title="money")]
Modifier = Annotated[int, Meta(ge=-50, le=50, title="modifier")]
Percent = Annotated[int, Meta(ge=0, le=1000, title="percent")]
Count = Annotated[int, Meta(ge=0, le=100)]
Positive = Annotated[int, Meta(ge=1, le=1000)]
Currency = Annotated[str, Meta(min_length=1, max_length=20)]
Sentences = Annotated[str, Meta(min_length=1, max_length=2000)]

# The keys of rules that contradict each other, and the error message.
RuleConflict = tuple[tuple[str, ...], str]


class Frozen(Struct, frozen=True):
    def items(self) -> list[tuple[str, Any]]:
        """Return each field's name and value, in order."""
        return [(name, getattr(self, name)) for name in self.__struct_fields__]


@cache
def _get_field_formats(group: type[Frozen]) -> dict[str, str | None]:
    """Return the display format of each field of `group`: its annotation's title, if any."""
    titles = {}
    for field in fields(group):
        metas = [part for part in get_args(field.type) if isinstance(part, Meta)]
        titles[field.name] = metas[-1].title if metas else None
    return titles


class Rules(Frozen, frozen=True, kw_only=True):
    """A key names a rule as campaign.toml does ("lab.cost"), or a group ("lab")."""

    VARIANTS: ClassVar[tuple[str, ...]] = ()

    currency: Currency = "$"
    variants: tuple[str, ...] = ()
    # House rules in the GM's own words. They are shown, and change no figure.
    house_rules: Annotated[tuple[Sentences, ...], Meta(max_length=200, title="sentences")] = ()
    # The keys of the values that the campaign changed. It is derived, not a setting.
    changed: frozenset[str] = frozenset()

    def get_value(self, key: str) -> Any:
        """Return the plain value of the rule, or the group of rules, that `key` names."""
        return reduce(getattr, key.split("."), self)

    def get_label(self, identifier: str) -> str:
        """Return the display name of `identifier`: a variant, a choice or a member of a group."""
        return identifier

    @property
    def variant_labels(self) -> list[str]:
        """The display name of each variant in play."""
        return [self.get_label(variant) for variant in self.variants]

    def is_changed(self, *keys: str) -> bool:
        """Return whether the campaign changed any of the rules that `keys` name."""
        for key in keys:
            self.get_value(key)  # a mistyped key must fail, not go unmarked
        return any(f"{rule}.".startswith(f"{key}.") for rule in self.changed for key in keys)

    def add_dagger(self, text: object, *keys: str) -> str:
        """Return `text`, with a dagger if it follows from `keys` and one is a house rule."""
        formatted = str(text)
        if self.is_changed(*keys) and not formatted.endswith(formatting.HOUSE_RULE_MARK):
            return formatted + formatting.HOUSE_RULE_MARK
        return formatted

    def format_rule(self, key: str, noun: str = "", plural: str = "") -> str:
        """Return the formatted rule `key`, counted in `noun` if given, with any dagger."""
        group, _, name = key.rpartition(".")
        value = self.get_value(key)
        if isinstance(value, bool):
            return self.add_dagger(gettext("yes") if value else gettext("no"), key)
        if isinstance(value, str):
            return self.add_dagger(self.get_label(value), key)
        group_type: type = type(self.get_value(group) if group else self)
        match _get_field_formats(group_type)[name]:
            case "money":
                text = self.format_amount(value)
            case "modifier":
                text = formatting.format_signed(value)
            case "percent":
                text = formatting.format_percentage(value)
            case _:
                text = (
                    formatting.format_count(value, noun, plural)
                    if noun
                    else formatting.format_number(value)
                )
        return self.add_dagger(text, key)

    def format_amount(self, amount: formatting.Amount) -> str:
        """Return `amount` in the campaign's currency."""
        return formatting.format_money(amount, self.currency)

    def find_conflicts(self) -> Iterator[RuleConflict]:
        """Yield each set of rules that contradict each other."""
        return iter(())


def check_ascending(bounds: dict[str, int]) -> Iterator[RuleConflict]:
    """Yield a conflict for each of `bounds`, by rule key, that is not above the previous one."""
    for (previous_key, low), (key, high) in pairwise(bounds.items()):
        if high <= low:
            yield (
                (key, previous_key),
                f"These rows overlap: {key} ({high}) must be above {previous_key} ({low}).",
            )

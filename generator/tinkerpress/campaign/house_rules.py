"""Detection and description of the rules that a campaign overrides."""

from typing import NamedTuple
lazy import json

from msgspec.structs import replace

from tinkerpress.engine.rules import Rules
from tinkerpress.formatting import HOUSE_RULE_MARK
from tinkerpress.i18n import gettext, ngettext, substitute_values
lazy from tinkerpress.engine.content import RuleName
lazy from tinkerpress.engine.system import AnySystem

from .overrides import KeyPath, iterate_settings

# These settings select among the standard rules, or change no figure.
NON_RULE_PATHS = (("currency",), ("variants",), ("house_rules",))
_MAX_FOOTER_LENGTH = 145


class HouseRule(NamedTuple):
    """An overridden setting: its key, its display name and its two formatted values."""

    key: str
    name: str
    standard: str
    house: str


def _find_changed_keys(system: AnySystem, rules: Rules) -> list[str]:
    """Return the key of each setting that is not standard, in the order of rules.toml."""
    standard = system.standard_rules
    if rules == standard:
        return []
    return [
        ".".join(path)
        for (path, default, _), (_, value, _) in zip(
            iterate_settings(standard), iterate_settings(rules), strict=True
        )
        if default != value and path not in NON_RULE_PATHS
    ]


def mark_changed_keys(system: AnySystem, rules: Rules) -> Rules:
    """Return `rules` with its `changed` field set."""
    return replace(rules, changed=frozenset(_find_changed_keys(system, rules)))


def _get_rule_name(system: AnySystem, key: str) -> RuleName:
    """Return the display name and units of the setting `key`."""
    names = system.rule_names
    if key in names:
        return names[key]
    group, member, setting = key.split(".")
    template = names[f"{group}.*.{setting}"]
    label = system.standard_rules.get_label(member)
    return replace(template, name=substitute_values(template.name, **{group: label}))


def _format_rule(rules: Rules, other: Rules, key: str, rule_name: RuleName) -> str:
    """Return the value of `key` in `rules`. For a list, only the items that differ from `other`."""
    value = rules.get_value(key)
    if isinstance(value, tuple):
        pairs = enumerate(zip(value, other.get_value(key), strict=True), rule_name.first)
        return ", ".join(
            f"{substitute_values(rule_name.item, number=index)}: {rules.format_amount(amount)}"
            for index, (amount, other_amount) in pairs
            if amount != other_amount
        )
    if isinstance(value, str):
        return rule_name.choices.get(value) or rules.get_label(value)
    text = rules.format_rule(key, rule_name.unit, rule_name.units)
    return substitute_values(rule_name.written, value=text.removesuffix(HOUSE_RULE_MARK))


def list_house_rules(system: AnySystem, rules: Rules) -> list[HouseRule]:
    """Return each setting that `rules` overrides, in the order of rules.toml."""
    standard = replace(system.standard_rules, currency=rules.currency)
    overrides = []
    for key in _find_changed_keys(system, rules):
        rule_name = _get_rule_name(system, key)
        default = _format_rule(standard, rules, key, rule_name)
        value = _format_rule(rules, standard, key, rule_name)
        overrides.append(HouseRule(key, rule_name.name, default, value))
    return overrides


def format_rules_as_toml(system: AnySystem, rules: Rules, campaign_currency: str) -> str:
    """Return all of `rules` as TOML that changes nothing if it is pasted into campaign.toml."""
    tables: dict[KeyPath, list[str]] = {}
    default_currency = campaign_currency or system.standard_rules.currency
    for path, value, _ in iterate_settings(rules):
        line = f"{path[-1]} = {json.dumps(value, ensure_ascii=False)}"
        if path not in NON_RULE_PATHS:
            line += f"  # {_get_rule_name(system, '.'.join(path)).name}"
        # Uncommented, it would stop this system from following the campaign's currency.
        elif path == ("currency",) and value == default_currency:
            line = f"# {line}  # for this system alone"
        elif path == ("variants",) and not rules.VARIANTS:
            continue
        tables.setdefault((system.id, *path[:-1]), []).append(line)
    return "\n".join(
        "\n".join([f"[{'.'.join(path)}]", *lines, ""]) for path, lines in tables.items()
    )


def summarize_rules(system: AnySystem, rules: Rules, max_length: int = _MAX_FOOTER_LENGTH) -> str:
    """Return a one-line summary of the variants and house rules in `rules`.

    Overrides are named while they fit in `max_length` characters, and the rest are counted.
    """
    variants = ""
    if rules.variants:
        variants = gettext("Variants: {names}.", names=", ".join(rules.variant_labels)) + " "
    overrides, text_rule_count = list_house_rules(system, rules), len(rules.house_rules)
    if not overrides and text_rule_count:
        return variants + ngettext(
            "{count} house rule in words.", "{count} house rules in words.", text_rule_count
        )
    if not overrides:
        return variants + gettext("No house rules.") if variants else gettext("Standard rules.")
    items: list[str] = []
    for rule in overrides:
        item = f"{rule.name} = {rule.house}"
        if len(variants + "; ".join([*items, item])) <= max_length:
            items.append(item)
    omitted_count = len(overrides) + text_rule_count - len(items)
    summary = "; ".join(items) or str(omitted_count)
    if items and omitted_count:
        return variants + ngettext(
            "House rules (†): {rules}; and {count} more.",
            "House rules (†): {rules}; and {count} more.",
            omitted_count,
            rules=summary,
        )
    return variants + gettext("House rules (†): {rules}.", rules=summary)

"""Validation of the values in campaign.toml, which override typed defaults one key at a time."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any
lazy import json

import msgspec
from msgspec import inspect
from msgspec.structs import fields, replace

from tinkerpress.engine.rules import Frozen
from tinkerpress.errors import suggest_choice
from tinkerpress.formatting import format_english_list
from tinkerpress.systems import BUILTIN_SYSTEMS

type KeyPath = tuple[str, ...]
# Takes the path of the offending key, a message and a hint.
type ErrorReporter = Callable[[KeyPath, str, str], None]


def normalize_key(key: str) -> str:
    """Return `key` in lower case, with each run of hyphens and spaces as an underscore."""
    return re.sub(r"[-\s]+", "_", key.strip().lower())


@cache
def _get_setting_types(group: type[Frozen]) -> dict[str, Any]:
    return {field.name: field.type for field in fields(group) if field.name != "changed"}


def iterate_settings(table: Frozen, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Any, Any]]:
    """Yield the path, value and type of every setting in `table`, which is at `path`."""
    for name, value_type in _get_setting_types(type(table)).items():
        value = getattr(table, name)
        if isinstance(value, Frozen):
            yield from iterate_settings(value, (*path, name))
        else:
            yield (*path, name), value, value_type


def replace_setting[T: Frozen](table: T, path: KeyPath, value: object) -> T:
    """Return a copy of `table` with `value` at `path`."""
    key, rest = path[0], path[1:]
    return replace(
        table, **{key: replace_setting(getattr(table, key), rest, value) if rest else value}
    )


def inspect_type(value_type: object) -> tuple[inspect.Type, str]:
    """Return the constraints of `value_type`, and its title, such as "money" or "colour"."""
    info = inspect.type_info(value_type)
    if isinstance(info, inspect.Metadata):
        return info.type, (info.extra_json_schema or {}).get("title", "")
    return info, ""


def _describe_type(value_type: object) -> str:
    """Return a description of the values that `value_type` allows."""
    match inspect_type(value_type):
        case _, "colour":
            return 'a colour in quotes, such as "#9a3016"'
        case _, "sentences":
            return 'a list such as ["One rule.", "Another."]: up to 200, of up to 2,000 characters'
        case inspect.IntType(ge=minimum, le=maximum), _:
            bounds = f"from {minimum:,} to {maximum:,}" if maximum else f"of {minimum} or more"
            return f"a whole number {bounds}, with no quotes, commas or units"
        case inspect.BoolType(), _:
            return "true or false, with no quotes"
        case inspect.LiteralType(values=values), _:
            return format_english_list([f'"{value}"' for value in values], "or")
        case inspect.VarTupleType(max_length=int(length)), _:
            return f"a list of {length} whole numbers above 0"
        case inspect.VarTupleType(), _:
            return "a list of names in quotes"
        case inspect.StrType(max_length=int(max_length)), _:
            return f"text in quotes, of 1 to {max_length} characters"
    return "text in quotes"


def normalize_whitespace(text: str) -> str:
    """Return `text` with single spaces, and without line breaks or control characters."""
    return "".join(char for char in " ".join(text.split()) if unicodedata.category(char) != "Cc")


def format_value(value: object) -> str:
    """Return the start of the TOML `value`, for an error message."""
    return json.dumps(value, default=str, ensure_ascii=False)[:60]


def _coerce_value(value: object, default: object, value_type: object) -> object:
    """Return `value` in the type of `default`, where the conversion is unambiguous."""
    if isinstance(default, tuple) and isinstance(value, str | list):
        items = [value] if isinstance(value, str) else value
        return [normalize_whitespace(item) if isinstance(item, str) else item for item in items]
    if isinstance(default, str) and type(value) in (int, str):
        text = normalize_whitespace(str(value))
        is_choice = isinstance(inspect_type(value_type)[0], inspect.LiteralType)
        return text.lower() if is_choice else text
    return int(value) if isinstance(value, float) and value.is_integer() else value


def apply_overrides[T: Frozen](
    table: T,
    overrides: Mapping[str, object],
    path: KeyPath,
    report_error: ErrorReporter,
    list_known_paths: Callable[[], list[KeyPath]],
) -> T:
    """Return `table`, which is at `path`, with each valid value of `overrides`.

    `list_known_paths` returns every setting of the file, for the hint about a misplaced key.
    """
    value_types = _get_setting_types(type(table))
    seen_keys = set()
    for raw_key, value in overrides.items():
        key, key_path = normalize_key(raw_key), (*path, raw_key)
        name = ".".join(key_path)
        if key in seen_keys:
            report_error(key_path, f"{name} is set twice, in different spellings.", "Remove one.")
        seen_keys.add(key)
        if key not in value_types:
            hint = _suggest_key(key_path, list_known_paths())
            report_error(key_path, f"{name} is not a setting.", hint)
        elif not isinstance(default := getattr(table, key), Frozen):
            value_type = value_types[key]
            try:
                converted = msgspec.convert(_coerce_value(value, default, value_type), value_type)
                table = replace(table, **{key: converted})
            except msgspec.ValidationError:
                message = f"{name} cannot be {format_value(value)}."
                report_error(key_path, message, f"It must be {_describe_type(value_type)}.")
        elif isinstance(value, dict):
            group = apply_overrides(default, value, key_path, report_error, list_known_paths)
            table = replace(table, **{key: group})
        else:
            hint = f"Under [{name}], set any of: {', '.join(default.__struct_fields__)}."
            report_error(key_path, f"{name} is a group of settings.", hint)
    return table


def _suggest_key(path: KeyPath, known_paths: list[KeyPath]) -> str:
    """Return the hint for the unknown setting at `path`: its proper table, or a similar key."""
    *parents, key = map(normalize_key, path)
    if tables := [known[: known.index(key)] for known in known_paths if key in known]:
        table = min(
            tables, key=lambda table: ([*map(normalize_key, table[:1])] != parents[:1], len(table))
        )
        if table:
            return f"It belongs under [{'.'.join(table)}]."
        return "It belongs at the top, above the first [heading]."
    for system in () if parents else BUILTIN_SYSTEMS:
        if key in (option.key for option in BUILTIN_SYSTEMS[system].options.values()):
            return f'If it is an inventor\'s, it belongs under [inventors."NAME".{system}].'
    depth = len(parents)
    siblings = [
        known[depth] for known in known_paths if [*map(normalize_key, known[:depth])] == parents
    ]
    return suggest_choice(key, dict.fromkeys(siblings))

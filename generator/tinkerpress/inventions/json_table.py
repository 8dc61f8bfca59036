"""Conversion of a JSON list of inventions to a header and rows."""

import json
from collections.abc import Iterator
from typing import Any

from tinkerpress.errors import create_error
from tinkerpress.formats.row_errors import quote_excerpt
from tinkerpress.formats.table_rows import MAX_CELLS, TableRow
from tinkerpress.redaction import is_marker

from .columns import ColumnResolver, normalize_heading

_SHAPE_HINT = 'Write it like: [{"name": "Steam Kite", "does": "Lifts one person."}]'


def _build_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, value in pairs:
        if key in result:
            raise create_error(
                f"An object has the key {quote_excerpt(key)} twice.", "Remove one of them."
            )
        result[key] = value
    return result


def _flatten(value: Any, heading: str = "") -> Iterator[tuple[str, str]]:
    """Yield each scalar in `value` as text, with a dotted heading such as "cost.unit"."""
    if isinstance(value, dict):
        for key, child in value.items():
            yield from _flatten(child, f"{heading}.{key}" if heading else key)
    elif isinstance(value, list):
        for child in value:
            yield from _flatten(child, heading)
    elif isinstance(value, bool):
        yield heading, "yes" if value else "no"
    else:
        yield heading, (value or "").strip()


def _is_object_collection(value: Any) -> bool:
    """Return whether `value` is a non-empty list or mapping of objects."""
    items = list(value.values()) if isinstance(value, dict) else value
    return isinstance(items, list) and bool(items) and all(isinstance(i, dict) for i in items)


def _is_flag(value: Any) -> bool:
    return isinstance(value, bool) or (isinstance(value, str) and is_marker(value))


def _is_entry_mapping(value: dict[str, Any]) -> bool:
    """Return whether each value of `value` is an invention, and not a further wrapper."""
    return all(
        isinstance(child, dict) and not any(map(_is_object_collection, [child, *child.values()]))
        for child in value.values()
    )


def _find_entries(value: Any, resolver: ColumnResolver) -> tuple[list[Any], list[str]]:
    """Return the entries in the document `value`, and the labels of the wrappers around them."""
    if isinstance(value, list):
        return value, []
    if not isinstance(value, dict):
        raise create_error("This JSON file holds no list of inventions.", _SHAPE_HINT)
    if _is_entry_mapping(value):
        entries = []
        for key, entry in value.items():
            if "name" not in resolver.get_roles(list(entry)):
                entry = {"Name": key, **entry}
            elif _is_flag(key):
                entry = {"file.key": key, **entry}
            entries.append(entry)
        return entries, []
    roles = resolver.get_roles(list(value))
    children = {key: child for key, child in value.items() if isinstance(child, list | dict)}
    if "name" in roles and ("does" in roles or not children):
        return [value], []
    keys = [key for key in children if normalize_heading(key) == "inventions"]
    keys = keys or [key for key, child in children.items() if _is_object_collection(child)]
    if not keys and "name" in roles:
        message = "This JSON file may be one invention or a list of names."
        raise create_error(message, 'Put [ ] around one invention, or call the list "inventions".')
    if len(keys := keys or list(children)) > 1:
        message = f"This JSON file holds several lists: {', '.join(map(quote_excerpt, keys[:10]))}."
        raise create_error(message, 'Rename the right one to "inventions".')
    entries, labels = _find_entries(value[keys[0]] if keys else None, resolver)
    # A flag on the wrapper, such as "hidden": true, applies to each entry.
    flags = {f"file.{key}": flag for key, flag in value.items() if _is_flag(flag)}
    titles = [value[key] for key in ("name", "title") if isinstance(value.get(key), str)]
    return [_convert_to_object(entry) | flags for entry in entries], [*titles, keys[0], *labels]


def _convert_to_object(entry: Any) -> dict[str, Any]:
    if isinstance(entry, list):
        raise create_error("This JSON file has a list where an invention should be.", _SHAPE_HINT)
    return entry if isinstance(entry, dict) else {"Name": entry}


def parse_json_table(text: str, resolver: ColumnResolver) -> tuple[list[TableRow], list[str]]:
    """Return the header and the rows in the JSON `text`, and the labels of its wrappers."""
    headings: dict[str, str] = {}
    records: list[dict[str, list[str]]] = []
    try:
        document = json.loads(
            text,
            object_pairs_hook=_build_object,
            parse_float=str,
            parse_int=str,
            parse_constant=str,
        )
        entries, labels = _find_entries(document, resolver)
        for entry in entries:
            records.append({})
            for heading, cell in _flatten(_convert_to_object(entry)):
                key = normalize_heading(heading)
                headings.setdefault(key, heading)
                records[-1].setdefault(key, []).append(cell)
            if len(records) * len(headings) > MAX_CELLS:
                message = f"The table is over the limit of {MAX_CELLS:,} cells."
                raise create_error(message, "Make it smaller.")
    except json.JSONDecodeError as error:
        message = f"This is not valid JSON at line {error.lineno}: {error.msg}."
        raise create_error(message, "Check the commas, quotes and brackets there.") from None
    except RecursionError:
        raise create_error("This JSON file is nested too deeply.", _SHAPE_HINT) from None
    rows = [
        TableRow(number, ["\n".join(record.get(key, ())).strip() for key in headings])
        for number, record in enumerate(records, 1)
    ]
    return [TableRow(0, list(headings.values())), *rows] if headings else [], labels

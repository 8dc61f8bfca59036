"""Reading cells from JSON: an array or an object of words, or a Foundry VTT roll table."""

import json
from collections import Counter

from tinkerpress.errors import create_error
from tinkerpress.formats.row_errors import quote_excerpt
from tinkerpress.formats.table_rows import TableRow
from tinkerpress.redaction import LabelKind

from .foundry import is_foundry_table, parse_foundry_table
from .headings import MAX_COLUMNS, get_role
from .rows import ParseReport, Table, check_word_count, make_empty_list_error

_FORMAT_HINT = 'Export a roll table from Foundry VTT, or write an array such as ["Cog", "Valve"].'


def _build_object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Return `pairs` as a dictionary. Raise an error for a duplicate key."""
    if len(result := dict(pairs)) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise create_error(f"The key {quote_excerpt(key)} is listed twice.", "Remove one.")
    return result


def _unwrap(data: object, report: ParseReport) -> tuple[object, str]:
    """Return the value inside any wrapper objects of `data`, and the text of their scalars.

    An object of only arrays is no wrapper, because its keys are categories.
    """
    scalars: list[str] = []
    location = report.get_location(0)
    while isinstance(data, dict) and not is_foundry_table(data):
        nested_keys = [key for key, value in data.items() if isinstance(value, list | dict)]
        is_categories = all(isinstance(value, list) for value in data.values())
        if not nested_keys or (is_categories and list(data) not in (["words"], ["results"])):
            break
        candidates = [key for key in nested_keys if get_role(key) == "text"] or nested_keys
        if len(candidates) > 1:
            names = ", ".join(map(quote_excerpt, candidates[:10]))
            hint = 'Name the right one "words". For categories, keep only keys that hold arrays.'
            raise create_error(f"Any of these keys could hold the words: {names}.", hint)
        for key, value in data.items():
            if key != candidates[0]:
                report.record_omission(f"the key {quote_excerpt(key)}")
            if key not in nested_keys:
                scalars.append(str(value))
                classification = report.redactor.classify_property(key, [str(value)], location)
                if classification.is_withheld:
                    raise make_empty_list_error(report)
        if report.is_withheld(candidates[0], LabelKind.COLUMN_HEADING, 0):
            raise make_empty_list_error(report)
        data = data[candidates[0]]
    return data, "\n".join(scalars)


def _build_records(data: object) -> list[dict[str, object]]:
    """Return `data` as records, whose keys are the headings of a table."""
    match data:
        case list():
            check_word_count(len(data))
            return [entry if isinstance(entry, dict) else {"word": entry} for entry in data]
        case dict() if all(isinstance(words, list) for words in data.values()):
            check_word_count(sum(map(len, data.values())))
            return [{"word": word, "category": key} for key in data for word in data[key]]
        case dict() if all(isinstance(weight, int | float) for weight in data.values()):
            check_word_count(len(data))
            return [{"word": word, "weight": weight} for word, weight in data.items()]
    message = 'This is neither an array of words nor a roll table with "results".'
    raise create_error(message, _FORMAT_HINT)


def _format_cell(value: object, number: int) -> str:
    """Return the JSON `value` of entry `number` as a cell. A pair of integers is a range."""
    if isinstance(value, list) and len(value) == 2 and all(type(end) is int for end in value):
        return "{}-{}".format(*value)
    if isinstance(value, list | dict):
        raise create_error(
            "This holds a nested array or object, not a word.", _FORMAT_HINT, line=number
        )
    return "" if value is None else str(value).strip()


def parse_json_table(text: str, report: ParseReport) -> Table:
    """Return the cells of the JSON `text`, below a header."""
    try:
        data = json.loads(text, object_pairs_hook=_build_object)
    except json.JSONDecodeError as error:
        raise create_error(
            f"This is not JSON: {error.msg}.", _FORMAT_HINT, line=error.lineno
        ) from None
    except ValueError, RecursionError:
        message = "This JSON is nested too deeply, or has too long a number."
        raise create_error(message, _FORMAT_HINT) from None
    report.row_unit = "entry"
    data, title = _unwrap(data, report)
    if is_foundry_table(data):
        return parse_foundry_table(data, report)
    records = _build_records(data)
    headings = list(dict.fromkeys(key for record in records for key in record))
    if len(headings) > MAX_COLUMNS:
        raise create_error(f"The entries have over {MAX_COLUMNS} different keys.", _FORMAT_HINT)
    lines = [
        TableRow(number, [_format_cell(record.get(key), number) for key in headings])
        for number, record in enumerate(records, 1)
    ]
    return Table([TableRow(0, headings), *lines], title, has_header=True, has_literal_cells=True)

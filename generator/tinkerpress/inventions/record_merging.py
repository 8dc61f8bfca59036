"""Merge the spreadsheet row, returned sheet and GM's page of each invention into one record."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from tinkerpress.errors import Diagnostic, create_error
from tinkerpress.formats.row_errors import quote_excerpt

from .catalogue import GmRecord, Invention
from .row_conflicts import list_merged_remarks
lazy from .returned import ReturnedRecord
lazy from .versions import select_latest

_IGNORED_IN_NAMES = re.compile(r"""[\s'‘’`"“”.,!?\-–—]""")


def _normalize_name(name: str) -> str:
    """Return `name` without case, spaces, punctuation or a leading "the"."""
    folded = unicodedata.normalize("NFKC", name).casefold().removeprefix("the ")
    return _IGNORED_IN_NAMES.sub("", folded)


def _is_compatible(first: str, second: str) -> bool:
    """Return whether the two names are equal, or either is blank."""
    return not first or not second or _normalize_name(first) == _normalize_name(second)


# Tests of whether two inventor names belong to one invention, from the strictest. The last lets
# a row correct the name.
_INVENTOR_TESTS: tuple[Callable[[str, str], bool], ...] = (
    lambda first, second: _normalize_name(first) == _normalize_name(second),
    _is_compatible,
    lambda first, second: True,
)


def _group_by[T, K](items: Iterable[T], get_key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[get_key(item)].append(item)
    return dict(groups)


def _report_similar(sheets: Sequence[ReturnedRecord], remarks: list[Diagnostic]) -> None:
    """Add a remark for each of `sheets` that has an earlier one's name or description."""
    first_by_key: dict[tuple[str, str], ReturnedRecord] = {}
    for sheet in sheets:
        invention = sheet.record.invention
        for noun, text in (("name", invention.name), ("description", invention.does)):
            first = first_by_key.setdefault((noun, _normalize_name(text)), sheet)
            if text and first is not sheet:
                message = (
                    f"{quote_excerpt(invention.name)} on {sheet.sheet.label} "
                    f"has the same {noun} as "
                    f"{first.location}. They count as two inventions."
                )
                hint = "If one is an earlier copy of the other, remove it."
                remarks.append(Diagnostic(message, hint, str(sheet.path)))
                break


def _remove_resent(
    returned: Iterable[ReturnedRecord], remarks: list[Diagnostic]
) -> list[ReturnedRecord]:
    """Return one of `returned` for each system, name and inventor. A blank inventor matches all."""
    unique = []
    # A Play page's id identifies an invention even after it is renamed.
    by_id = _group_by(returned, lambda each: (each.project_id, each.project_id or id(each)))
    latest_sends = [select_latest(copies, remarks) for copies in by_id.values()]
    namesakes = _group_by(
        latest_sends, lambda each: (each.sheet.system, _normalize_name(each.record.invention.name))
    )
    for group in namesakes.values():
        by_inventor = _group_by(group, lambda each: _normalize_name(each.record.invention.inventor))
        for copies in [group] if "" in by_inventor else by_inventor.values():
            unique.append(select_latest(copies, remarks))
    return unique


def _match_records(
    records: Sequence[GmRecord], returned: Sequence[ReturnedRecord]
) -> dict[int, int]:
    """Map the index of each of `returned` to that of the one of `records` that it belongs to.

    The two have one name and compatible systems. Raise if the inventors leave a choice.
    """
    indexes_by_name = _group_by(
        range(len(records)), lambda index: _normalize_name(records[index].invention.name)
    )
    matches: dict[int, int] = {}
    for is_same_inventor in _INVENTOR_TESTS:
        taken = set(matches.values())
        use_counts = Counter[int]()
        for index, item in enumerate(returned):
            if index in matches:
                continue
            invention = item.record.invention
            candidates = [
                other
                for other in indexes_by_name.get(_normalize_name(invention.name), ())
                if other not in taken
                and _is_compatible(records[other].invention.system, invention.system)
                and is_same_inventor(records[other].invention.inventor, invention.inventor)
            ]
            use_counts.update(candidates)
            if len(candidates) > 1 or any(use_counts[other] > 1 for other in candidates):
                raise create_error(
                    f"Several inventions are named {quote_excerpt(invention.name)}, so the one on "
                    f"{item.sheet.label} cannot be matched to its row or GM's page.",
                    "Give each the inventor and system that are on its sheet, or rename one.",
                    item.path,
                )
            if candidates:
                matches[index] = candidates[0]
    return matches


def _apply_row(returned: ReturnedRecord, row: GmRecord) -> GmRecord:
    """Return the record of `returned` with its values overridden by the filled cells of `row`."""
    sheet = returned.record
    overrides = {key: value for key, value in row.invention._asdict().items() if value}
    overrides["progress"] = sheet.invention.progress.merge(row.invention.progress)
    return row._replace(
        invention=sheet.invention._replace(**overrides),
        secret="\n".join(filter(None, (sheet.secret, row.secret))),
        is_hidden=sheet.is_hidden or row.is_hidden,
        notes=sheet.notes + row.notes,
        sheet_values=sheet.sheet_values,
        progress_remarks=(*row.progress_remarks, *list_merged_remarks(returned, row.gm_invention)),
    )


def _describe_correction(sheet: ReturnedRecord, row: Invention) -> Diagnostic:
    """Return the remark that `row` replaces the inventor on `sheet`."""
    typed = quote_excerpt(sheet.record.invention.inventor)
    return Diagnostic(
        f"The row for {quote_excerpt(row.name)} changes the inventor on {sheet.sheet.label} "
        f"from {typed} to {quote_excerpt(row.inventor)}.",
        f"If they are two inventions, add another row with that name and the inventor {typed}.",
        str(sheet.path),
    )


def _merge_sheets(
    rows: Sequence[GmRecord], sheets: Sequence[ReturnedRecord], remarks: list[Diagnostic]
) -> list[GmRecord]:
    """Return `rows`, each merged with its sheet, followed by the `sheets` that have no row."""
    records, matches = list(rows), _match_records(rows, sheets)
    hidden_names = {_normalize_name(row.invention.name) for row in rows if row.is_hidden}
    for index, sheet in enumerate(sheets):
        invention = sheet.record.invention
        if index in matches:
            row = rows[matches[index]]
            records[matches[index]] = _apply_row(sheet, row)
            if not _is_compatible(row.invention.inventor, invention.inventor):
                remarks.append(_describe_correction(sheet, row.invention))
        elif _normalize_name(invention.name) in hidden_names and not sheet.record.is_hidden:
            raise create_error(
                f"{quote_excerpt(invention.name)} is hidden in the "
                f"spreadsheet, but {sheet.sheet.label} "
                f"has another inventor or system: {quote_excerpt(invention.inventor)}, "
                f"{invention.system}.",
                "Make the row agree or, if they are two inventions, add a row for this one.",
                sheet.path,
            )
        else:
            records.append(sheet.record)
    return records


def merge_records(
    rows: Sequence[GmRecord], returned: Sequence[ReturnedRecord], remarks: list[Diagnostic]
) -> tuple[GmRecord, ...]:
    """Return one record for each invention in the spreadsheet `rows` and the `returned` sheets."""
    sheets = _remove_resent(
        (candidate for candidate in returned if candidate.sheet.role != "gm"), remarks
    )
    gm_pages = _remove_resent(
        (candidate for candidate in returned if candidate.sheet.role == "gm"), remarks
    )
    _report_similar(sheets, remarks)
    records = _merge_sheets(rows, sheets, remarks)
    matches = _match_records(records, gm_pages)
    for index, page in enumerate(gm_pages):
        if index in matches:
            # Only notes are copied, so nothing on a GM's page reaches the public invention.
            record = records[matches[index]]
            notes = record.notes + page.record.notes
            records[matches[index]] = record._replace(notes=notes, has_rolls=True)
        else:
            records.append(page.record)
    return tuple(records)

"""Location, in a campaign's files, of the characters that no font has."""

from collections.abc import Iterator
from pathlib import Path

from tinkerpress.errors import (
    Diagnostic,
    MissingGlyphError,
    UserError,
    collect_diagnostics,
    describe_missing_glyphs,
)
from tinkerpress.formats.files import read_bytes, read_text
from tinkerpress.formats.row_errors import format_row_numbers, quote_excerpt
from tinkerpress.formats.table_rows import (
    DELIMITED_SUFFIXES,
    WORKBOOK_SUFFIXES,
    iter_nonempty_lines,
)
from tinkerpress.inventions.table import MAX_FILE_MEGABYTES, read_csv_rows
lazy from tinkerpress.formats.workbooks import read_workbook_sheets
lazy from tinkerpress.inventions.returned import find_returned_files
lazy from tinkerpress.inventions.sheet_fields import read_sheet_values

from . import Campaign


def _read_records(path: Path, is_table: bool, campaign: Campaign) -> Iterator[tuple[str, int, str]]:
    """Yield the unit (such as "row"), number and text of each row, line or sheet of `path`."""
    suffix = path.suffix.lower()
    if suffix == ".pdf":
        for sheet, fields in read_sheet_values(
            read_bytes(path, MAX_FILE_MEGABYTES), campaign.registry
        ).items():
            yield sheet.unit, int(sheet.number), "".join(fields.values())
    elif suffix in WORKBOOK_SUFFIXES:
        for name, tab in read_workbook_sheets(read_bytes(path, MAX_FILE_MEGABYTES)).items():
            for number, cells in tab.rows:
                yield f"tab {quote_excerpt(name)}, row", number, "".join(cells)
    elif is_table and suffix in DELIMITED_SUFFIXES:
        yield from (("row", number, "".join(cells)) for number, cells in read_csv_rows(path))
    else:
        yield from (
            ("line", *line) for line in iter_nonempty_lines(read_text(path, MAX_FILE_MEGABYTES))
        )


def _list_printed_files(campaign: Campaign) -> dict[Path, bool]:
    """Return, for each file whose text may be printed, whether it holds inventions."""
    files: dict[Path, bool] = {}
    withheld = {*campaign.withheld_pages, *campaign.withheld_prompt_files}
    for source in campaign.sources:
        if campaign.directory and source not in withheld:
            paths = (
                find_returned_files(source, campaign.directory, []) if source.is_dir() else [source]
            )
            files |= dict.fromkeys(paths, source in campaign.invention_files)
    return files


def locate_missing_glyphs(error: MissingGlyphError, campaign: Campaign) -> UserError:
    """Return `error` with a diagnostic for each file of `campaign` that has its characters."""
    diagnostics: list[Diagnostic] = []
    missing, unlocated = set(error.characters), set(error.characters)
    for path, is_table in _list_printed_files(campaign).items():
        numbers_by_unit: dict[str, list[int]] = {}
        characters: set[str] = set()
        with collect_diagnostics([]):  # The file's own reader reports its other errors.
            for unit, number, text in _read_records(path, is_table, campaign):
                if matches := missing.intersection(text):
                    numbers_by_unit.setdefault(unit, []).append(number)
                    characters |= matches
        if characters:
            location = "; ".join(
                format_row_numbers(unit, numbers) for unit, numbers in numbers_by_unit.items()
            )
            diagnostics.append(
                describe_missing_glyphs(characters)._replace(file=f"{path}, {location}")
            )
            unlocated -= characters
    # A word list may come from --words, or may spell its characters as escapes.
    for word in campaign.words.words:
        if characters := unlocated.intersection(word.text):
            location = f"{campaign.words.name}, {quote_excerpt(word.text)}"
            diagnostics.append(describe_missing_glyphs(characters)._replace(file=location))
            unlocated -= characters
    if unlocated:
        diagnostics.append(describe_missing_glyphs(unlocated))
    return UserError(*diagnostics)

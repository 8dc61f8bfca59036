"""The remarks of `check`: text that a reader omitted, and files that are not read."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from tinkerpress.errors import Diagnostic, collect_diagnostics
from tinkerpress.formats.files import require_path_within
from tinkerpress.formats.table_rows import DELIMITED_SUFFIXES, WORKBOOK_SUFFIXES
from tinkerpress.formatting import format_english_count
from tinkerpress.paths import is_same_file
from tinkerpress.redaction import Redactor, Source
lazy from tinkerpress.inventions.loader import read_inventions

from . import CONFIG_FILE_NAME, Campaign

# Each candidate is parsed, and a GM may keep a library of rulebooks in the directory.
_MAX_CANDIDATE_COUNT = 50


def _find_candidate_files(directory: Path, sources: list[Path]) -> Iterator[Path]:
    """Yield the spreadsheets and PDFs in `directory` and PDFs one level down, except `sources`."""
    for path in (*sorted(directory.glob("*")), *sorted(directory.glob("*/*.[pP][dD][fF]"))):
        is_private = any(part[0] in "._" for part in path.relative_to(directory).parts)
        is_readable = (
            path.suffix.lower() in (*DELIMITED_SUFFIXES, *WORKBOOK_SUFFIXES, ".pdf")
            and path.is_file()
        )
        if (
            is_readable
            and not is_private
            and not any(
                is_same_file(path, source) or is_same_file(path.parent, source)
                for source in sources
            )
        ):
            yield path


def _find_unreferenced_inventions(campaign: Campaign) -> list[Diagnostic]:
    """Return a remark for each file or directory with inventions that `campaign` does not read."""
    if not (directory := campaign.directory):
        return []
    known_names = {record.invention.name for record in campaign.inventions.gm_records}
    names_by_entry: dict[str, set[str]] = {}
    for path in islice(_find_candidate_files(directory, campaign.sources), _MAX_CANDIDATE_COUNT):
        with collect_diagnostics([]):  # It need not be a file of inventions.
            paths, redactor = [require_path_within(directory, path)], Redactor(Source.INVENTIONS)
            inventions = read_inventions(paths, directory, redactor, {}, campaign.registry).public
            if names := {invention.name for invention in inventions} - known_names:
                names_by_entry.setdefault(path.relative_to(directory).parts[0], set()).update(names)
    remarks = []
    for entry, names in names_by_entry.items():
        value = json.dumps([*campaign.settings.inventions, entry], ensure_ascii=False)
        message = (
            f"This seems to hold {format_english_count(len(names), 'invention')}, but is not read."
        )
        hint = f"To use it, write at the top of {CONFIG_FILE_NAME}: inventions = {value}"
        remarks.append(Diagnostic(message, hint, str(directory / entry)))
    return remarks


def list_remarks(campaign: Campaign) -> list[Diagnostic]:
    """Return the remarks about the inventions, prompt tables and word list of `campaign`."""
    omissions = [
        Diagnostic(f"Left out: {'; '.join(table.omissions)}.", "", table.name)
        for table in (*(table.word_list for table in campaign.prompts.values()), campaign.words)
        if table.omissions
    ]
    return [
        *campaign.inventions.remarks,
        *campaign.inventions.list_progress_remarks(),
        *campaign.inventions.column_hints,
        *omissions,
        *_find_unreferenced_inventions(campaign),
    ]

"""Read inventions from the sheets and files that players return. A GM's page is always hidden."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tinkerpress.engine.projects import (
    IN_PROGRESS,
    LEGACY_SHEET_KEY,
    STATUSES,
    FieldValues,
    ProgressRemark,
    ProjectState,
    get_log_offset_key,
    is_ambiguous_number,
    parse_integer,
)
from tinkerpress.engine.rules import Rules
from tinkerpress.engine.system import AnySystem
from tinkerpress.errors import Diagnostic, create_error
from tinkerpress.formats.files import read_bytes, require_path_within
from tinkerpress.formats.row_errors import RowErrors, quote_excerpt
from tinkerpress.formatting import format_english_list
from tinkerpress.redaction import Location, Redactor
from tinkerpress.systems import SystemRegistry

from .catalogue import GmRecord
from .cells import build_record, find_length_error
from .form_specs import load_form_specs
from .sent_files import read_sent_file
from .sheet_fields import ReturnedSheet, read_sheet_values

_MAX_MEGABYTES = 50
_SUFFIXES = (".pdf", ".csv")
# The `sheets` command can fill these in, so they do not show that a player used the sheet.
_PREFILLED_KEYS = {"inventor", "price"}


class ReturnedRecord(NamedTuple):
    """The invention on one returned sheet."""

    record: GmRecord
    path: Path
    sheet: ReturnedSheet
    # Every filled field, including the logs. This text is not redacted, so never publish it.
    values: FieldValues
    # Only a file from a Play page has these two.
    project_id: str = ""
    sent_time: datetime | None = None

    @property
    def location(self) -> str:
        return f"{self.path}, {self.sheet.label}" if self.sheet.number else str(self.path)


def find_returned_files(
    path: Path, campaign_directory: Path, remarks: list[Diagnostic]
) -> list[Path]:
    """Return the PDF and CSV files under `path`, except where a name starts with . or _."""
    files = [
        file
        for file in sorted(path.rglob("*"))
        if not file.is_dir() and not any(part[0] in "._" for part in file.relative_to(path).parts)
    ]
    others = [quote_excerpt(file.name) for file in files if file.suffix.lower() not in _SUFFIXES]
    if others:
        message = (
            "Only PDFs and the files that Play pages send are read from a directory, "
            f"and not {format_english_list(others[:10])}."
        )
        remarks.append(Diagnostic(message, "", str(path)))
    return [
        require_path_within(campaign_directory, file)
        for file in files
        if file.suffix.lower() in _SUFFIXES
    ]


def _read_state(system: AnySystem, rules: Rules, values: FieldValues) -> ProjectState:
    """Return the state that the fields `values` imply, or the status that is checked there."""
    status, progress, remarks = system.read_project(rules, values)
    lengths = dict(progress.log_lengths)
    for log in system.logs.get("player", ()):
        if offset := parse_integer(values.get(get_log_offset_key(log.name))):
            lengths[log.name] = max(offset, lengths.get(log.name, 0))
    checked = (candidate for candidate in reversed(STATUSES) if f"status-{candidate}" in values)
    return ProjectState(
        next(checked, status), progress._replace(log_lengths=tuple(lengths.items())), remarks
    )


class ReturnedReader:
    """Reads returned files. A system without an entry in `rules` has its standard ones."""

    def __init__(
        self,
        registry: SystemRegistry,
        rules: Mapping[str, Rules],
        redactor: Redactor,
        remarks: list[Diagnostic],
    ) -> None:
        self._registry, self._rules = registry, rules
        self._redactor, self._remarks = redactor, remarks

    def _read_sheet(
        self, sheet: ReturnedSheet, values: FieldValues, path: Path, default_status: str = ""
    ) -> GmRecord | None:
        """Return the invention in the field `values` of `sheet`, or None if the sheet is unused."""
        system, is_gm_page = self._registry[sheet.system], sheet.role == "gm"
        spec = load_form_specs(system)[sheet.role]
        cells, notes = spec.extract_cells(values), spec.extract_notes(values)
        is_unused = not notes and (is_gm_page or cells.keys() <= _PREFILLED_KEYS)
        if is_unused and not default_status:
            return None
        if message := find_length_error(cells | dict(notes)):
            raise create_error(f"On {sheet.label}: {message}", "Shorten it, and save the file.")
        if is_gm_page:
            cells.setdefault("name", f"{path.stem}, {sheet.label}")
        cells["system"] = sheet.system
        location = Location(path)
        record = build_record(cells, self._redactor, location, notes=notes, is_hidden=is_gm_page)
        if not record.invention.name:
            hint = "Type one in, and save the PDF."
            if not sheet.number:
                hint = "Ask for it again with a name, or add a row such as: name,Steam Kite"
            raise create_error(f"The invention on {sheet.label} has no name.", hint)
        if is_gm_page:
            return record._replace(has_rolls=True)
        rules = self._rules.get(system.id) or system.standard_rules
        legacy_values = {LEGACY_SHEET_KEY: LEGACY_SHEET_KEY} if sheet.is_legacy else {}
        status, progress, remarks = _read_state(system, rules, {**values, **legacy_values})
        invention = record.invention._replace(status=status or default_status, progress=progress)
        if (unchecked := spec.find_unchecked_keys(values)) and not invention.is_in_progress:
            keys = format_english_list(unchecked)
            message = f"On {sheet.label}, the {keys} are left out, as none is ticked."
            hint = "Tick those that the invention has."
            self._remarks.append(Diagnostic(message, hint, str(path)))
        for text in dict.fromkeys(filter(is_ambiguous_number, values.values())):
            message = f"On {sheet.label}, {quote_excerpt(text)} could be thousands or decimals."
            hint = (
                "As money or a count it is read as thousands, and as a time it is left out. "
                "Type it with no separator, or with up to two decimals."
            )
            self._remarks.append(Diagnostic(message, hint, str(path)))
        prefix = f"{quote_excerpt(invention.name)} on {sheet.label}: "
        progress_remarks = tuple(
            ProgressRemark(
                field, Diagnostic(prefix + each.message, each.hint, str(path)), is_warning
            )
            for field, each, is_warning in remarks
        )
        return record._replace(
            invention=invention,
            sheet_values=tuple(values.items()),
            progress_remarks=progress_remarks,
        )

    def read_pdf(self, path: Path) -> list[ReturnedRecord]:
        """Return the inventions typed into the PDF `path`. Raise if it has no fillable sheet."""
        records = []
        with RowErrors().attribute_to_file(path):
            if not (sheets := read_sheet_values(read_bytes(path, _MAX_MEGABYTES), self._registry)):
                raise create_error(
                    "This PDF has no boxes of a fillable sheet: "
                    "it was printed, scanned or flattened.",
                    "Ask for the fillable sheet itself, or move this file out of the directory.",
                )
            for sheet, values in sheets.items():
                if record := self._read_sheet(sheet, values, path):
                    records.append(ReturnedRecord(record, path, sheet, values))
        if not records:
            message = "No invention is typed into this PDF."
            hint = "If it should hold one, type in its boxes and save it with the changes."
            self._remarks.append(Diagnostic(message, hint, str(path)))
        return records

    def read_csv(self, path: Path) -> list[ReturnedRecord]:
        """Return the invention in the CSV file `path`, or nothing unless a Play page sent it."""
        with RowErrors().attribute_to_file(path):
            if not (sent := read_sent_file(path, self._registry)):
                return []
            sheet = ReturnedSheet(sent.system, "player", "the Play page", 0)
            record = self._read_sheet(sheet, sent.values, path, IN_PROGRESS)
        assert record
        return [ReturnedRecord(record, path, sheet, sent.values, sent.project_id, sent.sent_time)]

    def read_file(self, path: Path) -> list[ReturnedRecord]:
        """Return the inventions in `path`, which is one of `find_returned_files`."""
        if path.suffix.lower() == ".pdf":
            return self.read_pdf(path)
        if not (records := self.read_csv(path)):
            message = "This file is not read, because no Play page sent it."
            hint = "If it is a spreadsheet, add it to inventions in campaign.toml."
            self._remarks.append(Diagnostic(message, hint, str(path)))
        return records

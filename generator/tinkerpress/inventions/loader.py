"""Loading of every file in the `inventions` setting into one catalogue."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from tinkerpress.engine.rules import Rules
from tinkerpress.errors import Diagnostic, UserError, collect_diagnostics, create_error
from tinkerpress.redaction import Location, Redactor
from tinkerpress.systems import SystemRegistry

from .catalogue import MAX_INVENTIONS, Catalogue, GmRecord, create_limit_error
from .columns import ColumnResolver
from .record_merging import merge_records
from .spreadsheet import read_spreadsheet
from .table import TABLE_SUFFIXES
lazy from .returned import ReturnedReader, ReturnedRecord, find_returned_files


def _resolve_system(record: GmRecord, registry: SystemRegistry) -> GmRecord:
    """Return `record` with the id and names of its system. Any other game keeps its text."""
    system_id = name = label = record.invention.system
    if not system_id:
        return record
    if system := registry.match_name(system_id):
        system_id, name, label = system.id, system.about.name, system.about.short_name
    invention = record.invention._replace(system=system_id, system_name=name, system_label=label)
    return record._replace(invention=invention)


def _read_returned_sheets(
    files: Sequence[Path], reader: ReturnedReader, redactor: Redactor, diagnostics: list[Diagnostic]
) -> list[ReturnedRecord]:
    """Return the inventions in the returned `files`. Errors go in `diagnostics`."""
    if len(files) > MAX_INVENTIONS:
        raise create_limit_error(files[0].parent)
    records = []
    for file in files:
        with collect_diagnostics(diagnostics):
            records += reader.read_file(file)
    for returned in records:
        if returned.record.has_rolls:
            redactor.record_withheld("a GM's page", Location(returned.path))
    return records


def read_inventions(
    paths: Iterable[Path],
    campaign_directory: Path,
    redactor: Redactor,
    column_settings: Mapping[str, str],
    registry: SystemRegistry,
    rules: Mapping[str, Rules] = frozendict(),
) -> Catalogue:
    """Return the inventions in `paths`. Raise one error for the problems of all the files.

    `rules` has each system's house rules, which decide what the rolls on a sheet mean.
    """
    resolver = ColumnResolver(column_settings)
    rows: list[GmRecord] = []
    returned: list[ReturnedRecord] = []
    remarks: list[Diagnostic] = []
    column_hints: list[Diagnostic] = []
    diagnostics: list[Diagnostic] = []
    for path in paths:
        with collect_diagnostics(diagnostics):
            if path.is_dir() or path.suffix.lower() == ".pdf":
                files = [path]
                if path.is_dir():
                    files = find_returned_files(path, campaign_directory, remarks)
                reader = ReturnedReader(registry, rules, redactor, remarks)
                returned += _read_returned_sheets(files, reader, redactor, diagnostics)
            elif path.suffix.lower() in TABLE_SUFFIXES:
                catalogue = read_spreadsheet(path, campaign_directory, resolver, redactor)
                rows += catalogue.gm_records
                remarks += catalogue.remarks
                column_hints += catalogue.column_hints
            else:
                hint = "Save it as .csv, .xlsx, .ods or .json."
                raise create_error("Inventions cannot be read from this kind of file.", hint, path)
        if len(rows) + len(returned) > MAX_INVENTIONS:
            raise create_limit_error(path)
    if diagnostics:
        raise UserError(*diagnostics)
    rows = [_resolve_system(row, registry) for row in rows]
    records = tuple(
        _resolve_system(record, registry) for record in merge_records(rows, returned, remarks)
    )
    return Catalogue(records, tuple(remarks), tuple(column_hints))

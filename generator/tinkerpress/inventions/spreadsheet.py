"""Conversion of a table's rows to invention records. An unknown column is private."""

import re
from collections.abc import Iterator
from pathlib import Path

from tinkerpress.engine.projects import STATUSES, ProgressRemark
from tinkerpress.errors import Diagnostic, UserError, create_error, suggest_choice
from tinkerpress.formats.delimited import find_uneven_rows
from tinkerpress.formats.files import IMAGE_SUFFIXES, require_path_within
from tinkerpress.formats.row_errors import RowErrors, quote_excerpt
from tinkerpress.formats.table_rows import FORMULA_ERROR, TableRow, format_column_letters
from tinkerpress.formatting import format_english_list
from tinkerpress.redaction import (
    Classification,
    LabelKind,
    Location,
    Redactor,
    has_sensitive_word,
    has_visibility_word,
    is_no,
    is_yes,
)
from tinkerpress.redaction.flag_columns import FlagColumn

from . import columns
from .catalogue import MAX_INVENTIONS, Catalogue, GmRecord, create_limit_error
from .cells import build_record, find_length_error
from .dividers import get_divider_label, is_decorated
from .drawing_names import find_drawing, list_drawings
from .progress_cells import parse_cells
from .table import NUMERIC_FIELDS, Table, is_comment, read_table

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_ROW_NUMBER = re.compile(r"#\s+\d+\.?")
_MAX_PICTURE_NAME_LENGTH = 200
_MAX_HINT_COUNT = 30


def _get_cell(row: TableRow, index: int) -> str:
    return row.cells[index] if index < len(row.cells) else ""


def _get_strictest(*classifications: Classification) -> Classification:
    return min(classifications, key=lambda item: item.value, default=Classification.PUBLIC)


class _TableReader:
    """Reads the `table` of the file `path`, whose columns have `roles`."""

    def __init__(
        self,
        table: Table,
        roles: list[str],
        path: Path,
        campaign_directory: Path,
        redactor: Redactor,
        errors: RowErrors,
    ) -> None:
        self._table, self._path, self._campaign_directory = table, path, campaign_directory
        self._redactor, self._errors = redactor, errors
        self._headings = [" ".join(cell.split()) for cell in table.header.cells]
        self._roles = [
            columns.PRIVATE
            if role not in ("name", "hidden") and redactor.is_hidden(heading)
            else role
            for heading, role in zip(self._headings, roles, strict=True)
        ]
        self._flag_columns = {
            index: FlagColumn(heading, [_get_cell(row, index) for row in table.rows], redactor)
            for index, heading in enumerate(self._headings)
            if roles[index] not in columns.FIELDS
        }
        self._withheld_indexes: set[int] = set()
        # The progress field of each public and each private column that has one, by heading.
        self._public_progress: dict[str, str] = {}
        self._private_progress: dict[str, str] = {}
        for heading, role in zip(self._headings, self._roles, strict=True):
            if field := columns.get_progress_field(heading, role):
                is_public = role in columns.PUBLIC_ROLES
                (self._public_progress if is_public else self._private_progress)[heading] = field

    def _get_location(self, row: TableRow) -> Location:
        return Location(self._path, row.number)

    def _check_duplicate_columns(self) -> None:
        for field in columns.FIELDS:
            pairs = zip(self._headings, self._roles, strict=True)
            headings = [heading for heading, role in pairs if role == field]
            is_distinct = len(set(map(columns.normalize_heading, headings))) == len(headings)
            if len(headings) > 1 and not (is_distinct and field in columns.MULTILINE_FIELDS):
                message = (
                    f"The columns {format_english_list(map(quote_excerpt, headings))} "
                    f"are each read as {field}."
                )
                hint = "Join them, rename one, or say which to read under [columns]."
                raise create_error(message, hint, line=self._table.header.number)

    def _check_widths(self, rows: list[TableRow]) -> None:
        header = self._table.header
        has_private_column = any(
            role not in columns.PUBLIC_ROLES
            and (header.cells[index] or any(_get_cell(row, index) for row in rows))
            for index, role in enumerate(self._roles)
        )
        for number, cells in find_uneven_rows(header, rows, has_private_column):
            if len(cells) > len(header.cells):
                hint = "Put quotes around any text that has a comma."
                self._errors.add(number, "This row has more cells than there are headings.", hint)
            else:
                message = (
                    f"This row has {len(cells)} of {len(header.cells)} cells, "
                    "so private text may be in the wrong column."
                )
                self._errors.add(number, message, "Add a comma for each empty or missing cell.")
        self._errors.raise_if_any()

    def _check_cells(self, cells: dict[str, str], number: int) -> None:
        if message := find_length_error(cells):
            self._errors.add(number, message, "Shorten it.")
        for field, text in cells.items():
            if FORMULA_ERROR.fullmatch(text):
                message = f"A formula under {field.title()} gives {text}."
                self._errors.add(number, message, "Correct it in the spreadsheet.")
            elif field in NUMERIC_FIELDS and _ISO_DATE.fullmatch(text):
                message = f"The spreadsheet made {field.title()} into the date {text}."
                self._errors.add(number, message, "Format the column as text, and type it again.")
        if re.fullmatch(r"-\d+", cells.get("uses", "")):
            hint = 'Write a number such as 3, or words such as "3 a day".'
            self._errors.add(number, f"Uses is {cells['uses']}.", hint)

    def _check_visible(self, row: TableRow) -> None:
        """Require that the spreadsheet program shows every published cell of `row`."""
        hidden_rows, hidden_columns = self._table.hidden_cells
        if row.number in hidden_rows:
            message = (
                "This row is hidden or filtered out in the spreadsheet, but players would get it."
            )
            hint = 'Show the row again or, to keep it from them, write yes in it under "Hidden".'
            self._errors.add(row.number, message, hint)
        for column in sorted(hidden_columns):
            heading = self._headings[column - 1]
            if self._roles[column - 1] in columns.PUBLIC_ROLES and row.cells[column - 1]:
                name = f"{format_column_letters(column)}, {quote_excerpt(heading)}"
                message = f"Column {name}, is hidden in the spreadsheet, but players would get it."
                line = columns.format_setting(heading, columns.PRIVATE)
                hint = f"Show it again or, to keep it from them, write under [columns]: {line}"
                self._errors.add(self._table.header.number, message, hint)

    def _find_image(self, text: str, number: int) -> Path | None:
        """Return the file that the Picture cell `text` names. Return None if it is invalid."""
        name, root = text.replace("\\", "/"), self._campaign_directory
        is_url = "://" in name
        if (
            is_url
            or len(name) > _MAX_PICTURE_NAME_LENGTH
            or not name.lower().endswith(IMAGE_SUFFIXES)
        ):
            hint = "Put a PNG or JPEG file in the campaign directory, and give its name."
            if name.replace("-", "").isalnum():
                suggestion = suggest_choice(name.casefold(), list_drawings())
                hint += f" Or name a built-in drawing. {suggestion}"
            self._errors.add(
                number, f"The picture {quote_excerpt(text)} is not a picture file.", hint
            )
            return None
        try:
            for directory in (self._path.parent, root, root / "pictures"):
                if require_path_within(root, directory / name).is_file():
                    return directory / name
        except UserError:
            message = f"The picture {quote_excerpt(text)} is outside the campaign directory."
            self._errors.add(number, message, "Copy the file into it.")
            return None
        hint = "Give its path from the campaign directory, such as pictures/lamp.png."
        self._errors.add(number, f"There is no picture {quote_excerpt(text)}.", hint)
        return None

    def _classify_row(self, row: TableRow, cells: dict[str, str]) -> Classification:
        """Classify `row` by its Hidden cell or, if that is empty, by its other flags."""
        flag, location = cells.pop("hidden", ""), self._get_location(row)
        if is_yes(flag):
            self._redactor.record_withheld("a hidden row", location)
            return Classification.SECRET
        if flag and not is_no(flag):
            self._errors.add(row.number, f"Hidden is {quote_excerpt(flag)}.", "Write yes or no.")
        if is_yes(cells.get("secret", "")):
            hint = 'Secret is for text. To keep a row from players, write yes under "Hidden".'
            self._errors.add(row.number, f"Secret is {quote_excerpt(cells['secret'])}.", hint)
        flag_columns = () if flag else self._flag_columns.items()
        return _get_strictest(
            *(
                column.classify_row(_get_cell(row, index), location)
                for index, column in flag_columns
            )
        )

    def _read_row(self, row: TableRow, inherited: Classification) -> GmRecord | None:
        """Return the invention in `row`, if any. `inherited` is that of its table or divider."""
        cells: dict[str, str] = {}
        notes: list[tuple[str, str]] = []
        custom_fields: list[tuple[str, str]] = []
        for index, (role, text) in enumerate(zip(self._roles, row.cells, strict=False)):
            if not text or (role == "secret" and is_no(text)):
                continue
            if role in columns.FIELDS:
                cells[role] = f"{cells[role]}\n{text}" if role in cells else text
            else:
                label = self._headings[index] or f"Column {index + 1}"
                (custom_fields if role in columns.PUBLIC_ROLES else notes).append((label, text))
            if role not in (*columns.PUBLIC_ROLES, "hidden"):
                self._withheld_indexes.add(index)
        # A column of checkboxes continues below the last invention, and a total may follow it.
        has_amount = len(cells) > 1 or any(
            label in self._public_progress or label in self._private_progress
            for label, _ in (*custom_fields, *notes)
        )
        is_total = cells.get("name", "").lower() in ("total", "sum") and has_amount
        if cells.keys() <= {"hidden"} or (is_total and cells.keys() <= {"name", "price", "uses"}):
            return None
        self._check_cells(dict(custom_fields) | cells, row.number)
        picture_name = cells.pop("picture", "")
        if drawing := find_drawing(picture_name):
            picture_name = ""
        classification = _get_strictest(inherited, self._classify_row(row, cells))
        record = build_record(
            cells,
            self._redactor,
            self._get_location(row),
            notes=notes,
            custom_fields=custom_fields,
            is_hidden=classification is Classification.SECRET,
            picture=self._find_image(picture_name, row.number) if picture_name else None,
            drawing=drawing,
            has_markup=True,
        )
        if not record.invention.name:
            self._errors.add(
                row.number, "This invention has no Name.", "Add one, or clear the row."
            )
        if classification.is_withheld:
            record = record._replace(is_hidden=True)
        if not record.is_hidden:
            self._check_visible(row)
        return self._apply_progress(record, row.number)

    def _apply_progress(self, record: GmRecord, number: int) -> GmRecord:
        """Return `record`, of row `number`, with its status and progress cells parsed."""
        public, private = self._public_progress, self._private_progress
        if not (public or private):
            return record
        custom_fields = record.invention.custom_fields
        cells = {public[label]: text for label, text in custom_fields if label in public}
        (status, progress, _), invalid_fields = parse_cells(cells)
        if "status" in invalid_fields and not record.is_hidden:
            hint = (
                f"Write {format_english_list(STATUSES, 'or')}, or give the column another heading."
            )
            self._errors.add(number, f"Status is {quote_excerpt(cells['status'])}.", hint)
        # A cell that is not a number, such as "a favour", is shown as it is.
        unparsed = tuple(
            (label, text)
            for label, text in custom_fields
            if label not in public or public[label] in invalid_fields
        )
        private_cells = {private[label]: text for label, text in record.notes if label in private}
        private_state, invalid_private_fields = parse_cells(private_cells)
        remarks = tuple(
            self._create_cell_remark(field, (private_cells | cells)[field], number)
            for field in (*invalid_fields, *invalid_private_fields)
            if field != "status"
        )
        return record._replace(
            invention=record.invention._replace(
                status=status, progress=progress, custom_fields=unparsed
            ),
            private_state=private_state,
            progress_remarks=remarks,
        )

    def _create_cell_remark(self, field: str, text: str, number: int) -> ProgressRemark:
        """Return the remark that `text`, the progress `field` of row `number`, is not a number."""
        message = (
            f"In row {number}, {quote_excerpt(text)} cannot be read as "
            f"{field.replace('_', ' ').capitalize()}, so it does not count as progress."
        )
        hint = "To count it, write one number in plain digits."
        return ProgressRemark(field, Diagnostic(message, hint, str(self._path)))

    def _is_skipped_comment(self, row: TableRow) -> bool:
        if not is_comment(row):
            return False
        location = self._get_location(row)
        if _ROW_NUMBER.fullmatch(row.cells[0]) and any(row.cells[1:]):
            description = 'a row that starts with "#" and a number'
            return self._redactor.classify_uncertain("#", description, location).is_withheld
        self._redactor.record_withheld("a comment", location)
        return True

    def _iter_data_rows(self) -> Iterator[tuple[TableRow, Classification]]:
        """Yield each data row, with the classification that its table and dividers give it."""
        table, redactor = self._table, self._redactor
        inherited = _get_strictest(
            *(
                redactor.classify(name, LabelKind.TABLE_NAME, Location(self._path))
                for name in table.names
            )
        )
        name_index = self._roles.index("name")
        rows = [*table.title_rows, *table.rows]
        for row in rows:
            if row is not rows[-1] and (label := get_divider_label(row, name_index, redactor)):
                result = redactor.classify(label, LabelKind.DIVIDER_ROW, self._get_location(row))
                inherited = _get_strictest(inherited, result)
                if result.is_withheld or is_decorated(label):
                    continue
            is_data = row.number > table.header.number and row.cells != table.header.cells
            if is_data and not self._is_skipped_comment(row):
                yield row, inherited

    def read_records(self) -> list[GmRecord]:
        """Return the record of each invention. Raise one error for all invalid rows."""
        self._check_duplicate_columns()
        rows = list(self._iter_data_rows())
        self._check_widths([row for row, inherited in rows if not inherited.is_withheld])
        records = []
        for row, inherited in rows:
            if record := self._read_row(row, inherited):
                records.append(record)
            if len(records) > MAX_INVENTIONS:
                raise create_limit_error()
        self._errors.raise_if_any()
        return records

    def report_withheld_columns(self, has_settings: bool) -> list[Diagnostic]:
        """Record each withheld column, and return a hint on how to publish the unknown ones."""
        headings = []
        for index in sorted(self._withheld_indexes):
            heading = self._headings[index]
            label = heading or format_column_letters(index + 1)
            self._redactor.record_withheld(LabelKind.COLUMN_HEADING, Location(self._path), label)
            may_be_secret = has_sensitive_word(heading) or has_visibility_word(heading)
            if heading and self._roles[index] == columns.UNKNOWN and not may_be_secret:
                headings.append(heading)
        if not headings:
            return []
        names = [quote_excerpt(heading) for heading in headings[:8]] + ["others"] * (
            len(headings) > 8
        )
        lines = columns.suggest_settings(headings, self._roles)
        # Those for built-in fields come first, since they give a card its text.
        lines.sort(key=lambda line: line.endswith(f'"{columns.PUBLIC}"'))
        # A second [columns] heading would be a TOML error.
        target = "under [columns] in" if has_settings else "to the end of"
        hint = (
            f"To show a column, add its line {target} campaign.toml. "
            'With "private" as the value, it stays withheld and is not listed here.'
        )
        block = "\n".join(([] if has_settings else ["[columns]"]) + lines[:_MAX_HINT_COUNT])
        return [
            Diagnostic(
                f"Players do not see {format_english_list(names)}.",
                f"{hint}\n{block}",
                str(self._path),
            )
        ]


def read_spreadsheet(
    path: Path, campaign_directory: Path, resolver: columns.ColumnResolver, redactor: Redactor
) -> Catalogue:
    """Return the inventions in the CSV, workbook or JSON file `path`."""
    errors = RowErrors("item" if path.suffix.lower() == ".json" else "row")
    remarks: list[Diagnostic] = []
    with errors.attribute_to_file(path):
        if not (table := read_table(path, resolver, remarks)):
            return Catalogue()
        roles = resolver.get_roles(table.header.cells)
        reader = _TableReader(table, roles, path, campaign_directory, redactor, errors)
        records = reader.read_records()
    hints = reader.report_withheld_columns(resolver.has_settings)
    return Catalogue(tuple(records), tuple(remarks), tuple(hints))

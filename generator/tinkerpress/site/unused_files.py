"""The search for secrets in the text of a campaign's directory that no command reads."""

import re
from contextlib import suppress
from pathlib import Path

from tinkerpress.campaign import Campaign
from tinkerpress.campaign.page_files import classify_page
from tinkerpress.errors import UserError
from tinkerpress.formats.files import IMAGE_SUFFIXES, MARKDOWN_SUFFIXES, read_bytes, read_text
from tinkerpress.formats.table_rows import DELIMITED_SUFFIXES
from tinkerpress.formats.toml import iter_comments
from tinkerpress.inventions.loader import read_inventions
from tinkerpress.inventions.sent_files import read_sent_file
from tinkerpress.inventions.sheet_fields import read_sheet_values
from tinkerpress.inventions.table import TABLE_SUFFIXES
from tinkerpress.output.checksums import is_generated
from tinkerpress.redaction import LabelKind, Location, Redactor, Source
from tinkerpress.rendering.page_parser import parse_page
from tinkerpress.words.reading import load_word_list

_MAX_TEXT_MEGABYTES, _MAX_PDF_MEGABYTES = 1, 50
# These can decode as UTF-8, but their markup hides the markers of secrets.
_OPAQUE_SUFFIXES = (".rtf", ".canvas", ".fodt", ".fods")


class SecretScanner:
    """Records in `redactor` the secrets of the files of `campaign`, which is in `directory`."""

    def __init__(self, campaign: Campaign, directory: Path) -> None:
        self._registry, self._directory = campaign.registry, directory
        self.redactor = Redactor(Source.PAGES, campaign.redactors.pages.policy)

    def scan_comments(self, path: Path) -> None:
        """Scan each comment of the TOML file `path`, as text and as a heading."""
        for line, text in iter_comments(read_text(path, _MAX_TEXT_MEGABYTES)):
            self.redactor.redact(text, Location(path, line))
            self.redactor.classify(text, LabelKind.HEADING, Location(path, line))

    def scan_file(self, path: Path) -> bool:
        """Scan the unused file `path`. Return False if its content cannot be read."""
        suffix = path.suffix.lower()
        try:
            if suffix == ".pdf":
                return self._scan_pdf(path)
            if suffix in TABLE_SUFFIXES:
                return self._scan_table(path)
            if suffix in _OPAQUE_SUFFIXES:
                return False
            if suffix not in IMAGE_SUFFIXES:
                self._scan_text(path)
        except UserError:
            return False
        return True

    def _scan_pdf(self, path: Path) -> bool:
        data = read_bytes(path, _MAX_PDF_MEGABYTES)
        if is_generated(data):
            return True  # `find_gm_files` finds those for the GM
        sheets = read_sheet_values(data, self._registry)
        for sheet, values in sheets.items():
            if sheet.role == "gm":
                self.redactor.record_withheld("a GM's page", Location(path))
            self.redactor.redact("\n".join(values.values()), Location(path))
        return bool(sheets)

    def _scan_table(self, path: Path) -> bool:
        is_delimited = path.suffix.lower() in DELIMITED_SUFFIXES
        if is_delimited and (sent := read_sent_file(path, self._registry)):
            self.redactor.redact("\n".join(sent.values.values()), Location(path))
            return True
        with suppress(UserError):  # it may not be a list of inventions
            read_inventions([path], self._directory, self.redactor, {}, self._registry)
            return True
        if is_delimited:
            load_word_list(path, self.redactor)
            # The reader of word lists takes unknown headings for words.
            header = read_text(path, _MAX_TEXT_MEGABYTES).lstrip().partition("\n")[0]
            for heading in re.findall(r'[^,;\t"]+', header):
                self.redactor.classify(heading, LabelKind.COLUMN_HEADING, Location(path))
        return is_delimited

    def _scan_text(self, path: Path) -> None:
        text = read_text(path, _MAX_TEXT_MEGABYTES)
        if path.suffix.lower() in MARKDOWN_SUFFIXES:
            classify_page(path, path.parent, self.redactor)
        self.redactor.redact(text, Location(path, 1))
        parse_page(path, self.redactor, lambda text, line: text)

"""Conversion of one invention's cells to a record, with secrets redacted from the public fields."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path

from tinkerpress.formats.markup import strip_markup
from tinkerpress.redaction import LabelKind, Location, Redactor, has_sensitive_word, is_marker

from .catalogue import GmRecord, Invention

_MAX_NAME_LENGTH, _MAX_TEXT_LENGTH = 200, 20_000
_SHORT_FIELDS = ("name", "system", "inventor", "uses", "price")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfff]")
_BULLET = re.compile(r"^[-*•–] (?!\d)", re.MULTILINE)
_WHOLE_DECIMAL = re.compile(r"^(\d+)\.0$")
_IDEA_SEPARATOR = re.compile(r"[,;·\n]| \+ ")
_FINAL_ASIDE = re.compile(r"(?<=\S)\s*[(\[][^()\[\]]*[)\]]$")


def _normalize_text(text: str) -> str:
    """Return `text` with single spaces, and without empty lines or invisible characters."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    lines = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).splitlines()
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())


def find_length_error(cells: Mapping[str, str]) -> str:
    """Return a message about the first of `cells` that is over its length limit, if any."""
    for field, text in cells.items():
        limit = _MAX_NAME_LENGTH if field in _SHORT_FIELDS else _MAX_TEXT_LENGTH
        if len(text) > limit:
            return f"{field.title()} is over the limit of {limit:,} characters."
    return ""


def _has_marker(name: str, redactor: Redactor) -> bool:
    """Return whether `name` has a marker, and not only a word as "Secret Weapon: Mk II" has."""
    probe = Redactor(redactor.source, redactor.policy)
    probe.redact(name, Location())
    return bool(probe.withheld) or any(
        description not in (LabelKind.LEAD_IN, LabelKind.ASIDE)
        or is_marker(label)
        or not has_sensitive_word(label)
        for description, label, _ in probe.ambiguous
    )


class _CellCleaner:
    """Reduces the cells of one invention to public plain text, and keeps what it removes."""

    def __init__(self, redactor: Redactor, location: Location, has_markup: bool) -> None:
        self._redactor, self._location, self._has_markup = redactor, location, has_markup
        self.removed: list[tuple[str, str]] = []

    def _redact(self, label: str, text: str, is_name: bool) -> str:
        if not self._redactor.may_redact(text) or (
            is_name and not _has_marker(text, self._redactor)
        ):
            return text
        result = self._redactor.redact(text, self._location)
        self.removed += [(label, passage) for passage in result.removed]
        return result.public

    def clean(self, label: str, text: str, is_name: bool = False) -> str:
        """Return the public part of the cell `text`, in the column `label`."""
        text = self._redact(
            label, text if text.isprintable() else _INVISIBLE.sub("", text), is_name
        )
        if self._has_markup and (plain_text := strip_markup(text)) != text:
            # Markup can split a marker that the plain text has.
            text = self._redact(label, plain_text, is_name)
        return _normalize_text(text)


def build_record(
    cells: Mapping[str, str],
    redactor: Redactor,
    location: Location,
    *,
    notes: Sequence[tuple[str, str]] = (),
    custom_fields: Sequence[tuple[str, str]] = (),
    is_hidden: bool = False,
    picture: Path | None = None,
    drawing: str = "",
    has_markup: bool = False,
) -> GmRecord:
    """Return the record for `cells`, whose keys are "secret" and the text fields of Invention.

    Redacted passages are added to `notes`. With `has_markup`, cells may be Markdown or HTML.
    """
    if is_hidden:  # its labels need no report and no answer
        redactor = Redactor(redactor.source, redactor.policy)
    cleaner = _CellCleaner(redactor, location, has_markup)
    texts = {
        field: cleaner.clean(field.title(), text, is_name=field == "name")
        for field, text in cells.items()
        if field != "secret" and text
    }
    if not texts.get("name") and (name := _normalize_text(cells.get("name", ""))):
        # A marker such as "(hidden)" covers the whole name, and so the whole invention.
        texts["name"], is_hidden = _FINAL_ASIDE.sub("", name), True

    def get_line(field: str) -> str:
        return texts.get(field, "").replace("\n", " ")

    def get_items(field: str) -> str:
        return _BULLET.sub("", texts[field]) if field in texts else ""

    def get_amount(field: str) -> str:
        return _WHOLE_DECIMAL.sub(r"\1", get_line(field)) if field in texts else ""

    ideas = _IDEA_SEPARATOR.split(get_items("ideas")) if "ideas" in texts else []
    custom_texts = [(label, cleaner.clean(label, text)) for label, text in custom_fields]
    invention = Invention(
        name=get_line("name"),
        system=get_line("system"),
        inventor=get_line("inventor"),
        does=texts.get("does", ""),
        features=get_items("features"),
        drawbacks=get_items("drawbacks"),
        stats=get_items("stats"),
        uses=get_amount("uses"),
        price=get_amount("price"),
        ideas=tuple(idea.strip() for idea in ideas if idea.strip()),
        picture=picture,
        drawing=drawing,
        custom_fields=tuple(
            (label, text.replace("\n", " / ")) for label, text in custom_texts if text
        ),
    )
    all_notes = tuple((label, _normalize_text(text)) for label, text in [*notes, *cleaner.removed])
    return GmRecord(invention, _normalize_text(cells.get("secret", "")), is_hidden, all_notes)

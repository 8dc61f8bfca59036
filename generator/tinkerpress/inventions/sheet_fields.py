"""Group the form fields on a PDF's pages into the sheets that they belong to."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import msgspec

from tinkerpress import cache
from tinkerpress.engine.projects import get_log_offset_key, read_log
from tinkerpress.engine.system import AnySystem
from tinkerpress.errors import create_error
from tinkerpress.formats import pdf_forms
from tinkerpress.formats.pdf_forms import FormPage, extract_text, read_form_pages
from tinkerpress.systems import SystemRegistry

from .form_specs import FormSpec, load_form_specs

# A field's name is "d20_player_1_0a1b2c3d_name" from 1.3.0, "d20_player_1.name" in 1.1.0 and
# 1.2.0, "page1.name" in 1.0.0, or only "name" if a viewer dropped its parent. A merge may add
# a parent, or a suffix such as "+1" to the top-level part.
_FIELD_NAME = re.compile(
    r"""(?:.*?\.)??
    (?: (?P<system>[a-z0-9-]+) _ (?P<role>player|gm) _ (?P<number>\d{1,9})
        (?: _(?P<digest>[0-9a-f]{8})_ | [^.]*\. ) )?
    (?P<key>[a-z0-9-]+) [^.]*""",
    re.VERBOSE,
)
_MAX_FIELD_NAME_LENGTH = 500
# Any page of a sheet may repeat these fields.
_HEADER_FIELDS = frozenset(("name", "inventor"))
_LETTER_WIDTH = 612  # points


class ReturnedSheet(NamedTuple):
    system: str
    # "player" or "gm".
    role: str
    # "sheet" if `number` is the one printed on it, or "page" if it is a page number in the file.
    # A file from a Play page has a description here, and the `number` 0.
    unit: str
    number: int
    # Whether it is from 1.2.0 or earlier.
    is_legacy: bool = False

    @property
    def label(self) -> str:
        """Its location in the file, for messages."""
        return f"{self.unit} {self.number}" if self.number else self.unit


class _FormId(NamedTuple):
    """The part of a field's name that identifies its sheet. It is all None in older names."""

    system: str | None
    role: str | None
    number: str | None
    digest: str | None


@dataclass
class _PageGroup:
    """The fields of one sheet's pages. An unfilled field has the value ""."""

    form_id: _FormId
    first_page: FormPage
    values: dict[str, str] = field(default_factory=dict)

    def is_continued_by(self, values: dict[str, str], registry: SystemRegistry) -> bool:
        """Return whether a page with `values` and the same form id is part of this sheet."""
        # A back repeats a few fields of its front. Another copy of a page repeats most of them.
        keys = values.keys() - _HEADER_FIELDS
        if 2 * len(keys & self.values.keys()) > len(keys):
            return False
        if _identify_form(self.values, registry) and _identify_form(values, registry):
            return False
        # Without a form id, a different name also starts a new sheet.
        names = {self.values.get("name"), values.get("name")} - {None, ""}
        return bool(self.form_id.system) or len(names) <= 1


def _identify_form(values: dict[str, str], registry: SystemRegistry) -> tuple[str, str] | None:
    """Return the system and role of the form whose identifying field is in `values`."""
    for system in registry:
        for role, spec in load_form_specs(registry[system]).items():
            if spec.identifying_field in values:
                return system, role
    return None


def _parse_fields(page: FormPage) -> dict[_FormId, dict[str, str]]:
    """Return the value of each field on `page`, by form id and by the rest of its name."""
    forms: dict[_FormId, dict[str, str]] = defaultdict(dict)
    for widget in page.widgets:
        if match := _FIELD_NAME.fullmatch(widget.name[-_MAX_FIELD_NAME_LENGTH:]):
            values = forms[_FormId(*match.group(*_FormId._fields))]
            # A radio button is reported like a check box that is named after its option.
            key = widget.option or match["key"]
            text = key if widget.value is True else widget.value or ""
            values[key] = values.get(key) or text
    return forms


def _group_pages(pages: list[FormPage], registry: SystemRegistry) -> list[_PageGroup]:
    """Group `pages` by sheet. A merged file can hold several sheets with the same form id."""
    groups = []
    latest: dict[_FormId, _PageGroup] = {}
    for page in pages:
        for form_id, values in _parse_fields(page).items():
            if form_id not in latest or not latest[form_id].is_continued_by(values, registry):
                latest[form_id] = _PageGroup(form_id, page)
                groups.append(latest[form_id])
            merged = latest[form_id].values
            merged |= {key: text for key, text in values.items() if not merged.get(key)}
    return groups


def _read_printed_values(data: bytes, group: _PageGroup, spec: FormSpec) -> dict[str, str]:
    """Return the names that 1.0.0 printed on the sheet `group` of the PDF `data`."""
    page = group.first_page
    paper = "letter" if round(page.width) == _LETTER_WIDTH else "a4"
    return {
        key: extract_text(data, page.number, bounds[paper])
        for key, bounds in spec.printed_in_version_1_0.items()
        if key not in group.values
    }


def _find_log_offset(system: AnySystem, values: dict[str, str]) -> dict[str, str]:
    """Return the number of entries before the first log of a sheet, if it continues another."""
    for log in system.logs.get("player", ())[:1]:
        first_number = min(read_log(values, log.name), default=1)
        # The rows on a back also start later, so a box of the front must be there.
        if first_number > 1 and "stats" in values:
            return {get_log_offset_key(log.name): str(first_number - 1)}
    return {}


def _is_player_field(name: str) -> bool:
    match = _FIELD_NAME.fullmatch(name) if len(name) <= _MAX_FIELD_NAME_LENGTH else None
    return bool(match and match["role"] == "player")


def _get_form_pages(data: bytes) -> list[FormPage]:
    """Return the pages of the PDF `data`. Only a player's are cached: a GM's have secret rolls."""
    key = cache.create_key((Path(pdf_forms.__file__),), data)
    if entry := cache.read_entry(key):
        return msgspec.msgpack.decode(entry, type=list[FormPage])
    pages = read_form_pages(data)
    if all(_is_player_field(widget.name) for page in pages for widget in page.widgets):
        with suppress(UnicodeEncodeError):  # a lone surrogate in a damaged field
            cache.write_entry(key, msgspec.msgpack.encode(pages))
    return pages


def read_sheet_values(data: bytes, registry: SystemRegistry) -> dict[ReturnedSheet, dict[str, str]]:
    """Return each sheet in the PDF `data`, with the unredacted value of every filled field."""
    groups = _group_pages(_get_form_pages(data), registry)
    number_counts = Counter(group.form_id.number for group in groups)
    sheets = {}
    for group in groups:
        system, role, number, digest = group.form_id
        if not system and (form := _identify_form(group.values, registry)):
            system, role = form
            group.values |= _read_printed_values(
                data, group, load_form_specs(registry[system])[role]
            )
        if system and role and system in registry and role in load_form_specs(registry[system]):
            if number and number_counts[number] == 1:
                sheet = ReturnedSheet(system, role, "sheet", int(number), not digest)
            else:
                sheet = ReturnedSheet(system, role, "page", group.first_page.number, not digest)
            group.values |= _find_log_offset(registry[system], group.values)
            sheets[sheet] = {key: text for key, text in group.values.items() if text}
        elif name := group.values.get("name"):
            raise create_error(
                f'Page {group.first_page.number} has the name "{name[:40]}", but is not the front '
                "of a sheet that can be read.",
                "Ask for the whole fillable sheet, or move this file out of the directory.",
            )
    return sheets

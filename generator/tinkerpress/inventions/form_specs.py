"""The mapping from a sheet's form fields to an invention, as each returned.toml declares it."""

import re
from functools import cache

import msgspec

from tinkerpress.engine.projects import FieldValues
from tinkerpress.engine.rules import Frozen
from tinkerpress.engine.system import AnySystem

# A sheet may have no more of one kind of numbered box, and the rest of a text would be lost.
_MAX_NUMBERED_BOXES = 10


class FieldSelector(Frozen, frozen=True):
    """Build a text with one line for each filled field in `boxes`, where # matches any number."""

    boxes: tuple[str, ...]
    # If true, join the fields with spaces.
    one_line: bool = False
    # If set, use a field only if the check box with this prefix before its name is checked.
    if_ticked: str = ""
    # Append `marked` to a field if the check box with the prefix `marked_if` is checked.
    marked_if: str = ""
    marked: str = ""

    def find_filled_names(self, values: FieldValues) -> list[str]:
        """Return the names in `values` that match `boxes`, in numeric order."""
        names = []
        for pattern in self.boxes:
            matching = [name for name in values if pattern in (name, re.sub(r"\d+$", "#", name))]
            names += sorted(matching, key=lambda name: (len(name), name))
        return names

    def extract_text(self, values: FieldValues) -> str:
        """Return the selected text of `values`, or "" if there is none."""
        lines = []
        for name in self.find_filled_names(values):
            if self.marked_if and self.marked_if + name in values:
                lines.append(f"{values[name]} {self.marked}")
            elif not self.if_ticked or self.if_ticked + name in values:
                lines.append(values[name])
        return (" " if self.one_line else "\n").join(lines)

    def build_values(self, text: str) -> dict[str, object]:
        """Return the field values from which `extract_text` gives `text`, if they would fit."""
        box = self.boxes[0]
        if "#" not in box:
            return {box: text}
        parts = text.split() if self.one_line else text.splitlines()
        values: dict[str, object] = {}
        for number, part in enumerate(parts if len(parts) <= _MAX_NUMBERED_BOXES else (), 1):
            values[name := box.replace("#", str(number))] = part
            if self.if_ticked:
                values[self.if_ticked + name] = True
        return values


class FormSpec(Frozen, frozen=True):
    """How to read a player's sheet or a GM's page."""

    # A field that only this form has, in every release. It identifies a sheet whose field names
    # do not include the system: one from 1.0.0, or a 1.1.0 or 1.2.0 one saved in macOS Preview.
    identifying_field: str
    # For each attribute of Invention, the selectors to try. The first to give text is used.
    fields: dict[str, tuple[FieldSelector, ...]]
    # 1.0.0 printed a name that was given as an option, and made no field for it. By field name
    # and paper, this is the left, bottom, right and top of that text, in points.
    printed_in_version_1_0: dict[str, dict[str, tuple[int, int, int, int]]]
    # The selectors for GM-only notes, by label.
    notes: dict[str, FieldSelector] = msgspec.field(default_factory=dict)

    def extract_cells(self, values: FieldValues) -> dict[str, str]:
        """Return the text of each attribute of Invention that `values` fill."""
        cells = {}
        for key, selectors in self.fields.items():
            texts = (selector.extract_text(values) for selector in selectors)
            if text := next(filter(None, texts), ""):
                cells[key] = text
        return cells

    def extract_notes(self, values: FieldValues) -> list[tuple[str, str]]:
        """Return the label and text of each GM-only note that `values` fill."""
        notes = ((label, selector.extract_text(values)) for label, selector in self.notes.items())
        return [(label, text) for label, text in notes if text]

    def find_unchecked_keys(self, values: FieldValues) -> list[str]:
        """Return the attributes that are empty only because no filled field is checked."""
        cells = self.extract_cells(values)
        return [
            key
            for key, selectors in self.fields.items()
            if key not in cells
            and any(selector.find_filled_names(values) for selector in selectors)
        ]


@cache
def load_form_specs(system: AnySystem) -> dict[str, FormSpec]:
    """Return the forms of `system` by role: "player", and "gm" if it has a GM's page."""
    return msgspec.convert(system.form_mappings, dict[str, FormSpec])

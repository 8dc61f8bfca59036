"""The state that the passes of inline redaction share."""

import re
from bisect import bisect_left
from functools import cached_property

from .model import Classification, LabelKind, Location, Source, Span
lazy from .redactor import Redactor

_EXCERPT = re.compile(r"\S+(?:[ \t]+\S+){0,3}")
_MAX_EXCERPT_LENGTH = 40


class Scan:
    """One text under redaction, and the spans found in it so far."""

    def __init__(self, redactor: Redactor, text: str, location: Location) -> None:
        self.redactor = redactor
        # Each pass masks what later passes must ignore. Offsets never change.
        self.text = text
        self.spans: list[Span] = []
        self._original_text = text
        self._location = location
        self._masks: list[tuple[int, int, str]] = []
        self._searches: dict[re.Pattern[str], tuple[int, re.Match[str] | None]] = {}

    @cached_property
    def _newline_offsets(self) -> list[int]:
        return [match.start() for match in re.finditer("\n", self._original_text)]

    def get_location(self, offset: int) -> Location:
        """Return the file and line of `offset`."""
        if self.redactor.source is Source.INVENTIONS:
            return self._location  # a row, however many lines its cell has
        file, line = self._location
        return Location(file, line and line + bisect_left(self._newline_offsets, offset))

    def get_line_range(self, offset: int) -> tuple[int, int]:
        """Return the start and end offsets of the line that contains `offset`."""
        newlines = self._newline_offsets
        index = bisect_left(newlines, offset)
        start = newlines[index - 1] + 1 if index else 0
        return start, newlines[index] if index < len(newlines) else len(self.text)

    def search(self, pattern: re.Pattern[str], offset: int) -> re.Match[str] | None:
        """Return the first match from `offset`. Reusing the last result keeps a pass linear."""
        start, match = self._searches.get(pattern, (len(self.text) + 1, None))
        if offset < start or (match and match.start() < offset):
            match = pattern.search(self.text, offset)
            self._searches[pattern] = offset, match
        return match

    def classify(self, label: str, kind: LabelKind, offset: int) -> Classification:
        return self.redactor.classify(label, kind, self.get_location(offset))

    def classify_uncertain(self, label: str, description: str, offset: int) -> Classification:
        return self.redactor.classify_uncertain(label, description, self.get_location(offset))

    def classify_excerpt(self, description: str, offset: int) -> Classification:
        """Classify an uncertain marker that has no label, by the first words at `offset`."""
        excerpt = _EXCERPT.search(self.text, offset, offset + _MAX_EXCERPT_LENGTH)
        return self.classify_uncertain(excerpt[0] if excerpt else "", description, offset)

    def record_secret(self, description: str, offset: int) -> Classification:
        self.redactor.record_withheld(description, self.get_location(offset))
        return Classification.SECRET

    def remove(self, start: int, end: int | None, classification: Classification) -> bool:
        """Remove the text from `start` if it is withheld. An `end` of None is open-ended.

        Return whether it is secret. Otherwise, the caller goes on to scan its content.
        """
        stop = len(self.text) if end is None else end
        if classification.is_withheld:
            self.spans.append(Span(start, stop, classification, end is None))
        if classification is Classification.SECRET:
            self.mask(start, stop, " ")
        return classification is Classification.SECRET

    def mask(self, start: int, end: int, filler: str) -> None:
        """Replace a range with `filler` characters when the current pass ends."""
        self._masks.append((start, end, filler))

    def finish_pass(self) -> None:
        parts, offset = [], 0
        for start, end, filler in sorted(self._masks):
            if end > offset:
                start = max(start, offset)
                parts += [self.text[offset:start], re.sub(".", filler, self.text[start:end])]
                offset = end
        self.text = "".join([*parts, self.text[offset:]])
        self._masks.clear()
        self._searches.clear()

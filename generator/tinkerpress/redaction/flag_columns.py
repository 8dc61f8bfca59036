"""Table columns whose cells may mark their rows as secret, as "no" does under "Revealed"."""

from collections.abc import Iterable
from functools import lru_cache

from . import lexicon
from .labels import (
    has_sensitive_word,
    has_visibility_word,
    is_marker,
    is_no,
    is_yes,
    normalize_label,
)
from .model import Classification, Location
from .redactor import Redactor

_MAX_STATUS_LENGTH = 40
_is_marker = lru_cache(1000)(is_marker)


class FlagColumn:
    """The column with `heading` and `cells`. Its flags are ambiguous unless the policy has them."""

    def __init__(self, heading: str, cells: Iterable[str], redactor: Redactor) -> None:
        self._heading, self._redactor = heading, redactor
        words = normalize_label(heading).split("-")
        is_visibility = has_visibility_word(heading)
        is_negated = is_visibility and words[0] in lexicon.NEGATION_WORDS
        self._no_hides = is_visibility and not is_negated
        self._yes_hides = (
            is_negated
            or has_sensitive_word(heading)
            or (not is_visibility and redactor.is_hidden(heading))
        )
        # A blank under "Revealed" is an unticked box, but one under "Known flaws" is not.
        self._blank_hides = self._no_hides and (
            len(words) == 1 or any(is_yes(cell) or is_no(cell) for cell in cells)
        )

    def classify_row(self, cell: str, location: Location) -> Classification:
        """Classify and record the row at `location`, which has `cell` in this column."""
        if (
            (self._yes_hides and is_yes(cell))
            or (self._no_hides and is_no(cell))
            or (self._blank_hides and not cell)
        ):
            return self._redactor.classify_uncertain(self._heading, "a row", location)
        is_short = 0 < len(cell) <= _MAX_STATUS_LENGTH
        if is_short and (_is_marker(cell) or self._redactor.is_hidden(cell)):
            return self._redactor.classify_uncertain(cell, "a row", location)
        return Classification.PUBLIC

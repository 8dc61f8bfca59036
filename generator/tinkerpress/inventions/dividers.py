"""Detection of divider rows, such as "Secret items", which may withhold the rows below them."""

import re

from tinkerpress.formats.table_rows import TableRow
from tinkerpress.redaction import Redactor, has_sensitive_word, is_marker, lexicon
from tinkerpress.redaction.labels import has_gm_word, normalize_label

_DECORATED = re.compile(r"#+\s.*|\[[^\[\]]*\]|[-=*_~—]{2}.*|.*:", re.DOTALL)
_MAX_LABEL_WORD_COUNT = 8


def is_decorated(text: str) -> bool:
    """Return whether `text` is styled as a heading, as "# Sold", "[Sold]" and "Sold:" are."""
    return bool(_DECORATED.fullmatch(text))


def get_divider_label(row: TableRow, name_index: int, redactor: Redactor) -> str | None:
    """Return the text of `row` if it may withhold the rows below it.

    A name, such as "Hidden Blade", and a long comment, as in the starter file, do not.
    """
    texts = [cell for cell in row.cells if cell]
    if len(texts) != 1:
        return None
    text = texts[0]
    if redactor.is_hidden(text):
        return text
    if not has_sensitive_word(text):
        return None
    words = normalize_label(text).split("-")
    if not lexicon.GROUP_WORDS.isdisjoint(words):
        return text
    if text.startswith("#") and len(words) > _MAX_LABEL_WORD_COUNT:
        return None
    is_name = row.cells[name_index : name_index + 1] == texts and not is_decorated(text)
    return text if not is_name or is_marker(text) or has_gm_word(text) else None

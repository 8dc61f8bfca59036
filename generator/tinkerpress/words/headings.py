"""Mapping a column's heading to the role of its cells."""

import re

from tinkerpress.redaction import LabelKind
from tinkerpress.redaction.labels import has_gm_word, is_explicit

from .rolls import FORMULA

MAX_COLUMNS = 200
# Unambiguous headings of the word column. The other "text" headings may be categories or words.
WORD_HEADING = re.compile(r"(idea )?(words?|ideas)|idea|word ?list|wort|mot|palabra", re.IGNORECASE)
# Attributes of a word, which are neither more words nor its weight.
ATTRIBUTE_HEADING = re.compile(
    r"(effects?|details?|meaning|definition|examples?|tags?|rarity|price|cost|value|gp|pages?"
    r"|level|tl|year|date|added|author)( ?\(.*\))?",
    re.IGNORECASE,
)
_HEADINGS_BY_ROLE = {
    "text": rf"{WORD_HEADING.pattern}|results?|entry|entries|names?|items?|text|terms?|prompts?",
    "roll": (
        r"(dice |die )?rolls?|ranges?|die|dice|no\.?|#|number|index|id"
        rf"|((roll|dice|die|result):? ?)?\(?{FORMULA}\)?( (rolls?|result))?"
    ),
    "weight": (
        r"(weight(s|ing)?|freq(uency)?|count|chances?|probability|odds|likelihood|percent(age)?"
        r"|gewicht(ung)?|poids|peso)( ?\(?%\)?)?|%( chance)?"
    ),
    "category": r"category|categories|type|kind|group|kategorie|catégorie|categoría",
    "from": r"from|min|low",
    "to": r"to|max|high",
    "does": r"does|what it does|(gadget )?phrases?",
    "drawback": r"drawbacks?",
    "note": (
        r"(.*[\W_])?(notes?|remarks?|comments?)([\W_].*)?"
        r"|descriptions?|sources?|notiz(en)?|anmerkung(en)?|notas?|remarques?"
    ),
}
_MAX_HEADING_LENGTH = 80


def get_role(heading: str) -> str:
    """Return the key of _HEADINGS_BY_ROLE that matches `heading`, or "" if none does."""
    if not 0 < len(heading) <= _MAX_HEADING_LENGTH:
        return ""
    name = " ".join(heading.split()).strip("*:")
    for role, pattern in _HEADINGS_BY_ROLE.items():
        if re.fullmatch(pattern, name, re.IGNORECASE):
            return role
    return "note" if is_private_heading(name) else ""


def is_private_heading(heading: str) -> bool:
    """Return whether `heading` names the GM or is an explicit marker, such as "Secret"."""
    kind = LabelKind.COLUMN_HEADING if " " in heading else LabelKind.BLOCK_TYPE
    return has_gm_word(heading) or is_explicit(heading, kind)

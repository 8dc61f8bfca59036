"""Select the built-in drawing that stands for an invention with no picture file."""

import re
import tomllib
from functools import cache
from zlib import crc32

from tinkerpress.engine.content import read_content_text
from tinkerpress.i18n import cache_by_language, pgettext

from .catalogue import Invention

GENERIC_DRAWINGS = ("apparatus", "apparatus-2", "apparatus-3")
# In "Horn of the Iron Tower", the head noun comes before the first of these.
_LINKING_WORDS = ("of", "for", "in", "with", "from", "that")


def _normalize_word(word: str) -> str:
    return word.casefold().removesuffix("s")


@cache
def _load_synonyms() -> dict[str, str]:
    return tomllib.loads(read_content_text("drawings.toml"))


@cache_by_language
def _load_word_index() -> dict[str, str]:
    synonyms = _load_synonyms()
    english = {word: name for name, others in synonyms.items() for word in (name, *others.split())}
    # A translated word overrides an English one with the same spelling.
    translated = {pgettext("Idea word", name.title()): name for name in synonyms}
    return {_normalize_word(word): name for word, name in [*english.items(), *translated.items()]}


@cache_by_language
def _load_name_patterns() -> list[tuple[str, str, str]]:
    """Return the prefix, the suffix and the drawing of each translated gadget name."""
    patterns = []
    for drawing in _load_synonyms():
        english = f"The {{power}} {drawing.title()}"
        if (pattern := pgettext("gadget name", english)) != english:
            prefix, _, suffix = pattern.casefold().partition("{power}")
            patterns.append((prefix, suffix, drawing))
    return sorted(patterns, key=lambda each: -len(each[0] + each[1]))


def _match_gadget_name(name: str) -> str:
    """Return the drawing for a translated gadget name, such as "Die Blutlaterne", or ""."""
    for prefix, suffix, drawing in _load_name_patterns():
        if name.casefold().startswith(prefix) and name.casefold().endswith(suffix):
            return drawing
    return ""


def list_drawings() -> list[str]:
    """Return the name of every built-in drawing."""
    return [*GENERIC_DRAWINGS, *_load_synonyms()]


def find_drawing(word: str) -> str:
    """Return the drawing that has `word` as its name or as a synonym, or "" if there is none."""
    if word.casefold() in GENERIC_DRAWINGS:
        return word.casefold()
    return _load_word_index().get(_normalize_word(word), "")


def select_drawing(invention: Invention) -> str:
    """Return the drawing that `invention` names, or else the one that suits its name or Ideas."""
    if drawing := invention.drawing or _match_gadget_name(invention.name):
        return drawing
    name = invention.name
    words = re.findall(r"[\w'’]+", name.casefold())
    end = next((n for n, word in enumerate(words) if word in _LINKING_WORDS), len(words))
    for word in (*reversed(words[:end]), *invention.ideas, *words[end:]):
        if drawing := _load_word_index().get(_normalize_word(word), ""):
            return drawing
    return GENERIC_DRAWINGS[crc32(name.encode(errors="replace")) % len(GENERIC_DRAWINGS)]

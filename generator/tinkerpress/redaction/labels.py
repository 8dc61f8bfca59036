"""Classification of a label by its words alone, before the campaign's policy applies."""

import re
from functools import lru_cache
lazy import html

from tinkerpress.formatting import slugify

from . import lexicon
from .model import Classification, LabelKind

_HTML_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
_SPELLED_ABBREVIATION = re.compile(r"(?<![^-])([gd](?=-m)|s(?=-l)|[md](?=-j))-(\w)(?![^-])")
_CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z]{2}|\d)")
_GM_PHRASE = re.compile(lexicon.GM_PHRASE_PATTERN)
_GM_ONLY = re.compile(r"\b[gd]ms?-(?:eyes-)?only\b")
_TITLE_SUFFIX = re.compile(r"[(\[](?:secret|gm|dm|private)[)\]]|#(?:secret|gm|dm|private)\b(?!-)")
_SENSITIVE_STEM = re.compile(lexicon.SENSITIVE_STEM_PATTERN)
_MAX_PHRASE_WORD_COUNT = 4
_MAX_MARKER_LENGTH = 200


def clean_label(label: str) -> str:
    """Return `label` as reports show it: on one line, without markup or a final colon."""
    text = _INVISIBLE.sub("", _HTML_TAG.sub("", label))
    text = html.unescape(text) if "&" in text else text
    return " ".join(text.replace("*", "").split()).strip("_=~ :")


@lru_cache(maxsize=4096)
def normalize_label(label: str) -> str:
    """Return the key by which labels are compared, ignoring case, accents and punctuation."""
    text = clean_label(label)
    return _SPELLED_ABBREVIATION.sub(r"\1\2", slugify(text)) or text


def _list_phrases(label: str) -> set[str]:
    """Return each word of `label` and each short run of words, in normalized form."""
    phrases = set()
    for spelling in {label, _CAMEL_CASE_BOUNDARY.sub(" ", label)}:
        words = normalize_label(spelling).split("-")
        for length in range(1, _MAX_PHRASE_WORD_COUNT + 1):
            phrases |= {"-".join(words[index : index + length]) for index in range(len(words))}
    return phrases


def has_gm_word(label: str) -> bool:
    """Return whether `label` contains a word for the GM."""
    return not lexicon.GM_WORDS.isdisjoint(_list_phrases(label))


def has_sensitive_word(label: str) -> bool:
    """Return whether `label` contains a word for the GM or for secrecy."""
    phrases = _list_phrases(label)
    return bool(
        phrases & lexicon.GM_WORDS
        or phrases & lexicon.SECRECY_WORDS
        or _SENSITIVE_STEM.search(normalize_label(label))
        or any(map(_GM_PHRASE.fullmatch, phrases))
        or is_marker(label)
    )


def is_marker(text: str) -> bool:
    """Return whether `text` says only "secret" or "for the GM", as "Hidden" or "Nur SL" do."""
    if len(text) > _MAX_MARKER_LENGTH:
        return False
    key = normalize_label(text)
    words = [word for word in key.split("-") if word not in lexicon.FILLER_WORDS]
    return bool(_GM_PHRASE.fullmatch(key)) or any(
        key in word_list or "-".join(words) in word_list
        for word_list in (lexicon.GM_WORDS, lexicon.SECRECY_WORDS, lexicon.WEAK_WORDS)
    )


def has_visibility_word(label: str) -> bool:
    """Return whether `label` contains a word such as "revealed", so that "no" may mean secret."""
    return not lexicon.VISIBILITY_WORDS.isdisjoint(_list_phrases(label))


def is_yes(value: str) -> bool:
    """Return whether the flag `value` means yes."""
    return value.strip().rstrip("\ufe0f").lower() in lexicon.YES_WORDS


def is_no(value: str) -> bool:
    """Return whether the flag `value` means no. A blank value is neither yes nor no."""
    return value.strip().lower() in lexicon.NO_WORDS


def is_explicit(label: str, kind: LabelKind) -> bool:
    """Return whether `label` is one of the documented markers for a label of this `kind`."""
    if kind is LabelKind.FILE_NAME and label.startswith(("_", ".")):
        return True
    key = normalize_label(label)
    match kind:
        case LabelKind.DIVIDER_ROW:
            # The rows that a divider covers are never certain.
            return False
        case LabelKind.BLOCK_TYPE | LabelKind.HTML_CLASS:
            return not lexicon.SECRET_TYPES.isdisjoint(key.split("-"))
        case LabelKind.TAG | LabelKind.PROPERTY:
            return not lexicon.SECRET_TAGS.isdisjoint(map(normalize_label, label.split("/")))
        case LabelKind.LEAD_IN | LabelKind.ASIDE:
            is_word = key in lexicon.SECRET_LABELS or key in lexicon.GM_ABBREVIATIONS
            return is_word or bool(_GM_PHRASE.fullmatch(key))
    prefix = normalize_label(label.partition(":")[0])
    if _GM_PHRASE.fullmatch(prefix) or _GM_ONLY.search(key) or _TITLE_SUFFIX.search(label.lower()):
        return True
    # "GM" can head a column of names, and a whole page can be about secrets.
    if kind is LabelKind.COLUMN_HEADING:
        return key in lexicon.SECRET_LABELS
    return kind in (LabelKind.HEADING, LabelKind.CALLOUT_TITLE) and prefix in lexicon.SECRET_TYPES


@lru_cache(maxsize=4096)
def classify_label(label: str, kind: LabelKind) -> Classification:
    """Return the classification of `label` in a campaign that has no `[secrets]` table."""
    if is_explicit(label, kind):
        return Classification.SECRET
    return Classification.AMBIGUOUS if has_sensitive_word(label) else Classification.PUBLIC

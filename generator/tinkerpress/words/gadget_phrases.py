"""The built-in phrases of gadgets, in the active language.

A form's name is a pattern with a place for the power, so that a catalog decides its article and
its word order: "Die {power}laterne", "El farol {power}". A power's name fits any such pattern.
"""

import tomllib
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import msgspec

from tinkerpress.engine.content import read_content_text
from tinkerpress.engine.rules import Frozen
from tinkerpress.i18n import cache_by_language, pgettext

_FORM_NAME, _POWER_NAME = "gadget name", "gadget power name"
_SUBJECT, _PREDICATE, _DRAWBACK = "gadget subject", "gadget power", "gadget drawback"
# A note for the translator on each message context.
CONTEXT_NOTES = {
    _FORM_NAME: "Give the noun its article, and put {power} where an attribute goes.",
    _POWER_NAME: "It replaces {power} in any gadget name, so it must suit every gender.",
    _SUBJECT: "The singular subject of a sentence that any gadget power completes.",
    _PREDICATE: "It follows any gadget subject, and is in the third person singular.",
    _DRAWBACK: "A sentence about any gadget, so it must suit every gender.",
}


class _PhraseFile(Frozen, frozen=True):
    form_categories: frozenset[str]
    plain_form: str
    any_word: tuple[str, ...]
    forms: dict[str, str]
    powers: dict[str, tuple[str, str, str]]


class Form(NamedTuple):
    word: str
    name_pattern: str
    subject: str = ""


class Power(NamedTuple):
    name: str
    predicate: str
    drawback: str


class Phrases(NamedTuple):
    """`forms` and `powers` are keyed by their case-folded Idea word."""

    form_categories: frozenset[str]
    plain_form: Form
    # Predicates for a word that has none, each with the placeholder {word}.
    generic_predicates: list[str]
    forms: dict[str, Form]
    powers: dict[str, Power]


@cache
def _read_file() -> _PhraseFile:
    return msgspec.convert(tomllib.loads(read_content_text("gadgets.toml")), _PhraseFile)


def build_phrases(translate: Callable[[str, str], str]) -> Phrases:
    """Return the phrases, with each passed through `translate` along with its context."""
    file = _read_file()

    def build_form(word: str, subject: str = "") -> Form:
        return Form(
            translate("Idea word", word),
            translate(_FORM_NAME, f"The {{power}} {word}"),
            subject and translate(_SUBJECT, subject),
        )

    forms = [build_form(word, subject) for word, subject in file.forms.items()]
    return Phrases(
        file.form_categories | {translate("Idea category", "form").casefold().removesuffix("s")},
        build_form(file.plain_form),
        [translate(_PREDICATE, predicate) for predicate in file.any_word],
        {form.word.casefold(): form for form in forms},
        {
            translate("Idea word", word).casefold(): Power(
                *map(translate, (_POWER_NAME, _PREDICATE, _DRAWBACK), phrases, strict=True)
            )
            for word, phrases in file.powers.items()
        },
    )


@cache_by_language
def load_phrases() -> Phrases:
    return build_phrases(pgettext)

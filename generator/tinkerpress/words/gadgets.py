"""Instant gadgets: one power, one form and one drawback, each sampled independently.

The site's roller samples the same lists in CSS, so no part may depend on another part.
"""

from bisect import bisect_right
from collections.abc import Sequence
from hashlib import sha256
from itertools import accumulate
from typing import NamedTuple

from tinkerpress.formatting import capitalize_first
from tinkerpress.i18n import gettext, pgettext

from .draw import derive_code
from .gadget_phrases import load_phrases
from .prompts import PromptTable
from .wordlist import Word, WordList


class GadgetPart(NamedTuple):
    """A power, form or drawback: its word in the name, its phrase, and its Idea word, if any."""

    name: str
    phrase: str
    idea: str = ""
    weight: int = 1
    # For a form: the part of the name before the power. `name` is the part after it.
    prefix: str = ""


class GadgetParts(NamedTuple):
    powers: list[GadgetPart]
    forms: list[GadgetPart]
    drawbacks: list[GadgetPart]


class Gadget(NamedTuple):
    name: str
    ideas: tuple[str, ...]
    does: str
    drawback: str

    @property
    def sentence(self) -> str:
        return f"{self.name}: {self.does} {self.drawback}"


def _end_sentence(text: str) -> str:
    if text.rstrip("\"'”’)").endswith(tuple(".!?…。！？")):  # noqa: RUF001
        return text
    return text + "."


def _build_power(word: Word, index: int) -> GadgetPart:
    """Return the power of `word`: its user phrase, its built-in phrase, or a generic phrase."""
    phrases = load_phrases()
    name = pgettext("gadget power name", "{word}", word=capitalize_first(word.text))
    if word.does:
        phrase = _end_sentence(word.does)
    elif builtin := phrases.powers.get(word.text.casefold()):
        name, phrase, _ = builtin
    else:
        predicates = phrases.generic_predicates
        phrase = predicates[index % len(predicates)].replace("{word}", word.text)
    return GadgetPart(name, phrase, word.text, word.weight)


def _build_form(word: Word, idea: str, with_subject: bool) -> GadgetPart:
    """Return the form part for `word`. Its built-in phrase is used only `with_subject`."""
    phrases, key = load_phrases(), word.text.casefold()
    form = (
        phrases.plain_form if key == phrases.plain_form.word.casefold() else phrases.forms.get(key)
    )
    phrase = form.subject if form and with_subject else ""
    if word.does:
        phrase = gettext("{action}, and", action=word.does.rstrip("."))
    if form and form.word == capitalize_first(word.text):
        prefix, _, suffix = form.name_pattern.partition("{power}")
    else:
        # The catalog does not know this noun's gender, so its pattern may have no article.
        pattern = pgettext("gadget name", "The {power} {form}")
        noun = capitalize_first(word.text)
        prefix, _, suffix = (part.replace("{form}", noun) for part in pattern.partition("{power}"))
    return GadgetPart(suffix, phrase, idea, word.weight, prefix)


def _has_form_category(word: Word) -> bool:
    return word.category.casefold().removesuffix("s") in load_phrases().form_categories


def _split_powers_and_forms(words: Sequence[Word]) -> tuple[list[Word], list[Word]]:
    """Split `words` into powers and forms. Use the built-in forms if no category marks any.

    No word is in both lists, which prevents a name such as "The Mirror Mirror".
    """
    powers = [word for word in words if not _has_form_category(word)]
    if 0 < len(powers) < len(words):
        return powers, [word for word in words if _has_form_category(word)]
    powers = [
        word for word in words if word.does or word.text.casefold() not in load_phrases().forms
    ]
    powers = powers or list(words)
    power_names = {word.text.casefold() for word in powers}
    forms = [
        Word(form.word) for key, form in load_phrases().forms.items() if key not in power_names
    ]
    return powers, forms or [Word(load_phrases().plain_form.word)]


def _build_drawbacks(word_list: WordList, table: PromptTable) -> list[GadgetPart]:
    """Return the words' drawbacks and the table's. A user table disables all built-in ones."""
    drawbacks = []
    for word in word_list.words:
        builtin = load_phrases().powers.get(word.text.casefold())
        if word.drawback:
            drawbacks.append(GadgetPart("", _end_sentence(word.drawback), word.text, word.weight))
        elif builtin and table.is_builtin:
            drawbacks.append(GadgetPart("", builtin.drawback, word.text, word.weight))
    # The built-in table may not suit the genre of a list that has its own drawbacks.
    if not (table.is_builtin and any(word.drawback for word in word_list.words)):
        drawbacks += [
            GadgetPart("", _end_sentence(entry.text), "", entry.weight)
            for entry in table.word_list.words
        ]
    return [part._replace(phrase=capitalize_first(part.phrase)) for part in drawbacks]


def build_gadget_parts(word_list: WordList, drawback_table: PromptTable) -> GadgetParts:
    """Return the three non-empty lists from which gadgets are sampled."""
    words = word_list.words
    powers, forms = _split_powers_and_forms(words)
    # A user phrase may be a whole sentence, which cannot follow a subject such as "one peal".
    with_subject = not any(word.does for word in words)
    ideas = {word.text.casefold(): word.text for word in words}
    return GadgetParts(
        [_build_power(word, index) for index, word in enumerate(powers)],
        [_build_form(word, ideas.get(word.text.casefold(), ""), with_subject) for word in forms],
        _build_drawbacks(word_list, drawback_table),
    )


def compose_gadget(power: GadgetPart, form: GadgetPart, drawback: GadgetPart) -> Gadget:
    """Return the gadget that consists of `power`, `form` and `drawback`."""
    ideas = dict.fromkeys(part.idea for part in (power, form, drawback) if part.idea)
    does = f"{form.phrase} {power.phrase}".lstrip()
    return Gadget(form.prefix + power.name + form.name, tuple(ideas), does, drawback.phrase)


def _sample_parts(choices: list[GadgetPart], key: str, count: int) -> list[GadgetPart]:
    """Return `count` of `choices`, by weight. Equal weights are shuffled, to avoid repeats."""

    def hash_indexes(*indexes: int) -> int:
        return int.from_bytes(sha256(f"{key}/{indexes}".encode()).digest())

    if len({part.weight for part in choices}) > 1:
        highs = list(accumulate(part.weight for part in choices))
        return [choices[bisect_right(highs, hash_indexes(n) % highs[-1])] for n in range(count)]
    sample: list[GadgetPart] = []
    while len(sample) < count:
        shuffled = sorted((hash_indexes(len(sample), n), part) for n, part in enumerate(choices))
        sample += [part for _, part in shuffled]
    return sample[:count]


def draw_gadgets(choices: GadgetParts, seed: str, count: int) -> list[Gadget]:
    """Return the first `count` gadgets for `seed`."""
    key = derive_code(seed).casefold()
    powers, forms, drawbacks = choices
    return list(
        map(
            compose_gadget,
            _sample_parts(powers, f"{key}/power", count),
            _sample_parts(forms, f"{key}/form", count),
            _sample_parts(drawbacks, f"{key}/drawback", count),
            strict=True,
        )
    )

"""Sort text in the alphabetical order of the active language."""

import unicodedata

from tinkerpress.formatting import slugify

from . import cache_by_language, pgettext

# Ideographs survive `slugify` and follow every alphabet, so they can encode a letter's rank.
_FIRST_RANK = 0x4E00


@cache_by_language
def _get_letter_keys() -> dict[str, str]:
    """Return the sort key of each non-ASCII letter that the alphabet lists separately."""
    alphabet = pgettext(
        "alphabet in index order; an accented letter that is left out sorts as its base letter",
        "abcdefghijklmnopqrstuvwxyz",
    )
    keys, base = {}, ""
    for rank, letter in enumerate(filter(str.isalpha, unicodedata.normalize("NFC", alphabet))):
        if letter.isascii():
            base = letter
        else:
            keys[letter.lower()] = base + chr(_FIRST_RANK + rank)
    return keys


def get_sort_key(text: str) -> str:
    """Return a key that sorts `text` without regard to case or punctuation."""
    keys, letters = _get_letter_keys(), unicodedata.normalize("NFC", text).lower()
    return (
        slugify(
            "".join([keys.get(character, character) for character in letters]).replace("ß", "ss")
        )
        or text
    )


def get_initial(text: str) -> str:
    """Return the capital letter under which an index lists `text`, or "#" if there is none."""
    key = get_sort_key(text)
    letters = (
        letter for letter, letter_key in _get_letter_keys().items() if key.startswith(letter_key)
    )
    return next(letters, key[0]).upper() if key[0].isalpha() else "#"

"""Printable seed codes, and deterministic weighted sampling without replacement.

Printed sheets depend on this algorithm, so it must not change. Draw n of a sheet takes the SHA-256
of "code/sheet/n" modulo the remaining weight, as an offset into the remaining words in list order.
"""

import unicodedata
from hashlib import sha256
from os import urandom

from tinkerpress.errors import create_error
from tinkerpress.formatting import format_english_count

from .wordlist import Entry, WordList

# No 0 or O, 1 or I, 5 or S, 8 or B, 2 or Z, which look alike, and no vowels, which form words.
_CODE_ALPHABET = "34679CDFGHJKMNPRTWXY"
_MAX_CODE_LENGTH = 24


def _encode_code(data: bytes, length: int) -> str:
    """Return `data` as a code of `length` characters, with a hyphen in the middle."""
    value = int.from_bytes(data)
    base = len(_CODE_ALPHABET)
    letters = "".join(_CODE_ALPHABET[value // base**power % base] for power in range(length))
    return f"{letters[: length // 2]}-{letters[length // 2 :]}"


def generate_code() -> str:
    """Return a random code."""
    return _encode_code(urandom(16), 6)


def derive_code(seed: str) -> str:
    """Return `seed` normalized or, if it is too long or unusual to retype, a hash of it."""
    code = unicodedata.normalize("NFC", " ".join(seed.split()))
    if 0 < len(code) <= _MAX_CODE_LENGTH and code.isprintable() and max(code) < "\u0180":
        return code
    return _encode_code(sha256(code.casefold().encode(errors="backslashreplace")).digest(), 12)


def check_idea_count(words: WordList, idea_count: int) -> None:
    """Raise an error if `words` has fewer than `idea_count` words."""
    if idea_count > len(words.words):
        raise create_error(
            f"You asked for {idea_count} Ideas, but the list has only "
            f"{format_english_count(len(words.words), 'word')}.",
            "Ask for fewer, or add words.",
        )


class WordSampler:
    """A sampler of `words` whose draws are determined by `seed`."""

    def __init__(self, words: WordList, seed: str) -> None:
        self.words = words
        self._key = derive_code(seed).casefold()
        # A Fenwick tree of weights, so that each draw takes logarithmic time.
        self._tree_size = 1 << len(words.words).bit_length()
        highs = [0, *(entry.high for entry in words.entries)]
        highs += [words.total_weight] * (self._tree_size - len(highs))
        self._tree = [highs[n] - highs[n & (n - 1)] for n in range(self._tree_size)]

    def draw(self, sheet: int, idea_count: int) -> list[Entry]:
        """Return `idea_count` distinct entries for sheet number `sheet`."""
        check_idea_count(self.words, idea_count)
        drawn_weights: dict[int, int] = {}
        remaining_weight, drawn = self.words.total_weight, []
        for n in range(idea_count):
            digest = sha256(f"{self._key}/{sheet}/{n}".encode()).digest()
            roll = int.from_bytes(digest) % remaining_weight
            index, step, ancestors = 0, self._tree_size >> 1, []
            while step:
                node = index + step
                weight = self._tree[node] - drawn_weights.get(node, 0)
                if weight <= roll:
                    index, roll = node, roll - weight
                else:
                    ancestors.append(node)
                step >>= 1
            entry = self.words.entries[index]
            for node in ancestors:
                drawn_weights[node] = drawn_weights.get(node, 0) + entry.word.weight
            remaining_weight -= entry.word.weight
            drawn.append(entry)
        return drawn

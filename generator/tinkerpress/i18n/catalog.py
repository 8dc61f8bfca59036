"""A compiled catalog: one language's messages and number symbols, and a campaign's terms."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
lazy from gettext import c2py

PLACEHOLDER = re.compile(r"\{(\w+)\}")
# In a message, a tag stands for one piece of the source's inline markup, such as a link.
TAG = re.compile(r"</?[a-z]+\d*/?>")
# Separates a translated Markdown heading from its English text, from which its id is made.
ENGLISH_HEADING_SEPARATOR = "\N{INVISIBLE SEPARATOR}"


def make_message_key(message: str, context: str | None = None) -> str:
    """Return the key of `message` in a catalog. The separator is that of gettext's MO files."""
    return f"{context}\x04{message}" if context else message


class Catalog:
    """`messages` has the plural forms of each translation, by `make_message_key`.

    `digest` identifies all of the other arguments, for cache keys.
    """

    def __init__(
        self,
        digest: str = "",
        language: str = "en",
        messages: Mapping[str, Sequence[str]] | None = None,
        plural_rule: str = "n != 1",
        group_symbol: str = ",",
        decimal_symbol: str = ".",
        terms: Mapping[str, str] | None = None,
    ) -> None:
        self.digest, self.language, self.messages = digest, language, messages or {}
        self.group_symbol, self.decimal_symbol = group_symbol, decimal_symbol
        self._plural_rule, self.terms = plural_rule, terms or {}

    def get_text(self, message: str, context: str | None = None) -> str:
        """Return the translation of `message`, or `message` itself if there is none."""
        return self.messages.get(make_message_key(message, context), (message,))[0]

    @cached_property
    def get_plural_index(self) -> Callable[[int], int]:
        """The function from a count to the index of its plural form."""
        function: Callable[[int], int] = c2py(self._plural_rule)
        return function

    def get_plural_text(self, singular: str, plural: str, formatted_count: str) -> str:
        """Return the form that agrees with `formatted_count`. A fraction takes the form of 2."""
        if not (forms := self.messages.get(singular)):
            return singular if formatted_count == "1" else plural
        digits = formatted_count.replace(self.group_symbol, "").lstrip("−")
        index = self.get_plural_index(int(digits) if digits.isdecimal() else 2)
        return forms[min(index, len(forms) - 1)]

    @cached_property
    def _replacements(self) -> dict[str, str]:
        """The new name of each term, by its English and its translated name in lower case."""
        return {
            name.lower(): replacement
            for term, replacement in self.terms.items()
            for name in (self.get_text(term), term)
        }

    @cached_property
    def term_pattern(self) -> re.Pattern[str]:
        """Matches a renamed term, with any English article before it. A plural s may follow."""
        names = "|".join(map(re.escape, sorted(self._replacements, key=len, reverse=True)))
        return re.compile(rf"(?<!\w)(?P<article>an? )?(?P<term>{names})(?=s?(?!\w))", re.IGNORECASE)

    def rename(self, text: str) -> str:
        """Return the built-in `text` with the campaign's terms in place of the standard ones."""
        return self.term_pattern.sub(self._replace_term, text) if self.terms else text

    def _replace_term(self, match: re.Match[str]) -> str:
        article = match["article"] or ""
        replacement = self._replacements.get(match["term"].lower(), match["term"])
        if match["term"][0].isupper():
            replacement = replacement[0].upper() + replacement[1:]
        elif self.language == "en" and replacement.istitle():
            replacement = replacement.lower()
        if article and self.language == "en":
            article = article[0] + ("n " if replacement[0].lower() in "aeiou" else " ")
        return article + replacement


ENGLISH = Catalog()

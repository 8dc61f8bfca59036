"""The object that applies a campaign's policy and records what it withheld."""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from .model import Classification, Finding, LabelKind, Location, Policy, RedactedText, Source
lazy from . import lexicon
lazy from .inline import redact_text
lazy from .labels import (
    classify_label,
    clean_label,
    has_visibility_word,
    is_no,
    is_yes,
    normalize_label,
)

# Every inline marker contains one of these, so most words and cells need no scan.
_MARKER_SYNTAX = re.compile(r"[%<>{|(\[:：#*_–—]|-[-\s]")  # noqa: RUF001


class Redactor:
    """Classifies the text of one `source`, and records each secret and each ambiguous label.

    A reader omits whatever is withheld. It still classifies the labels inside ambiguous content,
    so that one error can list every question.
    """

    def __init__(self, source: Source, policy: Policy | None = None) -> None:
        self.source = source
        self.policy = policy or Policy()
        self._hidden_keys = {normalize_label(label) for label in self.policy.hide}
        self._shown_keys = {normalize_label(label) for label in self.policy.show}
        # A dictionary, so that reading a file twice does not count its findings twice.
        self._findings: dict[Finding, Classification] = {}

    def __repr__(self) -> str:
        # The cache key of a campaign's PDFs includes this, so it must not hold a memory address.
        return f"Redactor({self.source}, {self.policy})"

    @property
    def withheld(self) -> list[Finding]:
        return [item for item, kind in self._findings.items() if kind is Classification.SECRET]

    @property
    def ambiguous(self) -> list[Finding]:
        return [item for item, kind in self._findings.items() if kind is Classification.AMBIGUOUS]

    def is_hidden(self, label: str) -> bool:
        """Return whether `label` is in the policy's `hide` list."""
        return bool(self._hidden_keys) and normalize_label(label) in self._hidden_keys

    def _apply_policy(self, default: Classification, finding: Finding) -> Classification:
        """Return the classification of `finding`, and record it unless it is public.

        `show` cannot override an explicit marker: showing a column named "GM" must not publish
        every "(GM: ...)".
        """
        if default is Classification.SECRET or self.is_hidden(finding.label):
            result = Classification.SECRET
        elif default.is_withheld and normalize_label(finding.label) not in self._shown_keys:
            result = Classification.AMBIGUOUS
        else:
            return Classification.PUBLIC
        self._findings[finding] = result
        return result

    def classify(self, label: str, kind: LabelKind, location: Location) -> Classification:
        """Classify and record the `label` at `location`."""
        shown_label = label if kind is LabelKind.FILE_NAME else clean_label(label)
        return self._apply_policy(classify_label(label, kind), Finding(kind, shown_label, location))

    def classify_uncertain(
        self, label: str, description: str, location: Location
    ) -> Classification:
        """Classify and record a `label` that is ambiguous unless the policy names it.

        `description` says what it labels, as in "a row".
        """
        finding = Finding(description, clean_label(label), location)
        return self._apply_policy(Classification.AMBIGUOUS, finding)

    def classify_property(
        self, key: str, values: Sequence[str], location: Location
    ) -> Classification:
        """Classify and record a page by its front-matter property `key`, which has `values`."""
        name = normalize_label(key)
        results = set()
        if name in lexicon.TAG_PROPERTIES:
            for value in values:
                words = [word for word in re.split(r"[,\s]+", value) if word]
                is_phrase = classify_label(value, LabelKind.TAG) is Classification.SECRET
                for tag in [value] if is_phrase else words:
                    results.add(self.classify(tag.lstrip("#"), LabelKind.PROPERTY, location))
            return min(results, key=lambda result: result.value, default=Classification.PUBLIC)
        words = [word for value in values for word in (value, *re.findall(r"\w+", value))]
        if any(map(is_no, words)) and has_visibility_word(key):
            is_explicit = name in lexicon.PUBLISH_PROPERTIES
            default = Classification.SECRET if is_explicit else Classification.AMBIGUOUS
            return self._apply_policy(default, Finding(LabelKind.PROPERTY, key, location))
        if any(map(is_yes, words)) or (name == "draft" and not all(map(is_no, words))):
            return self.classify(key, LabelKind.PROPERTY, location)
        return Classification.PUBLIC

    def record_withheld(self, description: str, location: Location, label: str = "") -> None:
        """Record something that the reader withheld by its own rule, such as "a hidden row"."""
        self._findings[Finding(description, clean_label(label), location)] = Classification.SECRET

    def may_redact(self, text: str) -> bool:
        """Return False if `redact` is sure to keep all of `text`, so that it needs no location."""
        return bool(_MARKER_SYNTAX.search(text))

    def redact(
        self,
        text: str,
        location: Location,
        *,
        enclosed_only: bool = False,
        is_dialogue: bool = False,
    ) -> RedactedText:
        """Remove and record the secret and ambiguous parts of `text`, which starts at `location`.

        With `enclosed_only`, only markers that have a closer apply, so `text` can be a whole
        file. With `is_dialogue`, a bare "GM:" may introduce speech and is ambiguous.
        """
        if not self.may_redact(text):
            return RedactedText(text)
        return redact_text(self, text, location, enclosed_only, is_dialogue)


class Redactors(NamedTuple):
    """A campaign's redactor for each source, in the order of `Source`."""

    settings: Redactor
    words: Redactor
    prompts: Redactor
    inventions: Redactor
    pages: Redactor

    @classmethod
    def from_policy(cls, policy: Policy | None = None) -> Redactors:
        return cls(*(Redactor(source, policy) for source in Source))

    def list_withheld(self, sources: Container[Source] = Source) -> list[Finding]:
        """Return the secrets found so far in `sources`."""
        return [
            item for redactor in self if redactor.source in sources for item in redactor.withheld
        ]

    def list_ambiguous(self, sources: Container[Source] = Source) -> list[Finding]:
        """Return the ambiguous labels found so far in `sources`."""
        return [
            item for redactor in self if redactor.source in sources for item in redactor.ambiguous
        ]

"""Classification and removal of the GM's secrets, for every source of user text.

Each reader is given a `Redactor`. docs/secrets.md lists the markers.
"""

from .model import Classification, Finding, LabelKind, Location, Policy, RedactedText, Source, Span
from .redactor import Redactor, Redactors
lazy from .labels import has_sensitive_word, has_visibility_word, is_marker, is_no, is_yes

__all__ = [
    "Classification",
    "Finding",
    "LabelKind",
    "Location",
    "Policy",
    "RedactedText",
    "Redactor",
    "Redactors",
    "Source",
    "Span",
    "has_sensitive_word",
    "has_visibility_word",
    "is_marker",
    "is_no",
    "is_yes",
]

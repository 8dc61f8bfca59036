"""The role of each column of an inventions table, from its heading and `[columns]`."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
lazy from difflib import get_close_matches

from tinkerpress.redaction import LabelKind
from tinkerpress.redaction.labels import is_explicit

# The built-in headings. Each is also the role of its column.
PUBLIC_FIELDS = (
    *("name", "system", "inventor", "does", "features", "drawbacks", "stats"),
    *("uses", "price", "ideas", "picture"),
)
FIELDS = (*PUBLIC_FIELDS, "secret", "hidden")
# Several columns can have one of these roles, and their cells are joined.
MULTILINE_FIELDS = ("does", "features", "drawbacks", "stats", "ideas", "secret")
# A column with one of these headings is read, but players see it only if `[columns]` names it.
PROGRESS_FIELDS = ("status", "spent", "days", "failed attempts", "points")
# The roles of a column that keeps its own heading. An unknown column is private too.
PUBLIC, PRIVATE, UNKNOWN = "public", "private", ""
ROLES = (*FIELDS, *PROGRESS_FIELDS, PUBLIC, PRIVATE)
PUBLIC_ROLES = (*PUBLIC_FIELDS, *PROGRESS_FIELDS, PUBLIC)

_PRIVATE_HEADING = re.compile(r"(secret|hidden)s?\W*(\(.*\))?")
_NAME_ALIAS = re.compile(r"(name of )?(magic )?(item|invention|gadget|device)([ _-]?name)?")
# These only choose the line to suggest. They never publish a column.
_SYNONYMS = {
    "does": r"(.*\.)?(desc|description|effects?|entries|text|function)(\.value|\.content)?",
    "price": "cost|value",
    "uses": "charges",
    "inventor": "maker|creator",
}


def normalize_heading(heading: str) -> str:
    """Return the key by which headings are compared."""
    return " ".join(heading.lower().split()).strip(" :*?")


def get_builtin_role(heading: str) -> str:
    """Return the one of FIELDS that `heading` names, or UNKNOWN."""
    key = normalize_heading(heading)
    # Only the two fields that withhold text are matched loosely.
    if match := _PRIVATE_HEADING.fullmatch(key):
        return match[1]
    return key if key in FIELDS else UNKNOWN


def get_progress_field(heading: str, role: str) -> str:
    """Return the one of PROGRESS_FIELDS that a column with `heading` and `role` holds, or ""."""
    if role in PROGRESS_FIELDS:
        return role
    key = normalize_heading(re.sub(r"[_-]", " ", heading))
    return key if key in PROGRESS_FIELDS and role not in FIELDS else ""


def is_secret_heading(heading: str) -> bool:
    """Return whether `heading` is an explicit marker, which no setting can make public."""
    return get_builtin_role(heading) == "secret" or is_explicit(heading, LabelKind.COLUMN_HEADING)


def format_setting(heading: str, role: str) -> str:
    """Return the line of `[columns]` that gives the column `heading` a `role`."""
    key = " ".join(heading.split())
    is_bare = re.fullmatch(r"[A-Za-z0-9_-]+", key)
    return f'{key if is_bare else json.dumps(key, ensure_ascii=False)} = "{role}"'


def suggest_settings(headings: Iterable[str], used_roles: Iterable[str]) -> list[str]:
    """Return a `[columns]` line that would publish each of `headings`."""
    free_fields = set(PUBLIC_FIELDS).difference(used_roles) - {"picture"}
    lines = []
    for heading in headings:
        key = normalize_heading(heading)
        matches = [field for field, pattern in _SYNONYMS.items() if re.fullmatch(pattern, key)]
        if key not in PROGRESS_FIELDS:
            matches += get_close_matches(key, free_fields, 1, 0.8)
        role = next((field for field in matches if field in free_fields), PUBLIC)
        free_fields.discard(role)
        lines.append(format_setting(heading, role))
    return lines


class ColumnResolver:
    """Maps headings to roles. `settings` has the role for each heading in `[columns]`."""

    def __init__(self, settings: Mapping[str, str]) -> None:
        self._roles = {normalize_heading(heading): role for heading, role in settings.items()}

    @property
    def has_settings(self) -> bool:
        return bool(self._roles)

    def get_role(self, heading: str, with_aliases: bool = False) -> str:
        """Return the role of `heading`. With `with_aliases`, "Item Name" is a name too."""
        key = normalize_heading(heading)
        role = self._roles.get(key) or get_builtin_role(key)
        return role or ("name" if with_aliases and _NAME_ALIAS.fullmatch(key) else UNKNOWN)

    def get_roles(self, headings: Sequence[str]) -> list[str]:
        """Return the role of each of `headings`. An alias counts only if there is no Name."""
        with_aliases = "name" not in map(self.get_role, headings)
        return [self.get_role(heading, with_aliases) for heading in headings]

"""The parsed campaign.toml, which reports errors and redacts text at the line of a key."""

from collections.abc import Iterable
from pathlib import Path

from tinkerpress.engine.rules import Frozen, RuleConflict
from tinkerpress.errors import Diagnostic
from tinkerpress.formats.files import read_text
from tinkerpress.formats.toml import LineIndex, parse_toml
from tinkerpress.formatting import slugify
from tinkerpress.redaction import Location, Redactor
from tinkerpress.systems import BUILTIN_SYSTEMS

from .overrides import KeyPath, apply_overrides, iterate_settings, normalize_key
from .settings import Settings

COLUMNS_KEY, INVENTORS_KEY, PROMPTS_KEY = "columns", "inventors", "prompts"
TERMS_KEY = "terms"
_MAX_MEGABYTES = 1
# The settings whose text players see.
_PUBLISHED_KEYS = ("title", "currency", "seed", "house_rules")


class ConfigFile:
    """The campaign.toml at `path`. Errors in its values are appended to `diagnostics`."""

    def __init__(self, path: Path, diagnostics: list[Diagnostic]) -> None:
        self.path, self._diagnostics = path, diagnostics
        self.text = read_text(path, _MAX_MEGABYTES)
        self.values = parse_toml(path, self.text)
        self._line_index = LineIndex(self.text, normalize_key)
        self.registry = BUILTIN_SYSTEMS
        # The custom systems whose files have errors. Their tables are skipped.
        self.invalid_ids: set[str] = set()

    def _list_known_paths(self) -> list[KeyPath]:
        """Return the path of every setting. It loads every system, so only errors call it."""
        settings = [*iterate_settings(Settings())]
        for system in self.registry.values():
            settings += iterate_settings(system.standard_rules, (system.id,))
        return [
            (COLUMNS_KEY,),
            (INVENTORS_KEY,),
            (PROMPTS_KEY,),
            (TERMS_KEY,),
            *(path for path, _, _ in settings),
        ]

    def find_values(self, name: str) -> dict[str, object]:
        """Return the top-level values whose key is any spelling of `name`, by that spelling."""
        return {key: value for key, value in self.values.items() if slugify(key) == name}

    def list_entries(self, name: str, max_count: int, hint: str) -> list[tuple[str, object]]:
        """Return the entries of the table `name`. `hint` applies if its value is not a table."""
        entries: list[tuple[str, object]] = []
        for table in self.find_values(name).values():
            if isinstance(table, dict):
                entries += table.items()
            else:
                self.report_error((name,), f"{name} is a heading, not a setting or a list.", hint)
        if len(entries) > max_count:
            message = f"[{name}] has {len(entries):,} entries, which is over {max_count:,}."
            self.report_error((name,), message, "Remove some.")
            return []
        return entries

    def get_location(self, path: KeyPath) -> Location:
        return Location(self.path, self._line_index.find_line(path))

    def create_diagnostic(self, path: KeyPath, message: str, hint: str) -> Diagnostic:
        return Diagnostic(message, hint, str(self.path), self._line_index.find_line(path))

    def report_error(self, path: KeyPath, message: str, hint: str) -> None:
        self._diagnostics.append(self.create_diagnostic(path, message, hint))

    def report_conflicts(self, table: str, conflicts: Iterable[RuleConflict]) -> None:
        """Report each of `conflicts` in `table` at one of its keys that the file sets."""
        for keys, message in conflicts:
            paths = ((table, *key.split(".")) for key in keys)
            path = max(paths, key=self._line_index.find_depth)
            self.report_error(path, f"In [{table}]: {message}", "Change one of them.")

    def apply_overrides[T: Frozen](
        self, defaults: T, values: dict[str, object], path: KeyPath
    ) -> T:
        """Return `defaults`, the table at `path`, with each valid entry of `values`."""
        return apply_overrides(defaults, values, path, self.report_error, self._list_known_paths)

    def redact_values(
        self, values: dict[str, object], path: KeyPath, redactor: Redactor
    ) -> dict[str, object]:
        """Return the table `values`, which is at `path`, without the secrets in published text.

        A string that is entirely withheld is omitted, so that its default applies.
        """

        def redact_value(value: object, value_path: KeyPath) -> object | None:
            if not isinstance(value, str):
                return value
            public, removed, _ = redactor.redact(value, self.get_location(value_path))
            return None if removed and not public.strip() else public

        redacted = dict(values)
        for key, value in values.items():
            if normalize_key(key) not in _PUBLISHED_KEYS:
                continue
            if isinstance(value, list):
                items = [redact_value(item, (*path, key, str(i))) for i, item in enumerate(value)]
                redacted[key] = [item for item in items if item is not None]
            else:
                redacted[key] = redact_value(value, (*path, key))
        return {key: value for key, value in redacted.items() if value is not None}

"""The base class of systems whose data and templates ship with the program."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import msgspec

from tinkerpress.engine.content import (
    About,
    Diagram,
    RuleName,
    Scenario,
    get_content_path,
    read_content_text,
)
from tinkerpress.engine.content_text import load_translated_toml
from tinkerpress.engine.rules import Frozen, Rules
from tinkerpress.engine.system import System
from tinkerpress.i18n import cache_by_language, gettext

_SCENARIO_FILE = "first-evening.toml"


class BuiltinSystem[R: Rules, I: Frozen, F: Frozen](System[R, I, F]):
    """A system with a directory named `id` in both the content and the templates package."""

    rules_type: type[R]
    has_templated_text = True

    @cache_by_language
    def _load_toml[T](self, file_name: str, result_type: type[T]) -> T:
        return msgspec.convert(load_translated_toml(self.id, file_name), result_type)

    @cached_property
    def standard_rules(self) -> R:
        return self._load_toml("rules.toml", self.rules_type)

    @property
    def about(self) -> About:
        return self._load_toml("about.toml", About)

    @property
    def diagrams(self) -> Mapping[str, Diagram]:
        return self._load_toml("diagrams.toml", dict[str, Diagram])

    @property
    def content_digest(self) -> bytes:
        return self.id.encode()

    @cached_property
    def form_mappings(self) -> Mapping[str, Any]:
        return self._load_toml("returned.toml", dict[str, Any])

    @property
    def rule_names(self) -> Mapping[str, RuleName]:
        return self._load_toml("rule-names.toml", dict[str, RuleName])

    @property
    def figure_names(self) -> Mapping[str, str]:
        return self._load_toml("figure-names.toml", dict[str, str])

    @property
    def scenario(self) -> Scenario | None:
        exists = get_content_path(self.id, _SCENARIO_FILE).is_file()
        return self._load_toml(_SCENARIO_FILE, Scenario) if exists else None

    def translate_label(self, label: str) -> str:
        return gettext(label)

    def has_prose(self, name: str) -> bool:
        return get_content_path(self.id, f"{name}.md").is_file()

    def read_prose(self, name: str) -> str:
        return read_content_text(self.id, f"{name}.md")

    def read_stored_table(self, table_id: str) -> str:
        return read_content_text(self.id, "tables", f"{table_id}.csv")

    def get_template_path(self, part: str) -> str:
        if part == "drawing.svg":
            return f"drawings/systems/{self.id}.svg"
        return f"systems/{self.id}/{part}"

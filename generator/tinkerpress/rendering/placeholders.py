"""Placeholders in a campaign's pages. They are looked up, and never run as a template."""

import re
from functools import cache

from tinkerpress import formatting
from tinkerpress.campaign import Campaign
from tinkerpress.campaign.overrides import iterate_settings, normalize_key
from tinkerpress.engine.rules import Rules
from tinkerpress.errors import Diagnostic, UserError, create_error, suggest_choice

_PLACEHOLDER = re.compile(r"\{\{ *(?:title|([\w-]+)\.([\w.-]+)(?: *\| *(\w+))?) *\}\}")
_FORMATS = ("money", "signed")


def _format_rule(rules: Rules, key: str, format_name: str | None) -> str:
    """Return the rule `key` as text, in the format `format_name`. Raise a UserError if unknown."""
    values = {".".join(keys): value for keys, value, _ in iterate_settings(rules)}
    if (value := values.get(normalize_key(key))) is None:
        raise create_error("is not a rule", suggest_choice(key, values))
    if format_name not in (None, *_FORMATS):
        raise create_error("has an unknown format", suggest_choice(format_name or "", _FORMATS))
    if isinstance(value, tuple):
        text = ", ".join(map(str, value))
    elif isinstance(value, bool | str):
        return rules.format_rule(normalize_key(key))
    elif format_name == "money":
        text = rules.format_amount(value)
    else:
        text = formatting.format_signed(value) if format_name else formatting.format_number(value)
    return rules.add_dagger(text, normalize_key(key))


class PlaceholderFiller:
    """Fills the placeholders of the page in `file`. On a page of `system`, "rules" names it."""

    def __init__(self, campaign: Campaign, system: str | None, file: str) -> None:
        self._campaign, self._file = campaign, file
        self._systems = {normalize_key(name): name for name in campaign.registry}
        self._systems |= {"rules": system} if system else {}
        self._get_cached_value = cache(self._get_value)
        self.problems: list[Diagnostic] = []

    def _get_value(self, name: str | None, key: str, format_name: str | None) -> str:
        if not name:
            return self._campaign.settings.title
        if normalize_key(name) not in self._systems:
            raise create_error("names no system", suggest_choice(name, self._systems))
        return _format_rule(
            self._campaign.get_rules(self._systems[normalize_key(name)]), key, format_name
        )

    def fill_text(self, text: str, first_line: int) -> str:
        """Return `text` with its placeholders filled. Invalid ones are added to `diagnostics`."""
        line, offset = first_line, 0

        def get_replacement(match: re.Match[str]) -> str:
            nonlocal line, offset
            line, offset = line + text.count("\n", offset, match.start()), match.start()
            try:
                value = self._get_cached_value(*match.groups())
            except UserError as error:
                message, hint, *_ = error.diagnostics[0]
                self.problems.append(Diagnostic(f"{match[0]} {message}.", hint, self._file, line))
                return ""
            return formatting.escape_markdown(" ".join(value.splitlines()))

        return _PLACEHOLDER.sub(get_replacement, text)

"""Reading of `[inventors]` in campaign.toml. Saved options are validated as typed ones are."""

import json
from collections.abc import Callable

from tinkerpress.engine.rules import Rules
from tinkerpress.engine.system import OptionConflictError
from tinkerpress.errors import suggest_choice
from tinkerpress.formatting import slugify
from tinkerpress.redaction import Redactor
from tinkerpress.systems import BUILTIN_SYSTEMS

from .config_file import INVENTORS_KEY, ConfigFile
from .overrides import KeyPath, format_value, normalize_key, normalize_whitespace
from .party import Inventor, has_job, normalize_name

_MAX_INVENTOR_COUNT = 1000
_MAX_NAME_LENGTH = 200


def _format_header(name: str = "Ada Vane") -> str:
    """Return an example of the table header for the inventor `name`."""
    return f"[inventors.{json.dumps(name, ensure_ascii=False)}.{next(iter(BUILTIN_SYSTEMS))}]"


def read_inventors(
    config: ConfigFile, get_rules: Callable[[str], Rules], redactor: Redactor
) -> tuple[Inventor, ...]:
    """Return the inventors in `config`, validated against each system's rules."""
    inventors: dict[str, Inventor] = {}
    hint = f"Give each one a heading such as {_format_header()}, in single brackets."
    for raw_name, tables in config.list_entries(INVENTORS_KEY, _MAX_INVENTOR_COUNT, hint):
        path = (INVENTORS_KEY, raw_name)
        public_name, removed, _ = redactor.redact(raw_name, config.get_location(path))
        name = normalize_whitespace(public_name)
        if removed and not name:
            continue
        if not 0 < len(name) <= _MAX_NAME_LENGTH:
            message = f"An inventor's name has 1 to {_MAX_NAME_LENGTH} characters."
            config.report_error(path, message, f"This one has {len(name)}: change it.")
        elif normalize_name(name) in inventors:
            message = f"{name} is saved twice, in different spellings."
            config.report_error(path, message, "Use one spelling.")
        elif not isinstance(tables, dict):
            hint = f"Put it under a heading such as {_format_header()}."
            config.report_error(path, f"{name} is a setting with no inventor or system.", hint)
        else:
            systems = _InventorReader(config, name).read_systems(tables, path, get_rules)
            inventors[normalize_name(name)] = Inventor(name, systems)
    return tuple(inventors.values())


class _InventorReader:
    """Reads the tables of the inventor `name`."""

    def __init__(self, config: ConfigFile, name: str) -> None:
        self._config, self._name = config, name

    def _report_error(self, path: KeyPath, message: str, hint: str) -> None:
        self._config.report_error(path, f"{self._name}: {message}", hint)

    def read_systems(
        self, tables: dict[str, object], path: KeyPath, get_rules: Callable[[str], Rules]
    ) -> dict[str, dict[str, object]]:
        """Return the options in `tables`, which is at `path`, by system."""
        systems: dict[str, dict[str, object]] = {}
        for key, values in tables.items():
            system, system_path = slugify(key), (*path, key)
            if not isinstance(values, dict):
                header = _format_header(self._name)
                hint = f"Put their numbers under a heading that names one, such as {header}."
                self._report_error(system_path, f"{key} is not under a system.", hint)
            elif system in self._config.invalid_ids:
                continue
            elif system not in self._config.registry:
                hint = suggest_choice(system, self._config.registry)
                if any(slugify(inner_key) in self._config.registry for inner_key in values):
                    header = _format_header(f"{self._name}. {key}")
                    hint = f"A name with a dot goes in quotes, as in {header}."
                self._report_error(system_path, f'"{key}" is not a system.', hint)
            elif system in systems:
                message = f"{system} is set twice, in different spellings."
                self._report_error(system_path, message, "Join the two.")
            else:
                systems[system] = self._read_options(system, values, system_path)
                if len(systems[system]) == len(values):
                    self._report_conflict(system, get_rules(system), systems[system], system_path)
        return systems

    def _read_options(
        self, system: str, values: dict[str, object], path: KeyPath
    ) -> dict[str, object]:
        """Return the valid options in `values`, by the name of the forecast input's field."""
        options = {option.key: option for option in self._config.registry[system].options.values()}
        saved: dict[str, object] = {}
        for raw_key, value in values.items():
            key_path, key = (*path, raw_key), normalize_key(raw_key).lstrip("_")
            if key in ("rules", "variants", "house_rules"):
                hint = f"Set {'variants' if key == 'rules' else key} under [{system}]."
                self._report_error(key_path, f"{raw_key} is the same for the whole campaign.", hint)
            elif key not in options:
                message = f"{raw_key} is not an option of {system}."
                self._report_error(key_path, message, suggest_choice(key, options))
            elif (option := options[key]).field in saved:
                message = f"{key} is set twice, in different spellings."
                self._report_error(key_path, message, "Remove one.")
            else:
                try:
                    saved[option.field] = option.parse_value(value)
                except ValueError:
                    hint = f"It must be {option.expected}. {key}: {option.help}"
                    self._report_error(key_path, f"{key} cannot be {format_value(value)}.", hint)
        return saved

    def _report_conflict(
        self, system: str, rules: Rules, saved: dict[str, object], path: KeyPath
    ) -> None:
        """Report an error if the `saved` options contradict each other or the `rules`."""
        definition = self._config.registry[system]
        support, options = definition.inventors, definition.options
        if support.validate_input is None:
            return
        # Options that will be typed later get values that cannot cause a conflict.
        values: dict[str, object] = {
            field: int(option.maximum or 0) for field, option in options.items() if option.required
        }
        values |= saved
        if not has_job(definition, saved):
            values |= next(iter(support.build_sample_jobs(rules).values()))
        try:
            support.validate_input(rules, definition.build_input(values))
        except OptionConflictError as conflict:
            message, hint = conflict.format_messages(
                {field: option.key for field, option in options.items()}
            )
            keys = [options[field].key for field in conflict.fields if field in saved]
            self._report_error((*path, *keys[:1]), message, hint)

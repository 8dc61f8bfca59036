"""Loading of the custom systems whose files are named in `systems`."""

from collections.abc import Iterable
from pathlib import PurePath

from tinkerpress.errors import Diagnostic, collect_diagnostics
from tinkerpress.formatting import slugify
from tinkerpress.redaction import Redactor
from tinkerpress.systems import BUILTIN_LOADERS, BUILTIN_SYSTEMS, SystemRegistry
lazy from tinkerpress.engine.system import AnySystem
lazy from tinkerpress.systems.custom.system import CustomSystem

from .settings import Settings
lazy from .config_file import COLUMNS_KEY, INVENTORS_KEY, PROMPTS_KEY, ConfigFile
lazy from .referenced_files import find_referenced_file

_MAX_SYSTEM_COUNT, _MAX_ID_LENGTH = 20, 60
# The site's shared pages and directories. A system's id names a directory beside them.
RESERVED_SITE_NAMES = (
    *("index", "all-rules", "compare", "credits", "downloads", "gallery", "gallery-by-system"),
    *("glossary", "house-rules", "party", "prompts", "roller", "words"),
    *("inventions", "tables", "fonts", "pdf", "pictures", "cards"),
)


def is_system_file(name: str) -> bool:
    """Return whether `name`, an entry of `systems`, is a file name."""
    return name.strip().lower().endswith(".toml")


def get_system_id(name: str) -> str:
    """Return the id for `name`, an entry of `systems`."""
    return slugify(PurePath(name.replace("\\", "/")).stem if is_system_file(name) else name)


def _find_id_conflict(system_id: str, other_ids: list[str]) -> str:
    """Return what already has the name `system_id`, or "" if it is free."""
    if system_id in BUILTIN_SYSTEMS:
        return "a built-in system"
    if system_id in other_ids:
        return "another custom system"
    if system_id in RESERVED_SITE_NAMES:
        return "a page or directory of the site"
    keys = (*Settings.__struct_fields__, COLUMNS_KEY, INVENTORS_KEY, PROMPTS_KEY, "campaign")
    return "campaign.toml or one of its settings" if system_id in keys else ""


def register_custom_systems(
    config: ConfigFile,
    redactor: Redactor,
    prompt_names: Iterable[str],
    diagnostics: list[Diagnostic],
) -> None:
    """Add each valid custom system to `config.registry`, and the rest to `config.invalid_ids`."""
    systems: dict[str, AnySystem] = {}
    value = next(iter(config.find_values("systems").values()), [])
    for index, name in enumerate(value if isinstance(value, list) else [value]):
        if not (isinstance(name, str) and is_system_file(name)):
            continue
        key_path, system_id = ("systems", str(index)), get_system_id(name)
        hint = "Rename the file: its name is the system's id."
        if len(systems) == _MAX_SYSTEM_COUNT:
            message = f"There are more than {_MAX_SYSTEM_COUNT} custom systems, which is the limit."
            config.report_error(key_path, message, "Remove some.")
        elif not 0 < len(system_id) <= _MAX_ID_LENGTH:
            message = f'In systems, "{name[:80]}" needs 1 to {_MAX_ID_LENGTH} letters or digits.'
            config.report_error(key_path, message, hint)
        elif conflict := _find_id_conflict(system_id, list(systems)):
            message = f'In systems, the id of "{name}" is already the name of {conflict}.'
            config.report_error(key_path, message, hint)
            continue
        elif path := find_referenced_file(config, name.strip(), key_path):
            with collect_diagnostics(diagnostics):
                systems[system_id] = CustomSystem(path, redactor, [*map(slugify, prompt_names)])
        if system_id not in systems:
            config.invalid_ids.add(system_id)
    if systems:
        config.registry = SystemRegistry(BUILTIN_LOADERS, systems)

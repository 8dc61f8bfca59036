"""Resolution of the file names in campaign.toml. The files are read when they are needed."""

import os
from pathlib import Path
lazy from difflib import get_close_matches

from tinkerpress.errors import UserError
from tinkerpress.formats.files import require_path_within
from tinkerpress.redaction import Classification, LabelKind, Redactor

from .config_file import PROMPTS_KEY, ConfigFile
from .overrides import KeyPath, normalize_key, normalize_whitespace

_MAX_TABLE_COUNT = 100
_MAX_TABLE_NAME_LENGTH = 80
_MAX_FILE_NAME_LENGTH = 200
_MAX_SUGGESTION_CANDIDATES = 50
_FILE_KINDS = {
    "systems": "system file",
    "translations": "catalog",
    "words": "word list",
    "inventions": "file or folder",
    PROMPTS_KEY: "prompt table",
}
_PROMPT_EXAMPLE = 'Write it like: Drawbacks = "drawbacks.txt"'


def _suggest_file(directory: Path, path: Path, name: str) -> str:
    """Return the hint for the missing file `name`, at `path` in the campaign `directory`."""
    parent = path.parent if name and path.parent.is_dir() else directory
    names = sorted(Path(os.path.relpath(other, directory)).as_posix() for other in parent.iterdir())
    candidates = [other for other in names if not other.startswith(".")]
    # Suffixes are ignored, or any two .txt files would seem alike.
    stems = {
        other.partition(".")[0].lower(): other for other in candidates[:_MAX_SUGGESTION_CANDIDATES]
    }
    if matches := get_close_matches(name.partition(".")[0].lower(), stems, n=1, cutoff=0.7):
        return f"Did you mean {stems[matches[0]]}?"
    return "Save it in the campaign's folder, or correct its name here."


def find_referenced_file(config: ConfigFile, name: str, key_path: KeyPath) -> Path | None:
    """Return the file `name`, the value at `key_path`, or None after reporting an error."""
    directory = config.path.parent
    try:
        path = require_path_within(directory, directory / name.replace("\\", "/"))
    except UserError:
        message = f'In {key_path[0]}, "{name}" is outside the campaign\'s folder.'
        config.report_error(key_path, message, "Copy the file into it.")
        return None
    if name and path.exists():
        return path
    message = f'There is no {_FILE_KINDS[key_path[0]]} "{name}".'
    config.report_error(key_path, message, _suggest_file(directory, path, name))
    return None


def find_invention_files(config: ConfigFile, names: tuple[str, ...]) -> tuple[Path, ...]:
    """Return the distinct files and directories that `names`, the `inventions` setting, lists."""
    paths = (
        find_referenced_file(config, name, ("inventions", str(index)))
        for index, name in enumerate(names)
    )
    return tuple(dict.fromkeys(filter(None, paths)))


def find_prompt_files(
    config: ConfigFile, redactor: Redactor
) -> tuple[dict[str, Path], tuple[Path, ...]]:
    """Return the files of the public tables under `[prompts]` by name, and of the secret tables.

    A table with an ambiguous name is with the public ones, so that the error that blocks it
    also lists the labels inside it.
    """
    public_files: dict[str, Path] = {}
    secret_files = []
    hint = f"Start with [prompts]. {_PROMPT_EXAMPLE}"
    for raw_name, file_name in config.list_entries(PROMPTS_KEY, _MAX_TABLE_COUNT, hint):
        name, key_path = normalize_whitespace(raw_name), (PROMPTS_KEY, raw_name)
        if normalize_key(name) in ("inventions", "words"):
            hint = "It belongs at the top, above the first [heading]. Name a table something else."
            config.report_error(key_path, f"{name} is a setting, and is under [prompts].", hint)
        elif not 0 < len(name) <= _MAX_TABLE_NAME_LENGTH:
            message = f"A table's name has 1 to {_MAX_TABLE_NAME_LENGTH} characters."
            config.report_error(key_path, message, f"This one has {len(name)}: change it.")
        elif not isinstance(file_name, str) or len(file_name) > _MAX_FILE_NAME_LENGTH:
            message = f"The table {name} must be the name of a file, in quotes."
            config.report_error(key_path, message, _PROMPT_EXAMPLE)
        elif path := find_referenced_file(config, file_name, key_path):
            location = config.get_location(key_path)
            name = redactor.redact(name, location, enclosed_only=True).public
            if name and not _is_secret_table(name, redactor, config, key_path):
                name = redactor.redact(name, location).public or name
                if normalize_key(name) in map(normalize_key, public_files):
                    message = f"{name} is set twice, in different spellings."
                    config.report_error(key_path, message, "Remove one.")
                public_files[name] = path
            else:
                secret_files.append(path)
    return public_files, tuple(secret_files)


def _is_secret_table(name: str, redactor: Redactor, config: ConfigFile, key_path: KeyPath) -> bool:
    location = config.get_location(key_path)
    if redactor.classify(name, LabelKind.TABLE_NAME, location) is Classification.SECRET:
        return True
    public, _, spans = redactor.redact(name, location)
    return not public and spans[0].classification is Classification.SECRET

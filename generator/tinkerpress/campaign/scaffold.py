"""Creation of a new campaign from the starter files."""

import json
import os
import re
from collections.abc import Iterable
from functools import partial
from itertools import groupby
from pathlib import Path

from tinkerpress.engine.content import read_content_text
from tinkerpress.errors import Diagnostic, UserError, create_error
from tinkerpress.i18n import get_catalog
from tinkerpress.output import write_directory
from tinkerpress.systems import BUILTIN_SYSTEMS
from tinkerpress.words.wordlist import load_builtin_word_list

from . import CONFIG_FILE_NAME, starter_text

# These never replace anything, because a GM may have a spreadsheet or pages before a campaign.
_OPTIONAL_FILES = (
    "inventions.csv",
    "backers.txt",
    "pages/_about-pages.txt",
    "returned-sheets/_about-sheets.txt",
)
_MAX_TITLE_LENGTH = 80
_LANGUAGE_EXAMPLE = re.compile(r"^# language = .*", re.MULTILINE)
_PUBLIC_COLUMN = re.compile(r'^\w+ = "public"', re.MULTILINE)


def read_starter(name: str) -> str:
    """Return the starter file `name` in the active language."""
    translate = partial(get_catalog().get_text, context=starter_text.CONTEXT)
    return starter_text.read_starter(name, translate)


def _render_config(directory: Path, systems: list[str]) -> str:
    title = directory.resolve().name[:_MAX_TITLE_LENGTH].strip() or "Our campaign"
    text = read_content_text("starter", CONFIG_FILE_NAME).replace(
        '["SYSTEMS"]', json.dumps(systems or list(BUILTIN_SYSTEMS))
    )
    if (language := get_catalog().language) != "en":
        text = _LANGUAGE_EXAMPLE.sub(f"language = {json.dumps(language)}", text)
    return text.replace('"TITLE"', json.dumps(title, ensure_ascii=False))


def _render_word_list() -> str:
    return read_starter("words.txt") + "".join(
        f"\n[{category}]\n" + "".join(f"{word.text}\n" for word in words)
        for category, words in groupby(load_builtin_word_list().words, lambda word: word.category)
    )


def _read_starters(names: Iterable[str]) -> dict[str, str]:
    """Return the text of each starter system in `names`, by file name."""
    return {f"{name}.toml": read_starter(f"systems/{name}.toml") for name in names}


def _write_new_files(directory: Path, texts: dict[str, str], force: bool) -> list[Path]:
    """Write `texts` by file name, and return the paths. Replace a file only if `force`."""
    paths = [directory / name for name in texts]
    if not force and (existing := list(filter(os.path.lexists, paths))):
        hint = "Nothing was changed. Choose another folder, or add --force to replace it."
        raise UserError(*(Diagnostic("This exists already.", hint, str(path)) for path in existing))
    files = {name: text.encode(errors="replace") for name, text in texts.items()}
    write_directory(directory, files, force=force)
    return paths


def add_starters(directory: Path, starters: Iterable[str], force: bool) -> list[Path]:
    """Copy the starter systems into the existing campaign in `directory`, and return the paths."""
    return _write_new_files(directory, _read_starters(starters), force)


def create_campaign(directory: Path, force: bool, starters: Iterable[str] = ()) -> list[Path]:
    """Write a new campaign in `directory`, and return the paths.

    It plays the `starters`, or else the built-in systems. An existing
    campaign is replaced only if `force`.
    """
    if os.path.lexists(directory / CONFIG_FILE_NAME) and not force:
        hint = "Nothing was changed. Go on editing it, or give another name to start a second."
        raise create_error("This campaign exists already.", hint, directory)
    systems = _read_starters(starters)
    config = _render_config(directory, list(systems))
    texts = {CONFIG_FILE_NAME: config, "words.txt": _render_word_list(), **systems}
    for name in _OPTIONAL_FILES:
        if not os.path.lexists(directory / name.partition("/")[0]):
            texts[name] = read_starter(name.rpartition("/")[2])
    if "inventions.csv" not in texts:
        # The GM's own spreadsheet may have these columns, and they may be private.
        texts[CONFIG_FILE_NAME] = _PUBLIC_COLUMN.sub(r"# \g<0>", texts[CONFIG_FILE_NAME])
    return _write_new_files(directory, texts, force)

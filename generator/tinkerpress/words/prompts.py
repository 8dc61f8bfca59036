"""The GM's prompt tables: the built-in ones and those of a campaign."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from tinkerpress.engine.content_text import load_translated_toml
from tinkerpress.errors import Diagnostic, UserError, collect_diagnostics
from tinkerpress.formatting import make_unique_name, slugify
from tinkerpress.i18n import cache_by_language
from tinkerpress.redaction import Redactor

from .wordlist import Word, WordList
lazy from .reading import load_word_list


class PromptTable(NamedTuple):
    # A key of prompts.toml, or the slug of a key under [prompts] in campaign.toml.
    id: str
    title: str
    word_list: WordList
    # False if the entries come from the campaign, even under a built-in id.
    is_builtin: bool


@cache_by_language
def _load_builtin_tables() -> dict[str, PromptTable]:
    tables = {}
    for table_id, table in load_translated_toml("prompts.toml").items():
        word_list = WordList(table["title"], tuple(map(Word, table["entries"])))
        tables[table_id] = PromptTable(table_id, table["title"], word_list, is_builtin=True)
    return tables


def load_prompt_tables(paths: Mapping[str, Path], redactor: Redactor) -> dict[str, PromptTable]:
    """Return every table by id, in display order. Raise one error that holds all faults.

    `paths` maps each key under [prompts] to its file. A key whose slug is a built-in id or title
    replaces that table's entries, and any other key adds a table.
    """
    builtin_tables = _load_builtin_tables()
    tables = dict(builtin_tables)
    builtin_ids = {slugify(table.title): table.id for table in builtin_tables.values()}
    diagnostics: list[Diagnostic] = []
    for key, path in paths.items():
        table_id, title = slugify(key), key
        table_id = builtin_ids.get(table_id, table_id)
        if table_id in builtin_tables:
            title = builtin_tables[table_id].title
        else:
            table_id = make_unique_name(table_id, tables)  # "Omens?" and "Omens!" share a slug
        with collect_diagnostics(diagnostics):
            word_list = load_word_list(path, redactor)
            tables[table_id] = PromptTable(table_id, title, word_list, is_builtin=False)
    if diagnostics:
        raise UserError(*diagnostics)
    return tables

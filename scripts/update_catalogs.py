"""Merge the current messages into the built-in catalogs.

Usage: python scripts/update_catalogs.py [LANGUAGE...]

A LANGUAGE that has no catalog gets an empty one. A reworded message keeps its old translation,
marked as fuzzy. Entries for removed messages are deleted.
"""

import sys

from tinkerpress.campaign.language import list_builtin_languages, read_po_files
from tinkerpress.engine.content import get_content_path
from tinkerpress.i18n.po_export import format_po_file
from tinkerpress.i18n.po_files import PoFile, list_forms, parse_locale, parse_po_file
from tinkerpress.rendering.messages import extract_messages


def update_catalogs(languages: list[str]) -> None:
    sources = list(extract_messages())
    for language in languages:
        locale = parse_locale(language)
        translations = [parse_po_file(file, locale) for file in read_po_files(language, None)]
        path = get_content_path("locales", f"{language}.po")
        text = format_po_file(sources, locale, translations, keep_obsolete=False)
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
        messages = [each for each in parse_po_file(PoFile(path, text), locale) if each.id]
        missing_count = sum(not all(list_forms(each.string)) for each in messages)
        fuzzy_count = sum(each.fuzzy for each in messages)
        print(f"{path}: {len(messages)} messages, {missing_count} missing, {fuzzy_count} fuzzy")


if __name__ == "__main__":
    update_catalogs(sys.argv[1:] or list_builtin_languages()[1:])

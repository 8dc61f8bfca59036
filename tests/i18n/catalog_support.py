"""Helpers that write a campaign with its own catalog."""

import json

from support import write_test_file


def format_entry(message, *translations, context=None):
    """Return a PO entry. `message` is a string, or a singular and a plural."""

    def quote(text):
        return json.dumps(text, ensure_ascii=False)

    lines = [f"msgctxt {quote(context)}"] if context else []
    if isinstance(message, str):
        lines += [f"msgid {quote(message)}", f"msgstr {quote(translations[0])}"]
    else:
        lines += [f"msgid {quote(message[0])}", f"msgid_plural {quote(message[1])}"]
        lines += [f"msgstr[{index}] {quote(text)}" for index, text in enumerate(translations)]
    return "\n".join(lines) + "\n\n"


def write_translated_campaign(entries, language="it", settings="", directory="."):
    """Write a campaign in `language`, whose catalog my.po has the text `entries`."""
    write_test_file(f"{directory}/my.po", entries)
    config = f'language = "{language}"\ntranslations = "my.po"\n{settings}'
    write_test_file(f"{directory}/campaign.toml", config)

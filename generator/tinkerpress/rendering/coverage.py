"""Report how much of the built-in text a campaign's catalog and terms cover."""

from pathlib import Path

import msgspec

from tinkerpress.campaign import CONFIG_FILE_NAME, Campaign
from tinkerpress.errors import Diagnostic
from tinkerpress.i18n.catalog import Catalog
lazy from tinkerpress import cache
lazy from tinkerpress.rendering.messages import extract_messages


def _load_source_messages() -> dict[str, str]:
    """Return the English text of each message, by its key. Extraction takes a second."""

    def extract() -> bytes:
        return msgspec.msgpack.encode(
            {message.key: message.forms[-1] for _, message in extract_messages()}
        )

    data = cache.get_or_compute(cache.create_key(cache.PROGRAM_DIRECTORIES, "messages"), extract)
    return msgspec.msgpack.decode(data, type=dict[str, str])


def describe_coverage(catalog: Catalog) -> str:
    """Return a sentence that says how many messages `catalog` translates."""
    keys = _load_source_messages().keys()
    count = len(keys & catalog.messages.keys())
    fallback = " The others are shown in English." if count < len(keys) else ""
    return (
        f"Language {catalog.language}: {count:,} of {len(keys):,} messages are translated "
        f"({100 * count // len(keys)}%).{fallback}"
    )


def find_unused_terms(campaign: Campaign, catalog: Catalog) -> list[Diagnostic]:
    """Return a remark for each term of `catalog` that no built-in text has."""
    if not catalog.terms:
        return []
    messages = _load_source_messages().items()
    text = "\n".join(catalog.messages.get(key, (english,))[-1] for key, english in messages)
    path = str(Path(campaign.directory or "", CONFIG_FILE_NAME))
    return [
        Diagnostic(f'The term "{term}" is in no built-in text.', "Spell it as the rules do.", path)
        for term in catalog.terms
        if not Catalog(messages=catalog.messages, terms={term: term}).term_pattern.search(text)
    ]

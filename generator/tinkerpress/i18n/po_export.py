"""Write a PO file of the source messages, merged with existing translations."""

import io
import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from babel import Locale
from babel.messages.catalog import Catalog as PoCatalog
from babel.messages.catalog import Message
from babel.messages.pofile import write_po

from .po_files import list_forms

# The message's forms, its context and its notes for the translator.
type Source = tuple[Sequence[str], str | None, Sequence[str]]

_HEADER_COMMENT = "# The text of Tinkerpress. docs/translating.md explains how to translate it."
# Babel fills these headers with the current time or with dummy values.
_GENERATED_HEADER = re.compile(
    r'^"(POT-Creation-Date|PO-Revision-Date|Report-Msgid-Bugs-To|Last-Translator|Language-Team'
    r"|Generated-By): .*\n",
    re.MULTILINE,
)
# The search for similar messages is quadratic, so it is skipped for an unrelated catalog.
_MAX_SUGGESTION_COUNT = 500


def _copy_translation(old: Message, new: Message, plural_count: int) -> None:
    forms = [*list_forms(old.string), *[""] * plural_count]
    new.string = tuple(forms[:plural_count]) if new.pluralizable else forms[0]
    new.user_comments = old.user_comments
    new.flags = {"fuzzy"} if old.fuzzy or old.id != new.id else set()


def _suggest_translations(result: PoCatalog, obsolete: Sequence[Message]) -> None:
    """Give each untranslated message the translation of a similar `obsolete` one, as fuzzy."""
    candidates = {list_forms(message.id)[0]: message for message in obsolete}
    for message in result:
        if message.id and not any(list_forms(message.string)):
            for text in get_close_matches(list_forms(message.id)[0], candidates, 1, 0.75):
                _copy_translation(candidates[text], message, result.num_plurals)


def format_po_file(
    sources: Iterable[tuple[str, Source]],
    locale: Locale | None,
    translations: Sequence[PoCatalog] = (),
    keep_obsolete: bool = True,
) -> str:
    """Return a PO file of `sources`, each with its file name. Equal arguments give equal text.

    A message gets its last entry in `translations`. If `keep_obsolete`, an entry whose message
    no longer exists is kept as a comment.
    """
    result = PoCatalog(locale, None, _HEADER_COMMENT, "Tinkerpress", "1", fuzzy=False)
    for po_catalog in translations[-1:]:
        result.mime_headers = [("Plural-Forms", po_catalog.plural_forms)]
        result.header_comment = po_catalog.header_comment
    for location, (forms, context, comments) in sources:
        message_id = tuple(forms) if forms[1:] else forms[0]
        result.add(message_id, None, [(location, 0)], auto_comments=comments, context=context)
    obsolete = []
    for po_catalog in translations:
        for old in (*po_catalog.obsolete.values(), *po_catalog):
            if old.id and any(list_forms(old.string)):
                if new := result.get(old.id, old.context):
                    _copy_translation(old, new, result.num_plurals)
                else:
                    obsolete.append(old)
    if 0 < len(obsolete) <= _MAX_SUGGESTION_COUNT:
        _suggest_translations(result, obsolete)
    if keep_obsolete:
        result.obsolete = {(str(old.id), old.context or ""): old for old in obsolete}
    for message in (*result, *obsolete):
        # Babel guesses format flags from any % or {, and editors would then reject "50% of".
        message.flags &= {"fuzzy"}
    output = io.BytesIO()
    write_po(output, result, width=0, include_lineno=False)
    header, separator, body = output.getvalue().decode().partition("\n\n")
    return _GENERATED_HEADER.sub("", header + "\n") + separator[1:] + body

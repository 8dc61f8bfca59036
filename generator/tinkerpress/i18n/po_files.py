"""Read and validate gettext PO files, and compile them into a catalog."""

import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
lazy from gettext import c2py

import msgspec
lazy from babel import Locale, UnknownLocaleError
lazy from babel.messages.catalog import Catalog as PoCatalog
lazy from babel.messages.catalog import Message
lazy from babel.messages.pofile import PoFileError, read_po
lazy from babel.numbers import get_decimal_symbol, get_group_symbol

from tinkerpress import cache
from tinkerpress.errors import Diagnostic, UserError, create_error

from .catalog import PLACEHOLDER, TAG, Catalog, make_message_key

_MAX_TRANSLATION_LENGTH = 5000
_LANGUAGE_HEADER = re.compile(r'^"Language:.*\\n"', re.MULTILINE)
# The last two are markers in rendered text.
_CONTROL_CHARACTERS = re.compile(
    "[\x00-\x1f\N{INVISIBLE SEPARATOR}\N{OBJECT REPLACEMENT CHARACTER}]+"
)
_VOID_TAG = re.compile(r"<br\d*>|.*/>")


class PoFile(NamedTuple):
    path: Path
    text: str


def parse_locale(language: str) -> Locale:
    """Return the locale with the BCP 47 tag `language`, or raise an error if there is none."""
    try:
        return Locale.parse(language.replace("_", "-"), sep="-")
    except ValueError, UnknownLocaleError:
        hint = 'Use a code such as "de", "es" or "pt-BR".'
        raise create_error(f'"{language}" is not a language code.', hint) from None


def parse_po_file(file: PoFile, locale: Locale | None = None) -> PoCatalog:
    """Return the messages of `file`, or raise an error that names the invalid line."""
    hint = 'Each entry is msgid "English" followed by msgstr "translation". Poedit can repair it.'
    # The default plural rule must be that of `locale`, even if the header's language is empty.
    text = _LANGUAGE_HEADER.sub('""', file.text)
    try:
        return read_po(io.StringIO(text, newline=None), locale, abort_invalid=True)
    except PoFileError as error:
        message = f"This line cannot be read: {error.line.strip()[:60]}"
        if "num_plurals" in str(error):
            message = "This entry has more plural forms than the language has."
            hint = "Remove the last msgstr, or correct nplurals in the Plural-Forms line."
        raise create_error(message, hint, file.path, error.lineno + 1) from None
    except ValueError, IndexError, LookupError:
        raise create_error("This is not a gettext catalog.", hint, file.path) from None


def list_forms(text: str | Sequence[str] | None) -> list[str]:
    """Return the plural forms of a Babel message's id or string."""
    return [text] if isinstance(text, str) else list(text or [""])


def _are_nested(tags: list[str]) -> bool:
    open_tags: list[str] = []
    for tag in tags:
        if tag.startswith("</"):
            if not open_tags or open_tags.pop() != tag.replace("/", ""):
                return False
        elif not _VOID_TAG.fullmatch(tag):
            open_tags.append(tag)
    return not open_tags


def _list_translations(message: Message) -> list[str]:
    """Return the forms of `message`. A singular and a plural may stand for three or more."""
    forms = list_forms(message.string)
    return forms if any(forms[2:]) else forms[:2]


def _find_errors(message: Message) -> Iterator[tuple[str, str]]:
    """Yield a message and a hint for each way in which a translation does not fit its source."""
    source = list_forms(message.id)[-1]
    expected, tags = set(PLACEHOLDER.findall(source)), TAG.findall(source)
    names = ", ".join(f"{{{name}}}" for name in sorted(expected))
    hint = f"Use exactly these, untranslated: {names}." if names else "Remove the braces."
    forms = _list_translations(message)
    for number, translation in enumerate(forms, 1):
        actual = set(PLACEHOLDER.findall(translation))
        for name in sorted(actual - expected):
            yield f"The translation has the unknown placeholder {{{name}}}.", hint
        # Any form but the last, which is the general plural, may spell out its number.
        optional = {"count"} if number < len(forms) else set()
        for name in sorted(expected - actual - optional) if actual <= expected else ():
            yield f"The translation lacks the placeholder {{{name}}}.", hint
        # Any other tag is shown as text.
        kept_tags = [tag for tag in TAG.findall(translation) if tag in tags]
        if Counter(kept_tags) != Counter(tags) or not _are_nested(kept_tags):
            yield "The translation's tags differ from the English.", f"Keep {' '.join(tags)}."
        if len(translation) > _MAX_TRANSLATION_LENGTH:
            yield f"The translation is over {_MAX_TRANSLATION_LENGTH:,} characters.", "Shorten it."


def _read_messages(file: PoFile, po_catalog: PoCatalog) -> dict[str, list[str]]:
    """Return the forms of each finished translation, or raise one error for all invalid ones."""
    messages, diagnostics = {}, []
    for message in po_catalog:
        forms = _list_translations(message)
        if message.id and all(map(str.strip, forms)) and not message.fuzzy:
            key = make_message_key(list_forms(message.id)[0], message.context)
            messages[key] = [_CONTROL_CHARACTERS.sub(" ", form) for form in forms]
            diagnostics += [
                Diagnostic(text, hint, str(file.path), message.lineno)
                for text, hint in dict.fromkeys(_find_errors(message))
            ]
    if diagnostics:
        raise UserError(*diagnostics)
    return messages


def _validate_plural_rule(file: PoFile, po_catalog: PoCatalog) -> None:
    """Raise an error unless the rule gives the index of a form for each small count."""
    with suppress(ValueError, ArithmeticError):
        indexes = set(map(c2py(po_catalog.plural_expr), range(200)))
        if indexes <= set(range(po_catalog.num_plurals)):
            return
    hint = "Delete the Plural-Forms line to use the usual rule for the language."
    line = file.text.partition("Plural-Forms")[0].count("\n") + 1
    raise create_error(f'"{po_catalog.plural_forms}" is not valid.', hint, file.path, line)


def _compile_files(language: str, files: Sequence[PoFile]) -> bytes:
    """Return the encoded arguments of a Catalog. A later one of `files` overrides an earlier."""
    locale = parse_locale(language)
    messages: dict[str, list[str]] = {}
    plural_rule = "n != 1"
    for file in files:
        po_catalog = parse_po_file(file, locale)
        messages |= _read_messages(file, po_catalog)
        plural_rule = po_catalog.plural_expr
        _validate_plural_rule(file, po_catalog)
    # The fonts lack the narrow no-break space, which French uses between groups.
    group_symbol = get_group_symbol(locale).replace("\u202f", "\N{NO-BREAK SPACE}")
    tag = str(locale).replace("_", "-")
    return msgspec.msgpack.encode(
        (tag, messages, plural_rule, group_symbol, get_decimal_symbol(locale))
    )


def load_catalog(language: str, files: Sequence[PoFile], terms: Mapping[str, str]) -> Catalog:
    """Return the catalog of `language` from `files`. It is cached, as Babel is slow to start."""
    key = cache.create_key((Path(__file__).parent,), language, [file.text for file in files])
    data = cache.get_or_compute(key, lambda: _compile_files(language, files))
    tag, messages, plural_rule, group_symbol, decimal_symbol = msgspec.msgpack.decode(data)
    digest = cache.create_key((), key, terms)
    return Catalog(digest, tag, messages, plural_rule, group_symbol, decimal_symbol, terms)

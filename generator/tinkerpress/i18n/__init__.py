"""Translate the text that players read. docs/translating.md describes the catalogs.

One catalog is active at a time, and is set when a campaign is opened.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache, wraps
from typing import Any

lazy from tinkerpress.formatting import Amount, format_number

from .catalog import ENGLISH, PLACEHOLDER, Catalog

_active_catalog = ENGLISH


def get_catalog() -> Catalog:
    return _active_catalog


def activate_catalog(catalog: Catalog) -> None:
    """Make `catalog` the source of every translation from now on."""
    global _active_catalog
    _active_catalog = catalog


def cache_by_language[**P, R](function: Callable[P, R], max_size: int = 1024) -> Callable[P, R]:
    """Like `lru_cache`, for a `function` whose result holds translated text."""
    call_cached: Any = lru_cache(max_size)(
        lambda digest, *args, **kwargs: function(*args, **kwargs)
    )

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        result: R = call_cached(_active_catalog.digest, *args, **kwargs)
        return result

    vars(call)["cache_clear"] = call_cached.cache_clear
    return call


def fill_placeholders(
    message: str, values: Mapping[str, object], escape: Callable[[object], str] = str
) -> str:
    """Return `message` with its terms renamed and each {name} replaced by its entry in `values`.

    `escape` converts each value and each piece of literal text.
    """
    return "".join(
        escape(values.get(part, f"{{{part}}}") if index % 2 else _active_catalog.rename(part))
        for index, part in enumerate(PLACEHOLDER.split(message))
    )


def substitute_values(translated: str, /, **values: object) -> str:
    """Return the already `translated` text with `values` in its placeholders."""
    return PLACEHOLDER.sub(lambda match: str(values.get(match[1], match[0])), translated)


def gettext(message: str, /, **values: object) -> str:
    """Return `message` in the active language, with `values` in its placeholders."""
    if _active_catalog is ENGLISH and not values:
        return message
    return fill_placeholders(_active_catalog.get_text(message), values)


def pgettext(context: str, message: str, /, **values: object) -> str:
    """Like `gettext`, for a `message` whose translation depends on `context`."""
    return fill_placeholders(_active_catalog.get_text(message, context), values)


def ngettext(singular: str, plural: str, count: Amount, /, **values: object) -> str:
    """Like `gettext`, in the plural form for `count`, which also fills {count}."""
    text = format_number(count)
    return fill_placeholders(
        _active_catalog.get_plural_text(singular, plural, text), {"count": text, **values}
    )


def create_alternation(items: str) -> str:
    """Return a regular expression that matches any one of the comma-separated `items`."""
    return "|".join(re.escape(item.strip()) for item in items.split(",") if item.strip()) or "(?!)"


def gettext_noop(message: str) -> str:
    """Mark the constant `message` for extraction. Pass it to `gettext` where it is shown."""
    return message

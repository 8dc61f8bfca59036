"""The Jinja environments: one for markup, one for Markdown and one for plain text."""

import re
from collections.abc import Callable
from pathlib import Path

from jinja2 import (
    Environment,
    FileSystemLoader,
    FunctionLoader,
    MemcachedBytecodeCache,
    StrictUndefined,
    Template,
    pass_context,
)
from jinja2.ext import Extension
from jinja2.runtime import Context
from markupsafe import Markup, escape

from tinkerpress import cache, formatting, i18n
from tinkerpress.i18n.catalog import ENGLISH
lazy from tinkerpress.i18n.segments import Syntax, translate_template

from .assets import TEMPLATE_DIRECTORY
lazy from . import user_markdown


@pass_context
def _format_money(context: Context, amount: formatting.Amount) -> str:
    """Return `amount` in the currency of the template's `rules`."""
    return formatting.format_money(amount, context["rules"].currency)


@pass_context
def _add_dagger(context: Context, text: object, *keys: str) -> str:
    """Return `text`, with a dagger if any rule named in `keys` is a house rule."""
    marked: str = context["rules"].add_dagger(text, *keys)
    return marked


def _collapse_lines(html: Markup) -> Markup:
    """Return `html`, which must have no preformatted text, on one line with no indentation."""
    return Markup(re.sub(r"[ \n]+", " ", html))


def _join_elements(html: Markup) -> Markup:
    """Return `html` without the whitespace between its tags."""
    return Markup(re.sub(r">[ \n]+<", "><", html))


_FILTERS: dict[str, Callable[..., str]] = {
    "join_elements": _join_elements,
    "collapse_lines": _collapse_lines,
    "dagger": _add_dagger,
    "money": _format_money,
    "number": formatting.format_number,
    "signed": formatting.format_signed,
    "percent": formatting.format_probability,
    "share": formatting.format_percentage,
    "counted": formatting.format_count,
    "days": formatting.format_days,
    "hours": formatting.format_hours,
    "span": formatting.format_range,
    "lowercase_label": formatting.lowercase_label,
    "listed": formatting.format_list,
    "slug": formatting.slugify,
    # The lambda defers the import of the Markdown parser until the filter is used.
    "user_markdown": lambda text: user_markdown.render_user_markdown(text),
    "tied": formatting.insert_no_break_spaces,
}


def _escape_markdown_value(value: object) -> str:
    return formatting.escape_markdown(str(value))


def _gettext(message: str, /, **values: object) -> str:
    """Like `i18n.gettext`, but any of `values` that is markup stays markup."""
    if any(isinstance(value, Markup) for value in values.values()):
        return Markup(i18n.fill_placeholders(i18n.get_catalog().get_text(message), values, escape))
    return i18n.gettext(message, **values)


_GLOBALS = {
    "zip": zip,
    "enumerate": enumerate,
    "_": _gettext,
    "ngettext": i18n.ngettext,
    "pgettext": i18n.pgettext,
    "format_dice": formatting.format_dice,
    "get_language": lambda: i18n.get_catalog().language,
}


class _BytecodeStore:
    """The disk cache as Jinja's cache client, so that a damaged entry fails its checksum."""

    def get(self, key: str) -> bytes:
        return cache.read_entry(key) or b""

    def set(self, key: str, value: bytes, timeout: int | None = None) -> None:
        cache.write_entry(key, value)


def get_syntax(template: str) -> Syntax | None:
    """Return the syntax of the literal text in the file `template`, or None if it has no text."""
    return "html" if template.endswith((".html", ".svg")) else None


def translate_source(source: str, syntax: Syntax | None) -> str:
    """Return the built-in template `source` in the active language."""
    catalog = i18n.get_catalog()
    return (
        translate_template(source, syntax, catalog) if syntax and catalog is not ENGLISH else source
    )


class _TranslationExtension(Extension):
    """Translates a template as it is compiled, so a cached template costs nothing extra."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        if filename:
            return translate_source(source, get_syntax(filename))
        return translate_source(source, "markdown") if self.environment.finalize else source


@i18n.cache_by_language
def get_environment(syntax: Syntax) -> Environment:
    """Return the environment for template files ("html"), or for Markdown or plain text."""
    # Compiled code depends on the options and the filters' signatures as well as on its source.
    dependencies = (Path(__file__), Path(formatting.__file__), Path(i18n.__file__).parent)
    prefix = cache.create_key(dependencies, syntax, i18n.get_catalog().digest)
    is_html = syntax == "html"
    environment = Environment(
        # With the second loader, a template's name is its source.
        loader=FileSystemLoader(TEMPLATE_DIRECTORY) if is_html else FunctionLoader(str),
        autoescape=is_html,
        finalize=_escape_markdown_value if syntax == "markdown" else None,
        extensions=[_TranslationExtension],
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=MemcachedBytecodeCache(_BytecodeStore(), prefix[:32]),
        optimized=False,
    )
    environment.filters |= _FILTERS
    environment.globals |= _GLOBALS
    return environment


def render_template(template: str, /, **context: object) -> str:
    """Render the template file `template` with `context`."""
    return get_environment("html").get_template(template).render(context)


def get_macro(template: str, name: str) -> Callable[..., str]:
    """Return the macro `name` of the file `template`, as a function."""
    function: Callable[..., str] = getattr(
        get_environment("html").get_template(template).module, name
    )
    return function


def compile_text(source: str, markdown: bool = False) -> Template:
    """Compile built-in text, never a user's. With `markdown`, values are escaped for Markdown."""
    return get_environment("markdown" if markdown else "plain").get_template(source)

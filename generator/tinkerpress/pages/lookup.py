"""Render a system's look-up, or get it from the cache: it is the slowest part of a site."""

from types import SimpleNamespace

import msgspec
from markupsafe import Markup

from tinkerpress.engine.system_cache import get_system_result
from tinkerpress.rendering.links import RenderContext
from tinkerpress.rendering.system_view import SystemView
from tinkerpress.rendering.templates import render_template


def _render_lookup(view: SystemView, page_context: RenderContext) -> tuple[str, dict[str, str]]:
    """Return the HTML of the look-up, and the URL of each link target that it uses."""
    urls: dict[str, str] = {}

    def get_url(target: str) -> str:
        return urls.setdefault(target, page_context.get_url(target))

    def render_href(target: str) -> Markup:
        get_url(target)
        return page_context.render_href(target)

    # The template gets no other variable, so that it cannot depend on what the cache key lacks.
    links = SimpleNamespace(get_url=get_url, render_href=render_href)
    template = view.system.get_template_path("lookup.html")
    return render_template(template, view=view, rules=view.rules, page_context=links), urls


def get_lookup_html(view: SystemView, page_context: RenderContext) -> Markup:
    """Return the look-up of `view`, for the page of `page_context`."""
    data = get_system_result(
        view.system,
        ("lookup.html", view.rules, page_context.page, page_context.opens_new_tab),
        lambda: msgspec.msgpack.encode(_render_lookup(view, page_context)),
    )
    html, urls = msgspec.msgpack.decode(data, type=tuple[str, dict[str, str]])
    # A campaign's own page can remove the heading that a link points to.
    if any(page_context.get_url(target) != url for target, url in urls.items()):
        html, _ = _render_lookup(view, page_context)
    return Markup(html)

"""Render validated Markdown tokens as HTML, in a render context."""

from collections.abc import Sequence

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict
from markupsafe import Markup, escape

from tinkerpress.i18n import gettext

from .links import RenderContext
from .markdown import MARKDOWN
from .templates import get_macro

Tokens = Sequence[Token]


class Renderer(RendererHTML):
    """markdown-it calls each method for the tokens of that type. `env` holds the context."""

    def heading_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        context: RenderContext = env["page_context"]
        meta = tokens[idx].meta
        heading = context.record_heading(meta["text"], meta["level"], meta["id"])
        opening, env["closing"] = f'<h{heading.level} id="{heading.id}">', f"</h{heading.level}>\n"
        if any(child.type == "link_open" for child in tokens[idx + 1].children or ()):
            return opening
        env["closing"] = "</a>" + env["closing"]
        return f'{opening}<a href="#{heading.id}">'

    def heading_close(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        return str(env["closing"])

    def link_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        link = tokens[idx]
        title = f' title="{escape(link.attrs["title"])}"' if "title" in link.attrs else ""
        return f"<a {env['page_context'].render_href(link.meta['target'])}{title}>"

    def image(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        tokens[idx].attrs["src"] = env["page_context"].get_image_url(tokens[idx].meta["target"])
        return super().image(tokens, idx, options, env)

    def table_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        label = escape(gettext("Table"))
        return f'<div class="scroll" tabindex="0" role="group" aria-label="{label}"><table>'

    def table_close(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        return "</table></div>\n"

    def figure(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        context: RenderContext = env["page_context"]
        meta = tokens[idx].meta
        view, key = meta["view"], meta["key"]
        if meta["kind"] == "table":
            figure = view.get_figure(key)
            figure = figure._replace(csv=figure.csv and context.get_url(figure.csv))
            caption = figure.table.title
        else:
            figure = view.diagrams[key]
            caption = figure.diagram.title
        name = context.record_figure(caption, meta["id"])
        html = str(get_macro("parts/figures.html", f"render_{meta['kind']}")(figure, name))
        if tokens[idx].info.strip() == "folded table" and not context.is_print:
            return f'<details class="fold"><summary>{escape(caption)}</summary>{html}</details>\n'
        return html

    def footnote_ref(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        number = tokens[idx].meta["id"] + 1
        return f"<sup><a {env['page_context'].render_href(f'#note.{number}')}>{number}</a></sup>"

    def footnote_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        name = env["page_context"].register_id(f"note.{tokens[idx].meta['id'] + 1}")
        return f'<li id="{name}">'


def render_tokens(tokens: Tokens, context: RenderContext) -> Markup:
    """Return `tokens` as HTML, with the URLs and ids that `context` assigns."""
    return Markup(Renderer().render(tokens, MARKDOWN.options, {"page_context": context}))

"""Render a short Markdown text from a user's settings, such as a custom system's step."""

from markdown_it import MarkdownIt
from markupsafe import Markup

# The text is set inside another document, on paper too, so it has no headings, links or images.
_PARSER = MarkdownIt("js-default").disable(["heading", "lheading", "code"])
for _token_type in ("link_open", "link_close"):
    _PARSER.add_render_rule(_token_type, lambda *arguments: "")
_PARSER.add_render_rule(
    "image",
    lambda renderer, tokens, index, options, env: renderer.renderInline(
        tokens[index].children or [], options, env
    ),
)


def render_user_markdown(text: str) -> Markup:
    """Return `text` as block HTML. Raw HTML is escaped, and a link or image becomes its text."""
    return Markup(_PARSER.render(text))

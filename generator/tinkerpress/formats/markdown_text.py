"""Convert Markdown to plain text, for a table cell or a label."""

lazy from markdown_it import MarkdownIt


def strip_markdown(source: str) -> str:
    """Return the text of `source` on one line, without its markup."""
    if not source:
        return ""
    blocks = (
        "".join(" " if token.type.endswith("break") else token.content for token in inline.children)
        for inline in MarkdownIt("js-default").parse(source)
        if inline.children
    )
    return " ".join(blocks)

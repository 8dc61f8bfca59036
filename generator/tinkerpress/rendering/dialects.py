"""Convert the Markdown of other editors to the syntax that the parser reads."""

import re
from textwrap import dedent

from tinkerpress.formats import obsidian
from tinkerpress.formats.source_text import SourceText, compile_outside_code

# Word processors put a no-break space after "#", where Markdown requires U+0020.
_UNICODE_SPACE = compile_outside_code(
    r"^(?P<marker> {0,3}(?:#{1,6}|[-*+]|\d+\.))[\xa0\u2000-\u200a\u202f\u3000]+"
)
# Markdown requires angle brackets around a link destination that contains a space.
_FILE_LINK = compile_outside_code(
    r"\]\((?P<name>(?:[^()<>\"\n]|\([^()<>\n]{0,50}\)){1,200}?"
    r"\.(?:png|jpe?g|webp|gif|svg|md|markdown)(?:#[^()<>\"\n]{0,200}?)?)"
    r"(?P<title> +\"[^\"\n]*\")?\)"
)
_FOUNDRY_MARKUP = compile_outside_code(
    r"@[a-z]+\[[^\]\n]{1,300}\]\{(?P<label>[^}\n]{0,300})\}"
    r"|\[\[/[a-z]+ (?P<dice>[^\]#\n]{1,100}+)[^\]\n]{0,200}+\]\](?:\{(?P<name>[^}\n]{0,300})\})?"
)
_WIKILINK = compile_outside_code(obsidian.WIKILINK.pattern)
_MKDOCS_ADMONITION = compile_outside_code(
    r"^(?:!!!|\?\?\?\+?) +(?P<kind>[\w-]+)(?P<title>.*)(?P<body>(?:\n+(?:    |\t).*)*)"
)
_CLASSES = r"(?:\"[^\"\n]*\"|[^\s{}\"])*"
_CONTAINER_START = re.compile(
    rf" *(?:\{{\{{(?P<classes>{_CLASSES})\s*|:::+ *(?P<kind>[\w{{]\S*)(?P<title>.*))"
)
_INLINE_BRACES = re.compile(r"\{\{[^{}]*\}\}")
_HOMEBREWERY_MARKUP = compile_outside_code(
    rf"^ *(?:\\(?:page|column)|\{{\{{{_CLASSES} *$)|\{{\{{(?:\w+[,:]|pageNumber|footnote)"
    r"|\A```metadata"
)
_HOMEBREWERY_LAYOUT = compile_outside_code(
    r"\\(?:page|column)(?:break)?\b(?: *\{[^{}\n]*\})?|^[> ]*+::? *$|</?(?:div|span)\b[^<>]*>"
    r"|(?s:<style\b.*?(?:</style>|\Z)|^```(?:metadata|css)\n.*?(?:^```|\Z))"
    r"|\{\{(?:pageNumber|footnote)\b[^{}\n]*\}\}"
    rf"|(?<!\{{)\{{(?=[\w#-]+[,:}}]){_CLASSES}\}}(?!\}})"
)
_HOMEBREWERY_SPAN = compile_outside_code(
    rf"\{{\{{(?!title\}})[a-z#][\w#-]*(?:[,:]{_CLASSES})?(?: (?P<text>[^{{}}\n]*))?\}}\}}"
)
# Homebrewery blocks that only affect the layout. Any other block becomes a callout.
_LAYOUT_BLOCKS = {"", "wide", "columnwrapper", "toc", "frontcover", "insidecover", "partcover"}
# The container plugin closes at the first marker that is as long as the opening one, so markers
# must shorten with depth. This length allows more levels than page_limits does.
_OUTER_MARKER_LENGTH = 70


def normalize_containers(source: SourceText) -> SourceText:
    """Return `source` with Homebrewery's "{{note" and Pandoc's ":::" as nested containers."""
    lines: list[str] = []
    line_numbers: list[int] = []
    # For each open block: the text that closes it, and the marker that replaces that text.
    open_blocks: list[tuple[str, str]] = []
    for number, line in zip(source.line_numbers, source.text.split("\n"), strict=True):
        if start := _CONTAINER_START.fullmatch(line):
            kind = start["kind"] or start["classes"]
            marker = ":" * max(3, _OUTER_MARKER_LENGTH - len(open_blocks))
            marker = "" if kind.lower() in _LAYOUT_BLOCKS else marker
            open_blocks.append((":::" if start["kind"] else "}}", marker))
            replacement = [marker and f"{marker} {kind}{start['title'] or ''}"]
        elif open_blocks and _INLINE_BRACES.sub("", line).rstrip().endswith(open_blocks[-1][0]):
            closer, marker = open_blocks.pop()
            replacement = [line.rstrip().removesuffix(closer).strip(" :"), marker]
        else:
            # Outside a container, Homebrewery reads a line of colons as vertical space.
            replacement = [] if re.fullmatch(":{3,} *", line) else [line]
        lines += replacement
        line_numbers += [number] * len(replacement)
    return SourceText("\n".join(lines), line_numbers)


def is_homebrewery(source: SourceText) -> bool:
    """Return whether `source` has markup that only Homebrewery uses."""
    return bool(source.find_matches(_HOMEBREWERY_MARKUP))


def strip_homebrewery_layout(source: SourceText) -> SourceText:
    """Return `source` without Homebrewery's page breaks, page numbers and styles."""
    source = source.delete_spans(match.span() for match in source.find_matches(_HOMEBREWERY_LAYOUT))
    return source.replace_matches(_HOMEBREWERY_SPAN, lambda match: match["text"] or "")


def _convert_admonition(match: re.Match[str]) -> str:
    title = match["title"].strip(' "')
    return f"> [!{match['kind']}] {title}" + dedent(match["body"]).replace("\n", "\n> ")


def normalize_syntax(source: SourceText) -> SourceText:
    """Return `source` with common typing errors and pasted markup converted to Markdown."""
    return (
        source.replace_matches(_UNICODE_SPACE, lambda match: f"{match['marker']} ")
        .replace_matches(_FILE_LINK, lambda m: f"](<{m['name'].strip()}>{m['title'] or ''})")
        .replace_matches(_FOUNDRY_MARKUP, lambda m: m["label"] or m["name"] or m["dice"] or "")
        .replace_matches(_WIKILINK, lambda match: obsidian.escape_wikilink_pipes(match[0]))
        .replace_matches(_MKDOCS_ADMONITION, _convert_admonition)
    )

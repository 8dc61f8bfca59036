"""The pass that finds HTML elements that are marked as secret or hidden."""

import re

from .labels import classify_label, is_explicit
from .model import Classification, LabelKind, Source
from .scan import Scan

_TAG = re.compile(
    r"""<(?P<slash>/?)(?P<name>[a-z][\w-]*+)(?P<attributes>[\s/](?:"[^"<]*+"|'[^'<]*+'|[^<>])*+)?>""",
    re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""([\w-]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|\S++))?""")
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_SUMMARY = re.compile(r"\s*+<summary[^<>]*+>(.{0,200}?)</summary>", re.IGNORECASE | re.DOTALL)
_VOID_ELEMENTS = {"img", "br", "hr", "input"}
_LINE_BREAK_ELEMENTS = {"br", "p", "div", "li", "td", "th", "tr", "section", "blockquote", "hr"}


def has_hidden_style(style: str) -> bool:
    """Return whether the CSS declarations `style` make an element invisible."""
    return bool(_HIDDEN_STYLE.search(style))


def _find_label(scan: Scan, tag: re.Match[str]) -> tuple[str, LabelKind] | None:
    """Return the label that withholds the element that `tag` opens, preferring an explicit one."""
    labels = [(tag["name"], LabelKind.HTML_CLASS)]
    for name, value in _ATTRIBUTE.findall(tag["attributes"] or ""):
        name = name.lower()
        if name == "hidden" or has_hidden_style(value):
            labels.append(("hidden", LabelKind.HTML_CLASS))
        elif name in ("class", "id") or name.startswith("data-") or tag["name"] == "section":
            labels.append((value.strip("\"'") or name, LabelKind.HTML_CLASS))
    if summary := _SUMMARY.match(scan.text, tag.end()):
        labels.append((summary[1], LabelKind.CALLOUT_TITLE))
    labels.sort(key=lambda item: not (is_explicit(*item) or scan.redactor.is_hidden(item[0])))
    for label, kind in labels:
        is_candidate = classify_label(label, kind).is_withheld or scan.redactor.is_hidden(label)
        if is_candidate and scan.classify(label, kind, tag.start()).is_withheld:
            return label, kind
    return None


def _classify_element(scan: Scan, tag: re.Match[str]) -> Classification:
    if label_match := _find_label(scan, tag):
        return scan.classify(*label_match, tag.start())
    # Release 1.2.0 withheld every <details> in a word list.
    if tag["name"].lower() == "details" and scan.redactor.source in (Source.WORDS, Source.PROMPTS):
        return scan.classify_uncertain("details", LabelKind.HTML_CLASS, tag.start())
    return Classification.PUBLIC


def find_html_elements(scan: Scan) -> None:
    """Remove the secret elements of `scan`, and mask other tags so that labels can cross them."""
    tags = list(_TAG.finditer(scan.text))
    end_offsets: dict[int, int] = {}
    open_offsets: dict[str, list[int]] = {}
    for tag in tags:
        name = tag["name"].lower()
        if name in _VOID_ELEMENTS:
            end_offsets[tag.start()] = tag.end()
        elif not tag["slash"]:
            open_offsets.setdefault(name, []).append(tag.start())
        elif open_offsets.get(name):
            end_offsets[open_offsets[name].pop()] = tag.end()
    offset = 0
    for tag in tags:
        if tag.start() < offset:
            continue
        end = end_offsets.get(tag.start())
        classification = Classification.PUBLIC if tag["slash"] else _classify_element(scan, tag)
        if classification is Classification.SECRET and end is None:
            label = " ".join(re.findall(r"[\w-]+", tag[0]))
            classification = scan.classify_uncertain(label, "an unclosed element", tag.start())
        if scan.remove(tag.start(), end, classification):
            offset = end or len(scan.text)
        else:
            scan.mask(*tag.span(), "\r" if tag["name"].lower() in _LINE_BREAK_ELEMENTS else "*")
    scan.finish_pass()

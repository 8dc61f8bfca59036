"""Reduce an SVG to its drawing: no scripts, external references, notes or hidden layers."""

import re
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from tinkerpress.errors import create_error
from tinkerpress.redaction.html_elements import has_hidden_style

_SVG_NAMESPACE, _XLINK_NAMESPACE = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"
_DRAWING_ELEMENTS = {
    *("svg", "g", "a", "switch", "defs", "symbol", "use", "style", "marker", "pattern", "mask"),
    *("path", "rect", "circle", "ellipse", "line", "polyline", "polygon", "clipPath", "filter"),
    *("text", "tspan", "textPath", "linearGradient", "radialGradient", "stop"),
}
_IMAGE_ELEMENTS = {"image", "feImage"}
_EXTERNAL_REFERENCE = re.compile(r"url\((?!\s*['\"]?#)|@import|image-set|src\(|\\", re.IGNORECASE)
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_MAX_ELEMENT_COUNT = 200_000


def _copy_drawing(element: Element) -> Element | None:
    """Return a copy of what `element` draws, or None. Raise ValueError if it loads a resource."""
    name = element.tag.removeprefix(f"{{{_SVG_NAMESPACE}}}")
    style = ";".join(f"{key}:{value}" for key, value in element.items())
    if has_hidden_style(style):
        return None
    if name in _IMAGE_ELEMENTS:
        raise ValueError
    if name not in _DRAWING_ELEMENTS and not re.fullmatch("fe[A-Z][A-Za-z]+", name):
        return None
    copy = Element("g" if name == "a" else name)
    for key, value in element.items():
        if key in ("href", f"{{{_XLINK_NAMESPACE}}}href"):
            if value.startswith("#") and name != "a":
                copy.set("href", value)
        elif not key.lower().startswith(("{", "on", "data-", "aria-", "content")):
            copy.set(key, value)
    copy.text = (
        _CSS_COMMENT.sub("", "".join(element.itertext())) if name == "style" else element.text
    )
    if _EXTERNAL_REFERENCE.search(
        " ".join([*copy.attrib.values(), copy.text or "" if name == "style" else ""])
    ):
        raise ValueError
    for child in element if name != "style" else ():
        if (kept := _copy_drawing(child)) is not None:
            kept.tail = child.tail
            copy.append(kept)
    return copy


def _count_elements(root: Element) -> int:
    """Return the number of elements that `root` draws, expanding each <use>."""
    by_id = {f"#{element.get('id')}": element for element in root.iter()}
    counts: dict[Element, int] = {}

    def count_subtree(element: Element) -> int:
        if element not in counts:
            used = by_id.get(element.get("href", "")) if element.tag == "use" else None
            counts[element] = (
                1 + sum(map(count_subtree, element)) + (0 if used is None else count_subtree(used))
            )
        return counts[element]

    return count_subtree(root)


def sanitize_svg(data: bytes, path: Path) -> bytes:
    """Return only the drawing of the SVG `data`, which was read from `path`."""
    hint = "Export it as a PNG."
    try:
        root = ElementTree.fromstring(data)
    except ElementTree.ParseError, ValueError, LookupError:
        raise create_error("This file is not a complete SVG image.", hint, path) from None
    try:
        drawing = _copy_drawing(root)
        if drawing is None or drawing.tag != "svg":
            raise create_error("This SVG has no drawing in it.", hint, path)
        if _count_elements(drawing) > _MAX_ELEMENT_COUNT:
            raise create_error(f"This SVG has over {_MAX_ELEMENT_COUNT:,} shapes.", hint, path)
        drawing.set("xmlns", _SVG_NAMESPACE)
        return ElementTree.tostring(drawing, encoding="unicode").encode()
    except ValueError:
        raise create_error(
            "This SVG contains or loads another image or a font.", hint, path
        ) from None
    except RecursionError:
        raise create_error("This SVG is nested too deeply.", hint, path) from None

"""Shortcuts through WeasyPrint's style computation. The results are identical to its own."""

from typing import Any

from cssselect2 import compiler, parser
from weasyprint.css import ComputedStyle
from weasyprint.css.computed_values import PHYSICAL_FUNCTIONS
from weasyprint.css.properties import INHERITED, INITIAL_NOT_COMPUTED, INITIAL_VALUES

# WeasyPrint derives these from other properties, even where no rule sets them.
_DERIVED_PREFIXES = ("text_decoration_", "page", "position", "float")
_PLAIN_PROPERTIES = {
    name for name in INITIAL_VALUES if not name.startswith(_DERIVED_PREFIXES)
} - INITIAL_NOT_COMPUTED
# For each plain property, the logical one that also sets it, by direction.
_LOGICAL_NAMES = {
    name: {convert(block="ttb", inline=direction) for direction in ("ltr", "rtl")}
    for name, convert in PHYSICAL_FUNCTIONS.items()
}
_DECLARING_NAMES = {name: {name, *_LOGICAL_NAMES.get(name, ())} for name in _PLAIN_PROPERTIES}

_compute_property, _compile_node = ComputedStyle.__missing__, compiler._compile_node


def _get_property(style: Any, name: str) -> Any:
    """Replace `ComputedStyle.__missing__`. Most properties have no declaration to compute."""
    names = _DECLARING_NAMES.get(name)
    if not names or style.is_root_element or not style.cascaded.keys().isdisjoint(names):
        return _compute_property(style, name)
    value = style[name] = style.parent_style[name] if name in INHERITED else INITIAL_VALUES[name]
    return value


def _compile_selector(selector: Any) -> str:
    """Replace `_compile_node`. In `.terms p:nth-of-type(2)`, test for `.terms` first.

    Otherwise every paragraph of a document counts its siblings, which takes quadratic time.
    """
    source: str = _compile_node(selector)
    if isinstance(selector, parser.CombinedSelector) and "-of-type" in repr(selector.right):
        any_element = parser.CompoundSelector([])
        context = parser.CombinedSelector(selector.left, selector.combinator, any_element)
        return f"({_compile_node(context)}) and ({source})"
    return source


def install_style_shortcuts() -> None:
    """Replace WeasyPrint's functions with the faster ones."""
    ComputedStyle.__missing__ = _get_property
    compiler._compile_node = _compile_selector

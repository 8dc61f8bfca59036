"""The patent drawings: one for each form word, a few for anything else, and one for each system."""

from markupsafe import Markup

from tinkerpress.i18n import cache_by_language
lazy from tinkerpress.engine.system import AnySystem

from .assets import TEMPLATE_DIRECTORY
from .templates import translate_source


@cache_by_language
def _read_svg(path: str) -> Markup:
    return Markup(translate_source((TEMPLATE_DIRECTORY / path).read_text(encoding="utf-8"), "html"))


def get_drawing_svg(drawing: str) -> Markup:
    """Return the SVG of `drawing`, which has a 10:7 aspect ratio and uses currentColor."""
    return _read_svg(f"drawings/forms/{drawing}.svg")


def get_system_svg(system: AnySystem) -> Markup:
    """Return the SVG of a system's large drawing, which has a 20:13 aspect ratio."""
    return _read_svg(system.get_template_path("drawing.svg"))

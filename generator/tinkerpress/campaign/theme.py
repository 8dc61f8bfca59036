"""The site's colours, adjusted so that any choice stays readable."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from tinkerpress.engine.rules import Frozen, RuleConflict

Colour = Annotated[str, Meta(pattern="^#([0-9a-fA-F]{3}){1,2}$", title="colour")]
# WCAG 2, level AA.
_MIN_TEXT_CONTRAST, _MIN_GRAPHIC_CONTRAST = 4.5, 3


def _parse_colour(colour: str) -> bytes:
    """Return the red, green and blue of a `colour` such as "#9a3016" or "#fff"."""
    digits = colour[1:]
    return bytes.fromhex(digits if len(digits) == 6 else "".join(digit * 2 for digit in digits))


def _compute_luminance(colour: str) -> float:
    """Return the WCAG relative luminance of `colour`."""
    channels = (value / 255 for value in _parse_colour(colour))
    red, green, blue = (
        channel / 12.92 if channel <= 0.04045 else ((channel + 0.055) / 1.055) ** 2.4
        for channel in channels
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def compute_contrast(*colours: str) -> float:
    """Return the WCAG contrast ratio of two `colours`, from 1 to 21."""
    darker, lighter = sorted(map(_compute_luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


def _mix_colours(colour: str, target: str, fraction: float) -> str:
    """Return `colour`, interpolated towards `target` by `fraction`."""
    pairs = zip(_parse_colour(colour), _parse_colour(target), strict=True)
    return "#" + bytes(round(start + (end - start) * fraction) for start, end in pairs).hex()


def _build_palette(background: str, text: str, accent: str) -> dict[str, str]:
    """Return the site's colours by CSS name, each mixed with `text` until it is readable."""
    panel = _mix_colours(background, text, 0.05)

    def ensure_contrast(colour: str, minimum: float = _MIN_TEXT_CONTRAST) -> str:
        steps = (_mix_colours(colour, text, step / 20) for step in range(21))
        return next(
            (step for step in steps if compute_contrast(step, panel) >= minimum + 0.1), text
        )

    return {
        "paper": background,
        "ink": text,
        "panel": panel,
        "rule": _mix_colours(background, text, 0.22),
        "soft": ensure_contrast(_mix_colours(text, background, 0.3)),
        "accent": ensure_contrast(accent),
        "ornament": ensure_contrast(accent, _MIN_GRAPHIC_CONTRAST),
    }


class Theme(Frozen, frozen=True):
    background: Colour = "#f8f3e6"
    text: Colour = "#211d18"
    accent: Colour = "#9a3016"
    dark_background: Colour = "#10243b"
    dark_text: Colour = "#e8eef4"
    dark_accent: Colour = "#f2bd6b"

    def find_conflicts(self) -> Iterator[RuleConflict]:
        for scheme in ("", "dark_"):
            keys = (f"{scheme}text", f"{scheme}background")
            if compute_contrast(*(getattr(self, key) for key in keys)) < _MIN_TEXT_CONTRAST + 1:
                yield keys, f"The {keys[0]} colour is too close to the {keys[1]} to read."

    @property
    def light(self) -> dict[str, str]:
        return _build_palette(self.background, self.text, self.accent)

    @property
    def dark(self) -> dict[str, str]:
        # If a campaign sets only `accent`, it applies to both schemes.
        inherits_accent = self.dark_accent == Theme().dark_accent and self.accent != Theme().accent
        return _build_palette(
            self.dark_background,
            self.dark_text,
            self.accent if inherits_accent else self.dark_accent,
        )

"""Render print templates into layout sources."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from tinkerpress.campaign import Campaign
from tinkerpress.campaign.house_rules import summarize_rules
from tinkerpress.engine.system import AnySystem
from tinkerpress.engine.system_cache import get_system_result
from tinkerpress.i18n import gettext
from tinkerpress.pdf.pages import STYLESHEET_SEPARATOR, Source
from tinkerpress.rendering.assets import read_asset
from tinkerpress.rendering.system_view import SystemView
lazy from tinkerpress.rendering import drawings
lazy from tinkerpress.rendering.templates import render_template

# The capacity of the footer, in characters.
_MAX_FOOTER_LENGTH, _MAX_WORKSHEET_FOOTER_LENGTH, _MAX_LARGE_FOOTER_LENGTH = 165, 100, 64


@cache
def load_stylesheets(*names: str) -> str:
    """Return base.css followed by the stylesheets `names`, from the print templates."""
    return "\n".join(read_asset(f"paper/{name}").decode() for name in ("base.css", *names))


@cache
def _load_sheet_css(system: AnySystem | None, is_handout: bool, large_print: bool) -> str:
    """Return the CSS of a worksheet or a handout. `system` is None for a shared page."""
    paths = ["paper/handout.css"] if is_handout else []
    if system and system.has_template(name := "handout.css" if is_handout else "sheet.css"):
        paths.append(system.get_template_path(name))
    if large_print:
        paths.append("paper/large.css")
        if system and system.has_template("large.css"):
            paths.append(system.get_template_path("large.css"))
    specific_css = "\n".join(read_asset(path).decode() for path in paths)
    return load_stylesheets("sheet.css") + STYLESHEET_SEPARATOR + specific_css


class PrintContext(NamedTuple):
    """The settings that all pages of a document share: the campaign and the type size."""

    campaign: Campaign
    large_print: bool = False

    def render_source(
        self,
        template: str,
        view: SystemView | None = None,
        is_handout: bool = False,
        **variables: object,
    ) -> Source:
        """Render `template` with `variables`, for the system `view` if one is given."""
        if view and not variables:
            html = self._get_cached_text(template, view, variables)
        else:
            html = self._render_text(template, view, variables)
        return Source(
            html, _load_sheet_css(view.system if view else None, is_handout, self.large_print)
        )

    def get_sheet_source(self, part: str, view: SystemView, **variables: object) -> Source:
        """Return the worksheet page `part` of `view`, from the cache if possible."""
        html = self.get_rendered_text(part, view, **variables)
        return Source(html, _load_sheet_css(view.system, False, self.large_print))

    def get_rendered_text(self, part: str, view: SystemView, **variables: object) -> str:
        """Return the template `part` of `view`, rendered. A cache hit does not import Jinja.

        The cache key has the `repr` of `variables`, so each must be plain data.
        """
        return self._get_cached_text(view.system.get_template_path(part), view, variables)

    def _get_cached_text(
        self, template: str, view: SystemView, variables: Mapping[str, object]
    ) -> str:
        return get_system_result(
            view.system,
            (template, view.rules, self.large_print, repr(variables)),
            lambda: self._render_text(template, view, variables).encode(),
        ).decode()

    def _render_text(
        self, template: str, view: SystemView | None, variables: Mapping[str, object]
    ) -> str:
        shared = {"view": view, "rules": view and view.rules, "drawings": drawings}
        return render_template(template, large=self.large_print, **{**variables, **shared})

    def get_footer_values(
        self, view: SystemView | None = None, note: str = ""
    ) -> dict[str, object]:
        """Return the values of the slots "campaign" and "in-force", with `note` if it fits."""
        title = self.campaign.settings.title
        footer = f"{view.about.name}. {view.rules_summary}" if view else f"{title}."
        max_length = _MAX_LARGE_FOOTER_LENGTH if self.large_print else _MAX_FOOTER_LENGTH
        if self.large_print and len(footer) > max_length:
            footer = (
                gettext("{system}. With house rules (†).", system=view.about.name) if view else ""
            )
        return self._extend_footer(footer, (note, f"{title}." if view else ""), max_length)

    def get_worksheet_footer_values(self, view: SystemView, note: str = "") -> dict[str, object]:
        """Return the values of a shorter footer, which only counts the house rules."""
        if self.large_print:
            return self.get_footer_values(view, note)
        footer = summarize_rules(view.system, view.rules, max_length=0)
        notes = (note, f"{self.campaign.settings.title}.")
        return self._extend_footer(footer, notes, _MAX_WORKSHEET_FOOTER_LENGTH)

    def _extend_footer(
        self, footer: str, notes: Iterable[str], max_length: int
    ) -> dict[str, object]:
        """Append to `footer` the `notes` that fit in `max_length`, and return the slot values."""
        for note in notes:
            if note and len(footer) + len(note) < max_length:
                footer += f" {note}"
        return {"campaign": self.campaign.settings.title, "in-force": footer}

"""The data of the party page."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlencode

from tinkerpress.campaign import party
from tinkerpress.campaign.projects import list_current_inventors
from tinkerpress.engine.system import Line
from tinkerpress.errors import UserError
from tinkerpress.rendering.system_view import SystemView

from .gallery import GalleryGroup
from .registry import PageRegistry


class SystemSummary(NamedTuple):
    view: SystemView
    numbers: list[Line]
    odds: party.Odds | None
    # The name of the download that is this inventor's fillable sheet.
    sheet_name: str
    # The value of each drop-down of the Play page that this inventor's numbers set, by name.
    play_preset: dict[str, int]
    # The query string that names the inventor and sets `play_preset`.
    play_query: str


class PartyMember(NamedTuple):
    name: str
    # One for each of their systems that is in play.
    summaries: list[SystemSummary]
    inventions: GalleryGroup | None


def build_play_preset(inventor: party.Inventor, view: SystemView) -> dict[str, int]:
    """Return the drop-down values for the saved numbers of `inventor`, if those are complete."""
    with suppress(UserError):
        inputs = view.system.build_input(inventor.systems[view.id])
        return view.system.build_play_preset(view.rules, inputs)
    return {}


def _iter_summaries(
    inventor: party.Inventor, slug: str, views: Sequence[SystemView]
) -> Iterator[SystemSummary]:
    for view in views:
        if view.id in inventor.systems:
            preset = build_play_preset(inventor, view)
            yield SystemSummary(
                view,
                party.format_options(view.system, view.rules, inventor.systems[view.id]),
                party.compute_inventor_odds(inventor, view.system, view.rules),
                party.get_sheet_name(view.id, slug),
                preset,
                urlencode({"inventor": inventor.name, **preset}),
            )


def get_party_members(pages: PageRegistry) -> list[PartyMember]:
    """Return each saved inventor with their numbers, odds and inventions."""
    inventors = party.index_by_slug(list_current_inventors(pages.campaign))
    return [
        PartyMember(
            inventor.name,
            list(_iter_summaries(inventor, slug, list(pages.views.values()))),
            pages.gallery.by_inventor.get(party.normalize_name(inventor.name)),
        )
        for slug, inventor in inventors.items()
    ]

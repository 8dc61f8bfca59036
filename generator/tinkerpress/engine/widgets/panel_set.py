"""The interface between a system's Play panels and the campaign that shows them."""

from typing import Any, Protocol

from .panels import Panel
from .weighted_lists import IdeaDraw, PromptRoll


class PanelContext(Protocol):
    """The campaign's word list and prompt tables, as a system's panels use them."""

    @property
    def ideas(self) -> IdeaDraw[Any]:
        """The draw from the word list."""

    def build_prompt_roll(self, table: str, name: str, enabled: str = "1") -> PromptRoll[Any]:
        """Return a roller called `name` for the prompt table `table`. See `Roller.enabled`."""


class PanelSet:
    """A system's panels, as attributes that its play.html and roller.html templates read."""

    @property
    def panel_list(self) -> list[Panel]:
        """The panels that need CSS: each `Panel` or `PromptRoll` attribute, in assignment order."""
        values = (v.roller if isinstance(v, PromptRoll) else v for v in vars(self).values())
        return [value for value in values if isinstance(value, Panel)]

    @property
    def property_names(self) -> list[str]:
        """The CSS properties that the panels set, without duplicates."""
        return sorted({name for panel in self.panel_list for name in panel.property_names})

    @property
    def roller_page_panels(self) -> list[Panel]:
        """The panels that roller.html shows. Listing only those keeps its stylesheet small."""
        return self.panel_list

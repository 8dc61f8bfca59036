"""A campaign's rollers: the shared ones, and the panels of each system. See docs/roller.md."""

import json
from functools import cached_property

from tinkerpress.campaign import Campaign
from tinkerpress.engine.widgets import random_source
from tinkerpress.engine.widgets.dropdowns import Dropdown, build_number_dropdown
from tinkerpress.engine.widgets.panel_set import PanelSet
from tinkerpress.engine.widgets.panels import Panel, Roller
from tinkerpress.engine.widgets.random_source import RandomSource
from tinkerpress.engine.widgets.weighted_lists import IdeaDraw, PromptRoll, WeightedList
from tinkerpress.i18n import gettext
from tinkerpress.rendering.templates import render_template
from tinkerpress.words import gadgets
from tinkerpress.words.wordlist import Entry, Word

# A Play page links to a prompt table with more characters than this, instead of embedding it.
_MAX_EMBEDDED_PROMPT_LENGTH = 4000


class GadgetRoll:
    """One pick from each of the lists of `parts`."""

    def __init__(self, parts: gadgets.GadgetParts) -> None:
        self.tables: dict[str, WeightedList[gadgets.GadgetPart]] = {
            name: WeightedList(items, [part.weight for part in items])
            for name, items in parts._asdict().items()
        }
        prefixes = {form.prefix for form in parts.forms}
        # The start of every name, or None if it depends on the form, as an article does.
        self.shared_prefix = prefixes.pop() if len(prefixes) == 1 else None
        source = RandomSource()
        results = {
            f"gadget-{name}": source.allocate_die(table.total)
            for name, table in self.tables.items()
        }
        self.roller = Roller("gadget", source=source, results=results)


class Rollers:
    """Every panel of a campaign's site, built on demand. It is the systems' `PanelContext`."""

    hash = random_source

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign

    @cached_property
    def ideas(self) -> IdeaDraw[Word]:
        """The draw from the campaign's word list."""
        words = self.campaign.words.words
        return IdeaDraw(words, [word.weight for word in words])

    @cached_property
    def any_ideas(self) -> Roller:
        """The Idea roller whose only input is the number of words."""
        counts = range(1, self.ideas.max_count + 1)
        count = build_number_dropdown(
            "ideas", gettext("How many"), counts, self.campaign.default_idea_count
        )
        return self.ideas.build_roller([count], {}, name="any-ideas")

    @cached_property
    def gadget(self) -> GadgetRoll:
        """The instant gadget."""
        return GadgetRoll(self.campaign.gadget_parts)

    @cached_property
    def prompts(self) -> dict[str, PromptRoll[Entry]]:
        """A roll on each prompt table, by table id."""
        names = enumerate(self.campaign.prompts)
        return {name: self.build_prompt_roll(name, f"prompt-{index}") for index, name in names}

    @cached_property
    def systems(self) -> dict[str, PanelSet]:
        """The panels of each system in play, by system id."""
        return {
            system_id: self.campaign.registry[system_id].build_panels(
                self.campaign.get_rules(system_id), self
            )
            for system_id in self.campaign.settings.systems
        }

    @property
    def shared_panels(self) -> list[Panel]:
        """The panels that belong to no system."""
        return [self.any_ideas, self.gadget.roller, *(p.roller for p in self.prompts.values())]

    @property
    def roller_page_panels(self) -> list[Panel]:
        """The panels of roller.html."""
        panels = (panel for system in self.systems.values() for panel in system.roller_page_panels)
        return [self.any_ideas, self.gadget.roller, *panels]

    def build_prompt_roll(self, table: str, name: str, enabled: str = "1") -> PromptRoll[Entry]:
        """Return a roller called `name` for the prompt table with the id `table`."""
        prompts = self.campaign.prompts[table].word_list
        rows = WeightedList(prompts.entries, [word.weight for word in prompts.words])
        is_short = sum(len(word.text) for word in prompts.words) <= _MAX_EMBEDDED_PROMPT_LENGTH
        return PromptRoll(name, rows, is_short, enabled)

    def find_exceeded_dropdown(self, system_id: str, preset: dict[str, int]) -> Dropdown | None:
        """Return a drop-down of the Play page of `system_id` that lacks its value in `preset`."""
        for panel in self.systems[system_id].panel_list:
            for dropdown in panel.all_dropdowns:
                if dropdown.name in preset and preset[dropdown.name] not in dropdown.options:
                    return dropdown
        return None

    def build_script_config(self, system_id: str) -> str:
        """Return, as JSON, what play.js needs to know about the Play page of `system_id`."""
        panels = self.systems[system_id]
        config = {
            "campaign": self.campaign.settings.title,
            "modulus": random_source.MODULUS,
            "properties": panels.property_names,
            "rollers": {
                panel.name: {"results": list(panel.results), "live": list(panel.live_properties)}
                for panel in panels.panel_list
                if isinstance(panel, Roller) and panel.is_frozen
            },
        }
        return json.dumps(config, separators=(",", ":"))

    def render_stylesheets(self) -> dict[str, str]:
        """Return the CSS of each system's panels, by site path."""
        stylesheets = {}
        for system_id, panels in self.systems.items():
            stylesheets[f"{system_id}/rollers.css"] = render_template(
                "site/guards.css.jinja", panels=panels.panel_list
            )
            system = self.campaign.registry[system_id]
            if system.has_template("play.css.jinja"):
                template = system.get_template_path("play.css.jinja")
                stylesheets[f"{system_id}/play.css"] = render_template(template, panels=panels)
        return stylesheets

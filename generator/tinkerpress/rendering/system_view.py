"""One system as a campaign plays it, ready for templates: its facts, tables and diagrams."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from tinkerpress.campaign.house_rules import HouseRule, list_house_rules, summarize_rules
from tinkerpress.engine import content
from tinkerpress.engine.rules import Frozen, Rules
from tinkerpress.engine.system import AnySystem, Report
from tinkerpress.engine.system_cache import get_system_result
from tinkerpress.i18n import pgettext
lazy from tinkerpress.engine.tables import Table

lazy from .effects import Effect, get_effect
lazy from .figure import Figure, ShortCurrencyRules, build_figure, shorten_currency
lazy from .flowchart import Flowchart, layout_flowchart
lazy from .templates import compile_text


def _render_strings[T: Frozen](facts: T, context: Mapping[str, object]) -> T:
    """Render every string in `facts` as a template with `context`."""

    def render_value(value: Any) -> Any:
        if isinstance(value, str):
            return compile_text(value).render(context) if "{" in value else value
        if isinstance(value, dict):
            return {key: render_value(item) for key, item in value.items()}
        return tuple(map(render_value, value)) if isinstance(value, tuple) else value

    return msgspec.convert(render_value(msgspec.to_builtins(facts)), type(facts))


class WorkedExample(NamedTuple):
    rules: Rules
    inputs: Frozen
    odds: Frozen
    report: Report
    facts: content.Example


class SystemView:
    """`system` under `rules`. Every attribute is computed on first use."""

    def __init__(self, system: AnySystem, rules: Rules) -> None:
        self.id, self.system, self.rules = system.id, system, rules
        self._figures: dict[str, Figure] = {}

    @cached_property
    def about(self) -> content.About:
        if not self.system.has_templated_text:
            return self.system.about

        def render_about() -> bytes:
            source = replace(self.system.about, example=content.Example({}, {}))
            return msgspec.msgpack.encode(_render_strings(source, {"rules": self.rules}))

        # Cached, so that printing a cached sheet does not import Jinja.
        data = get_system_result(self.system, ("about", self.rules), render_about)
        return msgspec.msgpack.decode(data, type=content.About)

    @cached_property
    def house_rules(self) -> list[HouseRule]:
        """The settings that the campaign changed. Its rules in words are `rules.house_rules`."""
        return list_house_rules(self.system, self.rules)

    def get_effect(self, rule: HouseRule) -> Effect:
        """Return the effect of `rule` alone."""
        return get_effect(self.system, self.rules, rule.key)

    def describe_required_rules(self, effect: Effect) -> str:
        """Return the names of the other house rules that the figures of `effect` include."""
        return "; ".join(rule.name for rule in self.house_rules if rule.key in effect.required_keys)

    @property
    def has_house_rules(self) -> bool:
        """Whether the campaign changes a number, plays a variant or has a rule in words."""
        return bool(self.rules.changed or self.rules.variants or self.rules.house_rules)

    @cached_property
    def rules_summary(self) -> str:
        return summarize_rules(self.system, self.rules)

    @cached_property
    def short_currency(self) -> ShortCurrencyRules:
        """The rules as a narrow table shows them."""
        return shorten_currency(self.rules)

    @cached_property
    def tables(self) -> dict[str, Table]:
        return {table.id: table for table in self.system.build_tables(self.rules)}

    @cached_property
    def diagrams(self) -> dict[str, Flowchart]:
        diagrams = self.system.get_diagrams(self.rules)
        if self.system.has_templated_text:
            context = {"rules": self.rules}
            diagrams = {
                name: _render_strings(diagram, context) for name, diagram in diagrams.items()
            }
        return {name: layout_flowchart(diagram) for name, diagram in diagrams.items()}

    @cached_property
    def standard(self) -> SystemView:
        """The view under the standard rules, which the worked example assumes."""
        return SystemView(
            self.system, replace(self.system.standard_rules, currency=self.rules.currency)
        )

    @cached_property
    def example(self) -> WorkedExample:
        """The worked example and its forecast, under the standard rules."""
        rules, facts = self.standard.rules, self.system.about.example
        inputs = msgspec.convert(
            facts.options, self.system.input_type, dec_hook=lambda kind, value: kind(value)
        )
        odds = self.system.compute_forecast(rules, inputs)
        facts = _render_strings(facts, {"rules": rules, "odds": odds, "inputs": inputs})
        facts = replace(facts, ideas=tuple(pgettext("Idea word", idea) for idea in facts.ideas))
        return WorkedExample(
            rules, inputs, odds, self.system.build_report(rules, inputs, odds), facts
        )

    def get_figure(self, name: str) -> Figure:
        """Return the table with the id `name`, computed and formatted."""
        if name not in self._figures:
            self._figures[name] = build_figure(self.system, self.rules, self.tables[name])
        return self._figures[name]

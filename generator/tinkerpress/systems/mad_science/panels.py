"""The panels of Mad Science."""

from tinkerpress.engine.dice import compute_sum_distribution
from tinkerpress.engine.widgets.dropdowns import (
    Dropdown,
    build_boolean_dropdown,
    build_number_dropdown,
)
from tinkerpress.engine.widgets.expressions import (
    add_terms,
    compile_function,
    divide_floor,
    is_at_least,
    is_equal,
    var,
)
from tinkerpress.engine.widgets.panel_set import PanelContext, PanelSet
from tinkerpress.engine.widgets.panels import ROLLED, Panel, Roller, get_script_value
from tinkerpress.engine.widgets.random_source import RandomSource, sum_dice
from tinkerpress.engine.widgets.weighted_lists import MAX_IDEA_COUNT
from tinkerpress.formatting import format_number, format_signed
from tinkerpress.i18n import gettext

from .forecast import ForecastInput
from .rules import MadScience

_ABILITY_MODIFIERS = range(-5, 6)
_CHARISMA_MODIFIERS = range(-10, 11)
_IDEA_MODIFIERS = range(-200, 201)  # wider than any sum of the drop-downs


class Panels(PanelSet):
    """Research, the drawbacks' allowance, Construction and its mishap."""

    def __init__(self, rules: MadScience, context: PanelContext) -> None:
        self.research = _build_research(rules, context)
        self.description = _build_description(rules)
        adjusted = (0, rules.construction.abhorrent)
        self.totals = sorted(
            {
                r + c + a
                for r in compute_sum_distribution(2)
                for c in _CHARISMA_MODIFIERS
                for a in adjusted
            }
        )
        self.construction = _build_construction(rules)
        source = RandomSource()
        self.mishap = Roller(
            "mishap",
            source=source,
            results=source.allocate_dice("die", 1),
            enabled=var("is-mishap"),
        )

    @property
    def roller_page_panels(self) -> list[Panel]:
        return [self.construction, self.mishap]


def build_preset(rules: MadScience, inputs: ForecastInput) -> dict[str, int]:
    """Return the values of the Play page's drop-downs for a saved scientist's `inputs`."""
    return {
        "lab": min(int(inputs.lab // rules.ideas.investment), MAX_IDEA_COUNT),
        "intelligence": max(inputs.intelligence, _ABILITY_MODIFIERS[0]),
        "gifted": int(inputs.magic_user or inputs.tinker),
        "inspired": int(inputs.inspired),
        "charisma": inputs.cha + inputs.modifier,
    }


def _build_description(rules: MadScience) -> Panel:
    """Return the panel for the drawbacks' allowance. play.js counts the words if it runs."""
    counts = {0: "—"} | {n: format_number(n) for n in range(1, 101)}
    words = Dropdown("words", gettext("Count its words"), counts)
    selected = f"{words.value} * (1 - {get_script_value('scripted')})"
    variables = {
        "word-count": f"{selected} + {get_script_value('typed-words')}",
        "allowance": divide_floor(f"{var('word-count')} * {rules.drawback_percent} + 99", 100),
    }
    return Panel("description", [words], variables, no_script_dropdowns=[words.name])


def _build_research(rules: MadScience, context: PanelContext) -> Roller:
    """Return the roller of Ideas, which counts them from the scientist and the lab."""
    investment, max_count = rules.ideas.investment, context.ideas.max_count
    lab = build_number_dropdown(
        "lab",
        gettext("Put into the lab"),
        range(MAX_IDEA_COUNT + 1),
        0,
        lambda n: rules.format_amount(n * investment),
    )
    intelligence = build_number_dropdown(
        "intelligence", gettext("Intelligence modifier"), _ABILITY_MODIFIERS, 0, format_signed
    )
    gifted = build_boolean_dropdown(
        "gifted",
        gettext("Magic-User, or Tinker {rank}/6", rank=rules.format_rule("ideas.tinker_rank")),
    )
    inspired = build_boolean_dropdown("inspired", gettext("Inspired last time"))
    extra = [
        compile_function(lambda n: rules.count_lab_ideas(n * investment), lab.argument),
        intelligence.value,
        f"{gifted.value} * {rules.ideas.class_bonus}",
        f"{inspired.value} * {rules.ideas.inspired_bonus}",
    ]
    variables = {
        "extra": add_terms(extra),
        "earned": compile_function(rules.count_ideas, (var("extra"), _IDEA_MODIFIERS)),
        "ideas": f"min({var('earned')}, {max_count})",
        "short": is_at_least(var("earned"), max_count + 1),
    }
    return context.ideas.build_roller([lab, intelligence, gifted, inspired], variables)


def _build_construction(rules: MadScience) -> Roller:
    """Return the roller whose `reaction` is an index into `rules.list_results()`."""
    charisma = build_number_dropdown(
        "charisma", gettext("Charisma modifier"), _CHARISMA_MODIFIERS, 0, format_signed
    )
    abhorrent = build_boolean_dropdown("abhorrent", gettext("Abhorrent, says the GM"))
    modifier = f"{charisma.value} + {abhorrent.value} * {rules.construction.abhorrent}"
    rows, source = rules.list_results(), RandomSource()
    bands = range(rules.construction.up_to.mishap, rules.construction.up_to.inspired + 2)
    results = source.allocate_dice("die", 2) | {
        "total": f"{sum_dice('die', 2)} + {var('modifier')}",
        "reaction": compile_function(
            lambda n: rows.index(rules.get_result(n)), (var("total"), bands)
        ),
    }
    mishap_index = [row.key for row in rows].index("mishap")
    results["is-mishap"] = f"{ROLLED} * {is_equal(var('reaction'), mishap_index)}"
    variables = {"modifier": modifier}
    return Roller(
        "construction",
        [charisma, abhorrent],
        variables,
        source=source,
        results=results,
        cleared_by=[charisma.name, abhorrent.name],
    )

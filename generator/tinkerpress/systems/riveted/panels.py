"""The panels of Riveted."""

from tinkerpress.engine.widgets.dropdowns import build_list_dropdown, build_number_dropdown
from tinkerpress.engine.widgets.expressions import (
    add_terms,
    compile_cases,
    compile_function,
    is_equal,
    var,
)
from tinkerpress.engine.widgets.panel_set import PanelContext, PanelSet
from tinkerpress.engine.widgets.panels import ROLLED, Panel, Roller
from tinkerpress.engine.widgets.random_source import RandomSource
from tinkerpress.i18n import gettext

from .forecast import ForecastInput
from .labels import get_difficulty_labels, get_scale_labels
from .rules import OUTCOMES, Invention, Riveted

_FACES = range(1, 21)
_ODD_DICE_COUNTS = range(3)


def build_preset(inputs: ForecastInput) -> dict[str, int]:
    """Return the values of the Play page's drop-downs for a saved scientist's `inputs`."""
    return {"trait": min(max(inputs.trait, _FACES[0]), _FACES[-1])}


class Panels(PanelSet):
    """The time ladder, the two sets of rolls, Double or Nothing and a twist."""

    @property
    def outcome_labels(self) -> list[str]:
        return [gettext(label) for label in OUTCOMES.values()]

    def __init__(self, rules: Riveted, context: PanelContext) -> None:
        self.scale_labels = get_scale_labels()
        scales = [self.scale_labels[scale] for scale in rules.LADDER]
        default = rules.LADDER.index("months")
        self.scale = Panel(
            "scale",
            [build_list_dropdown("scale", gettext("A sensible engineer needs"), scales, default)],
        )
        self.max_dice_count = max(level.dice for _, level in rules.difficulty.items())
        self.preliminary = self._build_rolls(rules, "preliminary", "1")
        self.decisive = self._build_rolls(rules, "decisive", ROLLED)
        self.push = _build_push(rules)
        differs = is_equal(var("outcome"), list(OUTCOMES).index("different"))
        self.twist = context.build_prompt_roll("twists", "twist", f"{var('decided')} * {differs}")
        self.trait = _build_trait_panel(rules)

    @property
    def roller_page_panels(self) -> list[Panel]:
        return [self.preliminary, self.decisive, self.push, self.trait]

    def _build_rolls(self, rules: Riveted, name: str, enabled: str) -> Roller:
        """Return a roller of three rolls, whose result `name` counts the successes."""
        source, results = RandomSource(), dict[str, str]()
        for roll in range(1, rules.ROLLS + 1):
            # Each roll has dice of its own at every difficulty, so none moves when that changes.
            dice = source.allocate_dice(f"die-{roll}", self.max_dice_count, 20)
            kept = {}
            for index, (_, level) in enumerate(rules.difficulty.items()):
                faces = ", ".join(var(die) for die in list(dice)[: level.dice])
                kept[index] = f"min({faces})" if level.keeps_lowest else f"max({faces})"
            results |= dice | {
                f"kept-{roll}": compile_cases(var("difficulty"), kept),
                f"made-{roll}": f"clamp(0, {var('highest')} - {var(f'kept-{roll}')} + 1, 1)",
            }
        results[name] = add_terms(var(f"made-{roll}") for roll in range(1, rules.ROLLS + 1))
        return Roller(
            name,
            source=source,
            results=results,
            enabled=enabled,
            cleared_by=["trait", "difficulty"],
        )


def _build_trait_panel(rules: Riveted) -> Panel:
    """Return the Trait and the difficulty, which both sets of rolls share."""
    levels = rules.difficulty.items()
    score = build_number_dropdown("trait", gettext("Trait"), _FACES, 12)
    names = [
        gettext(
            "{difficulty}: {dice}",
            difficulty=get_difficulty_labels()[name],
            dice=rules.format_roll(name),
        )
        for name, _ in levels
    ]
    difficulty = build_list_dropdown("difficulty", gettext("Difficulty"), names, len(levels) // 2)
    variables = {
        "highest": compile_function(
            lambda trait: max(face for face in _FACES if rules.is_success(face, trait)),
            score.argument,
        ),
        "thrown": compile_function(lambda n: levels[n][1].dice, difficulty.argument),
    }
    return Panel("trait", [score, difficulty], variables)


def _build_push(rules: Riveted) -> Roller:
    """Return Double or Nothing, whose results describe the finished invention, pushed or not."""

    def get_invention(pushed: int, odd: int, decisive: int, preliminary: int) -> Invention:
        return rules.build_invention(preliminary, decisive, odd if pushed else None)

    counts, source = range(rules.ROLLS + 1), RandomSource()
    rolls = (
        (ROLLED, range(2)),
        (var("odd"), _ODD_DICE_COUNTS),
        (var("decisive"), counts),
        (var("preliminary"), counts),
    )
    results = source.allocate_dice("die", 2) | {
        "odd": f"mod({var('die-1')}, 2) + mod({var('die-2')}, 2)",
        "outcome": compile_function(
            lambda *n: list(OUTCOMES).index(get_invention(*n).outcome), *rolls
        ),
        "features": compile_function(lambda *n: get_invention(*n).features, *rolls),
        "drawbacks": compile_function(lambda *n: get_invention(*n).drawbacks, *rolls),
    }
    is_catastrophe = is_equal(var("outcome"), list(OUTCOMES).index("catastrophe"))
    results["failed"] = f"{var('decided')} * {is_catastrophe}"
    enabled = f"{ROLLED} * {compile_function(rules.can_push, (var('decisive'), counts))}"
    return Roller(
        "push", variables={"decided": ROLLED}, source=source, results=results, enabled=enabled
    )

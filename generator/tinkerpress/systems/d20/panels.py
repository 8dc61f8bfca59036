"""The panels of the d20 Technical skill."""

from functools import partial

from tinkerpress.engine.widgets.dropdowns import (
    Dropdown,
    build_boolean_dropdown,
    build_list_dropdown,
    build_number_dropdown,
)
from tinkerpress.engine.widgets.expressions import (
    add_terms,
    compile_cases,
    compile_function,
    divide_floor,
    is_at_least,
    var,
)
from tinkerpress.engine.widgets.panel_set import PanelSet
from tinkerpress.engine.widgets.panels import ROLLED, Panel, Roller, get_script_value
from tinkerpress.engine.widgets.random_source import RandomSource
from tinkerpress.formatting import format_number, format_signed
from tinkerpress.i18n import gettext, ngettext

from .forecast import ForecastInput
from .rules import Technical

_BONUSES = range(-10, 51)
_TOTALS = range(_BONUSES[0] + 1, _BONUSES[-1] + 21)
_MAX_RANKS = 40
# Progress Levels behind the item, where -1 is higher technology.
_SUPPLY = var("supply"), range(-1, 6)
# CSS holds integers exactly only below a million.
_MAX_POINTS = 900_000
_WORKER_DROPDOWN_NAMES = ("ranks", "bonus", "workers")
_DAMAGE_DROPDOWN_NAMES = ("damage-ones", "damage-fifties")


def build_preset(inputs: ForecastInput) -> dict[str, int]:
    """Return the values of the Play page's drop-downs for a saved technician's `inputs`."""
    return {
        "ranks": min(inputs.ranks, _MAX_RANKS),
        "bonus": inputs.total_bonus,
        "workers": inputs.workers,
    }


class Panels(PanelSet):
    """A single check, the item and its parts, and the checks that build, repair or disable it."""

    totals = _TOTALS
    build_run_count = 6
    other_run_count = 2
    checks_per_run = 20

    def __init__(self, rules: Technical) -> None:
        source = RandomSource()
        results = source.allocate_dice("die", 1, 20) | {"total": f"{var('die-1')} + {var('bonus')}"}
        self.check = Roller("check", [_build_bonus_dropdown(0)], source=source, results=results)
        self.dcs = [dc for dc in rules.PRINTED_DCS if rules.get_points(dc) <= _MAX_POINTS] or [2]
        dcs = range(self.dcs[0], self.dcs[-1] + 1)
        dc = build_number_dropdown(
            "dc", gettext("Item’s DC and price"), dcs, 18, lambda n: f"{n}: {rules.format_price(n)}"
        )
        self.parts_dcs = sorted({_get_parts_dc(rules, n, dc) for n in _SUPPLY[1] for dc in dcs})
        self.item = _build_item_panel(rules, dc)
        self.worker = _build_worker_panel(rules)
        self.build = _build_build_panel(rules)
        self.damage = _build_damage_panel()
        self.repair = _build_repair_panel()
        self.disable = _build_disable_panel()
        self.run = _build_run(rules, self.checks_per_run)

        results = results | {"built": f"{ROLLED} * {is_at_least(var('total'), var('needed'))}"}
        quick_dc = compile_function(lambda n: rules.get_quick_build(n).dc, dc.argument)
        minutes = compile_function(lambda n: rules.get_quick_build(n).minutes, dc.argument)
        self.quick_build = Roller(
            "quick-build",
            variables={"needed": quick_dc, "minutes": minutes},
            source=source,
            results=results,
            cleared_by=[dc.name, "bonus"],
        )
        self.quick_fix = Roller(
            "quick-fix",
            variables={
                "needed": f"max({dc.value}, {var('hit-points')})",
                "minutes": f"{var('needed')} * {rules.quick.fix_minutes}",
            },
            source=source,
            results=results,
            cleared_by=[dc.name, "bonus", *_DAMAGE_DROPDOWN_NAMES],
        )

    @property
    def roller_page_panels(self) -> list[Panel]:
        return [self.check]


def _build_bonus_dropdown(default: int) -> Dropdown:
    """Return the drop-down of everything that is added to the d20."""
    label = gettext("Total Technical bonus")
    return build_number_dropdown("bonus", label, _BONUSES, default, format_signed)


def _get_parts_dc(rules: Technical, supply: int, dc: int) -> int:
    """Return the purchase DC of an item's parts, for an option of _SUPPLY."""
    return rules.get_parts_dc(dc, levels_short=max(0, supply), higher_technology=supply < 0)


def _build_item_panel(rules: Technical, dc: Dropdown) -> Panel:
    """Return the panel for the item and its parts, with their purchase DC and invention points."""
    labels = {-1: gettext("More advanced"), 0: gettext("The item’s own")} | {
        n: ngettext("{count} behind", "{count} behind", n) for n in _SUPPLY[1] if n > 0
    }
    variables = {
        "parts-dc": compile_function(partial(_get_parts_dc, rules), _SUPPLY, dc.argument),
        "points": compile_function(lambda n: min(rules.get_points(n), _MAX_POINTS), dc.argument),
    }
    return Panel("item", [dc, Dropdown("supply", gettext("Technology to hand"), labels)], variables)


def _build_worker_panel(rules: Technical) -> Panel:
    """Return the panel for the workers, which every job shares."""
    fewest = rules.interval.novice.ranks
    ranks = build_number_dropdown(
        "ranks",
        gettext("Ranks: time of a check"),
        range(fewest, max(_MAX_RANKS, rules.interval.legend.ranks) + 1),
        8,
        lambda n: f"{n}: {rules.format_check_time(n)}",
    )
    crew = build_number_dropdown("workers", gettext("Workers"), range(1, 21), 1)
    variables = {"check-hours": compile_function(rules.get_check_hours, ranks.argument)}
    return Panel("worker", [ranks, _build_bonus_dropdown(11), crew], variables)


def _count_rounds(check_count: str) -> str:
    """Return the rounds in which the workers make `check_count` checks."""
    return divide_floor(f"{check_count} + {var('workers')} - 1", var("workers"))


def _build_job_variables(
    job: str, goal: str, points: str = "0", check_count: str = "0", is_medical: str = "0"
) -> dict[str, str]:
    """Return what the first run of `job` starts from. play.js adds its totals of earlier runs."""
    hours = f"{_count_rounds(check_count)} * {var('check-hours')}"
    return {
        "goal": goal,
        "is-medical": is_medical,
        "so-far": f"{points} + {get_script_value(f'total-{job}-points')}",
        "checks": f"{check_count} + {get_script_value(f'total-{job}-checks')}",
        "all-hours": f"{hours} + {get_script_value(f'total-{job}-hours')}",
        "going": f"1 - {is_at_least(var('so-far'), var('goal'))}",
    }


def _build_digit_dropdowns(prefix: str, labels: dict[int, str]) -> tuple[list[Dropdown], str]:
    """Return a drop-down for each place value in `labels`, and the expression for their sum."""
    dropdowns = [
        Dropdown(
            f"{prefix}-{unit}",
            label,
            {n: format_number(n * unit) for n in range(50 if unit == max(labels) else 10)},
        )
        for unit, label in labels.items()
    ]
    return dropdowns, add_terms(f"{var(f'{prefix}-{unit}')} * {unit}" for unit in labels)


def _build_build_panel(rules: Technical) -> Panel:
    """Return the panel for building the item, with the points and checks of earlier sessions."""
    point_dropdowns, points = _build_digit_dropdowns(
        "points",
        {
            1000: gettext("Points: thousands"),
            100: gettext("Points: hundreds"),
            10: gettext("Points: tens"),
            1: gettext("Points: ones"),
        },
    )
    check_dropdowns, check_count = _build_digit_dropdowns(
        "checks",
        {100: gettext("Checks: hundreds"), 10: gettext("Checks: tens"), 1: gettext("Checks: ones")},
    )
    hundredths = divide_floor(
        f"mod({var('all-hours')}, {rules.working_day}) * 100", rules.working_day
    )
    variables = _build_job_variables("build", var("points"), points, check_count) | {
        "days": divide_floor(var("all-hours"), rules.working_day),
        "day-tenths": divide_floor(hundredths, 10),
        "day-hundredths": f"mod({hundredths}, 10)",
        "finished": f"1 - {var('going')}",
    }
    dropdowns = [*point_dropdowns, *check_dropdowns]
    cleared_by = ["dc", *(dropdown.name for dropdown in dropdowns)]
    return Panel("build", [], variables, dropdowns, cleared_by=cleared_by)


def _build_damage_panel() -> Panel:
    """Return the panel for the hit points to restore or to destroy."""
    ones_name, fifties_name = _DAMAGE_DROPDOWN_NAMES
    ones = build_number_dropdown(ones_name, gettext("Hit points"), range(1, 51), 10)
    fifties = build_number_dropdown(
        fifties_name, gettext("More hit points"), range(21), 0, lambda n: format_signed(50 * n)
    )
    return Panel("damage", [ones, fifties], {"hit-points": f"{ones.value} + 50 * {fifties.value}"})


def _build_repair_panel() -> Panel:
    """Return the panel for an ordinary or a medical repair."""
    medical = build_boolean_dropdown("medical", gettext("Medical repair"))
    variables = _build_job_variables("repair", var("hit-points"), is_medical=medical.value)
    return Panel("repair", [medical], variables, cleared_by=[medical.name, *_DAMAGE_DROPDOWN_NAMES])


def _build_disable_panel() -> Panel:
    """Return the panel for destroying or bypassing a device."""
    aim = build_list_dropdown("aim", gettext("Aim"), (gettext("Destroy it"), gettext("Bypass it")))
    goal = compile_cases(aim.value, {0: var("hit-points"), 1: var("points")})
    return Panel(
        "disable",
        [aim],
        _build_job_variables("disable", goal),
        cleared_by=[aim.name, "dc", *_DAMAGE_DROPDOWN_NAMES],
    )


def _build_run(rules: Technical, max_check_count: int) -> Roller:
    """Return a run of checks that continues the enclosing run or job, and stops at its goal."""
    length = build_number_dropdown(
        "length", gettext("Checks at a press"), range(1, max_check_count + 1), 10
    )
    caps = {n: format_number(n) for n in range(1, 41)}
    leader = Dropdown(
        "leader", gettext("Leader’s cap"), {_TOTALS[-1]: gettext("None")} | caps, _TOTALS[-1]
    )
    source = RandomSource()
    results = source.allocate_dice("die", max_check_count, 20)
    for n in range(1, max_check_count + 1):
        before, check = var(f"sum-{n - 1}"), f"{var(f'die-{n}')} + {var('bonus')}"
        gain = compile_function(rules.get_points_earned, (check, _TOTALS))
        unfinished = f"(1 - {is_at_least(before, var('goal'))})"
        results |= {
            f"made-{n}": f"{is_at_least(length.value, n)} * {unfinished}",
            f"gain-{n}": f"{var(f'made-{n}')} * "
            + divide_floor(f"min({gain}, {leader.value})", var("divisor")),
            f"sum-{n}": f"{before} + {var(f'gain-{n}')}",
        }
    rounds = f"{_count_rounds(var('checks'))} - {_count_rounds(var('checks-before'))}"
    # With play.js, one roller is pressed repeatedly, so no nested run is offered.
    is_nested_run_offered = f"{ROLLED} * (1 - {get_script_value('scripted')})"
    results |= {
        "so-far": var(f"sum-{max_check_count}"),
        "added-points": f"{var('so-far')} - {var('sum-0')}",
        "added-checks": add_terms(var(f"made-{n}") for n in range(1, max_check_count + 1)),
        "added-hours": f"({rounds}) * {var('check-hours')}",
        "checks": f"{var('checks-before')} + {var('added-checks')}",
        "finished": is_at_least(var("so-far"), var("goal")),
        "going": f"{is_nested_run_offered} * (1 - {var('finished')})",
        "all-hours": f"{var('hours-before')} + {var('added-hours')}",
        "days": divide_floor(var("all-hours"), rules.working_day),
        "hours": f"mod({var('all-hours')}, {rules.working_day})",
    }
    variables = {
        "sum-0": var("so-far"),
        "checks-before": var("checks"),
        "hours-before": var("all-hours"),
        "divisor": f"1 + {var('is-medical')} * {rules.repair.medical_points - 1}",
    }
    return Roller(
        "run",
        [length, leader],
        variables,
        source=source,
        results=results,
        enabled=var("going"),
        cleared_by=[leader.name, *_WORKER_DROPDOWN_NAMES],
    )

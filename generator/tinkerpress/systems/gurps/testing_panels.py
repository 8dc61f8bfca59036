"""The panels for testing a GURPS prototype: runs of tests that keep count of its bugs."""

from enum import IntEnum
from functools import partial

from tinkerpress.engine.dice import compute_sum_distribution
from tinkerpress.engine.widgets.dropdowns import build_number_dropdown
from tinkerpress.engine.widgets.expressions import (
    add_terms,
    compile_function,
    is_at_least,
    is_equal,
    var,
)
from tinkerpress.engine.widgets.panels import ROLLED, Panel, Roller
from tinkerpress.engine.widgets.random_source import RandomSource
from tinkerpress.i18n import gettext

from .rolls import Result
from .rules import Gurps

_RESULTS_BEST_FIRST: tuple[Result, ...] = (
    "critical success",
    "success",
    "failure",
    "critical failure",
)
_TARGETS = range(1, 41)


class Finding(IntEnum):
    """The outcome of one test. From ALL_FOUND on, testing is over."""

    NOT_MADE = 0
    MISLED = 1
    NOTHING = 2
    MAJOR_GOES_OFF = 3
    MINOR_FOUND = 4
    MAJOR_FOUND = 5
    ALL_FOUND = 6
    NONE_LEFT = 7


class _HiddenBugs(IntEnum):
    """The bugs still hidden, and which of them a success would find."""

    NONE = 0
    ONLY_MINOR = 1
    MINOR_NEXT = 2
    MAJOR_NEXT = 3


def _get_finding(result: int, hidden: int) -> Finding:
    """Return the finding for `result`, an index into _RESULTS_BEST_FIRST, and the `hidden` bugs."""
    match _RESULTS_BEST_FIRST[result]:
        case "critical failure":
            return Finding.MISLED
        case "failure":
            return Finding.MAJOR_GOES_OFF if hidden > _HiddenBugs.ONLY_MINOR else Finding.NOTHING
        case _ if hidden == _HiddenBugs.NONE:
            return Finding.NONE_LEFT
        case "critical success":
            return Finding.ALL_FOUND
    return Finding.MAJOR_FOUND if hidden == _HiddenBugs.MAJOR_NEXT else Finding.MINOR_FOUND


def _get_lowest_roll(rules: Gurps, result: int, target: int) -> int:
    """Return the lowest roll that gives `_RESULTS_BEST_FIRST[result]` or worse at `target`."""
    return min(
        roll
        for roll in compute_sum_distribution(3)
        if rules.rolls.get_result(roll, target) in _RESULTS_BEST_FIRST[result:]
    )


def _build_test_results(source: RandomSource, n: int) -> dict[str, str]:
    """Return the results of test number `n`, which depend on those of test `n` - 1."""
    major, minor, found = var(f"major-{n - 1}"), var(f"minor-{n - 1}"), var(f"finding-{n}")
    result = add_terms(is_at_least(var(f"test-{n}"), var(f"from-{index}")) for index in (1, 2, 3))
    # Every hidden bug is as likely as any other to be the one that is found.
    major_next = is_at_least(
        major, f"mod({source.allocate_value()}, max(1, {major} + {minor})) + 1"
    )
    hidden = add_terms([is_at_least(f"{major} + {minor}", 1), is_at_least(major, 1), major_next])
    performed = f"{is_at_least(var('length'), n)} * {var(f'going-{n - 1}')}"
    outcome = compile_function(
        _get_finding,
        (var(f"result-{n}"), range(len(_RESULTS_BEST_FIRST))),
        (var(f"hidden-{n}"), _HiddenBugs),
    )
    unfinished = var(f"going-{n}")
    return {
        f"test-{n}": add_terms(source.allocate_die(6) for _ in range(3)),
        f"result-{n}": result,
        f"hidden-{n}": hidden,
        f"finding-{n}": f"{performed} * {outcome}",
        f"going-{n}": f"{var(f'going-{n - 1}')} * (1 - {is_at_least(found, Finding.ALL_FOUND)})",
        f"major-{n}": f"{unfinished} * ({major} - {is_equal(found, Finding.MAJOR_FOUND)})",
        f"minor-{n}": f"{unfinished} * ({minor} - {is_equal(found, Finding.MINOR_FOUND)})",
    }


def build_testing_panels(rules: Gurps, max_test_count: int) -> tuple[Panel, Roller]:
    """Return the tester's panel, and a nestable run of up to `max_test_count` tests."""
    operation = build_number_dropdown(
        "operation", gettext("Skill to operate it"), range(1, 31), rules.reference_operation
    )
    description_bonus = var("described"), range(rules.modifiers.description_up_to + 1)
    variables = {
        "target": compile_function(rules.get_test_target, operation.argument, description_bonus),
        "going": f"{ROLLED} * {is_at_least(var('target'), rules.rolls.lowest_target)}",
        "bugged": ROLLED,
        "tests": "0",
    }
    for index in (1, 2, 3):
        lowest = partial(_get_lowest_roll, rules, index)
        variables[f"from-{index}"] = compile_function(lowest, (var("target"), _TARGETS))

    source, results = RandomSource(), dict[str, str]()
    for n in range(1, max_test_count + 1):
        results |= _build_test_results(source, n)
    performed = add_terms(is_at_least(var(f"finding-{n}"), 1) for n in range(1, max_test_count + 1))
    results |= {
        "major": var(f"major-{max_test_count}"),
        "minor": var(f"minor-{max_test_count}"),
        "going": f"{ROLLED} * {var(f'going-{max_test_count}')}",
        "tests-made": performed,
        "tests": f"{var('tests-before')} + {var('tests-made')}",
    }
    initial = {
        "major-0": var("major"),
        "minor-0": var("minor"),
        "going-0": "1",
        "tests-before": var("tests"),
    }
    length = build_number_dropdown(
        "length", gettext("Tests to run"), range(1, max_test_count + 1), 4
    )
    run = Roller(
        "tests",
        [length],
        initial,
        source=source,
        results=results,
        enabled=var("going"),
        cleared_by=[operation.name],
    )
    return Panel("tester", [operation], variables), run

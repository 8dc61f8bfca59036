"""A GURPS forecast on the two worksheets."""

from fractions import Fraction
from typing import get_args

from tinkerpress.engine.projects import get_log_offset_key
from tinkerpress.formatting import format_number, format_signed, slugify
from tinkerpress.i18n import gettext

from .forecast import Forecast
from .project import ForecastInput, Project, build_project
from .report import format_figures, format_term
from .rolls import Result
from .rules import Gurps

# These terms of the Concept target have a box of their own. The rest share one.
_SEPARATE_BOX_KEYS = ("skill", "complexity", "description", "variant")


def _build_target_entries(rules: Gurps, project: Project) -> dict[str, object]:
    """Return the boxes for both targets, their terms, and the rolls that give each result."""
    entries: dict[str, object] = {}
    for term in (*project.concept_terms, *project.prototype_terms):
        entries |= {term.key: format_term(rules, term), f"has-{term.key}": True}
    entries["skill"] = project.concept_terms[0].value
    entries["ticks"] = format_signed(
        sum(p.value for p in project.concept_terms if p.key not in _SEPARATE_BOX_KEYS)
    )
    for roll, target in (
        ("concept", project.concept_target),
        ("prototype", project.prototype_target),
    ):
        allowed = target >= rules.rolls.lowest_target
        number = format_number(target)
        entries[roll] = number if allowed else gettext("{target}: no roll", target=number)
        for result in get_args(Result):
            totals = rules.rolls.format_totals(target, result) if allowed else "—"
            entries[f"{roll}-{slugify(result)}"] = totals
    return entries


def _build_cost_entries(
    rules: Gurps, inputs: ForecastInput, project: Project, forecast: Forecast
) -> dict[str, object]:
    """Return the boxes for money. Those that depend on the price are empty without one."""
    format_amount, production = rules.format_amount, forecast.production

    def format_pair(parts: Fraction, with_labour: Fraction) -> str:
        return f"{format_amount(parts)} / {format_amount(with_labour)}"

    entries: dict[str, object] = {
        "budget": None if inputs.budget is None else format_amount(inputs.budget)
    }
    if inputs.scrounge:
        parts = rules.format_scrounge_cost()
        rebuild = parts if rules.quick.accident_ruins_parts else format_amount(0)
        entries |= {"facilities": parts, "rebuild": rebuild}
    else:
        entries |= {
            "facilities": format_amount(project.expenses.facilities),
            "rebuild": format_amount(forecast.rebuild_cost),
        }
    if inputs.price or inputs.scrounge:
        entries["attempt"] = format_amount(forecast.attempt_cost)
    if inputs.price:
        entries |= {
            "price": format_amount(inputs.price),
            "copy": format_pair(production.parts, production.with_labour),
            "line": format_amount(production.line_cost),
            "line-copy": format_pair(production.line_parts, production.line_with_labour),
        }
    return entries


def build_inventor_entries(inputs: ForecastInput) -> dict[str, object]:
    """Return the boxes that follow from the kind of inventor, whatever the item."""
    return {
        "is-inventor": not inputs.is_gadgeteer,
        "is-gadgeteer": inputs.is_gadgeteer and not inputs.is_quick,
        "is-quick": inputs.is_quick,
        "is-scrounging": inputs.scrounge,
    }


def build_entries(rules: Gurps, inputs: ForecastInput, forecast: Forecast) -> dict[str, object]:
    """Return what to write on the player's sheet and the GM's page, by the name of the box."""
    project = build_project(rules, inputs)
    entries = (
        build_inventor_entries(inputs)
        | _build_target_entries(rules, project)
        | _build_cost_entries(rules, inputs, project, forecast)
    )
    for key, text in format_figures(rules, forecast).items():
        if inputs.price or inputs.scrounge or not key.endswith(("_cost", "_budget")):
            entries[key.replace("_", "-")] = text
    if inputs.operation:
        entries["test-target"] = format_number(
            rules.get_test_target(inputs.operation, inputs.description)
        )
    if inputs.failed_attempts is not None:
        entries |= {"is-continued": True, "carried-attempts": inputs.failed_attempts}
        entries[get_log_offset_key("attempt")] = inputs.failed_attempts
        entries[get_log_offset_key("prototype")] = inputs.failed_attempts
    time = rules.format_attempt_time(project.complexity, project.quick)
    return entries | {
        f"is-{project.complexity}": True,
        "tls-ahead": inputs.tls_ahead or None,
        "blueprints": inputs.blueprints,
        "attempt-time": f"{time} ÷ {project.workers}" if project.workers > 1 else time,
        "unlucky-attempts": forecast.p90_attempts,
        "unlucky-tests": forecast.bugs and forecast.bugs.p90_tests,
    }

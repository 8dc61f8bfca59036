"""A GURPS forecast in words."""

from collections.abc import Callable
from fractions import Fraction

from tinkerpress.engine.system import Line, Report, Section
from tinkerpress.formatting import (
    format_days,
    format_hours,
    format_number,
    format_probability,
    format_signed,
)
from tinkerpress.i18n import gettext, ngettext, pgettext

from .bugs import BugForecast
from .forecast import Forecast
from .labels import get_level_labels
from .project import ForecastInput, Project, Term, build_project, get_base_level
from .rules import Gurps

# From this probability of a flawed theory, the attempts lost to one dominate the cost.
_HIGH_P_FLAWED = Fraction(1, 2)


def _format_mean(value: Fraction) -> str:
    """Return the mean count `value`, which shows as 0 only if it is 0."""
    if 0 < value < Fraction(1, 100):
        return f"<{format_number(0.01, 2)}"
    return format_number(value, 2 if value < 10 else 1)


def format_figures(rules: Gurps, forecast: Forecast) -> dict[str, str]:
    """Return the formatted figures of `forecast` that are not None, by JSON key."""
    formatted: dict[Callable[[Fraction], str], tuple[str, ...]] = {
        rules.format_amount: ("median_cost", "p90_cost", "mean_cost"),
        format_days: ("median_days", "p90_days", "mean_days"),
        format_probability: ("p_flawed", "p_within_budget"),
        _format_mean: ("mean_attempts", "mean_accidents"),
        format_number: ("median_attempts", "p90_attempts", "median_accidents", "p90_accidents"),
    }
    return {
        key: formatter(value)
        for formatter, keys in formatted.items()
        for key in keys
        if (value := getattr(forecast, key)) is not None
    }


def format_term(rules: Gurps, term: Term) -> str:
    """Return one modifier of a target, with its sign and its dagger."""
    return rules.add_dagger(format_signed(term.value), *term.rule_keys)


def _build_targets_section(rules: Gurps, inputs: ForecastInput, project: Project) -> Section:
    """Return the sums that give both targets."""
    skill, *modifiers = project.concept_terms
    lines = [
        (skill.label, f"{skill.value}"),
        *((p.label, format_term(rules, p)) for p in modifiers),
    ]
    target = format_number(project.concept_target)
    if inputs.blueprints:
        target = gettext("{target} (skipped: you have blueprints)", target=target)
    lines.append((gettext("= Concept target"), target))
    lines += [(term.label, format_term(rules, term)) for term in project.prototype_terms]
    lines.append((gettext("= Prototype target"), format_number(project.prototype_target)))
    note = ""
    if (base_level := get_base_level(rules, inputs)) != project.complexity:
        note = ngettext(
            "The inventor is {count} TL ahead of the item, so it counts as {level}, not {base}.",
            "The inventor is {count} TLs ahead of the item, so it counts as {level}, not {base}.",
            inputs.tl_below,
            level=get_level_labels()[project.complexity],
            base=get_level_labels()[base_level],
        )
    return Section(gettext("Targets"), lines, note)


def _explain_no_roll(rules: Gurps, project: Project, forecast: Forecast) -> str:
    """Return text that says why no roll is allowed, and what would allow one."""
    target, lowest = format_number(project.lowest_target), rules.rolls.lowest_target
    if project.blueprints or project.prototype_target < project.concept_target:
        reason = gettext(
            "No roll is allowed: the Prototype target is {target}, "
            "and the lowest allowed is {lowest}.",
            target=target,
            lowest=lowest,
        )
    else:
        reason = gettext(
            "No roll is allowed: the Concept target is {target}, "
            "and the lowest allowed is {lowest}.",
            target=target,
            lowest=lowest,
        )
    bonus = format_signed(forecast.bonus_needed)
    if forecast.helps:
        advice = gettext(
            "A bonus of {bonus} would allow one, as would any change listed below.", bonus=bonus
        )
    else:
        advice = gettext(
            "A bonus of {bonus} would allow one: combine more skill, a model to copy "
            "and a good description, or aim lower.",
            bonus=bonus,
        )
    return f"{reason} {advice}"


def _build_price_lines(rules: Gurps, inputs: ForecastInput, project: Project) -> list[Line]:
    """Return what is paid first, at each attempt and after each accident."""
    format_amount, expenses = rules.format_amount, project.expenses
    time = rules.format_attempt_time(project.complexity, project.quick)
    if project.workers > 1:
        time = gettext("{time} shared by {workers} workers", time=time, workers=project.workers)
    first_cost = format_amount(expenses.facilities)
    if inputs.scrounge:
        dice = rules.format_scrounge_cost()
        first_cost = gettext("{dice}, counted here as {cost}", dice=dice, cost=first_cost)
    if inputs.failed_attempts is not None:
        first_cost = gettext("already paid for")
    if not inputs.scrounge:
        return [
            (gettext("Facilities"), first_cost),
            (gettext("Each attempt"), f"{format_amount(expenses.attempt)}, {time}"),
            (gettext("Each accident"), format_amount(expenses.rebuild)),
        ]
    modifier = rules.format_rule(f"complexity.{project.complexity}.scrounging")
    accident = gettext("another set") if rules.quick.accident_ruins_parts else gettext("no cost")
    return [
        (
            gettext("Finding the parts"),
            gettext("a Scrounging roll at {modifier}", modifier=modifier),
        ),
        (gettext("A set of parts"), first_cost),
        (gettext("Each attempt"), time),
        (gettext("Each accident"), accident),
    ]


def _format_counts(median: str, p90: str, mean: str) -> str:
    """Return the formatted counts of a typical, an unlucky and an average run as one phrase."""
    # The mean can exceed the 90th percentile, so the phrase says what that percentile is.
    if p90 == "0":
        return gettext("none in at least 9 runs in 10, {mean} on average", mean=mean)
    if median == p90:
        return gettext("no more than {p90} in 9 runs in 10, {mean} on average", p90=p90, mean=mean)
    return gettext(
        "{median} typically, {p90} if unlucky, {mean} on average", median=median, p90=p90, mean=mean
    )


def _describe_doubt(inputs: ForecastInput, failure_count: int | None) -> str:
    """Return the sentence that says when a theory is more likely flawed than sound."""
    if failure_count is None:
        return ""
    if inputs.failed_attempts is None:
        if not failure_count:
            return gettext("From the start, a theory is more likely flawed than not.")
        return ngettext(
            "After {count} plain failure, a theory is more likely flawed than not.",
            "After {count} plain failures, a theory is more likely flawed than not.",
            failure_count,
        )
    if not failure_count:
        return gettext("This theory is more likely flawed than not.")
    return ngettext(
        "After {count} more plain failure, this theory is more likely flawed than not.",
        "After {count} more plain failures, this theory is more likely flawed than not.",
        failure_count,
    )


def _build_totals_section(rules: Gurps, inputs: ForecastInput, forecast: Forecast) -> Section:
    """Return the cost and the time of a typical, an unlucky and an average run."""
    formatted = format_figures(rules, forecast)
    labels = {
        "median": gettext("Typical"),
        "p90": gettext("Unlucky (9 in 10 are no worse)"),
        "mean": pgettext("statistic", "Average"),
    }
    lines = [
        (label, f"{formatted[f'{key}_cost']}, {formatted[f'{key}_days']}")
        for key, label in labels.items()
    ]
    if inputs.budget is not None:
        label = gettext("Chance within {budget}", budget=rules.format_amount(inputs.budget))
        lines.append((label, formatted["p_within_budget"]))
    notes = []
    pairs = ((forecast.mean_cost, forecast.p90_cost), (forecast.mean_days, forecast.p90_days))
    if any(mean > p90 for mean, p90 in pairs if mean is not None and p90 is not None):
        notes.append(
            gettext("The average is above the unlucky figure because a few runs are far worse.")
        )
    if inputs.scrounge:
        notes.append(gettext("The times leave out the search for parts."))
    if inputs.failed_attempts is None:
        title = gettext("Cost and time to a working prototype")
    else:
        title = gettext("Cost and time that remain")
    return Section(title, lines, " ".join(notes))


def _build_expenses_section(
    rules: Gurps, inputs: ForecastInput, project: Project, forecast: Forecast
) -> Section:
    """Return what the totals of a run are made of."""
    formatted = format_figures(rules, forecast)
    lines = _build_price_lines(rules, inputs, project)
    for key, label in (("attempts", gettext("Attempts")), ("accidents", gettext("Accidents"))):
        counts = (formatted[f"{statistic}_{key}"] for statistic in ("median", "p90", "mean"))
        lines.append((label, _format_counts(*counts)))
    is_new = inputs.failed_attempts is None
    label = gettext("A theory is flawed") if is_new else gettext("This theory is flawed")
    lines.append((label, formatted["p_flawed"]))
    note = _describe_doubt(inputs, forecast.failures_to_doubt)
    return Section(gettext("Where the money goes"), lines, note)


def _format_testing_time(mean_days: Fraction, p90_days: int) -> str:
    """Return the time that it takes to find every bug."""
    mean, p90 = format_days(mean_days), format_days(p90_days)
    if not p90_days:
        return gettext("none in at least 9 runs in 10, which have no bugs to find")
    if mean_days > p90_days:
        return gettext("no more than {p90} in 9 runs in 10, {mean} on average", p90=p90, mean=mean)
    return gettext("{mean} on average, {p90} if unlucky", mean=mean, p90=p90)


def _build_testing_section(
    rules: Gurps, inputs: ForecastInput, forecast: Forecast, bugs: BugForecast
) -> Section:
    """Return the bugs to expect, and the time that it takes to find them."""
    major, minor = _format_mean(bugs.mean_major), _format_mean(bugs.mean_minor)
    time, target = rules.format_test_days(forecast.complexity), format_number(bugs.test_target)
    lines = [
        (gettext("Chance of no bugs"), format_probability(bugs.p_none)),
        (gettext("Chance of a major bug"), format_probability(bugs.p_major)),
        (
            gettext("Bugs, on average"),
            gettext("{major} major, {minor} minor", major=major, minor=minor),
        ),
        (gettext("Each test"), gettext("{time}, against {target}", time=time, target=target)),
    ]
    notes = []
    if bugs.mean_tests is None or bugs.p90_tests is None:
        notes.append(
            gettext(
                "No test roll is allowed: find an operator with {shortfall} more skill.",
                shortfall=rules.rolls.lowest_target - bugs.test_target,
            )
        )
    elif bugs.mean_tests:
        interval = forecast.test_interval_days
        time = _format_testing_time(bugs.mean_tests * interval, bugs.p90_tests * interval)
        lines.append((gettext("Time to find them all"), time))
    if inputs.is_gadgeteer and inputs.tls_ahead:
        notes.append(
            gettext("Above the inventor's TL, the book's table (p. 476) says what each bug does.")
        )
    probabilities = rules.rolls.get_probabilities(forecast.prototype_target)
    if probabilities.success == probabilities.critical:
        notes.append(
            gettext("No bugs is not good news here: only a critical success works at all.")
        )
    if inputs.operation is None:
        skill = rules.format_rule("reference_operation")
        notes.append(gettext("No operation skill was given, so this takes {skill}.", skill=skill))
    return Section(gettext("Bugs and testing"), lines, " ".join(notes))


def _build_production_section(rules: Gurps, project: Project, forecast: Forecast) -> Section:
    """Return what copies cost and take."""
    production, format_amount = forecast.production, rules.format_amount

    def format_copy(parts: Fraction, total: Fraction, time: str) -> str:
        return gettext(
            "{parts} in parts, {total} with labour, {time}",
            parts=format_amount(parts),
            total=format_amount(total),
            time=time,
        )

    cost = format_amount(production.line_cost)
    line = gettext("{cost}; never pays back", cost=cost)
    if production.break_even:
        line = ngettext(
            "{cost}; pays for itself at {count} copy",
            "{cost}; pays for itself at {count} copies",
            production.break_even,
            cost=cost,
        )
    note = ""
    if project.production_price != project.price:
        note = gettext(
            "So far ahead of its time, the item counts as costing {price}.",
            price=format_amount(project.production_price),
        )
    hand_time = format_days(production.mean_days)
    line_time = format_hours(production.line_mean_hours, rules.production.line_day)
    hand_copy = format_copy(production.parts, production.with_labour, hand_time)
    line_copy = format_copy(production.line_parts, production.line_with_labour, line_time)
    lines = [
        (gettext("A copy by hand"), hand_copy),
        (gettext("A production line"), line),
        (gettext("A copy off the line"), line_copy),
    ]
    return Section(gettext("Production"), lines, note)


def _build_improvements_section(rules: Gurps, forecast: Forecast) -> Section:
    """Return the changes that lower the mean cost or time by enough to show."""
    formatted, lines = format_figures(rules, forecast), []
    for change in forecast.helps:
        cost, time = rules.format_amount(change.mean_cost), format_days(change.mean_days)
        if (cost, time) != (formatted.get("mean_cost"), formatted.get("mean_days")):
            text = gettext("{cost}, {time} on average", cost=cost, time=time)
            lines.append((gettext(change.change), text))
    note = gettext("The inventor needs a rich Patron or to be at least Wealthy (wiki).")
    return Section(gettext("What helps most"), lines, note if "wiki" in rules.variants else "")


def _format_title(rules: Gurps, inputs: ForecastInput, project: Project) -> str:
    price, level = rules.format_amount(project.price), get_level_labels()[project.complexity]
    if not inputs.price:
        price = gettext("{price} (assumed: no price was given)", price=price)
    if inputs.program:
        job = gettext("{complexity} program, {price}", complexity=level, price=price)
    else:
        job = gettext("{complexity} item, {price}", complexity=level, price=price)
    if inputs.is_quick:
        return gettext("GURPS Quick Gadgeteer: {job}", job=job)
    if inputs.gadgeteer:
        return gettext("GURPS Gadgeteer: {job}", job=job)
    return gettext("GURPS inventing: {job}", job=job)


def _format_verdict(rules: Gurps, inputs: ForecastInput, forecast: Forecast) -> str:
    """Return the forecast in a few sentences."""
    formatted = format_figures(rules, forecast)
    cost, time = formatted["median_cost"], formatted["median_days"]
    if inputs.failed_attempts is None:
        typical = gettext(
            "A working prototype typically costs {cost} and takes {time}.", cost=cost, time=time
        )
    else:
        typical = gettext(
            "The rest of the work typically costs {cost} and takes {time}.", cost=cost, time=time
        )
    sentences = [
        f"{gettext(forecast.verdict)}.",
        typical,
        gettext("Nine runs in ten stay within {cost}.", cost=formatted["p90_cost"]),
    ]
    if (forecast.p_flawed or 0) >= _HIGH_P_FLAWED:
        sentences.append(
            gettext(
                "The figures are so high because the chance of a flawed theory is {chance}, "
                "and only a critical success exposes one.",
                chance=formatted["p_flawed"],
            )
        )
    return " ".join(sentences)


def build_report(rules: Gurps, inputs: ForecastInput, forecast: Forecast) -> Report:
    """Return the forecast in words."""
    project = build_project(rules, inputs)
    title = _format_title(rules, inputs, project)
    targets = _build_targets_section(rules, inputs, project)
    improvements = _build_improvements_section(rules, forecast)
    if forecast.bugs is None:
        return Report(title, _explain_no_roll(rules, project, forecast), [targets, improvements])
    sections = [
        targets,
        _build_totals_section(rules, inputs, forecast),
        _build_expenses_section(rules, inputs, project, forecast),
        _build_testing_section(rules, inputs, forecast, forecast.bugs),
        _build_production_section(rules, project, forecast),
        improvements,
    ]
    return Report(title, _format_verdict(rules, inputs, forecast), sections)

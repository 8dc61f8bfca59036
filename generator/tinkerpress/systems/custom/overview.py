"""Generate a custom system's flowchart, comparison answers and glossary."""

from itertools import zip_longest

from tinkerpress.engine import content
from tinkerpress.i18n import gettext

from .definition import Procedure, Step
from .prose import describe_actions, describe_input, describe_track
from .wording import Wording, are_conditions_short

# The exits, one above another, that fit on a booklet's page.
_MAX_ROW_COUNT = 12


def _list_exits(procedure: Procedure, wording: Wording, step: Step) -> list[content.Exit]:
    """Return a branch for each outcome of `step`, and for each track that it can fill."""
    exits, conditions = [], wording.describe_conditions(step)
    for outcome, condition in zip(step.outcomes, conditions, strict=True):
        label = (
            f"{condition}: {outcome.label}" if are_conditions_short(conditions) else outcome.label
        )
        exits.append(content.Exit(label, " ".join(wording.describe_effects(step, outcome))))
    for track in procedure.tracks.values():
        if track.goto and any(track.id in outcome.add for outcome in step.outcomes):
            label = gettext("If {track} fills", track=track.label)
            exits.append(content.Exit(label, wording.describe_goto(step, track.goto)))
    if len(exits) > _MAX_ROW_COUNT:
        return [content.Exit(gettext("Many outcomes"), gettext("See the table of this step."))]
    return exits


def _build_diagram(
    procedure: Procedure, wording: Wording, steps: list[Step], title: str
) -> content.Diagram:
    """Return a box for each of `steps`. An arrow joins two only if one leads to the next."""
    boxes = []
    for step, following in zip_longest(steps, steps[1:]):
        leads_to_next = bool(step.continues and following and step.goto == following.id)
        sentences = describe_actions(wording, step)
        if step.continues and not leads_to_next:
            sentences.append(wording.describe_goto(step, step.goto))
        exits = tuple(_list_exits(procedure, wording, step))
        heading = f"{list(procedure.steps).index(step.id) + 1}. {step.title}"
        boxes.append(content.Step(heading, " ".join(sentences), exits, leads_to_next=leads_to_next))
    return content.Diagram(title, tuple(boxes))


def build_diagrams(procedure: Procedure, wording: Wording) -> dict[str, content.Diagram]:
    """Return the whole "procedure" and then, if it is taller than a page, its parts."""
    steps, parts, row_count = list(procedure.steps.values()), [list[Step]()], 0
    for step in steps:
        step_row_count = max(2, len(_list_exits(procedure, wording, step)))
        if (row_count := row_count + step_row_count) > _MAX_ROW_COUNT:
            parts.append([])
            row_count = step_row_count
        parts[-1].append(step)
    title = gettext("{system}, step by step", system=procedure.name)
    diagrams = {"procedure": _build_diagram(procedure, wording, steps, title)}
    for number, part in enumerate(parts if len(parts) > 1 else (), 1):
        title = gettext("{system}, part {number}", system=procedure.name, number=number)
        diagrams[f"procedure-{number}"] = _build_diagram(procedure, wording, part, title)
    return diagrams


def build_about(procedure: Procedure, wording: Wording) -> content.About:
    dice = dict.fromkeys(
        wording.describe_dice(step)
        if step.dice.number.expression.constant
        else f"d{step.dice.sides}"
        for step in procedure.steps.values()
        if step.dice
    )
    can_fail = any(ending.status != "working" for ending in procedure.endings.values())
    uncounted = gettext("Not counted")
    compare = {
        "Best for": procedure.summary or "—",
        "Rolls": ", ".join(dice) or gettext("None"),
        "Table time": "—",
        "Game time": gettext("Counted in {unit}", unit=procedure.time_unit_label)
        if procedure.has_time
        else uncounted,
        "Money": gettext("Counted") if procedure.has_cost else uncounted,
        "Secrets": gettext("None"),
        "Can it fail?": gettext("Yes") if can_fail else gettext("No"),
    }
    inputs = {item.label: describe_input(wording, item) for item in procedure.inputs.values()}
    tracks = {track.label: describe_track(wording, track) for track in procedure.tracks.values()}
    links = dict.fromkeys(inputs, "index.html#before-you-start")
    links |= dict.fromkeys(tracks, "index.html#tracks")
    return content.About(
        procedure.name,
        procedure.name,
        procedure.summary,
        sources=(),
        compare=compare,
        rulings=(),
        glossary=dict(sorted((inputs | tracks).items())),
        example=content.Example({}, {}),
        glossary_links=links,
    )

"""The names of a custom worksheet's form fields.

Players' returned sheets store these names, so they are built from ids and must never change.
"""

from .definition import Procedure

LOG_NAME, STEP_NUMBER_FIELD, SPENT_FIELD, TIME_FIELD = "roll", "next-step", "spent", "time"
# The totals of earlier sheets, which a continued sheet prints.
CARRIED_FIELDS = {SPENT_FIELD: "carried-spent", TIME_FIELD: "carried-time"}


def get_field_name(kind: str, item_id: str, *numbers: int) -> str:
    """Return a name such as "input-tool-bonus" or, with `numbers`, "segment-progress-6-2"."""
    return "-".join((kind, item_id.replace("_", "-"), *map(str, numbers)))


def list_loop_steps(procedure: Procedure) -> list[str]:
    """Return the id of each step that play can return to, in the order of the file."""
    successors = {}
    for step in procedure.steps.values():
        targets = {outcome.goto or step.goto for outcome in step.outcomes} or {step.goto}
        targets |= {
            procedure.tracks[name].goto for outcome in step.outcomes for name in outcome.add
        }
        successors[step.id] = targets.intersection(procedure.steps)

    def is_in_loop(step_id: str) -> bool:
        reached, pending = set[str](), set(successors[step_id])
        while pending:
            reached.add(current := pending.pop())
            pending |= successors[current] - reached
        return step_id in reached

    return list(filter(is_in_loop, procedure.steps))

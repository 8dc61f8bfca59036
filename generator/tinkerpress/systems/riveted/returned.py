"""The status of a Riveted invention, from the fields of its sheet."""

from tinkerpress.engine.projects import (
    FAILED,
    IN_PROGRESS,
    WORKING,
    FieldValues,
    Progress,
    ProjectState,
    parse_integer,
)

from .rules import Riveted


def read_options(rules: Riveted, values: FieldValues) -> dict[str, object]:
    """Return the unvalidated options in `values`, by the name of the input field."""
    levels = (level for level, _ in rules.difficulty.items())
    return {
        "trait": parse_integer(values.get("trait")),
        "difficulty": next((level for level in levels if f"difficulty-{level}" in values), None),
        "scale": next((scale for scale in rules.LADDER if f"scale-{scale}" in values), None),
    }


def _read_faces(values: FieldValues, name: str, count: int) -> list[int]:
    """Return the numbers in the `count` boxes of the rolls called `name`."""
    faces = (parse_integer(values.get(f"{name}-{number}")) for number in range(1, count + 1))
    return [face for face in faces if face is not None]


def _get_outcome(rules: Riveted, values: FieldValues, trait: object) -> str | None:
    """Return the key in OUTCOMES that `values` show, or None if they show none."""
    if any(key.startswith("took-malfunction-") for key in values):
        return "catastrophe"
    if len(push := _read_faces(values, "push", 2)) == 2:
        return rules.get_push_effect(sum(face % 2 for face in push)).outcome
    decisive = _read_faces(values, "decisive", rules.ROLLS)
    if len(decisive) == rules.ROLLS and isinstance(trait, int):
        return rules.get_outcome(sum(rules.is_success(face, trait) for face in decisive))
    return None


def read_project(rules: Riveted, values: FieldValues, options: dict[str, object]) -> ProjectState:
    """Return the state in `values`, whose valid `options` are already parsed."""
    roll_count = sum(key.startswith(("preliminary-", "decisive-", "push-")) for key in values)
    status = ""
    if outcome := _get_outcome(rules, values, options.get("trait")):
        status = FAILED if outcome == "catastrophe" else WORKING
    elif roll_count and not values.keys() & {f"decisive-{rules.ROLLS}", "outcome", "stats", "uses"}:
        status = IN_PROGRESS
    log_lengths = (("roll", roll_count),) if roll_count else ()
    return ProjectState(status, Progress(log_lengths=log_lengths, options=tuple(options.items())))

"""The status of a Creation and any Inspired result, from the fields of its sheet."""

from tinkerpress.engine.projects import (
    BROKEN,
    WORKING,
    FieldValues,
    Progress,
    ProjectState,
    parse_integer,
    parse_number,
)

from .rules import MadScience


def read_options(rules: MadScience, values: FieldValues) -> dict[str, object]:
    """Return the unvalidated options in `values`, by the name of the input field."""
    return {
        "cha": parse_integer(values.get("charisma")),
        "abhorrent": bool(parse_integer(values.get("abhorrent"))) or None,
        "intelligence": parse_integer(values.get("ideas-intelligence")),
        "lab": parse_number(values.get("invested")),
        "magic_user": bool(parse_integer(values.get("ideas-class"))) or None,
        "inspired": bool(parse_integer(values.get("ideas-inspired"))),
    }


def read_project(
    rules: MadScience, values: FieldValues, options: dict[str, object]
) -> ProjectState:
    """Return the state in `values`, whose valid `options` are already parsed."""
    total = parse_integer(values.get("total"))
    result = None if total is None else rules.get_result(total).key
    is_inspired = "next-time" in values or result == "inspired"
    # After a Mishap, nobody can use the Creation until the party resolves it.
    # The GM sets its stats once they have.
    is_broken = result == "mishap" and "stats" not in values
    status = BROKEN if is_broken else WORKING if result or is_inspired else ""
    if "charisma" in values:
        options = {"modifier": 0} | options  # that box includes any other modifier
    progress = Progress(options=tuple(options.items()), next_options=(("inspired", is_inspired),))
    return ProjectState(status, progress)

"""Generate the Markdown of a custom system's pages. It is never run as a template."""

from collections.abc import Iterable, Iterator, Sequence

from tinkerpress.engine.tables import Table
from tinkerpress.formatting import escape_markdown, format_number
from tinkerpress.i18n import gettext, gettext_noop, ngettext, substitute_values
from tinkerpress.i18n.catalog import ENGLISH_HEADING_SEPARATOR

from .definition import Input, Procedure, Step, Track
from .wording import Wording


def _escape(text: str) -> str:
    """Return `text` as literal Markdown, even at the start of a line."""
    return "".join(f"&#{ord(c)};" if c in "+-=:.)%^" else escape_markdown(c) for c in text)


def _heading(level: int, text: str) -> str:
    return f"{'#' * level} {_escape(text)}"


def _format_builtin_heading(message: str) -> str:
    """Return a translated section heading, whose id is made from the English `message`."""
    return _heading(2, gettext(message)) + ENGLISH_HEADING_SEPARATOR + message


def _embed(kind: str, name: str) -> str:
    return f"```{kind}\n{name}\n```"


def _format_definitions(entries: Iterable[tuple[str, str]]) -> str:
    return "\n".join(f"- **{_escape(label)}**: {_escape(text)}" for label, text in entries)


def describe_input(wording: Wording, item: Input) -> str:
    """Return a sentence that gives the values of `item`."""
    if item.kind == "switch":
        return gettext("It either applies or does not.")
    if item.choices:
        choices = (f"{label} ({format_number(value)})" for label, value in item.choices.items())
        return gettext("One of these: {choices}.", choices=", ".join(choices))
    low, high = (wording.format_input(item, value) for value in (item.minimum, item.maximum))
    return gettext("From {low} to {high}.", low=low, high=high)


def describe_track(wording: Wording, track: Track) -> str:
    """Return sentences that give the size of `track`, and what happens when it fills."""
    sentences = [gettext("Its size is {size}.", size=wording.describe_formula(track.size))]
    if track.start:
        start = wording.describe_formula(track.start)
        sentences.append(gettext("It starts at {start}.", start=start))
    if track.goto:
        label = wording.get_target_label(track.goto)
        sentences.append(gettext("When it fills, go straight to “{target}”.", target=label))
    return " ".join(sentences)


def describe_actions(wording: Wording, step: Step) -> list[str]:
    """Return a sentence for each action in `step`, before its outcome is known."""
    sentences = []
    if step.draw and (count := step.draw.expression.constant) is not None:
        sentences.append(ngettext("Draw {count} Idea.", "Draw {count} Ideas.", count))
    elif step.draw:
        number = wording.describe_formula(step.draw)
        sentences.append(gettext("Draw this many Ideas: {number}.", number=number))
    sentences += wording.describe_spending(step, step)
    if step.dice:
        sentences.append(gettext("Roll {roll}.", roll=wording.describe_roll(step)))
    return sentences


def _iter_step_blocks(wording: Wording, step: Step) -> Iterator[str]:
    yield step.text
    sentences = describe_actions(wording, step)
    if step.fields:
        labels = ", ".join(map(wording.get_field_label, step.fields))
        sentences.append(gettext("Write on the sheet: {fields}.", fields=labels))
    yield _escape(" ".join(sentences))
    if step.outcomes:
        yield _embed("table", f"outcomes-{step.id}")
    for outcome in step.outcomes:
        if outcome.prompt:
            title = _escape(wording.get_prompt_title(outcome))
            link = f"[{title}](../prompts.md#{outcome.prompt})"
            sentence = _escape(gettext("On “{outcome}”, roll on the {table} table."))
            yield substitute_values(sentence, outcome=_escape(outcome.label), table=link)
    if step.continues:
        goto = wording.describe_goto(step, step.goto)
        if any(outcome.goto or outcome.add for outcome in step.outcomes):
            goto = gettext("If nothing sends you elsewhere: {instruction}", instruction=goto)
        yield _escape(goto)


def _iter_rules_blocks(
    procedure: Procedure, wording: Wording, diagram_names: Sequence[str]
) -> Iterator[str]:
    yield _heading(1, procedure.name)
    yield _escape(procedure.summary)
    yield procedure.text
    yield _format_builtin_heading(gettext_noop("The procedure"))
    yield from (_embed("diagram", name) for name in diagram_names[1:] or diagram_names)
    if procedure.inputs:
        yield _format_builtin_heading(gettext_noop("Before you start"))
        yield _escape(gettext("Settle these with the GM, and write them on the sheet."))
        items = procedure.inputs.values()
        yield _format_definitions((item.label, describe_input(wording, item)) for item in items)
    if procedure.values:
        yield _heading(2, gettext("Values"))
    for value_id, value in procedure.values.items():
        yield f"**{_escape(value.label)}**: {_escape(wording.describe_named_value(value))}"
        if value.entries:
            yield _embed("table", f"values-{value_id}")
    if procedure.tracks:
        yield _format_builtin_heading(gettext_noop("Tracks"))
        yield _escape(gettext("A track never goes below 0 or above its size."))
        tracks = procedure.tracks.values()
        yield _format_definitions((track.label, describe_track(wording, track)) for track in tracks)
        if sum(bool(track.goto) for track in tracks) > 1:
            yield _escape(gettext("If several fill at once, follow the first in this list."))
    for number, step in enumerate(procedure.steps.values(), 1):
        yield _heading(2, f"{number}. {step.title}")
        yield from _iter_step_blocks(wording, step)
    yield _format_builtin_heading(gettext_noop("Endings"))
    if any(ending.text for ending in procedure.endings.values()):
        for ending in procedure.endings.values():
            yield from (_heading(3, ending.label), ending.text)
    else:
        yield "\n".join(f"- {_escape(ending.label)}" for ending in procedure.endings.values())


def _iter_odds_blocks(procedure: Procedure, tables: Sequence[Table]) -> Iterator[str]:
    yield _heading(1, gettext("{system} odds", system=procedure.name))
    yield _escape(
        gettext("How a project is likely to end, and what it takes. The figures are exact.")
    )
    yield from (_embed("table", table.id) for table in tables)


def generate_prose(
    name: str,
    procedure: Procedure,
    wording: Wording,
    tables: Sequence[Table],
    diagram_names: Sequence[str],
) -> str:
    """Return the Markdown of the page `name`, which is index, play, odds or printed-odds."""
    odds_tables = [table for table in tables if table.is_stored]
    blocks: Iterable[str]
    match name:
        case "index":
            blocks = _iter_rules_blocks(procedure, wording, diagram_names)
        case "play":
            title = gettext("Play {system}", system=procedure.name)
            blocks = [_heading(1, title), _escape(procedure.summary)]
        case "odds":
            blocks = _iter_odds_blocks(procedure, odds_tables)
        case _:
            blocks = _iter_odds_blocks(procedure, odds_tables[:2])
    return "\n\n".join(filter(None, blocks)) + "\n"

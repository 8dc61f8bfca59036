"""The instructions on a custom worksheet, as whole sentences that refer to steps by number."""

import ast

from tinkerpress.engine.rules import Rules
from tinkerpress.formatting import format_dice, format_number
from tinkerpress.i18n import gettext

from .definition import Outcome, Procedure, Step, Track
from .phrases import PhraseBuilder
from .wording import Wording


class Instructions:
    """The sentences that tell a player how to follow `procedure` on paper."""

    def __init__(self, procedure: Procedure, rules: Rules) -> None:
        self._procedure, self.wording = procedure, Wording(procedure, rules)
        self.step_numbers = {step_id: n for n, step_id in enumerate(procedure.steps, 1)}

    def _describe_dice(self, step: Step) -> list[str]:
        if not step.dice:
            return []
        phrases, sides = PhraseBuilder(self._procedure, step), step.dice.sides

        def describe_count(node: ast.expr) -> str:
            if isinstance(node, ast.Constant) and isinstance(node.value, int):
                return format_dice(node.value, sides)
            count = phrases.describe_value(node)
            return gettext("a number of d{sides} equal to {count}", sides=sides, count=count)

        match node := step.dice.number.expression.node:
            case ast.IfExp():
                sentence = gettext(
                    "If {condition}, roll {dice}. If not, roll {other}.",
                    condition=phrases.describe_condition(node.test),
                    dice=describe_count(node.body),
                    other=describe_count(node.orelse),
                )
            case _:
                sentence = gettext("Roll {dice}.", dice=describe_count(node))
        if not step.total:
            return [sentence]
        total = self.wording.describe_formula(step.total, step)
        return [sentence, gettext("Your total is {value}.", value=total)]

    def _describe_expenses(self, step: Step, source: Step | Outcome) -> list[str]:
        """Return the sentences for the cost and the time of `source`: `step` or an outcome."""
        is_extra, sentences = source is not step, []
        if cost := self.wording.describe_cost(source.cost, step):
            if is_extra and step.cost:
                sentences.append(gettext("Also pay {cost}.", cost=cost))
            elif not is_extra and step.dice:
                sentences.append(gettext("For each roll, pay {cost}.", cost=cost))
            else:
                sentences.append(gettext("Pay {cost}.", cost=cost))
        if time := self.wording.describe_time(source.time, step):
            if is_extra and step.time:
                sentences.append(gettext("It takes a further {time}.", time=time))
            elif not is_extra and step.dice:
                sentences.append(gettext("Each roll takes {time}.", time=time))
            else:
                sentences.append(gettext("It takes {time}.", time=time))
        return sentences

    def describe_step(self, step: Step) -> list[str]:
        """Return the sentences for the dice, total, cost, time and outcome table of `step`."""
        sentences = self._describe_dice(step) + self._describe_expenses(step, step)
        if len(step.outcomes) > 1:
            sentences.append(gettext("Use the first row that fits."))
        return sentences

    def list_fillable_tracks(self, outcome: Outcome) -> list[str]:
        """Return the id of each track that `outcome` can fill, and so send play elsewhere."""
        return [
            track_id
            for track_id, amount in outcome.add.items()
            if self._procedure.tracks[track_id].goto
            and ((constant := amount.expression.constant) is None or constant > 0)
        ]

    def describe_effects(self, step: Step, outcome: Outcome) -> list[str]:
        """Return the sentences for all that `outcome` does, apart from its own `text`."""
        sentences = []
        for track_id, formula in outcome.add.items():
            track, constant = self._procedure.tracks[track_id].label, formula.expression.constant
            if assignment := self.wording.describe_assignment(step, outcome, track_id):
                sentences.append(assignment)
            elif constant is None:
                amount = self.wording.describe_formula(formula, step)
                sentences.append(gettext("Add to {track}: {amount}.", track=track, amount=amount))
            elif constant > 0:
                amount = format_number(constant)
                sentences.append(gettext("Add {amount} to {track}.", track=track, amount=amount))
            elif constant < 0:
                amount = format_number(-constant)
                sentences.append(
                    gettext(
                        "Take {amount} off {track} (never below 0).", track=track, amount=amount
                    )
                )
        sentences += self._describe_expenses(step, outcome)
        if outcome.prompt:
            table = self.wording.get_prompt_title(outcome)
            sentences.append(gettext("The GM rolls on the {table} table.", table=table))
        if outcome.goto == step.id:
            sentences.append(gettext("Repeat this step."))
        elif outcome.goto and self.list_fillable_tracks(outcome):
            sentences.append(self._describe_default_goto(outcome.goto))
        elif outcome.goto:
            sentences.append(self.describe_goto(outcome.goto))
        return sentences

    def describe_goto(self, node_id: str) -> str:
        """Return the instruction to go to the step or the ending `node_id`."""
        if ending := self._procedure.endings.get(node_id):
            return gettext("Go to the ending “{ending}”.", ending=ending.label)
        return gettext("Go to step {number}.", number=self.step_numbers[node_id])

    def _describe_default_goto(self, node_id: str) -> str:
        """Like `describe_goto`, for a move that an outcome or a full track overrides."""
        if ending := self._procedure.endings.get(node_id):
            return gettext(
                "Unless you are sent elsewhere, go to the ending “{ending}”.", ending=ending.label
            )
        number = self.step_numbers[node_id]
        return gettext("Unless you are sent elsewhere, go to step {number}.", number=number)

    def describe_full_track(self, track: Track) -> str:
        """Return what happens when `track` fills, or "" for a plain counter."""
        if ending := self._procedure.endings.get(track.goto):
            return gettext("When it fills, go to the ending “{ending}”.", ending=ending.label)
        number = self.step_numbers.get(track.goto)
        return gettext("When it fills, go to step {number}.", number=number) if number else ""

    def describe_continuation(self, step: Step) -> str:
        """Return where play goes after `step` by default, or "" if every outcome says so."""
        if step.outcomes and all(outcome.goto for outcome in step.outcomes):
            return ""
        tracks = self._procedure.tracks
        track_ids = {i for outcome in step.outcomes for i in self.list_fillable_tracks(outcome)}
        labels = [track.label for track in tracks.values() if track.id in track_ids]
        has_other_exit = any(outcome.goto for outcome in step.outcomes)
        if step.goto != step.id:
            is_default = labels or has_other_exit
            return (self._describe_default_goto if is_default else self.describe_goto)(step.goto)
        if has_other_exit or not labels:
            return gettext("Repeat this step until you are sent elsewhere.")
        if len(labels) == 1:
            return gettext("Repeat this step until {track} is full.", track=labels[0])
        others, last = ", ".join(labels[:-1]), labels[-1]
        return gettext(
            "Repeat this step until {others} or {last} is full.", others=others, last=last
        )

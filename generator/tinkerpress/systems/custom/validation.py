"""Find the faults of a procedure that appear only when it is played with some inputs."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, product
from math import prod
lazy from random import Random

from .chain import build_chain, compute_initial_state, compute_track_sizes
from .definition import MAX_DICE, Keys, Outcome, Procedure, ProcedureError, Step
from .forecast import count_ideas
from .rolls import StepEvaluator

# Evaluations of one step on one roll, which take a few microseconds each.
_SAMPLE_SIZE, _MAX_PROOF_SIZE = 20_000, 200_000
_MAX_INPUT_COMBINATIONS, _MAX_CONFIRMATIONS = 5000, 20

type _Values = dict[str, int]


def _iter_combinations(domains: Mapping[str, Sequence[int]], limit: int) -> Iterator[_Values]:
    """Yield every combination of `domains`, or `limit` likely faults if there are more."""
    if prod(map(len, domains.values())) <= limit:
        for values in product(*domains.values()):
            yield dict(zip(domains, values, strict=True))
        return
    random = Random(0)
    for _ in range(limit):
        values_by_name: _Values = {}
        for name, domain in domains.items():
            # A divisor is usually zero at a bound, near zero, or where two values are equal.
            likely = (domain[0], domain[-1], 0, random.randint(-20, 100), *values_by_name.values())
            value = random.choice(likely)
            is_likely = value in domain and random.random() < 0.7
            values_by_name[name] = value if is_likely else random.choice(domain)
        yield values_by_name


class _Validator:
    def __init__(self, procedure: Procedure) -> None:
        self.procedure, self.errors = procedure, dict[Keys, ProcedureError]()
        self.defaults = procedure.default_inputs
        self.domains: dict[str, Sequence[int]] = {
            item.id: sorted(item.choices.values()) or range(item.minimum, item.maximum + 1)
            for item in procedure.inputs.values()
        }
        # The inputs that give each track its largest size.
        self.largest_inputs: dict[str, _Values] = {}
        self.are_sizes_exact = True

    def record_error(self, error: ProcedureError) -> None:
        self.errors.setdefault(error.keys, error)

    def merge_largest_inputs(self) -> _Values:
        """Return the inputs that give the largest tracks, as far as `check_setup` found them."""
        return {
            name: value
            for input_values in self.largest_inputs.values()
            for name, value in input_values.items()
        }

    def check_play(self, inputs: _Values) -> None:
        """Record any error in a run with `inputs`, in which the rest have their defaults."""
        try:
            build_chain(self.procedure, self.defaults | inputs)
        except ProcedureError as error:
            self.record_error(error)

    def check_setup(self) -> None:
        """Check the formulas that read only inputs, and find the domain of each track."""
        tracks, steps = self.procedure.tracks.values(), self.procedure.steps.values()
        formulas = [*(f for t in tracks for f in (t.size, t.start)), *(s.draw for s in steps)]
        names = {name for formula in filter(None, formulas) for name in formula.expression.names}
        domains = {name: self.domains[name] for name in sorted(names)}
        self.are_sizes_exact = prod(map(len, domains.values())) <= _MAX_INPUT_COMBINATIONS
        for inputs in [{}, *_iter_combinations(domains, _MAX_INPUT_COMBINATIONS)]:
            try:
                values = self.defaults | inputs
                count_ideas(self.procedure, values)
                compute_initial_state(self.procedure, values)
                for name, size in compute_track_sizes(self.procedure, values).items():
                    if size >= len(self.domains.get(name, ())):
                        self.domains[name], self.largest_inputs[name] = range(size + 1), inputs
            except ProcedureError as error:
                self.record_error(error)

    def confirm_failure(self, values: _Values) -> None:
        """Record an error only if play can reach it: `values` may hold impossible tracks."""
        inputs = {name: value for name, value in values.items() if name in self.defaults}
        self.check_play(inputs)
        for name in values.keys() - inputs.keys():
            self.check_play(self.largest_inputs[name] | inputs)

    def check_formulas(self, step: Step) -> None:
        """Record the errors that the formulas of `step` raise for some reachable values."""
        evaluator, tried_inputs, limit = (
            StepEvaluator(step),
            set[tuple[int, ...]](),
            _SAMPLE_SIZE // 4,
        )
        domains = {name: self.domains[name] for name in evaluator.variable_names}
        with suppress(ProcedureError):
            limit = _SAMPLE_SIZE // max(
                4, len(evaluator.list_rolls(dict.fromkeys(domains, 0) | self.defaults))
            )
        for values in _iter_combinations(domains, max(2, limit)):
            try:
                evaluator.get_results(values)
            except ProcedureError as error:
                inputs = tuple(value for name, value in values.items() if name in self.defaults)
                if error.keys not in self.errors and inputs not in tried_inputs:
                    tried_inputs.add(inputs)
                    self.confirm_failure(values)
            if (
                len(tried_inputs) >= _MAX_CONFIRMATIONS
                or evaluator.evaluation_count > 2 * _SAMPLE_SIZE
            ):
                break

    def find_unreachable_outcomes(self, step: Step) -> set[int]:
        """Return the indexes of the outcomes of `step` that provably never apply."""
        # Only the roll and the conditions matter, and they often read far fewer variables.
        outcomes = tuple(Outcome(outcome.label, outcome.when) for outcome in step.outcomes)
        evaluator = StepEvaluator(step := step._replace(cost=None, time=None, outcomes=outcomes))
        domains = {name: self.domains[name] for name in evaluator.variable_names}
        if not self.are_sizes_exact or prod(map(len, domains.values())) > _MAX_PROOF_SIZE:
            return set()
        unseen = set(range(len(outcomes)))
        with suppress(ProcedureError):
            for values in _iter_combinations(domains, _MAX_PROOF_SIZE):
                unseen -= {result.outcome_index for result, _ in evaluator.get_results(values)}
                if not unseen or evaluator.evaluation_count > _MAX_PROOF_SIZE:
                    return set()
            return unseen
        return set()

    def check_steps(self) -> None:
        for index, step in enumerate(self.procedure.steps.values()):
            self.check_formulas(step)
            for number in sorted(self.find_unreachable_outcomes(step)):
                label = step.outcomes[number].label
                message = f'The outcome "{label}" is unreachable with any inputs.'
                hint = (
                    "The first outcome whose when is true applies: check their order and numbers."
                )
                self.record_error(
                    ProcedureError(("steps", index, "outcomes", number), message, hint)
                )

    def check_targets(self) -> None:
        """Record each step and ending that no chain of gotos leads to."""
        procedure = self.procedure
        reached = list(islice(procedure.steps, 1))
        for step in map(procedure.steps.get, reached):  # grows as new targets are found
            targets = [step.goto] if step and step.continues else []
            for outcome in step.outcomes if step else ():
                targets += [outcome.goto, *(procedure.tracks[name].goto for name in outcome.add)]
            reached += [name for name in dict.fromkeys(targets) if name and name not in reached]
        keys: dict[str, Keys] = {name: ("steps", n) for n, name in enumerate(procedure.steps)}
        keys |= {name: ("endings", name) for name in procedure.endings}
        for name in keys:
            if name not in reached:
                hint = f'Write goto = "{name}" where play should go there, or remove it.'
                self.record_error(ProcedureError(keys[name], f'"{name}" is unreachable.', hint))


def count_dice(procedure: Procedure) -> dict[int, int]:
    """Return the most dice that one roll needs, by number of sides."""
    validator, counts = _Validator(procedure), dict[int, int]()
    validator.check_setup()
    for dice in filter(None, (step.dice for step in procedure.steps.values())):
        expression = dice.number.expression
        domains = {name: validator.domains.get(name, [0]) for name in sorted(expression.names)}
        for values in _iter_combinations(domains, _MAX_INPUT_COMBINATIONS):
            with suppress(ZeroDivisionError):
                count = min(int(expression.evaluate(values)), MAX_DICE)
                counts[dice.sides] = max(counts.get(dice.sides, 1), count)
    return counts


def find_largest_inputs(procedure: Procedure) -> dict[str, int]:
    """Return the inputs to change from their defaults to give the largest tracks."""
    validator = _Validator(procedure)
    validator.check_setup()
    return validator.merge_largest_inputs()


def find_errors(procedure: Procedure) -> list[ProcedureError]:
    """Return the faults that some allowed input causes, and what no input can reach."""
    validator = _Validator(procedure)
    validator.check_targets()
    validator.check_setup()
    if all(name in validator.domains for name in procedure.tracks):
        validator.check_steps()
        validator.check_play({})
        if inputs := validator.merge_largest_inputs():
            validator.check_play(inputs)
    return list(validator.errors.values())

"""Measure the work of a forecast, so that callers can bound the number that they compute."""

from contextlib import suppress

from .definition import Procedure, ProcedureError
from .forecast import forecast_procedure
from .markov import WorkCounter
from .validation import find_largest_inputs


def list_sample_inputs(procedure: Procedure) -> list[dict[str, int]]:
    """Return the default inputs and, if they differ, those that give the largest tracks."""
    defaults = procedure.default_inputs
    largest = defaults | find_largest_inputs(procedure)
    return [defaults] if largest == defaults else [defaults, largest]


def estimate_forecast_work(procedure: Procedure) -> int:
    """Return the mean operation count of a forecast without percentiles. It is at least 1."""
    counter, samples = WorkCounter(), list_sample_inputs(procedure)
    for inputs in samples:
        with suppress(ProcedureError):  # `check` reports it
            forecast_procedure(procedure, inputs, with_percentiles=False, counter=counter)
    return counter.operation_count // len(samples) + 1

"""Stored and computed tables agree, and cells are found by key."""

from fractions import Fraction

import pytest
from support import run_command
from tinkerpress import formatting
from tinkerpress.engine.tables import format_cell
from tinkerpress.rendering.figure import build_figure
from tinkerpress.rendering.system_view import SystemView
from tinkerpress.systems import BUILTIN_SYSTEMS


def build_view(system):
    return SystemView(BUILTIN_SYSTEMS[system], BUILTIN_SYSTEMS[system].standard_rules)


@pytest.mark.parametrize("system", BUILTIN_SYSTEMS)
def test_stored_and_computed_cells_format_identically(system):
    view = build_view(system)
    for name, table in view.tables.items():
        for stored, fresh in zip(view.get_figure(name).rows, table.compute_cells(), strict=True):
            for _, kind, key, *_ in table.columns:
                assert stored[key] == format_cell(fresh[key], kind, table, view.rules), (name, key)


def test_site_and_odds_agree_on_every_d20_time():
    d20 = build_view("d20")
    times = d20.get_figure("working-time")
    for band in d20.rules.list_rank_bands():
        for dc in range(2, 19):
            output = run_command(
                f"odds d20 --dc {dc} --ranks {band.typical} --bonus {band.typical + 3}"
            )
            assert f"Average time {times.get_row(dc)[band.key]} " in " ".join(output.split())


@pytest.mark.parametrize("half", [Fraction(105, 100), 1.05, 1.0499999999999, 1.0500000000001])
def test_half_rounds_up_despite_float_error(half):
    assert formatting.format_number(half) == "1.1"


def test_cell_lookup_is_independent_of_column_order():
    riveted = build_view("riveted")
    table = riveted.tables["planned"]._replace(is_stored=False)
    trait, *others = table.columns
    reordered = build_figure(
        riveted.system, riveted.rules, table._replace(columns=[trait, *others[::-1]])
    )
    assert (
        reordered.get_row(12)["easy"]
        == riveted.get_figure("planned").get_row(12)["easy"]
        == "93.1%"
    )
    subset = reordered.select(rows=(12, 99), columns=("trait", "normal"))
    assert [column.label for column in subset.other_columns] == ["Normal"] and len(subset.rows) == 1

"""Results that ship precomputed equal the computed ones."""

import pytest
from msgspec.structs import replace
from tinkerpress import i18n
from tinkerpress.engine.stored_tables import compute_table_csv, get_table_csv
from tinkerpress.i18n.catalog import ENGLISH, Catalog
from tinkerpress.systems import BUILTIN_SYSTEMS
from tinkerpress.systems.gurps import lookup_percentiles
from tinkerpress.systems.gurps.lookup import build_runs

GURPS_RULES = BUILTIN_SYSTEMS["gurps"].standard_rules


def test_stored_percentiles_are_current():
    computed = lookup_percentiles.compute_percentile_file(GURPS_RULES, build_runs(GURPS_RULES))
    stored = lookup_percentiles.STORED_PERCENTILES_PATH.read_bytes()
    assert stored.strip() == computed.strip(), "Run scripts/update_percentiles.py."


def test_stored_percentiles_serve_any_currency_but_no_changed_number():
    # With no runs, a computed table is empty.
    assert lookup_percentiles.get_percentiles(replace(GURPS_RULES, currency="€"), {})[100].median
    changed = replace(GURPS_RULES, assistants=replace(GURPS_RULES.assistants, bonus_up_to=97))
    assert not lookup_percentiles.get_percentiles(changed, {})[100].median


@pytest.mark.parametrize("system_id", BUILTIN_SYSTEMS)
def test_translated_tables_equal_computed_ones(system_id):
    system = BUILTIN_SYSTEMS[system_id]
    rules = system.standard_rules
    i18n.activate_catalog(Catalog("test", "de", {"{label} (0 to 1)": ("{label} (0 bis 1)",)}))
    try:
        tables = [table for table in system.build_tables(rules) if table.is_stored]
        assert tables
        for table in tables:
            assert get_table_csv(system, rules, table) == compute_table_csv(system, rules, table.id)
    finally:
        i18n.activate_catalog(ENGLISH)

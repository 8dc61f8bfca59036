"""Recompute the GURPS look-up's stored percentiles, after a change to the standard rules."""

from tinkerpress.systems.gurps import SYSTEM
from tinkerpress.systems.gurps.lookup import build_runs
from tinkerpress.systems.gurps.lookup_percentiles import (
    STORED_PERCENTILES_PATH,
    compute_percentile_file,
)

if __name__ == "__main__":
    rules = SYSTEM.standard_rules
    STORED_PERCENTILES_PATH.write_bytes(compute_percentile_file(rules, build_runs(rules)))

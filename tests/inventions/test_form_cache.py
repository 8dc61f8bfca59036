"""A returned sheet is parsed once, and a GM's page never reaches the cache."""

from pathlib import Path

import pytest
from tinkerpress.inventions import sheet_fields
from tinkerpress.systems import BUILTIN_SYSTEMS

RETURNED_DIRECTORY = Path(__file__).parents[1] / "version-1.2.0/returned"


@pytest.mark.parametrize(("file_name", "entry_count"), [("gurps.pdf", 1), ("gurps-gm.pdf", 0)])
def test_only_a_players_sheet_is_cached(file_name, entry_count, monkeypatch, tmp_path):
    monkeypatch.setenv("TINKERPRESS_CACHE", str(tmp_path / "cache"))
    data = (RETURNED_DIRECTORY / file_name).read_bytes()
    fresh, second = (sheet_fields.read_sheet_values(data, BUILTIN_SYSTEMS) for _ in range(2))
    assert fresh and second == fresh
    assert len(list(tmp_path.glob("cache/results/*"))) == entry_count

"""A PDF that would need too much memory is refused before it is assembled."""

from pathlib import Path

import pytest
from support import run_command, run_failing_command
from tinkerpress.pdf import writer


def test_too_many_form_fields_are_refused():
    message = run_failing_command("sheets d20 --fillable --count 20000 -o a.pdf")
    assert "form fields, and the limit is 400,000" in message and "--count" in message
    assert not Path("a.pdf").exists()


@pytest.mark.parametrize(
    "command_line",
    ["sheets riveted --backs --count 6 -o a.pdf", "kit riveted --players 6 -o kit"],
)
def test_too_many_pages_are_refused(command_line, monkeypatch):
    monkeypatch.setattr(writer, "MAX_PAGE_COUNT", 10)
    assert "pages, and the limit is 10." in run_failing_command(command_line)
    assert not [*Path().rglob("*.pdf")]
    run_command("sheets riveted --backs --count 5 -o a.pdf")

"""Helpers for the tests that read inventions through the CLI."""

import csv
import io

from support import invoke_command, write_test_file


def write_campaign(text, settings="", name="items.csv"):
    """Write the inventions file `name`, and a campaign.toml that ends with `settings`."""
    write_test_file(name, text)
    write_test_file("campaign.toml", f'inventions = ["{name}"]\n{settings}\n')


def export_text(file_format="csv"):
    """Return the exported inventions. Standard error may have a summary of withheld text."""
    result = invoke_command("export --inventions --to", file_format)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def export_inventions():
    """Return the non-empty cells of each exported invention, by heading."""
    rows = csv.DictReader(io.StringIO(export_text().lstrip("\ufeff")))
    return [{heading: cell for heading, cell in row.items() if cell} for row in rows]


def export_names():
    return [row["Name"] for row in export_inventions()]

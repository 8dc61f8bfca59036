"""Validation of the `[columns]` table of campaign.toml."""

from tinkerpress.errors import suggest_choice
from tinkerpress.inventions import columns

from .config_file import COLUMNS_KEY, ConfigFile


def _find_error(heading: str, value: object) -> tuple[str, str] | None:
    """Return a message and a hint if `value` is not a valid role for the column `heading`."""
    if not isinstance(value, str):
        return f"the value of {heading} must be text in quotes.", 'Write it like: "No." = "public"'
    line, role = columns.format_setting(heading, value), columns.normalize_heading(value)
    if role not in columns.ROLES:
        return f"{line} does not say how to read a column.", suggest_choice(role, columns.ROLES)
    if role != "hidden" and columns.get_builtin_role(heading) == "hidden":
        return f"{line} would publish the hidden rows.", "Remove this line."
    if role in columns.PUBLIC_ROLES and columns.is_secret_heading(heading):
        hint = "If players may see the column, give it another heading in the spreadsheet."
        return f"{line} would publish a column that is marked as secret.", hint
    return None


def read_column_settings(config: ConfigFile) -> dict[str, str]:
    """Return the role of each heading under `[columns]`, and report each invalid entry."""
    settings: dict[str, str] = {}
    for table in config.find_values(COLUMNS_KEY).values():
        if not isinstance(table, dict):
            hint = 'Write [columns], and below it a line such as: Description = "does"'
            config.report_error((COLUMNS_KEY,), "columns must be a heading, not a value.", hint)
            continue
        for heading, value in table.items():
            key, error = columns.normalize_heading(heading), _find_error(heading, value)
            if key in settings:
                error = f"{heading} is set twice, in different spellings.", "Remove one."
            if error:
                config.report_error((COLUMNS_KEY, heading), f"In [columns], {error[0]}", error[1])
            else:
                settings[key] = columns.normalize_heading(value)
    return settings

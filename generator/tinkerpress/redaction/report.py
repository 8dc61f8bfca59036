"""Redaction messages for the GM: the summary, and the error for ambiguous labels."""

import json
from collections.abc import Iterable, Sequence

from tinkerpress.errors import Diagnostic
from tinkerpress.formatting import format_english_count

from .labels import normalize_label
from .model import Finding, Policy

_MAX_LISTED_LINE_COUNT = 6


def _quote(text: str) -> str:
    """Return `text` as a TOML string."""
    text = text.encode(errors="replace").decode()
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def sort_findings(findings: Iterable[Finding]) -> list[Finding]:
    """Return `findings` ordered by file and line."""
    return sorted(findings, key=lambda item: (str(item.location.file), item.location.line or 0))


def _format_array(key: str, labels: Iterable[str]) -> list[str]:
    return [f"{key} = [", *(f"  {_quote(label)}," for label in labels), "]"]


def describe_ambiguous_labels(
    findings: Iterable[Finding], policy: Policy, config_path: str | None
) -> Diagnostic:
    """Return the error for the ambiguous `findings`, with a `[secrets]` table that hides them all.

    `config_path` is the path of campaign.toml, or None if there is no campaign.
    """
    groups: dict[str, list[Finding]] = {}
    for finding in sort_findings(findings):
        groups.setdefault(normalize_label(finding.label), []).append(finding)
    subject = "1 label may mark a secret"
    if len(groups) > 1:
        subject = f"{len(groups):,} labels may mark secrets"
    message = [f"{subject}, so nothing was published:"]
    for first, *others in groups.values():
        count = f"{len(others) + 1:,} times, first" if others else "once,"
        message.append(
            f"  {_quote(first.label)} ({first.description}): {count} in {first.location}"
        )
    if config_path is None:
        instruction = (
            "Remove or reword each label in the file. To keep the file as it is, start a campaign "
            "with `tinkerpress init DIR`, run this command there, and put this at the end of its "
            "campaign.toml:"
        )
    elif policy.hide or policy.show:
        instruction = f"To hide them all, replace [secrets] in {config_path} with this:"
    else:
        instruction = f"To hide them all, put this at the end of {config_path}:"
    labels = [*policy.hide, *(group[0].label for group in groups.values())]
    hint = ["", instruction, "", "[secrets]", *_format_array("hide", labels)]
    hint += _format_array("show", policy.show) if policy.show else ["show = []"]
    hint += ["", "If players may see what a label marks, move that label from hide to show."]
    return Diagnostic("\n".join([*message, *hint]))


def _format_lines(lines: Sequence[int]) -> str:
    if not lines:
        return ""
    listed_lines = ", ".join(map(str, lines[:_MAX_LISTED_LINE_COUNT]))
    if len(lines) > _MAX_LISTED_LINE_COUNT:
        listed_lines += f" and {len(lines) - _MAX_LISTED_LINE_COUNT:,} more"
    return f" (line{'s' if len(lines) > 1 else ''} {listed_lines})"


def format_summary(findings: Iterable[Finding], max_file_count: int | None = None) -> str:
    """Return a line for each file with withheld `findings`, or "" if there are none."""
    files: dict[str, dict[str, list[int]]] = {}
    for description, label, (file, line) in sort_findings(findings):
        item = f"{description} {_quote(label)}" if label else description
        files.setdefault(str(file), {}).setdefault(item, []).extend([line] if line else [])
    lines = [
        f"  {file}: " + "; ".join(item + _format_lines(lines) for item, lines in items.items())
        for file, items in files.items()
    ]
    if max_file_count and len(lines) > max_file_count:
        remainder = format_english_count(len(lines) - max_file_count, "more file")
        lines[max_file_count:] = [f"  and text in {remainder}. `tinkerpress check` lists it all."]
    return "\n".join(["Withheld from players:", *lines]) if lines else ""


def serialize_findings(findings: Iterable[Finding]) -> list[dict[str, object]]:
    """Return `findings` as `check --json` prints them."""
    return [
        {"description": str(description), "label": label, "file": str(file), "line": line}
        for description, label, (file, line) in sort_findings(findings)
    ]

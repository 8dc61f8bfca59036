"""Reading cells from a Foundry VTT roll table."""

import re

import msgspec

from tinkerpress.errors import create_error
from tinkerpress.formats.table_rows import TableRow

from .html_text import extract_text
from .rolls import is_formula, make_unsupported_dice_error
from .rows import ParseReport, Table, check_word_count, make_nested_table_error

# The fields of a word that `export` stores in a result's flags.
_FLAG_KEYS = ("category", "does", "drawback")
_LINK = re.compile(
    r"@(?P<type>\w{1,30})\[(?P<target>[^\]]{1,200})\](?:\{(?P<label>[^}]{1,200})\})?"
)
_INLINE_ROLL = re.compile(
    r"\[\[(?:/\w+ )?(?P<dice>[^\[\]#]{1,200})(?:#[^\]]{0,200})?\]\](?:\{(?P<label>[^}]+)\})?"
)
_D66_FORMULA = re.compile(r"\(?1?d6\*10\)?\+1?d6")


class _Result(msgspec.Struct, rename="camel"):
    range: tuple[int, int]
    text: str | None = None  # up to version 12: HTML
    name: str | None = None  # from version 13: plain text
    description: str | None = None  # from version 13: HTML
    document_collection: str | None = None  # up to version 12
    document_uuid: str | None = None  # from version 13
    flags: dict[str, object] | None = None


class _RollTable(msgspec.Struct):
    results: list[_Result]
    name: str | None = None
    formula: str | None = None


def is_foundry_table(data: object) -> bool:
    """Return whether the decoded JSON `data` is a roll table, or an array that starts with one."""
    match data[0] if isinstance(data, list) and data else data:
        case {"results": [*results], **properties}:
            records = [result for result in results if isinstance(result, dict)]
            return any("formula" in properties or "range" in record for record in records)
    return False


def _extract_word(result: _Result, number: int, report: ParseReport) -> str:
    """Return the text of `result`, with each link as its label and each inline roll as its dice."""

    def get_link_label(link: re.Match[str]) -> str:
        if "RollTable" in link["type"] + link["target"]:
            raise make_nested_table_error(number)
        if not link["label"] and link["type"] in ("UUID", "Compendium"):
            hint = "Give it a label in {braces}, or type the word."
            report.add(number, "A link has no label, so its word is not in the file.", hint)
        return link["label"] or link["target"]

    if "RollTable" in f"{result.document_collection} {result.document_uuid}":
        raise make_nested_table_error(number)
    if name := (result.name or "").strip():
        return _LINK.sub(get_link_label, name) if re.search(r"@\w\w+\[", name) else name
    html = _LINK.sub(get_link_label, result.text or result.description or "")
    html = _INLINE_ROLL.sub(lambda roll: roll["label"] or roll["dice"], html)
    public_html = report.redact(html, number)
    word = extract_text(public_html)
    if not word and public_html != html:
        report.withheld_lines.add(number)
    return word


def parse_foundry_table(data: object, report: ParseReport) -> Table:
    """Return the cells of the decoded roll table `data`, below a header."""
    report.row_unit = "result"
    try:
        tables = msgspec.convert(
            data if isinstance(data, list) else [data], list[_RollTable], strict=False
        )
    except ValueError as error:
        hint = "Export the table from Foundry VTT again."
        raise create_error(f"This is not a valid Foundry roll table: {error}.", hint) from None
    if len(tables) > 1:
        names = ", ".join(f'"{table.name}"' for table in tables[:10])
        raise create_error(
            f"The file holds {len(tables)} tables: {names}.", "Export only one of them."
        )
    (table,) = tables
    check_word_count(len(table.results))
    formula = _D66_FORMULA.sub("d66", (table.formula or "").replace(" ", ""))
    if formula and not is_formula(formula):
        raise make_unsupported_dice_error(formula)
    lines = [TableRow(0, ["Roll", "Word", *_FLAG_KEYS])]
    for number, result in enumerate(table.results, 1):
        flags = (result.flags or {}).get("tinkerpress")
        fields = [str(flags.get(key, "")) if isinstance(flags, dict) else "" for key in _FLAG_KEYS]
        roll = "{}-{}".format(*result.range)
        lines.append(TableRow(number, [roll, _extract_word(result, number, report), *fields]))
    return Table(lines, has_header=True, formula=formula or "1d1")

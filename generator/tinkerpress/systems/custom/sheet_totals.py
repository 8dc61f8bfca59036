"""Reads the money and the time that a returned custom worksheet records."""

from fractions import Fraction

from tinkerpress.engine.projects import (
    FieldValues,
    ProgressRemark,
    parse_days,
    parse_number,
    read_log,
)
from tinkerpress.engine.rules import Rules
from tinkerpress.errors import Diagnostic
from tinkerpress.formats.row_errors import quote_excerpt

from .definition import Procedure
from .sheet_fields import CARRIED_FIELDS, LOG_NAME, SPENT_FIELD
lazy from .sheet_layout import SheetLayout


def read_total(
    procedure: Procedure, rules: Rules, values: FieldValues, name: str
) -> tuple[Fraction | None, list[ProgressRemark]]:
    """Return the total in the box `name`, or else the earlier total plus the amounts in the log."""
    quantity = "cost" if name == SPENT_FIELD else "time"
    is_in_days = quantity == "time" and procedure.time_unit == "days"

    def parse_amount(text: str) -> Fraction | None:
        amount = parse_days(text) if is_in_days else parse_number(text)
        return amount if amount is not None and amount >= 0 else None

    def create_remark(problem: str) -> ProgressRemark:
        message = (
            f"The box for the total {quantity} has no number, so the log was added up. {problem}"
        )
        diagnostic = Diagnostic(message, "Write the total beside the ending on the sheet.")
        return ProgressRemark("days" if is_in_days else name, diagnostic, is_warning=True)

    if (total := parse_amount(values.get(name, ""))) is not None:
        return total, []
    carried = parse_amount(values.get(CARRIED_FIELDS[name], ""))
    if not (log := read_log(values, LOG_NAME)):
        return carried, []
    layout = SheetLayout(procedure, rules, {}, None)
    column = layout.find_log_column(quantity)
    texts = {number: row[column] for number, row in log.items() if column and column in row}
    if not texts:
        return carried, []
    total, remarks = carried or Fraction(0), []
    for number, text in texts.items():
        if (amount := parse_amount(text)) is not None:
            total += amount
        elif any(map(str.isalnum, text)):
            remarks.append(create_remark(f"It omits {quote_excerpt(text)} in roll {number}."))
    if layout.has_unlogged_amounts(quantity):
        remarks.append(create_remark("It omits any step on this sheet that is not in the log."))
    return total, remarks

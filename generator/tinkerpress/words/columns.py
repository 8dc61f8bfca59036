"""Parsing a table of several columns: its titles, its header, and a row for each word."""

from tinkerpress.errors import create_error
from tinkerpress.formats.delimited import find_uneven_rows
from tinkerpress.formats.row_errors import quote_excerpt
from tinkerpress.formats.table_rows import TableRow
from tinkerpress.redaction import has_sensitive_word

from .column_roles import NUMERIC_ROLES, Column, assign_roles, filter_by_role
from .comments import is_comment_line
from .headings import MAX_COLUMNS, get_role, is_private_heading
from .roll_ranges import normalize_range_columns
from .rolls import is_number, is_range, is_roll
from .rows import ParseReport, Row, RowSet, Table, make_multiple_tables_error
from .titles import has_title_form

_MAX_HEADER_INDEX = 9


def _get_nonempty_cells(line: TableRow) -> list[str]:
    return [cell for cell in line.cells if cell]


def _strip_note_lines(lines: list[TableRow], report: ParseReport) -> list[TableRow]:
    """Return `lines` without those that are notes, which are recorded in `report`."""
    kept = []
    for line in lines:
        cells = _get_nonempty_cells(line)
        is_header = len(cells) > 1 and cells[0] == "#"
        if is_comment_line(cells[0]) and not is_header and not any(map(is_number, cells)):
            report.record_note(line.number)
        else:
            kept.append(line)
    return kept


def _find_table_start(lines: list[TableRow], report: ParseReport) -> int:
    """Return the index of the first of `lines` below any titles."""
    wide_indexes = [n for n, line in enumerate(lines) if len(_get_nonempty_cells(line)) > 1] or [0]
    roles = {
        index: set(map(get_role, lines[index].cells)) - {"", "note"}
        for index in wide_indexes
        if index <= _MAX_HEADER_INDEX
    }
    header_indexes = [
        index
        for index in roles
        if len(roles[index]) > 1 and not any(map(is_number, lines[index].cells))
    ]
    start = (header_indexes or wide_indexes)[0]
    cells = _get_nonempty_cells(lines[start])
    # A line above rolls or known headings is a title. Above other rows, it may be a word.
    if start and not header_indexes and not is_number(cells[0]) and not roles.get(start):
        previous = lines[start - 1]
        text = _get_nonempty_cells(previous)[0]
        is_title = has_title_form(text) or lines[start].number > previous.number + 1
        if start > 3 or (any(map(is_number, cells)) and not is_title):
            if start > 1:
                return 0
            hint = 'Put "# " before a title, or give a word its weight.'
            raise create_error(
                f"{quote_excerpt(text)} could be a title or a word.", hint, line=previous.number
            )
    for line in lines[:start]:
        report.record_omission(
            f"the title {quote_excerpt(_get_nonempty_cells(line)[0])}", line.number
        )
    return start


def _is_grid_header(cells: list[str]) -> bool:
    """Return whether `cells` are a corner cell followed by consecutive column numbers."""
    sequences = ([str(start + n) for n in range(len(cells) - 1)] for start in (1, 2))
    return len(cells) > 2 and cells[1:] in sequences


def _parse_grid(header: TableRow, body: list[TableRow], report: ParseReport) -> RowSet:
    """Return the words of a grid, row by row. Its first column may hold row numbers."""
    has_row_numbers = not is_roll(header.cells[0])
    rows = []
    for number, cells in body:
        if has_row_numbers and cells[0] and (is_range(cells[0]) or not is_roll(cells[0])):
            message = f"{quote_excerpt(cells[0])} is not the number of one row of the grid."
            report.add(number, message, "Number each row with one roll.")
        rows += [Row(number, cell) for cell in cells[1 if has_row_numbers else 0 :] if cell]
    return RowSet(rows)


def _split_blocks(columns: list[Column], header_line: int) -> list[dict[str, Column]]:
    """Split `columns` into side-by-side blocks, each a mapping from role to column."""
    blocks: list[dict[str, Column]] = [{}]
    for index, column in enumerate(columns):
        if column.role in blocks[-1]:
            if "text" not in blocks[-1] or not filter_by_role(columns[index:], "text"):
                predicate = f"has the same purpose as {blocks[-1][column.role].description}."
                raise column.make_error(predicate, 'Name one of them "Notes".')
            blocks.append({})
        blocks[-1][column.role] = column
    if len({"roll" in block for block in blocks}) > 1:
        hint = 'Name only the right one "Word", and give the others other names.'
        raise create_error("More than one column could hold the words.", hint, line=header_line)
    return blocks


def _build_block_rows(block: dict[str, Column]) -> list[Row]:
    """Return a row for each line on which a column of `block` has a cell."""
    rows = []
    for line in sorted({line for column in block.values() for line in column.cells}):
        cells = {role: column.cells.get(line, "") for role, column in block.items()}
        roll, low, high = (cells.pop(role, "") for role in ("roll", "from", "to"))
        # Beside a From column, a roll column is only a row index.
        bounds = (low, high) if low else (roll, high)
        rows.append(Row(line, roll="-".join(filter(None, bounds)), **cells))
    return rows


def _build_row_set(columns: list[Column], header_line: int, title: str) -> RowSet:
    """Return the rows of `columns`, whose roles must be assigned."""
    if lists := filter_by_role(columns, "list"):
        rows = [
            Row(line, text, category=column.heading)
            for column in lists
            for line, text in column.cells.items()
        ]
        return RowSet(rows)
    blocks = _split_blocks([column for column in columns if column.role != "note"], header_line)
    rows = [row for block in blocks for row in _build_block_rows(block)]
    roll_columns = filter_by_role(columns, "roll", "from", "to")
    titles = [title, *(column.heading for column in filter_by_role(columns, "text"))]
    return RowSet(rows, roll_columns[0].heading if roll_columns else "", "\n".join(titles))


def _is_word_category_pairs(lines: list[TableRow]) -> bool:
    """Return whether `lines` are headerless pairs. Only a category repeats in a column."""
    if len(lines[0].cells) != 2 or any(map(get_role, lines[0].cells)):
        return False
    categories = [category for _, (_, category) in lines if category]
    if categories and has_sensitive_word(categories[0]) and categories.count(categories[0]) == 1:
        return False
    has_numbers = any(is_number(cell) for line in lines for cell in line.cells)
    return all(lines[0].cells) and not has_numbers and len(set(categories)) < len(categories)


def _drop_empty_columns(lines: list[TableRow]) -> tuple[list[int], list[TableRow]]:
    """Return the indexes of the non-empty columns, and `lines` with one cell for each."""
    indexes = sorted({index for _, cells in lines for index, cell in enumerate(cells) if cell})
    if len(indexes) > MAX_COLUMNS:
        raise create_error(
            f"The table has over {MAX_COLUMNS} columns.", "Put one word on each line."
        )
    return indexes, [
        TableRow(number, [cells[index] if index < len(cells) else "" for index in indexes])
        for number, cells in lines
    ]


def _check_body(header: TableRow, body: list[TableRow], report: ParseReport) -> None:
    """Raise an error if a line of `body` repeats `header` or its cells may have shifted."""
    headings = _get_nonempty_cells(header)
    repeats = [line for line in body if len(headings) > 1 and _get_nonempty_cells(line) == headings]
    if repeats:
        raise make_multiple_tables_error([("", line.number) for line in (header, *repeats)])
    for number, cells in find_uneven_rows(header, body, any(map(is_private_heading, headings))):
        if len(cells) > len(header.cells):
            hint = "Put quotes around a word that has a comma, and write 1000 with none."
            report.add(number, "This row has more cells than there are headings.", hint)
        elif len(cells) > 1:
            message = "This row has too few cells, so a secret may be in the wrong column."
            report.add(number, message, "Add a separator for each empty cell.")
    report.raise_if_any()


def parse_columns(table: Table, report: ParseReport) -> RowSet:
    """Return the rows of the multi-column `table`. Record errors and omissions in `report`."""
    lines = [line for line in table.lines if any(line.cells)]
    lines = lines if table.has_header else _strip_note_lines(lines, report)
    if not lines:
        return RowSet([])
    normalize_range_columns(lines)
    start = 0 if table.has_header else _find_table_start(lines, report)
    title = "\n".join([table.title, *(" ".join(line.cells) for line in lines[:start])])
    first, *rest = lines[start:]
    first_cells = _get_nonempty_cells(first)
    if not rest and not any(map(is_roll, first.cells)) and not table.has_header:
        words = [] if all(map(get_role, first_cells)) else first_cells
        return RowSet([Row(first.number, word) for word in words])
    indexes, body = _drop_empty_columns([first, *rest])
    if _is_grid_header(body[0].cells):
        return _parse_grid(body[0], body[1:], report)
    if not table.has_header and _is_word_category_pairs(body):
        return RowSet([Row(number, text, category=category) for number, (text, category) in body])
    headings = [""] * len(indexes)
    can_be_header = table.has_header or len(first_cells) > 1 or "text" in map(get_role, first.cells)
    if can_be_header and not any(map(is_number, first.cells)):
        _check_body(first, rest, report)
        headings = body.pop(0).cells
    columns = [
        Column(index + 1, headings[n], {number: cells[n] for number, cells in body if cells[n]})
        for n, index in enumerate(indexes)
    ]
    assign_roles(columns, first.number, report)
    # A number format may round a weight, or give it a thousands separator.
    for column in filter_by_role(columns, *NUMERIC_ROLES):
        for line, cell in column.cells.items():
            column.cells[line] = table.stored_texts.get((line, column.number), cell)
    return _build_row_set(columns, first.number, title)

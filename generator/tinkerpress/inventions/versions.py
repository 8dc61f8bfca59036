"""Select the latest of the returned sheets and files that describe one invention."""

from collections.abc import Sequence

from tinkerpress.engine.projects import IN_PROGRESS, get_log_offset_key, parse_integer, read_log
from tinkerpress.errors import Diagnostic, UserError, create_error
from tinkerpress.formats.row_errors import quote_excerpt

from .catalogue import GmRecord
from .returned import ReturnedRecord

# A continued sheet repeats these only as far as its boxes hold them.
_TEXT_FIELDS = ("does", "features", "drawbacks")


def _get_counts(copy: ReturnedRecord) -> dict[str, int]:
    """Return the quantities that never decrease as the project of `copy` goes on."""
    invention = copy.record.invention
    counts = {f"log-{name}": length for name, length in invention.progress.log_lengths}
    counts["points"] = invention.progress.points or 0
    counts["is-finished"] = invention.status not in ("", IN_PROGRESS)
    return counts


def _restore_text(text: str, original: str) -> str:
    """Return `original` if `text` is empty, and undo any elision of it by a continued sheet."""
    if not text or (text.endswith("…") and original.startswith(text[:-1])):
        return original
    original_lines = original.splitlines()
    return "\n".join(
        next((full for full in original_lines if full.startswith(line[:-1])), line)
        if line.endswith("…")
        else line
        for line in text.splitlines()
    )


def _get_offset(copy: ReturnedRecord, log_name: str) -> int:
    """Return the number of entries in the log `log_name` before those on `copy`."""
    return parse_integer(copy.values.get(get_log_offset_key(log_name))) or 0


def _continues_logs(later: ReturnedRecord, earlier: ReturnedRecord) -> bool:
    """Return whether each log of `later` starts after that of `earlier`, or repeats its start."""
    for name, length in earlier.record.invention.progress.log_lengths:
        offset = _get_offset(later, name)
        earlier_rows, later_rows = read_log(earlier.values, name), read_log(later.values, name)
        if earlier_rows and offset < length:
            first_number = min(earlier_rows)
            if not earlier_rows[first_number].items() <= later_rows.get(first_number, {}).items():
                return False
        elif offset < length and later_rows:
            return False
    return True


def _is_continued_sheet(later: ReturnedRecord, earlier: ReturnedRecord) -> bool:
    """Return whether `later`, whose logs are no longer than those of `earlier`, follows it."""
    new, old = later.record.invention, earlier.record.invention
    logs = old.progress.log_lengths
    if any(
        _get_offset(earlier, name) < length == _get_offset(later, name) for name, length in logs
    ):
        return True
    if new.progress.tracks != old.progress.tracks:
        new_tracks = dict(new.progress.tracks)
        return all(new_tracks.get(name, 0) >= value for name, value in old.progress.tracks)
    has_same_text = all(
        _restore_text(getattr(new, field), text).split() == text.split()
        for field in _TEXT_FIELDS
        if (text := getattr(old, field))
    )
    return has_same_text and not earlier.sheet.number and bool(later.sheet.number)


def _is_later(later: ReturnedRecord, earlier: ReturnedRecord) -> bool:
    """Return whether `later` certainly records a later stage of the project of `earlier`."""
    if later.project_id and earlier.project_id:
        return later.project_id == earlier.project_id and bool(
            later.sent_time and earlier.sent_time and later.sent_time > earlier.sent_time
        )
    new, old = _get_counts(later), _get_counts(earlier)
    if any(new.get(key, 0) < count for key, count in old.items()):
        return False
    if new != old:
        return _continues_logs(later, earlier)
    # The same sheet may come back with more in its boxes, and with nothing else changed.
    kept = {item for item in earlier.values.items() if item[0] != f"status-{IN_PROGRESS}"}
    if len(later.values) > len(earlier.values) and kept <= later.values.items():
        return True
    return not old["is-finished"] and _is_continued_sheet(later, earlier)


def _is_repeat(first: ReturnedRecord, second: ReturnedRecord) -> bool:
    """Return whether the two have the same text, status and counts."""

    def strip_progress(record: GmRecord) -> GmRecord:
        invention = record.invention._replace(progress=first.record.invention.progress)
        return record._replace(invention=invention, sheet_values=(), progress_remarks=())

    is_same_text = strip_progress(first.record) == strip_progress(second.record)
    return is_same_text and _get_counts(first) == _get_counts(second)


def _inherit(later: ReturnedRecord, earlier: ReturnedRecord) -> ReturnedRecord:
    """Return `later` with the text, options and secrets that only `earlier` has."""
    new, old = later.record, earlier.record
    invention = new.invention
    # The same Play page sends everything again, so what it leaves out was deleted.
    if not (later.project_id and earlier.project_id):
        previous = old.invention
        options = dict(previous.progress.options) | dict(invention.progress.options)
        invention = invention._replace(
            does=_restore_text(invention.does, previous.does),
            features=_restore_text(invention.features, previous.features),
            drawbacks=_restore_text(invention.drawbacks, previous.drawbacks),
            stats=invention.stats and _restore_text(invention.stats, previous.stats),
            inventor=invention.inventor or previous.inventor,
            price=invention.price or previous.price,
            ideas=invention.ideas or previous.ideas,
            status=invention.status or previous.status,
            progress=invention.progress._replace(options=tuple(options.items())),
        )
    notes = tuple(dict.fromkeys(old.notes + new.notes))
    is_hidden = new.is_hidden or old.is_hidden
    return later._replace(
        record=new._replace(invention=invention, notes=notes, is_hidden=is_hidden)
    )


def _create_conflict_error(copy: ReturnedRecord, selected: ReturnedRecord) -> UserError:
    return create_error(
        f"{quote_excerpt(copy.record.invention.name)} on {copy.sheet.label} "
        f"differs from its copy in {selected.location}.",
        "Keep the newer one, and remove the other or start its file's name with _. "
        "If they are two inventions, give them different names.",
        copy.path,
    )


def select_latest(copies: Sequence[ReturnedRecord], remarks: list[Diagnostic]) -> ReturnedRecord:
    """Return the latest of `copies` of one invention. Raise if their order is ambiguous."""
    if len(copies) == 1:
        return copies[0]
    candidates = [copy for copy in copies if not any(_is_later(other, copy) for other in copies)]
    selected = latest = max(candidates or copies, key=lambda copy: len(copy.values))
    for copy in sorted(copies, key=lambda copy: sum(_get_counts(copy).values()), reverse=True):
        if copy is selected:
            continue
        name = f"{quote_excerpt(copy.record.invention.name)} on {copy.sheet.label}"
        is_repeat = _is_repeat(copy, selected)
        if is_repeat:
            message = f"{name} repeats {selected.location}, so it counts once."
        elif candidates and copy not in candidates:
            message = f"{name} is superseded by {selected.location}."
        else:
            raise _create_conflict_error(copy, selected)
        hint = "You can remove this copy." if is_repeat else ""
        remarks.append(Diagnostic(message, hint, str(copy.path)))
        latest = _inherit(latest, copy)
    return latest

"""Compute the length of each log on a sheet. The back's rows go to the logs that need them."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import NamedTuple

from tinkerpress.engine.projects import get_log_offset_key
from tinkerpress.engine.system import LogSpec

_MIN_ROWS = 2
# Nobody would log by hand a job that needs more extra pages than this.
_EXTRA_PAGE_ROWS, _MAX_EXTRA_PAGES = 28, 4


class EntryRanges(NamedTuple):
    """The numbers of a log's entries on each side of the sheet."""

    front: range
    back: range


class LogAllocation(NamedTuple):
    # By log name.
    ranges: dict[str, EntryRanges]
    # The log name and the entry numbers of each page after the back.
    extra_pages: list[tuple[str, range]]
    # The entry count of an unlucky run, for each log that has a forecast.
    required_counts: dict[str, int]

    def find_overflows(self, with_back: bool, with_extra_pages: bool) -> dict[str, int]:
        """Return the `required_counts` that exceed the entries on the printed pages."""
        stops = {name: (r.back if with_back else r.front).stop for name, r in self.ranges.items()}
        if with_extra_pages:
            stops |= {name: entries.stop for name, entries in self.extra_pages}
        return {
            name: count
            for name, count in self.required_counts.items()
            if self.ranges[name].front.start + count > stops[name]
        }


def _get_integer(values: Mapping[str, object], key: str) -> int:
    value = values.get(key)
    return value if isinstance(value, int) else 0


def _allocate_rows(
    logs: Sequence[LogSpec], required_counts: Mapping[str, int], minimal: bool
) -> dict[str, int]:
    """Divide the back's rows: first by `required_counts`, then by default unless `minimal`."""
    row_counts = {log.name: _MIN_ROWS for log in logs}
    free_rows = sum(log.default_row_count for log in logs) - sum(row_counts.values())
    requests = []
    for log in logs:
        back_entry_count = required_counts.get(log.name, 0) - log.front_entry_count
        requests.append((log.name, ceil(back_entry_count / log.entries_per_row)))
    # The smallest requests come first, so that as few logs as possible need extra pages.
    requests.sort(key=lambda request: request[1])
    if not minimal:
        requests += [(log.name, log.default_row_count) for log in logs]
    for name, count in requests:
        granted = min(free_rows, max(0, count - row_counts[name]))
        row_counts[name] += granted
        free_rows -= granted
    return row_counts


def allocate_logs(
    logs: Sequence[LogSpec], values: Mapping[str, object], minimal: bool = False
) -> LogAllocation:
    """Allocate entries to `logs`, from the forecast in the sheet's area `values`.

    With `minimal`, the back has only the rows that are needed, which saves paper in large print.
    """
    required = {log.name: n for log in logs if isinstance(n := values.get(log.forecast_key), int)}
    row_counts, ranges, extra_pages = _allocate_rows(logs, required, minimal), {}, []
    offsets = {log.name: _get_integer(values, get_log_offset_key(log.name)) for log in logs}
    for log in logs:
        front = range(offsets[log.name] + 1, offsets[log.name] + log.front_entry_count + 1)
        back = range(front.stop, front.stop + row_counts[log.name] * log.entries_per_row)
        ranges[log.name] = EntryRanges(front, back)
        page_size = _EXTRA_PAGE_ROWS * log.entries_per_row
        starts = range(back.stop, front.start + required.get(log.name, 0), page_size)
        starts = starts[:_MAX_EXTRA_PAGES]
        extra_pages += [(log.name, range(start, start + page_size)) for start in starts]
    return LogAllocation(ranges, extra_pages, required)

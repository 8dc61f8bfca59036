"""The model of a campaign's inventions, which keeps public and secret data in separate types."""

from pathlib import Path
from typing import NamedTuple

from tinkerpress.engine.projects import (
    IN_PROGRESS,
    Progress,
    ProgressRemark,
    ProjectState,
    get_status_label,
)
from tinkerpress.errors import Diagnostic, UserError, create_error
from tinkerpress.i18n import gettext_noop

MAX_INVENTIONS = 10_000


class Invention(NamedTuple):
    """The public data of an invention. Its text has no markup, and only `name` is required."""

    name: str
    # A system's id, or the name of any other game.
    system: str = ""
    inventor: str = ""
    does: str = ""
    # These three have one item per line.
    features: str = ""
    drawbacks: str = ""
    stats: str = ""
    # As the GM wrote them: "3" or "3 a day"; "500" or "a favour".
    uses: str = ""
    price: str = ""
    ideas: tuple[str, ...] = ()
    # An existing file in the campaign directory.
    picture: Path | None = None
    # The built-in drawing that the Picture cell names, if it names no file.
    drawing: str = ""
    # The heading and the text of each column that `[columns]` makes public.
    custom_fields: tuple[tuple[str, str], ...] = ()
    # The full and short display names of `system`.
    system_name: str = ""
    system_label: str = ""
    # One of `STATUSES`, or "" if none is recorded, which counts as finished.
    status: str = ""
    progress: Progress = Progress()

    @property
    def status_label(self) -> str:
        return get_status_label(self.status)

    @property
    def is_in_progress(self) -> bool:
        return self.status == IN_PROGRESS

    @property
    def lists(self) -> dict[str, list[str]]:
        """The items of each non-empty list field, by its untranslated heading."""
        lists = {
            gettext_noop("Features"): self.features,
            gettext_noop("Drawbacks"): self.drawbacks,
            gettext_noop("Stats"): self.stats,
        }
        return {heading: text.splitlines() for heading, text in lists.items() if text}


class GmRecord(NamedTuple):
    """An invention with its secret data."""

    invention: Invention
    secret: str = ""
    # Whether the whole invention is withheld from players.
    is_hidden: bool = False
    # The label and the text of each private column, redacted passage and field of a GM's page.
    notes: tuple[tuple[str, str], ...] = ()
    # Whether any of `notes` came from a returned GM's page, and so from secret rolls.
    has_rolls: bool = False
    # The status and the progress in spreadsheet columns that players do not see.
    private_state: ProjectState = ProjectState()
    # The name and the unredacted text of each filled field on the player's latest sheet.
    sheet_values: tuple[tuple[str, str], ...] = ()
    progress_remarks: tuple[ProgressRemark, ...] = ()

    @property
    def gm_invention(self) -> Invention:
        """The invention with `private_state` applied."""
        status, progress, _ = self.private_state
        return self.invention._replace(
            status=status or self.invention.status, progress=self.invention.progress.merge(progress)
        )

    @property
    def has_secrets(self) -> bool:
        return bool(self.secret or self.is_hidden or self.notes)


class Catalogue(NamedTuple):
    """All of a campaign's inventions. Code that writes output for players receives `public`."""

    gm_records: tuple[GmRecord, ...] = ()
    # What `check` reports about content that was not read.
    remarks: tuple[Diagnostic, ...] = ()
    # The `[columns]` lines that would publish withheld columns. Publishing commands print these.
    column_hints: tuple[Diagnostic, ...] = ()

    @property
    def public(self) -> tuple[Invention, ...]:
        """The inventions that are not hidden, in file order."""
        return tuple(record.invention for record in self.gm_records if not record.is_hidden)

    def list_progress_remarks(self, warnings_only: bool = False) -> list[Diagnostic]:
        """Return what was assumed about each invention's status and progress."""
        return [
            remark.diagnostic
            for record in self.gm_records
            for remark in record.progress_remarks
            if remark.is_warning or not warnings_only
        ]


def create_limit_error(file: object = "") -> UserError:
    """Return the error for exceeding MAX_INVENTIONS in `file`."""
    message = f"There are over {MAX_INVENTIONS:,} inventions, which is the limit."
    return create_error(message, "Move old ones to a file that campaign.toml does not name.", file)

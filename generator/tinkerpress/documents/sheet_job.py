"""Build the documents of the `sheets` command: whose sheets they are, and their values."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tinkerpress.campaign import party
from tinkerpress.errors import create_error
from tinkerpress.pdf.document_spec import PAPER_SIZES, DocumentSpec, Layouts, Side
from tinkerpress.rendering.system_view import SystemView
lazy from tinkerpress.campaign import projects
lazy from tinkerpress.inventions.catalogue import GmRecord

from .copies import CopyBuilder
from .logs import allocate_logs
from .print_context import PrintContext
from .sheets import (
    IdeaStrip,
    Sheet,
    add_page_numbers,
    build_gm_page,
    build_idea_strip,
    build_service_record,
    build_worksheet,
)

# Tags add about 10 KB and a few milliseconds to a page, which is wasted on a bulk print.
_MAX_TAGGED_SHEETS = 8

# The area values of a sheet, and its Idea strip if it has one.
type _Prefill = tuple[dict[str, object], IdeaStrip | None]
# An alias is evaluated lazily, so a sheet with no project does not import the inventions.
type _OptionalRecord = GmRecord | None


class SheetOptions(NamedTuple):
    """The options of the `sheets` command."""

    # The system's odds options. None means that an option was not given.
    forecast_options: Mapping[str, object] = {}
    invention_name: str | None = None
    inventor_name: str | None = None
    whole_party: bool = False
    idea_count: int | None = None
    first_number: int = 1
    # For each inventor.
    copy_count: int = 1
    fillable: bool = False
    with_backs: bool = False
    # The invention that the sheets continue.
    project: _OptionalRecord = None


def prefill_continued_sheet(
    context: PrintContext, view: SystemView, record: GmRecord, options: SheetOptions | None = None
) -> _Prefill:
    """Return what is filled in on the sheet that continues `record`."""
    campaign, options = context.campaign, options or SheetOptions()
    values, _ = projects.prefill_for_project(campaign, record, view.rules, options.forecast_options)
    if options.invention_name:
        values["name"] = options.invention_name
    # The project has had its Ideas, so no more are drawn.
    strip = build_idea_strip(campaign)._replace(kind="blank") if view.system.draws_ideas else None
    return values, strip


class SheetJob:
    """The sheets that `options` describe. Raises a user error if the options conflict."""

    def __init__(self, context: PrintContext, view: SystemView, options: SheetOptions) -> None:
        self._context, self._view, self._options = context, view, options
        if options.idea_count and not view.system.draws_ideas:
            raise create_error(
                f"--ideas {options.idea_count} does not apply: "
                f"a {view.about.name} sheet has no Idea words.",
                "Remove --ideas.",
            )
        if options.project and (options.whole_party or options.idea_count):
            flag = "--party" if options.whole_party else "--ideas"
            raise create_error(f"--project and {flag} exclude each other.", "Give only one.")
        # Each prefill, and the number of its copies.
        self._prefills: list[tuple[_Prefill, int]] = []
        if options.project:
            prefill = prefill_continued_sheet(context, view, options.project, options)
            self._prefills.append((prefill, options.copy_count))
        else:
            for inventor in self._select_inventors():
                self._prefills += self._prefill_copies(inventor)

    def __len__(self) -> int:
        return sum(copy_count for _, copy_count in self._prefills)

    def _prefill_copies(self, inventor: party.Inventor | None) -> list[tuple[_Prefill, int]]:
        """Return the sheets of `inventor`. Only the first has what their last result grants."""
        copy_count, later = self._options.copy_count, inventor
        if inventor and copy_count > 1:
            campaign, system = self._context.campaign, self._view.system
            later = projects.remove_carried_options(campaign, inventor, system)
        if later == inventor:
            return [(self._prefill_sheet(inventor), copy_count)]
        return [(self._prefill_sheet(inventor), 1), (self._prefill_sheet(later), copy_count - 1)]

    def _select_inventors(self) -> Sequence[party.Inventor | None]:
        """Return the sheets' owners. None is someone with no numbers saved for this system."""
        system_id, name = self._view.id, self._options.inventor_name
        if not (name or self._options.whole_party):
            return [None]
        inventors = projects.list_current_inventors(self._context.campaign, system_id)
        saved = party.filter_by_system(inventors, system_id)
        if not self._options.whole_party:
            return [party.find_inventor(saved, name or "")]
        if name:
            raise create_error(
                f'--party and --inventor "{name}" exclude each other.', "Give only one."
            )
        if not saved:
            raise create_error(
                f"No inventor is saved for {system_id}, so --party has nothing to print.",
                f'Save each in campaign.toml, under [inventors."Their Name".{system_id}].',
            )
        return saved

    def _prefill_sheet(self, inventor: party.Inventor | None) -> _Prefill:
        """Return what is filled in on the sheet of `inventor`."""
        view, options, idea_count = self._view, self._options, self._options.idea_count
        overrides = options.forecast_options
        if inventor:
            values, earned_count = party.prefill_for_inventor(
                inventor, view.system, view.rules, overrides
            )
        else:
            values, earned_count = party.prefill_from_options(view.system, view.rules, overrides)
        values = {"name": options.invention_name, "inventor": options.inventor_name, **values}
        if not view.system.draws_ideas:
            return values, None
        if idea_count and values.get("ideas", idea_count) != idea_count:
            if not inventor:
                raise create_error(
                    f"--ideas {idea_count} conflicts with the other options, "
                    f"which earn {earned_count} Ideas.",
                    "Remove --ideas.",
                )
            # --ideas overrides the saved numbers, so the terms of their sum no longer apply.
            values = {name: value for name, value in values.items() if not name.startswith("ideas")}
            values["ideas"] = idea_count
        return values, build_idea_strip(self._context.campaign, idea_count, earned_count)

    def find_log_overflows(self) -> dict[str, int]:
        """Return the entry count of an unlucky run, for each log that is too short to hold it."""
        overflows: dict[str, int] = {}
        with_backs = self._options.with_backs
        for (values, _), _ in self._prefills:
            logs = allocate_logs(self._view.system.logs.get("player", ()), values)
            overflows |= logs.find_overflows(with_backs or self._view.about.two_sided, with_backs)
        return overflows

    def _build_document(self, sheets: Sequence[Sheet], paper: str, code: str) -> DocumentSpec:
        """Return one document with the numbered copies of each of `sheets`, seeded by `code`."""
        options = self._options
        builder = CopyBuilder(self._context.campaign.words, code, options.fillable)
        padding = [build_service_record(self._context)] if options.with_backs else []

        def build_sides(layouts: Layouts) -> list[Side]:
            sides: list[Side] = []
            pairs = zip(sheets, self._prefills, strict=True)
            copies = (sheet for sheet, (_, copy_count) in pairs for _ in range(copy_count))
            for number, sheet in enumerate(copies, options.first_number):
                copy = builder.build_copy(sheet, number, layouts)
                if padding and len(copy) % 2:
                    copy += builder.build_copy(padding[0], number, layouts)
                first, *rest = add_page_numbers(copy)
                if options.whole_party:
                    first = first._replace(bookmarks=[(1, str(sheet.area_values["inventor"]))])
                sides += [first, *rest]
            return sides

        return DocumentSpec(
            sheets[0].title,
            PAPER_SIZES[paper],
            [source for sheet in (*sheets, *padding) for source in sheet.sources],
            build_sides,
            is_tagged=len(self) <= _MAX_TAGGED_SHEETS,
            get_prefetch_texts=lambda layouts: builder.list_prefetch_texts(sheets[0], layouts),
        )

    def build_documents(self, paper: str, code: str) -> list[DocumentSpec]:
        """Return the players' document, then the GM's if the system has a GM page."""
        context, view, with_back = self._context, self._view, self._options.with_backs
        groups = [
            [build_worksheet(context, view, *prefill, with_back) for prefill, _ in self._prefills]
        ]
        if view.system.has_gm_page:
            groups.append(
                [
                    build_gm_page(context, view, prefill, with_back)
                    for (prefill, _), _ in self._prefills
                ]
            )
        return [self._build_document(sheets, paper, code) for sheets in groups]

"""Generate the sampler PDF in each language. Usage: python scripts/sampler.py [DIRECTORY]"""

import sys
from pathlib import Path

from tinkerpress.campaign import Campaign
from tinkerpress.campaign.language import load_language
from tinkerpress.documents import handouts
from tinkerpress.documents.cards import CARDS_PER_PAGE, build_loot_cards
from tinkerpress.documents.print_context import PrintContext
from tinkerpress.documents.sheet_job import SheetJob, SheetOptions
from tinkerpress.documents.sheets import build_gm_page
from tinkerpress.i18n import activate_catalog
from tinkerpress.pdf.document_spec import PAPER_SIZES, DocumentSpec, Layouts, Side
from tinkerpress.pdf.writer import write_pdfs
from tinkerpress.rendering.system_view import SystemView
from tinkerpress.systems import BUILTIN_SYSTEMS

CODE = "SAMPLER"
# The scenario has three acts, and four players who each need a worksheet in every act.
DRAW_COUNT = 3 * 4
# The language and the paper of each sampler, by the end of its file name.
SAMPLERS = {
    "a4": ("en", "a4"),
    "letter": ("en", "letter"),
    "de-a4": ("de", "a4"),
    "es-a4": ("es", "a4"),
}


def collect_system_documents(
    context: PrintContext, view: SystemView, paper: str
) -> dict[str, DocumentSpec]:
    """Return one system's pages for the table, then its worksheets, keyed by title."""
    sheets = [handouts.build_scenario(context, view)] if view.system.scenario else []
    # The system that has a scenario gets every handout. The others are only samples.
    names = handouts.get_reference_card_titles(view) if view.system.scenario else ["procedure"]
    sheets += [handouts.build_reference_card(context, view, name) for name in names]
    if view.system.draws_ideas:
        sheets.append(handouts.build_idea_table(context))
    documents = {sheet.title: sheet.build_document(paper) for sheet in sheets}
    options = SheetOptions(copy_count=DRAW_COUNT if view.system.draws_ideas else 1)
    worksheets = SheetJob(context, view, options).build_documents(paper, CODE)[0]
    documents = {f"{view.about.name}: {title}": document for title, document in documents.items()}
    documents[worksheets.title] = worksheets
    if view.system.has_gm_page:  # without dice rolls, because the sampler is public
        gm_page = build_gm_page(context, view, {})
        documents[gm_page.title] = gm_page.build_document(paper)
    return documents


def collect_documents(paper: str) -> dict[str, DocumentSpec]:
    """Return the sampler's documents for `paper`, keyed by bookmark title."""
    campaign, documents = Campaign(), {}
    context = PrintContext(campaign)
    for system_id, system in BUILTIN_SYSTEMS.items():
        view = SystemView(system, campaign.get_rules(system_id))
        documents |= collect_system_documents(context, view, paper)
    cards = build_loot_cards(campaign, CODE, CARDS_PER_PAGE, paper)
    for part in (handouts.build_prompt_tables(context), cards):
        documents[part.title] = part.build_document(paper)
    return documents


def create_sampler(paper: str) -> DocumentSpec:
    documents = collect_documents(paper)

    def collect_sides(layouts: Layouts) -> list[Side]:
        result = []
        for title, document in documents.items():
            first, *rest = document.build_sides(layouts)
            result += [first._replace(bookmarks=[(1, title)]), *rest]
        return result

    sources = [source for document in documents.values() for source in document.sources]
    return DocumentSpec("Tinkerpress", PAPER_SIZES[paper], sources, collect_sides)


if __name__ == "__main__":
    output_directory = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent.parent / "docs"
    for name, (language, paper) in SAMPLERS.items():
        activate_catalog(load_language(language))
        (pdf,) = write_pdfs([create_sampler(paper)])
        (output_directory / f"sampler-{name}.pdf").write_bytes(pdf)

"""Pages that are the same for everyone: procedures, tables, worked examples and a scenario."""

from collections.abc import Sequence
from math import ceil

from tinkerpress.campaign import scenario
from tinkerpress.i18n import gettext, gettext_noop
from tinkerpress.pdf.pages import Source
from tinkerpress.rendering import drawings
from tinkerpress.rendering.system_view import SystemView
from tinkerpress.rendering.templates import render_template
from tinkerpress.words.wordlist import WordList, load_builtin_word_list

from .copies import get_idea_values
from .print_context import PrintContext, load_stylesheets
from .sheets import IdeaStrip, Sheet, build_gm_page, build_worksheet

# The capacity of one of the three columns on a page of prompts.
_LINES_PER_COLUMN, _CHARACTERS_PER_LINE = 43, 30
ANY_RULES_NOTE = gettext_noop("For any variant or house rule.")


def build_handout(
    context: PrintContext,
    title: str,
    template: str,
    view: SystemView | None = None,
    note: str = "",
    **variables: object,
) -> Sheet:
    """Render `template` with `variables` as a handout, with `note` in its footer."""
    source = context.render_source(template, view, is_handout=True, **variables)
    return Sheet(title, [source], context.get_footer_values(view, note))


def get_reference_card_titles(view: SystemView) -> dict[str, str]:
    """Return the titles of a system's reference cards, by template name."""
    return {"procedure": gettext("Procedure and odds card"), **view.about.handouts}


def build_reference_card(context: PrintContext, view: SystemView, name: str) -> Sheet:
    """Return the reference card whose template is `name`."""
    template = view.system.get_template_path(f"{name}.html")
    return build_handout(context, get_reference_card_titles(view)[name], template, view)


def build_example(context: PrintContext, view: SystemView, gm: bool = False) -> Sheet:
    """Return the worked example on the player's sheet or, with `gm`, on the GM's page."""
    rules, inputs, forecast, _, facts = view.example
    # The example uses the standard rules and words, whatever the campaign's are.
    entries = {entry.word.text: entry for entry in load_builtin_word_list().entries}
    get_footer_values = context.get_footer_values if gm else context.get_worksheet_footer_values
    values = {
        **view.system.build_entries(rules, inputs, forecast),
        **facts.written,
        **get_idea_values([entries[idea] for idea in facts.ideas]),
        **get_footer_values(view.standard),
        "foot": gettext("Worked example"),
    }
    if gm:
        return build_gm_page(context, view.standard, values)._replace(
            title=gettext("Worked example: GM page")
        )
    strip = IdeaStrip(len(facts.ideas), "exact") if facts.ideas else None
    html = render_template("paper/image.html", drawing=drawings.get_drawing_svg(facts.drawing))
    images = {"figure": Source(html, load_stylesheets("image.css"))}
    sheet = build_worksheet(context, view.standard, values, strip)
    return sheet._replace(title=gettext("Worked example"), images=images)


def build_idea_table(context: PrintContext) -> Sheet:
    """Return the campaign's Idea words, with instructions for rolling them."""
    words = context.campaign.words
    system = next(system for system in context.campaign.registry.values() if system.draws_ideas)
    template, note = "paper/words.html", gettext("Words: {name}.", name=words.name)
    return build_handout(
        context, gettext("The Idea table"), template, note=note, words=words, system=system
    )


def _count_lines(table: WordList) -> int:
    """Estimate the lines that `table` takes: three for its heading, two or more for an entry."""
    return 3 + sum(max(2, ceil(len(word.text) / _CHARACTERS_PER_LINE)) for word in table.words)


def build_prompt_tables(context: PrintContext) -> Sheet:
    """Return the prompt tables: short ones packed first-fit into columns, then the long ones."""
    columns: list[list[tuple[str, WordList]]] = []
    long_tables = []
    for _, name, table, _ in context.campaign.prompts.values():
        free_lines = _LINES_PER_COLUMN - _count_lines(table)
        if free_lines < 0:
            long_tables.append((name, table))
            continue
        for column in columns:
            if sum(_count_lines(other) for _, other in column) <= free_lines:
                column.append((name, table))
                break
        else:
            columns.append([(name, table)])
    template, note = "paper/prompts.html", gettext(ANY_RULES_NOTE)
    return build_handout(
        context,
        gettext("GM prompts"),
        template,
        note=note,
        columns=columns,
        long_tables=long_tables,
    )


def build_house_rules(context: PrintContext, views: Sequence[SystemView]) -> Sheet:
    """Return the changed numbers, variants and free-text house rules of the systems `views`."""
    template, note = (
        "paper/house-rules.html",
        gettext("A changed number is marked † wherever it shows."),
    )
    return build_handout(context, gettext("House rules"), template, note=note, views=views)


def build_scenario(context: PrintContext, view: SystemView) -> Sheet:
    """Return the scenario of the system `view`, which must have one."""
    inventors = scenario.build_pregenerated_inventors(view.system, view.rules)
    template = view.system.get_template_path("first-evening.html")
    return build_handout(context, gettext("A first evening"), template, view, inventors=inventors)

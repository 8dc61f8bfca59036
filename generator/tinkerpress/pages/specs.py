"""The pages that a site can have, in reading order. To add one, add its `PageSpec`."""

from typing import Literal, NamedTuple

from tinkerpress.i18n import gettext_noop


class PageSpec(NamedTuple):
    # Its prose is NAME.md, in the content's `pages` directory or in each system's.
    name: str
    # For a system's page: the name on its tab.
    tab: str = ""
    # The template rendered after the prose. A bare file name is one of the system's templates.
    template: str = ""
    # The template rendered before the prose and its table of contents, on the site only.
    top_template: str = ""
    # Whether the system's look-up replaces `top_template`.
    has_lookup: bool = False
    # In addition to site.css. Each is site/NAME.jinja followed by site/NAME, whichever exist.
    stylesheets: tuple[str, ...] = ()
    layout: Literal["text", "broad", "home"] = "text"
    # Whether to list its headings at the top.
    has_contents: bool = True
    # Whether its links open in a new tab, because leaving the page would lose a roll.
    opens_links_in_new_tab: bool = False
    # Whether the book has it, and whether the index lists its headings.
    is_in_book: bool = True
    is_indexed: bool = True
    # Whether "All the rules" repeats it.
    is_in_all_rules: bool = False


USER_PAGE = PageSpec("", is_in_all_rules=True)
INVENTION_PAGE = PageSpec(
    "",
    template="site/invention.html",
    stylesheets=("gallery.css",),
    layout="broad",
    has_contents=False,
)

SYSTEM_PAGES = (
    PageSpec(
        "index",
        gettext_noop("Rules"),
        "site/rules-in-words.html",
        top_template="site/shortcuts.html",
        is_in_all_rules=True,
    ),
    PageSpec(
        "play",
        gettext_noop("Play"),
        "site/play.html",
        stylesheets=("live.css", "roller.css", "play.css"),
        layout="broad",
        has_contents=False,
        opens_links_in_new_tab=True,
        is_in_book=False,
        is_indexed=False,
    ),
    PageSpec(
        "odds",
        gettext_noop("Odds"),
        has_lookup=True,
        stylesheets=("live.css", "lookup.css"),
    ),
    PageSpec("example", gettext_noop("Example"), is_indexed=False, is_in_all_rules=True),
    PageSpec("rulings", gettext_noop("Rulings"), "site/rulings.html", is_in_all_rules=True),
)

SHARED_PAGES = (
    PageSpec("words", template="site/words.html", layout="broad", has_contents=False),
    PageSpec(
        "prompts",
        template="site/prompts.html",
        stylesheets=("live.css", "roller.css"),
        opens_links_in_new_tab=True,
    ),
    PageSpec("compare", template="site/compare.html", stylesheets=("compare.css",), layout="broad"),
    PageSpec("house-rules", template="site/house-rules.html", is_in_all_rules=True),
    PageSpec("credits", template="site/credits.html", is_indexed=False),
    PageSpec(
        "glossary", template="site/glossary.html", stylesheets=("glossary.css",), is_indexed=False
    ),
    PageSpec(
        "index",
        template="site/index.html",
        stylesheets=("home.css",),
        layout="home",
        has_contents=False,
        is_in_book=False,
        is_indexed=False,
    ),
    PageSpec(
        "roller",
        template="site/roller.html",
        stylesheets=("rollers.css",),
        opens_links_in_new_tab=True,
        layout="broad",
        is_in_book=False,
        is_indexed=False,
    ),
    PageSpec(
        "party",
        template="site/party.html",
        stylesheets=("party.css",),
        layout="broad",
        is_in_book=False,
    ),
    *(
        PageSpec(
            name,
            template=f"site/{name}.html",
            stylesheets=("gallery.css",),
            layout="broad",
            has_contents=False,
            is_in_book=False,
            is_indexed=False,
        )
        for name in ("gallery", "gallery-by-system")
    ),
    PageSpec(
        "downloads",
        template="site/downloads.html",
        stylesheets=("downloads.css",),
        layout="broad",
        has_contents=False,
        is_in_book=False,
        is_indexed=False,
    ),
    PageSpec("all-rules", template="site/all-rules.html", is_in_book=False, is_indexed=False),
)

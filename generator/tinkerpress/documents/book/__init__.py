"""The rules as a book (`rulebook`), and each system's rules as a booklet to fold (`booklets`).

`chapters` renders each chapter from `sections`, which are the site's pages. `renderer` converts
their Markdown, `typesetter` their figures and `grids` their tables. `fitting` restyles a chapter
that underfills a page, and `spare_pages` pads a booklet. `pagination` fills in everything that
depends on page numbers, so that no chapter's layout depends on another's.
"""

"""The site in Chromium, with scripts off unless a checker needs them."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from threading import Thread

import pytest
from support import ROOT
from tinkerpress.systems import BUILTIN_SYSTEMS


@pytest.mark.parametrize(
    ("scheme", "width"), [("light", 360), ("dark", 360), ("light", 1280), ("dark", 1280)]
)
def test_pages_are_accessible_without_horizontal_overflow(
    browser, site, example_site, scheme, width
):
    axe = (ROOT / ".venv/node_modules/axe-core/axe.min.js").read_text(encoding="utf-8")
    user_pages = [
        example_site / f"{name}.html" for name in ("index", "labs", "house-rules", "gurps/index")
    ]
    with browser.new_context(
        color_scheme=scheme, viewport={"width": width, "height": 740}
    ) as context:
        page = context.new_page()
        for path in (*sorted(site.rglob("*.html")), *user_pages):
            page.goto(path.as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= width, path
            page.evaluate(axe)
            violations = page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")[
                "violations"
            ]
            assert [(v["id"], v["nodes"][0]["html"]) for v in violations] == [], path


def test_requests_stay_under_site_sub_path(phone, site):
    handler = partial(SimpleHTTPRequestHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        home, answers = f"http://127.0.0.1:{server.server_port}/site/", []
        phone.on("response", lambda response: answers.append((response.url, response.status)))
        phone.on("requestfailed", lambda request: answers.append((request.url, request.failure)))
        for link in ("Rules", "Play", "Roll some Ideas", "Print for tonight"):
            phone.goto(home, wait_until="networkidle")
            with phone.expect_navigation(wait_until="networkidle"):
                phone.get_by_role("link", name=link).first.tap()
        server.shutdown()
    assert all(url.startswith(home) and status in (200, 304) for url, status in answers), answers


def test_on_a_desktop_the_text_starts_beside_the_contents(browser, example_site):
    """The contents span two rows of a grid. A third row stretches those two to their height."""
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        page = context.new_page()
        rows = {}
        for path in sorted(example_site.rglob("*.html")):
            page.goto(path.as_uri())
            if page.locator(".text .sheet > .contents").count():
                name = path.relative_to(example_site).as_posix()
                rows[name] = page.locator(".sheet > :not(.contents):visible").count()
        assert rows["d20/index.html"] == max(rows.values()) == 2, rows
        page.goto((example_site / "d20/index.html").as_uri())
        assert page.locator(".rolls .button").first.bounding_box()["height"] < 60
        assert page.locator(".notice", has_text="house rules").count() == 1


def test_downloads_are_short_and_offer_only_the_selected_paper(phone, site):
    phone.goto((site / "downloads.html").as_uri())
    assert phone.evaluate("document.documentElement.scrollHeight") < 4000
    for summary in phone.locator("main summary").all():
        summary.tap()
    for label, paper in (("Letter", "letter"), ("A4", "a4")):
        phone.get_by_role("radio", name=label).check()
        links = phone.locator('a[href$=".pdf"]:visible').all()
        assert {link.get_attribute("href") for link in links} == {
            f"pdf/{path.name}" for path in site.glob(f"pdf/*-{paper}.pdf")
        }


@pytest.mark.parametrize("width", [360, 720, 1000])
def test_no_odds_table_hides_part_of_a_number(tab, screen_site, width):
    tab.resize(width, 740)
    for system in BUILTIN_SYSTEMS:
        tab.open(screen_site / system / "odds.html")
        tab.evaluate("() => document.querySelectorAll('.fold').forEach(fold => fold.open = true)")
        overflows = tab.evaluate(
            "() => [...document.querySelectorAll('figure .scroll')].filter(box => box.offsetWidth)"
            ".map(box => [box.closest('figure').id, box.scrollWidth - box.clientWidth])"
        )
        assert overflows and [item for item in overflows if item[1] > 1] == []


@pytest.mark.parametrize("width", [360, 1200])
def test_comparison_has_no_inner_scroll_box(tab, screen_site, width):
    tab.open(screen_site / "compare.html")
    tab.resize(width, 500)
    box = "document.querySelector('.compare').parentElement"
    assert tab.evaluate(f"() => {box}.scrollHeight - {box}.clientHeight") <= 1


def test_link_to_a_collapsed_table_shows_its_title(tab, screen_site):
    tab.open(screen_site / "gurps/odds.html")
    tab.evaluate("() => { location.hash = document.querySelector('.fold > figure').id }")
    tab.wait_until("() => scrollY > 0")
    top = tab.evaluate(
        "() => document.querySelector('.fold > summary').getBoundingClientRect().top"
    )
    assert 0 <= top < 200


@pytest.mark.parametrize("font_size", [16, 24, 32])
def test_menu_links_stay_apart_with_large_text(browser, screen_site, font_size):
    with browser.new_context(viewport={"width": 360, "height": 740}) as context:
        page = context.new_page()
        page.goto((screen_site / "gurps/index.html").as_uri())
        page.add_style_tag(content=f"html {{ font-size: {font_size}px }}")
        for menu in (".tools", ".systems", ".tabs"):
            boxes = page.locator(f"{menu} a").evaluate_all(
                """links => links.map(link => {
                    const range = new Range();
                    range.selectNodeContents(link);
                    return range.getBoundingClientRect().toJSON();
                })"""
            )
            gaps = [b["x"] - a["x"] - a["width"] for a, b in pairwise(boxes) if a["y"] == b["y"]]
            assert min(gaps) >= 0.4 * font_size, menu

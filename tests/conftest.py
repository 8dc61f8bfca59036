import os

import browsers
import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright
from support import ROOT, run_subprocess
from tinkerpress.i18n import activate_catalog
from tinkerpress.i18n.catalog import ENGLISH

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


# A test gets each marker if it uses one of these fixtures, directly or through another fixture.
_FIXTURES_BY_MARKER = {
    "browser": {"browser", "firefox", "webkit", "tab"},
    "slow": {"site", "example_site"},
}
# These modules spend most of their time on PDF layout or in subprocesses.
_SLOW_MODULES = {
    "test_book",
    "test_cards",
    "test_docs",
    "test_kit",
    "test_layout_cache",
    "test_printing",
    "test_reading_order",
    "test_sampler",
    "test_secrets",
    "test_sheet_design",
    "test_template_cache",
    "test_missing_glyphs",
    "test_weasyprint",
}


@pytest.hookimpl(tryfirst=True)  # before -m selects tests
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.stem in _SLOW_MODULES:
            item.add_marker("slow")
        for marker, fixture_names in _FIXTURES_BY_MARKER.items():
            if not fixture_names.isdisjoint(item.fixturenames):
                item.add_marker(marker)


@pytest.fixture(autouse=True, scope="session")
def isolated_user_directories(tmp_path_factory):
    """Keep every test and fixture out of the user's cache and state directories."""
    base_directory = tmp_path_factory.getbasetemp()
    os.environ["XDG_STATE_HOME"] = str(base_directory / "session-state")
    if "PYTEST_XDIST_WORKER" in os.environ:
        base_directory = base_directory.parent  # the workers share one cache
    os.environ.setdefault("TINKERPRESS_CACHE", str(base_directory / "cache"))


@pytest.fixture(autouse=True)
def isolated_working_directory(tmp_path, tmp_path_factory, monkeypatch):
    """Give each test an empty working directory and an empty state directory."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def english_catalog():
    """Keep the catalog that one test activates out of the next."""
    yield
    activate_catalog(ENGLISH)


def _build_site(directory, *options):
    run_subprocess("build", *options, cwd=directory)
    return directory / "site"


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The directory of the standard site."""
    return _build_site(tmp_path_factory.mktemp("standard"))


@pytest.fixture(scope="session")
def screen_site(tmp_path_factory):
    """The directory of the standard site without PDFs, which is much faster to build."""
    return _build_site(tmp_path_factory.mktemp("screen"), "--no-pdf")


@pytest.fixture(scope="session")
def example_site(tmp_path_factory):
    """The directory of the example campaign's site."""
    campaign_directory = ROOT / "examples/undermarket"
    return _build_site(tmp_path_factory.mktemp("example"), "--campaign", campaign_directory)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield browsers.launch_chromium(playwright)


@pytest.fixture(scope="session")
def chromium(browser):
    with browsers.chromium(browser) as tab:
        yield tab


@pytest.fixture(scope="session")
def firefox():
    with browsers.firefox() as tab:
        yield tab


@pytest.fixture(scope="session")
def webkit():
    with browsers.webkit() as tab:
        yield tab


@pytest.fixture(params=["chromium", "firefox", "webkit"])
def tab(request):
    """A blank tab with a phone-width viewport. A test that uses it runs once per engine."""
    tab = request.getfixturevalue(request.param)
    tab.reset()
    return tab


@pytest.fixture
def scripted_tab(tab):
    """The same with scripts on."""
    tab.enable_scripts()
    yield tab
    tab.enable_scripts(False)


@pytest.fixture
def phone(browser):
    """A page with a narrow touch viewport and JavaScript disabled."""
    with browser.new_context(
        java_script_enabled=False, has_touch=True, viewport={"width": 360, "height": 740}
    ) as context:
        yield context.new_page()

"""A cached look-up follows the rules and the links of the campaign that it is built for."""

from support import write_test_file
from tinkerpress.cli.common import open_site


def render_lookup():
    return open_site(None).get_body("gurps/odds").top


def test_cached_lookup_follows_the_campaign():
    write_test_file("campaign.toml", 'systems = ["gurps"]')
    assert 'href="index.html#modifiers"' in render_lookup()
    write_test_file("pages/gurps/index.md", "# Our rules\n\nAsk the GM.")
    html = render_lookup()
    assert 'href="index.html"' in html and "crowns" not in html
    write_test_file("campaign.toml", 'systems = ["gurps"]\ncurrency = "# crowns"')
    assert "crowns" in render_lookup()

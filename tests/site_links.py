"""Check the links of a built site."""

import re
from html.parser import HTMLParser
from urllib.parse import unquote


class TagParser(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags = []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))


def check_links(site):
    site = site.resolve()
    pages = {path: TagParser(path).tags for path in site.rglob("*.html")}
    ids = {path: [a["id"] for _, a in tags if "id" in a] for path, tags in pages.items()}
    reached = set()
    for path, tags in pages.items():
        assert len(ids[path]) == len(set(ids[path])), path
        for tag, attributes in tags:
            assert not any(name.startswith("on") for name in attributes)
            if tag == "script":
                assert path.name == "play.html" and attributes["src"] == "../play.js", path
            url = attributes.get("href", attributes.get("src"))
            if url is None or (tag == "a" and url.startswith(("http://", "https://"))):
                continue
            file, _, fragment = unquote(re.sub(r"\?[^#]*", "", url)).partition("#")
            target = (path.parent / file).resolve() if file else path
            assert target.is_file() and target.is_relative_to(site), (path, url)
            assert not fragment or fragment in ids[target], (path, url)
            reached.add(target)
    for sheet in site.glob("*.css"):
        for url in re.findall(r"url\((.*?)\)", sheet.read_text(encoding="utf-8")):
            reached.add(site / url)
            assert (site / url).is_file()
    unreached = {path.name for path in site.rglob("*") if path.is_file() and path not in reached}
    assert all(name.startswith((".tinkerpress", "OFL-")) for name in unreached), unreached

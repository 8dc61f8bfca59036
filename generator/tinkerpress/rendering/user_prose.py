"""A page that the GM wrote, with its links, embeds and images resolved."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Protocol
from urllib.parse import unquote

from markdown_it.token import Token

from tinkerpress.errors import Diagnostic, UserError
from tinkerpress.formats.files import IMAGE_SUFFIXES
from tinkerpress.formatting import format_english_count, slugify

from .images import MAX_PRINT_PIXELS, MAX_SCREEN_PIXELS
from .links import EXTERNAL_SCHEMES
from .page_parser import ParsedPage
from .prose import Prose, make_heading_id
from .system_view import SystemView
from .user_files import WITHHELD_PAGE, UserFiles

# A scheme has at least two letters, since one letter is a Windows drive.
_ABSOLUTE_URL = re.compile(r"[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)
# Obsidian puts an image's size in its alternative text.
_IMAGE_SIZE = re.compile(r"(?:^|\|)\s*\d+(?:x\d+)?\s*$")
_MAX_QUOTED_LENGTH = 80


class LinkTargets(Protocol):
    """What a page needs to know about the rest of the site."""

    views: Mapping[str, SystemView]

    def __contains__(self, name: object) -> bool: ...

    def parse_user_page(self, name: str) -> ParsedPage: ...

    def find_invention_page(self, name: str) -> str | None: ...

    def find_pdf_url(self, file_name: str) -> str | None: ...


def _make_text(content: str) -> Token:
    return Token("text", "", 0, content=content)


class UserProse(Prose):
    """The campaign's page `name`, whose file is `path`, in `site`."""

    def __init__(self, name: str, path: Path, files: UserFiles, site: LinkTargets) -> None:
        self._path, self._site, self._files = path, site, files
        # The data of every image that the page shows or links to, by URL.
        self.images: dict[str, bytes] = {}
        self._displayed_image_paths: dict[str, Path] = {}
        self.remarks: list[Diagnostic] = []
        page = site.parse_user_page(name)
        super().__init__(name, page.tokens, site.views)
        self.title = self.title or page.title or path.stem
        if lines := page.plugin_code_lines:
            chunks = format_english_count(len(lines), "piece")
            message = f"Dropped {chunks} of code for Obsidian plug-ins."
            self.remarks.append(Diagnostic(message, "", self.file, lines[0]))

    @property
    def file(self) -> str:
        return str(self._path)

    def load_print_images(self) -> dict[str, bytes]:
        """Return the images that the page shows, by URL, at print resolution."""
        paths = self._displayed_image_paths.items()
        return {url: self._files.read_image(path, MAX_PRINT_PIXELS).data for url, path in paths}

    def _add_remark(self, message: str, hint: str = "") -> None:
        self.remarks.append(Diagnostic(message, hint, self.file, self._line))

    def _resolve_inline(self, inline: Token) -> None:
        resolved: list[Token] = []
        is_in_link = False
        children = iter(inline.children or ())
        for child in children:
            if child.type.endswith("break") and not child.markup:
                self._line += 1
            if child.meta.get("is_wikilink"):
                resolved += self._resolve_wikilink(child, next(children), next(children))
            elif child.type == "image":
                text = "".join(token.content for token in child.children or ())
                resolved += self._resolve_image(child, text, is_in_link)
            else:
                if child.type == "link_open":
                    child.meta["target"] = self._resolve_link(str(child.attrs["href"]))
                is_in_link = child.nesting > 0 if child.tag == "a" else is_in_link
                resolved.append(child)
        inline.children = resolved

    def _resolve_wikilink(self, link: Token, text: Token, close: Token) -> Iterator[Token]:
        """Yield the tokens that replace the wikilink or embed that `link` opens."""
        destination, alias = str(link.attrs["href"]), link.meta["alias"]
        path, _, fragment = destination.partition("#")
        is_embed, is_image = link.meta["is_embed"], path.lower().endswith(IMAGE_SUFFIXES)
        if is_embed and is_image:
            yield from self._resolve_image(Token("image", "img", 0, attrs={"src": path}), alias)
            return
        name = None if is_image else self._find_page(path, search_all=True)
        is_withheld = name == WITHHELD_PAGE or bool(name and self._is_withheld(name, fragment))
        if is_withheld:
            # The directory and the heading of withheld text may themselves reveal it.
            text.content = alias or posixpath.basename(path)
        if is_image or destination.lower().startswith(EXTERNAL_SCHEMES):
            target = self._resolve_link(destination)
        elif is_embed and is_withheld:
            self._add_remark(f"Left out ![[{destination}]], which is withheld.")
            return
        elif name is not None:
            target = self._link_to_page(name, fragment, destination)
        elif not (target := self._find_generated_target(path, fragment, destination)):
            outcome = "left out" if is_embed else "plain text"
            self._add_remark(f"[[{destination}]] is {outcome}, because there is no such page.")
        link.meta["target"] = target
        if target or not is_embed:
            yield from (link, text, close)

    def _find_page(self, path: str, search_all: bool) -> str | None:
        return self._files.find_page(path, self._path, search_all) if path else self.name

    def _is_withheld(self, name: str, fragment: str) -> bool:
        """Return whether `fragment` names a withheld heading of the page `name`."""
        if not fragment:
            return False
        heading_ids = self._site.parse_user_page(name).withheld_heading_ids
        return any(make_heading_id(part) in heading_ids for part in fragment.split("#"))

    def _find_generated_target(self, path: str, fragment: str, destination: str) -> str:
        """Return the URL of the built-in page, PDF or invention that `path` names, or ""."""
        name: str | None = "/".join(map(slugify, path.split("/")))
        if name in self._site or (name := self._site.find_invention_page(path)):
            return self._record_link(f"{name}.html", fragment, destination)
        url = self._site.find_pdf_url(posixpath.basename(path))
        return self._record_link(url, "", destination) if url else ""

    def _link_to_page(self, name: str, fragment: str, destination: str) -> str:
        if name == WITHHELD_PAGE:
            self._add_remark(f"The link {destination} is plain text, as that page is withheld.")
            return ""
        # Obsidian can also link to a block id, or through a chain of headings.
        fragment = "" if fragment.startswith("^") else fragment.rpartition("#")[2]
        return self._record_link(f"{name}.html", fragment, destination)

    def _resolve_link(self, url: str) -> str:
        """Return the target of a Markdown link to `url`. If it is "", the link is plain text."""
        if url.lower().startswith(EXTERNAL_SCHEMES):
            return self._resolve_url(url)
        destination = unquote(url)
        path, _, fragment = destination.partition("#")
        if path.lower().endswith(IMAGE_SUFFIXES):
            return self._load_image(path, is_displayed=False)
        name = self._find_page(path, search_all=False)
        page_url = self._resolve_path(path)
        if name is None and page_url.removesuffix(".html") not in self._site:
            name = self._find_page(path, search_all=True)
        if name is not None:
            return self._link_to_page(name, fragment, destination)
        is_built_in = page_url.removesuffix(".html") in self._site
        stem = path.removesuffix(".md").removesuffix(".html")
        if not is_built_in and (target := self._find_generated_target(stem, fragment, destination)):
            return target
        if page_url.endswith(".html") and not _ABSOLUTE_URL.match(path):
            return self._record_link(page_url, fragment, destination)
        self._add_remark(f"The link {destination} is plain text, because it leads to no page.")
        return ""

    def _resolve_image(self, image: Token, text: str, is_in_link: bool = False) -> list[Token]:
        """Return the tokens that replace `image`, whose alternative text is `text`."""
        url, text = str(image.attrs["src"]), _IMAGE_SIZE.sub("", text)
        if url.lower().startswith(EXTERNAL_SCHEMES):
            self._add_remark(
                f"The image {url[:_MAX_QUOTED_LENGTH]} is a link, because it is on another site.",
                "To show it, save it in the campaign directory.",
            )
            label = _make_text(text or "A picture")
            link = Token("link_open", "a", 1, meta={"target": self._resolve_url(url)})
            return [label] if is_in_link else [link, label, Token("link_close", "a", -1)]
        # A wikilink is not percent-encoded, and has no children.
        destination = url if image.children is None else unquote(url)
        image.meta["target"] = self._load_image(destination.partition("#")[0], is_displayed=True)
        image.children = [_make_text(text or "A picture")]
        return [image] if image.meta["target"] else [_make_text(text)]

    def _load_image(self, destination: str, is_displayed: bool) -> str:
        """Return the URL of the image `destination`, or "". Only a displayed one is scaled."""
        quoted = destination[:_MAX_QUOTED_LENGTH]
        try:
            if not (path := self._files.find_image(destination, self._path)):
                self._add_remark(f"The image {quoted} is left out, because there is no such file.")
                return ""
            path = path.resolve()
            url, data = self._files.read_image(path, MAX_SCREEN_PIXELS if is_displayed else None)
        except UserError as error:
            for message, hint, *_ in error.diagnostics:
                self._report_error(f"Image {quoted}: {message}", hint)
            return ""
        self.images[url] = data
        if is_displayed:
            self._displayed_image_paths[url] = path
        return url

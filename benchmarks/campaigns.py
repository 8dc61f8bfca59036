"""Random campaigns of a given size. Each run of the benchmark has new text."""

import random
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

from tinkerpress.engine.content import read_content_text

_SYLLABLES = "ka lo min tor vex ul bra shi quo del an ry".split()  # noqa: SIM905
_PARAGRAPH_WORD_COUNT, _PARAGRAPH_BYTES = 50, 450
PROJECT_NAME = "Steam Cart"


def _generate_phrases(phrase_count: int, word_count: int) -> list[str]:
    """Return `phrase_count` distinct random phrases of `word_count` words each."""
    phrases: set[str] = set()
    while len(phrases) < phrase_count:
        words = (
            "".join(random.choices(_SYLLABLES, k=random.randint(2, 4))) for _ in range(word_count)
        )
        phrases.add(" ".join(words).capitalize())
    return list(phrases)


def _generate_text(byte_count: int) -> str:
    return "\n\n".join(_generate_phrases(byte_count // _PARAGRAPH_BYTES, _PARAGRAPH_WORD_COUNT))


def _write_campaign(settings: str, files: dict[str, str]) -> Path:
    """Write a campaign with `files`, by relative path, and return its directory."""
    directory = Path(mkdtemp(dir=Path.cwd()))
    for name, text in {"campaign.toml": settings, **files}.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text)
    return directory


@cache
def create_campaign(
    word_count: int = 0, invention_count: int = 0, page_count: int = 0, page_bytes: int = 2700
) -> Path:
    """Create a campaign that uses no feature newer than release 1.2.0."""
    settings, files = "", {}
    if word_count:
        files["words.txt"] = "\n".join(_generate_phrases(word_count, 1))
        settings += 'words = "words.txt"\n'
    if invention_count:
        columns = (_generate_phrases(invention_count, length) for length in (2, 12, 5))
        rows = "".join(f"{','.join(cells)}\n" for cells in zip(*columns, strict=True))
        files["inventions.csv"] = f"Name,Does,Drawbacks\n{rows}"
        settings += 'inventions = ["inventions.csv"]\n'
    for index, title in enumerate(_generate_phrases(page_count, 2)):
        files[f"pages/{index}.md"] = f"# {title}\n\n{_generate_text(page_bytes)}\n"
    return _write_campaign(settings, files)


@cache
def create_project_campaign(scale: int) -> Path:
    """Create 4 × `scale` inventors, each with a d20 project and four finished inventions."""
    inventors = _generate_phrases(4 * scale, 2)
    names = [PROJECT_NAME, *_generate_phrases(20 * scale - 1, 2)]
    settings = 'inventions = ["inventions.csv"]\n[columns]\nStatus = "public"\nPoints = "public"\n'
    settings += "".join(
        f'[inventors."{name}".d20]\nranks = 8\nbonus = 11\ndc = 24\n' for name in inventors
    )
    rows = ["Name,Inventor,System,Status,Points,Does"]
    for index, (name, does) in enumerate(
        zip(names, _generate_phrases(len(names), 12), strict=True)
    ):
        progress = f"in-progress,{random.randint(1, 200)}" if index % 5 == 0 else "working,"
        rows.append(f"{name},{inventors[index // 5]},d20,{progress},{does}")
    return _write_campaign(settings, {"inventions.csv": "\n".join(rows)})


@cache
def create_custom_campaign(scale: int) -> Path:
    """Create `scale` custom systems, of which the first is clock-0."""
    source = read_content_text("starter", "systems", "progress-clock.toml")
    files = {f"clock-{index}.toml": source for index in range(scale)}
    return _write_campaign(f"systems = {list(files)}\n", files)


@cache
def create_vault_campaign(scale: int) -> Path:
    """Create 100 × `scale` Obsidian notes with front matter, wikilinks and secret callouts."""
    titles, files = _generate_phrases(100 * scale, 2), {}
    for index, title in enumerate(titles):
        links = ", ".join(f"[[{other}]]" for other in random.sample(titles, 5))
        files[f"pages/Region {index % 10}/{title}.md"] = (
            f"---\ntags: [lore]\n---\n{_generate_text(1800)}\n\n## See also\n\n{links}\n\n"
            f"> [!secret]\n> {_generate_text(_PARAGRAPH_BYTES)}\n"
        )
    return _write_campaign("", files)

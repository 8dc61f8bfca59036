"""Time whole processes side by side. Only ratios within one row are comparable.

In brackets is how many times as long a job takes as the first one in its row.
"""

import argparse
import os
import re
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple

import campaigns
import peers
import pypdfium2
from campaigns import create_campaign
from timing import Job, JobError, run_job, time_jobs

PROGRAM = str(Path(sys.executable).with_name("tinkerpress"))
CLICK_JOB = Job("import click", [sys.executable, "-c", "import click"])
# A row of warm jobs is quick, so it has this many times the rounds of a cold one.
WARM_ROUND_FACTOR = 4
MAX_CHROMIUM_SHEET_COUNT = 60

# Called only if its row is selected, because writing a job's input takes time.
type CampaignFactory = Callable[[], Path]


class Row(NamedTuple):
    name: str
    create_jobs: Callable[[], list[Job]]
    uses_cpu_time: bool = False


def create_job(
    arguments: str, is_cold: bool = False, campaign: Path | None = None, label: str = "now"
) -> Job:
    """Return the job that runs this checkout's tinkerpress with `arguments`."""
    campaign_arguments = ["--campaign", str(campaign)] if campaign else []
    return Job(label, [PROGRAM, *shlex.split(arguments), *campaign_arguments], is_cold)


def add_previous_release(job: Job) -> list[Job]:
    """Return `job`, then the same job for the executable in --before, if that is given."""
    previous = job._replace(label="before", command=[options.before, *job.command[1:]])
    return [job, previous] if options.before else [job]


def create_release_row(
    name: str, arguments: str, is_cold: bool = False, get_campaign: CampaignFactory | None = None
) -> Row:
    """Return a row that compares this checkout with the previous release."""

    def create_jobs() -> list[Job]:
        campaign = get_campaign() if get_campaign else None
        return add_previous_release(create_job(arguments, is_cold, campaign))

    return Row(name, create_jobs)


def create_sheet_jobs(sheet_count: int, with_chromium: bool = False) -> list[Job]:
    """Return our warm job for `sheet_count` sheets, then those of the peers."""
    directory = Path(mkdtemp(dir=Path.cwd()))

    def verify_page_count(working_directory: Path) -> None:
        page_count = len(pypdfium2.PdfDocument((working_directory / "out.pdf").read_bytes()))
        if page_count != sheet_count:
            raise JobError(f"The PDF has {page_count} pages, not {sheet_count}.")

    jobs = [
        create_job(f"sheets mad-science --count {sheet_count} -o out.pdf"),
        Job("Typst", peers.prepare_typst(directory, sheet_count, Path("out.pdf"))),
    ]
    if with_chromium:
        jobs.append(
            Job("Chromium", peers.prepare_chromium(directory, sheet_count, Path("out.pdf")))
        )
    return [job._replace(verify=verify_page_count) for job in jobs]


def create_site_jobs(is_cold: bool) -> list[Job]:
    peer = Job("MkDocs Material", peers.prepare_mkdocs(Path("mkdocs").resolve()), is_cold)
    return [create_job("build --no-pdf", is_cold), peer]


def create_long_page_jobs() -> list[Job]:
    return [
        create_job("book -o out.pdf", True, create_campaign(page_count=1, page_bytes=size), label)
        for label, size in (("100 KB", 100_000), ("1 MB", 1_000_000))
    ]


def create_edited_page_jobs() -> list[Job]:
    directory = create_campaign(page_count=5)

    def edit_page() -> None:
        with (directory / "pages/0.md").open("a") as page:
            page.write(f"\nEdit {page.tell()}.\n")

    return add_previous_release(
        create_job("build -o site", False, directory)._replace(prepare=edit_page)
    )


def iter_main_rows() -> Iterator[Row]:
    yield create_release_row("Full build, cold", "build", True)
    yield create_release_row("Four-system kit, cold", "kit -o kit", True)
    yield create_release_row("One sheet, cold", "sheets mad-science -o out.pdf", True)
    yield Row("`build --no-pdf`, cold", partial(create_site_jobs, True))
    yield Row("30 sheets, warm", partial(create_sheet_jobs, 30))
    yield Row(
        "`odds` on a custom system, warm",
        lambda: [CLICK_JOB, create_job("odds clock-0", False, campaigns.create_custom_campaign(1))],
    )


def iter_limit_rows() -> Iterator[Row]:
    yield Row("`book` with one long page, CPU time", create_long_page_jobs, uses_cpu_time=True)
    arguments = "sheets d20 --fillable --count 20000"
    yield Row(f"`{arguments}`", lambda: [create_job(arguments, True)])


def iter_warm_rows() -> Iterator[Row]:
    for arguments in (
        "--help",
        "draw",
        "gadget",
        "check",
        "export --to foundry",
        "odds mad-science --cha 1",
        "odds gurps --skill 14 --price 2000 --gadgeteer",
        "odds gurps --skill 25 --price 2000001 --budget 5000000000",
        "odds riveted --trait 12",
        "odds d20 --dc 18 --ranks 8 --bonus 11",
        "sheets mad-science --count 1",
        "sheets mad-science --count 30",
        "sheets gurps --skill 14 --price 2000 --gadgeteer",
        "kit",
        "build --no-pdf",
        "build",
    ):
        yield Row(
            f"`{arguments}`",
            lambda arguments=arguments: [*add_previous_release(create_job(arguments)), CLICK_JOB],
        )
    for name, get_campaign in (
        ("a usual campaign", partial(create_mixed_campaign, 1)),
        ("20,000 words", partial(create_campaign, word_count=20_000)),
        ("10,000 inventions", partial(create_campaign, invention_count=10_000)),
    ):
        yield create_release_row(f"`check`, {name}", "check", False, get_campaign)
    yield Row("`build`, one page edited", create_edited_page_jobs)


def iter_peer_rows() -> Iterator[Row]:
    for count in (1, 30, 60, 300, 1000):
        with_chromium = count <= MAX_CHROMIUM_SHEET_COUNT
        yield Row(f"{count:,} sheets, warm", partial(create_sheet_jobs, count, with_chromium))
    yield Row("`build --no-pdf`, warm", partial(create_site_jobs, False))


def iter_scaling_rows(
    name: str, arguments: str, get_campaign: Callable[[int], Path], base_count: int = 0
) -> Iterator[Row]:
    """Yield a cold and a warm row, each at the usual size and ten times it.

    `get_campaign` takes the scale. A nonzero `base_count` is scaled and appended to `arguments`.
    """

    def create_jobs(is_cold: bool) -> list[Job]:
        return [
            create_job(
                f"{arguments} {base_count * scale or ''}", is_cold, get_campaign(scale), label
            )
            for label, scale in (("usual", 1), ("ten times", 10))
        ]

    title = f"`{arguments} {base_count or ''}".strip() + f"`, {name}"
    yield Row(f"{title}, cold", partial(create_jobs, True))
    yield Row(f"{title}, warm", partial(create_jobs, False))


def create_mixed_campaign(scale: int) -> Path:
    return create_campaign(200 * scale, 20 * scale, 5 * scale)


def iter_growth_rows() -> Iterator[Row]:
    for arguments, base_count in (
        ("check", 0),
        ("draw --ideas", 4),
        ("gadget --count", 10),
        ("export --inventions --to foundry", 0),
        ("tables", 0),
        ("sheets mad-science --count", 30),
        ("sheets d20 --fillable --count", 4),
        ("sheets gurps --large-print --count", 4),
        ("cards", 0),
        ("cards --random", 18),
        ("kit --players", 4),
        ("book", 0),
        ("book --booklet", 0),
        ("build --no-pdf", 0),
        ("build", 0),
    ):
        yield from iter_scaling_rows("mixed campaign", arguments, create_mixed_campaign, base_count)


def iter_feature_rows() -> Iterator[Row]:
    project_option = f'--project "{campaigns.PROJECT_NAME}"'
    for name, get_campaign, commands in (
        (
            "projects",
            campaigns.create_project_campaign,
            ("kit --next", f"odds {project_option}", f"sheets {project_option}", "cards --backs"),
        ),
        (
            "translated",
            create_mixed_campaign,
            (
                "export --to po --language de",
                "sheets mad-science --language de",
                "build --no-pdf --language de",
            ),
        ),
        (
            "custom systems",
            campaigns.create_custom_campaign,
            ("odds clock-0", "sheets clock-0", "check", "build --no-pdf"),
        ),
        ("vault", campaigns.create_vault_campaign, ("check", "build --no-pdf")),
    ):
        for arguments in commands:
            yield from iter_scaling_rows(name, arguments, get_campaign)


GROUPS = {
    "main": iter_main_rows,
    "limits": iter_limit_rows,
    "warm": iter_warm_rows,
    "peers": iter_peer_rows,
    "features": iter_feature_rows,
    "growth": iter_growth_rows,
}


def measure_row(row: Row) -> list[str]:
    """Time the jobs of `row`, and return a table cell for each."""
    jobs = row.create_jobs()
    round_count = options.repeats * (1 if jobs[0].is_cold else WARM_ROUND_FACTOR)
    timings = time_jobs(jobs, round_count, row.uses_cpu_time or options.cpu)
    cells = []
    for job, (seconds, megabytes) in zip(jobs, timings, strict=True):
        ratio = f" ({seconds / timings[0].seconds:.2f}×)" if cells else ""
        memory = f", {megabytes:.0f} MB" if megabytes else ""
        cells.append(f"{job.label}: {seconds:.3f} s{ratio}{memory}")
    return cells


def compile_bytecode() -> None:
    """Compile what each release imports, as installing it does, without writing beside it."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.setdefault("PYTHONPYCACHEPREFIX", str(Path("bytecode").resolve()))
    for arguments in ("kit riveted --players 1", "build --no-pdf"):
        for job in add_previous_release(create_job(arguments)):
            run_job(job, Path(mkdtemp(dir=Path.cwd())))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", choices=GROUPS, help="Default: all of them.")
    parser.add_argument("--before", type=os.path.abspath, help="An earlier release's executable.")
    parser.add_argument("--only", default="", metavar="REGEX", help="Run only rows that match.")
    parser.add_argument("--repeats", type=int, default=3, help="Rounds of a cold row. Default: 3.")
    parser.add_argument("--cpu", action="store_true", help="Report CPU time, on a busy machine.")
    parsed = parser.parse_args()
    if parsed.repeats < 1:
        parser.error("--repeats must be at least 1.")
    return parsed


def run_groups() -> int:
    """Print the selected rows, and return how many of them failed."""
    failure_count = 0
    for group in options.groups or GROUPS:
        print(f"\n## {group}\n")
        for row in GROUPS[group]():
            if re.search(options.only, row.name):
                try:
                    cells = measure_row(row)
                except JobError as error:
                    cells, failure_count = [str(error)], failure_count + 1
                print("|", " | ".join([row.name, *cells]), "|", flush=True)
    return failure_count


if __name__ == "__main__":
    options = parse_options()
    with TemporaryDirectory() as temporary_directory, chdir(temporary_directory):
        os.environ["XDG_STATE_HOME"] = str(Path("state").resolve())
        os.environ["TINKERPRESS_CACHE"] = str(Path("cache").resolve())
        compile_bytecode()
        sys.exit(1 if run_groups() else 0)

"""Time whole processes in turn, so that a change in the machine's load affects them alike."""

import os
import resource
import shlex
import shutil
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

# After two rounds of a row, no other starts later than this.
TIME_BUDGET_SECONDS = 25


class JobError(Exception):
    """A job that did not produce its output."""


class Job(NamedTuple):
    label: str
    command: list[str]
    # Whether each run starts with an empty cache. A warm job has one untimed run first.
    is_cold: bool = False
    # Called before each run.
    prepare: Callable[[], object] | None = None
    # Called with the working directory after the last run. May raise JobError.
    verify: Callable[[Path], None] | None = None


class Timing(NamedTuple):
    seconds: float
    # Peak memory, or 0 if it is below this process's own, which a child inherits as a minimum.
    megabytes: float


def run_job(job: Job, directory: Path, uses_cpu_time: bool = False) -> Timing:
    """Run `job` once in `directory`, which also holds its cache."""
    if job.is_cold:
        shutil.rmtree(directory)
        directory.mkdir()
    if job.prepare:
        job.prepare()
    environment = {**os.environ, "TINKERPRESS_CACHE": str(directory / "cache")}
    log_path = directory / "stderr.log"
    with log_path.open("wb") as log:
        start = time.perf_counter()
        process = subprocess.Popen(
            job.command, stdout=subprocess.DEVNULL, stderr=log, cwd=directory, env=environment
        )
        _, status, usage = os.wait4(process.pid, 0)
        elapsed = time.perf_counter() - start
    if status:
        message = " ".join(log_path.read_text().split())[-200:]
        raise JobError(f"{shlex.join(job.command[1:])} failed after {elapsed:.1f} s: {message}")
    cpu_time = usage.ru_utime + usage.ru_stime
    has_peak = usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Timing(cpu_time if uses_cpu_time else elapsed, usage.ru_maxrss / 1000 if has_peak else 0)


def time_jobs(jobs: Sequence[Job], round_count: int, uses_cpu_time: bool) -> list[Timing]:
    """Return the best time of each of `jobs`, from up to `round_count` interleaved rounds."""
    runs = [(job, Path(mkdtemp(dir=Path.cwd()))) for job in jobs]
    for job, directory in runs:
        if not job.is_cold:
            run_job(job, directory)
    rounds: list[list[Timing]] = []
    deadline = time.monotonic() + TIME_BUDGET_SECONDS
    # The first cold round may compile bytecode, so the time budget never prevents a second.
    while len(rounds) < round_count and (len(rounds) < 2 or time.monotonic() < deadline):
        rounds.append([run_job(job, directory, uses_cpu_time) for job, directory in runs])
    for job, directory in runs:
        if job.verify:
            job.verify(directory)
        shutil.rmtree(directory)
    return [min(timings) for timings in zip(*rounds, strict=True)]

"""Test the rollers' fairness in three browser engines.

Usage: python benchmarks/fairness.py [PRESSES]
It uses the tests' browsers, so run scripts/test once first.
"""

import os
import sys
import time
from collections import Counter
from collections.abc import Mapping
from itertools import pairwise, permutations
from math import prod
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright
from scipy.stats import chisquare
from tinkerpress.engine.dice import compute_sum_distribution
from tinkerpress.words.wordlist import load_builtin_word_list

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import browsers
from rolling import press_roller, read_ideas
from support import run_subprocess, write_test_file

WEIGHTS = {"Anvil": 1, "Bell": 2, "Cog": 3, "Dial": 5, "Ember": 8, "Flask": 21}
IDEA_COUNT = 4
IDLE_SECONDS = 10


def get_cpu_seconds() -> float:
    """Return the CPU time of this process's descendants, which are the browser."""
    stats = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = path.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        stats[int(path.parent.name)] = int(fields[1]), int(fields[11]) + int(fields[12])
    process_ids = [os.getpid()]
    for process_id in process_ids:
        process_ids += [pid for pid, (parent, _) in stats.items() if parent == process_id]
    return sum(stats[pid][1] for pid in process_ids[1:]) / os.sysconf("SC_CLK_TCK")


def measure_idle_cpu(tab: browsers.Tab, page: Path) -> str:
    tab.open(page)
    time.sleep(IDLE_SECONDS / 2)
    start_time = get_cpu_seconds()
    time.sleep(IDLE_SECONDS)
    return f"{(get_cpu_seconds() - start_time) / IDLE_SECONDS:.1%}"


def format_chi_square(observed: list[object], probabilities: Mapping[object, float]) -> str:
    counts = Counter(observed)
    test = chisquare(
        [counts[key] for key in probabilities], [p * len(observed) for p in probabilities.values()]
    )
    return f"{test.statistic:.1f} on {len(probabilities) - 1} df, p = {test.pvalue:.2f}"


def compute_weighted_probabilities(index: int) -> dict[object, float]:
    """Return the exact probability of each word at position `index` of a draw."""
    probabilities: dict[object, float] = dict.fromkeys(WEIGHTS, 0.0)
    for order in permutations(WEIGHTS, index + 1):
        remaining_weights = (
            sum(WEIGHTS[w] for w in WEIGHTS if w not in order[:n]) for n in range(index + 1)
        )
        probabilities[order[-1]] += prod(
            WEIGHTS[w] / remaining for w, remaining in zip(order, remaining_weights, strict=True)
        )
    return probabilities


def measure_fairness(
    tab: browsers.Tab, plain: Path, weighted: Path, press_count: int
) -> dict[str, object]:
    generator = Random()

    def draw_ideas() -> tuple[str, ...]:
        time.sleep(generator.random() / 20)
        press_roller(tab, "any-ideas")
        return tuple(read_ideas(tab, "any-ideas"))

    tab.open(plain / "roller.html")
    rounds = [
        (draw_ideas(), sum(map(int, press_roller(tab, "success")[:3]))) for _ in range(press_count)
    ]
    draws, rolls = [drawn for drawn, _ in rounds], [min(max(total, 4), 17) for _, total in rounds]
    tab.open(weighted / "roller.html")
    by_weight = [draw_ideas() for _ in range(press_count)]

    word_probabilities = {
        word.text: 1 / len(load_builtin_word_list().words)
        for word in load_builtin_word_list().words
    }
    observed = [word for drawn in draws for word in drawn]
    # 3 and 18 are too rare to be counted on their own.
    probabilities: Counter[object] = Counter()
    for total, probability in compute_sum_distribution(3).items():
        probabilities[min(max(total, 4), 17)] += probability
    return {
        "Presses of each roller": press_count,
        "Lost presses": sum(
            not current or current == previous for previous, current in pairwise([(), *draws])
        ),
        "Words seen": f"{len(set(observed))} of {len(word_probabilities)}",
        "Repeated draws": len(draws) - len(set(draws)),
        "Draws short of a word": sum(len(set(drawn)) != IDEA_COUNT for drawn in draws + by_weight),
        "Words": format_chi_square(observed, word_probabilities),
        "3d6 totals": format_chi_square(
            rolls, {total: float(probability) for total, probability in probabilities.items()}
        ),
        "Weighted, first word": format_chi_square(
            [drawn[0] for drawn in by_weight], compute_weighted_probabilities(0)
        ),
        "Weighted, last word": format_chi_square(
            [drawn[-1] for drawn in by_weight], compute_weighted_probabilities(IDEA_COUNT - 1)
        ),
        "Idle CPU, GURPS Play page": measure_idle_cpu(tab, plain / "gurps/play.html"),
        "Idle CPU, a page of text": measure_idle_cpu(tab, plain / "credits.html"),
    }


def main(press_count: int) -> None:
    with TemporaryDirectory() as plain, TemporaryDirectory() as weighted:
        rows = "".join(f"{word},{weight}\n" for word, weight in WEIGHTS.items())
        write_test_file(Path(weighted, "words.csv"), "Word,Weight\n" + rows)
        write_test_file(Path(weighted, "campaign.toml"), 'words = "words.csv"')
        for directory in (plain, weighted):
            run_subprocess("build", "--no-pdf", cwd=directory)

        def print_report(tab: browsers.Tab) -> None:
            tab.reset()
            print(f"\n{tab.name} {tab.version}")
            results = measure_fairness(
                tab, Path(plain, "site"), Path(weighted, "site"), press_count
            )
            for name, value in results.items():
                print(f"  {name}: {value}", flush=True)

        with (
            sync_playwright() as driver,
            browsers.chromium(browsers.launch_chromium(driver)) as tab,
        ):
            print_report(tab)
        for launch in (browsers.firefox, browsers.webkit):
            with launch() as tab:
                print_report(tab)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 300)

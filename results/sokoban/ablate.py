"""Measures what each strategy, feature and deadlock test of the Sokoban portfolio is worth.

Usage: ablate.py PUZZLEMILL LEVELS_FILE OUTPUT_CSV

Each trial switches a random few parts off, and solves a random few of the levels. A least-squares
fit then splits the logarithm of each run's time into a term for its level and a term for each part
that was off. So every run tells of every part, which takes far fewer runs than one part at a time.
"""

import csv
import math
import random
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

STRATEGIES = ("forward", "backward", "packing", "parking", "middle", "rally", "reverse", "deep")
FEATURES = ("regions", "endangered", "distance", "unmoved", "crowding", "clumps", "penalty")
TESTS = ("freeze", "test-walled-in", "test-matching", "corrals", "test-patterns", "pi-corrals")
PARTS = (*STRATEGIES, *(f"feature-{it}" for it in FEATURES), *TESTS)
CHANCE_OFF = 0.15
TRIALS = 130
LEVELS_A_TRIAL = 24
# A run that finds nothing counts as this long, which understates the worth of the best parts.
LIMIT_MS = 500


@dataclass(frozen=True)
class Run:
    """One level in one trial."""

    level: int
    off: frozenset[str]
    log_time: float


def trial(puzzlemill: str, levels: str, count: int, seed: int) -> list[Run]:
    """The runs of one trial, on a file of `count` levels."""
    chance = random.Random(seed)
    off = frozenset(part for part in PARTS if chance.random() < CHANCE_OFF)
    variant = ":".join(["auto", "shorten=0", *(f"{part}=0" for part in sorted(off))])
    chosen = ",".join(map(str, sorted(chance.sample(range(1, count + 1), LEVELS_A_TRIAL))))
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "out")
        limits = ["--time-limit", f"{LIMIT_MS}ms", "--jobs", "2", "--seed", str(seed)]
        command = [puzzlemill, "run", levels, "--index", chosen, "--algo", variant, *limits]
        subprocess.run([*command, "--quiet", "--out", out], check=True)
        with open(out / "runs.csv", newline="", encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
    return [Run(int(row["index"]), off, math.log(float(row["wall_ms"]))) for row in rows]


def fit(runs: list[Run]) -> tuple[dict[str, float], float]:
    """Each part's term, and the standard deviation that is left, by backfitting."""
    groups: defaultdict[int | str, list[int]] = defaultdict(list)
    for at, run in enumerate(runs):
        for key in (run.level, *run.off):
            groups[key].append(at)
    left = [run.log_time for run in runs]
    terms = dict.fromkeys(groups, 0.0)
    for _ in range(200):
        for key, members in groups.items():
            change = statistics.fmean(left[at] for at in members)
            terms[key] += change
            for at in members:
                left[at] -= change
    deviation = math.sqrt(sum(it * it for it in left) / (len(runs) - len(groups)))
    return {part: terms[part] for part in PARTS}, deviation


def main() -> None:
    """Write each part's factor on the time when it is off, with a 95% interval."""
    puzzlemill, levels, output = sys.argv[1:]
    count = sum(map(Path(levels).read_text(encoding="utf-8").count, "@+"))
    runs = [run for seed in range(1, TRIALS + 1) for run in trial(puzzlemill, levels, count, seed)]
    terms, deviation = fit(runs)
    with open(output, "w", newline="", encoding="utf-8") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["part", "runs_off", "runs_on", "time_factor", "low", "high"])
        for part, term in terms.items():
            off = sum(part in run.off for run in runs)
            margin = 1.96 * deviation * math.sqrt(1 / off + 1 / (len(runs) - off))
            factors = (f"{math.exp(term + it):.2f}" for it in (0, -margin, margin))
            table.writerow([part, off, len(runs) - off, *factors])


if __name__ == "__main__":
    main()

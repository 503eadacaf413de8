"""Times the package on one core, beside the command that it installs.

    python benches/binding.py boxoban-levels/hard/000.txt

Each figure is the median of several rounds, in which the things compared take turns.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import puzzlemill as pm

FLOOR, GOAL, BOX_ON_GOAL, BOX, PLAYER = 1, 2, 3, 4, 5
"""Cells of the encoding `ragen`, in which a player on a goal is `PLAYER + 1`."""


def random_walk(level: pm.Puzzle, states: int, random: np.random.Generator) -> NDArray[np.uint8]:
    """The states after each of so many random actions, as grids of `ragen`."""
    start = pm.sokoban.to_array(level)
    fixed = bytes(pm.sokoban.to_array(level, plane="fixed"))
    grid, player = bytearray(start), int(np.argmax(start >= PLAYER))
    columns = start.shape[1]
    walk = bytearray()
    for step in random.choice([-columns, columns, -1, 1], states).tolist():
        ahead, beyond = player + step, player + 2 * step
        if grid[ahead] in (BOX, BOX_ON_GOAL) and grid[beyond] in (FLOOR, GOAL):
            grid[ahead], grid[beyond] = fixed[ahead], BOX_ON_GOAL if fixed[beyond] == GOAL else BOX
        if grid[ahead] in (FLOOR, GOAL):
            grid[player], grid[ahead] = fixed[player], PLAYER + (fixed[ahead] == GOAL)
            player = ahead
        walk += grid
    return np.frombuffer(walk, np.uint8).reshape(states, *start.shape)


def median_seconds(tasks: dict[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Run the tasks in turn, so that a change in the machine's speed reaches them all alike."""
    times: dict[str, list[float]] = {name: [] for name in tasks}
    for _ in range(rounds):
        for name, task in tasks.items():
            started = time.perf_counter()
            task()
            times[name].append(time.perf_counter() - started)
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def main() -> None:
    """Print each figure."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", type=Path, help="a file of Sokoban levels of one size")
    parser.add_argument("--command", help="a puzzlemill built by cargo, which starts sooner")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--walks", type=int, default=300, help="levels to label")
    parser.add_argument("--states", type=int, default=1000, help="states of each walk")
    arguments = parser.parse_args()
    if sys.platform == "linux":
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    levels = pm.load(arguments.levels)
    walked = levels[: arguments.walks]
    random = np.random.default_rng(1)
    walks = [random_walk(level, arguments.states, random) for level in walked]
    grids = np.concatenate(walks)
    oracles = [pm.sokoban.Oracle(level) for level in walked]
    program = [arguments.command] if arguments.command else [sys.executable, "-m", "puzzlemill"]

    def command() -> None:
        with tempfile.TemporaryDirectory() as folder:
            flags = ["--goal", "min-moves", "--jobs", "1", "--quiet", "--out", f"{folder}/run"]
            subprocess.run([*program, "run", arguments.levels, *flags], check=True)

    seconds = median_seconds(
        {
            "command": command,
            "solve_many": lambda: pm.solve_many(levels, goal="min-moves", jobs=1),
            "loop of solve": lambda: [pm.solve(level, goal="min-moves") for level in levels],
            "label": lambda: pm.sokoban.label(grids, jobs=1),
            "tables": lambda: [pm.sokoban.Oracle(level) for level in walked],
            "oracle": lambda: [it.label(walk) for it, walk in zip(oracles, walks, strict=True)],
        },
        arguments.rounds,
    )
    print(f"command: {seconds['command'] * 1e3:.0f} ms for {len(levels)} levels")
    for name in ("solve_many", "loop of solve"):
        ratio = seconds[name] / seconds["command"]
        print(f"{name}: {seconds[name] * 1e3:.0f} ms, {ratio:.2f} times the command's time")
    rate, one_solve = len(grids) / seconds["label"], seconds["solve_many"] / len(levels)
    print(f"label: {rate:,.0f} states a second, {rate * one_solve:.0f} in the time of one solve")
    print(f"a whole table: {seconds['tables'] / len(walked) * 1e3:.1f} ms")
    print(f"warm Oracle: {len(grids) / seconds['oracle']:,.0f} states a second")
    dead = pm.sokoban.label(grids).dead.mean()
    print(f"{dead:.0%} of the {len(grids):,} states are dead")


if __name__ == "__main__":
    main()

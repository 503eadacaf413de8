"""Whole runs, which write a results folder."""

import os
import pathlib
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from . import _native
from ._options import Bytes, Goal, Path, Paths, Rules, Seconds, flags, path_list, rule_pairs
from ._progress import Progress, reporter
from ._records import Result, result_of


@dataclass(frozen=True)
class Run:
    """A finished results folder. It serves as its path, and `print` shows its summary."""

    out: pathlib.Path
    rows: int
    """The rows of `runs.csv`, those from before a resume among them."""
    solved: int
    invalid: int
    """The rows of invalid input."""
    failed: int
    """The wrong answers and the crashes."""
    summary: str = field(repr=False)
    """The table that the command prints."""

    def results(self) -> list[Result]:
        """Read the rows of `runs.csv`."""
        return read_results(self.out)

    def __fspath__(self) -> str:
        return str(self.out)

    def __str__(self) -> str:
        return self.summary


def run(
    paths: Paths | None = None,
    *,
    out: Path | None = None,
    algo: str | Sequence[str] | None = None,
    goal: Goal | None = None,
    time_limit: Seconds | None = None,
    memory_limit: Bytes | None = None,
    node_limit: int | None = None,
    threads: int | Literal["auto"] | None = None,
    jobs: int | None = None,
    repeat: int | None = None,
    seed: int | None = None,
    index: int | str | Sequence[int] | None = None,
    shard: str | None = None,
    resume: bool = False,
    retry: Path | None = None,
    plan: Path | None = None,
    optimize: bool = False,
    solutions: Path | None = None,
    solvers: Path | None = None,
    family: str | None = None,
    rules: Rules | None = None,
    progress: Progress | None = None,
) -> Run:
    """Do what `puzzlemill run` does: solve, cross-check, and write a results folder.

    Ctrl-C keeps the rows so far. An argument that is None has the value in `plan`, or that of the
    folder to `retry`, or else the command's default.

    Args:
        paths: Files and folders of puzzles. The default is the built-in corpus.
        out: The results folder. The default is a dated one under `results/runs`.
        algo: The variants to compare. The default is `auto`.
        goal: What to find. The default is any solution.
        time_limit: For one search. The default is 10 seconds.
        memory_limit: For one search. The default is a safe share of the machine's memory.
        node_limit: The most states that one search expands.
        threads: Threads inside one search. The default is 1.
        jobs: Searches at once. The default is the cores, divided by `threads`.
        repeat: Times to repeat each search.
        seed: The seed of the first repeat. Each further one gets the next number.
        index: Only these puzzles of each file, from 1, as in `[3, 4]` or `"3,10-20"`.
        shard: Only this part of the work, as in `"2/8"`.
        resume: Do only what `out` still lacks.
        retry: A results folder to copy, doing again the searches that reached a limit.
        plan: A TOML file of these options.
        optimize: Shorten known solutions, as `puzzlemill optimize` does.
        solutions: A CSV file or results folder with the solutions to shorten.
        solvers: A TOML file of outside solvers, which `algo` may then name.
        family: Read only this family, and read files of unknown extension as it.
        rules: The family's rules, for boards that do not state them.
        progress: True to show it, or a function of the searches done and None.
    """
    given = flags(
        out=out,
        algo=algo,
        goal=goal,
        time_limit=time_limit,
        memory_limit=memory_limit,
        node_limit=node_limit,
        threads=threads,
        jobs=jobs,
        repeat=repeat,
        seed=seed,
        index=index,
        shard=shard,
        resume=bool(resume),
        retry=retry,
        plan=plan,
        optimize=bool(optimize),
        solutions=solutions,
        solvers=solvers,
        family=family,
    )
    with reporter(progress, None, "runs") as report:
        folder, counts, summary, cautions = _native.run(
            path_list(paths), rule_pairs(rules), given, report
        )
    for caution in cautions:
        warnings.warn(caution, stacklevel=2)
    return Run(folder.absolute(), *counts, summary)


def read_results(folder: Path) -> list[Result]:
    """The rows of a results folder, with text as it was before `runs.csv` guarded it."""
    return [result_of(cells) for cells in _native.read_results(os.fspath(folder))]

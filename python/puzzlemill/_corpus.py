"""Reading, making and choosing puzzles."""

import math
import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Literal, overload

from . import _native
from ._options import Count, Path, Paths, Rules, flags, path_list, rule_pairs
from ._progress import Progress, reporter
from ._puzzle import Corpus, Puzzle, source_of
from ._records import Rating, Status

CollectionFormat = Literal["plain", "sok", "slc"]


def families() -> list[str]:
    """The names of the puzzle families."""
    return _native.families()


def load(
    paths: Paths | None = None,
    *,
    family: str | None = None,
    rules: Rules | None = None,
    column: str | None = None,
    title_column: str | None = None,
    answer_column: str | None = None,
    skip_invalid: bool = False,
    progress: Progress | None = None,
) -> list[Puzzle]:
    """Every puzzle in some files and folders, which are searched as `puzzlemill run` does it.

    Args:
        paths: One path or several. The default is the built-in corpus.
        family: Read only this family, and read files of unknown extension as it.
        rules: The family's rules, for boards that do not state them.
        column: In JSON, JSON Lines, CSV and Parquet files, the field that holds the puzzle.
        title_column: The field that holds its title.
        answer_column: The field that holds its `solutions`.
        skip_invalid: Warn of each invalid puzzle and go on, in place of a `ValueError`.
        progress: True to show it, or a function of the puzzles read and None.
    """
    given = flags(
        family=family, column=column, title_column=title_column, answer_column=answer_column
    )
    with reporter(progress, None, "puzzles") as report:
        puzzles, faults = _native.load(path_list(paths), rule_pairs(rules), given, report)
    complain(faults, skip_invalid)
    return [Puzzle(it) for it in puzzles]


def parse(
    text: str, family: str = "sokoban", *, rules: Rules | None = None, extension: str | None = None
) -> Puzzle:
    """The one puzzle in `text`, read as a file of the family's plain format or of `extension`."""
    puzzles = parse_all(text, family, rules=rules, extension=extension)
    if len(puzzles) != 1:
        raise ValueError(f"the text holds {len(puzzles)} puzzles; parse_all reads several")
    return puzzles[0]


def parse_all(
    text: str, family: str = "sokoban", *, rules: Rules | None = None, extension: str | None = None
) -> list[Puzzle]:
    """Every puzzle in `text`, which is read as by `parse`."""
    given = flags(family=family, extension=extension)
    return [Puzzle(it) for it in _native.parse(text, rule_pairs(rules), given)]


def generate(
    family: str = "sokoban",
    count: Count = 1,
    *,
    seed: int = 0,
    min_difficulty: float | None = None,
    max_difficulty: float | None = None,
    distinct: bool = False,
    rules: Rules | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
    **options: object,
) -> list[Puzzle]:
    """The solvable puzzles that `puzzlemill generate` prints for the same options.

    Args:
        family: Whose generator to use.
        count: How many puzzles.
        seed: The same seed and options give the same puzzles on any machine.
        min_difficulty: Keep only puzzles of at least this `Puzzle.difficulty`.
        max_difficulty: Keep only puzzles of at most this difficulty.
        distinct: Keep one puzzle of each `Puzzle.shape`, wherever its player stands.
        rules: The family's rules.
        jobs: Puzzles to make at once. The default is the number of cores.
        progress: True to show it, or a function of the puzzles made and their total.
        options: The family's own flags, as in `boxes=4`, `min_pushes=20` or `kind="zip"`.
    """
    given = flags(
        count=count,
        seed=seed,
        min_difficulty=min_difficulty,
        max_difficulty=max_difficulty,
        distinct=bool(distinct),
        jobs=jobs,
        **options,
    )
    with reporter(progress, int(count) if count < math.inf else None, "puzzles") as report:
        return [Puzzle(it) for it in _native.generate(family, rule_pairs(rules), given, report)]


def rate(
    paths: Corpus,
    *,
    family: str | None = None,
    rules: Rules | None = None,
    column: str | None = None,
    title_column: str | None = None,
    skip_invalid: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> list[Rating]:
    """The shape and difficulty of each puzzle of a list, or of each that `load` would give."""
    given = flags(family=family, column=column, title_column=title_column, jobs=jobs)
    with reporter(progress, None, "puzzles") as report:
        ratings, faults = _native.rate(source_of(paths), rule_pairs(rules), given, report)
    complain(faults, skip_invalid)
    return [Rating(*cells) for cells in ratings]


@overload
def select(
    paths: Corpus,
    *,
    distinct: bool = False,
    results: Path | None = None,
    status: Status | Sequence[Status] | None = None,
    min: Mapping[str, float] | None = None,
    max: Mapping[str, float] | None = None,
    sort: str | None = None,
    reverse: bool = False,
    limit: Count | None = None,
    format: None = None,
    family: str | None = None,
    rules: Rules | None = None,
    column: str | None = None,
    title_column: str | None = None,
    skip_invalid: bool = False,
    jobs: int | None = None,
) -> list[Puzzle]: ...
@overload
def select(
    paths: Corpus,
    *,
    distinct: bool = False,
    results: Path | None = None,
    status: Status | Sequence[Status] | None = None,
    min: Mapping[str, float] | None = None,
    max: Mapping[str, float] | None = None,
    sort: str | None = None,
    reverse: bool = False,
    limit: Count | None = None,
    format: CollectionFormat,
    best: bool = False,
    family: str | None = None,
    rules: Rules | None = None,
    column: str | None = None,
    title_column: str | None = None,
    skip_invalid: bool = False,
    jobs: int | None = None,
) -> str: ...
def select(
    paths: Corpus,
    *,
    distinct: bool = False,
    results: Path | None = None,
    status: Status | Sequence[Status] | None = None,
    min: Mapping[str, float] | None = None,
    max: Mapping[str, float] | None = None,
    sort: str | None = None,
    reverse: bool = False,
    limit: Count | None = None,
    format: CollectionFormat | None = None,
    best: bool = False,
    family: str | None = None,
    rules: Rules | None = None,
    column: str | None = None,
    title_column: str | None = None,
    skip_invalid: bool = False,
    jobs: int | None = None,
) -> list[Puzzle] | str:
    """The puzzles that `puzzlemill select` chooses from a list, or from what `load` would give.

    A column is `difficulty` or, with `results`, any column of numbers in `runs.csv`.

    Args:
        paths: One path or several, or a list of puzzles.
        distinct: Keep one puzzle of each `Puzzle.shape`, wherever its player stands.
        results: A results folder, whose rows are matched to the puzzles by fingerprint.
        status: Keep the puzzles whose row has this status, or one of these.
        min: The least value of each column, as in `{"moves": 30}`.
        max: The greatest value of each column.
        sort: The column to sort by, least first.
        reverse: Sort the greatest first.
        limit: The most puzzles to keep, after sorting.
        format: Return the text of one file in place of a list. `sok` and `slc` are for Sokoban,
            and keep each level's author, comments and solutions.
        best: In those two, keep only each level's best solution in moves and its best in pushes.
        family: As for `load`.
        rules: As for `load`.
        column: As for `load`.
        title_column: As for `load`.
        skip_invalid: As for `load`.
        jobs: Puzzles to rate at once. The default is the number of cores.
    """
    if best and format is None:
        raise ValueError("`best` needs `format`")
    given = flags(
        distinct=bool(distinct),
        family=family,
        column=column,
        title_column=title_column,
        status=status,
        sort=sort,
        reverse=bool(reverse),
        limit=limit,
        format=format,
        best=bool(best),
        jobs=jobs,
    )
    least, most = list((min or {}).items()), list((max or {}).items())
    folder = None if results is None else os.fspath(results)
    chosen, faults = _native.select(source_of(paths), rule_pairs(rules), given, least, most, folder)
    complain(faults, skip_invalid)
    return chosen if isinstance(chosen, str) else [Puzzle(it) for it in chosen]


def complain(faults: list[str], skip_invalid: bool) -> None:
    """Raise the first fault, or warn of each."""
    if faults and not skip_invalid:
        count = f"{len(faults)} puzzles are invalid; " if len(faults) > 1 else ""
        raise ValueError(f"{faults[0]} ({count}skip_invalid=True reads the others)")
    for fault in faults:
        warnings.warn(fault, stacklevel=3)

"""Puzzles from a data frame, and splits of them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from . import _native
from ._corpus import complain
from ._options import Rules, flags, rule_pairs, to_builtin
from ._puzzle import Puzzle, natives_of


def from_table(
    table: Any,
    column: str,
    family: str = "sokoban",
    *,
    title_column: str | None = None,
    rules: Rules | None = None,
    skip_invalid: bool = False,
) -> list[Puzzle]:
    """A puzzle for each row of a table. Its `index` is the row's number, from 1.

    Args:
        table: One of pandas, polars, pyarrow or datasets, a dict of columns, or a list of dicts.
        column: The column of the puzzles. Dots go into dicts and lists, as in `metadata.board` or
            `messages.0.content`. A value is a list of rows, an array of cells, or text, which may
            be a prompt with the board inside.
        family: The family of the puzzles.
        title_column: The column of their titles.
        rules: The family's rules, for boards that do not state them.
        skip_invalid: Warn of each invalid puzzle and go on, in place of a `ValueError`.
    """
    if _names(table) is None:
        table = list(table)
    boards = [_text(value) for value in _column(table, column)]
    titles = [None] * len(boards) if title_column is None else _column(table, title_column)
    records = [(board, _text(title)) for board, title in zip(boards, titles, strict=True)]
    puzzles, faults = _native.parse_records(records, rule_pairs(rules), flags(family=family))
    complain(faults, skip_invalid)
    return [Puzzle(it) for it in puzzles]


def _names(table: Any) -> list[Any] | None:
    """The names of the columns, or None if the table is a sequence of rows."""
    if isinstance(table, Mapping):
        return list(table)
    names = getattr(table, "column_names", None) or getattr(table, "columns", None)
    return None if names is None else list(names)


def _column(table: Any, name: str) -> list[Any]:
    """The values under `name`, with None for a row that has none."""
    names = _names(table)
    if names is None:
        if not all(isinstance(row, Mapping) for row in table):
            raise TypeError("a table is a data frame, a dict of columns or a list of dicts")
        names = list(dict.fromkeys(key for row in table for key in row)) if table else [name]
    start, *inner = [name] if name in names else str(name).split(".")
    key = _key(names, start)
    if key not in names:
        raise ValueError(f"there is no column `{name}`; there are {', '.join(map(str, names))}")
    values = [row.get(key) for row in table] if isinstance(table, list) else table[key]
    values = list(values.to_pylist() if hasattr(values, "to_pylist") else values)
    for field in inner:
        values = [_field(value, field) for value in values]
    if inner and values and all(value is None for value in values):
        raise ValueError(f"no row has the field `{name}`")
    return values


def _key(keys: Iterable[Any], name: Any) -> Any:
    """`name`, or else the key that differs from it only in letter case."""
    alike = [key for key in keys if str(key).lower() == str(name).lower()]
    return alike[0] if alike and name not in alike else name


def _field(value: object, name: str) -> object:
    """The field of a dict, which may be JSON text, or the item of a list. None if there is none."""
    value = to_builtin(value)
    if isinstance(value, str):
        with suppress(ValueError):
            value = json.loads(value)
    if isinstance(value, Mapping):
        return value.get(_key(value, name))
    if isinstance(value, list | tuple):
        with suppress(ValueError, IndexError):
            item: object = value[int(name)]
            return item
    return None


def _text(value: object) -> str:
    """Text as it is, and anything else as JSON."""
    value = to_builtin(value)
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, default=to_builtin)


def split(
    puzzles: Iterable[Puzzle], shares: Sequence[float], *, seed: int = 0
) -> list[list[Puzzle]]:
    """Deal the puzzles into parts of about these shares, such as `[0.9, 0.1]`, that share no room.

    A Sokoban room is the floor with its goals, however it is turned or mirrored and wherever the
    boxes and the player stand. A maze's is its walls. In other families it is the puzzle's `shape`,
    or else the puzzle itself. Each part keeps the puzzles' order.
    """
    puzzles = list(puzzles)
    parts = _native.split(natives_of(puzzles), [float(it) for it in shares], flags(seed=seed))
    return [[puzzles[place] for place in part] for part in parts]

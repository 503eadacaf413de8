"""Keyword arguments as the command's flags, which the library reads as it does in a shell."""

import glob
import os
from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Final, Literal

Goal = Literal["any", "min-moves", "min-pushes", "min-cost", "count", "unique"]
"""What a search is to find."""
Seconds = float | str | timedelta
"""A number of seconds, or text such as `"250ms"`."""
Bytes = int | str
"""A number of bytes, or text such as `"2GiB"`."""
Rules = Mapping[str, str | int | bool] | str | Iterable[str]
"""The command's `--rule`: `{"must-push": "no"}`, or `"must-push=no"`."""
Path = str | os.PathLike[str]
Paths = Path | Iterable[Path]
"""One file or folder, or several."""
Pairs = list[tuple[str, str]]

DEFAULT_TIME_LIMIT: Final = 10.0
"""The seconds for each of many searches, as in `puzzlemill run`."""


def flags(**options: object) -> Pairs:
    """Each option as a long flag with its text. None is left out, and a list repeats its flag."""
    pairs = []
    for name, value in options.items():
        if value is not None:
            flag = name.replace("_", "-")
            if isinstance(value, list | tuple | range):
                pairs += [(flag, _text(item)) for item in value]
            else:
                pairs.append((flag, _text(value)))
    return pairs


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, timedelta):
        return str(value.total_seconds())
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    return str(value)


def rule_pairs(rules: Rules | None) -> Pairs:
    """Each rule's key and value."""
    if isinstance(rules, Mapping):
        return [
            (key.replace("_", "-"), ("no", "yes")[value] if isinstance(value, bool) else str(value))
            for key, value in rules.items()
        ]
    typed = [rules] if isinstance(rules, str) else rules or ()
    return [(key, value) for key, _, value in (rule.partition("=") for rule in typed)]


def path_list(paths: Paths | None) -> list[str]:
    """The paths as text. None gives no path, which the library takes for its built-in corpus."""
    if paths is None:
        return []
    names = [os.fsdecode(it) for it in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    if not names:
        raise ValueError("the list of paths is empty")
    for name in names:
        # The library expands patterns. For any other name, this raises Python's usual errors.
        if not glob.has_magic(name):
            os.stat(name)
    return names

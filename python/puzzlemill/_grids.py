"""Turns whatever holds Sokoban states into the bytes that the native module reads."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._puzzle import Puzzle

States = ArrayLike | Puzzle | Sequence[Puzzle]
"""Grids, n by rows by columns; one grid; or levels, which stand for their starts."""

_LARGEST_BYTE = 255


class Grids(NamedTuple):
    """Checked states. Both arrays are n by rows by columns, though `fixed` may hold one for all."""

    encoding: str
    cells: NDArray[np.uint8]
    fixed: NDArray[np.uint8] | None


def read(states: States, encoding: str, fixed: ArrayLike | None) -> Grids:
    """Check the types and shapes. The native module checks what the cells say."""
    if not isinstance(encoding, str):
        raise ValueError(f"the encoding must be a name such as 'ragen', not {encoding!r}")
    if isinstance(states, Puzzle):
        states = [states]
    if isinstance(states, list | tuple) and all(isinstance(it, Puzzle) for it in states):
        if fixed is not None:
            raise ValueError("levels have their own walls and goals, and take no `fixed`")
        return Grids("ragen", _starts(states), None)
    array = _as_array(states, "the grids")
    if fixed is None and encoding.lower() == "jumanji" and array.ndim > 2 and array.shape[-1] == 2:
        # No level is two columns wide, so this is Jumanji's observation, with its two planes last.
        array, fixed = array[..., 0], array[..., 1]
    cells = _as_bytes(array, encoding, "the grids")
    if fixed is None:
        return Grids(encoding, cells, None)
    plane = _as_bytes(_as_array(fixed, "`fixed`"), encoding, "`fixed`")
    if plane.shape not in (cells.shape, (1, *cells.shape[1:])):
        raise ValueError(f"`fixed` has the shape {plane.shape}, but the grids have {cells.shape}")
    return Grids(encoding, cells, plane)


def _starts(levels: Sequence[Puzzle]) -> NDArray[np.uint8]:
    """The levels as grids of `ragen`, filled up to one shape with its wall, which is 0."""
    grids = [level._native.grid("ragen", "joined") for level in levels]
    rows, columns = (max((grid.shape[axis] for grid in grids), default=1) for axis in (0, 1))
    cells = np.zeros((len(grids), rows, columns), np.uint8)
    for padded, grid in zip(cells, grids, strict=True):
        padded[: grid.shape[0], : grid.shape[1]] = grid
    return cells


def _as_array(values: object, name: str) -> NDArray[Any]:
    try:
        return np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} must all have one shape: {error}") from None


def _as_bytes(array: NDArray[Any], encoding: str, name: str) -> NDArray[np.uint8]:
    if array.ndim not in (2, 3):
        raise ValueError(
            f"the shape of {name} must be (rows, columns) or (n, rows, columns), not {array.shape}"
        )
    if array.ndim == 2:
        array = array[np.newaxis]
    if array.dtype == np.uint8:
        return np.ascontiguousarray(array)
    if array.dtype.kind in "iu":
        cells = array.astype(np.uint8, order="C")
        if array.size == 0 or (array.min() >= 0 and array.max() <= _LARGEST_BYTE):
            return cells
        is_known = cells == array
    elif array.dtype.kind == "U" and (symbols := _native.symbols(encoding)):
        cells, is_known = np.zeros(array.shape, np.uint8), np.zeros(array.shape, np.bool_)
        for symbol, byte in symbols:
            is_symbol = array == symbol
            cells[is_symbol] = byte
            is_known |= is_symbol
        if is_known.all():
            return cells
    else:
        raise ValueError(f"the dtype of {name} must be an integer type, not {array.dtype}")
    grid, row, column = np.argwhere(~is_known)[0]
    cell = array[grid, row, column].item()
    raise ValueError(f"grid {grid}: {cell!r} at [{row}, {column}] is no cell of `{encoding}`")

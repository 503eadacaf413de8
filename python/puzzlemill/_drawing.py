"""Puzzles as HTML, for notebooks."""

from html import escape

from . import _native

_SQUARE_PIXELS = 24
_MOST_PIXELS = 720

_WALL = '<rect width="10" height="10" fill="#5b6470"/>'
_GOAL = '<circle cx="5" cy="5" r="1.6" fill="#c2410c"/>'
_BOX = (
    '<rect x="1" y="1" width="8" height="8" rx="1" fill="{}" stroke="#44403c" stroke-width=".5"/>'
)
_PLAYER = '<circle cx="5" cy="5" r="3.6" fill="#2563eb"/>'
# What is drawn on the floor for each number of the encoding `ragen`.
_SHAPES = (
    _WALL,
    "",
    _GOAL,
    _BOX.format("#86c78a") + _GOAL,
    _BOX.format("#e0b060"),
    _PLAYER,
    _PLAYER + _GOAL,
)


def html(puzzle: _native.Puzzle) -> str:
    """A Sokoban level as a picture, and any other puzzle as the terminal draws it."""
    if puzzle.family == "sokoban":
        board = _sokoban(puzzle)
    else:
        board = f'<pre style="line-height:1.15">{escape(puzzle.draw(None))}</pre>'
    return f"<div><div>{escape(puzzle.title)}</div>{board}</div>"


def _sokoban(level: _native.Puzzle) -> str:
    grid = level.grid("ragen", "joined")
    rows, columns = grid.shape
    side = min(_SQUARE_PIXELS, _MOST_PIXELS // max(rows, columns))
    shapes = "".join(
        f'<g transform="translate({10 * column} {10 * row})">{_SHAPES[cell]}</g>'
        for row, cells in enumerate(grid.tolist())
        for column, cell in enumerate(cells)
        if _SHAPES[cell]
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{side * columns}" '
        f'height="{side * rows}" viewBox="0 0 {10 * columns} {10 * rows}">'
        f"<title>{escape(level.plain)}</title>"
        f'<rect width="100%" height="100%" fill="#f3efe6"/>{shapes}</svg>'
    )

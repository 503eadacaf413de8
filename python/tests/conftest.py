from pathlib import Path

import pytest

import puzzlemill as pm


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def levels():
    return pm.generate("sokoban", count=12, seed=1, width=8, height=8, boxes=2)


@pytest.fixture
def corridor():
    return pm.parse("; A corridor\n######\n#@ $.#\n######")


@pytest.fixture(scope="session")
def hard_level():
    """No search proves its fewest moves in the time of a test."""
    rows = ["#" + " " * 20 + "#"] * 12
    rows[1:6:2] = ["#" + " $" * 9 + "  #"] * 3
    rows[9:] = ["#" + " ." * 9 + "  #"] * 3
    rows[7] = "#@" + " " * 19 + "#"
    return pm.parse("\n".join(["#" * 22, *rows, "#" * 22]))

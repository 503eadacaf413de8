import contextlib
import pickle

import numpy as np
import pytest

import puzzlemill as pm
from puzzlemill import sokoban

ENCODINGS = ["gym", "ragen", "envpool", "jumanji", "puxle", "pcgrl", "reasoning-gym"]


def walled(*row):
    return np.pad(np.array([row]), 1)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_each_encoding_goes_both_ways_and_labels_as_the_solver_does(levels, encoding):
    grids = np.stack([sokoban.to_array(level, encoding) for level in levels])
    assert [sokoban.from_array(grid, encoding).plain for grid in grids] == [
        level.plain for level in levels
    ]
    labels = sokoban.label(grids, encoding)
    assert (labels.distance.dtype, labels.best.dtype) == (np.int32, np.bool_)
    assert labels.distance.tolist() == [it.moves for it in pm.solve_many(levels, "min-moves")]


def test_following_the_best_moves_solves_a_level_in_its_distance(levels):
    for level in levels:
        oracle, answer = sokoban.Oracle(level), ""
        while (labels := oracle.label(level.after(answer))).distance[0] > 0:
            answer += "udlr"[labels.best[0].argmax()]
        assert pm.verify(level, answer).moves == oracle.label(level).distance[0]


def test_solved_dead_and_undecided_states_have_no_best_move(hard_level):
    labels = sokoban.label([walled(5, 1, 3), walled(4, 5, 2), walled(5, 4, 2)])
    assert labels.distance.tolist() == [0, -1, 1]
    assert labels.dead.tolist() == [False, True, False]
    assert labels.best.sum(axis=1).tolist() == [0, 0, 1]
    assert pickle.loads(pickle.dumps(labels)).distance.tolist() == [0, -1, 1]
    for limit in ({"time_limit": "10ms"}, {"memory_limit": "1MiB"}):
        labels = sokoban.label(hard_level, **limit)
        assert (labels.distance[0], labels.best.any()) == (sokoban.UNDECIDED, False)


def test_any_integer_type_and_memory_layout_will_do(levels):
    grids = np.stack([sokoban.to_array(level) for level in levels])
    expected = sokoban.label(grids).distance.tolist()
    for same in (grids.astype(">i8"), grids.tolist(), grids.transpose(0, 2, 1), grids[:, ::-1]):
        assert sokoban.label(same).distance.tolist() == expected
    assert sokoban.label(grids[:0]).best.shape == sokoban.label([]).best.shape == (0, 4)


def test_planes_are_joined():
    level = pm.parse("#####\n#   #\n#+$ #\n#   #\n#####")
    state, fixed = sokoban.to_array(level, "gym"), sokoban.to_array(level, "gym", plane="fixed")
    assert (state[2, 1], fixed[2, 1]) == (5, 2)
    assert sokoban.label([state] * 2, "gym", fixed=fixed).distance.tolist() == [5, 5]
    planes = [sokoban.to_array(level, "jumanji", plane=it) for it in ("variable", "fixed")]
    observation = np.stack(planes, axis=-1)
    assert sokoban.from_array(observation, "jumanji").plain == level.plain
    assert sokoban.label([observation] * 3, "jumanji").distance.tolist() == [5, 5, 5]


@pytest.mark.parametrize("encoding", ["ragen", "reasoning-gym"])
def test_text_is_read_back(levels, encoding):
    text = sokoban.to_text(levels[0], encoding)
    assert pm.parse(text, rules={"symbols": encoding}) == levels[0]


def test_actions_are_those_of_each_environment():
    assert [sokoban.actions("udLR", encoding) for encoding in ENCODINGS] == [
        [1, 2, 3, 4],
        [1, 2, 3, 4],
        [0, 1, 2, 3],
        [0, 2, 3, 1],
        [2, 3, 0, 1],
        [2, 3, 0, 1],
        "UDLR",
    ]
    for answer, encoding, cause in [("ux", "gym", "move 2"), ("u", "atari", "atari")]:
        with pytest.raises(ValueError, match=cause):
            sokoban.actions(answer, encoding)


@pytest.mark.parametrize(
    ("grids", "cause"),
    [
        (walled(5, 4, 2).astype(float), "dtype .* float64"),
        (walled(5, 4, 2).astype(object), "dtype .* object"),
        (np.zeros(9, int), r"shape .* \(9,\)"),
        (np.zeros((1, 0, 3), int), "shape is 0 by 3"),
        (np.zeros((1, 300, 3), int), "shape is 300 by 3"),
        ([walled(5, 4, 2), walled(5, 4, 2, 1)], "one shape"),
        ([walled(5, 4, 2), walled(5, 4, 7)], r"grid 1: 7 at \[1, 3\]"),
        ([walled(5, 4, 2), walled(5, 4, 258)], r"grid 1: 258 at \[1, 3\]"),
        ([walled(5, 4, 2), walled(5, 4, -1)], r"grid 1: -1 at \[1, 3\]"),
        ([walled(5, 4, 2), walled(5, 4, 6)], "grid 1: .*two players"),
        ([["#", "?"]], r"grid 0: '\?' at \[0, 1\]"),
    ],
)
def test_bad_grids_are_named_with_their_cause(grids, cause):
    with pytest.raises(ValueError, match=cause):
        sokoban.label(grids, "ragen")


def test_an_oracle_takes_only_its_own_level(levels):
    oracle = sokoban.Oracle(levels[0])
    assert oracle.complete
    padded = np.pad(sokoban.to_array(levels[0]), ((2, 0), (1, 3)))
    assert oracle.label(padded).distance == oracle.label(levels[0]).distance
    with pytest.raises(ValueError, match=r"grid 1: .*oracle's level"):
        oracle.label(levels[:2])
    with pytest.raises(ValueError, match="not a ring puzzle"):
        sokoban.Oracle(pm.parse("..\n..", "ring"))


@pytest.mark.parametrize("encoding", ENCODINGS[:-1])
def test_damaged_grids_are_labelled_like_their_levels_or_refused_like_them(levels, encoding):
    random, accepted = np.random.default_rng(0), 0
    for level in levels * 20:
        grid = sokoban.to_array(level, encoding)
        grid[tuple(random.integers(0, 8, (2, 2)))] = random.integers(0, 8, 2)
        distance = moves = None
        with contextlib.suppress(ValueError):
            distance = sokoban.label(grid, encoding).distance[0]
        with contextlib.suppress(ValueError):
            result = pm.solve(sokoban.from_array(grid, encoding), "min-moves")
            moves = -1 if result.status == "unsolvable" else result.moves
        assert distance == moves
        accepted += distance is not None
    assert accepted > 0

"""Tables, grades, labels and splits."""

import json
import math
import multiprocessing
import os
import pickle
import threading

import numpy as np
import pandas as pd
import pytest

import puzzlemill as pm

CORRIDOR = ["######", "#@ $.#", "######"]


@pytest.mark.parametrize("shape", [list, pd.DataFrame, lambda rows: dict(pd.DataFrame(rows))])
def test_a_table_may_hold_text_prompts_rows_or_cells(corridor, shape):
    text = "\n".join(CORRIDOR)
    boards = [text, f"Solve this:\n\n{text}\n\nUse LURD.", CORRIDOR, np.array(CORRIDOR)]
    boards.append(np.array([list(row) for row in CORRIDOR]))
    rows = [{"board": it, "meta": {"name": f"n{at}"}} for at, it in enumerate(boards)]
    puzzles = pm.from_table(shape(rows), "board", family="sokoban", title_column="meta.name")
    assert puzzles == [corridor] * 5
    assert (puzzles[3].index, puzzles[3].title) == (4, "n3")


def test_a_bad_row_or_column_of_a_table_is_named():
    rows = [{"board": [[1, 2], [0, 3]]}, {"board": None}, {"id": 3}]
    with pytest.raises(ValueError, match="row 2"):
        pm.from_table(rows, "board", "tiles")
    with pytest.warns(UserWarning, match="row [23]"):
        assert len(pm.from_table(iter(rows), "board", "tiles", skip_invalid=True)) == 1
    with pytest.raises(ValueError, match="there are board, id"):
        pm.from_table(rows, "level")
    with pytest.raises(ValueError, match="chess"):
        pm.from_table(rows, "board", "chess", skip_invalid=True)


def test_a_column_is_named_as_in_the_command(corridor):
    rows = [{"Chat": [{"content": corridor.plain}], "meta": json.dumps({"b": corridor.plain})}]
    for column in ("chat.0.content", "Chat.-1.Content", "meta.b"):
        assert pm.from_table(rows, column) == [corridor]
    with pytest.raises(ValueError, match="no row has the field"):
        pm.from_table(rows, "meta.c")


def test_a_column_of_replies_is_graded_in_one_call(corridor):
    replies = ["<answer>uRR</answer>", np.array(["right"]), math.nan, pd.NA, "infeasible", 3]
    grades = pm.verify_many(
        [corridor] * 6, pd.Series(replies, dtype=object), lenient=True, progress_score=True
    )
    table = pd.DataFrame(grades)
    assert list(table.reason[1:]) == ["unfinished", "empty", "empty", "solvable", "unreadable"]
    assert list(table.progress) == [1, 0.5, 0, 0, 0, 0]
    assert (grades[0].steps, grades[0].wasted, grades[0].first_illegal) == (3, 1, 1)
    assert grades == [pm.verify(corridor, it, True, progress_score=True) for it in replies]
    assert not pm.verify_many(corridor, ["uRR"], lenient=True, max_moves=2)[0]
    assert pm.verify(corridor, "unsolvable").reason == "solvable"
    with pytest.raises(ValueError, match="2 puzzles and 1 replies"):
        pm.verify_many([corridor] * 2, ["rR"])


def test_a_lone_surrogate_is_text_like_any_other(corridor):
    assert pm.verify(corridor, "r\ud83d").reason == "unreadable"
    assert pm.verify(corridor, ["\ud83d"], lenient=True).reason == "unreadable"
    assert pm.verify_many(corridor, ["Easy \ud83d <answer>rR</answer>"], lenient=True)[0]
    text = "; \ud83d\n" + corridor.plain
    assert [pm.parse(text), *pm.from_table({"board": [text]}, "board")] == [corridor] * 2
    assert corridor.draw("\ud83d") == corridor.draw()
    for call in (corridor.after, lambda moves: pm.sokoban.actions(moves, "gym")):
        with pytest.raises(ValueError, match="move 1"):
            call("\ud83d")


def test_puzzles_of_several_families_are_labelled(corridor):
    puzzles = [corridor, pm.parse("1 2\n0 3", "tiles"), pm.parse("#####\n#$@.#\n#####")]
    labels = pm.label(puzzles)
    assert (labels.distance.tolist(), labels.best) == ([2, 1, -1], [["r"], ["R"], []])
    assert pm.label(puzzles, dead_only=True).dead.tolist() == [False, False, True]


def test_limits_bound_the_labels_of_a_hard_level(corridor, hard_level):
    labels = pm.sokoban.label([hard_level, corridor], time_limit=None, total_time_limit=1, jobs=1)
    assert labels.distance[0] == pm.sokoban.UNDECIDED
    labels = pm.sokoban.label([hard_level, corridor], time_limit=math.inf, node_limit=1e2)
    assert labels.distance.tolist() == [pm.sokoban.UNDECIDED, 2]
    labels = pm.sokoban.Oracle(corridor, dead_only=True).label(corridor)
    assert labels.distance.tolist() == [pm.sokoban.ALIVE]


@pytest.mark.parametrize("encoding", ["ragen", "gym", "reasoning-gym"])
def test_a_dataset_is_labelled_as_label_would(levels, encoding):
    rows = pm.sokoban.dataset(levels[:3], encoding, off_path=5, seed=1)
    fewest = pm.label(levels[:3]).distance
    assert np.bincount(rows["level"]).tolist() == (fewest + 1 + 5).tolist()
    labels = pm.sokoban.label(rows["grid"], encoding)
    assert (labels.distance == rows["distance"]).all() and (labels.best == rows["best"]).all()
    again, other = (pm.sokoban.dataset(levels[:3], encoding, off_path=5, seed=n) for n in (1, 2))
    assert (again["grid"] == rows["grid"]).all() and (other["grid"] != rows["grid"]).any()


def test_a_split_keeps_the_states_of_a_level_together(levels):
    moved = [level.after(pm.solve(level).answer[:2]) for level in levels]
    train, test = pm.split(levels + moved, [0.75, 0.25], seed=np.int64(3))
    assert (len(train), len(test)) == (18, 6)
    assert [it.index for it in test[:3]] == [it.index for it in test[3:]]


def test_run_rate_and_select_take_lists(levels, tmp_path):
    assert [it.difficulty for it in pm.rate(levels)] == [it.difficulty for it in levels]
    assert pm.select(levels * 2, distinct=True, limit=math.inf) == levels
    assert pm.select([]) == pm.rate([]) == []
    mixed = [*levels[:3], *pm.generate("maze", 2)]
    run = pm.run(mixed, out=tmp_path / "run", time_limit=math.inf)
    assert {it.fingerprint for it in run.results()} == {it.fingerprint for it in mixed}
    assert pm.run(mixed, out=run, time_limit=math.inf, resume=True).solved == 5
    assert pm.select(levels, results=run, status="solved") == levels[:3]
    with pytest.raises(ValueError, match="other puzzles"):
        pm.run(levels, out=run, resume=True)


def test_numbers_come_in_any_type_and_errors_name_arguments(corridor, levels):
    result = pm.solve(
        corridor,
        node_limit=1e6,
        memory_limit=np.float64(1e9),
        time_limit=np.timedelta64(10, "s"),
        seed=np.uint8(1),
        threads=np.float32(1),
    )
    assert result.status == "solved"
    assert len(pm.generate(count=2e0, boxes=np.int64(1), max_difficulty=math.inf)) == 2
    for call, words in [
        (lambda: pm.solve(corridor, node_limit=1.5), "`node_limit`"),
        (lambda: pm.label(corridor, total_time_limit=-1), "`total_time_limit`"),
        (lambda: pm.verify(corridor, "", max_moves=-1), "`max_moves`"),
        (lambda: pm.generate(min_pushes=0), "min_pushes"),
        (lambda: pm.select(levels, reverse=True), "`reverse` needs `sort`"),
    ]:
        with pytest.raises(ValueError, match=words) as raised:
            call()
        assert "--" not in str(raised.value)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system does not fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_an_oracle_that_another_thread_is_using_works_in_a_forked_child(hard_level):
    oracle = pm.sokoban.Oracle(hard_level, time_limit=None)
    is_busy, may_end = threading.Event(), threading.Event()

    def watch(done, total):
        is_busy.set()
        if may_end.is_set():
            raise TimeoutError

    def occupy():
        with pytest.raises(TimeoutError):
            oracle.label(hard_level, progress=watch)

    thread = threading.Thread(target=occupy)
    thread.start()
    is_busy.wait()
    child = multiprocessing.get_context("fork").Process(target=lambda: oracle.complete)
    child.start()
    child.join(60)
    may_end.set()
    thread.join()
    child.kill()
    assert child.exitcode == 0


def test_a_pickled_puzzle_keeps_its_solutions_and_known_answers(corridor, tmp_path):
    (tmp_path / "a.sok").write_text(corridor.plain + "\nSolution\nrlrR\n")
    (tmp_path / "expected.csv").write_text("file,index,min_moves\na.sok,1,2\n")
    (level,) = pickle.loads(pickle.dumps(pm.load(tmp_path / "a.sok")))
    assert (pm.verify(level, "rlrR").gap, pm.optimize(level).start_moves) == (2, 4)
    # As the first release pickled it.
    stored = ("sokoban", "xsb", corridor.plain, ("a.sok", 7, "Title"), ["rR"])
    level = pm._puzzle._unpickle(*stored)
    assert (level, level.index, level.solutions) == (corridor, 7, ["rR"])

import pickle
import subprocess
import sys
from xml.etree import ElementTree

import pandas as pd
import pytest

import puzzlemill as pm


def test_every_puzzle_of_every_family_pickles_and_draws_itself(repository):
    puzzles = pm.load(repository / "corpora")
    assert {puzzle.family for puzzle in puzzles} == set(pm.families())
    for puzzle in puzzles:
        copy = pickle.loads(pickle.dumps(puzzle))
        assert (copy, repr(copy), copy.solutions) == (puzzle, repr(puzzle), puzzle.solutions)
        assert ElementTree.fromstring(puzzle._repr_html_()).tag == "div"


def test_a_pickle_keeps_the_rule_by_which_a_finished_state_is_solved():
    text = "#####\n#@* #\n#####"
    finished = pm.sokoban.from_array(pm.sokoban.to_array(pm.parse(text)))
    for level in (finished, pm.parse(text, rules={"must-push": False})):
        result = pm.solve(pickle.loads(pickle.dumps(level)))
        assert (result.status, result.moves, result.answer) == ("solved", 0, "")
    assert pm.solve(pickle.loads(pickle.dumps(pm.parse(text)))).status == "unsolvable"


def test_a_title_stays_text_in_a_notebook():
    html = pm.parse("; <b>bold</b>\n#####\n#@$.#\n#####")._repr_html_()
    assert "&lt;b&gt;bold" in html
    assert "<svg" in html


def test_an_invalid_level_is_named_and_may_be_skipped(tmp_path):
    path = tmp_path / "levels.xsb"
    path.write_text("#####\n#@$.#\n#####\n\n######\n#@$.@#\n######\n")
    with pytest.raises(ValueError, match=r"levels\.xsb.*6.*player"):
        pm.load(path)
    with pytest.warns(UserWarning, match="player"):
        assert [level.index for level in pm.load(path, skip_invalid=True)] == [1]
    with pytest.raises(FileNotFoundError):
        pm.load(tmp_path / "missing.xsb")
    with pytest.raises(ValueError, match="empty"):
        pm.load([])


def test_generate_makes_what_the_command_prints(levels):
    flags = ["--count=12", "--seed=1", "--width=8", "--height=8", "--boxes=2"]
    command = [sys.executable, "-m", "puzzlemill", "generate", "sokoban", *flags]
    assert pm.parse_all(subprocess.check_output(command, text=True)) == levels
    seen = []
    pm.generate("tiles", count=3, progress=lambda *counts: seen.append(counts))
    assert seen[-1] == (3, 3)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"family": "chess"}, "chess"),
        ({"crates": 3}, "crates"),
        ({"boxes": "many"}, "many"),
        ({"count": -1}, "count"),
        ({"rules": {"gravity": "sideways"}}, "sideways"),
    ],
)
def test_a_wrong_option_of_a_generator_is_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        pm.generate(**options)


def test_a_selection_can_keep_only_the_best_solutions(tmp_path):
    path = tmp_path / "levels.sok"
    path.write_text("######\n# @$.#\n######\n\nSolution (slow)\nlrR\n\nSolution (quick)\nR\n")
    for source in (path, pm.load(path)):
        assert "slow" in pm.select(source, format="sok")
        best = pm.select(source, format="sok", best=True)
        assert "quick" in best
        assert "slow" not in best
    with pytest.raises(ValueError, match="`best` needs `format`"):
        pm.select(path, best=True)


def test_a_selection_is_written_with_its_credits(tmp_path):
    path = tmp_path / "levels.sok"
    path.write_text("#####\n#@$.#\n#####\nTitle: One\nAuthor: Its author\n")
    for source in (path, pm.load(path)):
        assert "Author: Its author" in pm.select(source, format="sok")
        assert "<Level " in pm.select(source, format="slc")
        assert pm.select(source, format="plain") == "#####\n#@$.#\n#####\nTitle: One\n\n"
    with pytest.raises(ValueError, match="only Sokoban levels"):
        pm.select(pm.generate("maze", 1), format="sok")
    with pytest.raises(ValueError, match="the formats are plain, sok, slc"):
        pm.select(path, format="xml")


def test_a_corpus_is_rated_and_selected(levels, tmp_path):
    mirrored = pm.sokoban.from_array(pm.sokoban.to_array(levels[0])[:, ::-1])
    assert (mirrored.shape, mirrored.difficulty) == (levels[0].shape, levels[0].difficulty)
    path = tmp_path / "levels.xsb"
    path.write_text("\n".join(level.plain for level in [*levels, levels[0]]))
    ratings = pd.DataFrame(pm.rate(path))
    assert ratings["difficulty"].tolist() == [it.difficulty for it in [*levels, levels[0]]]
    assert pm.select(path, distinct=True) == levels
    hardest = pm.select(path, sort="difficulty", reverse=True, limit=1)
    assert hardest[0].difficulty == ratings["difficulty"].max()

    run = pm.run(path, goal="min-moves", out=tmp_path / "run")
    most = max(result.moves for result in run.results())
    longest = pm.select(path, results=run.out, status="solved", min={"moves": most})
    assert {pm.solve(level, "min-moves").moves for level in longest} == {most}

import doctest
import re

import puzzlemill as pm


def test_the_examples_of_the_manual_give_what_it_shows(repository, tmp_path, monkeypatch):
    (tmp_path / "corpora").symlink_to(repository / "corpora")
    monkeypatch.chdir(tmp_path)
    page = repository / "docs/python.md"
    text = re.sub(r"^```.*$", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE)
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert (failed, attempted > 20) == (0, True)


def test_the_example_of_the_package_gives_what_it_shows():
    assert doctest.testmod(pm) == (0, 3)

"""Which files a batch takes, and what it calls them."""

import os

import pytest

from ernie_layout.pipeline.batch import InputError
from ernie_layout.pipeline.batch.inputs import discover


@pytest.fixture
def tree(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(*names):
        for name in names:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(name)

    return make


def names(*arguments, output=None):
    return [item.name for item in discover(arguments, output)[0]]


def test_a_folder_is_searched_for_documents_and_the_rest_is_counted(tree):
    tree("in/A.PDF", "in/sub/b c.Tiff", "in/._A.PDF", "in/.hidden.pdf", "in/.git/c.pdf", "in/notes.txt")
    items, passed_over = discover("in")
    assert [item.name for item in items] == ["A.PDF", "sub/b c.Tiff"]
    assert len(passed_over) == 3


def test_ocr_results_are_input_but_other_json_is_not(tree, tmp_path):
    tree("in/labels.json", "in/scan.hocr")
    (tmp_path / "in/words.json").write_text('{"words": ["a"], "boxes": [[0, 0, 1, 1]]}')
    assert names("in") == ["scan.hocr", "words.json"]


def test_a_file_that_is_named_is_taken_whatever_its_name(tree):
    tree("in/.hidden.pdf", "in/download")
    assert names("in/.hidden.pdf", "in/download") == [".hidden.pdf", "download"]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["a/x.pdf", "b/x.pdf"], ["a/x.pdf", "b/x.pdf"]),
        (["a", "b"], ["a/x.pdf", "a/y.pdf", "b/x.pdf"]),
        (["b", "c"], ["b/x.pdf", "c/X.pdf"]),
        (["a/y.pdf", "b"], ["x.pdf", "y.pdf"]),
        (["a/x.pdf", "a", "./a/"], ["x.pdf", "y.pdf"]),
        (["a/x.pdf", "b/x.pdf", "d"], ["a/x.pdf", "b/x.pdf", "d/a/x.pdf"]),
    ],
)
def test_equal_names_are_told_apart_whatever_the_order_of_arguments(tree, arguments, expected):
    tree("a/x.pdf", "a/y.pdf", "b/x.pdf", "c/X.pdf", "d/a/x.pdf")
    assert names(*arguments) == names(*reversed(arguments)) == expected


def test_links_are_followed_once_and_loops_end(tree):
    tree("in/sub/a.pdf", "elsewhere/b.pdf", "sibling/c.pdf")
    os.symlink("..", "in/sub/up")
    os.symlink("..", "in/above")
    os.symlink("../elsewhere", "in/linked")
    os.symlink(".", "elsewhere/again")
    assert names("in") == ["linked/b.pdf", "sub/a.pdf"]


def test_what_cannot_be_opened_is_listed_with_its_cause(tree):
    tree("in/a.pdf")
    os.symlink("nowhere", "in/broken.pdf")
    os.symlink("self.pdf", "in/self.pdf")
    os.mkfifo("in/pipe.pdf")
    problems = {item.name: item.problem for item in discover("in")[0]}
    assert problems["a.pdf"] is None
    assert "broken link" in problems["broken.pdf"]
    assert "broken link" in problems["self.pdf"]
    assert problems["pipe.pdf"] == "not a regular file"


def test_an_output_folder_inside_the_input_is_not_input(tree):
    tree("in/a.pdf", "in/out/picture.png")
    assert names("in", output="in/out") == ["a.pdf"]
    assert names("in", output="in") == ["a.pdf", "out/picture.png"]


def test_no_input_is_an_error_that_names_the_place(tree):
    tree("in/notes.txt")
    with pytest.raises(InputError, match="no PDF, image or office file in in"):
        discover("in")
    with pytest.raises(InputError, match="typo: no such file"):
        discover(["in", "typo"])

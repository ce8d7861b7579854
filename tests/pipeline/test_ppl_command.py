import json
import shutil
import sys

import pytest
from click.testing import CliRunner

from ernie_layout.pipeline.cli import main


def ppl(*arguments):
    return CliRunner().invoke(main, ["ppl", *map(str, arguments), "--workers", "1"], catch_exceptions=False)


def read(folder):
    return json.loads((folder / "ppl.json").read_bytes())


def write_note(path, text="one two three four"):
    path.write_text(json.dumps({"words": [text], "boxes": [[10, 10, 200, 20]], "width": 300, "height": 400}))


def test_parser_beats_the_baselines_on_a_table_and_a_bad_file_is_reported(examples, tmp_path):
    (tmp_path / "in" / "sub").mkdir(parents=True)
    shutil.copy(examples / "table.pdf", tmp_path / "in" / "sub")
    (tmp_path / "in" / "bad.pdf").write_text("no PDF")
    run = ppl(tmp_path / "in", "-o", tmp_path / "out", "--order", "parser,random")
    result = read(tmp_path / "out")
    assert run.exit_code == 1
    assert [item["file"] for item in result["skipped"]] == ["bad.pdf"]
    assert [(row["file"], row["page"]) for row in result["pages"]] == [("sub/table.pdf", 1)]
    parser, raster, random = (result["orders"][name] for name in ("parser", "raster", "random"))
    assert parser["tokens"] == raster["tokens"] == random["tokens"]
    assert parser["perplexity"] < 0.9 * raster["perplexity"] < random["perplexity"]
    assert (parser["better"], random["worse"]) == (1, 1)
    assert f"{parser['perplexity']:.2f}" in run.stdout


def test_a_page_on_which_an_ordering_fails_counts_for_none(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "four_only.py").write_text("def backwards(words, boxes): return [3, 2, 1, 0]")
    write_note(tmp_path / "a.json")
    write_note(tmp_path / "b.json", "only two")
    run = ppl("a.json", "b.json", "-o", "out", "--order", "four_only:backwards", "--baseline", "drawing")
    result = read(tmp_path / "out")
    assert run.exit_code == 1
    assert "b.json, page 1: four_only:backwards must return" in run.stderr
    assert {name: total["pages"] for name, total in result["orders"].items()} == {
        "four_only:backwards": 1,
        "drawing": 1,
    }
    assert result["orders"]["four_only:backwards"]["ratio"] > 1


def test_blank_pages_are_no_failure(tmp_path):
    write_note(tmp_path / "blank.json", "")
    run = ppl(tmp_path / "blank.json", "-o", tmp_path / "out")
    assert (run.exit_code, read(tmp_path / "out")["pages"]) == (0, [])
    assert "No page was scored" in run.stdout


@pytest.mark.parametrize(
    ("option", "status", "message"),
    [("--order=zigzag", 2, "module:function"), ("--lm={}", 1, "cannot load the language model")],
)
def test_wrong_options_get_one_line(examples, tmp_path, option, status, message):
    run = ppl(examples / "table.pdf", "-o", tmp_path / "out", option.format(tmp_path))
    assert run.exit_code == status
    assert message in run.stderr

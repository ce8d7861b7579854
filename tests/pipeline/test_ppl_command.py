import json
import shutil
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from ernie_layout.parser import parse
from ernie_layout.parser.document import FURNITURE
from ernie_layout.pipeline.cli import main

pytestmark = pytest.mark.slow

TINY_MODEL = Path(__file__).parents[1] / "released" / "samples" / "language-model"


def ppl(*arguments, lm=("--lm", TINY_MODEL)):
    return CliRunner().invoke(main, ["ppl", *map(str, lm + arguments), "--workers", "1"], catch_exceptions=False)


def read(folder):
    return json.loads((folder / "ppl.json").read_bytes())


def write_note(path, text="one two three four"):
    path.write_text(json.dumps({"words": [text], "boxes": [[10, 10, 200, 20]], "width": 300, "height": 400}))


def test_parser_beats_the_baselines_on_a_table_and_a_bad_file_is_reported(examples, tmp_path):
    (tmp_path / "in" / "sub").mkdir(parents=True)
    shutil.copy(examples / "table.pdf", tmp_path / "in" / "sub")
    (tmp_path / "in" / "bad.pdf").write_text("no PDF")
    run = ppl(tmp_path / "in", "-o", tmp_path / "out", "--order", "parser,random", lm=())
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
    run = ppl("a.json", "b.json", "-o", "out", "--order", "four_only:backwards", "--baseline", "file")
    result = read(tmp_path / "out")
    assert run.exit_code == 1
    assert "b.json, page 1: four_only:backwards must return" in run.stderr
    assert {name: total["pages"] for name, total in result["orders"].items()} == {
        "four_only:backwards": 1,
        "file": 1,
    }
    assert result["orders"]["four_only:backwards"]["ratio"] != 1


def test_texts_are_scored_on_the_words_that_all_share(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "whole/a.md": "**Total** due: [9.00](https://example.org) by Acme Tools, really",
        "whole/b.json.txt": "paid",
        "whole/c.md": "one two three four",
        "short/a.txt": "Acme Tools Total",
        "short/b.txt": "",
    }
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    for name, text in {"a": "Total due: 9.00 – by Acme Tools", "b": "paid", "c": "one two three four"}.items():
        write_note(Path(f"{name}.json"), text)
    write_note(Path("d.json"), "Acme Tools Total")
    texts = ["--text", "whole=whole", "--text", "short=short"]
    run = ppl("a.json", "b.json", "c.json", "-o", "out", *texts, "--order", "file,file", "--baseline", "parser")
    result = read(Path("out"))
    assert list(result["orders"]) == ["file", "whole", "short", "parser"]
    assert result["texts"] == {
        "whole": {"words": 11, "dropped": 0, "dropped_furniture": 0, "added": 1},
        "short": {"words": 11, "dropped": 8, "dropped_furniture": 0, "added": 0},
    }
    [row] = result["pages"]
    assert (row["words"], row["dropped"]) == (3, {"whole": 0, "short": 3})
    assert row["orders"]["whole"] == row["orders"]["parser"] != row["orders"]["short"]
    assert [item["file"] for item in result["skipped"]] == ["c.json", "b.json"]
    assert run.exit_code == 1 and "no text from short: short has none of c.json.md" in run.stderr
    assert "short dropped 8 of 11 words" in run.stdout and "short is not ranked" in run.stdout

    [earlier] = Path("out/ppl-pages").iterdir()
    ppl("d.json", "-o", "out")
    assert read(Path("out"))["pages"][0]["orders"]["parser"] == row["orders"]["short"]
    assert not earlier.exists()


def test_a_text_of_the_whole_file_serves_for_some_of_its_pages(examples, tmp_path):
    document = parse(examples / "article.pdf")
    (tmp_path / "article.txt").write_text(document.to_text(), "utf-8")
    ppl(examples / "article.pdf", "-o", tmp_path / "out", "--text", f"own={tmp_path}", "--pages", "2")
    result = read(tmp_path / "out")
    furniture = sum(len(block.words) for block in document.pages[1].blocks if block.role in FURNITURE)
    assert [row["page"] for row in result["pages"]] == [2]
    assert [result["texts"]["own"][key] for key in ("dropped", "dropped_furniture", "added")] == [furniture] * 2 + [0]
    assert result["orders"]["own"] == result["orders"]["parser"]


def test_blank_pages_are_no_failure(tmp_path):
    write_note(tmp_path / "blank.json", "")
    run = ppl(tmp_path / "blank.json", "-o", tmp_path / "out")
    assert (run.exit_code, read(tmp_path / "out")["pages"]) == (0, [])
    assert "No page was scored" in run.stdout


@pytest.mark.parametrize(
    ("option", "status", "message"),
    [
        ("--order=zigzag", 2, "module:function"),
        ("--lm={}", 1, "cannot load the language model"),
        ("--text={}", 2, "is not NAME=DIR"),
        ("--text=file={}", 2, "already called 'file'"),
        ("--text=tool={}/absent", 2, "absent is not a folder"),
    ],
)
def test_wrong_options_get_one_line(examples, tmp_path, option, status, message):
    run = ppl(examples / "table.pdf", "-o", tmp_path / "out", option.format(tmp_path))
    assert run.exit_code == status
    assert message in run.stderr

"""The command by which a change to the parser is reviewed."""

import json

import changes
from page_tools import Pdf, paragraph


def test_it_shows_the_page_that_changed_and_fails_when_a_score_drops(tmp_path, capsys):
    def run(action, *texts):
        pdf = Pdf()
        pdf.prose(100, 100, texts, 400)
        (folder / "a.pdf").write_bytes(pdf.bytes())
        return changes.main([action, str(folder.parent), str(tmp_path / "store"), "--sets", "own", "--workers", "1"])

    (folder := tmp_path / "data" / "own").mkdir(parents=True)
    (folder / "a.truth.json").write_text(json.dumps({"paragraphs": [paragraph(0), paragraph(1)], "headings": []}))
    assert run("pin", paragraph(0), paragraph(1)) == run("compare", paragraph(0), paragraph(1)) == 0
    assert "0 pages changed" in capsys.readouterr().out
    assert run("compare", paragraph(0)) == 1
    shown = capsys.readouterr().out
    assert "own/a.pdf, page 1" in shown and f"-text: {paragraph(1)[:40]}" in shown and "DROPPED" in shown

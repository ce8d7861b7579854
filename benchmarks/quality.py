"""The parser's scores on each data set, with the third that is held out shown apart."""

import json
from collections.abc import Iterable
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from score import Scores, f1, score_folder
from score_order import Orderer, score_forms

from ernie_layout.parser import parse

SETS = ("wide", "articles", "more/articles", "layouts", "more/layouts", "tables", "more/olmocr")


def held_out(names: Iterable[str]) -> list[str]:
    """Every third, by name. docs/benchmarks.md says which scores are from unseen files."""
    return sorted(names)[2::3]


def held_out_of_wide(data: Path) -> list[str]:
    """The files of every third producing program. No benchmark shows their text."""
    sources = [source for source in json.loads((data / "sources.json").read_bytes()) if source["set"] == "wide"]
    producers = held_out({source["producer"] for source in sources})
    return [source["name"] for source in sources if source["producer"] in producers]


def write_markdown(pdfs: Path, output: Path, ocr: str = "off") -> None:
    output.mkdir(parents=True, exist_ok=True)
    for pdf in sorted(pdfs.glob("*.pdf")):
        (output / f"{pdf.name}.md").write_text(parse(pdf, ocr=ocr).to_markdown(), encoding="utf-8")


def scores_by_part(truth: Path, markdown: Path) -> dict[str, Scores]:
    files = score_folder(truth, markdown)
    whole = files.pop("mean")
    held = held_out_of_wide(truth.parent) if truth.name == "wide" else held_out(files)
    return {
        "all": whole,
        "development": mean_scores([scores for name, scores in files.items() if name not in held]),
        "held out": mean_scores([files[name] for name in held]),
    }


def mean_scores(files: list[Scores]) -> Scores:
    metrics = dict.fromkeys(metric for scores in files for metric in scores)
    means = {metric: mean(scores[metric] for scores in files if metric in scores) for metric in metrics}
    return means | {"f1": f1(means["precision"], means["recall"])} if "recall" in means else means


def form_scores_by_part(folder: Path, orderer: Orderer) -> dict[str, Scores]:
    names = [path.name for path in sorted(folder.glob("*.json")) if b'"ro_linkings"' in path.read_bytes()]
    held = held_out(names)
    scores = {"all": score_forms(folder, orderer)}
    for part, chosen in {"development": [name for name in names if name not in held], "held out": held}.items():
        with TemporaryDirectory() as scratch:
            for name in chosen:
                Path(scratch, name).symlink_to((folder / name).resolve())
            scores[part] = score_forms(Path(scratch), orderer)
    return scores

"""The largest difference between our hidden states and those of the models that we load.

python benchmarks/model_agreement.py $ERNIE_LAYOUT_DATA
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel

from ernie_layout.model import ErnieLayoutModel, ErnieLayoutProcessor
from ernie_layout.model.hub import hub_options
from ernie_layout.parser import parse

ENCODERS = ("microsoft/layoutlm-base-uncased", "FacebookAI/roberta-base", "google-bert/bert-base-uncased")


def warm_start(name: str, article: Path) -> float:
    """On the first window of an article's second page."""
    (page,) = parse(article, pages=[2]).pages
    processor, words = ErnieLayoutProcessor.from_pretrained(name), page.words
    windows = processor.windows([word.text for word in words], [page.model_box(word.box) for word in words])
    inputs, source = processor.collate(windows[:1]), AutoModel.from_pretrained(name, **hub_options(name))
    boxes = {"bbox": inputs["bbox"]} if source.config.model_type == "layoutlm" else {}
    ours = ErnieLayoutModel.from_encoder(name, visual=None)(**inputs).last_hidden_state
    return (ours - source(inputs["input_ids"], **boxes).last_hidden_state).abs().max().item()


def released(folder: Path) -> dict[str, float]:
    reference = {name: torch.from_numpy(array) for name, array in np.load(folder / "reference.npz").items()}
    model, inputs = ErnieLayoutModel.from_pretrained(folder), (reference["ids"], reference["bbox"], reference["mask"])
    seen, blind = model(*inputs, reference["image"].float()), model(*inputs)
    differences = {
        "with an image": seen.last_hidden_state - reference["seq"],
        "pooled": seen.pooler_output - reference["pooled"],
        "without an image": blind.last_hidden_state - reference["seq_noimg"],
    }
    return {f"PaddleNLP, {name}": values.abs().max().item() for name, values in differences.items()}


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    rows = {name: warm_start(name, min((data / "articles").glob("*.pdf"))) for name in ENCODERS}
    print("| Compared with | Largest difference |\n|---|---|")
    for name, difference in (rows | released(data / "checkpoint")).items():
        print(f"| {name} | {difference:.1e} |")


if __name__ == "__main__":
    main()

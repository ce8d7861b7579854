"""Chunks: how their sizes keep to a budget, and how often the best three hold the answer to a question.

python benchmarks/retrieval.py sizes DATA
python benchmarks/retrieval.py answers DATA OUT --python peers/bin/python    OUT keeps pymupdf4llm's Markdown
"""

import argparse
import os
import random
import re
import subprocess
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from huggingface_hub import hf_hub_download
from score import letters
from tokenizers import Tokenizer

from ernie_layout.parser import parse
from ernie_layout.parser.interop import chunks
from ernie_layout.pipeline.tasks.datasets import kleister
from ernie_layout.pipeline.tasks.values import agree, find_values, interpret

MODEL = "Xenova/all-MiniLM-L6-v2"  # sentence-transformers/all-MiniLM-L6-v2 in ONNX
TOKENS = 256  # the most that it reads, with its two special tokens
TOP = 3
QUESTIONS = {
    "effective_date": "What is the effective date of the agreement?",
    "jurisdiction": "Which state's laws govern the agreement?",
    "party": "Who are the parties to the agreement?",
    "term": "How long is the term of the agreement?",
}


def load_tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def load_embedder(tokenizer: Tokenizer) -> Callable[[str], np.ndarray]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"), options)

    def embed(text: str) -> np.ndarray:
        ids = np.array([tokenizer.encode(text).ids[:TOKENS]])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector = session.run(None, inputs)[0][0].mean(axis=0)
        return vector / np.linalg.norm(vector)

    return embed


def windows(text: str, tokenizer: Tokenizer) -> list[str]:
    """As many whole words as the budget holds, again and again."""
    found: list[list[str]] = [[]]
    room = TOKENS - 2
    for word in re.findall(r"\S+\s*", text):
        if (count := len(tokenizer.encode(word, add_special_tokens=False))) > room:
            found.append([])
            room = TOKENS - 2
        found[-1].append(word)
        room -= count
    return ["".join(words) for words in found if words]


def holds(text: str, answer: str) -> bool:
    """Dates and durations count in any spelling, and names whatever their case, spaces and punctuation."""
    kind, readings = interpret(answer)
    if kind == "text":
        return letters(answer) in letters(text)
    bare = " ".join(re.sub(r"[*_\\]|</?\w+>", "", text).split())
    return any(agree(readings, value.readings) for value in find_values(bare, kind))


def peer_markdown(pdfs: list[Path], output: Path, python: str) -> list[str]:
    if missing := [pdf for pdf in pdfs if not (output / f"{pdf.stem}.md").exists()]:
        with TemporaryDirectory() as scratch:
            for pdf in missing:
                Path(scratch, pdf.name).symlink_to(pdf.resolve())
            subprocess.run([python, Path(__file__).with_name("peers.py"), "pymupdf4llm", scratch, output], check=True)
    return [(output / f"{pdf.stem}.md").read_text("utf-8") for pdf in pdfs]


def report_answers(data: Path, output: Path, python: str, count: int) -> None:
    from llama_index.core.node_parser import SentenceSplitter

    contracts = kleister.read(data / "kleister-nda", "test")
    random.Random(0).shuffle(contracts)
    contracts, tokenizer = contracts[:count], load_tokenizer()
    embed, pdfs = load_embedder(tokenizer), [contract.file for contract in contracts]
    theirs = peer_markdown(pdfs, output / "pymupdf4llm", python)
    splitter = SentenceSplitter(
        chunk_size=TOKENS - 2,
        chunk_overlap=0,
        paragraph_separator="\n\n",
        tokenizer=lambda text: tokenizer.encode(text, add_special_tokens=False).ids,
    )
    budget = {"max_tokens": TOKENS, "tokenizer": lambda text: len(tokenizer.encode(text))}
    cuts = {
        "ernie-layout": [[chunk.text for chunk in chunks(parse(pdf, ocr="off"), **budget)] for pdf in pdfs],
        "pymupdf4llm, equal windows": [windows(text, tokenizer) for text in theirs],
        "pymupdf4llm, SentenceSplitter": [splitter.split_text(text) for text in theirs],
    }
    questions = np.array([embed(question) for question in QUESTIONS.values()])
    asked = np.array([[bool(contract.fields.get(field)) for field in QUESTIONS] for contract in contracts])
    samples = np.random.default_rng(0).integers(len(contracts), size=(10_000, len(contracts)))
    print(f"{len(contracts)} contracts, with {asked.sum(0).tolist()} answers\n")
    print(f"| Chunks | Mean tokens | {' | '.join(QUESTIONS)} | All | Ours less this, 95% interval |\n|---|{'--:|' * 7}")
    ours = None
    for name, documents in cuts.items():
        hits = np.zeros(asked.shape, bool)
        for n, (contract, texts) in enumerate(zip(contracts, documents, strict=True)):
            scores = questions @ np.reshape([embed(text) for text in texts], (len(texts), questions.shape[1])).T
            for m, field in enumerate(QUESTIONS):
                best = [texts[place] for place in np.argsort(-scores[m])[:TOP]]
                hits[n, m] = asked[n, m] and all(any(holds(t, own) for t in best) for own in contract.fields[field])
        ours = hits if ours is None else ours
        gaps = (ours.sum(1) - hits.sum(1))[samples].sum(1) / asked.sum(1)[samples].sum(1)
        interval = "" if hits is ours else "{:+.3f} to {:+.3f}".format(*np.percentile(gaps, [2.5, 97.5]))
        size = np.mean([len(tokenizer.encode(text)) for texts in documents for text in texts])
        shares = " | ".join(f"{share:.3f}" for share in [*hits.sum(0) / asked.sum(0), hits.sum() / asked.sum()])
        print(f"| {name} | {size:.0f} | {shares} | {interval} |", flush=True)


def report_sizes(data: Path) -> None:
    documents, tokenizer = [parse(pdf, ocr="off") for pdf in sorted((data / "wide").glob("*.pdf"))], load_tokenizer()

    def tokens(text: str) -> int:
        return len(tokenizer.encode(text))

    print("| Budget | Chunks | Under a tenth of it | Over it |\n|---|--:|--:|--:|")
    for name, count, most, options in [
        ("1,500 characters", len, 1500, {}),
        ("500 characters", len, 500, {}),
        (f"{TOKENS} tokens", tokens, TOKENS, {}),
        ("512 tokens, Markdown, overlap of 64", tokens, 512, {"markdown": True, "overlap": 64}),
    ]:
        budget = {"max_chars": most} if count is len else {"max_tokens": most, "tokenizer": count}
        sizes = np.array([count(chunk.text) for own in documents for chunk in chunks(own, **budget, **options)])
        print(f"| {name} | {len(sizes):,} | {(sizes < most / 10).mean():.1%} | {(sizes > most).sum()} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=("sizes", "answers"))
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path, nargs="?")
    parser.add_argument("--python", default="python", help="an interpreter that has pymupdf4llm")
    parser.add_argument("--contracts", type=int, default=40, help="how many of the 83 in dev-0, in a seeded order")
    arguments = parser.parse_args()
    if arguments.action == "sizes":
        report_sizes(arguments.data)
    elif arguments.output is None:
        parser.error("answers needs OUT")
    else:
        report_answers(arguments.data, arguments.output, arguments.python, arguments.contracts)


if __name__ == "__main__":
    main()

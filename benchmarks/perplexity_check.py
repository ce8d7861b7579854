"""Does perplexity rank orderings as people do? ROOR's forms come with links that say which line is read next."""

import argparse
import json
import math
import random
from collections.abc import Iterator
from itertools import combinations, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ernie_layout.parser import reading_order
from ernie_layout.pipeline.perplexity.cache import ScoreCache
from ernie_layout.pipeline.perplexity.orderings import BASELINES
from ernie_layout.pipeline.perplexity.scoring import Scorer

ORDERINGS = {"parser": reading_order, **{name: BASELINES[name] for name in ("raster", "xycut", "random")}}
#: Bands of the ratio between two orderings' perplexities on one form.
GAPS = ((1, 1.05), (1.05, 1.2), (1.2, math.inf))


class Result(NamedTuple):
    #: The share of the form's links whose two segments follow each other directly.
    links: float
    #: Mean surprise of a token, in nats.
    loss: float
    tokens: int


def human_order(form: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Segments in an order that obeys the links: follow one where possible, else go to the topmost free segment."""
    unread = {segment["id"]: segment for segment in form["document"]}
    last = None
    while unread:
        waiting = {b for a, b in form["ro_linkings"] if a in unread}
        free = [number for number in unread if number not in waiting] or list(unread)
        linked = [number for number in free if [last, number] in form["ro_linkings"]]
        last = min(linked or free, key=lambda number: (unread[number]["box"][1], unread[number]["box"][0]))
        yield unread.pop(last)


def score_form(form: dict[str, Any], scorer: Scorer) -> dict[str, Result]:
    segments = {segment["id"]: segment["words"] for segment in form["document"]}
    words = [word for segment in segments.values() for word in segment]
    random.Random(0).shuffle(words)
    texts, boxes = [word["text"] for word in words], [word["box"] for word in words]
    orders = {"human": [word for segment in human_order(form) for word in segment["words"]]}
    orders |= {name: [words[i] for i in ordering(texts, boxes)] for name, ordering in ORDERINGS.items()}
    results = {}
    for name, order in orders.items():
        follows = set(pairwise(word["id"] for word in order))
        links = np.mean([(segments[a][-1]["id"], segments[b][0]["id"]) in follows for a, b in form["ro_linkings"]])
        surprises = [token.surprise for token in scorer([word["text"] for word in order if word["text"].strip()])]
        results[name] = Result(float(links), float(np.mean(surprises)), len(surprises))
    return results


def print_totals(forms: list[dict[str, Result]]) -> None:
    print("| Order | Links kept | Perplexity | Forms where it beats the human order |\n|---|---|---|---|")
    for name in forms[0]:
        links, losses, tokens = np.array([form[name] for form in forms]).T
        beats = np.mean([form[name].loss < form["human"].loss for form in forms])
        print(f"| {name} | {links.mean():.3f} | {math.exp(np.average(losses, weights=tokens)):.1f} | {beats:.0%} |")


def print_agreement(forms: list[dict[str, Result]]) -> None:
    """Over pairs of orders of one form, without the random one, which is too easy."""
    pairs = [
        (math.exp(abs(a.loss - b.loss)), (a.loss < b.loss) == (a.links > b.links))
        for form in forms
        for a, b in combinations([result for name, result in form.items() if name != "random"], 2)
        if a.links != b.links
    ]
    print("\n| Ratio of the two perplexities | Pairs | The lower one keeps more links |\n|---|---|---|")
    for low, high in (*GAPS, (1, math.inf)):
        agreed = [agrees for ratio, agrees in pairs if low <= ratio < high]
        print(f"| {low:g} to {high:g} | {len(agreed)} | {sum(agreed) / max(len(agreed), 1):.0%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("forms", type=Path, help="ROOR's folder of JSON files")
    parser.add_argument("--sample", type=int, help="score only this many forms")
    parser.add_argument("--lm", default="openai-community/gpt2")
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--cache", type=Path, default=Path("build/scores.sqlite"))
    options = parser.parse_args()
    forms = [json.loads(path.read_bytes()) for path in sorted(options.forms.glob("*.json"))]
    forms = [form for form in forms if form.get("ro_linkings")]
    random.Random(0).shuffle(forms)
    scorer = Scorer(options.lm, ScoreCache(options.cache), precision=options.precision)
    results = [score_form(form, scorer) for form in forms[: options.sample]]
    print(f"{len(results)} forms\n")
    print_totals(results)
    print_agreement(results)


if __name__ == "__main__":
    main()

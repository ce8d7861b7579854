"""Each task learns a problem that only layout can solve, from an encoder that has never seen a box."""

import random
import string
from functools import partial
from pathlib import Path

import pytest
from task_tools import tiny_encoder

from ernie_layout.parser import Box
from ernie_layout.pipeline.tasks.datasets import DataSet
from ernie_layout.pipeline.tasks.evaluation import evaluate, open_checkpoint
from ernie_layout.pipeline.tasks.examples import Example, Mention, Question
from ernie_layout.pipeline.tasks.spec import Spec
from ernie_layout.pipeline.tasks.text import Text
from ernie_layout.pipeline.tasks.training.recipe import Recipe
from ernie_layout.pipeline.tasks.training.run import finetune

ROWS = 100, 300, 500, 700, 900


def page(task, number, shuffled=False):
    """Random letters in a random order. The one at the top is wanted, and the class is the side that it is on."""
    rng = random.Random(number)
    words, side = rng.sample(string.ascii_lowercase, len(ROWS)), rng.choice([100, 700])
    boxes = [Box(side, y, side + 80, y + 20) for y in rng.sample(ROWS, len(ROWS))]
    top = min(range(len(ROWS)), key=lambda n: boxes[n].y0)
    if shuffled:
        boxes = [word.box for word in page(task, number + 1000).text("file").words]
    truth = {
        "tag": {"mentions": (Mention("top", [top]),)},
        "extract": {"fields": {"top": (words[top],)}},
        "qa": {"questions": (Question("what?", (words[top],)),)},
        "classify": {"label": str(side)},
    }
    return Example(
        Path(str(number)), partial(Text.of_page, list(zip(words, boxes, strict=True)), 1000, 1000), **truth[task]
    )


@pytest.mark.slow
@pytest.mark.parametrize("task", ["tag", "extract", "qa", "classify"])
def test_a_task_is_learnt_from_layout_and_lost_without_it(task, tmp_path):
    examples = [page(task, number) for number in range(40)]
    data = DataSet("labels", tmp_path, lambda split: examples if split == "train" else [])
    start = str(tiny_encoder(tmp_path / "encoder"))
    recipe = Recipe(model=start, order="file", attention="plain", max_steps=30, validate_every=30, learning_rate=4e-3)
    finetune(task, data, tmp_path / "model", recipe, device="cpu")
    trained = open_checkpoint(tmp_path / "model", Spec.load(tmp_path / "model"), "cpu")
    true, shuffled = (
        next(iter(evaluate(*trained, [page(task, n, shuffled) for n in range(100, 130)], "labels").values()))
        for shuffled in (False, True)
    )
    assert true >= 0.95 and shuffled <= 0.7

import itertools
from dataclasses import replace

import numpy as np
import pytest
import torch
from model_tools import letter_tokenizer, small_config, small_model
from PIL import Image

from ernie_layout.model import ErnieLayoutForPreTraining, ErnieLayoutProcessor
from ernie_layout.model.configuration import TASKS
from ernie_layout.model.pretraining.examples import ExampleMaker, TrainingPage
from ernie_layout.model.pretraining.from_scratch import random_model
from ernie_layout.model.pretraining.reading_order import next_tokens

TOKENIZER = letter_tokenizer()
OTHER = Image.new("RGB", (300, 400), "red")
#: Twelve lines of five words, each of two tokens.
BOXES = [(50 + 180 * x, 40 + 80 * y, 200 + 180 * x, 80 + 80 * y) for y in range(12) for x in range(5)]


def inked(colours):
    image = Image.new("RGB", (500, 500), "white")
    for box, colour in zip(BOXES, colours, strict=True):
        image.paste(colour, tuple(edge // 2 for edge in box))
    return image


PAGE = TrainingPage(["ab"] * 60, BOXES, [number // 5 for number in range(60)], inked(["blue"] * 60))


def maker(tasks=TASKS, max_length=128):
    return ExampleMaker(ErnieLayoutProcessor(TOKENIZER, max_length=max_length), small_config(pretraining_tasks=tasks))


def example(seed, tasks=TASKS, page=PAGE, max_length=128):
    return maker(tasks, max_length)(page, OTHER, np.random.default_rng(seed))


def colours(made):
    """The colour at the centre of each text token's box."""
    x, y = ((made["bbox"][1:-1, :2] + made["bbox"][1:-1, 2:]) * 224 // 2000).T
    return (made["pixel_values"][:, y, x].T > 127).tolist()


def test_rop_points_along_segments_even_when_they_interleave():
    assert next_tokens(np.array([-1, 7, 7, 3, 7, 3, 9, -1]), {3}).tolist() == [-100, 2, 4, 5, 4, -100, 6, -100]


def test_rop_has_no_label_where_the_window_cuts_a_line():
    cut = set()
    for seed in range(25):
        made = example(seed, ["rop"], max_length=9)
        last, ends_line = made["rop_labels"][-2], made["bbox"][-2, 0] == 770
        ends_line &= TOKENIZER.convert_ids_to_tokens(int(made["input_ids"][-2])) == "##b"
        assert last == (7 if ends_line else -100)
        cut.add(bool(ends_line))
    assert cut == {True, False}


def test_mvlm_hides_whole_words_at_berts_rates_and_blanks_them():
    made = [example(seed, ["mvlm"]) for seed in range(60)]
    labels, ids = (torch.stack([one[name] for one in made]) for name in ("mvlm_labels", "input_ids"))
    chosen = labels != -100
    assert not chosen[:, [0, -1]].any() and torch.equal(chosen[:, 1:-1:2], chosen[:, 2:-1:2])
    assert torch.equal(torch.where(chosen, labels, ids), example(0, ["rop"])["input_ids"].expand(60, -1))
    assert chosen[:, 1:-1].float().mean() == pytest.approx(0.15, abs=0.02)
    assert (ids[chosen] == TOKENIZER.mask_token_id).float().mean() == pytest.approx(0.8, abs=0.05)
    assert (ids == labels)[chosen].float().mean() == pytest.approx(0.1, abs=0.04)
    assert [all(colour) for colour in colours(made[0])] == chosen[0, 1:-1].tolist()


def test_nothing_of_a_masked_word_reaches_the_model():
    first = example(3)
    masked = (first["input_ids"][1:-1:2] == TOKENIZER.mask_token_id).tolist()
    assert sum(masked) > 3
    words, ink = ["xy" if hidden else "ab" for hidden in masked], ["green" if hidden else "blue" for hidden in masked]
    second = example(3, page=replace(PAGE, words=words, image=inked(ink)))
    assert [name for name in first if not torch.equal(first[name], second[name])] == ["mvlm_labels"]


@pytest.mark.slow
def test_tia_labels_the_tokens_of_blacked_out_lines():
    made = [example(seed, ["tia"]) for seed in range(60)]
    for one in made:
        assert one["tia_labels"].tolist() == [-100, *(not any(colour) for colour in colours(one)), -100]
    lines = torch.stack([one["tia_labels"][1:-1] for one in made]).view(60, 12, 10)
    assert (lines == lines[..., :1]).all() and lines.float().mean() == pytest.approx(0.15, abs=0.04)


def test_tia_skips_tokens_that_other_tasks_have_hidden():
    for seed in range(10):
        made = example(seed)
        assert (made["tia_labels"][made["mvlm_labels"] != -100] == -100).all()
        for label, colour in zip(made["tia_labels"][1:-1].tolist(), colours(made), strict=True):
            assert label == -100 or colour == [False, False, label == 0]


def test_rrp_changes_exactly_the_labelled_cells_and_no_text():
    clean, made = example(0, ["rop"]), [example(seed, ["rrp"]) for seed in range(40)]
    for one in made:
        changed = (one["pixel_values"] != clean["pixel_values"]).any(0).view(7, 32, 7, 32).transpose(1, 2).flatten(2)
        assert changed.all(-1).flatten().tolist() == changed.any(-1).flatten().tolist() == one["rrp_labels"].tolist()
        assert torch.equal(one["input_ids"], clean["input_ids"]) and torch.equal(one["bbox"], clean["bbox"])
    assert torch.stack([one["rrp_labels"] for one in made]).float().mean() == pytest.approx(0.1, abs=0.02)


@pytest.mark.parametrize("tasks", [TASKS, *itertools.combinations(TASKS, 1)])
def test_the_loss_is_the_sum_of_the_chosen_tasks_whatever_the_padding(tasks):
    model, short = small_model(ErnieLayoutForPreTraining, pretraining_tasks=tasks), example(1, tasks, max_length=40)
    batch = maker(tasks).collate([short, example(2, tasks)])
    output = model(**batch)
    assert set(output) == {"loss", *(f"{task}_loss" for task in tasks)}
    torch.testing.assert_close(output.loss, sum(output[f"{task}_loss"] for task in tasks))
    output.loss.backward()
    assert all(weight.grad is not None for name, weight in model.named_parameters() if "pooler" not in name)
    padded = model(**{name: value[:1] for name, value in batch.items()})
    torch.testing.assert_close(dict(padded), dict(model(**maker(tasks).collate([short]))))


def test_a_random_start_sees_ink_and_not_paper():
    visual = random_model(small_config(), backbone=None).ernie_layout.visual
    page = torch.full((1, 3, 224, 224), 255.0)
    page[..., 106:118, 106:118] = 0
    assert visual(page)[0].abs().sum(-1).argmax() == 24
    assert not visual(page)[0, :7].any()

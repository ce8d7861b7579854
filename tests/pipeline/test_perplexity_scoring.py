import math
import random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModelForCausalLM, AutoTokenizer, GPT2Config, LlamaConfig

from ernie_layout.pipeline.perplexity.cache import CacheError, ScoreCache
from ernie_layout.pipeline.perplexity.scoring import Scorer, windows

pytestmark = [pytest.mark.slow, pytest.mark.network]

LM = "openai-community/gpt2"
WORDS = "The committee met on Tuesday and agreed that the bridge should be rebuilt before the winter.".split()  # noqa: SIM905


@pytest.fixture
def cache(tmp_path):
    return ScoreCache(tmp_path / "scores.sqlite")


@pytest.fixture(scope="module")
def gpt2(tmp_path_factory):
    return Scorer(LM, ScoreCache(tmp_path_factory.mktemp("cache") / "scores.sqlite"))


def save_tiny(folder, config, seed=0):
    torch.manual_seed(seed)
    model = AutoModelForCausalLM.from_config(config).eval()
    model.save_pretrained(folder)
    AutoTokenizer.from_pretrained(LM).save_pretrained(folder)
    return model


def tiny_gpt2():
    return GPT2Config(n_embd=8, n_layer=1, n_head=1, n_positions=8, initializer_range=1.0)


def tiny_llama():
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    return LlamaConfig(vocab_size=50257, max_position_embeddings=8, initializer_range=1.0, **sizes)


def mean_surprise(tokens):
    return sum(token.surprise for token in tokens) / len(tokens)


@given(st.integers(1, 300), st.integers(2, 40))
def test_windows_score_every_token_once_with_context(length, size):
    spans = list(windows(length, size))
    assert [position for _, first, stop in spans for position in range(first, stop)] == list(range(1, length))
    assert all(stop - 1 - start <= size and start < first for start, first, stop in spans)
    assert all(first - start >= size // 4 for start, first, _ in spans[1:])


def test_agrees_with_the_loss_of_transformers(gpt2):
    ids = AutoTokenizer.from_pretrained(LM)("<|endoftext|> " + " ".join(WORDS), return_tensors="pt").input_ids
    with torch.no_grad():
        loss = AutoModelForCausalLM.from_pretrained(LM)(ids, labels=ids).loss
    assert mean_surprise(gpt2(WORDS)) == pytest.approx(float(loss), abs=1e-3)


def test_orders_have_the_same_tokens_and_prose_wins(gpt2):
    prose, shuffled = gpt2(WORDS), gpt2(random.Random(0).sample(WORDS, len(WORDS)))
    assert sorted(token.text for token in prose) == sorted(token.text for token in shuffled)
    assert math.exp(mean_surprise(shuffled) - mean_surprise(prose)) > 5


def test_tokens_spell_the_text_and_special_tokens_are_text(gpt2):
    tokens = gpt2(["naïve", "日本語", "<|endoftext|>"])
    assert "".join(token.text for token in tokens) == " naïve 日本語 <|endoftext|>"
    assert not any("<|endoftext|>" in token.text for token in tokens)


def test_bfloat16_is_close(gpt2, cache):
    rough = Scorer(LM, cache, precision="bf16")(WORDS)
    assert max(abs(a.surprise - b.surprise) for a, b in zip(rough, gpt2(WORDS), strict=True)) < 0.25


@pytest.mark.parametrize("config", [tiny_gpt2, tiny_llama])
def test_sliding_window_against_one_token_at_a_time(tmp_path, cache, config):
    model = save_tiny(tmp_path, config())
    ids = AutoTokenizer.from_pretrained(LM)("<|endoftext|> " + " ".join(WORDS)).input_ids
    with torch.no_grad():
        expected = [
            -float(model(torch.tensor([ids[start:position]])).logits[0, -1].log_softmax(0)[ids[position]])
            for start, first, stop in windows(len(ids), 8)
            for position in range(first, stop)
        ]
    assert [token.surprise for token in Scorer(str(tmp_path), cache)(WORDS)] == pytest.approx(expected, abs=1e-3)


def test_cache_serves_the_same_weights_only(tmp_path, cache):
    save_tiny(tmp_path, tiny_gpt2())
    first = Scorer(str(tmp_path), cache)(WORDS)
    again = Scorer(str(tmp_path), ScoreCache(tmp_path / "scores.sqlite"))
    again._model.forward = lambda *args, **options: pytest.fail("scored again")
    assert again(WORDS) == first
    save_tiny(tmp_path, tiny_gpt2(), seed=1)
    assert Scorer(str(tmp_path), cache)(WORDS) != first


def test_a_file_that_is_no_cache_is_named_and_kept(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("my notes " * 100)
    with pytest.raises(CacheError, match=r"notes\.txt"):
        ScoreCache(path)
    assert path.read_text() == "my notes " * 100


@pytest.mark.parametrize("changed", ["weight", "setting"])
def test_the_cache_notices_any_change_of_the_model(changed, tmp_path, cache):
    folder = tmp_path / "model"
    model = save_tiny(folder, tiny_gpt2())
    first = Scorer(str(folder), cache)(WORDS)
    if changed == "weight":
        model.lm_head.weight.data[13, 1] += 5  # the full stop's
    else:
        model.config.layer_norm_epsilon = 0.1
    model.save_pretrained(folder)
    assert first != Scorer(str(folder), cache)(WORDS) == Scorer(str(folder), ScoreCache(tmp_path / "new"))(WORDS)

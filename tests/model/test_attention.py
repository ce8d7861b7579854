import itertools
import math

import pytest
import torch
from model_tools import random_inputs, shaken, small_config, small_model
from torch.utils._python_dispatch import TorchDispatchMode

from ernie_layout.model.attention import scores
from ernie_layout.model.attention.geometry import Geometry
from ernie_layout.model.attention.module import Pass, SelfAttention, TableProjections

LIMITS = (2, 5, 5)


def delta(a, b, k):
    if a - b <= -k:
        return 0
    return 2 * k - 1 if a - b >= k else a - b + k


def double_loop(layer, hidden, tables, coordinates, visible):
    """Section 3.3 for one sample, a pair of tokens at a time."""
    q, k, v = layer.query(hidden), layer.key(hidden), layer.value(hidden)
    table_keys = [table @ getattr(layer.relative, f"key_{axis}").T for axis, table in zip("pxy", tables, strict=True)]
    table_queries = [t @ getattr(layer.relative, f"query_{axis}").T for axis, t in zip("pxy", tables, strict=True)]
    heads = []
    for head in slice(0, 8), slice(8, 16):
        matrix = torch.full((len(hidden), len(hidden)), -math.inf, dtype=hidden.dtype)
        for i, j in itertools.product(range(len(hidden)), range(sum(visible))):
            score = q[i, head] @ k[j, head]
            for at, limit, keys, queries in zip(coordinates, LIMITS, table_keys, table_queries, strict=True):
                score = score + q[i, head] @ keys[delta(at[i], at[j], limit), head]
                score = score + k[j, head] @ queries[delta(at[j], at[i], limit), head]
            matrix[i, j] = score / math.sqrt(3 * 8)
        heads.append(matrix.softmax(-1) @ v[:, head])
    return torch.cat(heads, dim=-1)


@pytest.mark.parametrize("cached", [0, 2**20], ids=["head by head", "all at once"])
def test_values_and_gradients_equal_a_double_loop(cached, monkeypatch):
    monkeypatch.setattr(scores, "CACHED_SCORES", cached)
    torch.manual_seed(0)
    layer = SelfAttention(small_config()).double().eval()
    for weight in layer.parameters():
        torch.nn.init.normal_(weight, std=0.3)
    hidden = torch.randn(2, 7, 16, dtype=torch.double, requires_grad=True)
    tables = [torch.randn(2 * k, 16, dtype=torch.double, requires_grad=True) for k in LIMITS]
    coordinates = torch.randint(14, (2, 3, 7))
    visible = torch.arange(7) < torch.tensor([[7], [5]])

    found, _ = layer(hidden, Pass(Geometry(coordinates, LIMITS, visible)), tables)
    samples = zip(hidden, coordinates.tolist(), visible.tolist(), strict=True)
    expected = torch.stack([double_loop(layer, states, tables, at, seen) for states, at, seen in samples])

    torch.testing.assert_close(found, expected)
    leaves, grad = [hidden, *tables, *layer.parameters()], torch.randn_like(found)
    torch.testing.assert_close(torch.autograd.grad(found, leaves, grad), torch.autograd.grad(expected, leaves, grad))


class Largest(TorchDispatchMode):
    size = 0

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        result = operation(*args, **kwargs or {})
        if isinstance(result, torch.Tensor):
            self.size = max(self.size, result.untyped_storage().nbytes() // result.element_size())
        return result


def test_no_tensor_has_a_vector_for_each_pair_of_tokens():
    model = small_model(max_rel_2d_pos=32).train()
    with Largest() as largest:
        model(**random_inputs(128, image=False)).last_hidden_state.square().sum().backward()
    assert largest.size == 2 * 3 * 128 * 128  # the rows of the three axes, for two samples


@pytest.mark.parametrize("attention", ["plain", "bias", "disentangled"])
def test_padding_changes_nothing(attention):
    model, inputs = small_model(attention=attention), random_inputs()
    alone = {name: value[1:] if name == "pixel_values" else value[1:, :8] for name, value in inputs.items()}
    padded = model(**inputs).last_hidden_state[1]
    torch.testing.assert_close(torch.cat([padded[:8], padded[12:]]), model(**alone).last_hidden_state[0])


@pytest.mark.parametrize(("attention", "feels_it"), [("plain", False), ("bias", True), ("disentangled", True)])
def test_only_the_spatial_modes_see_distances(attention, feels_it):
    model, inputs = small_model(attention=attention), random_inputs(image=False)
    for axis in "xywh":
        torch.nn.init.zeros_(getattr(model.embeddings, f"{axis}_position_embeddings").weight)
    before = model(**inputs).last_hidden_state
    moved = model(**inputs | {"bbox": inputs["bbox"] + 7}).last_hidden_state
    squeezed = model(**inputs | {"bbox": inputs["bbox"] // 4}).last_hidden_state
    torch.testing.assert_close(moved, before)
    assert torch.allclose(squeezed, before, atol=1e-5) != feels_it


def test_inference_projects_the_tables_once_and_again_when_weights_change(monkeypatch):
    model, inputs, calls = small_model(), random_inputs(image=False), []
    project = TableProjections._project
    monkeypatch.setattr(TableProjections, "_project", lambda *args: calls.append(1) or project(*args))
    with torch.no_grad():
        model(**inputs), model(**inputs)
        assert len(calls) == 2
        model.load_state_dict(shaken(small_model()).state_dict())
        cached = model(**inputs).last_hidden_state
    torch.testing.assert_close(cached, model(**inputs).last_hidden_state)


@pytest.mark.parametrize("attention", ["plain", "bias", "disentangled"])
def test_gradient_checkpointing_and_bf16_give_the_same_gradients(attention, monkeypatch):
    monkeypatch.setattr(scores, "CACHED_SCORES", 0)

    def gradients(checkpointing=False, bf16=False):
        model = small_model(attention=attention, attention_probs_dropout_prob=0.0 if bf16 is not None else 0.1).train()
        if checkpointing:
            model.activation_checkpointing_enable()
        with torch.autocast("cpu", torch.bfloat16, enabled=bool(bf16)):
            output = model(**random_inputs())
        (output.last_hidden_state[..., 0].sum() + output.pooler_output.sum()).backward()
        return torch.cat([weight.grad.flatten() for weight in model.parameters()])

    torch.testing.assert_close(gradients(checkpointing=True, bf16=None), gradients(bf16=None))
    assert torch.cosine_similarity(gradients(bf16=True), gradients(), dim=0) > 0.99


def test_attention_weights_and_hidden_states_on_request():
    model, inputs = small_model(), random_inputs()
    output = model(**inputs, output_attentions=True, output_hidden_states=True)
    assert [weights.shape for weights in output.attentions] == [(2, 2, 61, 61)] * 2
    assert output.attentions[0][1, :, :, 8:12].max() == 0
    assert len(output.hidden_states) == 3
    torch.testing.assert_close(output.hidden_states[-1], model(**inputs, return_dict=False)[0])

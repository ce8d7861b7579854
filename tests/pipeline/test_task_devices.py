"""Training on the device and in the precision that each run asks for."""

import pytest
import torch
from task_tools import tiny_encoder

from ernie_layout.model import ErnieLayoutForTokenClassification
from ernie_layout.pipeline.tasks.training.start import freeze
from ernie_layout.pipeline.training.devices import start_accelerator


def test_each_training_in_a_process_gets_its_own_device_and_precision(monkeypatch):
    monkeypatch.delenv("ACCELERATE_TORCH_DEVICE", raising=False)
    for name, precision in ("cpu:0", "bf16"), ("cpu:1", "fp32"), ("cpu", "bf16"):
        accelerator = start_accelerator(torch.device(name), precision, 1)
        assert (str(accelerator.device), accelerator.mixed_precision == "bf16") == (name, precision == "bf16")


@pytest.mark.parametrize("attention", ["bias", "disentangled"])
def test_in_bf16_the_tables_that_frozen_layers_share_get_their_gradients(attention, tmp_path):
    model = ErnieLayoutForTokenClassification.from_encoder(tiny_encoder(tmp_path), visual=None, attention=attention)
    for name, parameter in model.named_parameters():
        if ".relative" in name:
            torch.nn.init.normal_(parameter)
    frozen = freeze(model, 1, untrained=(), resumed=())
    model.train()
    frozen.eval()
    ids, boxes = torch.arange(5, 11)[None], torch.arange(24).view(1, 6, 4) * 40
    with torch.autocast("cpu", torch.bfloat16):
        loss = model(input_ids=ids, bbox=boxes, labels=ids % 2).loss
    loss.backward()
    tables = {name: p.grad for name, p in model.named_parameters() if ".encoder.relative" in name}
    assert len(tables) == 3 and all(gradient is not None and gradient.any() for gradient in tables.values()), tables
    assert all(parameter.grad is None for parameter in frozen.parameters())

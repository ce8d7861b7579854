"""How the samples of formats that came after release 0.1 were made:  python write_later_samples.py FOLDER

FOLDER holds the samples of write_samples.py, and tests/helpers is on the path.
"""

import json
import os
import shutil
import sys
from pathlib import Path

import torch
from model_tools import saved_answerer
from write_samples import FINETUNE, run, stopped_before

from ernie_layout.model import ErnieLayoutForQuestionAnswering
from ernie_layout.model.adapter import FILE, Adapter, make_trainable
from ernie_layout.pipeline.tasks.spec import Spec


def write_adapter():
    torch.manual_seed(0)
    base = str(saved_answerer("bert", Path("adapter-1/base")))
    settings = {"attention": "disentangled", "relative_size": 4, "rel_2d_steps": [16, 4], "max_rel_2d_pos": 8}
    model = ErnieLayoutForQuestionAnswering.from_encoder(base, visual=None, **settings)
    trained = make_trainable(model, rank=2)
    for parameter in trained.values():
        parameter.data = (parameter + 0.3 * torch.randn_like(parameter)).half().float()
    Adapter(base, settings, trained).save(f"adapter-1/{FILE}")
    Spec(task="qa", order="parser", max_windows=4, calibration=(0.8, 0.1)).save(Path("adapter-1"))
    inputs = {"input_ids": [[2, 7, 8, 9, 3]], "bbox": [[[90 * n, 40 * n, 90 * n + 70, 40 * n + 12] for n in range(5)]]}
    hidden = model.ernie_layout(**{name: torch.tensor(value) for name, value in inputs.items()}).last_hidden_state
    Path("adapter-1/expected.json").write_text(json.dumps({"inputs": inputs, "vectors": hidden.tolist()}))


def write_training():
    with stopped_before(300):
        run(f"{FINETUNE} -o finetuning-2", status=130)
    shutil.rmtree("finetuning-2/parsed")  # it has absolute paths


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    write_adapter()
    write_training()

import io
import json
import os
import pickle
import shutil

import numpy as np
import pytest
import sentencepiece
import torch
from transformers import AutoModel

from ernie_layout.model import ErnieLayoutForSequenceClassification, ErnieLayoutModel, ErnieLayoutProcessor
from ernie_layout.model.attention.geometry import buckets
from ernie_layout.model.checkpoints.arrays import load_arrays


@pytest.fixture(scope="module")
def reference(data):
    return {name: torch.from_numpy(array) for name, array in np.load(data / "checkpoint" / "reference.npz").items()}


@pytest.fixture
def folder(data, tmp_path):
    """The checkpoint's config, without weights."""
    shutil.copyfile(data / "checkpoint" / "config.json", tmp_path / "config.json")
    return tmp_path


def assert_matches_paddle(model, reference):
    inputs = {"input_ids": reference["ids"], "bbox": reference["bbox"], "attention_mask": reference["mask"]}
    with torch.no_grad():
        seen, blind = model(**inputs, pixel_values=reference["image"].float()), model(**inputs)
    found = {"seq": seen.last_hidden_state, "pooled": seen.pooler_output, "seq_noimg": blind.last_hidden_state}
    torch.testing.assert_close(found, {name: reference[name] for name in found}, atol=1e-5, rtol=0)


def test_outputs_match_paddlenlp_also_after_saving(data, reference, tmp_path):
    model, report = ErnieLayoutModel.from_pretrained(data / "checkpoint", output_loading_info=True)
    assert not any(report.values())
    assert_matches_paddle(model, reference)
    model.save_pretrained(tmp_path)
    assert_matches_paddle(AutoModel.from_pretrained(tmp_path), reference)
    assert_matches_paddle(AutoModel.from_pretrained(data / "checkpoint"), reference)


def test_from_a_hub_id(data, reference, tmp_path):
    repository, commit = tmp_path / "models--example--released", "0" * 40
    shutil.copytree(data / "checkpoint", repository / "snapshots" / commit, copy_function=shutil.copyfile)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)
    model = ErnieLayoutModel.from_pretrained("example/released", cache_dir=tmp_path, local_files_only=True)
    assert_matches_paddle(model, reference)


def test_buckets_match_paddlenlp(reference):
    distances = torch.arange(-1023, 1024)
    assert torch.equal(buckets(distances, 32, 128), reference["b1"])
    assert torch.equal(buckets(distances, 64, 256), reference["b2"])


def test_a_task_checkpoint_in_paddles_other_layouts(data, folder, reference):
    arrays = load_arrays(data / "checkpoint" / "model_state.pdparams")
    stored = {f"ernie_layout.{name}": ("tensor", value) for name, value in arrays.items() if "@@" not in name}
    weight = np.random.default_rng(0).random((48, 3), dtype=np.float32)
    stored |= {"w@@.0": weight.ravel()[:100], "w@@.1": weight.ravel()[100:], "classifier.bias": np.zeros(3, "f")}
    stored["UnpackBigParamInfor@@"] = {"classifier.weight": {"OriginShape": (48, 3), "slices": ["w@@.0", "w@@.1"]}}
    (folder / "model_state.pdparams").write_bytes(pickle.dumps(stored, protocol=2))
    (folder / "config.json").rename(folder / "model_config.json")

    model = ErnieLayoutForSequenceClassification.from_pretrained(folder, num_labels=3)
    inputs = reference["ids"], reference["bbox"], reference["mask"], reference["image"].float()
    embedded = model.ernie_layout(*inputs, output_hidden_states=True).hidden_states[0]
    joined = torch.cat([reference["seq"][:, 0], embedded[:, 150:].mean(1), reference["seq"][:, 150:].mean(1)], dim=1)
    torch.testing.assert_close(model(*inputs).logits, joined @ torch.from_numpy(weight), atol=1e-4, rtol=0)


def test_settings_under_init_args(data, folder, reference):
    """As PaddleNLP 2.4 saves a task model."""
    encoder = json.loads((folder / "config.json").read_bytes()) | {"init_class": "ErnieLayoutModel"}
    stored = {"init_args": [encoder], "init_class": "ErnieLayoutForTokenClassification", "num_classes": 5}
    (folder / "config.json").unlink()
    (folder / "model_config.json").write_text(json.dumps(stored))
    shutil.copyfile(data / "checkpoint" / "model_state.pdparams", folder / "model_state.pdparams")
    model = ErnieLayoutModel.from_pretrained(folder)
    assert model.config.num_labels == 5
    assert_matches_paddle(model, reference)


def test_only_arrays_are_unpickled(tmp_path):
    class NotAnArray:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    path = tmp_path / "model_state.pdparams"
    path.write_bytes(pickle.dumps({"weight": NotAnArray()}))
    with pytest.raises(ValueError, match=r"model_state\.pdparams.*mkdir, and only arrays are allowed"):
        load_arrays(path)
    assert not (tmp_path / "ran").exists()
    path.write_bytes(pickle.dumps({"weight": np.array([{}, None])}))
    with pytest.raises(ValueError, match="only numbers are allowed"):
        load_arrays(path)
    path.write_bytes(pickle.dumps({"weight": np.zeros(100)})[:300])
    with pytest.raises(ValueError, match="cannot be loaded"):
        load_arrays(path)


def test_missing_files_are_named(folder):
    with pytest.raises(OSError, match=r"no model_state\.pdparams"):
        ErnieLayoutModel.from_pretrained(folder)
    with pytest.raises(OSError, match=r"sentencepiece\.bpe\.model is missing"):
        ErnieLayoutProcessor.from_pretrained(folder)


def test_the_released_tokenizer_and_input_layout(folder):
    vocabulary = io.BytesIO()
    sentences = iter(["Total total amount due today", "the Total is due"])
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=sentences, model_writer=vocabulary, vocab_size=20, minloglevel=2
    )
    (folder / "sentencepiece.bpe.model").write_bytes(vocabulary.getvalue())
    pieces = sentencepiece.SentencePieceProcessor(model_proto=vocabulary.getvalue())
    ErnieLayoutProcessor.from_pretrained(folder).save_pretrained(folder / "saved")
    processor = ErnieLayoutProcessor.from_pretrained(folder / "saved")

    (window,) = processor.windows(["Total", "§"], [(0, 0, 1000, 9)] * 2, question="due")
    total, space, due = ([number + 1 for number in pieces.encode(text)] for text in ("Total", "§", "due"))
    assert window.input_ids.tolist() == [0, *total, space[0], 3, 2, *due, 2]
    assert window.position_ids.tolist() == [*range(len(total) + 4), *range(len(due) + 1)]
    assert window.bbox.max() == 999
    assert processor.pieces(["total"]) != [total]
    assert processor.tokenizer.mask_token_id == 21

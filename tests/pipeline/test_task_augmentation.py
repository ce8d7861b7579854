import torch
from hypothesis import given
from hypothesis import strategies as st

from ernie_layout.pipeline.tasks.training.augmentation import augment


@given(st.integers(0, 2**32))
def test_boxes_stay_ordered_and_in_range_and_special_tokens_stay_as_they_are(seed):
    torch.manual_seed(seed)
    corners = torch.randint(0, 900, (2, 300, 2))
    boxes, tokens = torch.cat([corners, corners + 100], -1), torch.randint(5, 99, (2, 300))
    boxes[:, 0], boxes[:, -1] = 0, 1000
    result = augment({"bbox": boxes, "input_ids": tokens}, mask_id=4)
    moved, hidden = result["bbox"], result["input_ids"] != tokens
    assert moved.min() >= 0 and moved.max() <= 1000 and (moved[..., :2] <= moved[..., 2:]).all()
    assert 0 < (moved - boxes).abs().max() <= 80
    assert moved[:, [0, -1]].equal(boxes[:, [0, -1]]) and not hidden[:, [0, -1]].any()
    assert 0.02 < hidden.float().mean() < 0.15 and (result["input_ids"][hidden] == 4).all()

"""Trains a very small Faster R-CNN on generated pages, in a few minutes on one core. It needs Detectron2.

python tests/helpers/detectron_model.py FOLDER
"""

import json
import random
import sys
from pathlib import Path

import numpy as np
from scan_tools import WORDS, pdf, render

CLASSES = ["Text", "Title", "Table", "Figure"]
WIDTH, HEIGHT = 612, 792
SIDE = 256  # pixels of the page's height that the model sees
STEPS = 900


def page(seed):
    """A PDF page of blocks, one under the other, and the class and box (origin top left) of each."""
    chance, blocks = random.Random(seed), []

    def paint(canvas):
        top = chance.randint(40, 80)
        while top < HEIGHT - 220:
            kind, left, width = chance.choice(CLASSES), chance.randint(50, 110), chance.randint(300, 450)
            width, height = _PAINTERS[kind](canvas, chance, left, HEIGHT - top, width)
            blocks.append((kind, (left, top, left + width, top + height)))
            top += height + chance.randint(22, 45)

    return pdf(paint, size=(WIDTH, HEIGHT)), blocks


def _text(canvas, chance, left, top, width):
    canvas.setFont("Times-Roman", 11)
    rows = chance.randint(3, 9)
    for row in range(rows):
        words = chance.choices(WORDS, k=30)
        while canvas.stringWidth(" ".join(words)) > width:
            words.pop()
        canvas.drawString(left, top - 10 - 14 * row, " ".join(words))
    return width, 14 * rows


def _title(canvas, chance, left, top, _):
    canvas.setFont("Helvetica-Bold", 20)
    title = " ".join(chance.choices(WORDS, k=chance.randint(3, 5))).title()
    canvas.drawString(left, top - 18, title)
    return canvas.stringWidth(title), 24


def _table(canvas, chance, left, top, width):
    canvas.setFont("Helvetica", 10)
    rows, columns = chance.randint(3, 8), chance.randint(3, 5)
    xs, ys = [left + width * n / columns for n in range(columns + 1)], [top - 20 * n for n in range(rows + 1)]
    if chance.random() < 0.5:
        canvas.grid(xs, ys)
    else:
        canvas.lines([(left, y, left + width, y) for y in (ys[0], ys[1], ys[-1])])
    for row, column in np.ndindex(rows, columns):
        cell = str(chance.randint(1, 9999)) if row and column else chance.choice(WORDS)
        canvas.drawString(xs[column] + 4, ys[row] - 14, cell)
    return width, 20 * rows


def _figure(canvas, chance, left, top, width):
    height, bars = chance.randint(80, 160), chance.randint(4, 9)
    canvas.rect(left, top - height, width, height)
    for n in range(bars):
        canvas.setFillGray(chance.uniform(0.1, 0.7))
        canvas.rect(left + width * (n + 0.2) / bars, top - height, 0.6 * width / bars, chance.random() * height, fill=1)
    canvas.setFillGray(0)
    return width, height


_PAINTERS = dict(zip(CLASSES, (_text, _title, _table, _figure), strict=True))


def _config():
    from detectron2.config import get_cfg

    features = ["p3", "p4", "p5"]
    settings = {
        "INPUT": {"MIN_SIZE_TEST": SIDE, "MAX_SIZE_TEST": SIDE},
        "MODEL": {"DEVICE": "cpu", "PIXEL_MEAN": [240.0] * 3, "PIXEL_STD": [50.0] * 3},
        "MODEL.BACKBONE": {"NAME": "build_resnet_fpn_backbone", "FREEZE_AT": 0},
        "MODEL.RESNETS": {
            "OUT_FEATURES": ["res3", "res4", "res5"],
            "NORM": "BN",
            "STEM_OUT_CHANNELS": 16,
            "RES2_OUT_CHANNELS": 16,
            "WIDTH_PER_GROUP": 8,
        },
        "MODEL.FPN": {"IN_FEATURES": ["res3", "res4", "res5"], "OUT_CHANNELS": 32},
        "MODEL.ANCHOR_GENERATOR": {"SIZES": [[24], [48], [80]], "ASPECT_RATIOS": [[0.1, 0.2, 0.4]]},
        "MODEL.RPN": {"IN_FEATURES": features, "PRE_NMS_TOPK_TRAIN": 200, "POST_NMS_TOPK_TEST": 50},
        "MODEL.ROI_HEADS": {
            "NAME": "StandardROIHeads",
            "IN_FEATURES": features,
            "NUM_CLASSES": len(CLASSES),
            "BATCH_SIZE_PER_IMAGE": 48,
            "NMS_THRESH_TEST": 0.2,
        },
        "MODEL.ROI_BOX_HEAD": {"NAME": "FastRCNNConvFCHead", "NUM_FC": 2, "FC_DIM": 128, "POOLER_RESOLUTION": 7},
    }
    config = get_cfg()
    for group, values in settings.items():
        config.merge_from_list([part for key, value in values.items() for part in (f"{group}.{key}", value)])
    return config


def _sample(seed):
    import torch
    from detectron2.structures import Boxes, Instances
    from PIL import Image

    data, blocks = page(seed)
    image = render(data, 144).resize((round(WIDTH * SIDE / HEIGHT), SIDE), Image.Resampling.BILINEAR)
    truth = Instances(
        (image.height, image.width),
        gt_boxes=Boxes(torch.tensor([box for _, box in blocks]) * SIDE / HEIGHT),
        gt_classes=torch.tensor([CLASSES.index(kind) for kind, _ in blocks]),
    )
    return {"image": torch.tensor(np.array(image)).expand(3, -1, -1), "instances": truth}


def train(folder):
    """On the pages with seeds below 300."""
    import torch
    from detectron2.modeling import build_model
    from detectron2.utils.events import EventStorage

    torch.manual_seed(0)
    config, samples, chance = _config(), [_sample(seed) for seed in range(300)], random.Random(0)
    model = build_model(config).train()
    optimizer = torch.optim.AdamW(model.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 2e-3, total_steps=STEPS, pct_start=0.1)
    with EventStorage():
        for _ in range(STEPS):
            optimizer.zero_grad()
            sum(model(chance.sample(samples, 3)).values()).backward()
            optimizer.step()
            schedule.step()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.yaml").write_text(config.dump())
    (folder / "labels.json").write_text(json.dumps(CLASSES))
    torch.save({"model": model.state_dict()}, folder / "model_final.pth")
    return folder


if __name__ == "__main__":
    train(Path(sys.argv[1]))

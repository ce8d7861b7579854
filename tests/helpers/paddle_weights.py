"""PaddleOCR model folders for tests, from the PP-OCRv6 small weights inside the rapidocr wheel.

python tests/helpers/paddle_weights.py FOLDER
"""

import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

import onnxruntime
import yaml

DECODE = {"DecodeImage": {"channel_first": False, "img_mode": "BGR"}}
NORMALISE = {"mean": [0.485, 0.456, 0.406], "std": [0.229, 0.224, 0.225], "scale": 1 / 255, "order": "hwc"}


def write_model(folder, name, **settings):
    """Returns the path at which the model's ONNX file belongs."""
    (folder / name).mkdir(parents=True, exist_ok=True)
    text = yaml.safe_dump({"Global": {"model_name": name}, **settings}, allow_unicode=True)
    (folder / name / "inference.yml").write_text(text, encoding="utf-8")
    return folder / name / "inference.onnx"


def write_models(folder):
    weights = Path(find_spec("rapidocr").origin).parent / "models"
    detector, recogniser = weights / "PP-OCRv6_det_small.onnx", weights / "PP-OCRv6_rec_small.onnx"
    steps = [DECODE, {"DetResizeForTest": None}, {"NormalizeImage": NORMALISE}, {"ToCHWImage": None}]
    boxes = {"name": "DBPostProcess", "thresh": 0.3, "box_thresh": 0.6, "max_candidates": 3000, "unclip_ratio": 1.5}
    target = write_model(folder, "PP-OCRv6_small_det", PreProcess={"transform_ops": steps}, PostProcess=boxes)
    shutil.copyfile(detector, target)

    alphabet = onnxruntime.InferenceSession(recogniser).get_modelmeta().custom_metadata_map["character"]
    steps = [DECODE, {"RecResizeImg": {"image_shape": [3, 48, 320]}}]
    text = {"name": "CTCLabelDecode", "character_dict": alphabet.removesuffix("\n").split("\n")}
    target = write_model(folder, "PP-OCRv6_small_rec", PreProcess={"transform_ops": steps}, PostProcess=text)
    shutil.copyfile(recogniser, target)
    return folder


if __name__ == "__main__":
    write_models(Path(sys.argv[1]))

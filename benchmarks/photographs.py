"""Scans as a phone would show them, scored beside the flat ones.

python benchmarks/photographs.py DATA OUT
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from score import score_folder

from ernie_layout.parser import parse
from ernie_layout.parser.content import Floats
from ernie_layout.parser.read.source import page_images

MARGIN = 1.35  # the photograph's sides over the sheet's


def cluttered_ground(width: int, height: int, chance: np.random.Generator) -> Floats:
    """A grained desk with things on it, some as light as paper."""
    grain = cv2.resize(chance.normal(0, 14, (height // 6, 12)), (width, height))
    ground = np.clip(chance.uniform(50, 165) + grain, 0, 255).astype(np.uint8)
    for _ in range(chance.integers(6, 22)):
        middle, sides = chance.uniform(0, 1, 2) * (width, height), chance.uniform(0.01, 0.22, 2) * width
        shape, tone = (tuple(middle), tuple(sides), chance.uniform(0, 180)), (int(chance.uniform(10, 235)),)
        if chance.random() < 0.5:
            cv2.ellipse(ground, shape, tone, cv2.FILLED)
        else:
            cv2.fillConvexPoly(ground, cv2.boxPoints(shape).astype(np.int32), tone)
    return ground.astype(float)


def photographed(sheet: Image.Image, seed: int) -> tuple[Image.Image, Floats]:
    """At a slant, unevenly lit and partly in shadow; with the map from the sheet's pixels to the photograph's."""
    chance, size = np.random.default_rng(seed), np.array(sheet.size)
    width, height = (size * MARGIN).astype(int).tolist()
    flat, angle = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size, np.radians(chance.uniform(-7, 7))
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    corners = (flat - size / 2 + chance.uniform(-0.07, 0.07, (4, 2)) * size) @ turn + (width / 2, height / 2)
    warp = cv2.getPerspectiveTransform(flat.astype(np.float32), corners.astype(np.float32))
    pixels = cluttered_ground(width, height, chance)
    paper = np.asarray(sheet.convert("L"), float)
    cv2.warpPerspective(paper, warp, (width, height), pixels, cv2.INTER_CUBIC, cv2.BORDER_TRANSPARENT)
    shadow = np.ones((64, 48))
    cv2.circle(shadow, (int(chance.integers(48)), 60), int(chance.integers(12, 30)), (chance.uniform(0.5, 0.8),), -1)
    light = cv2.GaussianBlur(shadow, (0, 0), 1.2) * cv2.resize(chance.uniform(0.7, 1, (2, 2)), (48, 64))
    pixels = cv2.GaussianBlur(pixels, (0, 0), 0.6) * cv2.resize(light, (width, height), interpolation=cv2.INTER_CUBIC)
    return Image.fromarray((pixels + chance.normal(0, 3, pixels.shape)).clip(0, 255).astype(np.uint8)), warp


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    scans, flat, warped = options.data / "scans", options.output / "flat", options.output / "photographed"
    for folder in flat, warped:
        folder.mkdir(parents=True, exist_ok=True)
    for seed, path in enumerate(sorted(scans.glob("*.pdf")), 1000 * options.seed):
        first, *rest = [photographed(page, seed)[0] for page in page_images(path, dpi=200)]
        first.save(warped / path.name, save_all=True, append_images=rest, resolution=200, quality=85)
        for folder, source in (flat, path), (warped, warped / path.name):
            (folder / f"{path.name}.md").write_text(parse(source).to_markdown(), encoding="utf-8")
    print("| | words | paragraphs |\n|---|--:|--:|")
    for folder in flat, warped:
        scores = score_folder(scans, folder)["mean"]
        print(f"| {folder.name} | {scores['words']:.3f} | {scores['paragraphs']:.3f} |")


if __name__ == "__main__":
    main()

"""Optional, since Detectron2 is only on conda-forge: docs/scans.md says how to run it."""

import pytest
from detectron_model import page, train

from ernie_layout.parser import Box, parse
from ernie_layout.parser.detect.labels import kind_of
from ernie_layout.parser.geometry.boxes import area, overlap
from ernie_layout.parser.read.source import read_pages
from ernie_layout.parser.settings import Settings

pytest.importorskip("detectron2")


def test_a_trained_model_finds_the_blocks_of_pages_that_it_has_not_seen(tmp_path):
    layout = f"detectron2:{train(tmp_path)}"
    found = []
    for seed in range(1000, 1010):
        data, blocks = page(seed)
        (content,) = read_pages(data, Settings(layout=layout))
        for name, box in blocks:
            same = [region.box for region in content.regions if region.kind == kind_of(name)]
            box = Box(*box)
            found.append(any(overlap(box, other) > 0.6 * max(area(box), area(other)) for other in same))
        document = parse(data, layout=layout)
        assert len(document.pages[0].words) == len(content.texts)
    assert sum(found) > 0.8 * len(found)

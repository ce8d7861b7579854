import math

import pytest

from ernie_layout.pipeline.perplexity.results import PageRow, Score
from ernie_layout.pipeline.perplexity.totals import totals, totals_by_layout


def row(ours, raster, tokens=100, file="a.pdf", layout="simple"):
    return PageRow(file, 1, layout, tokens, {"ours": Score(ours, tokens), "raster": Score(raster, tokens)})


def test_total_is_weighted_by_tokens():
    total = totals([row(10, 40, tokens=300), row(160, 40, tokens=100), row(40, 40, tokens=400)], "raster")["ours"]
    expected = math.exp((300 * math.log(10) + 100 * math.log(160) + 400 * math.log(40)) / 800)
    assert (total.perplexity, total.ratio) == pytest.approx((expected, expected / 40))
    assert (total.better, total.worse, total.tokens) == pytest.approx((1 / 3, 1 / 3, 800))


def test_interval_is_paired():
    rows = [row(hardness / 2, hardness) for hardness in (10, 50, 300, 2000)]
    assert totals(rows, "raster")["ours"].interval == pytest.approx((0.5, 0.5))


def test_interval_matches_the_normal_approximation():
    rows = [row(50 * math.exp(0.3 * (-1) ** page), 100) for page in range(100)]
    expected = [0.5 * math.exp(z * 0.3 / 10) for z in (-1.96, 1.96)]
    assert totals(rows, "raster")["ours"].interval == pytest.approx(expected, rel=0.01)


def test_more_pages_of_the_same_files_do_not_narrow_the_interval():
    rows = [row(20 + 10 * file, 100, file=f"{file}.pdf") for file in range(6)]
    assert totals(rows * 20, "raster")["ours"].interval == pytest.approx(totals(rows, "raster")["ours"].interval)


def test_one_page_has_no_interval():
    assert totals([row(1, 2)], "raster")["ours"].interval is None


def test_layouts_are_totalled_apart():
    split = totals_by_layout([row(30, 30), row(25, 100, layout="complex")], "raster")
    assert {name: total["ours"].ratio for name, total in split.items()} == pytest.approx({"simple": 1, "complex": 0.25})

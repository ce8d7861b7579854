"""The scorers: their stored weights, the trees on numpy, and the pages that they are fitted on."""

import fit
import generate
import numpy as np
import pytest
from generated.decisions import DECISIONS
from generated.documents import compose
from generated.families import FAMILIES, HELD_OUT
from generated.labelled import read_labelled

from ernie_layout.parser.blocks.furniture.one_page import Margin
from ernie_layout.parser.blocks.headings.measurements import Heading
from ernie_layout.parser.blocks.paragraph_breaks import Break
from ernie_layout.parser.order.gutter_measurements import Measurements
from ernie_layout.parser.order.next_block import Step
from ernie_layout.parser.scoring.scorer import Scorer
from ernie_layout.parser.tables.verify.measurements import Tabular

MEASURED = {
    **{"furniture": Margin, "gutters": Measurements, "headings": Heading},
    **{"next_block": Step, "paragraph_breaks": Break, "tables": Tabular},
}


@pytest.mark.parametrize("name", DECISIONS)
def test_the_weights_were_fitted_on_todays_measurements(name):
    assert Scorer(name, tuple).trees.names == list(MEASURED[name]._fields)


def test_the_weights_are_small():
    assert 0 < sum(path.stat().st_size for path in fit.WEIGHTS.iterdir()) < 2_000_000


def test_the_trees_on_numpy_score_as_lightgbm_does_and_name_the_cue():
    values = np.random.default_rng(0).normal(size=(600, len(Margin._fields))).astype(np.float32)
    cases = [(Margin(*row), row[Margin._fields.index("clearance")] > 0.3) for row in values.tolist()]
    booster, scorer = fit.fit("furniture", cases), Scorer("furniture", tuple)
    trees = fit.as_arrays(booster)
    scorer.trees = trees._replace(measurements=trees.measurements.astype(np.intp))
    verdicts = scorer(values.tolist(), explain=True)
    assert [verdict.score for verdict in verdicts] == pytest.approx(booster.predict(values, raw_score=True), abs=1e-3)
    assert sum(verdict.cues.startswith(", most by clearance") for verdict in verdicts) > 0.95 * len(verdicts)


@pytest.mark.slow
def test_a_seed_gives_one_document_and_every_family_has_seeds():
    assert compose(7) == compose(7) != compose(7 + 22)
    assert {compose(seed)[0] for seed in range(22)} == set(FAMILIES) > set(HELD_OUT)


def test_generated_words_know_their_units_and_give_cases_of_both_answers(tmp_path):
    seed = next(n for n in range(0, 4000, 22) if compose(n)[1] == "typst" and compose(n)[2].language == "en_US")
    typesetter, source = generate.write_source(seed, tmp_path)
    generate.typeset(typesetter, [source])
    (path,) = tmp_path.glob("fitted/*.pdf")
    (page, *_), units = read_labelled(path)
    title = compose(seed)[2].body[0]
    assert units[title.number] == ("heading", None)
    words = [word for word, unit in zip(page.texts, page.confidences, strict=True) if int(unit) == title.number]
    assert "".join(words).replace("-", "") == "".join(title.text.split()).replace("-", "")
    assert {label for _, label in fit.cases_of(path)["paragraph_breaks"]} == {True, False}

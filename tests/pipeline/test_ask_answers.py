"""From scores to answers, with a model whose scores the test dictates."""

from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from model_tools import letter_tokenizer
from task_tools import text_of

from ernie_layout.model import ErnieLayoutProcessor
from ernie_layout.parser.document import Box
from ernie_layout.pipeline.tasks.asking.cues import with_cues
from ernie_layout.pipeline.tasks.asking.fields import as_fields, asking_for
from ernie_layout.pipeline.tasks.examples import Example
from ernie_layout.pipeline.tasks.kinds import task_for
from ernie_layout.pipeline.tasks.predictor import Predictor
from ernie_layout.pipeline.tasks.spec import Spec
from ernie_layout.pipeline.tasks.text import Text


class Dictated(Predictor):
    """Scores the named words as starts and ends. "No answer" scores 0, and every other word -20."""

    def __init__(self, text, starts, ends):
        super().__init__(SimpleNamespace(), ErnieLayoutProcessor(letter_tokenizer()), torch.device("cpu"))
        self.text, self.scores, self.pages = text, (starts, ends or starts), []

    def read(self, page_windows, *outputs):
        for page_window in page_windows:
            self.pages.append(page_window.page)
            window, rows = page_window.window, torch.full((2, len(page_window.window)), -20.0)
            rows[:, 0] = 0
            for token in window.first.nonzero()[:, 0]:
                word = self.text.words[page_window.words[window.word_ids[token]]].text
                rows[:, token] = torch.tensor([scores.get(word, -20.0) for scores in self.scores])
            yield page_window, list(rows.log_softmax(-1))


def asked(pages, field, starts, ends=None, **settings):
    text = pages if isinstance(pages, Text) else text_of(*pages)
    predictor, spec = Dictated(text, starts, ends), Spec(task="qa", order="parser", abstains=True, **settings)
    return task_for(asking_for(as_fields({"it": field}), spec)).predict(predictor, text, None), predictor.pages


def test_a_type_narrows_the_candidates():
    page, scores = ["Total due 06.10.2013 EUR:1.256,70"], {"due": 4, "06.10.2013": 3, "EUR:1.256,70": 2}
    answers = [
        asked(page, {"type": kind}, {**scores, "due": 1 + 5 * (kind == "text")})[0] for kind in ("date", "amount")
    ]
    assert [(a.spans[0].text, a.spans[0].value) for a in answers] == [
        ("06.10.2013", "2013-10-06"),
        ("1.256,70", "1256.70"),
    ]
    assert [(span.text, span.value) for span in asked(page, {}, scores)[0].spans] == [("due", None)]


def test_no_answer_is_an_answer():
    for prediction, _ in asked(["Total 9.00"], {}, {"9.00": -3}), asked(["Total nil"], {"type": "date"}, {"nil": 9}):
        assert (prediction.spans, prediction.unanswered) == ((), ("it",))


def test_a_value_printed_twice_adds_up_and_a_rival_lowers_the_confidence():
    filler = " ".join(["x"] * 60)
    (span,) = asked([f"9.00 {filler} 7.50", "$9.00"], {"type": "amount"}, {"9.00": 2, "$9.00": 2, "7.50": 2.1})[0].spans
    assert (span.value, span.confidence) == ("9.00", pytest.approx(0.617, abs=0.001))


def test_confidence_is_calibrated():
    (span,) = asked(["Total 9.00"], {}, {"9.00": 2}, calibration=(0.5, -1.0))[0].spans
    assert span.confidence == pytest.approx(torch.sigmoid(torch.tensor(0.5 * 4 - 1)).item(), abs=1e-3)


def test_several_values_are_not_run_together():
    page = ['between Acme Inc., a firm, and ("Birch Paper").']
    spans = asked(page, {"many": True}, {"Acme": 4, '("Birch': 3}, {"Inc.,": 3, 'Paper").': 4})[0].spans
    assert sorted(span.text for span in spans) == ["Acme Inc.", "Birch Paper"]


@pytest.mark.parametrize(("above", "answer"), [("ACME LTD", "Dayton, Ohio."), ("with offices in", "Dayton, Ohio")])
def test_a_full_stop_is_dropped_only_where_it_ends_a_longer_sentence(above, answer):
    rows = [above.split(), ["Dayton,", "Ohio."]]
    words = [(w, Box(60 * x, 20 * y, 60 * x + 50, 20 * y + 12)) for y in (0, 1) for x, w in enumerate(rows[y])]
    (span,) = asked(Text.of_page(words, 600, 800, "file"), {}, {"Dayton,": 5}, {"Ohio.": 5})[0].spans
    assert span.text == answer


def test_a_limit_reads_the_best_windows_and_says_that_it_left_others():
    pages = [f"the clause {n} says nothing" for n in range(100)]
    pages[61] = "this is governed by the laws of Ohio."
    prediction, read = asked(pages, "Which law governs the deal?", {"Ohio.": 5}, max_windows=4)
    assert ([(span.text, span.page) for span in prediction.spans], read[:2], len(read)) == ([("Ohio", 62)], [1, 62], 4)
    assert prediction.review == ("it: only 4 windows were read; --max-windows reads more.",)
    prediction, read = asked(pages, "Which law governs the deal?", {"Ohio.": 5})
    assert (len(read), prediction.review) == (100, ())


def test_an_unlikely_answer_is_not_given_but_named_for_review():
    prediction, _ = asked(["Total 9.00"], {}, {"9.00": -0.3})
    assert (prediction.spans, prediction.review) == ((), ("it: “9.00” may be it, and was not given.",))


def deed(place, value, seal):
    pages = [" ".join(["the clause says nothing"] * 70)] * 8
    pages[place] = f"{seal} signed and witnessed by {value}"
    return text_of(*pages)


def test_labels_teach_where_to_read_for_a_question_that_shares_no_word_with_the_place():
    deeds = {"Ann Bell": deed(2, "Ann Bell", "oak"), "Ann Lee": deed(5, "Ann Lee", "elm")}
    examples = [Example(Path(name), lambda _, text=text: text, fields={"it": (name,)}) for name, text in deeds.items()]
    plain = as_fields({"it": "Who bought?"})
    learnt = with_cues(plain, examples, "parser")
    assert set(learnt["it"].cues[:4]) == {"signe", "and", "witne", "by"}
    assert not {"ann", "oak"} & set(learnt["it"].cues)
    unseen, spec = deed(3, "Cox", "ash"), Spec(task="qa", order="parser", abstains=True, max_windows=2)
    found = [
        task_for(asking_for(fields, spec)).predict(Dictated(unseen, {"Cox": 5}, None), unseen, None).values()
        for fields in (plain, learnt)
    ]
    assert found == [{}, {"it": ["Cox"]}]


def test_an_amount_in_brackets_is_negative():
    (span,) = asked(["Balance ($1,200.50)"], {"type": "amount"}, {"($1,200.50)": 4})[0].spans
    assert span.value == "-1200.50"

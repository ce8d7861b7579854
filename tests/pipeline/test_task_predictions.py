import csv
import io

import numpy as np
import pytest
from task_tools import text_of

from ernie_layout.parser import Box
from ernie_layout.pipeline.tasks import bio, prediction
from ernie_layout.pipeline.tasks.errors import TaskError
from ernie_layout.pipeline.tasks.examples import Example
from ernie_layout.pipeline.tasks.kinds.extraction import Extraction
from ernie_layout.pipeline.tasks.prediction import Prediction, Span
from ernie_layout.pipeline.tasks.spec import Field, Spec


def chosen(fields, text, tags):
    """`tags` holds a tag and its probability for each word; the rest goes to O."""
    names = bio.tag_names(list(fields))
    shares = np.full((len(tags), len(names)), 1e-6)
    for word, (tag, share) in enumerate(tags):
        shares[word, 0], shares[word, names.index(tag)] = 1 - share, share
    spec = Spec(task="extract", order="parser", labels=tuple(fields), fields=fields)
    return Extraction(spec).choose(np.log(shares + 1e-9), text)


def test_the_training_labels_say_what_a_field_is(tmp_path):
    examples = [
        Example(tmp_path, fields={"date": ("2024-01-05",), "party": ("A", "B"), "tip": ("1.50",)}),
        Example(tmp_path, fields={"date": ("5 May 2024",), "party": ("7",)}),
    ]
    assert Extraction.specify(examples, "parser").fields == {
        "date": Field("date", many=False, expected=True),
        "party": Field("text", many=True, expected=True),
        "tip": Field("amount", many=False, expected=False),
    }


def test_a_single_field_takes_its_likeliest_value_of_the_right_kind():
    tags = [("B-total", 0.6), ("B-total", 0.99), ("B-total", 0.9)]
    (span,) = chosen({"total": Field("amount", False, False)}, text_of("1.00", "TOTAL RM9.00"), tags)
    assert span == Span("total", "9.00", 2, (Box(10, 0, 18, 8),), 0.9)


def test_values_are_merged_over_pages():
    tags = [("B-party", 0.9), ("I-party", 0.9), ("B-party", 0.8), ("B-party", 0.7), ("I-party", 0.7)]
    spans = chosen({"party": Field("text", True, False)}, text_of("Acme", "Tools By:Eric ACME TOOLS,"), tags)
    assert [(s.text, s.page, s.box_pages) for s in spans] == [("Acme Tools", 1, (1, 2)), ("Eric", 2, None)]


@pytest.mark.parametrize(("expected", "values"), [(True, [("9.00", 0.3)]), (False, [])])
def test_only_a_field_that_every_document_has_is_guessed(expected, values):
    spans = chosen(
        {"total": Field("amount", False, expected)}, text_of("1.00 9.00"), [("B-total", 0.1), ("B-total", 0.3)]
    )
    assert [(span.text, span.confidence) for span in spans] == values


def test_the_summary_keeps_document_text_as_text():
    spans = tuple(Span(label, text, 1, (), 0.5) for label, text in [("a", "=1+1"), ("b", "-9.00"), ("c", 'x,"y"')])
    results = [("one.pdf", Prediction(task="extract", spans=spans), None), ("@two.pdf", None, "damaged")]
    rows = list(csv.reader(io.StringIO(prediction.summary_csv("abc", results).decode("utf-8-sig"))))
    assert rows[1:] == [
        ["one.pdf", "'=1+1", "0.5", "-9.00", "0.5", 'x,"y"', "0.5", ""],
        ["'@two.pdf", *[""] * 6, "damaged"],
    ]


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "task.json").write_text('{"version": 3, "task": "tag", "order": "parser"}')
    with pytest.raises(TaskError, match=r"task\.json.*version"):
        Spec.load(tmp_path)

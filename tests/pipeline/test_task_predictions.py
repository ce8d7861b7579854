import numpy as np
import pytest
from task_tools import text_of

from ernie_layout.parser import Box
from ernie_layout.pipeline.tasks import bio
from ernie_layout.pipeline.tasks.errors import TaskError
from ernie_layout.pipeline.tasks.examples import Example
from ernie_layout.pipeline.tasks.kinds.extraction import Extraction
from ernie_layout.pipeline.tasks.prediction import Span
from ernie_layout.pipeline.tasks.spec import Field, Spec
from ernie_layout.pipeline.tasks.training.absences import with_a_field_absent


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
        "date": Field("date", many=False),
        "party": Field("text", many=True),
        "tip": Field("amount", many=False),
    }


def test_a_single_field_takes_its_likeliest_value_of_the_right_kind():
    tags = [("B-total", 0.6), ("B-total", 0.99), ("B-total", 0.9)]
    (span,) = chosen({"total": Field("amount", False)}, text_of("1.00", "TOTAL RM9.00"), tags)
    assert span == Span("total", "9.00", 2, (Box(10, 0, 18, 8),), 0.9)


def test_values_are_merged_over_pages():
    tags = [("B-party", 0.9), ("I-party", 0.9), ("B-party", 0.8), ("B-party", 0.7), ("I-party", 0.7)]
    spans = chosen({"party": Field("text", True)}, text_of("Acme", "Tools By:Eric ACME TOOLS,"), tags)
    assert [(s.text, s.page, s.box_pages) for s in spans] == [("Acme Tools", 1, (1, 2)), ("Eric", 2, None)]


def test_a_field_that_no_word_is_tagged_with_is_absent():
    assert chosen({"total": Field("amount", False)}, text_of("1.00 9.00"), [("B-total", 0.1), ("B-total", 0.3)]) == []


def test_training_also_shows_documents_without_a_field_but_with_its_neighbours(tmp_path):
    text = text_of("Date 13.01.2024 Due by 14.02.2024 Total 9.00")
    examples = [Example(tmp_path, lambda _: text, fields={"date": ("2024-01-13",), "due": ("2024-02-14",)})] * 2
    copies = list(with_a_field_absent(examples, 1, "parser", seed=0))
    assert [(" ".join(word.text for word in e.text("parser").words), e.fields) for e in copies] == [
        ("Due by 14.02.2024 Total 9.00", {"date": (), "due": ("2024-02-14",)}),
        ("Date 13.01.2024 Total 9.00", {"date": ("2024-01-13",), "due": ()}),
    ]


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "task.json").write_text('{"version": 3, "task": "tag", "order": "parser"}')
    with pytest.raises(TaskError, match=r"task\.json.*version"):
        Spec.load(tmp_path)

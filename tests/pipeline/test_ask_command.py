"""`ask`, and the way from its answers to a model of one's own."""

import csv
import json
import re
import shutil

import openpyxl
import pytest
from invoice_tools import drawn, values
from model_tools import saved_answerer
from task_tools import invoice, run

from ernie_layout.parser import parse
from ernie_layout.pipeline import ask
from ernie_layout.pipeline.tasks import prediction
from ernie_layout.pipeline.tasks.spec import Spec, bucket

pytestmark = pytest.mark.slow

FIELDS = {"total": {"question": "What is the total?", "type": "amount"}, "date": {"type": "date"}}
GERMAN = """Huber Werkzeuge GmbH
Lindenweg 4, 80331 München

Frau
Eva Brandt
Seestraße 12
10115 Berlin

Rechnung Nr. 2024-88
Datum: 14.03.2024
Buchungsnummer: DE48120399112233

Artikel\tMenge\tPreis\tBetrag
Hammer\t2\t50,00\t100,00

\t\tNetto\t100,00 €
\t\tMwSt. 19%\t19,00 €
\t\tGesamt\t119,00 €"""


@pytest.mark.network
def test_the_default_model_reads_an_invoice(examples):
    fields, document = (
        json.loads((examples / "invoice" / "fields.json").read_bytes()),
        parse(examples / "invoice" / "invoice.pdf"),
    )
    result = ask(document, fields | {"blood": "What is the patient's blood type?"})
    assert {span.label: span.value or span.text for span in result.spans} == {
        "number": "2024-0317",
        "date": "2024-03-04",
        "seller": "Valley Orchard Supplies Ltd",
        "total": "1507.20",
    }
    assert result.unanswered == ("blood",)
    total = next(span for span in result.spans if span.label == "total")
    assert [word.text for word in document.pages[0].words if word.box in total.boxes] == ["£1,507.20"]


@pytest.mark.network
def test_built_in_fields_give_sheets_with_items_and_review(examples, tmp_path):
    (inbox := tmp_path / "inbox").mkdir()
    shutil.copy(examples / "invoice" / "invoice.pdf", inbox)
    (inbox / "wrong.pdf").write_bytes(drawn(GERMAN.replace("119,00", "191,00")))
    said = run("ask", inbox, "-o", tmp_path, "--fields", "invoice", "--xlsx", "--workers", 1).stderr
    right, wrong = csv.DictReader((tmp_path / "predictions.csv").read_text("utf-8-sig").splitlines())
    assert (right["total value"], right["currency value"], right["review"]) == ("1507.20", "GBP", "")
    assert "is not the total 191,00" in wrong["review"] and "For review: 1 of 2 files" in said
    items = openpyxl.load_workbook(tmp_path / "predictions.xlsx")["items"].values
    amounts = [dict(zip(head, row, strict=True)) for head in [next(items)] for row in items]
    assert sum(row["amount value"] for row in amounts if row["file"] == "invoice.pdf") == float(right["net value"])


@pytest.mark.network
def test_absent_fields_stay_empty_and_questions_may_be_in_the_documents_language():
    absent = ["What is the IBAN?", "What is the due date?", "What is the order number?", "When does the warranty end?"]
    absent += ["What is the tracking number?", "What is the total weight?"]
    asked = {"Wie hoch ist der Gesamtbetrag?": "119.00", "Wer ist der Verkäufer?": "Huber Werkzeuge GmbH"}
    asked |= {"Wie lautet die Buchungsnummer?": "DE48120399112233"}
    result = ask(drawn(GERMAN), [*absent, *asked])
    assert (values(result), list(result.unanswered)) == (asked, absent)


@pytest.mark.network
def test_a_free_question_about_prose_is_answered():
    page = (
        "The bridge at Alder Ford was opened in May. It was designed by Mara Lindqvist,\nand took two years to build."
    )
    assert values(ask(drawn(page), "Who designed the bridge?")) == {"Who designed the bridge?": "Mara Lindqvist"}


def test_corrected_answers_train_a_better_model(tmp_path):
    start, inbox, out = saved_answerer("bert", tmp_path / "start"), tmp_path / "inbox", tmp_path / "out"
    truths = {f"sub/{n}.pdf": invoice(inbox / "sub" / f"{n}.pdf", n) for n in range(8)}
    (fields := tmp_path / "fields.json").write_text(json.dumps(FIELDS))
    asking = "ask", inbox, "-o", out, "--model", start, "--fields", fields, "--workers", 1
    run(*asking, "-q", "Who sold it?")
    written = prediction.load((out / "sub" / "0.pdf.prediction.json").read_bytes())
    assert {span.label for span in written.spans} | set(written.unanswered) == {"total", "date", "Who sold it?"}
    assert written.spans == ask((inbox / "sub" / "0.pdf").read_bytes(), FIELDS | {"Who sold it?": {}}, start).spans
    assert "8 skipped" in run(*asking, "-q", "Who sold it?").stderr

    with (out / "predictions.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    with (out / "predictions.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        for row in rows:
            truth = truths[row["file"]]
            writer.writerow(row | {"total": truth["total"], "date": truth["date"], "Who sold it?": truth["vendor"]})
    labels, model = ("--data", out / "predictions.csv", "--workers", 1), tmp_path / "model"

    def score(name, *more):
        return json.loads(run("evaluate", "--model", name, *labels, "-o", model, *more).stdout)["scores"]["f1"]

    training = "--epochs", 25, "--validate-every", 999, "--learning-rate", 1e-2, "--freeze", -1, "--attention", "plain"
    reading = "--fields", fields, "--max-windows", 3
    run("finetune", "--task", "extract", "--model", start, *reading, *labels, "-o", model, *training)
    assert score(start, "--fields", fields) < 0.6 < 0.8 < score(model)
    spec = Spec.load(model)
    assert (spec.fields["total"].question, spec.max_windows) == ("What is the total?", 3)
    assert bucket("total") in spec.fields["total"].cues
    refused = run("finetune", "--task", "extract", "--max-windows", 3, *labels, "-o", tmp_path / "tagger", status=2)
    assert "--max-windows needs" in refused.output


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"total": {"type": "colour"}}', "the field 'total' has the type 'colour'"),
        ('{"total": {"questoin": "?"}}', "the field 'total'.*questoin"),
        ("{}", "there is no question"),
        ("[", ""),
    ],
)
def test_a_malformed_fields_file_is_named(content, message, examples, tmp_path):
    (tmp_path / "fields.json").write_text(content)
    output = run("ask", examples, "-o", tmp_path, "--fields", tmp_path / "fields.json", status=1).output
    assert re.search(rf"fields\.json: {message}", output)


def test_a_model_that_cannot_answer_is_refused(examples, tmp_path):
    tagger = shutil.copytree(examples.parent / "tests" / "released" / "samples" / "finetuned-1", tmp_path / "tagger")
    assert (
        "answers no questions" in run("ask", examples, "-o", tmp_path, "-q", "Who?", "--model", tagger, status=2).output
    )
    assert "--question" in run("ask", examples, "-o", tmp_path, status=2).output

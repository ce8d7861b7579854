"""Small invoices with or without XML, and a reader whose findings the test dictates."""

import io
import math
from types import SimpleNamespace

import pikepdf
import torch
from reportlab.pdfgen.canvas import Canvas

from ernie_layout.parser import parse
from ernie_layout.pipeline.tasks.asking.fields import as_fields, asking_for
from ernie_layout.pipeline.tasks.asking.reader.reading import Place, Reading
from ernie_layout.pipeline.tasks.einvoice import attached_invoice
from ernie_layout.pipeline.tasks.kinds import task_for
from ernie_layout.pipeline.tasks.predictor import Predictor
from ernie_layout.pipeline.tasks.spec import Spec
from ernie_layout.pipeline.tasks.text import Text

TABS = (50, 300, 380, 470)


def drawn(*pages, xml=None, name="factur-x.xml"):
    """A page is lines, whose columns are parted by tabs. Neighbouring lines that begin with "|" are a ruled table."""
    file = io.BytesIO()
    canvas = Canvas(file)
    for page in pages:
        canvas.setFont("Helvetica", 10)
        for row, line in enumerate(page.strip("\n").split("\n")):
            cells, y = line.lstrip("|").split("\t"), 790 - 18 * row
            for x, cell in zip(TABS, cells, strict=False):
                canvas.drawString(x, y, cell)
            if line.startswith("|"):
                canvas.grid([x - 4 for x in TABS[: len(cells)]] + [550], [y - 5, y + 13])
        canvas.showPage()
    canvas.save()
    if xml is None:
        return file.getvalue()
    with pikepdf.open(file) as pdf:
        pdf.attachments[name] = pikepdf.AttachedFileSpec(pdf, xml.encode(), filename=name)
        pdf.save(file := io.BytesIO())
    return file.getvalue()


def read_as(pdf, findings, fields="invoice", kind="bill", change=lambda text: text):
    """`findings` has each fact's log odds by its words. "9.00@1" names the second place that has them."""
    text = change(Text.of_document(parse(pdf, ocr="off"), "parser")._replace(einvoice=attached_invoice(pdf)))
    words = [word.text for word in text.words]

    def place(name, score):
        wanted, _, count = name.partition("@")
        run = wanted.split()
        start = [n for n in range(len(words)) if words[n : n + len(run)] == run][int(count or 0)]
        return Place(range(start, start + len(run)), math.exp(score))

    facts = {
        fact: sorted((place(*pair) for pair in own.items()), key=lambda p: -p.odds) for fact, own in findings.items()
    }
    reader = SimpleNamespace(read=lambda *_: Reading(kind, facts, {}))
    task = task_for(asking_for(as_fields(fields), Spec(task="qa", order="parser", abstains=True)))
    return task.predict(Predictor(None, None, torch.device("cpu"), reader=reader), text, None)


def values(prediction):
    return {span.label: span.value or span.text for span in prediction.spans}


def item_values(rows):
    return [[span.value or span.text for span in row.values()] for row in rows]

import json
from collections import Counter

import pytest
from page_tools import BOLD, Pdf, paragraph
from score import letters

from ernie_layout.parser.interop import form_fields, from_words


def pairs(document):
    return [(field.label, field.value) for field in form_fields(document)]


def test_values_beside_after_and_under_their_labels():
    pdf = Pdf().text(60, 150, "Keeper:").text(200, 150, "Ada Marsh")
    pdf.text(60, 190, "Boat: Petrel 2 Arrives at: 10:30").text(60, 230, "Signature: ______________")
    pdf.text(60, 280, "Harbour", BOLD, 8).text(60, 292, "North Quay").text(60, 340, "Order").text(200, 340, "4711")
    document = pdf.parse()
    assert pairs(document) == [
        *[("Keeper", "Ada Marsh"), ("Boat", "Petrel 2"), ("Arrives at", "10:30"), ("Signature", "")],
        *[("Harbour", "North Quay"), ("Order", "4711")],
    ]
    first = form_fields(document)[0]
    assert (first.page, first.label_box.x0, first.value_box.x0) == (1, 60, 200)


def test_a_colon_in_prose_makes_no_field():
    pdf = Pdf()
    pdf.lines(60, 150, [paragraph(1, 16)[:-1], "stores: " + paragraph(2, 15).lower()], 480)
    assert pairs(pdf.parse()) == []


@pytest.mark.slow
def test_no_score_drops_on_scanned_forms(data):
    """A pair is right if its label is a question of FUNSD, and its value is all of that question's answers."""
    right = found = wanted = 0
    for path in sorted((data / "funsd/testing_data/annotations").glob("*.json")):
        entities = {entity["id"]: entity for entity in json.loads(path.read_bytes())["form"]}
        truth = []
        for n, question in entities.items():
            answers = [entities[b] for a, b in question["linking"] if a == n and entities[b]["label"] == "answer"]
            if question["label"] == "question" and (value := letters(" ".join(own["text"] for own in answers))):
                truth.append((letters(question["text"]), value))
        words = [word for entity in entities.values() for word in entity["words"] if word["text"].strip()]
        document = from_words([word["text"] for word in words], [word["box"] for word in words])
        offered = [(letters(label), letters(value)) for label, value in pairs(document) if letters(value)]
        right += (Counter(truth) & Counter(offered)).total()
        found, wanted = found + len(offered), wanted + len(truth)
    print(f"precision {right / found:.3f}, recall {right / wanted:.3f}, of {wanted} pairs")
    assert right / found >= 0.65 and right / wanted >= 0.44

"""A tiny encoder, and invoices that it can learn in a few seconds."""

import json
import random
import string

import torch
from click.testing import CliRunner
from reportlab.pdfgen.canvas import Canvas
from transformers import BertConfig, BertModel, BertTokenizer

from ernie_layout.parser import Box, Page, Word
from ernie_layout.pipeline.cli import main
from ernie_layout.pipeline.tasks.text import Text

VENDORS = ["Acme Tools", "Birch Paper Mill", "Corvid Books", "Delta Freight"]
MONTHS = ["January", "March", "June", "October"]
PHRASES = "invoice letter date total tax thank you dear reader yours truly who what is the vendor"


def run(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def tiny_encoder(folder, positions=64):
    words = " ".join([PHRASES, *VENDORS, *MONTHS]).lower().split()
    characters = string.ascii_lowercase + string.digits + ".,:/-?"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *characters, *(f"##{c}" for c in characters)]
    BertTokenizer(vocab={piece: number for number, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(pieces), max_position_embeddings=positions, **sizes)).save_pretrained(folder)
    return folder


def write_pdf(path, *pages):
    """Each page is a list of (x, y from the top, text)."""
    path.parent.mkdir(parents=True, exist_ok=True)
    canvas = Canvas(str(path), pagesize=(400, 500))
    for page in pages:
        for x, y, text in page:
            canvas.drawString(x, 500 - y, text)
        canvas.showPage()
    canvas.save()


def invoice(path, seed, cover=False):
    """Writes an invoice and gives its fields, with the date spelled otherwise than on the page."""
    rng = random.Random(seed)
    vendor, day, month = rng.choice(VENDORS), rng.randint(13, 28), rng.randrange(4)
    tax, total = f"{rng.randint(1, 9)}.{rng.randint(10, 99)}", f"{rng.randint(10, 99)}.{rng.randint(10, 99)}"
    lines = ["Invoice", vendor, f"Date {day} {MONTHS[month]} 2024", f"Tax {tax}", f"Total {total}", "Thank you"]
    page = [(40, 100 + 50 * row, text) for row, text in enumerate(lines)]
    write_pdf(path, *[[(40, 420, "Thank you")]] * cover, page)
    return {"vendor": vendor, "date": f"2024-{(1, 3, 6, 10)[month]:02}-{day}", "total": total}


def write_labels(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    return path


def write_funsd(folder, forms=3):
    """Two questions side by side, each with an answer of two lines, so that a raster scan splits the answers."""
    from PIL import Image

    def item(number, label, link, *words):
        boxes = [{"text": text, "box": [x, y, x + 50, y + 12]} for text, x, y in words]
        return {"id": number, "label": label, "words": boxes, "linking": [link] if link else [], "text": "", "box": []}

    form = [
        item(0, "question", [0, 1], ("Vendor:", 20, 40)),
        item(1, "answer", [0, 1], ("Acme", 20, 56), ("Tools", 20, 72)),
        item(2, "question", [2, 3], ("Date:", 250, 40)),
        item(3, "answer", [2, 3], ("June", 250, 56), ("", 310, 56), ("2024", 250, 72)),
        item(4, "other", None, ("Thank", 20, 300), ("you", 75, 300)),
    ]
    for split in "training_data", "testing_data":
        for kind in "annotations", "images":
            (folder / split / kind).mkdir(parents=True)
        for number in range(forms):
            (folder / split / "annotations" / f"{number}.json").write_text(json.dumps({"form": form}))
            Image.new("L", (400, 500), 255).save(folder / split / "images" / f"{number}.png")
    return folder


def write_cord(folder, receipts=2):
    from PIL import Image

    def word(text, x, y):
        quad = {"x1": x, "y1": y, "x2": x + 40, "y2": y - 2, "x3": x + 41, "y3": y + 10, "x4": x + 1, "y4": y + 12}
        return {"quad": quad, "is_key": 0, "row_id": y, "text": text}

    receipt = {
        "dontcare": [],
        "valid_line": [
            {"words": [word("Iced", 10, 50), word("Tea", 60, 50)], "category": "menu.nm", "group_id": 3},
            {"words": [word("9.000", 200, 50)], "category": "menu.price", "group_id": 3},
        ],
        "meta": {"version": "v0.1", "split": "train", "image_id": 0, "image_size": {"width": 300, "height": 400}},
        "roi": {},
        "repeating_symbol": [],
    }
    for split in "train", "dev", "test":
        for kind in "json", "image":
            (folder / split / kind).mkdir(parents=True)
        for number in range(receipts):
            (folder / split / "json" / f"receipt_{number:05}.json").write_text(json.dumps(receipt))
            Image.new("RGB", (300, 400), "white").save(folder / split / "image" / f"receipt_{number:05}.png")
    return folder


def text_of(*pages):
    words = [
        Word(word, Box(10 * i, 0, 10 * i + 8, 8), number, 0, 0, i)
        for number, page in enumerate(pages, 1)
        for i, word in enumerate(page.split())
    ]
    return Text(tuple(words), {n: Page(n, 100, 100, "none", "", ()) for n in range(1, len(pages) + 1)})

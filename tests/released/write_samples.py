"""How the samples were made, with commit 5f7b9b1 installed:  python write_samples.py FOLDER

FOLDER must hold checkpoint-1. Never write a released sample again: a later format gets new ones beside it.
All paths are relative, because runs record them.
"""

import json
import os
import shutil
import sys
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from unittest.mock import patch

import click
import torch
from click.testing import CliRunner
from reportlab.pdfgen.canvas import Canvas
from torch.optim.optimizer import register_optimizer_step_pre_hook
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel

from ernie_layout.parser import Limits, parse
from ernie_layout.parser.interop import from_paddleocr
from ernie_layout.pipeline.cli import main

FINETUNE = (
    "finetune --task extract --data invoices/labels.jsonl --model checkpoint-1 --no-images --max-steps 300"
    " --validate-every 299 --learning-rate 0.02 --device cpu --workers 1"
)
PRETRAIN = (
    "pretrain notes --model checkpoint-1 --max-steps 6 --save-every 5 --log-every 1 --batch-size 2"
    " --learning-rate 0.01 --device cpu --workers 1"
)


def run(command, status=0):
    result = CliRunner().invoke(main, command, catch_exceptions=False)
    assert result.exit_code == status, result.output


def write_pdf(path, *pages):
    """Each page is a list of (x, y from the top, text), and of (x0, y0, x1, y1) for strokes."""
    canvas = Canvas(path, pagesize=(400, 500), invariant=True)
    for page in pages:
        for x, y, *rest in page:
            if len(rest) == 1:
                canvas.drawString(x, 500 - y, rest[0])
            else:
                canvas.line(x, 500 - y, rest[0], 500 - rest[1])
        canvas.showPage()
    canvas.save()


def write_lines(path, rows):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))


def write_commands():
    def described(command):
        parameters = command.get_params(click.Context(command, help_option_names=["-h", "--help"]))
        for parameter in parameters:
            facts = {
                "argument": isinstance(parameter, click.Argument),
                "required": parameter.required,
                "switch": getattr(parameter, "is_flag", False),
                "repeats": parameter.multiple or parameter.nargs == -1,
                "choices": list(getattr(parameter.type, "choices", [])),
                "envvar": parameter.envvar,
            }
            yield {"names": parameter.opts + parameter.secondary_opts} | {k: v for k, v in facts.items() if v}

    commands = {"": main} | {name: main.get_command(None, name) for name in main.list_commands(None)}
    parts = [
        f'"{name}": [\n' + ",\n".join(f"  {json.dumps(row)}" for row in described(command)) + "\n]"
        for name, command in commands.items()
    ]
    Path("commands.json").write_text("{\n" + ",\n".join(parts) + "\n}\n")


def write_documents():
    """With the fields that document-1.json leaves at their defaults."""
    opening = [(40, 420, "The ferry leaves the northern pier at seven every morn-")]
    opening += [(40, 434, "ing and returns with the tide, unless the wind keeps it in")]
    ending = [(40, 60, "the harbour.")]
    strokes = [(40, y, 280, y) for y in (100, 120, 160)] + [(x, 100, x, 160) for x in (40, 120, 280)]
    strokes += [(120, 140, 280, 140), (200, 120, 200, 160)]
    cells = [(45, 114, "Pier"), (185, 114, "Fares"), (45, 144, "North")]
    cells += [(125, 134, "12"), (205, 134, "14"), (125, 154, "16"), (205, 154, "18")]
    crowded = [(40, 60 + 14 * row, "too many words") for row in range(12)]
    write_pdf("ferry.pdf", opening, ending + strokes + cells, crowded, [(40, 100, 200, 300)] * 2)
    document = parse("ferry.pdf", ocr="off", limits=Limits(words=30))
    Path("ferry-1.json").write_text(document.to_json())
    os.remove("ferry.pdf")
    line = [[[10, 10], [110, 10], [110, 22], [10, 22]], ("Hello world", 0.9)]
    Path("recognised-1.json").write_text(from_paddleocr([line], size=(600, 800)).to_json())


def write_inputs():
    """One column of short lines, which no release can read in another order."""
    os.mkdir("invoices")
    totals = {"a.pdf": "54.65", "b.pdf": "18.20", "c.pdf": "73.91", "d.pdf": "26.40"}
    for name, total in totals.items():
        write_pdf(f"invoices/{name}", [(40, 150, "Paper and ink"), (40, 200, f"Total {total}"), (40, 250, "Paid")])
    write_lines("invoices/labels.jsonl", ({"file": name, "fields": {"total": t}} for name, t in totals.items()))
    # Bare words get a white picture, so their cache does not depend on a machine's fonts.
    os.mkdir("notes")
    for name, text in ("a", "the ferry leaves at seven"), ("b", "it returns with the tide"):
        page = {"words": [text], "boxes": [[40, 200, 240, 212]], "width": 400, "height": 500}
        write_lines(f"notes/{name}.json", [page])


def write_batch():
    replace = Path.replace

    def stopping(path, target):
        if target.name.startswith(("c.pdf.md", "d.pdf")):
            raise KeyboardInterrupt
        return replace(path, target)

    with patch.object(Path, "replace", stopping):
        run("parse invoices -o batch-1 --workers 1", status=130)


def write_perplexity():
    tokenizer = AutoTokenizer.from_pretrained("checkpoint-1", bos_token="[CLS]")
    tokenizer.save_pretrained("language-model")
    torch.manual_seed(0)
    sizes = {"n_positions": 32, "n_embd": 4, "n_layer": 1, "n_head": 1, "bos_token_id": 2, "eos_token_id": 3}
    config = GPT2Config(vocab_size=len(tokenizer), initializer_range=0.5, **sizes)
    GPT2LMHeadModel(config).save_pretrained("language-model")
    Path("empty.pdf").touch()
    run("ppl invoices empty.pdf -o ppl-1 --lm language-model --order parser,drawing --workers 1", status=1)
    os.remove("empty.pdf")
    os.remove("ppl-1/ppl.html")


@contextmanager
def stopped_before(step):
    steps = count(1)

    def stop(*arguments):
        if next(steps) == step:
            raise KeyboardInterrupt

    with register_optimizer_step_pre_hook(stop):
        yield


def write_training():
    run(f"{FINETUNE} -o finetuned-1")
    with stopped_before(300):
        run(f"{FINETUNE} -o finetuning-1", status=130)
    os.remove("finetuning-1/parsed/report.jsonl")  # it alone has absolute paths
    run("encode invoices/a.pdf --model finetuned-1 -o vectors-1 --workers 1")
    run("predict invoices/a.pdf --model finetuned-1 -o predictions-1 --workers 1")
    run(f"{PRETRAIN} -o pretrained-1")
    with stopped_before(6):
        run(f"{PRETRAIN} -o pretraining-1", status=130)
    for folder in "finetuned-1/parsed", "pretrained-1/pages", "pretrained-1/state":  # the stopped runs have these
        shutil.rmtree(folder)

    write_lines("kinds.jsonl", ({"file": f"invoices/{n}.pdf", "label": "bill" if n < "c" else "note"} for n in "abcd"))
    run("finetune --task classify --data kinds.jsonl --model checkpoint-1 --max-steps 2 -o kinds --workers 1")
    run("predict invoices/b.pdf --model kinds -o kinds/out --workers 1")
    shutil.copy("kinds/out/b.pdf.prediction.json", "classes-1.prediction.json")
    shutil.rmtree("kinds")
    os.remove("kinds.jsonl")


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    write_commands()
    write_documents()
    write_inputs()
    write_batch()
    write_perplexity()
    write_training()

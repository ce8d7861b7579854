"""The layout stages as a whole: golden pages, reasons, pages that fail, and inputs that stay as they were."""

import pickle
import re

import pytest
from golden_pages import FOLDER, PAGES, article, outline_of, report
from msgspec.structs import replace

from ernie_layout.parser import Document, assemble, parse, records
from ernie_layout.parser.api import build
from ernie_layout.parser.blocks.furniture import running_heads
from ernie_layout.parser.evidence import scores
from ernie_layout.parser.evidence.scores import gather_evidence
from ernie_layout.parser.interop import model_inputs
from ernie_layout.parser.isolation import EachPage
from ernie_layout.parser.lines.upright import split_by_direction
from ernie_layout.parser.order import continuation
from ernie_layout.parser.read.source import read_pages
from ernie_layout.parser.resolve import resolve
from ernie_layout.parser.settings import Settings


@pytest.mark.parametrize("name", PAGES)
def test_a_golden_page_keeps_its_order_and_roles(name):
    assert outline_of(name) == (FOLDER / f"{name}.txt").read_text("utf-8")


@pytest.mark.parametrize("name", PAGES)
def test_every_block_names_the_rule_for_its_role_and_explaining_changes_nothing_else(name):
    pdf = PAGES[name]().bytes()
    plain, explained = parse(pdf), parse(pdf, explain=True)
    assert all(any(reason.startswith(f"{b.role}: ") for reason in b.reasons) for b in explained.blocks)
    assert tuple(replace(block, reasons=()) for block in explained.blocks) == plain.blocks
    assert "reasons" not in plain.to_json()
    assert Document.from_json(explained.to_json()) == explained


def test_reasons_say_what_cut_joined_and_continued_a_block():
    reasons = {reason for block in article().parse(explain=True).blocks for reason in block.reasons}
    assert "running_head: it repeats in this place on 2 of the pages nearby" in reasons
    assert {"cut", "joined", "continues"} <= {reason.partition(":")[0] for reason in reasons}
    (table,) = (block for block in report().parse(explain=True).blocks if block.table)
    assert re.fullmatch(r"table: (0\.[5-9]\d|1\.00)", table.reasons[0])
    assert any(re.fullmatch(r"heading: [\d.]+; not text: [\d.]+", reason) for reason in reasons)


@pytest.mark.parametrize("name", PAGES)
def test_stages_leave_their_input_alone(name):
    contents = list(read_pages(PAGES[name]().bytes(), Settings()))
    uprights = [split_by_direction(content)[0] for content in contents]
    before = pickle.dumps([contents, [upright.spans for upright in uprights]])
    for pages in gather_evidence({n: [upright] for n, upright in enumerate(uprights, 1)}, EachPage()):
        assert all(resolve(own, explain=True).flow for own in pages.values())
    assert build(contents) == build(contents)
    assert pickle.dumps([contents, [upright.spans for upright in uprights]]) == before


def test_a_stage_that_drops_a_block_costs_the_page_its_order_and_no_word(monkeypatch):
    whole = report().parse()
    monkeypatch.setattr(assemble, "in_page_order", lambda head, main, turned, foot: [*head, *main[1:], *turned, *foot])
    for page, sound in zip(report().parse().pages, whole.pages, strict=True):
        assert "layout failed" in page.error and len(page.words) == len(sound.words)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("module", "stage", "page_of"),
    [
        (assemble, "split_by_direction", lambda content: content),
        (running_heads, "outer_rows", lambda upright: upright.content),
        (scores, "span_graph", lambda upright: upright.content),
        (assemble, "resolve", lambda directions: directions[0].upright.content),
        (continuation, "_parts_together", lambda blocks: blocks[0].upright.content),
        (records, "_page", lambda content: content),
    ],
)
def test_an_error_in_any_stage_costs_one_page_its_order(monkeypatch, module, stage, page_of):
    pdf, sound = article().bytes(), getattr(module, stage)
    whole = parse(pdf)

    def faulty(first, *rest, **options):
        if page_of(first).number == 2:
            raise IndexError("a bug")
        return sound(first, *rest, **options)

    monkeypatch.setattr(module, stage, faulty)
    document = parse(pdf)
    first, bad, last = document.pages
    assert "IndexError: a bug" in bad.error and first.error is last.error is None
    assert sorted(word.index for word in bad.words) == list(range(len(whole.pages[1].words)))
    assert [word.box.y0 for word in bad.words] == sorted(word.box.y0 for word in bad.words)
    for page, expected in (first, whole.pages[0]), (last, whole.pages[2]):
        assert [(b.role, len(b.words)) for b in page.blocks] == [(b.role, len(b.words)) for b in expected.blocks]
    assert [block.id for block in document.blocks] == list(range(len(document.blocks)))
    assert all(edge.source < edge.target < len(document.blocks) for edge in document.edges)
    assert [len(inputs.words) for inputs in model_inputs(pdf)] == [len(page.words) for page in whole.pages]

import json
import os
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from markdown_it import MarkdownIt

from ernie_layout.parser import Block, Box, Cell, Document, Line, Page, ParseError, Table, Word, parse
from ernie_layout.parser.export.json_format import schema

SCHEMA = Path(__file__).parents[2] / "parser" / "export" / "document.schema.json"
BOX = Box(0, 0, 1, 1)
SYNTAX = [
    "#",
    ">",
    "-",
    "+",
    "=",
    "---",
    "*",
    "_",
    "`",
    "```",
    "~~",
    "[a](b)",
    "![a](b)",
    "[a]:",
    "<b>",
    "</table>",
    "<script>",
    "&amp;",
    "\\",
    "|",
    "$x$",
    "1.",
    "2)",
    "a",
    "http://a.b",
]


def test_the_shipped_schema_is_current_and_describes_what_is_written(examples):
    def unordered(part):  # msgspec's releases order the alternatives differently
        return part | {"anyOf": sorted(part["anyOf"], key=str)} if "anyOf" in part else part

    shipped = json.loads(SCHEMA.read_bytes(), object_hook=unordered)
    assert shipped == json.loads(json.dumps(schema()), object_hook=unordered)
    stored = json.loads(parse(examples / "table.pdf").to_json())
    jsonschema.validate(stored, shipped)
    stored["pages"][0]["blocks"][0]["role"] = "poem"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(stored, shipped)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"format": "ernie-layout-document", "version": 2}', "version 2"),
        ('{"format": "ernie-layout-document", "version": 1, "pages": []}', "edges"),
        ('{"pages": []}', "not a parsed document"),
        ("", "not a parsed document"),
    ],
)
def test_other_json_is_refused_with_the_cause(text, cause):
    with pytest.raises(ParseError, match=cause):
        Document.from_json(text)


@pytest.mark.slow
def test_output_is_the_same_in_every_process(examples):
    script = "import sys; from ernie_layout.parser import parse; print(parse(sys.argv[1]).to_json())"
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script, examples / "article.pdf"], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "123"
    }
    assert len(outputs) == 1


def rendered(texts, role, table=None):
    line = Line(0, BOX, tuple(Word(text, BOX, 1, 0, 0, n) for n, text in enumerate(texts)))
    page = Page(1, 1, 1, "text-layer", "", (Block(0, role, BOX, (line,), 2, table),))
    markdown = Document((page,), ()).to_markdown()
    return html.fromstring(f"<div>{MarkdownIt().enable(['table', 'strikethrough']).render(markdown)}</div>")


@given(st.lists(st.sampled_from(SYNTAX), min_size=1, max_size=5))
@pytest.mark.parametrize(("role", "tags"), [("text", ["p"]), ("heading", ["h2"]), ("code", ["pre", "code"])])
def test_text_stays_text_in_markdown(role, tags, texts):
    tree = rendered(texts, role)
    assert [element.tag for element in tree.iterdescendants()] == tags
    assert tree.text_content().split() == texts


@given(st.lists(st.sampled_from(SYNTAX), min_size=3, max_size=3), st.booleans())
def test_text_stays_text_in_pipe_tables_and_html_tables(texts, spans):
    top = [Cell(0, 0, BOX, texts[0], (), 1, 2)] if spans else [Cell(0, n, BOX, texts[0], ()) for n in range(2)]
    cells = (*top, Cell(1, 0, BOX, texts[1], ()), Cell(1, 1, BOX, texts[2], ()))
    found = list(rendered(texts, "table", Table(2, 2, 1, cells)).iter("th", "td"))
    assert [(cell.text, len(cell)) for cell in found] == [(cell.text, 0) for cell in cells]

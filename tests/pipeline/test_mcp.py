"""`mcp` on standard input and output, with the SDK's own client."""

import asyncio
import json
import os
import re
import shutil

import pytest
from batch_tools import COMMAND, write_pdf
from invoice_tools import drawn
from mcp import Client, StdioServerParameters

from ernie_layout.parser import parse
from ernie_layout.pipeline.agents.texts import part_of

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def root(tmp_path_factory, examples):
    folder = tmp_path_factory.mktemp("mcp")
    secret = write_pdf(folder / "root-other" / "secret.pdf", "The password is hunter2")
    (root := folder / "root" / "sub").mkdir(parents=True)
    shutil.copy(examples / "article.pdf", root.parent)
    shutil.copy(examples / "invoice" / "invoice.pdf", root.parent)
    (root / "stock.pdf").write_bytes(drawn("The stock of the café follows.", "|Part\tCount\n|Brass bolt\t12\n|Nut\t40"))
    (root / "broken.pdf").write_text("no")
    (root / "link.pdf").symlink_to(secret)
    (root / "out").symlink_to(secret.parent)
    return root.parent


def called(root, *calls):
    """Each call's text, with "error: " before that of one that failed."""

    async def session():
        arguments = [*COMMAND[1:], "mcp", "--root", str(root), "--workers", "1", "--ocr", "off"]
        async with Client(StdioServerParameters(command=COMMAND[0], args=arguments, env=dict(os.environ))) as client:
            results = [await client.call_tool(name, given) for name, given in calls]
        return ["error: " * bool(result.is_error) + result.content[0].text for result in results]

    return asyncio.run(session())


def test_the_tools_read_outline_search_and_give_tables(root):
    names, page, outline, tables, found, broken = called(
        root,
        ("list_documents", {}),
        ("read_document", {"path": "article.pdf", "pages": "2"}),
        ("outline", {"path": "article.pdf"}),
        ("tables", {"path": "sub/stock.pdf"}),
        ("search", {"query": "BOLT brass", "path": "sub"}),
        ("read_document", {"path": "sub/broken.pdf"}),
    )
    assert names.split() == ["article.pdf", "invoice.pdf", "sub/broken.pdf", "sub/stock.pdf"]
    assert page == parse(root / "article.pdf", pages=[2], ocr="off").to_markdown(page_markers=True)
    headings = [block for block in parse(root / "article.pdf", ocr="off").blocks if block.role == "heading"]
    assert re.findall(r"- (.*) \(page (\d)\)", outline) == [(own.text, str(own.words[0].page)) for own in headings]
    assert tables.startswith("Table 1, page 2:") and "| Brass bolt | 12 |" in tables
    assert found.startswith("sub/stock.pdf, page 2: Brass bolt | 12") and "sub/broken.pdf was not searched" in found
    assert broken.startswith("error: ") and "sub/broken.pdf: this is not a PDF" in broken


def test_nothing_outside_the_root_is_read(root):
    paths = (
        "../root-other/secret.pdf",
        str(root.parent / "root-other" / "secret.pdf"),
        "sub/link.pdf",
        "sub/out/secret.pdf",
    )
    calls = [
        (tool, {"path": path}) for path in paths for tool in ("read_document", "outline", "tables", "list_documents")
    ]
    *refusals, found = called(root, *calls, ("search", {"query": "password"}))
    assert all("outside the folder" in refusal for refusal in refusals) and "hunter2" not in found


@pytest.mark.network
def test_it_asks(root):
    (answer,) = called(root, ("ask", {"path": "invoice.pdf", "fields": "invoice"}))
    assert {"label": "total", "page": 1, "value": "1507.20"}.items() <= next(
        span for span in json.loads(answer)["spans"] if span["label"] == "total"
    ).items()


def test_a_long_result_comes_in_parts_that_lose_nothing():
    text = "".join(f"Paragraph {n} says little.\n\n" for n in range(2000))
    parts = [part_of(text, n).rpartition("\n[") for n in (1, 2, 3)]
    assert "".join(part[0] for part in parts) == text and all(part[0].endswith("\n") for part in parts)
    assert [part[2] for part in parts[1:]] == ["Part 2 of 3. Call again with part=3 for the next.]", "Part 3 of 3.]"]
    with pytest.raises(ValueError, match="the last is 3"):
        part_of(text, 4)

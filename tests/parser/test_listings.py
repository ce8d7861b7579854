"""A listing is one fence with its own spacing."""

import re

import pytest
import typst
from page_tools import Pdf, paragraph

from ernie_layout.parser import parse

PROGRAM = "function add(a, b) {\n    return a + b;\n}\n\nconsole.log(add(3, 5));\nconst xs = [1, 2].map(x => x * 2);"
QUERY = """\
SELECT   o.id,       c.name,     o.total
FROM     orders      o
JOIN     customers   c   ON  c.id = o.customer
WHERE    o.total     >   100
  AND    o.year      =   2024
ORDER BY o.total     DESC;"""


def in_fixed_columns(code, is_numbered):
    """As TeX's listings sets it: the letters of each token are spread over columns that are wider than they are."""
    pdf, width, letter = Pdf(), 6.2, 5.4
    pdf.prose(60, 100, [paragraph(0)], 480)
    pdf.text(220, 165, "Listing 1: A small program.")
    for row, line in enumerate(code.splitlines()):
        pdf.text(62, 185 + 12 * row, str(row + 1) * is_numbered, size=7)
        for token in re.finditer(r"\w+|[^\w\s]+", line):
            gap = len(token[0]) * (width - letter) / (len(token[0]) + 1)
            for n, character in enumerate(token[0]):
                pdf.text(80 + token.start() * width + gap + n * (letter + gap), 185 + 12 * row, character, "Courier", 9)
    pdf.prose(60, 290, [paragraph(1)], 480)
    return pdf.parse()


@pytest.mark.parametrize("is_numbered", [False, True])
@pytest.mark.parametrize("code", [PROGRAM, QUERY], ids=["program", "query"])
def test_a_listing_in_fixed_columns(code, is_numbered):
    document = in_fixed_columns(code, is_numbered)
    assert (
        document.to_markdown()
        == f"{paragraph(0)}\n\nListing 1: A small program.\n\n```\n{code}\n```\n\n{paragraph(1)}\n"
    )
    assert code in document.to_text()


@pytest.mark.parametrize("code", [PROGRAM, QUERY], ids=["program", "query"])
def test_a_coloured_listing(code):
    source = f"{paragraph(0)}\n```{'js' if code is PROGRAM else 'sql'}\n{code}\n```\n{paragraph(1)}"
    assert f"\n```\n{code}\n```\n" in parse(typst.compile(source.encode()), ocr="off").to_markdown()

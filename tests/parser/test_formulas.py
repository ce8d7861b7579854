"""Formulas come out as the LaTeX that would print them, and nothing else does."""

import re
import shutil

import pytest
import typst
from formulas import KATEX, by_typst, normal, refused_by_katex, share_right
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from page_tools import ITALIC, Pdf, paragraph
from random_formulas import formulas
from scan_tools import render, saved
from stream_tools import drawn, prose, show

from ernie_layout.parser import Document, parse
from ernie_layout.parser.content import Glyph
from ernie_layout.parser.formulas.latex import rebuild
from ernie_layout.parser.interop import chunks

needs_katex = pytest.mark.skipif(not (KATEX.exists() and shutil.which("node")), reason="needs KaTeX and Node.js")

DISPLAYS = {
    "x = (-b plus.minus sqrt(b^2 - 4 a c)) / (2 a)": r"x = \frac{-b \pm \sqrt{b^{2} - 4ac}}{2a}",
    "S_n = sum_(i=1)^n sum_(j=1)^m a_(i j)": r"S_{n} = \sum_{i = 1}^{n} \sum_{j = 1}^{m} a_{ij}",
    "F(t) = integral_0^t e^(-lambda s^2) d s": r"F(t) = \int_{0}^{t} e^{-\lambda s^{2}}ds",
    "lim_(h -> 0) (sin h) / h = 1": r"\lim_{h \to 0} \frac{\sin h}{h} = 1",
    "y = 1 / (1 + 1 / x)": r"y = \frac{1}{1 + \frac{1}{x}}",
    "c = root(3, V / (2 pi))": r"c = \sqrt[3]{\frac{V}{2\pi}}",
    "hat(y) = macron(x) + overline(a b)": r"\hat{y} = \bar{x} + \overline{ab}",
    "A = P (1 + r / n)^(n t)": r"A = P\left( 1 + \frac{r}{n} \right)^{nt}",
    "x in RR^n": r"x \in \mathbb{R}^{n}",
    'M = mat(delim: "[", a, b; c, d^2)': r"M = \begin{bmatrix} a & b \\ c & d^{2} \end{bmatrix}",
    "M = mat(a, b; c, d; e^2, f_2)": r"M = \begin{pmatrix} a & b \\ c & d \\ e^{2} & f_{2} \end{pmatrix}",
    "a <= b": r"a \leq b",
    'f(x) = cases(x quad & "if" x > 0, 0 & "otherwise")': (
        r"f(x) = \begin{cases} x & \text{if}\ x > 0 \\ 0 & \text{otherwise} \end{cases}"
    ),
    r"y &= (a + b)^2 \ &= a^2 + 2 a b": r"\begin{aligned} y &= (a + b)^{2} \\ &= a^{2} + 2ab \end{aligned}",
}


def typeset(source):
    return typst.compile(f"{paragraph(0)}\n{source}\n{paragraph(1)}".encode(), ignore_system_fonts=True)


def displays(document):
    return [block.latex for block in document.blocks if block.role == "formula"]


@pytest.mark.parametrize("source", DISPLAYS)
def test_a_displayed_formula_is_one_block(source):
    document = parse(typeset(f"$ {source} $"), ocr="off")
    assert [block.role for block in document.blocks] == ["text", "formula", "text"]
    assert (displays(document), document.pages[0].unread) == ([DISPLAYS[source]], ())


def test_every_output_has_the_latex_and_the_words_keep_their_boxes():
    source = '#set math.equation(numbering: "(1)")\nSo $x_i^2$ is small, and $y = 3$.\n$ z = a / b $'
    document = parse(typeset(source), ocr="off")
    for text in document.to_markdown(), document.to_text(), *(chunk.text for chunk in chunks(document)):
        assert "So $x_{i}^{2}$ is small, and 𝑦 = 3.\n\n$$z = \\frac{a}{b} \\tag{1}$$" in text
    boxes = {word.text: word.box for word in document.blocks[1].words}
    assert boxes["𝑎"].y1 < boxes["𝑧"].y1 < boxes["𝑏"].y1
    assert Document.from_json(document.to_json()) == document


def test_a_formula_in_a_table_stays_in_its_cell():
    source = "#table(columns: 2, [Name], [Value], [Norm], [$|x|_2$], [Root], [$sqrt(n)$], [Price], [\\$5 to \\$7])"
    rows = [line for line in parse(typeset(source), ocr="off").to_markdown().splitlines() if line.startswith("|")]
    assert rows[-3:] == [r"| Norm | $\vert{}x\vert{}_{2}$ |", r"| Root | $\sqrt{n}$ |", r"| Price | \$5 to \$7 |"]


def test_a_page_s_text_is_no_command_and_no_markup():
    source = r'$ x = ("\\href{a}{b} $$ <b> [c](d) 5%") / y $'
    markdown = parse(typeset(source), ocr="off").to_markdown()
    assert r"\frac" in markdown and r"\href" not in markdown and markdown.count("$$") == 2
    assert not re.search("<b>|<a ", MarkdownIt().render(markdown))


@needs_katex
@given(st.lists(st.text(min_size=1, max_size=8), min_size=25, max_size=25))
@pytest.mark.slow
def test_katex_accepts_whatever_the_glyphs_are(texts):
    def glyph(n, text):
        size, baseline = (7, 96) if n % 3 == 1 else (10, 100)
        return Glyph(text, 6 * n, 6 * n + 5, baseline, size, 6 * n, baseline - 0.7 * size, 6 * n + 5, baseline, 0, 0)

    rebuilt = [rebuild([glyph(*own) for own in enumerate(text)]) for text in texts]
    assert refused_by_katex([own.latex for own in rebuilt if own]) == []


@needs_katex
@pytest.mark.slow
def test_random_formulas(tmp_path):
    by_typst(own := formulas(7, 60), tmp_path / "a.pdf")
    found = list(filter(None, displays(parse(tmp_path / "a.pdf", ocr="off"))))
    assert len({normal(formula.latex) for formula in own} & set(map(normal, found))) >= 57
    assert refused_by_katex(found) == []


@pytest.mark.slow
def test_formulas_of_tex(data):
    assert share_right(data / "formulas") == 1


def test_a_hidden_part_is_in_no_formula():
    document = parse(typeset("$ x = a / b + #text(white)[$7391$] $"), ocr="off")
    assert displays(document) == [r"x = \frac{a}{b} +"] and "7391" not in document.to_json()


def test_a_stroke_that_is_not_understood_leaves_the_formula_unread(tmp_path):
    pdf = typeset("$ x^2 = a + cancel(b) + c $")
    document = parse(pdf, ocr="off")
    assert displays(document) == [None] and "a formula cannot be rebuilt" in document.pages[0].unread[0]
    assert "![](" in document.to_markdown(figures=tmp_path, source=pdf) and len(list(tmp_path.iterdir())) == 1


@pytest.mark.slow
def test_a_formula_in_a_scan_is_reported():
    source = '#set math.equation(numbering: "(1)")\n$ y = (a + b) / (c + d) + sum_(i=1)^n x_i $'
    (page,) = parse(saved(render(typeset(source))), ocr="tesseract").pages
    assert any("a formula cannot be rebuilt" in own for own in page.unread)


def with_line(draw):
    pdf = Pdf()
    pdf.prose(60, 100, [paragraph(0)], 480)
    draw(pdf)
    return pdf.parse()


def test_a_stacked_fraction_keeps_its_value():
    def draw(pdf):
        pdf.text(60, 200, "Interest at 6").text(111, 196, "3", size=7).text(111, 203.5, "8", size=7)
        pdf.rule(110.5, 197.4, 115, 197.4).text(118, 200, "per cent.")

    assert "Interest at 6 3/8 per cent." in with_line(draw).to_markdown()


def test_a_slanted_fraction_keeps_its_value():
    parts = (
        ("at 6", 40, 200, 10),
        ("3", 54.8, 203.5, 6.5),
        ("/", 58, 200, 10),
        ("8", 60.8, 200, 6.5),
        ("a year", 67, 200, 10),
    )
    assert prose(drawn("".join(show(text, x, y, "T", size) for text, x, y, size in parts))) == "at 6 3/8 a year"


def test_a_sum_s_rule_is_no_fraction_bar():
    def draw(pdf):
        for y, label, value in (200, "Pilotage", "120"), (212, "Dues", "225"), (226, "Total", "345"):
            pdf.text(60, y, label).text(200, y, value)
        pdf.rule(199, 215, 216, 215)

    text = with_line(draw).to_text()
    assert "/" not in text and "$" not in text and "225" in text


def test_an_equation_in_words():
    def draw(pdf):
        pdf.text(200, 200, "Margin =").text(243, 193, "Net income").text(254, 208, "Sales").rule(242, 197, 291, 197)

    assert displays(with_line(draw)) == [r"\text{Margin} = \frac{\text{Net income}}{\text{Sales}}"]


def test_plain_text_is_kept_where_it_says_the_same():
    def draw(pdf):
        pdf.text(60, 200, "The area is 25 m").text(127.5, 196.5, "2", size=7).text(134, 200, "and costs $5 where")
        pdf.text(215, 200, "n", ITALIC).text(223, 200, "= 12.")

    assert r"25 m<sup>2</sup> and costs \$5 where *n* = 12." in with_line(draw).to_markdown()

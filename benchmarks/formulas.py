"""The share of random formulas that come back as their LaTeX, from several typesetters.

python benchmarks/formulas.py OUT      needs pdflatex, and LibreOffice with its Math
"""

import argparse
import json
import re
import subprocess
from collections.abc import Callable
from functools import partial
from itertools import cycle
from pathlib import Path
from zipfile import ZipFile

import typst
from random_formulas import Formula, formulas

from ernie_layout.parser import Document, parse

IN_A_FILE = 50
PROSE = "The quantity that we want follows from the terms that were defined in the last section, and so it is"
KATEX = Path("/usr/share/javascript/katex/katex.js")

_SPELLING = re.compile(
    r"\\(?:left|right|[Bb]igg?[lr]?|limits|displaystyle|mathrm|mathit|operatorname\*?|text|q?quad|[,;:! ])|\\tag\*?"
)
_SAME = {
    r"\le": r"\leq",
    r"\ge": r"\geq",
    r"\rightarrow": r"\to",
    r"\dfrac": r"\frac",
    r"\varepsilon": r"\epsilon",
    r"\overline": r"\bar",
    r"\widehat": r"\hat",
    r"\widetilde": r"\tilde",
    r"\varphi": r"\phi",
}


def normal(latex: str) -> str:
    """Without the ways in which LaTeX spells one formula."""
    tokens = re.findall(r"\\[A-Za-z]+\*?|\\.|\S", re.sub(r"\\tag\*?\{[^}]*\}", "", latex))
    text = " ".join(_SAME.get(token, token) for token in tokens if not _SPELLING.fullmatch(token))
    text = re.sub(r"\\(log|sin|cos|exp|lim|max|min)\b", lambda name: " ".join(name[1]), text)
    while (bare := re.sub(r"\{ ([^\s{}]+) \}", r"\1", text)) != text:
        text = bare
    return text


def displayed(document: Document) -> list[str]:
    return re.findall(r"(?s)\$\$(.+?)\$\$", document.to_markdown())


def share_right(folder: Path) -> float:
    """Of the formulas that a folder's truth files list."""
    right = []
    for path in folder.glob("*.truth.json"):
        found = set(map(normal, displayed(parse(folder / path.name.replace("truth.json", "pdf")))))
        right += [normal(latex) in found for latex in json.loads(path.read_bytes())["formulas"]]
    return sum(right) / len(right)


def refused_by_katex(written: list[str]) -> list[str]:
    script = f"""console.warn = () => {{}};
        const katex = require("{KATEX}");
        const refuses = own => {{
            try {{ katex.renderToString(own, {{displayMode: true, strict: false}}) }} catch {{ return true }}
        }};
        console.log(JSON.stringify(JSON.parse(require("fs").readFileSync(0, "utf-8")).filter(refuses)))"""
    return json.loads(subprocess.check_output(["node", "-e", script], input=json.dumps(written).encode()))


def by_tex(own: list[Formula], pdf: Path, packages: str) -> None:
    names = cycle(["equation", "equation*"])
    body = "\n\n".join(f"{PROSE}\n\\begin{{{n}}} {f.latex} \\end{{{n}}}" for f, n in zip(own, names, strict=False))
    source = rf"\documentclass{{article}}\usepackage{{amsmath{packages}}}\begin{{document}}{body}\end{{document}}"
    pdf.with_suffix(".tex").write_text(source)
    subprocess.run(["pdflatex", "-interaction=batchmode", pdf.stem], cwd=pdf.parent, check=True, capture_output=True)


def by_typst(own: list[Formula], pdf: Path) -> None:
    source = '#set math.equation(numbering: "(1)")\n' + "\n\n".join(f"{PROSE}\n$ {f.typst} $" for f in own)
    pdf.write_bytes(typst.compile(source.encode(), ignore_system_fonts=True))


def by_libreoffice(own: list[Formula], pdf: Path) -> None:
    """From a Word file, which has each formula in a paragraph of its own."""
    schemas = "http://schemas.openxmlformats.org"
    spaces = f'xmlns:w="{schemas}/wordprocessingml/2006/main" xmlns:m="{schemas}/officeDocument/2006/math"'
    body = "".join(
        f'<w:p><w:r><w:t>{PROSE}</w:t></w:r></w:p><w:p><w:pPr><w:spacing w:before="120" w:after="120"/></w:pPr>'
        f"<m:oMathPara><m:oMath>{formula.omml}</m:oMath></m:oMathPara></w:p>"
        for formula in own
    )
    with ZipFile(pdf.with_suffix(".docx"), "w") as file:
        file.writestr("word/document.xml", f"<w:document {spaces}><w:body>{body}</w:body></w:document>")
        file.writestr(
            "_rels/.rels",
            f'<Relationships xmlns="{schemas}/package/2006/relationships"><Relationship Id="r" '
            'Target="word/document.xml" '
            f'Type="{schemas}/officeDocument/2006/relationships/officeDocument"/></Relationships>',
        )
        file.writestr(
            "[Content_Types].xml",
            f'<Types xmlns="{schemas}/package/2006/content-types"><Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" '
            'ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>',
        )
    command = ["soffice", f"-env:UserInstallation={pdf.parent.resolve().as_uri()}/profile", "--convert-to", "pdf"]
    subprocess.run([*command, f"{pdf.stem}.docx"], cwd=pdf.parent, check=True, capture_output=True)


TYPESETTERS: dict[str, Callable[[list[Formula], Path], None]] = {
    "pdfTeX, Computer Modern": partial(by_tex, packages=""),
    "pdfTeX, Latin Modern": partial(by_tex, packages=",lmodern"),
    "pdfTeX, Times": partial(by_tex, packages=",mathptmx"),
    "pdfTeX, Palatino": partial(by_tex, packages=",mathpazo"),
    "Typst": by_typst,
    "LibreOffice": by_libreoffice,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("output", type=Path)
    parser.add_argument("--files", type=int, default=10, help=f"for each typesetter, of {IN_A_FILE} formulas")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    print("| Typesetter | Formulas | Right | Reported as unread | Refused by KaTeX |\n|---|--:|--:|--:|--:|")
    for number, (name, typeset) in enumerate(TYPESETTERS.items()):
        right, unread, written = 0, 0, []
        for file in range(options.files):
            own = formulas(seed := options.seed * 10_000 + number * 1000 + file, IN_A_FILE)
            if not (pdf := options.output / f"{seed}.pdf").exists():
                typeset(own, pdf)
            document = parse(pdf, ocr="off")
            written += (found := displayed(document))
            right += sum(normal(formula.latex) in set(map(normal, found)) for formula in own)
            unread += sum(len(page.unread) for page in document.pages)
        count = options.files * IN_A_FILE
        print(f"| {name} | {count} | {right / count:.3f} | {unread / count:.3f} | {len(refused_by_katex(written))} |")


if __name__ == "__main__":
    main()

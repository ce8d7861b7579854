"""Random formulas, each in the notations of LaTeX, Typst and Word."""

from random import Random
from typing import NamedTuple
from xml.sax.saxutils import escape

from ernie_layout.parser.formulas import symbols

GREEK = {letter: symbols.GREEK[letter][1:] for letter in "αβγδθλμπρστωΔΩ"}
OPERATORS = {"+": "+", "−": "-", "±": r"\pm", "⋅": r"\cdot", "×": r"\times"}
RELATIONS = {"=": "=", "≤": r"\leq", "≥": r"\geq", "≈": r"\approx", "<": "<", "≠": r"\neq"}
ACCENTS = {
    "hat": ("hat", "\u0302"),
    "bar": ("macron", "\u0305"),
    "tilde": ("tilde", "\u0303"),
    "dot": ("dot", "\u0307"),
}
LONGEST = 26  # signs, so that a formula fits on a line
LARGE = {"∑": "sum", "∏": "prod", "∫": "int"}


class Formula(NamedTuple):
    latex: str
    typst: str
    #: Office Math, as in a DOCX file.
    omml: str


def run(text: str) -> str:
    return f"<m:r><m:t>{escape(text)}</m:t></m:r>"


def element(name: str, *slots: str, **properties: str) -> str:
    """A pattern of Office Math, with a %s in each slot."""
    settings = "".join(f'<m:{key} m:val="{value}"/>' for key, value in properties.items())
    return (
        f"<m:{name}><m:{name}Pr>{settings}</m:{name}Pr>"
        + "".join(f"<m:{own}>%s</m:{own}>" for own in slots)
        + f"</m:{name}>"
    )


def row(*parts: Formula) -> Formula:
    latex, typst, omml = (" ".join(own) for own in zip(*parts, strict=True))
    return Formula(latex, typst, omml)


def built(latex: str, typst: str, omml: str, *parts: Formula) -> Formula:
    """Each pattern has a %s for each part."""
    return Formula(*(own % texts for own, texts in zip((latex, typst, omml), zip(*parts, strict=True), strict=True)))


def sign(character: str, latex: str) -> Formula:
    return Formula(latex, character, run(character))


def fenced(inner: Formula, opening: str, closing: str) -> Formula:
    omml = element("d", "e", begChr=opening, endChr=closing)
    return built(rf"\left{opening} %s \right{closing}", f"lr({opening} %s {closing})", omml, inner)


class Formulas(Random):
    def letter(self) -> Formula:
        if self.random() < 0.25:
            character, name = self.choice(list(GREEK.items()))
            return Formula(f"\\{name}", character, run(character))
        return Formula(own := self.choice("abcdfghkmnpqrstuvwxyzABCEFLMNPRSTV"), own, run(own))

    def number(self) -> Formula:
        return Formula(own := self.choice(["1", "2", "3", "4", "10", "0.5", "12", "100"]), own, run(own))

    def index(self) -> Formula:
        one = self.choice([self.letter, self.letter, self.number])()
        return one if self.random() < 0.75 else row(self.letter(), self.sign(OPERATORS, 2), self.number())

    def sign(self, signs: dict[str, str], among: int = 9) -> Formula:
        return sign(*self.choice(list(signs.items())[: self.choice([2, among])]))

    def scripted(self, base: Formula, depth: int) -> Formula:
        upper = self.scripted(self.letter(), 0) if depth and self.random() < 0.2 else self.index()
        return self.choice(
            [
                built("%s^{%s}", "%s^(%s)", element("sSup", "e", "sup"), base, upper),
                built("%s_{%s}", "%s_(%s)", element("sSub", "e", "sub"), base, self.index()),
                built("%s_{%s}^{%s}", "%s_(%s)^(%s)", element("sSubSup", "e", "sub", "sup"), base, self.index(), upper),
            ]
        )

    def factor(self, depth: int) -> Formula:
        match self.randrange(12 if depth else 4):
            case 0 | 1:
                return self.letter()
            case 2 | 3:
                return self.scripted(self.letter(), depth)
            case 4 | 5:
                parts = self.sum(depth - 1), self.sum(depth - 1)
                return built(r"\frac{%s}{%s}", "frac(%s, %s)", element("f", "num", "den"), *parts)
            case 6 if self.random() < 0.2:
                omml = element("rad", "deg", "e") % (run("3"), "%s")
                return built(r"\sqrt[3]{%s}", "root(3, %s)", omml, self.sum(depth - 1))
            case 6:
                return built(
                    r"\sqrt{%s}", "sqrt(%s)", element("rad", "deg", "e", degHide="1") % ("", "%s"), self.sum(depth - 1)
                )
            case 7 | 8:
                inner = fenced(self.sum(depth - 1), *self.choice(["()", "()", "[]"]))
                if self.random() < 0.5:
                    return inner
                return built("%s^{%s}", "%s^(%s)", element("sSup", "e", "sup"), inner, self.index())
            case 9:
                name, (typst, mark) = self.choice(list(ACCENTS.items()))
                omml = element("acc", "e", chr=mark)
                return built(f"\\{name}{{%s}}", f"{typst}(%s)", omml, self.letter())
            case 10:
                name = self.choice(["sin", "cos", "log", "exp"])
                return row(Formula(f"\\{name}", name, run(name)), fenced(self.sum(0), *"()"))
        character, name = self.choice(list(LARGE.items()))
        lower = self.letter() if name == "int" else row(self.letter(), sign("=", "="), self.number())
        omml = element("nary", "sub", "sup", "e", chr=character, limLoc="subSup" if name == "int" else "undOvr")
        return built(
            f"\\{name}_{{%s}}^{{%s}} %s", f"{character}_(%s)^(%s) %s", omml, lower, self.letter(), self.factor(0)
        )

    def sum(self, depth: int) -> Formula:
        parts = []
        for n in range(self.choice([1, 1, 2, 2, 3 if depth else 1])):
            parts += [self.sign(OPERATORS)] * (n > 0) + [self.number()] * (self.random() < 0.2)
            parts += [self.factor(depth) for _ in range(self.choice([1, 1, 1, 2]))]
        return row(*parts)

    def grid(self, columns: int) -> list[str]:
        """In each notation, with & and \\\\ in Typst's too."""
        rows = [[self.sum(0) for _ in range(columns)] for _ in range(self.choice([2, 2, 3]))]
        latex, typst = (r" \\ ".join(" & ".join(cell[n] for cell in cells) for cells in rows) for n in (0, 1))
        omml = "".join("<m:mr>" + "".join(f"<m:e>{own.omml}</m:e>" for own in cells) + "</m:mr>" for cells in rows)
        return [latex, typst, f"<m:m>{omml}</m:m>"]

    def display(self) -> Formula:
        left, kind = row(self.factor(0), self.sign(RELATIONS)), self.randrange(20)
        if kind == 0:
            (latex, typst, omml), (name, fences) = (
                self.grid(self.choice([2, 3])),
                self.choice([("p", "()"), ("b", "[]")]),
            )
            typst = f'mat(delim: "{fences[0]}", ' + typst.replace("&", ",").replace(r"\\", ";") + ")"
            omml = fenced(Formula("", "", omml), *fences).omml
            return row(left, Formula(rf"\begin{{{name}matrix}} {latex} \end{{{name}matrix}}", typst, omml))
        if kind == 1:
            latex, typst, omml = self.grid(2)
            typst = "cases(" + typst.replace("&", "& quad").replace(r"\\", ",") + ")"
            omml = element("d", "e", begChr="{", endChr="") % omml
            return row(left, Formula(rf"\begin{{cases}} {latex} \end{{cases}}", typst, omml))
        if kind == 2:
            parts = self.factor(0), self.sum(1), self.factor(0), self.sum(1)
            omml = element("eqArr", "e", "e") % ((f"%s{run('=')}%s",) * 2)
            return built(r"\begin{aligned} %s &= %s \\ %s &= %s \end{aligned}", r"%s &= %s \ %s &= %s", omml, *parts)
        return row(left, self.sum(self.choice([1, 1, 2])))


def formulas(seed: int, count: int) -> list[Formula]:
    chance, found = Formulas(seed), list[Formula]()
    while len(found) < count:
        own = chance.display()
        found += [own] * (own.omml.count("<m:r>") < LONGEST)
    return found

"""Atoms into rows, where each has its subscript and superscript, and a row into LaTeX."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from ..geometry.rows import left_edge
from . import symbols
from .atoms import AXIS, Atom, Kind, Unreadable, grown

# In font sizes.
LEVEL, NEARLY_LEVEL = 0.07, 0.16  # between the axes of two glyphs of a row, and where one is centred
SCRIPT_GAP, SCRIPT_REACH = 0.5, 0.5  # from a script to what stands before it, and from its axis to its base
SPACE, QUAD = 0.19, 0.8

SMALLER = 0.88  # the size of a script, at most

#: Its atoms have taken in their scripts.
Row = list[Atom]

_SPELLED = {
    r"\cdot\cdot\cdot": r"\cdots",
    r"...": r"\ldots",
    r"\not=": r"\neq",
    r"=\not": r"\neq",
    r"\not\in": r"\notin",
    r"-\to": r"\longrightarrow",
    r"=\Rightarrow": r"\Longrightarrow",
    r"\Leftarrow\Rightarrow": r"\iff",
    r"\mapsto\to": r"\mapsto",
}
_SPACED = {*symbols.RELATIONS.values(), *symbols.OPERATORS.values(), *_SPELLED.values()}
_COMMAND_AT_END = re.compile(r"\\[A-Za-z]+$")


class _OpenRow:
    def __init__(self, first: Atom) -> None:
        self.axis, self.size, self.end, self.is_rough = first.axis, first.size, first.x1, first.is_centred
        #: Each atom, and those that are its scripts.
        self.bases: list[tuple[Atom, list[Atom]]] = [(first, [])]

    def holds(self, atom: Atom) -> bool:
        offset = abs(atom.axis - self.axis)
        if atom.is_centred or self.is_rough:
            return offset < NEARLY_LEVEL * min(self.size, atom.size / (0.7 if atom.kind is Kind.FRACTION else 1))
        is_alike = SMALLER < atom.size / self.size < 1 / SMALLER
        rise = abs(atom.axis - self.axis + AXIS * (atom.size - self.size))  # of their baselines
        return (
            offset < (NEARLY_LEVEL if atom.kind is Kind.GROUP else LEVEL) * self.size
            if is_alike
            else rise < 0.02 * self.size
        )

    def distance_as_script(self, atom: Atom) -> float | None:
        base, scripts = self.bases[-1]
        is_small = atom.size < SMALLER * self.size or (base.is_centred and atom.size <= 1.01 * self.size)
        is_after = atom.x0 > base.x1 - 0.2 * self.size and abs(atom.axis - self.axis) < 0.6 * self.size
        is_after &= atom.size < 1.05 * self.size  # the third level of scripts is no smaller than the second
        distance = min(max(own.y0 - atom.axis, atom.axis - own.y1) for own in (base, *scripts))
        is_near = atom.x0 - self.end < SCRIPT_GAP * self.size and atom.x > base.x0
        return distance if (is_small or is_after) and is_near and distance < SCRIPT_REACH * self.size else None

    def add(self, atom: Atom, is_script: bool) -> None:
        self.end = max(self.end, atom.x1)
        if is_script:
            self.bases[-1][1].append(atom)
            return
        self.bases.append((atom, []))
        if self.is_rough and not atom.is_centred:
            self.axis, self.size, self.is_rough = atom.axis, atom.size, False


def rows_of(atoms: Sequence[Atom]) -> list[Row]:
    """From the top."""
    rows: list[_OpenRow] = []
    for atom in sorted(atoms, key=left_edge):
        if level := [row for row in rows if row.holds(atom)]:
            min(level, key=lambda row: abs(row.axis - atom.axis)).add(atom, False)
        elif near := {row: distance for row in rows if (distance := row.distance_as_script(atom)) is not None}:
            min(near, key=near.__getitem__).add(atom, True)
        else:
            rows.append(_OpenRow(atom))
    if len(rows) > 1 and rows[0].bases[0][0].latex and (base := _after_prescripts(rows)):
        start = rows[0].bases[0][0].x0 - 0.01 * base.size
        return rows_of([replace(base, kind=Kind.GROUP, latex="", text="", x0=start, x1=start), *atoms])
    return [[_with_scripts(*own, row) for own in row.bases] for row in sorted(rows, key=lambda row: row.axis)]


def _after_prescripts(rows: list[_OpenRow]) -> Atom | None:
    """The atom that the first ones stand before, as the 14 of carbon does."""
    first = rows[0]
    for base in [row.bases[0][0] for row in rows[1:] if first.size < SMALLER * row.size and not row.is_rough]:
        if abs(base.x0 - first.end) < SCRIPT_GAP * base.size and abs(base.axis - first.axis) < 0.7 * base.size:
            return base
    return None


def _with_scripts(base: Atom, scripts: list[Atom], row: _OpenRow) -> Atom:
    if (not base.latex and base.text) or (base.text == "√" and len(row.bases) == 1):  # an accent or a root of nothing
        raise Unreadable
    if not scripts:
        return replace(base, axis=row.axis)
    found = rows_of(scripts)
    sides = {own[0].axis < row.axis: write_row(own) for own in found}
    if len(sides) < len(found):
        raise Unreadable
    has_limit = base.kind is Kind.LARGE and any(f"{'_^'[is_upper]}{{" in base.latex for is_upper in sides)
    has_scripts = has_limit or base.text in ("°", "'", "’", "″")
    latex = f"{{{base.latex}}}" if has_scripts or not base.latex else base.latex
    latex += f"_{{{sides[False]}}}" if False in sides else ""
    if upper := sides.get(True):
        latex += f"^{{{upper}}}" if upper.replace(r"\prime", "").strip() else "'" * upper.count(r"\prime")
    return grown(base, scripts, latex, axis=row.axis, size=row.size)


def one_row(atoms: Sequence[Atom]) -> Row:
    if len(rows := rows_of(atoms)) != 1:
        raise Unreadable
    return rows[0]


def write_row(row: Row) -> str:
    written, row = "", _with_phrases(_respelled(row))
    for n, atom in enumerate(row):
        written += (_between(row, n) if n else "") + (
            "'" if atom.text == "′" and row[n - 1].text != "′" and n else atom.latex
        )
    return written


def _between(row: Row, n: int) -> str:
    """Spaces mean nothing to LaTeX, but they keep `<` from opening a tag and `](` from making a link in Markdown."""
    before, atom = row[n - 1], row[n]
    gap = (atom.x0 - before.x1) / max(atom.size, before.size)
    if gap < -0.5 and before.text and atom.text and atom.x0 != before.x0 and "\u0338" not in before.text + atom.text:
        raise Unreadable  # one is printed over the other
    if gap > QUAD:
        return r" \quad "
    is_text = [own.latex.startswith(r"\text{") for own in (before, atom)]
    are_words = all(own.kind is Kind.VARIABLE for own in row[max(n - 3, 0) : n + 2]) and n > 1
    is_spaced = before.latex in _SPACED or atom.latex in _SPACED
    if gap > SPACE and not is_spaced and (any(is_text) or are_words or before.kind is atom.kind is Kind.DIGIT):
        return r"\ " if not before.kind is atom.kind is Kind.DIGIT else r"\,"
    if before.latex in ("-", "+") and (
        n == 1 or row[n - 2].text in symbols.OPENING or row[n - 2].text in symbols.RELATIONS
    ):
        return ""
    is_command = _COMMAND_AT_END.search(before.latex) and (
        atom.latex[:1].isalnum() or atom.latex.startswith(r"\mathrm")
    )
    is_link = (
        before.latex.endswith("]") and atom.latex.startswith(("(", "[", ":"))
    ) or before.latex + atom.latex == "!["
    return " " * bool(
        is_spaced
        or is_command
        or is_link
        or (before.text == "," and gap > 0.1)
        or before.latex[:4] in (r"\sum", r"\int", r"\pro", r"\lim")
    )


def _respelled(row: Row) -> Row:
    """TeX builds some signs from several glyphs."""
    spelled: Row = []
    for atom in row:
        spelled.append(atom)
        for count in 3, 2:
            parts = spelled[-count:]
            latex = _SPELLED.get("".join([own.latex for own in parts])) if len(parts) == count else None
            if latex and (count == 3 or parts[1].x0 - parts[0].x1 < 0.1 * atom.size):
                spelled[-count:] = [grown(atom, parts, latex, kind=Kind.SIGN, text="=" * (count == 2))]
    return spelled


def _with_phrases(row: Row) -> Row:
    """Words that follow each other, also over a dash, are one text."""
    joined: Row = []
    for atom in row:
        joined.append(atom)
        count = 3 if len(joined) > 2 and joined[-2].text in ("-", "–", "’", "'", "&") else 2
        first, *rest = parts = joined[-count:]
        are_words = first.kind is atom.kind is Kind.LETTERS and not symbols.FUNCTIONS & {first.text, atom.text}
        if rest and are_words and len(first.text + atom.text) > 3 and atom.x0 - parts[-2].x1 < QUAD * atom.size:
            gaps = [" " * (b.x0 - a.x1 > SPACE * b.size / 2) for a, b in zip(parts, rest, strict=False)]
            text = first.text + "".join([gap + own.text for gap, own in zip(gaps, rest, strict=True)])
            joined[-count:] = [grown(first, rest, symbols.as_text(text), kind=Kind.LETTERS, text=text)]
    return joined

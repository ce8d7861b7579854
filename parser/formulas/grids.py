"""Tall brackets with what they hold, and rows that are aligned: matrices, cases and formulas of several lines."""

from itertools import pairwise

from ..geometry.boxes import y_overlap
from ..geometry.gutters import gaps_between
from . import symbols
from .atoms import Atom, Kind, Unreadable, grown
from .rows import Row, rows_of, write_row
from .stacks import with_limits

# In font sizes.
TALL = 1.15
COLUMN_GAP = 0.42
BINOMIAL_PITCH = 1.3  # a matrix's rows are closer

_MATRICES = {"()": "pmatrix", "[]": "bmatrix", "{}": "Bmatrix", "||": "vmatrix", "‖‖": "Vmatrix", "{": "cases"}


def with_brackets(atoms: list[Atom]) -> list[Atom]:
    """The innermost first. A tall bracket with no partner reaches to the end, if rows stand beside it."""
    size = max([atom.size for atom in atoms if not atom.is_centred or atom.kind is Kind.FRACTION], default=1e9)
    tall = [atom for atom in atoms if atom.kind is Kind.BRACKET and atom.y1 - atom.y0 > TALL * min(size, atom.size)]
    opened: list[Atom] = []
    for bracket in sorted(tall, key=lambda atom: atom.x0):
        partners = [own for own in opened if _are_a_pair(own, bracket)]
        if partners:
            atoms = _enclosed(atoms, partners[-1], bracket)
            opened = [own for own in opened if own is not partners[-1] and own in atoms]
        elif bracket.text not in symbols.CLOSING:
            opened.append(bracket)
    for bracket in [own for own in reversed(opened) if own.text == "{" and own.y1 - own.y0 > 1.6 * min(size, own.size)]:
        atoms = _enclosed(atoms, bracket, None) if bracket in atoms else atoms
    return atoms


def _are_a_pair(opening: Atom, closing: Atom) -> bool:
    fits = opening.text == closing.text if opening.text in symbols.BARS else closing.text in symbols.CLOSING
    return fits and abs(opening.y0 - closing.y0) + abs(opening.y1 - closing.y1) < 0.3 * opening.size


def _enclosed(atoms: list[Atom], opening: Atom, closing: Atom | None) -> list[Atom]:
    end = closing.x if closing else float("inf")
    inner = [own for own in atoms if opening.x < own.x < end and y_overlap(own, opening) > 0.2 * (own.y1 - own.y0)]
    if not inner:
        return atoms
    rows, brackets = rows_of(with_limits(inner)), [opening, closing] if closing else [opening]
    left, right = rf"\left{opening.latex} ", rf" \right{closing.latex if closing else '.'}"
    size, names = (
        max(
            own.size
            for own in inner
            if own.kind is not Kind.BRACKET
            or len(inner) == 1
            or (own is inner[0] and all(a.kind is Kind.BRACKET for a in inner))
        ),
        "".join([own.text for own in brackets]),
    )
    if len(rows) == 1:
        plain = [own for own in rows[0] if not own.is_centred]
        is_fraction = all(own.is_centred for own in rows[0])
        size = max(own.size for own in plain) if plain else size
        kind, axis, latex = (
            Kind.FRACTION if is_fraction else Kind.GROUP,
            rows[0][0].axis,
            left + write_row(rows[0]) + right,
        )
    else:
        kind, axis, cells = Kind.FRACTION, opening.axis, _cells(rows, size)
        body = r" \\ ".join([" & ".join(row) for row in cells])
        if (
            names == "()"
            and list(map(len, cells)) == [1, 1]
            and rows[1][0].axis - rows[0][0].axis > BINOMIAL_PITCH * size
        ):
            latex = rf"\binom{{{cells[0][0]}}}{{{cells[1][0]}}}"
        elif names in _MATRICES and (names != "{" or len(cells[0]) < 3):
            latex = environment(_MATRICES[names], body)
        else:
            latex = left + environment("matrix", body) + right
    whole = grown(opening, inner + brackets, latex, kind=kind, axis=axis, size=size)
    return [own for own in atoms if own not in inner and own not in brackets] + [whole]


def _cells(rows: list[Row], size: float) -> list[list[str]]:
    check_apart(rows)
    gaps = [own for own in gaps_between([atom for row in rows for atom in row]) if own[1] - own[0] > COLUMN_GAP * size]
    edges = list(pairwise([-1e9, *(start for start, _ in gaps), 1e9]))
    return [[write_row([atom for atom in row if start < atom.x < end]) for start, end in edges] for row in rows]


def check_apart(rows: list[Row]) -> None:
    """Rows that run into each other are scripts or limits whose place was not understood."""
    sizes = [max(atom.size for atom in row) for row in rows]
    for (upper, lower), (one, other) in zip(pairwise(rows), pairwise(sizes), strict=True):
        if lower[0].axis - upper[0].axis < 0.85 * max(one, other) * (
            0.7 if any(a.is_centred for a in upper + lower) else 1
        ):
            raise Unreadable


def environment(name: str, body: str) -> str:
    """A row that opens with a square bracket would be taken for the argument of the line break."""
    return rf"\begin{{{name}}} {body} \end{{{name}}}".replace(r"\\ [", r"\\ {}[")


def aligned(rows: list[Row]) -> list[str]:
    """With `&` before the signs that stand one below another, or else before each row."""
    check_apart(rows)
    signs = [atom for row in rows for atom in row if atom.text in symbols.RELATIONS]

    def under(sign: Atom) -> list[Atom]:
        return [own for own in signs if abs(own.x0 - sign.x0) < 0.25 * sign.size]

    best = max(signs, key=lambda sign: (len(under(sign)), -sign.x0), default=None)
    is_aligned = best and (len(under(best)) > 1 or all(row[0].x0 > best.x0 for row in rows[1:]))
    edge = best.x0 - 0.25 * best.size if best and is_aligned else -1e9
    halves = [([own for own in row if own.x0 < edge], [own for own in row if own.x0 >= edge]) for row in rows]
    return [f"{write_row(left)} &{write_row(right)}".strip() for left, right in halves]

"""What stands over or under an atom: accents, and the limits of sums."""

from ..geometry.boxes import union, x_overlap, y_overlap
from . import symbols
from .atoms import Atom, Kind, Unreadable, grown, with_words
from .rows import SMALLER, one_row, rows_of, write_row

# In font sizes.
ACCENT_GAP, LIMIT_GAP = 0.45, 0.8
CENTRED = 0.22

_WIDE = {r"\hat": r"\widehat", r"\tilde": r"\widetilde", r"\bar": r"\overline", r"\vec": r"\overrightarrow"}


def with_accents(atoms: list[Atom]) -> list[Atom]:
    for accent in sorted([atom for atom in atoms if atom.text in symbols.ACCENTS], key=lambda atom: -atom.y1):
        reach = ACCENT_GAP * (0.5 if accent.latex else 1)  # it may be an arrow or a tilde in its own right
        below = [
            atom
            for atom in atoms
            if -0.2 < (atom.y0 - accent.y1) / atom.size < reach and x_overlap(atom, accent) > 0 and atom is not accent
        ]
        if below:
            main = max(below, key=lambda atom: x_overlap(atom, accent) * atom.size)
            bases = [main, *(atom for atom in below if atom is not main and accent.x0 < atom.x < accent.x1)]
            command = symbols.ACCENTS[accent.text]
            latex = (
                f"{_WIDE.get(command, command) if bases[1:] else command}{{{write_row(one_row(with_words(bases)))}}}"
            )
            x0, _, x1, _ = union(bases)
            whole = grown(main, [accent, *bases], latex, x0=x0, x1=x1)
            atoms = [atom for atom in atoms if atom is not accent and atom not in bases] + [whole]
    return sorted(atoms, key=lambda atom: atom.x0)


def takes_limits(atom: Atom) -> bool:
    return atom.kind is Kind.LARGE or (atom.kind is Kind.LETTERS and atom.text in symbols.WITH_LIMITS)


def with_limits(atoms: list[Atom]) -> list[Atom]:
    operators = [atom for atom in atoms if takes_limits(atom)]
    size = max([atom.size for atom in atoms if atom.kind is not Kind.BRACKET], default=0)
    size = min(size, max([atom.size for atom in atoms if not atom.is_centred], default=0) / SMALLER * 1.01)
    for operator in operators:
        others = [own for own in operators if own is not operator and y_overlap(own, operator) > 0]
        small = [own for own in atoms if own.size < SMALLER * min(size, operator.size) or own.kind is Kind.BRACKET]
        small = [own for own in small if not any(other.x0 < own.x < other.x1 for other in others)]
        latex, taken = operator.latex, list[Atom]()
        for mark, band in (
            ("_", [own for own in small if own.axis > operator.y1 and own.y0 > operator.y1 - 0.15 * size]),
            ("^", [own for own in small if own.axis < operator.y0 and own.y1 < operator.y0 + 0.15 * size]),
        ):
            if limit := _limit(operator, band, size):
                rows = [write_row(row) for row in rows_of(limit)]
                text = r"\substack{" + r" \\ ".join(rows) + "}" if rows[1:] else rows[0]
                latex, taken = f"{latex}{mark}{{{text}}}", taken + limit
        if taken:
            if operator not in atoms:
                raise Unreadable
            whole = grown(operator, taken, latex, kind=Kind.LARGE)
            atoms = [atom for atom in atoms if atom is not operator and atom not in taken] + [whole]
    return atoms


def _limit(operator: Atom, band: list[Atom], size: float) -> list[Atom]:
    """The widest run of atoms that is centred on the operator."""
    group = [own for own in band if x_overlap(own, operator) > 0 and y_overlap(own, operator) > -LIMIT_GAP * size]
    if not group:
        return []
    best: list[Atom] = []
    while True:
        box = union(group)
        if abs(box.x0 + box.x1 - 2 * operator.x) < 2 * CENTRED * size:
            best = group
        near = [
            a for a in band if a not in group and x_overlap(a, box) > -0.4 * size and y_overlap(a, box) > -0.15 * size
        ]
        if not near:
            return best
        group = [*group, min(near, key=lambda own: max(abs(own.x0 - operator.x), abs(own.x1 - operator.x)))]

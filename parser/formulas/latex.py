"""A formula's glyphs and bars into its LaTeX."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..content import Glyph
from ..geometry.boxes import union, x_overlap, y_overlap
from ..text.markers import EQUATION_NUMBER
from . import symbols
from .atoms import Atom, Kind, Unreadable, atoms_of, grown, with_words
from .grids import aligned, environment, with_brackets
from .rows import Row, one_row, rows_of, write_row
from .stacks import LIMIT_GAP, with_accents, with_limits

#: The text of a glyph that stands for a drawn bar.
BAR = "\0"
MOST_GLYPHS = 1500

# In font sizes.
BAR_GAP, LINE_GAP = 0.85, 0.35  # from a bar to a numerator, and to what it overlines
NUMBER_GAP = 0.9

#: In a formula with no italics, these are the variables.
_UPRIGHT_LETTER = re.compile(r"\\mathrm\{([A-Za-z])\}")


class Rebuilt(NamedTuple):
    latex: str
    #: Of its first row.
    axis: float
    size: float


def rebuild(glyphs: Sequence[Glyph], is_displayed: bool = False) -> Rebuilt | None:
    """Every glyph is used once, or there is no result. Only a displayed formula has several rows, or a number."""
    try:
        if len(glyphs) > MOST_GLYPHS:
            return None
        atoms = atoms_of([glyph for glyph in glyphs if glyph.text != BAR])
        atoms, numbers = _without_numbers(atoms) if is_displayed else (atoms, [])
        has_italics = any(atom.kind is Kind.VARIABLE and atom.text.isascii() for atom in atoms)
        atoms = with_words(with_accents(atoms))
        bars = sorted([glyph for glyph in glyphs if glyph.text == BAR], key=lambda bar: bar.x1 - bar.x0)
        for n, bar in enumerate(bars):
            atoms = _with_bar(atoms, bar, bars[n + 1 :])
        rows = rows_of(with_limits(with_brackets(atoms)))
        if not rows or (rows[1:] and not is_displayed):
            return None
        sizes = [atom.size for atom in rows[0] if not atom.is_centred] or [atom.size for atom in rows[0]]
        latex = _written(rows, numbers)
        return Rebuilt(latex if has_italics else _UPRIGHT_LETTER.sub(r"\1", latex), rows[0][0].axis, max(sizes))
    except (Unreadable, RecursionError):
        return None


def _written(rows: list[Row], numbers: list[Atom]) -> str:
    if len(numbers) < 2:
        latex = environment("aligned", r" \\ ".join(aligned(rows))) if rows[1:] else write_row(rows[0])
        return " ".join([latex, *(number.latex for number in numbers)])
    places = {min(range(len(rows)), key=lambda n: abs(rows[n][0].axis - own.axis)): own.latex for own in numbers}
    if len(places) < len(numbers):
        raise Unreadable
    return environment(
        "align*", r" \\ ".join([f"{own} {places.get(n, '')}".strip() for n, own in enumerate(aligned(rows))])
    )


def _without_numbers(atoms: list[Atom]) -> tuple[list[Atom], list[Atom]]:
    """An equation's number is in brackets, clear of all else, at either end."""
    numbers = []
    for opening in [atom for atom in atoms if atom.text == "(" and atom.y1 - atom.y0 < 1.3 * atom.size]:
        level = [own for own in atoms if opening.y0 < own.axis < opening.y1]
        after = [own for own in level if own.x0 >= opening.x0]
        parts = after[: next((n + 1 for n, own in enumerate(after) if own.text == ")"), 0)]
        if not EQUATION_NUMBER.fullmatch(text := "".join([own.text for own in parts])) or len(parts) == len(atoms):
            continue
        rest, box = [own for own in atoms if own not in parts], union(parts)
        beside = [own for own in rest if y_overlap(own, box) > 0]
        gap = NUMBER_GAP * opening.size
        if all(own.x1 < box.x0 - gap for own in beside) or all(own.x0 > box.x1 + gap for own in beside):
            numbers.append(grown(opening, parts, r"\tag" + symbols.as_text(text[1:-1]).removeprefix(r"\text")))
            atoms = rest
    return atoms, numbers


def _with_bar(atoms: list[Atom], bar: Glyph, wider: list[Glyph]) -> list[Atom]:
    """It is a root's, a fraction's, or a line over or under something."""
    y, width = (bar.y0 + bar.y1) / 2, bar.x1 - bar.x0
    crossing = [own.y0 for own in wider if x_overlap(own, bar) > width / 2]
    top, bottom = (
        max([own for own in crossing if own < bar.y0], default=-1e9),
        min([own for own in crossing if own > bar.y0], default=1e9),
    )
    within = [own for own in atoms if bar.x0 < own.x < bar.x1 and top < own.axis < bottom]
    above, below = (
        _part([own for own in within if own.axis < y], bar),
        _part([own for own in within if own.axis > y], bar),
    )
    radicals = [own for own in atoms if own.text == "√" and _miss(own, bar) < 0.45 * own.size]
    radicals = [own for own in radicals if all(_miss(own, bar) <= _miss(own, other) for other in wider)]
    if radicals:
        sign = radicals[0]
        below = [own for own in within if y < own.axis < sign.y1 and own is not sign]
        sums = [own for own in below if own.kind is Kind.LARGE]  # LibreOffice's sign does not reach down to a limit
        for atom in (
            limits := [own for own in within if own.axis >= sign.y1 and any(_hang_together(own, s) for s in sums)]
        ):
            limits += [own for own in within if own not in limits and own.axis >= sign.y1 and y_overlap(own, atom) > 0]
        below += limits
        index = [own for own in atoms if own is not sign and x_overlap(own, sign) > 0.1 * own.size and own.x1 < sign.x1]
        index = [
            own
            for own in index
            if sign.y0 - own.size / 2 < own.axis < (sign.y0 + sign.y1) / 2
            and own.size < 0.8 * max([a.size for a in below], default=0)
        ]
        degree = f"[{_line(index)[0]}]" if index else ""
        parts, whole = [sign, *index, *below], _around(below, [sign, bar, *index], rf"\sqrt{degree}")
    elif above and below and _is_fraction(above, below, bar):
        parts, (upper, first), (lower, second) = above + below, _line(above), _line(below)
        latex, size = rf"\frac{{{upper}}}{{{lower}}}", max(first.size, second.size)
        whole = grown(first, [*parts, bar], latex, kind=Kind.FRACTION, axis=y, size=size)
    elif below and _is_lined(below, bar):
        parts, whole = below, _around(below, [bar], r"\overline" if below[1:] else r"\bar")
    elif above and _is_lined(above, bar):
        parts, whole = above, _around(above, [bar], r"\underline")
    else:
        raise Unreadable
    return [atom for atom in atoms if atom not in parts] + [whole]


def _miss(radical: Atom, bar: Glyph) -> float:
    """From the tip of a root's sign to the start of a bar."""
    return abs(radical.x1 - bar.x0) + abs(radical.y0 - (bar.y0 + bar.y1) / 2)


def _part(atoms: list[Atom], bar: Glyph) -> list[Atom]:
    """The atom that is nearest to the bar, and all that hang together with it."""
    if not atoms:
        return []
    part = [nearest := max(atoms, key=lambda atom: min(y_overlap(atom, bar), 0))]
    if y_overlap(nearest, bar) < -BAR_GAP * nearest.size:
        return []
    for atom in part:
        part += [own for own in atoms if own not in part and _hang_together(atom, own)]
    return part


def _hang_together(one: Atom, other: Atom) -> bool:
    size, small = max(one.size, other.size), min(one.size, other.size)
    is_limit = Kind.LARGE in (one.kind, other.kind) and x_overlap(one, other) > 0 and small < 0.88 * size
    is_script = small < 0.88 * size and -0.5 * size < x_overlap(one, other) < 0.2 * size
    return y_overlap(one, other) > -size * (LIMIT_GAP if is_limit else 0.2 if is_script else -0.05)


def _is_fraction(above: list[Atom], below: list[Atom], bar: Glyph) -> bool:
    size, boxes = max(atom.size for atom in above + below), (union(above), union(below))
    is_centred = all(abs(box.x0 + box.x1 - bar.x0 - bar.x1) < 0.7 * size for box in boxes)
    is_filled = bar.x1 - bar.x0 - max(box.x1 - box.x0 for box in boxes) < 1.2 * size
    return is_centred and is_filled and all(box.x0 > bar.x0 - size / 2 and box.x1 < bar.x1 + size / 2 for box in boxes)


def _is_lined(atoms: list[Atom], bar: Glyph) -> bool:
    box, size = union(atoms), max(atom.size for atom in atoms)
    return y_overlap(box, bar) > -LINE_GAP * size and abs(box.x0 - bar.x0) + abs(box.x1 - bar.x1) < 0.7 * size


def _around(inner: list[Atom], parts: Sequence[Atom | Glyph], command: str) -> Atom:
    latex, main = _line(inner)
    kind = Kind.FRACTION if main.is_centred else Kind.GROUP
    return grown(main, [*inner, *parts], f"{command}{{{latex}}}", kind=kind)


def _line(atoms: list[Atom]) -> tuple[str, Atom]:
    """Its LaTeX, and an atom that has its axis and size."""
    row = one_row(with_limits(with_brackets(atoms)))
    return write_row(row), max(row, key=lambda atom: (not atom.is_centred, atom.kind is Kind.FRACTION, atom.size))

"""Whether a grid is a table: by these objections, of which a sure score can overrule the lesser ones."""

from itertools import pairwise

from ...text.numbers import VALUE
from .. import thresholds as limit
from .candidate import Candidate, share
from .charts import is_chart
from .measurements import IS_TABLE
from .other_layouts import is_cards, is_contents, is_form, is_formula, is_index, is_listing, is_outline, is_page_design
from .running_text import is_justified, is_page_columns, is_paragraph, is_prose

RULES = 3.0  # log odds; on real pages the score alone is worse than the rules


def objection(candidate: Candidate) -> str | None:
    """What the grid is, if it is not a table."""
    if veto := next((name for name, applies in _VETOES.items() if applies(candidate)), None):
        return veto
    doubt = next((name for name, applies in _DOUBTS.items() if applies(candidate)), None)
    (verdict,) = IS_TABLE([candidate])
    return None if verdict.score + (-RULES if doubt else RULES) > 0 else doubt or str(verdict)


def too_little_for_bare_words(c: Candidate) -> str | None:
    """With no rulings or type to go by, a form's aligned fields look like a table. Numbers or full rows tell."""
    texts, cells = c.grid.text.page.texts, c.table.cells
    is_numeric = share(VALUE.match(texts[cell.lines[0][0]]) for cell in cells if cell.lines and cell.column) > 0.7
    is_full = len(c.texts) > 0.9 * len(cells) and sum(len(cell.lines) > 1 for cell in cells) > 2
    return None if is_numeric or is_full else "neither numbers nor full rows, and no type or rulings to go by"


def _too_empty(c: Candidate) -> bool:
    paired = sum(len(row) > 1 for row in c.rows)
    labelled = len(c.columns[0]) >= 0.8 * (len(c.rows) - c.table.header_rows)
    if c.lattice and c.headed and len(c.rows) > 2 and labelled:
        return False  # a matrix with few marks in it
    least = limit.LEAST_FILLED * (1.6 if c.evidence == "alignment" else 1)
    return paired < 2 or 3 * paired < len(c.rows) or len(c.texts) < least * len(c.table.cells)


def _ragged(c: Candidate) -> bool:
    """Pieces that line up here and there, with no rows and columns that hold throughout."""
    if c.lattice or c.announced or (c.statistical and c.headed):
        return False
    table = c.table
    body = [cell for cell in table.cells if cell.lines and cell.row >= table.header_rows]
    most_headers = 4 if sum(c.numeric) > 1 else min(4, table.rows - table.header_rows)
    if table.header_rows > most_headers or share([cell.column_span > 1 for cell in body]) > 0.25:
        return True
    if share([len(row) > 1 for row in c.rows]) < 0.55 and not (c.headed and any(c.numeric)):
        return True
    return table.columns > 3 and share([2 * len(row) < table.columns for row in c.rows]) > 0.6 and not c.headed


def _mere_alignment(c: Candidate) -> bool:
    """Without a lattice, a table needs some of these: a caption, a header, rules, numbers, many short cells."""
    if c.lattice:
        return False
    rows = sum(len(row) > 1 for row in c.rows) + (c.headed and len(c.rows[0]) == 1)
    used = [n for n, column in enumerate(c.columns) if 2 * len(column) >= rows and (n > 0 or not c.markers[0])]
    numeric = sum(c.numeric[n] for n in used if n > 0)
    if c.markers[0] and len(used) < 2 and not (numeric or c.announced or (c.headed and c.evidence != "alignment")):
        return True  # a list
    points = min(len(used) - 2, 2) + min(numeric, 2) + 2 * c.headed + 4 * c.announced + (c.evidence == "rules")
    points += (rows > 3) + (rows > 6) - 2 * (rows < 3 and numeric < 3)
    if not (numeric or c.headed or c.announced):
        sorted_columns = sum(share(a.lower() <= b.lower() for a, b in pairwise(own)) > 0.85 for own in c.columns)
        points -= 2 * (sorted_columns > 1 or share([len(text) < 25 for text in c.texts]) < 0.8)
    return points < limit.LEAST_POINTS


#: Kinds that the generated pages do not hold, so the score knows nothing of them.
_VETOES = {
    "page design": is_page_design,
    "outline": is_outline,
    "contents": is_contents,
    "index": is_index,
    "listing": is_listing,
    "formula": is_formula,
    "chart": is_chart,
}
_DOUBTS = {
    "too empty": _too_empty,
    "prose": is_prose,
    "page columns": is_page_columns,
    "cards": is_cards,
    "paragraph": is_paragraph,
    "ragged": _ragged,
    "justified text": is_justified,
    "form": is_form,
    "mere alignment": _mere_alignment,
}

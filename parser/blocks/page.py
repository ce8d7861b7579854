"""The spans of one page, in one direction of writing, into blocks with their roles."""

from ..document import Box
from ..evidence.scores import Evidence
from ..geometry.boxes import is_near
from ..lines.spans import Span, part_of
from ..tables.extract import try_areas
from .block import Blocks, area_block, block_of
from .captions import attach_captions
from .charts import with_chart
from .displays import gather_displays
from .figures import find_figures
from .paragraphs import find_paragraphs
from .roles import assign_roles

BORDER_REACH = 2.0  # body sizes from a table to a ruling that is typed around it


def find_blocks(evidence: Evidence, explain: bool) -> tuple[Blocks, list[tuple[Box, str]]]:
    """With the areas that were tried as tables and are none."""
    upright, free, trials = evidence.upright, dict(enumerate(evidence.spans)), list(try_areas(evidence))
    tables, borders = [], []
    for box, table, reason in sorted([trial for trial in trials if trial.table], key=lambda trial: trial.box[1::-1]):
        assert table
        spans = _take(free, set(table.words), evidence)
        tables.append(area_block(upright, box).as_role("table", reason, table=table, spans=tuple(spans)))
        typed = {
            w for w in upright.borders if is_near(Box(*upright.content.boxes[w]), box, BORDER_REACH * upright.size)
        }
        if lines := list(_take(free, typed, evidence).values()):
            borders.append(block_of(upright, lines).as_role("watermark", "a table's rulings, typed as characters"))
    figures = find_figures(evidence, free, tables) if upright.kind == "main" else []
    for n in [n for figure in figures for n in figure.spans]:
        del free[n]
    texts = gather_displays(assign_roles(find_paragraphs(evidence, free, explain), evidence, explain))
    blocks = attach_captions(texts + tables + list(map(with_chart, figures)) + borders, evidence.body.size)
    return blocks, [(box, reason) for box, table, reason in trials if not table]


def _take(free: dict[int, Span], words: set[int], evidence: Evidence) -> dict[int, Span]:
    """Takes words out of the free spans, and returns them by their spans."""
    taken, page = {}, evidence.upright.content
    for n in sorted(free.keys() & set(evidence.owners[list(words)].tolist())) if words else ():
        span = free.pop(n)
        if rest := [word for word in span.words if word not in words]:
            free[n] = part_of(span, rest, page)
        if own := [word for word in span.words if word in words]:
            taken[n] = part_of(span, own, page)
    return taken

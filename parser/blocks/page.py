"""The spans of one page, in one direction of writing, into blocks with their roles."""

from msgspec.structs import replace

from ..geometry.boxes import share_inside
from ..geometry.rows import from_the_top
from ..lines.lines import join_lines
from ..lines.spans import without_words
from ..lines.upright import Upright
from ..tables.extract import try_areas
from .block import Blocks, area_block, without_blocks
from .body import Body
from .figures import find_figures
from .paragraphs import find_paragraphs
from .roles import assign_roles

FEWEST_TABLE_WORDS = 12  # that are turned on their side


def find_blocks(upright: Upright, body: Body, explain: bool) -> Blocks:
    is_main = upright.kind == "main"
    may_have_tables = is_main or len(upright.words) >= FEWEST_TABLE_WORDS
    trials = list(try_areas(upright.content, upright.spans, upright.is_bare)) if may_have_tables else []
    found = sorted((trial for trial in trials if not trial.objection), key=lambda trial: trial.table.box[1::-1])
    tables = [area_block(upright, t.table.box).as_role("table", t.reason, table=t.table) for t in found]
    if taken := {word for trial in found for word in trial.table.words}:
        upright = replace(upright, spans=from_the_top(without_words(upright.spans, taken, upright.content)))
    figures = find_figures(upright, tables) if is_main else []
    paragraphs = find_paragraphs(upright, *join_lines(without_blocks(upright, figures).spans), explain)
    for trial in [trial for trial in trials if trial.objection] if explain else ():
        paragraphs = [p.noting(trial.reason) if 2 * share_inside(p, trial.table.box) > 1 else p for p in paragraphs]
    return assign_roles(paragraphs + tables + figures, body)

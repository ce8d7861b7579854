"""One page's sheets into blocks in reading order."""

from dataclasses import replace

import numpy as np

from ..content import transform_boxes
from ..lines.lines import join_lines
from ..lines.spans import find_fragments
from ..lines.upright import Sheet
from ..order.cuts import arrange
from ..records import Placed
from ..tables.extract import find_tables
from ..tables.table import Grid
from ..text import markers as cues
from .block import Draft, x_overlap, y_overlap
from .body import Body
from .figures import find_figures
from .furniture.line_numbers import mark_line_numbers
from .paragraphs import find_paragraphs
from .roles import assign_roles

FEWEST_TABLE_WORDS = 12  # on a sideways sheet


def lay_out(sheets: list[Sheet], body: Body) -> None:
    """Turn each sheet's remaining fragments into its blocks."""
    for sheet in sheets:
        is_main = sheet is sheets[0]
        if not (is_main or sheet.fragments):
            continue
        mark_line_numbers(sheet)
        tables = _take_tables(sheet) if is_main or len(sheet.words) >= FEWEST_TABLE_WORDS else []
        figures = find_figures(sheet, tables) if is_main else []
        paragraphs = find_paragraphs(sheet, *join_lines(sheet.fragments))
        drafts = assign_roles(sheet, paragraphs + tables + figures, body)
        sheet.drafts, sheet.fragments = arrange(drafts, sheet.content.rulings, sheet.size), []


def _take_tables(sheet: Sheet) -> list[Draft]:
    grids = find_tables(sheet.content, sheet.fragments) if sheet.fragments else []
    if sheet.is_bare:
        grids = [grid for grid in grids if _is_plainly_a_table(grid, sheet.content.texts)]
    if not grids:
        return []
    free = {index for fragment in sheet.fragments for index in fragment.words}
    for cell in (cell for grid in grids for cell in grid.cells):
        cell.lines = [kept for line in cell.lines if (kept := [index for index in line if index in free])]
        free.difference_update(*cell.lines)
    whole = [fragment for fragment in sheet.fragments if free.issuperset(fragment.words)]
    free.difference_update(*(fragment.words for fragment in whole))
    if free:  # the rest of fragments that a table's edge cuts through
        rest = sorted(free)
        cut = find_fragments(sheet.content.select(np.array(rest)))
        whole += [replace(fragment, words=[rest[n] for n in fragment.words]) for fragment in cut]
        whole.sort(key=lambda fragment: (fragment.y0 + fragment.y1, fragment.x0))
    sheet.fragments = whole
    return [Draft(*grid.box, [], "table", sheet.size, left=grid.box[0], right=grid.box[2], grid=grid) for grid in grids]


def _is_plainly_a_table(grid: Grid, texts: list[str]) -> bool:
    """With no rulings or type to go by, a form's aligned fields look like a table. Numbers or full rows tell."""
    values = [texts[cell.lines[0][0]] for cell in grid.cells if cell.lines and cell.column]
    is_numeric = sum(map(cues.is_value, values)) > 0.7 * len(values)
    is_full = sum(bool(cell.lines) for cell in grid.cells) > 0.9 * len(grid.cells)
    return is_numeric or (is_full and sum(len(cell.lines) > 1 for cell in grid.cells) > 2)


def in_page_order(sheets: list[Sheet]) -> list[Placed]:
    """Heads, the main sheet's blocks, other sheets' blocks, then feet. Turned labels follow their figure."""
    main, *others = sheets
    labels: dict[Draft, list[Placed]] = {draft: [] for draft in main.drafts if draft.role == "figure"}
    aside: list[Placed] = []
    for sheet in others:
        for draft in sheet.drafts:
            figure = _figure_at(sheet, draft, main, list(labels)) if labels and draft.role == "text" else None
            if figure:
                draft.role = "figure"
            (labels[figure] if figure else aside).append((sheet, draft))
    body = [placed for draft in main.drafts for placed in ((main, draft), *labels.get(draft, ()))]
    heads = [(sheet, draft) for sheet in sheets for draft in sheet.head]
    return heads + body + aside + [(sheet, draft) for sheet in sheets for draft in sheet.foot]


def _figure_at(sheet: Sheet, draft: Draft, main: Sheet, figures: list[Draft]) -> Draft | None:
    box = np.array([[draft.x0, draft.y0, draft.x1, draft.y1]])
    if sheet.to_page is not None:
        box = transform_boxes(box, sheet.to_page)
    if main.to_page is not None:
        turn = main.to_page[:, :2].T
        box = transform_boxes(box, np.c_[turn, -turn @ main.to_page[:, 2]])
    x0, y0, x1, y1 = box[0].tolist()
    label, reach = Draft(x0, y0, x1, y1, []), -3 * main.size
    return next((f for f in figures if x_overlap(label, f) > reach and y_overlap(label, f) > reach), None)

"""From a sheet to its grid."""

from .cells import fill_slots, merge_down, tile
from .grid.grid import Sheet
from .grid.header import count_header_lines
from .grid.rows import body_starts, header_starts
from .grid.spanning import span_enclosed, span_headings, span_sections
from .table import Grid


def build_grid(sheet: Sheet) -> Grid:
    span_enclosed(sheet)
    header_lines = count_header_lines(sheet)
    span_headings(sheet, header_lines)
    span_sections(sheet, header_lines)
    header = header_starts(sheet, header_lines)
    starts = header + body_starts(sheet, header_lines)
    slots = fill_slots(sheet, starts)
    merge_down(sheet, slots, starts, len(header))
    return tile(sheet, slots, starts, len(header))

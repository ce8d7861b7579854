"""For each scorer, the right answer from the units, and the measurements that may only raise or lower its score."""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from random import Random
from typing import Any, NamedTuple

from ernie_layout.parser.content import PageContent

from .labelled import Units

NO_UNIT = ("", None)


class Decision(NamedTuple):
    #: None where the truth gives no answer.
    label: Callable[[Any, Units], bool | None]
    rising: str
    falling: str
    #: From a case that was seen, another with the same answer that is too rare to be learned from the pages alone.
    twin: Callable[[Any, bool, Random], Any] | None = None


def _numbers(page: PageContent, words: list[int]) -> list[int]:
    assert page.confidences is not None
    return page.confidences[words].astype(int).tolist()


def _unit(page: PageContent, words: list[int]) -> int:
    return Counter(_numbers(page, words)).most_common(1)[0][0]


def _opens_paragraph(place: Any, units: Units) -> bool | None:
    stack, index = place
    above, line = (_unit(stack.upright.content, own.words) for own in stack.lines[index - 1 : index + 1])
    return None if units.get(line, NO_UNIT)[0] in ("table", "") else above != line


def _breaks_otherwise(case: Any, opens: bool, random: Random) -> Any:
    """A paragraph may end in a full line. Within one, a word may be bold, and a line may be broken by hand."""
    width = case.width_above + case.room
    if opens:
        is_last_line = case.ends_sentence and case.lines > 3 and 0 < case.spare_share < 0.4
        return _with_room(case, 0, width) if is_last_line else None
    if case.ends_sentence or case.ends_in_semicolon:
        return None
    if case.both_bold:
        return _with_room(case, random.uniform(0, 0.6) * width, width)
    if width < 25 or random.random() > 0.15 or case.has_dash:
        return None
    if random.random() < 0.3:
        return case._replace(bold_starts=True, type_changes_between_words=True)
    return _with_room(case, random.uniform(0, 0.3) * width, width)


def _with_room(case: Any, room: float, width: float) -> Any:
    spare = case.spare - case.room + room
    return case._replace(room=room, spare=spare, spare_share=spare / width, width_above=width - room)


def _is_heading(standing: Any, units: Units) -> bool | None:
    block = standing.block
    role, _ = units.get(_unit(block.upright.content, [word for line in block.lines for word in line.words]), NO_UNIT)
    return role == "heading" if role else None


def _is_table(candidate: Any, units: Units) -> bool | None:
    tables = Counter(
        units.get(number, NO_UNIT)[1] for number in _numbers(candidate.grid.text.page, candidate.table.words)
    )
    outside = tables[None] / tables.total()
    return True if outside < 0.15 else False if outside > 0.4 else None


def _is_next(step: Any, units: Units) -> bool:
    orders, first, second = step
    places = [block.upright.content.confidences[block.first_word] for block in orders.blocks]
    return places[second] == min([place for place in places if place > places[first]], default=None)


def _is_gutter(sides: Any, units: Units) -> bool | None:
    """Whether one side is read before the other, but for a stray block."""
    places = sorted((b.upright.content.confidences[b.first_word], n) for n in (0, 1) for b in sides[n] if b.lines)
    crossings = sum(a != b for (_, a), (_, b) in pairwise(places))
    return None if not crossings or (crossings == 2 and len(places) > 6) else crossings == 1


def _is_furniture(row: Any, units: Units) -> bool | None:
    role, _ = units.get(_unit(row.upright.content, [word for span in row.spans for word in span.words]), NO_UNIT)
    return role == "running_head" if role else None


DECISIONS = {
    "furniture": Decision(
        _is_furniture,
        "is_outermost clearance has_page_number has_web_address",
        "depth scale words is_bold ends_sentence starts_small opens_item_or_note",
    ),
    "gutters": Decision(
        _is_gutter, "right_items right_fields right_labels right_has_title", "right_values left_labels"
    ),
    "next_block": Decision(
        _is_next,
        "agreement runs_on rival_distance unread_below",
        "backwardness blocks_between unread_above unread_left unread_right_is_value leaves_label_unanswered",
    ),
    "paragraph_breaks": Decision(
        _opens_paragraph,
        "first_line_indent first_line_outdent indent_after_sentence openings_at_indent room spare spare_share "
        "extra_space size_step size_step_between_words bold_ends bold_starts font_changes other_emphasis_changes "
        "type_changes_between_words ends_sentence ends_in_colon has_bullet has_dash has_number is_drawn_apart "
        "left_opens_item",
        "leads_on runs_on starts_small ends_in_comma",
        _breaks_otherwise,
    ),
    "headings": Decision(
        _is_heading,
        "scale is_bold is_italic is_coloured has_own_font is_in_capitals share_of_letters has_section_number "
        "has_subsection_number white_above next_is_prose next_is_item_or_table next_letters",
        "is_typewritten is_mixed starts_small starts_with_sign lines ends_sentence ends_in_colon commas is_like_last "
        "last_is_open is_like_next next_is_beside next_starts_small",
    ),
    "tables": Decision(
        _is_table,
        "has_lattice is_framed has_caption has_header rows columns numeric_columns is_statistical ruled_rows "
        "filled_cells paired_rows full_rows",
        "spanning_cells wordy_columns labelled_cells cells_starting_small lines_across large_phrases",
    ),
}

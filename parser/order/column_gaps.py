"""Whether a gap between blocks divides columns or only the items of rows: by rules, and by a score."""

from collections.abc import Sequence

from ..blocks.block import Blocks
from ..geometry.gutters import Gap
from .form_columns import Run, best_run
from .gutter_measurements import IS_GUTTER, Sides, count_level

PAIRED = 0.6  # share of short items that are level with a paragraph, if they belong to one each
SOLID = 0.4  # share of a column's height
RULES = 2.0  # log odds
MOST_SCORED = 80  # blocks

_SOLID = ("figure", "table", "caption", "contents", "code", "footnote")


def divides_columns(region: Blocks, gap: Gap, size: float) -> bool | None:
    """None if there is no running text on either side to tell by."""
    left, right, _ = sides = _sides(region, gap, size)
    if not left or not right:
        return False
    left_is_text, right_is_text = _is_running_text(left), _is_running_text(right)
    if left_is_text and right_is_text:
        return True
    if left_is_text or right_is_text:
        # Side headings, terms and amounts each stand level with the start of their paragraph.
        items = right if left_is_text else left
        return len(region) == 2 or _score(sides, count_level(left, right, size) < PAIRED * len(items)) > 0
    return None


def lists_among(bands: Sequence[Blocks], gap: Gap, size: float) -> Run | None:
    """The bands whose short items are two lists, read one after the other."""
    found = best_run(bands, sum(gap) / 2, size)
    run = found or Run(0, 0, len(bands))
    score = _score(_sides([block for band in bands[run.first : run.end] for block in band], gap, size), bool(found))
    return (found or run._replace(margin=score)) if score > 0 else None


def _sides(region: Blocks, gap: Gap, size: float) -> Sides:
    middle = gap[0] + gap[1]
    return Sides([b for b in region if b.x0 + b.x1 < middle], [b for b in region if b.x0 + b.x1 >= middle], size)


def _score(sides: Sides, by_rules: bool) -> float:
    """Without the order of drawing, the score loses to the rules."""
    can_score = (
        sides.left
        and sides.right
        and sides.left[0].upright.has_fonts
        and 2 < len(sides.left) + len(sides.right) <= MOST_SCORED
    )
    return (RULES if by_rules else -RULES) + (IS_GUTTER([sides])[0].score if can_score else 0)


def _is_running_text(side: Blocks) -> bool:
    """Whether prose, figures, tables or entries of a list make up much of a side's height."""
    solid = sum([b.y1 - b.y0 for b in side if b.is_prose or b.role in _SOLID])
    return solid > SOLID * sum([block.y1 - block.y0 for block in side if block.role != "formula"])

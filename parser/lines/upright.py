"""Every direction of writing onto one. A sheet is the words of one direction, turned to run from left to right."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..blocks.block import Draft, usual_size
from ..content import HIDDEN, Floats, Indices, PageContent, transform_boxes
from ..document import Box, Role
from ..text.scripts import RIGHT_TO_LEFT, UNSPACED
from .justified import join_stretched
from .spans import Fragment, find_fragments

ASKEW = 8  # degrees from a quarter turn
WATERMARK_SIZE = 1.8  # of slanted text, in body sizes
#: Boxes that hug the ink vary this much around the page's median height within one size of type.
LOWEST_INK, HIGHEST_INK = 0.3, 1.5
SLOPES = np.linspace(-0.06, 0.06, 49)  # of the rows on a crooked scan
VERTICAL_WARNING = (
    "vertical writing: read from top to bottom and right to left; ruby and inset numbers may be misplaced"
)


@dataclass(slots=True, eq=False)
class Sheet:
    content: PageContent
    #: For each of its words, the index among the page's words.
    words: Indices
    #: The affine map back to the page's working frame, if the sheet is turned or mirrored.
    to_page: Floats | None
    #: What is still to be placed in a block.
    fragments: list[Fragment]
    size: float
    is_mirrored: bool = False
    #: Whether nothing is known of the page but its words and their boxes.
    is_bare: bool = False
    #: Its blocks in reading order, and the furniture that is read before and after them.
    drafts: list[Draft] = field(default_factory=list)
    head: list[Draft] = field(default_factory=list)
    foot: list[Draft] = field(default_factory=list)


def split_into_sheets(page: PageContent) -> list[Sheet]:
    """The main sheet comes first. Hidden and slanted words get sheets that are already laid out."""
    sheets = _split(_with_measures(page))
    for sheet in sheets:
        sheet.is_bare = page.sizes is None and not len(page.rulings)
    return sheets


def _split(page: PageContent) -> list[Sheet]:
    assert page.sizes is not None and page.styles is not None
    hidden = (page.styles & HIDDEN) > 0
    if page.angles is None and not hidden.any():
        return [_sheet(page, np.arange(len(page.texts)), 0)]
    angles = np.zeros(len(page.texts)) if page.angles is None else page.angles
    quarters = (angles / 90).round()
    slanted = (np.abs(angles - 90 * quarters) > ASKEW) & ~hidden
    quarters = np.where(hidden | slanted, -1, quarters % 4)
    groups = [(turn, (quarters == turn).nonzero()[0]) for turn in range(4)]
    groups.sort(key=lambda group: -len(group[1]))
    sheets = [_sheet(page, words, 90 * turn) for turn, words in groups if len(words) or turn == groups[0][0]]
    for angle in np.unique(angles[slanted].round()).tolist():
        words = (slanted & (angles.round() == angle)).nonzero()[0]
        is_large = np.median(page.sizes[words]) > WATERMARK_SIZE * sheets[0].size
        sheets.append(_set_aside(page, words, angle, "watermark" if is_large else "figure"))
    if hidden.any():
        sheets.append(_set_aside(page, hidden.nonzero()[0], 0, "hidden"))
    return sheets


def _with_measures(page: PageContent) -> PageContent:
    if page.styles is None:
        page = replace(page, styles=np.zeros(len(page.texts), np.uint8))
    if page.sizes is None:
        page = _measured_from_boxes(page) if page.texts else replace(page, sizes=np.empty(0))
    text = "".join(page.texts)
    return _with_vertical_writing(page) if not text.isascii() and UNSPACED.search(text) else page


def _measured_from_boxes(page: PageContent) -> PageContent:
    widths, heights = (page.boxes[:, 2:] - page.boxes[:, :2]).T
    usual = max(float(np.median(heights)), 1e-6)
    letters = np.array([len(text) for text in page.texts])
    angles = page.angles
    if angles is None:
        upended = (letters > 3) & (heights > 2 * widths) & (heights > 2 * usual)
        angles = upended * 90.0 if upended.any() else None
    sideways = np.zeros(len(letters), bool) if angles is None else (angles / 90).round() % 2 == 1
    sizes = np.maximum(np.where(sideways, widths, heights), 1e-6)
    ordinary = (sizes < HIGHEST_INK * usual) & ((sizes > LOWEST_INK * usual) | (letters < 3)) & ~sideways
    sizes[ordinary] = usual
    boxes = page.boxes.copy()
    middles = (boxes[ordinary, 1] + boxes[ordinary, 3]) / 2
    boxes[ordinary, 1], boxes[ordinary, 3] = middles - usual / 2, middles + usual / 2
    boxes[:, 1::2] -= (
        _slope(page.boxes[ordinary & (letters > 1)], usual) * (boxes[:, :1] + boxes[:, 2:3] - page.width) / 2
    )
    return replace(page, boxes=boxes, sizes=sizes, angles=angles)


def _slope(boxes: Floats, size: float) -> float:
    """The skew under which the words' middles pile up most sharply into rows."""
    if len(boxes) < 12:
        return 0.0
    x, y = (boxes[:, 0] + boxes[:, 2]) / (2 * size), (boxes[:, 1] + boxes[:, 3]) / (2 * size)
    sharpness = []
    for slope in SLOPES:
        levels = np.sort(y - slope * x)
        sharpness.append(
            sum((np.searchsorted(levels, levels + near) - np.arange(len(y))).sum() for near in (0.1, 0.2, 0.3, 0.4))
        )
    best = int(np.argmax(sharpness))
    return float(SLOPES[best]) if sharpness[best] > 1.03 * sharpness[len(SLOPES) // 2] else 0.0


def _with_vertical_writing(page: PageContent) -> PageContent:
    """Upright characters that are drawn one below another read like a line that is turned a quarter."""
    assert page.sizes is not None
    single = np.array([len(text) == 1 and UNSPACED.match(text) is not None for text in page.texts])
    across, down = (np.diff(page.boxes[:, :2] + page.boxes[:, 2:], axis=0) / (2 * page.sizes[1:, None])).T
    stacked = single[1:] & single[:-1] & (np.abs(across) < 0.6) & (down > 0.4) & (down < 1.4)
    if stacked.sum() < 3:
        return page
    vertical = np.convolve(np.convolve(stacked, np.ones(3), "valid") == 3, np.ones(4)) > 0  # in a run of four
    if not vertical.any():
        return page
    if vertical.sum() > 0.6 * single.sum() and single.mean() > 0.6:
        vertical = np.array([len(text) == 1 for text in page.texts])
    angles = np.where(vertical, 90.0, 0.0 if page.angles is None else page.angles)
    return replace(page, angles=angles, warnings=(*page.warnings, VERTICAL_WARNING))


def _sheet(page: PageContent, words: Indices, angle: float) -> Sheet:
    content = page if len(words) == len(page.texts) else page.select(words)
    text = "".join(content.texts)
    is_mirrored = not text.isascii() and len(RIGHT_TO_LEFT.findall(text)) > 0.5 * sum(map(str.isalpha, text))
    to_page = None
    if angle or is_mirrored:
        cos, sin = np.cos(np.radians(angle)).round(12), np.sin(np.radians(angle)).round(12)
        turn = np.array([[cos, sin], [-sin, cos]]) * [[-1 if is_mirrored else 1], [1]]
        frame = transform_boxes(np.array([[0, 0, page.width, page.height]]), np.c_[turn, (0, 0)])[0]
        content = _transformed(content, np.c_[turn, -frame[:2]], frame[2:] - frame[:2])
        to_page = np.c_[turn.T, turn.T @ frame[:2]]
    fragments = join_stretched(find_fragments(content), content.boxes)
    return Sheet(content, words, to_page, fragments, usual_size(fragments), is_mirrored)


def _transformed(page: PageContent, affine: Floats, extent: Floats) -> PageContent:
    moved = {
        name: transform_boxes(getattr(page, name), affine)
        for name in ("boxes", "rulings", "fills", "drawings", "pictures")
    }
    areas = transform_boxes(np.array([region.box for region in page.regions]).reshape(-1, 4), affine).tolist()
    regions = tuple(region._replace(box=Box(*area)) for region, area in zip(page.regions, areas, strict=True))
    width, height = extent.tolist()
    return replace(page, width=width, height=height, regions=regions, angles=None, **moved)  # type: ignore[arg-type]


def _set_aside(page: PageContent, words: Indices, angle: float, role: Role) -> Sheet:
    sheet = _sheet(page, words, angle)
    sheet.foot, sheet.fragments = [Draft.of(sheet.fragments, role)], []
    return sheet

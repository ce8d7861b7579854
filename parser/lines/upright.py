"""Every direction of writing onto one, so that later stages know only text that runs from left to right."""

from dataclasses import replace
from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from ..content import HIDDEN, Floats, Indices, PageContent
from ..document import NoticeKind
from ..geometry.arrays import as_array, centres, moved_page, rotation, transform_boxes
from ..text.scripts import RIGHT_TO_LEFT, UNSPACED, non_ascii
from .bare_boxes import with_sizes
from .spans import Span, find_spans, usual_size
from .turned_headers import with_flat_headers
from .walls import cut_at_walls, with_typed_rulings
from .whole_words import whole_words

ASKEW = 8  # degrees from a quarter turn
STACKED = 4  # characters one below another that make a vertical line
MOSTLY = 0.6
VERTICAL_WARNING = "vertical writing: read from top to bottom, right to left; ruby and inset numbers may be misplaced"

Kind = Literal["main", "turned", "slanted", "hidden"]


class Upright(Struct, frozen=True, eq=False):
    """The words of a page that share a direction, turned or mirrored to run from left to right."""

    kind: Kind
    content: PageContent
    styles: NDArray[np.uint8]
    sizes: Floats
    #: For each of its words, the index among the page's words.
    words: Indices
    #: The affine map back to the page's working frame, if it is turned or mirrored.
    to_page: Floats | None
    #: From the top, without those that a stage has taken out.
    spans: list[Span]
    #: Of most of its type.
    size: float
    is_mirrored: bool
    #: Whether nothing is known of the page but its words and their boxes.
    is_bare: bool
    #: The words that are rulings, typed as characters.
    borders: frozenset[int]

    @property
    def has_fonts(self) -> bool:
        """Whether its type comes from a text layer, and is not estimated from ink."""
        return self.content.fonts is not None

    def on_page(self, boxes: Floats) -> Floats:
        return boxes if self.to_page is None else transform_boxes(boxes, self.to_page)


def split_by_direction(content: PageContent) -> list[Upright]:
    """The direction of most words comes first, also on a blank page."""
    is_bare = content.sizes is None and not len(content.rulings)
    page = with_flat_headers(_with_vertical_writing(with_sizes(whole_words(content))))
    assert page.styles is not None
    hidden = page.styles & HIDDEN > 0
    if page.angles is None and not hidden.any():
        return [_upright("main", page, np.arange(len(page.texts)), 0, is_bare)]
    angles = np.zeros(len(page.texts)) if page.angles is None else page.angles
    quarters = (angles / 90).round()
    slanted = (np.abs(angles - 90 * quarters) > ASKEW) & ~hidden
    quarters = np.where(hidden | slanted, -1, quarters % 4)
    main, *others = sorted(range(4), key=lambda turn: -np.count_nonzero(quarters == turn))
    groups: list[tuple[Kind, NDArray[np.bool_], float]] = [("main", quarters == main, 90 * main)]
    groups += [("turned", quarters == turn, 90 * turn) for turn in others]
    groups += [("slanted", slanted & (angles.round() == a), a) for a in np.unique(angles[slanted].round()).tolist()]
    groups += [("hidden", hidden, 0)]
    return [_upright(k, page, words.nonzero()[0], a, is_bare) for k, words, a in groups if k == "main" or words.any()]


def _with_vertical_writing(page: PageContent) -> PageContent:
    """Upright characters that are drawn one below another read like a line that is turned a quarter."""
    if not UNSPACED.search(non_ascii(page.texts)):
        return page
    assert page.sizes is not None
    single = np.array([len(text) == 1 and UNSPACED.match(text) is not None for text in page.texts])
    across, down = (np.diff(centres(page.boxes), axis=0) / page.sizes[1:, None]).T
    steps = single[1:] & single[:-1] & (np.abs(across) < 0.6) & (down > 0.4) & (down < 1.4)
    if steps.sum() < STACKED - 1:
        return page
    vertical = np.convolve(np.convolve(steps, np.ones(STACKED - 1), "valid") == STACKED - 1, np.ones(STACKED)) > 0
    if not vertical.any():
        return page
    if vertical.sum() > MOSTLY * single.sum() and single.mean() > MOSTLY:
        vertical = np.array([len(text) == 1 for text in page.texts])
    angles = np.where(vertical, 90.0, 0.0 if page.angles is None else page.angles)
    return replace(page, angles=angles).with_notice(NoticeKind.WARNING, VERTICAL_WARNING)


def _upright(kind: Kind, page: PageContent, words: Indices, angle: float, is_bare: bool) -> Upright:
    own = page if len(words) == len(page.texts) else page.select(words)
    backward = len(RIGHT_TO_LEFT.findall(non_ascii(own.texts)))
    is_mirrored = backward > 0 and 2 * backward > sum(map(str.isalpha, "".join(own.texts)))
    to_page = None
    if angle or is_mirrored:
        turn = rotation(angle).T * [[-1 if is_mirrored else 1], [1]]
        frame = transform_boxes(as_array([(0, 0, page.width, page.height)]), np.c_[turn, (0, 0)])[0]
        width, height = (frame[2:] - frame[:2]).tolist()
        own = moved_page(own, lambda boxes: transform_boxes(boxes, np.c_[turn, -frame[:2]]))
        own, to_page = replace(own, width=width, height=height, angles=None), np.c_[turn.T, turn.T @ frame[:2]]
    assert own.styles is not None and own.sizes is not None
    styles, sizes = own.styles, own.sizes
    own, borders = with_typed_rulings(own)
    spans = cut_at_walls(find_spans(own), own)
    return Upright(kind, own, styles, sizes, words, to_page, spans, usual_size(spans), is_mirrored, is_bare, borders)

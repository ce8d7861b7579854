"""One loaded PDF page into a PageContent, in the frame of the page as displayed."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...content import HIDDEN, Floats, Indices, PageContent
from ...document import Box, NoticeKind
from ...geometry.arrays import as_array, extents, meeting, picture_share, transform_boxes
from ..syntax.resources import Finding
from .annotations import Annotations
from .check_boxes import with_check_boxes
from .combs import with_combs
from .field_values import with_values
from .graphics import THIN, Paths, Pictures, sort_paths
from .minus_signs import with_minus_signs
from .objects import DEEPEST, PageObjects
from .plots import read_plots
from .strikes import Strikes
from .structure import read_tags
from .text_layer import read_text_layer
from .word_arrays import Words

SCAN_COVER = 0.5  # share of the page that pictures cover in a scan
OCR_LAYER = "the scan already has an invisible OCR layer"
TOO_SMALL = 1.0  # points, on a page whose usual type is several times larger


def read_content(
    objects: PageObjects,
    paths: Paths | None,
    pictures: Pictures,
    number: int,
    annotations: Annotations,
    findings: Finding,
    is_tagged: bool,
) -> PageContent:
    content = _with_graphics(
        PageContent(number=number, width=objects.width, height=objects.height), paths, pictures, objects
    )
    strikes = Strikes(content.rulings, paths, as_array(annotations.strikes), objects)
    is_scan = len(content.pictures) > 0 and picture_share(content) > SCAN_COVER
    if found := read_text_layer(objects, paths, pictures, strikes, is_scan, findings):
        content = _with_words(replace(content, reason=OCR_LAYER) if found[1] else content, found[0], objects)
        content.elements, content.tags = read_tags(objects, found[0].ranks, is_tagged)
    if annotations.values:
        content = with_values(content, annotations.values, _flattened_words(objects, found[0].ranks if found else None))
    if any(form.depth > DEEPEST for form in objects.forms):
        content = content.with_notice(
            NoticeKind.UNREAD, f"what lies within more than {DEEPEST} nested forms is not read"
        )
    if paths and content.texts:
        content = with_minus_signs(with_check_boxes(with_combs(content), paths))
        content.plots = read_plots(paths, objects)
    return content


def _with_graphics(content: PageContent, paths: Paths | None, pictures: Pictures, objects: PageObjects) -> PageContent:
    if not paths and not len(pictures.boxes):
        return content
    sheet, is_thin = Box(0, 0, content.width, content.height), extents(pictures.boxes).min(axis=1) <= THIN
    shapes = sort_paths(paths, objects)._asdict() if paths else {"rulings": content.rulings}
    shapes |= {
        "pictures": pictures.boxes[~is_thin],
        "rulings": np.concatenate([shapes["rulings"], pictures.boxes[is_thin]]),
    }
    shapes = {kind: own[meeting(own[:, :4], sheet)] for kind, own in shapes.items() if len(own)}
    boxes: dict[str, Any] = {kind: own[:, :4].clip(0, sheet[2:] * 2) for kind, own in shapes.items()}
    return replace(content, **boxes, fill_colours=shapes["fills"][:, 4].astype(np.int64) if "fills" in shapes else None)


def _with_words(content: PageContent, words: Words, objects: PageObjects) -> PageContent:
    to_display, unit = objects.to_display, objects.unit
    boxes, sizes = _finite(transform_boxes(words.boxes(), to_display), 0), _finite(words.sizes * unit, 1)
    styles, (dx, dy) = words.styles.copy(), to_display[:, :2] @ words.directions.T / unit
    x, y = (boxes[:, 0] + boxes[:, 2]) / 2, (boxes[:, 1] + boxes[:, 3]) / 2
    styles[(x < 0) | (y < 0) | (x > content.width) | (y > content.height)] |= HIDDEN
    if sizes.min() < TOO_SMALL and np.median(sizes) > 4 * TOO_SMALL:
        styles[(sizes < TOO_SMALL) & (words.lengths * unit < TOO_SMALL * np.array(list(map(len, words.texts))))] |= (
            HIDDEN
        )
    angles = np.nan_to_num(np.degrees(np.arctan2(dy, dx))).round(1) % 360 if dx.min() < 0.9999 else None
    content = replace(
        content, texts=words.texts, boxes=boxes, sizes=sizes, styles=styles, angles=angles, fonts=words.fonts
    )
    content.glyphs = words.glyphs if {*map(type, words.glyphs.tolist())} != {type(None)} else None
    content.inner_styles = words.inner_styles if words.inner_styles.any() else None
    content.marks, content.unmapped = (
        words.marks if words.marks.any() else None,
        np.count_nonzero(words.unmapped) / len(x),
    )
    return content


def _flattened_words(objects: PageObjects, ranks: Indices | None) -> Indices:
    """Flattening puts all appearances into one form, at the end of the page."""
    outermost = [n for n, form in enumerate(objects.forms) if form.depth == 1]
    if ranks is None or not outermost:
        return np.empty(0, np.intp)
    return (objects.holders[ranks] >= outermost[-1]).nonzero()[0]


def _finite(values: Floats, instead: float) -> Floats:
    return values if np.isfinite(values.sum()) else np.where(np.isfinite(values), values, instead)

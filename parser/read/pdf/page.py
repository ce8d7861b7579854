"""One loaded PDF page into a PageContent, in the frame of the page as displayed."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from ...content import FIELD, HIDDEN, Floats, PageContent
from ...document import Box
from ...geometry.arrays import as_array, bounds, extents, meeting, picture_share, place_of, transform_boxes
from ...text.scripts import non_ascii
from .annotations import Annotations, FieldWord
from .check_boxes import with_check_boxes
from .combs import with_combs
from .graphics import THIN, Paths, Pictures, sort_paths
from .minus_signs import with_minus_signs
from .objects import DEEPEST, PageObjects
from .strikes import Strikes
from .structure import read_tags
from .text_layer import read_text_layer
from .word_arrays import Words

SCAN_COVER = 0.5  # share of the page that pictures cover in a scan
OCR_LAYER = "the scan already has an invisible OCR layer"
TOO_SMALL = 1.0  # points, on a page whose usual type is several times larger
_MEANINGLESS = re.compile("[\ufffd\ue000-\uf8ff]")


def read_content(
    objects: PageObjects,
    paths: Paths | None,
    pictures: Pictures,
    number: int,
    annotations: Annotations,
    has_optional_forms: bool,
    is_tagged: bool,
) -> PageContent:
    content = _with_graphics(
        PageContent(number=number, width=objects.width, height=objects.height), paths, pictures, objects
    )
    strikes = Strikes(content.rulings, paths, as_array(annotations.strikes), objects)
    is_scan = len(content.pictures) > 0 and picture_share(content) > SCAN_COVER
    if found := read_text_layer(objects, paths, pictures, strikes, is_scan, has_optional_forms):
        content = _with_words(replace(content, reason=OCR_LAYER) if found[1] else content, found[0], objects.to_display)
        content.elements, content.tags = read_tags(objects, found[0].ranks, is_tagged)
    content = _with_fields(content, annotations.words) if annotations.words else content
    if any(form.depth > DEEPEST for form in objects.forms):
        content = content.lacking(f"whatever lies within more than {DEEPEST} nested forms is not read")
    if paths and content.texts:
        content = with_minus_signs(with_check_boxes(with_combs(content), paths))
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


def _with_words(content: PageContent, words: Words, to_display: Floats) -> PageContent:
    boxes, sizes = _finite(transform_boxes(words.boxes(), to_display), 0), _finite(words.sizes, 1)
    styles, (dx, dy) = words.styles.copy(), to_display[:, :2] @ words.directions.T
    x, y = (boxes[:, 0] + boxes[:, 2]) / 2, (boxes[:, 1] + boxes[:, 3]) / 2
    styles[(x < 0) | (y < 0) | (x > content.width) | (y > content.height)] |= HIDDEN
    if sizes.min() < TOO_SMALL and np.median(sizes) > 4 * TOO_SMALL:
        styles[(sizes < TOO_SMALL) & (words.lengths < TOO_SMALL * np.array(list(map(len, words.texts))))] |= HIDDEN
    angles = np.nan_to_num(np.degrees(np.arctan2(dy, dx))).round(1) % 360 if dx.min() < 0.9999 else None
    content = replace(
        content, texts=words.texts, boxes=boxes, sizes=sizes, styles=styles, angles=angles, fonts=words.fonts
    )
    content.inner_styles = words.inner_styles if words.inner_styles.any() else None
    content.marks, content.unmapped = (
        words.marks if words.marks.any() else None,
        np.count_nonzero(words.unmapped) / len(x),
    )
    if not _MEANINGLESS.search(non_ascii(words.texts)):
        return content
    unknown = [n for n, text in enumerate(words.texts) if _MEANINGLESS.search(text) and not styles[n] & HIDDEN]
    what = f"glyphs that stand for no character, in {len(unknown)} of the words"
    return content.lacking(f"{what} {place_of(bounds(boxes[unknown]))}") if unknown else content


def _with_fields(content: PageContent, fields: list[FieldWord]) -> PageContent:
    texts, boxes = [text for text, _ in fields], as_array(box for _, box in fields)
    styles, fonts = np.full(len(texts), FIELD, np.uint8), np.zeros(len(texts), np.int64)
    return content.extended(texts, boxes=boxes, sizes=extents(boxes)[:, 1], styles=styles, fonts=fonts)


def _finite(values: Floats, instead: float) -> Floats:
    return values if np.isfinite(values.sum()) else np.where(np.isfinite(values), values, instead)

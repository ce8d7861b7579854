"""The words that OCR reads in the pictures and outlines of a digital page take their place among its own."""

from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image

from ..content import HIDDEN, PICTURED, PageContent
from ..document import Box, Notice
from ..geometry.arrays import as_array, covered_share, extents, inset, moved_page, transform_boxes
from ..ocr.piece_sheets import set_in_lines, under
from ..ocr.protocol import OcrWord
from ..ocr.text_likeness import ground_share
from ..settings import Settings
from .models import engine_for
from .pdf.text_pictures import TextPicture, lines_in
from .scan import READABLE, read_scan

SURE = 0.5  # share of an area's characters that are well read, if it holds text at all
DOUBTFUL = 0.3  # confidence, below which a word of such an area is a smudge
LEGIBLE, FEWEST_LETTERS = 0.75, 5  # the confidence of that many in a line of a photograph
ILLUSTRATION = 0.15  # share of a picture that graphics cover, above which it stays a figure
WORDY, PAPER = 0.2, 0.7  # likewise, if words cover less than the first and one tone less than the second
FEWEST_RULINGS, FIGURES = 4, 0.2  # of a table, and the share of its words that have digits
BORDER = 24  # pixels of paper around an area, without which engines miss its edges


def read_picture(picture: TextPicture, settings: Settings) -> PageContent:
    """In the page's frame, less the corner of the area, so that it serves wherever the picture comes again."""
    assert picture.pixels is not None
    if picture.lines:
        return _read_lines(picture, settings)
    scan = _read_whole(picture, settings)
    lines = () if scan.texts or picture.kind == "outlines" else lines_in(picture.pixels)
    return _read_lines(picture._replace(lines=lines), settings) if lines else scan


def _read_whole(picture: TextPicture, settings: Settings) -> PageContent:
    assert picture.pixels is not None
    pixels = np.pad(picture.pixels, BORDER, constant_values=np.median(picture.pixels))
    unit = (picture.box[2] - picture.box[0]) / picture.pixels.shape[1]
    size = pixels.shape[1] * unit, pixels.shape[0] * unit
    scan = read_scan(Image.fromarray(pixels), size, 0, "", replace(settings, layout=None))
    if scan.to_display is None or scan.confidences is None:
        return replace(scan, texts=[])
    affine = scan.to_display - np.outer((1, 1), (0, 0, BORDER * unit))
    turn = round(np.degrees(np.arctan2(affine[1, 0], affine[0, 0])) / 90) * 90
    angles = (np.zeros(len(scan.texts)) if scan.angles is None else scan.angles) + turn
    scan = replace(moved_page(scan, lambda boxes: transform_boxes(boxes, affine)), angles=angles % 360)
    places = [(own, np.subtract(own.box, BORDER * unit)) for own in scan.notices if own.box]
    scan.notices = tuple(Notice(own.kind, own.text, Box(*place.tolist())) for own, place in places)
    letters = np.array([sum(map(str.isalnum, text)) for text in scan.texts])
    assert scan.confidences is not None
    is_text = letters[scan.confidences > READABLE].sum() > max(SURE * letters.sum(), 2)
    return scan.select(((scan.confidences > DOUBTFUL) & is_text).nonzero()[0])


def _read_lines(picture: TextPicture, settings: Settings) -> PageContent:
    """Those of a photograph. A row of shapes that is not read well was no text."""
    from ..ocr.photograph_lines import LETTER_HEIGHT

    assert picture.pixels is not None
    unit = (picture.box[2] - picture.box[0]) / picture.pixels.shape[1]
    sheet, places = set_in_lines([line.pixels for line in picture.lines], LETTER_HEIGHT)
    found: list[list[OcrWord]] = [[] for _ in places]
    for word in [word for line in engine_for(settings).read(Image.fromarray(sheet)) for word in line]:
        for n in under(word, places)[:1].tolist():
            found[n].append(word)
    words, boxes = list[OcrWord](), list[tuple[float, ...]]()
    for line, place, own in zip(picture.lines, places, found, strict=True):
        letters = [sum(map(str.isalnum, word.text)) * (word.confidence > LEGIBLE) for word in own]
        if sum(letters) > max(SURE * sum([len(word.text) for word in own]), FEWEST_LETTERS) and max(letters) > 2:
            (left, top, right, bottom), kept = line.box.tolist(), [w for w in own if w.confidence > DOUBTFUL]
            xs = [np.interp(word.box[::2], place[::2], (left, right)) for word in kept]
            words, boxes = (
                words + kept,
                boxes + [(x0, top + (bottom - top) / 8, x1, bottom - (bottom - top) / 8) for x0, x1 in xs],
            )
    page = PageContent(number=0, width=0, height=0, texts=[word.text for word in words], boxes=as_array(boxes) * unit)
    page.sizes, page.styles, page.angles = (
        extents(page.boxes)[:, 1],
        np.zeros(len(words), np.uint8),
        np.zeros(len(words)),
    )
    page.pictures = picture.box[None] - np.tile(picture.box[:2], 2)
    return replace(page, confidences=np.array([word.confidence for word in words]).round(2))


def _is_illustration(picture: TextPicture, scan: PageContent) -> bool:
    """As opposed to a picture of a text or a table, whose words are the page's own."""
    assert picture.pixels is not None
    graphics, words = (
        extents(own).prod(axis=1).sum() for own in (np.vstack([scan.pictures, scan.drawings]), scan.boxes)
    )
    area = extents(picture.box[None]).prod()
    is_sparse = (
        words < WORDY * area and len(scan.rulings) < FEWEST_RULINGS and ground_share(picture.pixels[::4, ::4]) < PAPER
    )
    return bool(graphics > ILLUSTRATION * area or is_sparse)


def with_picture_words(page: PageContent, picture: TextPicture, scan: PageContent) -> PageContent:
    scan = moved_page(scan, lambda boxes: boxes + np.tile(picture.box[:2], 2))
    if page.styles is not None and scan.texts:  # a picture may show what the text layer has as well, such as a shadow
        scan = scan.select((covered_share(scan.boxes, page.boxes[page.styles & HIDDEN == 0]) < 0.4).nonzero()[0])
    if not scan.texts:
        return page
    assert (
        scan.sizes is not None and scan.styles is not None and scan.angles is not None and scan.confidences is not None
    )
    is_illustration = _is_illustration(picture, scan)
    figures = sum(any(map(str.isdigit, text)) for text in scan.texts) / len(scan.texts)  # a screenshot has rulings too
    is_table = not is_illustration and len(scan.rulings) >= FEWEST_RULINGS and figures > FIGURES
    known = np.full(len(page.texts), np.nan) if page.confidences is None else page.confidences
    more: dict[str, Any] = {
        "sizes": scan.sizes,
        "styles": scan.styles | np.uint8(PICTURED * (picture.kind != "outlines" and not is_table)),
        "angles": scan.angles,
        "confidences": scan.confidences,
    }
    page = replace(page, confidences=known).extended(scan.texts, boxes=scan.boxes, **more)
    for notice in [own for own in scan.notices if own.box]:
        if covered_share(place := as_array([notice.box or ()]) + np.tile(picture.box[:2], 2), scan.boxes)[0] > 0.5:
            page = page.with_notice(notice.kind, notice.text, place[0])
    area = picture.box[None]
    if picture.kind == "outlines":
        words = inset(scan.boxes, -0.15)
        return page.with_shapes(lambda shapes: covered_share(shapes, words) < 0.5)
    if is_illustration:
        return page
    colours = np.zeros(len(page.fills), np.int64) if page.fill_colours is None else page.fill_colours
    page = replace(
        page,
        fills=np.vstack([page.fills, scan.fills]),
        fill_colours=np.append(colours, np.zeros(len(scan.fills), np.int64)),
    )
    pictures = np.vstack([page.pictures[covered_share(page.pictures, area) < 0.8], scan.pictures])
    return replace(
        page,
        rulings=np.vstack([page.rulings, scan.rulings]),
        pictures=pictures,
        drawings=np.vstack([page.drawings, scan.drawings]),
    )

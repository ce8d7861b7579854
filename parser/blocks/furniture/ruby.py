"""Ruby: small readings above Japanese and Chinese words, or to their right in vertical writing."""

import re

from ...geometry.boxes import x_overlap
from ...geometry.neighbours import Neighbours
from ...lines.spans import Span
from ...lines.upright import Upright
from ...text.scripts import non_ascii
from ..block import Blocks, block_of

# In font sizes of the text that it explains.
LARGEST = 0.65
NEAR = 0.3

_HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff]")
#: Kana, bopomofo or pinyin.
_READING = re.compile("[\u3041-\u30ff\u3105-\u312f\u02c7-\u02d9a-z\u00e0-\u01dc ]+")


def find_ruby(upright: Upright) -> Blocks:
    if not _HAN.search(non_ascii(upright.content.texts)):
        return []
    near = Neighbours(upright.spans)
    ruby = [span for span in upright.spans if _READING.fullmatch(span.text) and _explains(span, near)]
    return [block_of(upright, ruby).as_role("ruby", "small readings directly above Chinese characters")] if ruby else []


def _explains(span: Span, near: Neighbours[Span]) -> bool:
    return any(
        span.size < LARGEST * base.size and base.y0 - span.y1 < NEAR * base.size and _HAN.search(base.text)
        for base in near.within(span.x0, span.y1, span.x1, span.y1 + 3 * span.size)
        if x_overlap(span, base) > 0.4 * (span.x1 - span.x0)
    )

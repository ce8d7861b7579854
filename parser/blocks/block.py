"""A block while the layout stages work on it."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from ..content import ARTIFACT
from ..document import Box, Role
from ..geometry.boxes import corners, union
from ..isolation import ByPage
from ..lines.spans import Span
from ..lines.upright import Upright
from ..tables.table import LayoutTable

# Lengths and sizes that several stages judge by, in font sizes.
INDENT = 0.55
SMALL_PRINT = 0.95
LARGE_PRINT = 1.15

#: The roles that a later rule may still change.
PLAIN = ("text", "list_item")


class LayoutBlock(Struct, frozen=True, eq=False, gc=False):
    """Its coordinates, and the word indices in its lines, are those of `upright`."""

    upright: Upright
    x0: float
    y0: float
    x1: float
    y1: float
    lines: Sequence[Span]
    text: str
    size: float
    #: The style bits that all its lines share.
    style: int
    font: int
    #: The margins of the text around it.
    left: float
    right: float
    role: Role = "text"
    #: Each opens with the role that it gave, or with "cut", "joined" or the like.
    reasons: tuple[str, ...] = ()
    #: Whether it is running text, as opposed to labels, values and other short items.
    is_prose: bool = False
    table: LayoutTable | None = None
    #: Of a figure. Its cells hold the last of the lines.
    chart: LayoutTable | None = None
    latex: str | None = None
    #: Its spans' places in the page's evidence.
    spans: tuple[int, ...] = ()
    #: Stays the same in every changed copy, so that other blocks can point to it by the next two.
    key: object = field(default_factory=object)
    caption_of: object = None
    continues: object = None

    @property
    def box(self) -> Box:
        return Box(self.x0, self.y0, self.x1, self.y1)

    @property
    def first_word(self) -> int:
        """The index of the word that opens it."""
        return self.lines[0].words[0] if self.lines else min(self.table.words if self.table else (), default=0)

    @property
    def tag(self) -> int:
        """Its element among the page's, or 0. A list's markers are often left out of theirs."""
        tags = self.upright.content.tags
        tag = 0 if tags is None else tags.item(self.lines[0].words[-1] if self.lines else self.first_word)
        return 0 if tag == ARTIFACT else tag

    def as_role(self, role: Role, reason: str, **changes: Any) -> "LayoutBlock":
        return replace(self, role=role, reasons=(*self.reasons, f"{role}: {reason}"), **changes)

    def noting(self, reason: str, **changes: Any) -> "LayoutBlock":
        return replace(self, reasons=(*self.reasons, reason), **changes)

    def explained(self) -> tuple[str, ...]:
        has_rule = any(reason.startswith(self.role) for reason in self.reasons)
        return self.reasons if has_rule else (*self.reasons, "text: it was given no other role")


Blocks = list[LayoutBlock]
Pages = ByPage[Blocks]


def block_of(upright: Upright, lines: Sequence[Span], **fields: Any) -> LayoutBlock:
    """It has the type of its longest line."""
    if len(lines) == 1:
        main, box, style = lines[0], corners(lines[0]), lines[0].style
    else:
        main, box = max(lines, key=lambda line: len(line.text)), union(lines)
        style = reduce(int.__and__, [line.style for line in lines])
    text, fields = " ".join([line.text for line in lines]), {"left": box[0], "right": box[2], **fields}
    return LayoutBlock(upright, *box, lines, text, main.size, style, main.font, **fields)


def area_block(upright: Upright, box: Box, lines: Sequence[Span] = ()) -> LayoutBlock:
    """For a figure or a table, whose text is not read as a paragraph's is."""
    return LayoutBlock(upright, *box, lines, "", upright.size, 0, 0, box.x0, box.x1)


def without_blocks(upright: Upright, blocks: Sequence[LayoutBlock]) -> Upright:
    taken = {line for block in blocks for line in block.lines}
    return replace(upright, spans=[span for span in upright.spans if span not in taken]) if taken else upright

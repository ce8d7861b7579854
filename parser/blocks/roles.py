"""The roles that one page shows by itself. Headings and furniture need the whole document."""

from ..content import MONOSPACE
from ..lines.upright import Sheet
from ..text import markers as cues
from .block import Draft
from .body import Body
from .captions import mark_captions
from .displays import gather_displays, is_code, is_formula
from .footnotes import mark_footnotes


def assign_roles(sheet: Sheet, drafts: list[Draft], body: Body) -> list[Draft]:
    """Sets the roles, and returns the blocks with the pieces of each formula and listing made one."""
    mark_captions(sheet, drafts, body.size)
    texts = sorted((draft for draft in drafts if draft.role in ("text", "list_item")), key=lambda draft: draft.y0)
    for draft in texts:
        if not body.style & MONOSPACE and is_code(sheet, draft):
            draft.role = "code"
        elif is_formula(draft):
            draft.role = "formula"
        elif cues.BULLET.match(draft.text[:2]) or cues.ENUMERATOR.match(draft.text):
            draft.role = "list_item"
    _mark_detected(sheet, texts)
    mark_footnotes(sheet, texts, body.size)
    return gather_displays(drafts)


def _mark_detected(sheet: Sheet, texts: list[Draft]) -> None:
    for kind, (x0, y0, x1, y1), _ in sheet.content.regions:
        if kind == "heading" or kind == "caption" or kind == "footnote" or kind == "formula":
            for draft in texts:
                beyond = max(x0 - draft.x0, y0 - draft.y0, draft.x1 - x1, draft.y1 - y1)
                if beyond < draft.size and draft.role in ("text", "list_item"):
                    draft.role = kind

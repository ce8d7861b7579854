"""Headings: the rules, a fitted score and what the file says each add to one verdict."""

from collections import Counter
from itertools import pairwise

from ...document import FLOATS
from ...isolation import EachPage
from ..block import Blocks, LayoutBlock, Pages
from ..body import Body
from ..evidence import heading_evidence
from .front_matter import without_false_titles
from .levels import assign_levels
from .measurements import IS_HEADING, Standing, look
from .rules import could_be_heading, is_one_of_a_list, is_set_off, is_short_enough, rule_for, stands_as_heading
from .run_in import split_run_in_headings

RULES = 3.0  # log odds; on real pages the score alone is worse than the rules, and both together are better
FEWEST_ALIKE = 3


def mark_headings(pages: Pages, body: Body, each: EachPage, explain: bool = False) -> Pages:
    """Each page's blocks are in reading order."""
    pages = each(split_run_in_headings, pages)
    flow = [block for blocks in pages.values() for block in blocks if block.role not in FLOATS or block.table]
    following = {block.key: after for block, after in pairwise(flow)}
    preceding = {block.key: before for before, block in pairwise(flow)}

    def judge(blocks: Blocks) -> Blocks:
        standings = [
            Standing(preceding.get(b.key), b, following.get(b.key), body) for b in blocks if is_short_enough(b)
        ]
        found = _headings_among(standings, explain)
        return [found.get(block, block) for block in blocks]

    def by_likeness(block: LayoutBlock) -> LayoutBlock:
        if block.font == body.font or looks[look(block, body)] < FEWEST_ALIKE or block.key in marked:
            return block
        after = following.get(block.key)
        may_be = is_short_enough(block) and could_be_heading(block, body) and heading_evidence(block)[0] >= 0
        is_one = after and may_be and stands_as_heading(block, after)
        return block.as_role("heading", "it looks exactly like several other headings") if is_one else block

    pages = each(judge, pages)
    marked = {block.key for blocks in pages.values() for block in blocks if block.role == "heading"}
    first = next((blocks for blocks in pages.values() if blocks), [])
    pages = each(lambda blocks: without_false_titles(blocks, body) if blocks is first else blocks, pages)
    looks = Counter(look(block, body) for blocks in pages.values() for block in blocks if block.role == "heading")
    return assign_levels(each(lambda blocks: list(map(by_likeness, blocks)), pages), each)


def _headings_among(standings: list[Standing], explain: bool) -> dict[LayoutBlock, LayoutBlock]:
    rules: dict[LayoutBlock | None, str] = {}
    for before, block, after, body in standings:
        is_apart = not before or bool(rules.get(before)) or before.role == "heading" or is_set_off(before, block)
        rules[block] = rule_for(block, after, is_apart, body) if could_be_heading(block, body) else ""
    doubtful = [own for own in standings if rules[own.block] or _stands_out(own.block, own.body)]
    found = {}
    for (_, block, after, body), verdict in zip(doubtful, IS_HEADING(doubtful, explain), strict=True):
        if rules[block]:
            verdict = verdict.given(RULES, rules[block])
        elif after and stands_as_heading(block, after) and not is_one_of_a_list(block, after, body):
            verdict = verdict.given(-RULES, "no rule applies")
        else:
            verdict = verdict.given(-2 * RULES, "it stands as a label, a byline or one of a list does")
        if (verdict := verdict.given(*heading_evidence(block))).score > 0:
            found[block] = block.as_role("heading", str(verdict))
    return found


def _stands_out(block: LayoutBlock, body: Body) -> bool:
    is_larger = block.size > 1.03 * body.size
    return is_larger or (block.style, block.font) != (body.style, body.font) or heading_evidence(block)[0] > 0

"""What the evidence says of the order of blocks: where a reader goes across a gap, and which block is next."""

from ..blocks.block import Blocks, LayoutBlock
from ..evidence.clusters import chains_of
from ..evidence.neighbours import RIGHT
from ..evidence.network import SCORED_SIDES, Relation
from ..evidence.scores import Evidence, mean_scores
from ..geometry.boxes import x_overlap
from ..geometry.gutters import Gap

# Log odds.
LOUDEST = 4.0  # that one row adds to the score of a gutter
GEOMETRY = 1.0  # that a step gets for being the one that the cuts take
SURE = 1.5  # from which another step is taken

MOST_SKIPPED = 30
ASIDE = ("figure", "caption", "footnote")  # these keep their place after the block before them

Scores = dict[LayoutBlock, dict[LayoutBlock, float]]


class BlockLinks:
    def __init__(self, blocks: Blocks, evidence: Evidence) -> None:
        self._evidence, self._owners = evidence, {n: block for block in blocks for n in block.spans}
        self._across = self._scores(Relation.ACROSS, range(RIGHT, RIGHT + 1))

    def _scores(self, relation: Relation, sides: range) -> Scores:
        """The mean of the links from one block's spans to another's."""
        links, scores = self._evidence.links(relation, sides, self._owners), Scores()
        for (first, second), score in mean_scores(links, self._owners).items():
            scores.setdefault(first, {})[second] = score
        return scores

    def gutter_score(self, blocks: Blocks, gap: Gap) -> float:
        """The log odds that these are read down one side of the gap and then down the other, and not across it."""
        middle, score = gap[0] + gap[1], 0.0
        for block in [block for block in blocks if block.x0 + block.x1 < middle]:
            if across := [own for other, own in self._across.get(block, {}).items() if other.x0 + other.x1 >= middle]:
                score -= min(max(sum(across) / len(across), -LOUDEST), LOUDEST)
        return score

    def followed(self, ordered: Blocks) -> Blocks:
        """From each block to the one that is surely next, and else to the first in this order that is still unread."""
        groups: list[Blocks] = [[]]
        for block in ordered:
            groups += [[]] * (block.role not in ASIDE)
            groups[-1].append(block)
        result, *groups = groups
        places, nexts = (
            {group[0]: n for n, group in enumerate(groups)},
            self._scores(Relation.NEXT, range(SCORED_SIDES)),
        )
        steps = {
            (n, places[b]): score
            for a, n in places.items()
            for b, score in nexts.get(a, {}).items()
            if b in places and not _is_above(b, a) and not (a.is_prose and b.is_prose and places[b] < n)
            if not _skips_text(a, b, groups[n + 1 : min(places[b], n + MOST_SKIPPED)])
        }
        likely = {(m, n): own for (m, n), score in steps.items() if (own := score + GEOMETRY * (n == m + 1)) > SURE}
        for chain in sorted(chains_of(range(len(groups)), likely)):
            for before, n in zip([None, *chain], chain, strict=False):
                first, *rest = groups[n]
                result += [first if before in (None, n - 1) else first.noting(f"next: {steps[before, n]:+.1f}"), *rest]
        return result


def _skips_text(start: LayoutBlock, block: LayoutBlock, skipped: list[Blocks]) -> bool:
    """No step passes over running text or a formula that stands above its goal, or from text over text left of it."""
    above = [own for own, *_ in skipped if own.y1 < block.y0 and x_overlap(own, block) > 0]
    if start.is_prose and any(own.is_prose and own.x1 < block.x0 for own, *_ in skipped):
        return True
    return any(own.is_prose or own.role == "formula" for own in above)


def _is_above(block: LayoutBlock, other: LayoutBlock) -> bool:
    """No step goes up its own column, or up and back. In running text, only the cuts know where a column ends."""
    return block.y1 < other.y0 + other.size / 2 and (block.x0 < other.x1 or block.is_prose or other.is_prose)

"""Rules and leaders that are made of characters."""

from dataclasses import replace

from ..document import Box
from ..lines.spans import Fragment
from . import thresholds as limit
from . import wording
from .grouping import group_rows

_OPENINGS = frozenset("-_=─━═—+.")


def separate_typed_rules(fragments: list[Fragment]) -> tuple[list[Fragment], list[Box]]:
    """The fragments that are text, with spaced dots joined into leaders, and the boxes of those that are rules."""
    suspects = [fragment for fragment in fragments if fragment.text[0] in _OPENINGS]
    if not suspects:
        return fragments, []
    rules = [fragment for fragment in suspects if wording.TYPED_RULE.fullmatch(fragment.text)]
    changes: dict[Fragment, Fragment | None] = dict.fromkeys(rules)
    for run in _runs([fragment for fragment in suspects if not fragment.text.strip(". ")]):
        if len(run) > 2:
            words = [word for dot in run for word in dot.words]
            changes |= dict.fromkeys(run)
            changes[run[0]] = replace(run[0], x1=run[-1].x1, words=words, text=" ".join(dot.text for dot in run))
    kept = [new for fragment in fragments if (new := changes.get(fragment, fragment))] if changes else fragments
    return kept, [Box(rule.x0, rule.y0, rule.x1, rule.y1) for rule in rules]


def _runs(dots: list[Fragment]) -> list[list[Fragment]]:
    runs: list[list[Fragment]] = []
    for dot in [dot for row in group_rows(dots) for dot in row]:
        last = runs[-1][-1] if runs else None
        if last and abs(dot.y0 - last.y0) < dot.size / 4 and 0 < dot.x0 - last.x1 < limit.LEADER_GAP * dot.size:
            runs[-1].append(dot)
        else:
            runs.append([dot])
    return runs

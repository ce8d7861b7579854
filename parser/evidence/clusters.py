"""Groups and chains from the scores of the links between them."""

from collections import defaultdict
from collections.abc import Iterable

from .scores import Link


def clusters_of(spans: Iterable[int], links: Iterable[Link]) -> list[list[int]]:
    """The surest links come first. Two groups join if all links between them add up to a yes, and not for one."""
    members = {span: [span] for span in spans}
    groups, between = {span: span for span in members}, dict[int, dict[int, float]]()
    between |= {span: defaultdict(float) for span in members}
    links = sorted([link for link in links if link[0] in groups and link[1] in groups], key=lambda link: -link[2])
    for one, other, score in links:
        between[one][other] += score
        between[other][one] += score
    for one, other, score in links:
        kept, gone = sorted((groups[one], groups[other]), key=lambda group: -len(members[group]))
        if score > 0 and kept != gone and between[kept][gone] > 0:
            groups |= dict.fromkeys(members[gone], kept)
            members[kept] += members.pop(gone)
            for third, total in between.pop(gone).items():
                del between[third][gone]
                if third != kept:
                    between[third][kept] += total
                    between[kept][third] += total
    return sorted(map(sorted, members.values()))


def chains_of(items: Iterable[int], scores: dict[tuple[int, int], float]) -> list[list[int]]:
    """The best links first, with at most one from each item and one to it, and no ring."""
    starting, ending = {n: [n] for n in items}, dict[int, list[int]]()
    ending |= starting
    for one, other in sorted(scores, key=scores.__getitem__, reverse=True):
        if one in ending and other in starting and ending[one] is not starting[other]:
            chain = ending.pop(one)
            chain += starting.pop(other)
            ending[chain[-1]] = chain
    return list(starting.values())

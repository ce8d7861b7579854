"""The top of a first page, where kickers and authors' names are set like headings."""

import re
from itertools import pairwise

from ...text import markers as cues
from ..block import Draft, x_overlap
from ..body import Body

_MARKED_NAMES = re.compile(r"[a-z] ?[\d*∗†]+ ?,|, ?[\d*∗†]+(?: |$)|[a-z]{3} ?[\d*∗†]+(?:,\d)*$|@")
_AFFILIATION = re.compile(
    r"\b(?:Universi|Department|Dept\.|Institut|Hospital|College|School of|Faculty|Laborator|Cent(?:er|re)\b)|\w@\w"
)
_INITIAL = re.compile(r"\b[A-Z]\. ?[A-Z]")
_PARTICLES = frozenset({"and", "&", "de", "van", "von", "der"})


def is_byline(draft: Draft, after: Draft) -> bool:
    """Names, with an affiliation under them."""
    is_affiliation = len(after.lines) < 4 and after.text[-1:] != "." and _AFFILIATION.search(after.text[:90])
    return bool(is_affiliation) and _is_capitalised(draft.text) and not cues.SECTION_NUMBER.match(draft.text)


def _is_capitalised(text: str) -> bool:
    return " " in text and all(not word[0].islower() or word in _PARTICLES for word in text.split())


def settle_front_matter(drafts: list[Draft], body: Body) -> None:
    headings = [draft for draft in drafts if draft.role == "heading" and draft.size >= 1.15 * body.size]
    # Above an article's title, the journal's name may be larger still, but it is shorter.
    is_article = any(_AFFILIATION.search(draft.text) for draft in drafts) and any(d.is_prose for d in drafts)
    longest, weight = (40, 0.6) if is_article else (20, 0.2)
    title = max(headings, key=lambda draft: draft.size * min(len(draft.text), longest) ** weight, default=None)
    if title is None:
        return
    place = drafts.index(title)
    for draft in drafts[max(place - (6 if is_article else 2), 0) : place]:
        is_slight = len(draft.text) < 30 and (draft.size < 0.9 * title.size or (is_article and len(title.text) > 30))
        if draft.role == "heading" and draft.y1 < title.y1 and is_slight:
            draft.role = "text"  # a masthead or a kicker, such as the kind of article
    rest = [draft for draft in drafts[place + 1 :] if x_overlap(draft, title) > 0 or not draft.is_prose]
    end = next((n for n, draft in enumerate(rest) if draft.is_prose and len(draft.text) > 300), 3)
    has_affiliations = any(_AFFILIATION.search(draft.text) for draft in rest[:end])
    for draft, after in pairwise(rest[: end + 1]):
        text = draft.text
        if draft.role != "heading" or cues.SECTION_NUMBER.match(text):
            continue
        is_name = "," in text or _INITIAL.search(text) or (has_affiliations and len(after.text) < 100)
        if (is_name and _is_capitalised(text)) or _MARKED_NAMES.search(text) or _AFFILIATION.search(text):
            draft.role = "text"

"""From a seed to a document's source, and from that to its truth."""

from dataclasses import replace
from random import Random
from typing import Any

from .families import FAMILIES
from .tree import Source, Text, units
from .typesetters import TYPESETTERS
from .wording import BACKWARD, LANGUAGES, LATIN
from .writer import Writer

PAPERS = ((595, 842), (612, 792))
SLIDES = ((720, 405), (720, 540))
SHORTEST_PARAGRAPH = 60  # characters, as in the truth of real documents


def compose(seed: int, false_tags: float = 0.0) -> tuple[str, str, Source]:
    """Its family, its typesetter and its source. `false_tags` is the share of texts and headings that swap tags."""
    random = Random(seed)
    family = [*FAMILIES, "report", "article"][seed % (len(FAMILIES) + 2)]
    language = random.choices(list(LANGUAGES), [share for share, _ in LANGUAGES.values()])[0]
    typesetter = random.choice([name for name in TYPESETTERS if name != "tex" or language in LATIN])
    writer = Writer(random, language, random.choice((14, 16, 18)) if family == "slides" else None)
    width, height = random.choice(SLIDES if family == "slides" else PAPERS)
    margins = random.choice((36, 45, 54, 72)), random.choice((28, 36, 48, 56, 56, 72, 72, 85))
    source = Source(width, height, margins, language, language in BACKWARD)
    source.body = FAMILIES[family](writer, width - 2 * margins[0])
    has_room = margins[1] > 40
    source.head, source.foot = _furniture(writer, 0.6 * has_room), _furniture(writer, 0.8 * has_room)
    if family in ("letter", "invoice") and has_room:  # a letterhead is content
        random.choice((source.head, source.foot))[:] = [
            writer.text(text, size=8) for text in ("", ", ".join(writer.words.address()[:3]), "")
        ]
    for unit in units(source.body):
        if unit.role in ("text", "heading") and random.random() < false_tags:
            unit.false_tag = "heading" if unit.role == "text" else "text"
    return family, typesetter, source


def _furniture(w: Writer, share: float) -> list[Text]:
    words, pick = w.words, w.random.choice
    folio = pick(("#", "#", "Page #", "- # -", "Page # of 9", f"{words.phrase(1, 3)} | #"))
    wordings = (
        *(words.phrase(1, 5, True), words.phrase(2, 4).upper(), words.fake.company(), words.date()),
        *(f"© 2019 {words.fake.last_name()}", f"www.{words.fake.domain_word()}.example", f"Rev. {words.code()}"),
        f"{words.phrase(1, 3, True)} {words.number()} (2014) 1–{words.number()}",
    )
    texts = w.random.sample(
        [folio * w.chance(share), pick(wordings) * w.chance(0.7), pick(wordings) * w.chance(0.3)], 3
    )
    style = replace(
        w.plain, size=min(w.body.size * pick((0.7, 0.8, 0.9, 1)), 11), italic=w.chance(0.2), bold=w.chance(0.12)
    )
    is_used = w.chance(share)
    return [w.text(text * is_used, "running_head", style) for text in texts]


def truth(family: str, typesetter: str, source: Source) -> dict[str, Any]:
    """As score.py reads it, with each unit's role and table by its number."""
    own = sorted(units([*source.body, *source.head, *source.foot]), key=lambda unit: unit.number)
    texts = [(unit, f"{unit.marker * (unit.marker[:1] in '([ab')} {unit.lead}{unit.text}".strip()) for unit in own]
    tables: dict[int, list[list[Any]]] = {}
    for unit in own:
        if unit.cell:
            tables.setdefault(unit.cell[0], []).append([*unit.cell[1:], unit.text])
    paragraphs = [text for unit, text in texts if unit.role in ("text", "list_item") and len(text) > SHORTEST_PARAGRAPH]
    return {
        **{"family": family, "typesetter": typesetter, "language": source.language},
        "paragraphs": paragraphs,
        "headings": [text for unit, text in texts if unit.role == "heading"],
        "tables": list(tables.values()),
        "units": {unit.number: [unit.role, unit.cell[0] if unit.cell else None] for unit in own},
    }

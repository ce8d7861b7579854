"""Logical order where left-to-right and right-to-left scripts meet."""

from .scripts import RIGHT_TO_LEFT


def logical_order(texts: list[str], is_mirrored: bool) -> list[int]:
    ordered: list[int] = []
    run: list[int] = []
    neutral: list[int] = []
    for index, text in enumerate(texts):
        if not any(map(str.isalpha, text)):
            (neutral if run else ordered).append(index)
        elif (RIGHT_TO_LEFT.search(text) is not None) != is_mirrored:
            run += [*neutral, index]
            neutral = []
        else:
            ordered += [*reversed(run), *neutral, index]
            run, neutral = [], []
    return [*ordered, *reversed(run), *neutral]

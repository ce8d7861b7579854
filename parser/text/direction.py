"""Words within a line into logical order, where left-to-right and right-to-left scripts meet."""

from .scripts import RIGHT_TO_LEFT


def logical_order(words: list[int], texts: list[str], is_mirrored: bool) -> list[int]:
    """`words` run in the sheet's direction. Runs in the other direction are reversed, with the numbers inside them."""
    ordered: list[int] = []
    run: list[int] = []
    neutral: list[int] = []
    for index in words:
        text = texts[index]
        if not any(map(str.isalpha, text)):
            (neutral if run else ordered).append(index)
        elif (RIGHT_TO_LEFT.search(text) is not None) != is_mirrored:
            run += [*neutral, index]
            neutral = []
        else:
            ordered += [*reversed(run), *neutral, index]
            run, neutral = [], []
    return [*ordered, *reversed(run), *neutral]

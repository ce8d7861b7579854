"""Pictures, charts and diagrams, with their labels."""

from math import cos, sin, tau

from ernie_layout.parser.content import BOLD, COLOURED, ITALIC, PICTURED

from .house import House
from .prose import caption, notes
from .sheet import Style
from .units import CAPTION, FIGURE, HEADING, TEXT


def figure(h: House, x: float, y: float, width: float) -> float:
    sheet, size = h.sheet, h.body.size
    height, where = min(h.between(80, 260), width), h.pick(("below", "below", "below", "above", "above", ""))
    if y + height + 2 * size > sheet.bottom:
        return y
    y += size * h.between(0.3, 1.5)
    y = caption(h, x, y, width, "Figure") + size * h.between(0.3, 1) if where == "above" else y
    count, own = h.pick((1, 1, 1, 2, 3)) if width > 330 else 1, width * h.between(0.6, 1)
    own, kind = width / count if count > 1 else own, h.count(0, 9)
    for n in range(count):
        illustration(h, x + (width - count * own) / 2 + n * own, y, own - 14 * (count > 1), height, kind)
    y += height + size * h.between(0.3, 1.3)
    if where == "below":
        y = caption(h, x, y, width, h.pick(("Figure", "Figure", "Fig.", "Chart", "Diagram")))
    elif not where and h.chance(0.5):
        text = h.pick((h.words.sentence(), h.words.phrase(2, 8), f"({h.words.any('name')} 2011)"))
        y = sheet.text(
            text,
            x,
            y,
            width,
            h.small.plus(h.pick((0, ITALIC, COLOURED)))._replace(align=h.pick(("left", "centre"))),
            sheet.unit(CAPTION | TEXT),
        )
    return (notes(h, x, y + 2, width, CAPTION) if h.chance(0.2) else y) + size * h.between(0.7, 2)


def illustration(h: House, x: float, y: float, width: float, height: float, kind: int) -> None:
    sheet = h.sheet
    if kind < 3 or min(width, height) < 70:
        sheet.shape("pictures", x, y, x + width, y + height)
        return
    is_pictured = h.chance(0.25)
    size = min(h.body.size * h.between(0.5, 1.6 if is_pictured else 1.1), height / 11, width / 16)
    style = Style(
        h.face(), round(size, 1), PICTURED * is_pictured | h.pick((0, 0, 0, BOLD, COLOURED * (not is_pictured)))
    )
    kept = {name: len(shapes) for name, shapes in sheet.shapes.items()}
    if h.chance(0.25):
        sheet.frame(x, y, x + width, y + height) if h.chance(0.7) else sheet.shape(
            "fills", x, y, x + width, y + height, 0xF4F4F4
        )
    top = y + 3
    if h.chance(0.3):
        own = style.scaled(h.between(1, 1.4)).plus(BOLD * h.chance(0.6))._replace(align=h.pick(("left", "centre")))
        top = (
            sheet.text(
                h.words.phrase(2, 6, True),
                x + 3,
                top,
                width - 6,
                own,
                sheet.unit(FIGURE | HEADING * (not is_pictured) | CAPTION),
            )
            + size / 2
        )
    unit = sheet.unit(FIGURE, is_whole=False)
    draw = (
        _upright_chart,
        _upright_chart,
        _upright_chart,
        _lying_bars,
        _pie,
        _diagram,
        h.pick((_scattered, _scattered, _small_multiples)),
    )[kind - 3]
    box = [x + 3, top, x + width - 3, y + height - 3]
    if kind < 8 and h.chance(0.65):
        _legend(h, box, style, unit)
    draw(h, *box, style, unit)
    if is_pictured and h.chance(0.65):
        for name, count in kept.items():
            del sheet.shapes[name][count:]
        sheet.shape("pictures", x, y, x + width, y + height)


def _legend(h: House, box: list[float], style: Style, unit: int) -> None:
    """It takes its room from the box."""
    size, is_beside = style.size, h.chance(0.45) and box[2] - box[0] > 28 * style.size
    x, y = (box[2] - 12 * size, box[1] + size) if is_beside else (box[0] + h.between(1, 5) * size, box[3] - size)
    box[2 if is_beside else 3] -= size * (13 if is_beside else 2)
    key, step = (
        h.pick(("fills", "fills", "fills", "drawings", "sign")),
        min(h.between(1.3, 4) * size, (box[3] - box[1]) / 7),
    )
    if not is_beside and h.chance(0.3):  # in rows and columns
        columns, box[3] = h.count(2, 3), box[3] - 2.8 * size
        for n in range(h.count(columns + 1, 3 * columns)):
            left, top = x + n % columns * (box[2] - x) / columns, y - 1.4 * size * (2 - n // columns)
            h.sheet.shape(
                "fills" if key == "sign" else key, left, top + 0.2 * size, left + 0.6 * size, top + 0.8 * size, n
            )
            h.sheet.put(h.words.phrase(1, 3)[: int((box[2] - x) / columns / size * 1.5)], left + size, top, style, unit)
        return
    for _ in range(h.count(2, 7)):
        if is_beside or x < box[2] - 8 * size:
            h.sheet.put("■" * (key == "sign"), x, y, style.scaled(0.8), unit)
            h.sheet.shape(
                "drawings" if key == "sign" else key, x, y + 0.2 * size, x + 0.6 * size, y + 0.8 * size, h.count(0, 99)
            )
            end = h.sheet.put(h.words.phrase(1, 4)[: 24 if is_beside else 18], x + size, y, style, unit)
            h.sheet.put(
                h.words.phrase(1, 2)[:18] * (is_beside and step > 2.4 * size and h.chance(0.3)),
                x + size,
                y + 1.1 * size,
                style,
                unit,
            )
            x, y = (x, y + max(step, 1.2 * size)) if is_beside else (end + 1.5 * size, y)


def _ticks(h: House, count: int) -> list[str]:
    step, form, start = (
        h.pick((1, 2, 5, 10, 20, 50, 100, 5000, 0.2, 0.05)),
        h.pick(("{:,g}", "{:g}", "{:g}%", "${:,g}")),
        h.pick((0, 0, 0, -2, 3)),
    )
    return [form.format(round((start + n) * step, 2)) for n in range(count)]


def _upright_chart(h: House, x0: float, y0: float, x1: float, y1: float, style: Style, unit: int) -> None:
    sheet, size, kind = h.sheet, style.size, h.pick(("bars", "bars", "stacked", "lines", "points"))
    has_scale, has_grid, has_values, year = (
        h.chance(0.8),
        h.chance(0.5),
        h.chance(0.5),
        h.pick((0, 0, h.count(1990, 2018))),
    )
    if h.chance(0.4):
        sheet.put(h.words.phrase(1, 4), (x0 + x1) / 2, y1 - size, style, unit, 0.5)
        y1 -= 1.6 * size
    x0, y0, y1 = x0 + 3.5 * size * has_scale, y0 + size, y1 - 2.8 * size
    ticks, has_second = _ticks(h, max(min(h.count(4, 10), int((y1 - y0) / size / 1.3)), 2)), h.chance(0.12)
    x1 -= 3 * size * has_second
    for n, tick in enumerate(ticks if has_scale else ()):
        y = y1 - n * (y1 - y0) / (len(ticks) - 1)
        sheet.put(tick, x0 - 0.6 * size, y - size / 2, style, unit, 1)
        sheet.put(f"{n * 5}" * has_second, x1 + 0.6 * size, y - size / 2, style, unit)
        sheet.rule(x0 - 2, y, x1 if has_grid else x0, y)
    sheet.rule(x0, y1, x1, y1)
    if h.chance(0.5):
        sheet.frame(x0, y0, x1 if h.chance(0.4) else x0, y1)
    count, series = max(min(h.count(3, 14), int((x1 - x0) / size / (2.8 if year else 5))), 2), h.count(1, 3)
    step, names, last = (x1 - x0) / count, _ticks(h, count) if kind == "points" or h.chance(0.2) else [], [y1] * 3
    suffix, lying_grid = h.pick(("", "", "%")), has_grid and h.chance(0.3)
    for n in range(count):
        x, base = x0 + n * step, y1
        name = names[n] if names else str(year + n) if year else h.words.phrase(1, 2)[:14]
        sheet.text(name, x, y1 + 0.5 * size, step, style._replace(align="centre", leading=1.1), unit)
        if lying_grid:
            sheet.rule(x, y0, x, y1)
        for m in range(series):
            value, at = h.between(0.1, 0.9) * (y1 - y0), x + step / 2
            if kind == "stacked":
                sheet.shape("fills", x + 0.2 * step, base - value / series, x + 0.8 * step, base, m)
                top, base = base - value / series / 2 + 0.7 * size, base - value / series
            elif kind == "bars":
                at, top = x + step * (0.15 + 0.7 * (m + 0.5) / series), y1 - value
                sheet.shape("fills", at - 0.33 * step / series, top, at + 0.33 * step / series, y1, m)
            else:
                top, is_joined = y1 - value, kind == "lines" and n
                sheet.shape("drawings", at - (step if is_joined else 3), last[m] if is_joined else top - 3, at, top)
                last[m] = top
            if has_values and step > 2 * size * (series if kind == "bars" else 1):
                sheet.put(h.words.number(2) + suffix, at, top - 1.2 * size, style, unit, 0.5)


def _lying_bars(h: House, x0: float, y0: float, x1: float, y1: float, style: Style, unit: int) -> None:
    sheet, size, left = h.sheet, style.size, x0 + (x1 - x0) * h.between(0.2, 0.45)
    y1, series, has_values, suffix = y1 - 1.6 * size, h.pick((1, 1, 2, 4)), h.chance(0.7), h.pick(("", "%"))
    count, align = max(min(h.count(3, 12), int((y1 - y0) / size / 1.5)), 2), h.pick(("right", "right", "left"))
    step, is_full, has_grid = (y1 - y0) / count, series > 1 and h.chance(0.6), h.chance(0.5)
    for n in range(count):
        y, at, shares = y0 + n * step, left, [h.between(0.15, 0.9) for _ in range(series)]
        name = h.words.phrase(1, 5)[: int((left - x0) / size * 1.7 * (1 + (step > 2.6 * size)))]
        sheet.text(
            name,
            x0,
            y + step / 2 - size * (0.5 + 0.5 * (len(name) * size > 2 * (left - x0))),
            left - x0 - size / 2,
            style._replace(align=align, leading=1.1),
            unit,
        )
        for m, share in enumerate(shares):
            length = (x1 - left - 3 * size) * share / (sum(shares) if is_full else series)
            sheet.shape("fills", at, y + 0.15 * step, at + length, y + 0.85 * step, m)
            place = (at + length / 2, 0.5) if series > 1 else (at + length + size / 2, 0)
            sheet.put((h.words.number(2) + suffix) * has_values, place[0], y + (step - size) / 2, style, unit, place[1])
            at += length
    for n, tick in enumerate(ticks := _ticks(h, h.count(4, 7)) if h.chance(0.65) else []):
        x = left + n * (x1 - left - size) / (len(ticks) - 1)
        sheet.put(tick, x, y1 + size / 2, style, unit, 0.5)
        sheet.rule(x, y0 if has_grid or not n else y1, x, y1 + 2)


def _small_multiples(h: House, x0: float, y0: float, x1: float, y1: float, style: Style, unit: int) -> None:
    """Plots in a grid, each under its name."""
    sheet, size, columns, rows = (
        h.sheet,
        style.size,
        h.count(2, 5),
        max(min(h.count(1, 5), int((y1 - y0) / style.size / 5)), 1),
    )
    width, height = (x1 - x0 - 3 * size) / columns, (y1 - y0 - 2 * size) / rows
    for row, column in [(row, column) for row in range(rows) for column in range(columns)]:
        x, y = x0 + 3 * size + column * width, y0 + row * height
        sheet.frame(x, y, x + width, y + height)
        sheet.rule(x, y + 1.3 * size, x + width, y + 1.3 * size)
        sheet.put(h.words.any("city")[: int(width / size * 1.6)], x + width / 2, y + 1, style, unit, 0.5)
        sheet.shape(
            "drawings", x + 3, y + h.between(0.4, 0.6) * height, x + width - 3, y + h.between(0.62, 0.95) * height
        )
        for n, tick in enumerate(_ticks(h, 3)):
            sheet.put(tick * (not column), x - 3, y + height * (1 - n / 3.5) - size, style, unit, 1)
            sheet.put(
                str(2004 + n) * (row + 1 == rows),
                x + (n + 0.5) * width / 3,
                y1 - 1.5 * size,
                style.scaled(0.8),
                unit,
                0.5,
            )


def _pie(h: House, x0: float, y0: float, x1: float, y1: float, style: Style, unit: int) -> None:
    x, y, radius, angle = (x0 + x1) / 2, (y0 + y1) / 2, min(x1 - x0, y1 - y0) / 2 - 2 * style.size, 0.0
    is_outside, count = h.chance(0.6), h.count(2, 7)
    for _ in range(count):
        angle += tau / count * h.between(0.7, 1.2)
        h.sheet.shape(
            "drawings",
            x - radius / 4 * cos(angle),
            y - radius / 4 * sin(angle),
            x + radius * (1 if cos(angle) > 0 else -1),
            y + radius * (1 if sin(angle) > 0 else -1),
        )
        reach = radius * (1.15 if is_outside else 0.6)
        at, top, anchor = (
            x + reach * cos(angle),
            y + reach * sin(angle) - style.size,
            float(cos(angle) < 0) if is_outside else 0.5,
        )
        h.sheet.put(h.words.phrase(1, 2)[:14] * is_outside, at, top, style, unit, anchor)
        h.sheet.put(f"{h.count(2, 60)}%", at, top + 1.15 * style.size, style, unit, anchor)


def _diagram(h: House, x0: float, y0: float, x1: float, y1: float, style: Style, unit: int) -> None:
    sheet, size = h.sheet, style.size
    columns, rows = (
        max(min(h.count(2, 5), int((x1 - x0) / size / 9)), 1),
        max(min(h.count(1, 4), int((y1 - y0) / size / 5)), 1),
    )
    width, height, kind = (x1 - x0) / columns, (y1 - y0) / rows, h.pick(("frame", "fills", "drawings"))
    for x, y in [
        (x0 + c * width, y0 + r * height) for r in range(rows) for c in range(columns) if not r + c or h.chance(0.8)
    ]:
        box = x + 0.12 * width, y + 0.15 * height, x + 0.88 * width, y + 0.8 * height
        sheet.frame(*box) if kind == "frame" else sheet.shape(kind, *box)
        sheet.text(
            h.words.phrase(1, 4)[:26],
            box[0] + 2,
            y + 0.45 * height - size,
            0.76 * width - 4,
            style._replace(align="centre"),
            unit,
        )
        arrow = (
            (box[2], y + height / 2, x + 1.1 * width, y + height / 2)
            if h.chance(0.5)
            else (x + width / 2, box[3], x + width / 2, y + height)
        )
        sheet.rule(*arrow)
        sheet.shape("drawings", arrow[2] - 3, arrow[3] - 3, arrow[2] + 2, arrow[3] + 2)


def _scattered(h: House, x0: float, y0: float, x1: float, y1: float, style: Style, unit: int) -> None:
    """A map, a plan, or a picture with its parts named."""
    if h.chance(0.5):
        h.sheet.shape("pictures", x0 + 10, y0, x1 - 10, y1)
    for _ in range(0 if h.sheet.shapes["pictures"][-1:] and h.chance(0.5) else h.count(8, 60)):
        x, y = h.between(x0, x1 - 30), h.between(y0, y1 - 30)
        h.sheet.shape("drawings", x, y, x + h.between(3, 30), y + h.between(3, 30))
    for _ in range(h.count(2, 14)):
        text = h.pick((h.words.phrase(1, 2), h.words.any("city"), h.words.number(), h.pick("ABCxy"), "(a)"))
        h.sheet.put(
            text, h.between(x0 + 25, x1 - 25), h.between(y0, y1 - 12), style.scaled(h.pick((1, 1, 1.3))), unit, 0.5
        )

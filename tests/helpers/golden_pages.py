"""Pages whose whole outline is kept in tests/parser/golden. Run this file to write those again, and read the diff."""

from pathlib import Path

from page_tools import BOLD, ITALIC, Pdf, paragraph, wrap

FOLDER = Path(__file__).parents[1] / "parser" / "golden"


def article():
    pdf = Pdf()
    lines = [line for seed in range(22) for line in wrap(paragraph(seed, 60), 225)]
    for page in range(3):
        pdf.text(60, 40, "Journal of Harbour Studies", ITALIC, 8).text(295, 770, str(page + 1), size=9)
        if not page:
            pdf.text(60, 100, "Winter stores of the northern lights", BOLD, 20).text(
                60, 140, "1 Introduction", BOLD, 12
            )
        elif page == 1:
            pdf.picture(60, 70, 480, 60)
            pdf.text(60, 144, "Figure 1. The harbour at low tide.", size=9)
        for x in 60, 315:
            pdf.lines(x, 170, lines[:20], 225)
            del lines[:20]
        if page < 2:
            pdf.page()
    pdf.rule(60, 700, 160, 700)
    return pdf.text(60, 712, "1 The stores were counted again in spring.", size=8)


def report():
    pdf = Pdf().text(60, 90, "Annual report", BOLD, 18)
    y = pdf.prose(60, 120, [paragraph(1)], 480)
    for n, item in enumerate(["Oil for the lantern", "Coal and flour", "Rope, tar and canvas"]):
        pdf.text(72, y + 10 + 14 * n, "•").text(84, y + 10 + 14 * n, item)
    pdf.text(60, 260, "Table 1. Stores by quarter", BOLD, 9)
    rows = ["Store Spring Summer Autumn", "Oil 120 85 240", "Coal 1,300 410 2,950", "Flour 64 60 118"]
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells.split()):
            pdf.text(64 + 120 * column, 282 + 16 * row, cell)
    for y in 270, 286, 336:
        pdf.rule(60, y, 540, y)
    pdf.text(60, 380, "Outlook", BOLD, 13).prose(60, 400, [paragraph(2), paragraph(3)], 480)
    pdf.lines(80, 520, ["for store in stores:", "count(store)"], font="Courier")
    return pdf


def form():
    pdf = Pdf().text(60, 90, "Berth application", BOLD, 16)
    fields = [("Vessel:", "Northern Star"), ("Master:", "Ann Keeper"), ("Length:", "24 m"), ("Arrives:", "3 May 2024")]
    for n, (label, value) in enumerate(fields):
        x, y = 60 + 260 * (n // 2), 140 + 24 * (n % 2)
        pdf.text(x, y, label).text(x + 70, y, value)
    pdf.prose(60, 230, [paragraph(4)], 480)
    return pdf


PAGES = {draw.__name__: draw for draw in (article, report, form)}


def outline_of(name):
    from changes import outline

    document = PAGES[name]().parse()
    return "".join(f"{line}\n" for page in document.pages for line in [f"page {page.number}", *outline(page, document)])


if __name__ == "__main__":
    import sys

    sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))
    for name in PAGES:
        (FOLDER / f"{name}.txt").write_text(outline_of(name), "utf-8")

"""Reviews a change to the parser: which pages of the data it alters and how, and the scores before and after.

python benchmarks/changes.py pin DATA STORE        before the change
python benchmarks/changes.py compare DATA STORE    after it; exits with 1 if a score has dropped
"""

import argparse
import difflib
import json
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import zip_longest
from pathlib import Path

import score_dpbench
from lxml import html
from quality import held_out_of_wide, mean_scores
from score import Scores, case_checks, score_folder
from score_order import score_forms

from ernie_layout.parser import Document, Page, ParseError, parse, reading_order

CHECKOUT = Path(__file__).resolve().parent.parent
NOISE = 1e-9  # between two means of the same scores

Summary = dict[str, dict[str, Scores]]


def store_file(name: Path, data: Path, store: Path, ocr: str) -> float:
    """Returns the processor time that parsing took."""
    (store / name).parent.mkdir(parents=True, exist_ok=True)
    started = time.process_time()
    try:
        document = parse(data / name, ocr=ocr)
    except ParseError:
        document = Document((), ())  # so that a file which starts or stops failing shows as changed
    seconds = time.process_time() - started
    (store / f"{name}.json").write_text(document.to_json(), encoding="utf-8")
    (store / f"{name}.md").write_text(document.to_markdown(), encoding="utf-8")
    return seconds


def store_all(data: Path, store: Path, sets: list[str], ocr: str, workers: int | None) -> Summary:
    """Parses every PDF into the store, and returns the scores of each set by file."""
    shutil.rmtree(store, ignore_errors=True)
    names = sorted(path.relative_to(data) for folder in sets for path in (data / folder).rglob("*.pdf"))
    with ProcessPoolExecutor(workers) as pool:
        seconds = sum(pool.map(partial(store_file, data=data, store=store, ocr=ocr), names, chunksize=4))
    print(f"{len(names)} files parsed in {seconds:.1f} s of processor time")
    scorers = {folder: _scorer(data / folder) for folder in sorted({name.parent for name in names})}
    summary = {folder.as_posix(): score(data / folder, store / folder) for folder, score in scorers.items() if score}
    if wide := summary.get("wide"):
        held = held_out_of_wide(data)
        summary["wide, held out"] = {"mean": mean_scores([wide.pop(name) for name in held])}
    if any((data / "roor").is_relative_to(data / folder) for folder in sets):
        summary["roor"] = {"mean": score_forms(data / "roor" / "jsons", reading_order)}
    store.mkdir(parents=True, exist_ok=True)
    (store / "scores.json").write_text(json.dumps(summary), encoding="utf-8")
    return summary


def _scorer(folder: Path) -> Callable[[Path, Path], dict[str, Scores]] | None:
    """None where there is no truth, or only that of fields or formulas."""
    truths = [json.loads(path.read_bytes()) for path in folder.glob("*.truth.json")]
    if any("markdown" in truth for truth in truths):
        return score_dpbench.score_folder
    fits = ["readings" in truth or "paragraphs" in truth or case_checks(truth, html.Element("div")) for truth in truths]
    return score_folder if fits and all(fits) else None


def outline(page: Page | None, document: Document) -> list[str]:
    """What a reviewer compares: each block's role and text, in order. Ids shift with every earlier change."""
    if page is None:
        return []
    links = {edge.target: " continued" for edge in document.edges if edge.relation == "continues"}
    links |= {edge.source: " attached" for edge in document.edges if edge.relation == "caption_of"}
    lines = [
        f"{kind}: {text}" for kind, text in [("error", page.error), *(("warning", w) for w in page.warnings)] if text
    ]
    for block in page.blocks:
        role = f"{block.role}{block.level or ''}{links.get(block.id, '')}"
        if not block.table:
            lines.append(f"{role}: {block.text}")
            continue
        lines.append(f"{role}: {block.table.columns} columns, {block.table.header_rows} header rows")
        for row in range(block.table.rows):
            cells = [cell for cell in block.table.cells if cell.row == row]
            lines.append(
                "  " + " | ".join(c.text + " >" * (c.column_span - 1) + " v" * (c.row_span - 1) for c in cells)
            )
    return lines


def changed_pages(before: Document, after: Document) -> Iterator[tuple[int, list[str]]]:
    """Each page that differs, with the lines of its outline that went and came."""
    for old, new in zip_longest(before.pages, after.pages):
        lines = list(difflib.unified_diff(outline(old, before), outline(new, after), n=0, lineterm=""))[2:]
        if lines:
            yield (old or new).number, [line for line in lines if not line.startswith("@@")]
        elif old is None or new is None or _geometry(old) != _geometry(new):
            yield (old or new).number, ["the same text and roles, with other boxes or lines"]


def _geometry(page: Page) -> list[object]:
    cells = [cell.box for table in page.tables for cell in table.cells]
    return [(block.box, [[word.box for word in line.words] for line in block.lines]) for block in page.blocks] + cells


def report_pages(before: Path, after: Path, hidden: set[str], most_lines: int) -> None:
    files = pages = 0
    for path in sorted(after.rglob("*.pdf.json")):
        name = path.relative_to(after).as_posix().removesuffix(".json")
        if all((before / f"{name}{s}").read_bytes() == (after / f"{name}{s}").read_bytes() for s in (".json", ".md")):
            continue
        files += 1
        changes = list(changed_pages(*(Document.from_json((s / f"{name}.json").read_bytes()) for s in (before, after))))
        pages += len(changes)
        if not changes:
            print(f"{name}: the same blocks, written differently")
        for number, lines in changes:
            print(f"{name}, page {number}" + (" (held out, so not shown)" if name in hidden else ""))
            for line in [] if name in hidden else lines[:most_lines]:
                print("   ", line if len(line) < 160 else f"{line[:100]} … {line[-55:]}")
    print(f"\n{pages} pages changed, in {files} files")


def report_scores(before: Summary, after: Summary) -> bool:
    """Returns whether any set's score has dropped."""
    dropped = False
    print("\n| Set | Metric | Before | After | Files that changed it |\n|---|---|--:|--:|---|")
    for name, files in after.items():
        for metric, new in files["mean"].items():
            old = before[name]["mean"][metric]
            moves = {file: own[metric] - before[name][file][metric] for file, own in files.items() if metric in own}
            movers = ", ".join(f"{file} {move:+.3f}" for file, move in moves.items() if move and file != "mean")
            dropped |= new < old - NOISE
            print(f"| {name} | {metric} | {old:.4f} | {new:.4f}{' DROPPED' * (new < old - NOISE)} | {movers} |")
    return dropped


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=("pin", "compare"))
    parser.add_argument("data", type=Path)
    parser.add_argument("store", type=Path, help="a folder outside the checkout")
    parser.add_argument("--sets", nargs="+", default=["."], help="folders of DATA; all by default")
    parser.add_argument("--ocr", default="off", help="an engine, to include scans; give both actions the same")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--lines", type=int, default=12, help="the most to show of each page's changes")
    options = parser.parse_args(arguments)
    pinned, current = options.store / "pinned", options.store / "current"
    if options.store.resolve().is_relative_to(CHECKOUT):
        parser.error("the store holds the data's text, so it must lie outside the checkout")
    if options.action == "pin":
        store_all(options.data, pinned, options.sets, options.ocr, options.workers)
        return 0
    if not all((pinned / folder).exists() for folder in options.sets if folder != "roor"):
        parser.error(f"these sets are not pinned in {options.store}: run `pin` before the change")
    after = store_all(options.data, current, options.sets, options.ocr, options.workers)
    hidden = {f"wide/{name}.pdf" for name in held_out_of_wide(options.data)} if "wide" in after else set()
    report_pages(pinned, current, hidden, options.lines)
    return int(report_scores(json.loads((pinned / "scores.json").read_bytes()), after))


if __name__ == "__main__":
    sys.exit(main())

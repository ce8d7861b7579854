"""The perplexity table of docs/orderings.md, from `ernie-layout ppl`. Exits with 1 if the target is missed."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

#: The most that the parser's perplexity may be of raster scan's, on the articles.
TARGET = 0.70
#: Each set's folder, and how many of its pages are scored (None is all).
SETS = {"articles": ("articles", None), "scans": ("scans", None), "contracts": ("kleister-nda/documents", 40)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `ernie-layout ppl`.")
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--sample", type=int, help="score only this many pages of each set")
    options, passed_on = parser.parse_known_args()
    print("| Data | Layout | Pages | Order | Raster scan | This order | Ratio | 95% interval | Better | Worse |")
    print("|---" * 10 + "|")
    missed = False
    for name in options.sets:
        folder, pages = SETS[name]
        sample = ["--sample", str(count)] if (count := options.sample or pages) else []
        command = ["ppl", options.data / folder, "-o", options.output / name, *sample, *passed_on]
        subprocess.run([sys.executable, "-m", "ernie_layout.pipeline.cli", *command], check=True, stdout=sys.stderr)
        result = json.loads((options.output / name / "ppl.json").read_bytes())
        for layout, totals in {"all": result["orders"], **result["layouts"]}.items():
            raster = totals.pop("raster")
            for order, total in totals.items():
                interval = "{:.3f}–{:.3f}".format(*total["interval"]) if total["interval"] else "–"
                print(
                    f"| {name} | {layout} | {total['pages']} | {order} | {raster['perplexity']:.1f} "
                    f"| {total['perplexity']:.1f} | {total['ratio']:.3f} | {interval} "
                    f"| {total['better']:.0%} | {total['worse']:.0%} |"
                )
                missed |= (name, layout, order) == ("articles", "all", "parser") and total["ratio"] > TARGET
    sys.exit(f"The ratio on the articles is above {TARGET}." if missed else 0)


if __name__ == "__main__":
    main()

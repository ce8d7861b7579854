// Tables on their way to a spreadsheet. A grid has a text for every row and column, which tables.py has made inert.
import { pageAround, stem } from "viewer/data.js";
import { add, counted, say } from "viewer/dom.js";

const quoted = (text) => (/["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

function clipboardFormats(grid) {
  const table = document.createElement("table");
  for (const texts of grid) {
    const row = add(table, "tr");
    for (const textContent of texts) add(row, "td", { textContent });
  }
  return Object.entries({
    "text/plain": grid.map((texts) => texts.map(quoted).join("\t")).join("\n"),
    "text/html": `<meta charset="utf-8">${table.outerHTML}`,
  });
}

function sayCopied(grid) {
  say(`Copied ${counted(grid.length, "row")} and ${counted(grid[0].length, "column")}.`);
}

export async function copyTable({ grid }, element) {
  const blobs = clipboardFormats(grid).map(([type, text]) => [type, new Blob([text], { type })]);
  try {
    await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
    sayCopied(grid);
  } catch {
    getSelection().selectAllChildren(element);
    say("The browser keeps this file from the clipboard. The rows on this page are selected: press Ctrl+C or ⌘C.");
  }
}

export function saveTable({ number, csv }) {
  const href = URL.createObjectURL(new Blob(["\ufeff", csv], { type: "text/csv" })); // the mark tells Excel it is UTF-8
  Object.assign(document.createElement("a"), { href, download: `${stem}-table-${number}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The words of which the range holds at least a character. */
function wordsIn(range) {
  return [...document.querySelectorAll("[data-word]")].filter((span) => {
    const text = span.firstChild;
    return text && range.comparePoint(text, 0) <= 0 && range.comparePoint(text, text.length) >= 0
      && !(range.endContainer === text && range.endOffset === 0)
      && !(range.startContainer === text && range.startOffset === text.length);
  });
}

/** Copies whole rows when several cells of one table are selected. A browser would leave out empty and merged ones. */
export function copySelectedRows(event) {
  if (getSelection().isCollapsed) return;
  const cells = [...new Set(wordsIn(getSelection().getRangeAt(0)).map((span) => span.closest("td, th")))];
  const table = cells[0]?.closest("table");
  if (cells.length < 2 || !cells.every((cell) => table?.contains(cell))) return;
  const { grid } = pageAround(table).data.blocks[table.closest(".block").dataset.block];
  const rows = grid.slice(cells[0].parentElement.rowIndex, cells.at(-1).parentElement.rowIndex + 1);
  for (const format of clipboardFormats(rows)) event.clipboardData.setData(...format);
  event.preventDefault();
  sayCopied(rows);
}

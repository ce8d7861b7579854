// Tables on their way to a spreadsheet. A grid has a text for every row and column, which tables.py has made inert.
import { stem } from "viewer/data.js";
import { add, counted, say } from "viewer/dom.js";

const quoted = (text) => (/["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

/** Each piece is a grid or a paragraph's text. */
export function clipboardFormats(pieces) {
  const page = document.createElement("div");
  const lines = pieces.flatMap((piece) => {
    if (!Array.isArray(piece)) return add(page, "p", { textContent: piece }).textContent;
    const table = add(page, "table");
    for (const texts of piece) {
      const row = add(table, "tr");
      for (const textContent of texts) add(row, "td", { textContent });
    }
    return piece.map((texts) => texts.map(quoted).join("\t"));
  });
  return Object.entries({ "text/plain": lines.join("\n"), "text/html": `<meta charset="utf-8">${page.innerHTML}` });
}

export function sayCopied(grid) {
  say(`Copied ${counted(grid.length, "row")} and ${counted(grid[0].length, "column")}.`);
}

export async function copyTable({ grid }, element) {
  const blobs = clipboardFormats([grid]).map(([type, text]) => [type, new Blob([text], { type })]);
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

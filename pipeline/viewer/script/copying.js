// Copying a selection. A browser would leave out the pages that are not drawn, and a table's empty and merged cells.
import { inProse, pages } from "viewer/data.js";
import { counted, say } from "viewer/dom.js";
import { clipboardFormats, sayCopied } from "viewer/spreadsheet.js";

/** Whether the range holds at least a character of the word. */
function holds(range, span) {
  const part = document.createRange();
  part.selectNodeContents(span);
  if (range.compareBoundaryPoints(Range.START_TO_START, part) > 0) part.setStart(range.startContainer, range.startOffset);
  if (range.compareBoundaryPoints(Range.END_TO_END, part) < 0) part.setEnd(range.endContainer, range.endOffset);
  return range.intersectsNode(span) && (part.toString() !== "" || !span.firstChild);
}

/** A text for each selected block, or for a table the grid of its selected rows. */
function piecesOf(page, range) {
  const isChosen = page.isDrawn ? (word) => holds(range, page.spans[word]) : () => true;
  return page.data.blocks.flatMap(({ words, rows, grid }) => {
    const chosen = words.filter(isChosen);
    if (!chosen.length) return [];
    if (!rows) return [chosen.map((word) => inProse(page.data.words[word])).join("").trim()];
    const filled = rows.map((cells) => cells.filter((cell) => cell.words.some(isChosen)).length);
    return [{ grid: grid.slice(filled.findIndex(Boolean), filled.findLastIndex(Boolean) + 1), cells: filled.reduce((a, b) => a + b) }];
  });
}

export function copySelection(event) {
  if (getSelection().isCollapsed || event.target.closest?.("input")) return;
  const range = getSelection().getRangeAt(0);
  const selected = pages.filter((page) => range.intersectsNode(page.text));
  const pieces = selected.flatMap((page) => piecesOf(page, range));
  const isPlain = pieces.every((piece) => !piece.grid) || (pieces.length === 1 && pieces[0].cells < 2);
  if (!pieces.length || (isPlain && selected.length < 2)) return;
  for (const format of clipboardFormats(pieces.map((piece) => piece.grid ?? piece))) event.clipboardData.setData(...format);
  event.preventDefault();
  if (pieces.length === 1 && pieces[0].grid) sayCopied(pieces[0].grid);
  else say(`Copied ${counted(pieces.length, "block")} from ${counted(selected.length, "page")}.`);
}

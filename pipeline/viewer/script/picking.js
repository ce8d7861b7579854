// Pointing at a block, and pinning one by click, tap or key.
import { pageAround, pageNumbered, pages, spotOf } from "viewer/data.js";
import { $, main, say } from "viewer/dom.js";
import { show } from "viewer/drawing.js";
import { highlights, setHighlight, startOf } from "viewer/highlights.js";
import { revealInPane } from "viewer/scrolling.js";
import { moveTabStops } from "viewer/tab_stops.js";

const HINT = "Click or tap a block to pin it, or use Tab and the up and down arrows. Escape lets go.";
const STEPS = { ArrowDown: 1, ArrowUp: -1 };

/** Either index may be -1. */
function highlightOf(page, block, word = -1) {
  if (block < 0 && word < 0) return null;
  return { block, passage: page.data.blocks[block]?.passage, spots: [spotOf(page, word < 0 ? [] : [word])] };
}

function inPicture(page, { clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform($("svg", page.marks).getScreenCTM().inverse());
  const holds = ({ box: [x0, y0, x1, y1] }) => x0 <= x && x <= x1 && y0 <= y && y <= y1;
  const word = page.data.words.findIndex(holds);
  const block = page.data.blocks.findIndex((block) => (word < 0 ? holds(block) : block.words.includes(word)));
  return highlightOf(page, $("#raster").checked ? -1 : block, word);
}

function under(event) {
  const { target } = event;
  const page = pageAround(target);
  if (!page?.isDrawn) return null;
  if (page.sheet.contains(target)) return inPicture(page, event);
  return highlightOf(page, Number(target.closest(".block")?.dataset.block ?? -1), Number(target.dataset.word ?? -1));
}

function pin(highlight) {
  if (!highlight) {
    setHighlight("picked", null);
    moveTabStops();
    return say(HINT);
  }
  const page = pageNumbered(highlight.spots[0].page);
  const block = page.data.blocks[highlight.block];
  say(block ? [`Page ${page.number}, block ${highlight.block + 1}: ${block.name}`, ...block.reasons].join(" · ") : HINT);
  show("picked", highlight); // after the status line has taken its room
}

function onPointerMove(event) {
  if (event.pointerType === "touch") return;
  setHighlight("pointed", under(event));
  if (!highlights.pointed || highlights.picked || !event.target.closest(".sheet")) return;
  const page = pageAround(event.target);
  revealInPane(page, startOf("pointed", page).inText);
}

function onClick(event) {
  const endsDrag = !getSelection().isCollapsed && event.target.closest(".text");
  if (!endsDrag && !event.target.closest("button")) pin(under(event));
}

/** The block that is `step` from the given one, over any pages that have none. */
function neighbour(page, block, step) {
  for (let at = pages.indexOf(page); pages[at]; at += step) {
    const { blocks } = pages[at].data;
    const index = pages[at] === page ? block + step : step > 0 ? 0 : blocks.length - 1;
    if (blocks[index]) return highlightOf(pages[at], index);
  }
  return null;
}

function onKey(event) {
  const { target, key } = event;
  if (!target.matches(".block, .frame") || event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return;
  const page = pageAround(target);
  const pinned = highlights.picked?.spots[0].page === page.number ? highlights.picked.block : undefined;
  const block = Number(target.dataset.block ?? pinned ?? -1);
  if (!(key in STEPS || key === "Enter" || key === " ") || $("#raster").checked) return;
  event.preventDefault();
  const next = neighbour(page, block, STEPS[key] ?? (block < 0 ? 1 : 0));
  if (!next) return;
  pin(next);
  const reached = pageNumbered(next.spots[0].page);
  (target === page.frame ? reached.frame : reached.blockElement(next.block)).focus({ preventScroll: true });
}

function onFocus({ target }) {
  if (target.matches(".block:focus-visible:not(.picked, :has(.picked))")) pin(highlightOf(pageAround(target), Number(target.dataset.block)));
}

export function startPicking() {
  main.addEventListener("pointermove", onPointerMove);
  main.addEventListener("pointerleave", () => setHighlight("pointed", null));
  main.addEventListener("click", onClick);
  main.addEventListener("keydown", onKey);
  main.addEventListener("focusin", onFocus);
  addEventListener("keydown", ({ key }) => key === "Escape" && pin(null));
  say(HINT);
}

// Highlights on both panes. A highlight has `spots`, and may have a `passage`, all of whose blocks are then marked.
import { pages } from "viewer/data.js";
import { $ } from "viewer/dom.js";

/** Under the pointer, pinned, and found. Each name is the class of what is marked. */
export const highlights = { pointed: null, picked: null, match: null };

function addRectangle(page, classes, [x0, y0, x1, y1]) {
  const svg = $("svg", page.marks);
  const rectangle = svg.appendChild(document.createElementNS(svg.namespaceURI, "rect"));
  const attributes = { class: classes, x: x0, y: y0, width: x1 - x0, height: y1 - y0 };
  for (const pair of Object.entries(attributes)) rectangle.setAttribute(...pair);
  return rectangle;
}

function paint(page, name) {
  for (const rectangle of page.marks.querySelectorAll(`.${name}`)) rectangle.remove();
  for (const element of page.text.querySelectorAll(`.${name}`)) element.classList.remove(name);
  const { passage, spots = [] } = highlights[name] ?? {};
  page.data.blocks.forEach((block, index) => {
    if (block.passage !== passage) return;
    addRectangle(page, `${name} whole`, block.box).dataset.block = index;
    page.blockElement(index)?.classList.add(name);
  });
  for (const spot of spots.filter((spot) => spot.page === page.number)) {
    for (const box of spot.boxes) addRectangle(page, name, box);
    for (const word of spot.words) page.spans[word].classList.add(name);
  }
}

export function paintHighlights(page) {
  for (const name in highlights) paint(page, name);
}

export function setHighlight(name, highlight) {
  highlights[name] = highlight;
  for (const page of pages) if (page.isDrawn) paint(page, name);
}

/** Where a highlight starts on its first page, in either pane: at its words if it has any, else at its block. */
export function startOf(name, page) {
  const { block, spots } = highlights[name];
  return {
    inPicture: $(`.${name}:not(.whole)`, page.marks) ?? $(`.${name}[data-block="${block}"]`, page.marks),
    inText: page.spans[spots[0].words[0]] ?? page.blockElement(block),
  };
}

// Draws the pages near the screen and erases the others, so that a long document stays quick.
import { pageAround, pageNumbered, pages } from "viewer/data.js";
import { main } from "viewer/dom.js";
import { highlights, paintHighlights, setHighlight, startOf } from "viewer/highlights.js";
import { keepingPlace, reveal } from "viewer/scrolling.js";
import { moveTabStops } from "viewer/tab_stops.js";
import { writeText } from "viewer/text.js";

const nearScreen = new Set();

export function draw(page) {
  if (page.isDrawn) return;
  const { size, marks } = page.data; // the marks come as SVG, with any text in them escaped
  page.marks.innerHTML = `<svg viewBox="0 0 ${size.join(" ")}" aria-hidden="true">${marks}</svg>`;
  writeText(page);
  paintHighlights(page);
}

/** The focus, the pin and a selection's ends would be lost with their page. */
function isHeld(page) {
  const { anchorNode, focusNode } = getSelection();
  const isPinned = highlights.picked?.spots[0].page === page.number;
  return isPinned || [document.activeElement, anchorNode, focusNode].some((node) => page.text.contains(node));
}

function erase(page) {
  if (!page.isDrawn || isHeld(page)) return;
  if (document.body.dataset.layout === "text") {
    page.text.style.setProperty("--last-height", `${page.text.getBoundingClientRect().height}px`);
  }
  page.marks.replaceChildren();
  page.text.replaceChildren();
  page.spans = null;
}

function drawNearScreen() {
  keepingPlace(() => pages.forEach((page) => (nearScreen.has(page) ? draw : erase)(page)));
  moveTabStops();
}

export function rewriteText() {
  keepingPlace(() => {
    for (const page of pages.filter((page) => page.isDrawn)) {
      writeText(page);
      paintHighlights(page);
    }
  });
  moveTabStops();
}

/** The name of the highlight that was last brought into sight. */
export let lastShown = "picked";

/** Sets a highlight, and brings its start into sight. */
export function show(name, highlight = highlights[name]) {
  const page = pageNumbered(highlight.spots[0].page);
  draw(page);
  setHighlight(name, highlight);
  reveal(page, startOf(name, page));
  lastShown = name;
  moveTabStops();
}

export function startDrawing() {
  const onChange = (entries) => {
    for (const { target, isIntersecting } of entries) nearScreen[isIntersecting ? "add" : "delete"](pageAround(target));
    if (!matchMedia("print").matches) drawNearScreen();
  };
  const observer = new IntersectionObserver(onChange, { root: main, rootMargin: "100% 0px" });
  for (const page of pages) observer.observe(page.section);
  addEventListener("beforeprint", () => keepingPlace(() => pages.forEach(draw)));
  addEventListener("afterprint", drawNearScreen);
}

// Draws the pages near the screen and erases the others, so that a long document stays quick.
import { pageAround, pageNumbered, pages } from "viewer/data.js";
import { main } from "viewer/dom.js";
import { highlights, paintHighlights, setHighlight, startOf } from "viewer/highlights.js";
import { keepingPlace, reveal } from "viewer/scrolling.js";
import { writeText } from "viewer/text.js";

const nearScreen = new Set();

export function draw(page) {
  if (page.isDrawn) return;
  const { size, marks } = page.data; // the marks come as SVG, with any text in them escaped
  page.marks.innerHTML = `<svg viewBox="0 0 ${size.join(" ")}" aria-hidden="true">${marks}</svg>`;
  writeText(page);
  paintHighlights(page);
}

function erase(page) {
  if (!page.isDrawn || page.text.contains(document.activeElement)) return;
  if (document.body.dataset.layout === "text") {
    page.text.style.setProperty("--last-height", `${page.text.getBoundingClientRect().height}px`);
  }
  page.marks.replaceChildren();
  page.text.replaceChildren();
  page.spans = null;
}

function drawNearScreen() {
  keepingPlace(() => pages.forEach((page) => (nearScreen.has(page) ? draw : erase)(page)));
}

export function rewriteText() {
  keepingPlace(() => {
    for (const page of pages.filter((page) => page.isDrawn)) {
      writeText(page);
      paintHighlights(page);
    }
  });
}

/** Sets a highlight, and brings its start into sight. */
export function show(name, highlight = highlights[name]) {
  const page = pageNumbered(highlight.spots[0].page);
  draw(page);
  setHighlight(name, highlight);
  reveal(page, startOf(name, page));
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

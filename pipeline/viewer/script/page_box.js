// The box that shows the page in sight, and goes to another. The address names that page too, for a reload or a link.
import { pageNumbered, pages } from "viewer/data.js";
import { $, counted, main } from "viewer/dom.js";
import { draw } from "viewer/drawing.js";
import { arriveAt, currentPage } from "viewer/scrolling.js";
import { moveTabStops } from "viewer/tab_stops.js";

const box = $("#page");
let shown = pages[0];

/** For a page that is not shown, the next one in the direction of travel. */
function pageFor(number) {
  if (number < currentPage().number) return pages.findLast((page) => page.number <= number) ?? pages[0];
  return pages.find((page) => page.number >= number) ?? pages.at(-1);
}

function goTo(page) {
  draw(page);
  page.section.scrollIntoView();
  arriveAt(page);
}

function update() {
  const page = currentPage();
  box.value = page.number;
  if (page === shown) return;
  shown = page;
  moveTabStops();
  try {
    history.replaceState(null, "", `#page-${page.number}`);
  } catch {} // a sandboxed frame has no address of its own, and a browser limits how often one changes
}

export function startPageBox() {
  const [first, last] = [pages[0].number, pages.at(-1).number];
  Object.assign(box, { min: first, max: last });
  $("#count").textContent = last === pages.length ? `of ${last}` : `(${counted(pages.length, "page")} shown)`;
  box.onchange = () => (box.value ? goTo(pageFor(box.valueAsNumber)) : update());
  main.addEventListener("scroll", update);
  const named = pageNumbered(Number(location.hash.replace("#page-", "")));
  if (named) goTo(named);
  else update();
}

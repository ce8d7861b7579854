// The box that shows the page in sight, and goes to another.
import { pages } from "viewer/data.js";
import { $, counted, main } from "viewer/dom.js";
import { draw } from "viewer/drawing.js";
import { currentPage } from "viewer/scrolling.js";

const box = $("#page");
/** The page that was asked for keeps the box until the user scrolls, as the last few cannot come to the top. */
let asked = null;

/** For a page that is not shown, the next one in the direction of travel. */
function pageFor(number) {
  if (number < (asked?.page ?? currentPage()).number) return pages.findLast((page) => page.number <= number) ?? pages[0];
  return pages.find((page) => page.number >= number) ?? pages.at(-1);
}

function goTo(page) {
  draw(page);
  page.section.scrollIntoView();
  asked = { page, top: page.section.getBoundingClientRect().top };
}

function update() {
  if (asked && Math.abs(asked.page.section.getBoundingClientRect().top - asked.top) > 2) asked = null;
  box.value = (asked?.page ?? currentPage()).number;
}

export function startPageBox() {
  const [first, last] = [pages[0].number, pages.at(-1).number];
  Object.assign(box, { min: first, max: last });
  $("#count").textContent = last === pages.length ? `of ${last}` : `(${counted(pages.length, "page")} shown)`;
  box.onchange = () => {
    if (box.value) goTo(pageFor(box.valueAsNumber));
    update();
  };
  main.addEventListener("scroll", update);
  update();
}

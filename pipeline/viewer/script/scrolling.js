// Which page is in sight, and how to keep or bring something there.
import { pages } from "viewer/data.js";
import { main } from "viewer/dom.js";

const boxOf = (element) => element.getBoundingClientRect();
const isShown = (element) => Boolean(element?.getClientRects().length);

/** The pages in the window, each with the share that is seen of as much of it as would fit. */
function pagesInSight() {
  const screen = boxOf(main);
  return pages.flatMap((page) => {
    const { top, bottom, height } = boxOf(page.section);
    const seen = Math.min(bottom, screen.bottom) - Math.max(top, screen.top);
    return seen > 0 ? [{ page, share: seen / Math.min(height, screen.height) }] : [];
  });
}

/** The page that was jumped to, with where it lay then. It need not fill the window, nor come to its top. */
let arrived = null;

export function arriveAt(page) {
  arrived = { page, top: boxOf(page.section).top - boxOf(main).top };
  main.dispatchEvent(new Event("scroll"));
}

/** Until the user scrolls. */
function pageArrivedAt() {
  if (arrived && Math.abs(boxOf(arrived.page.section).top - boxOf(main).top - arrived.top) > 4) arrived = null;
  return arrived?.page;
}

export function isInSight(element) {
  const [screen, box] = [main, element].map((own) => own?.getBoundingClientRect());
  return isShown(element) && box.bottom > screen.top && box.top < screen.bottom;
}

export function currentPage() {
  if (pageArrivedAt()) return arrived.page;
  if (main.scrollTop < 1) return pages[0];
  if (main.scrollTop + main.clientHeight >= main.scrollHeight - 1) return pages.at(-1);
  const inSight = pagesInSight();
  const most = Math.max(...inSight.map(({ share }) => share));
  return inSight.find(({ share }) => share > most - 0.01)?.page ?? pages[0];
}

/** Makes a change to the pages' heights, after which the same part of `page` is at the top of the window. */
export function keepingPlace(change, page) {
  const inSight = pagesInSight().map(({ page }) => page);
  const stays = pageArrivedAt();
  page ??= stays ?? inSight.find((page) => page.isDrawn) ?? inSight[0];
  if (!page) return change();
  const body = () => boxOf(isShown(page.sheet) ? page.sheet : page.text);
  const depth = () => boxOf(main).top - body().top;
  const [above, share] = [Math.min(depth(), 0), Math.max(depth(), 0) / body().height];
  change();
  for (const scroller of share ? [page.frame, main] : [main]) {
    const drift = above + share * body().height - depth();
    if (Math.abs(drift) >= 1) scroller.scrollTop += drift;
  }
  if (stays) arriveAt(stays);
}

/** Scrolls the text pane alone, so that the picture stays under the pointer. */
export function revealInPane(page, element) {
  if (!isShown(element)) return;
  const [pane, screen, target] = [page.text, main, element].map(boxOf);
  const [top, bottom] = [Math.max(pane.top, screen.top), Math.min(pane.bottom, screen.bottom)];
  if (target.top >= top && target.bottom <= bottom) return;
  page.text.scrollTop += target.top - top - Math.max((bottom - top - target.height) / 2, 0);
}

/** Brings a place into sight in both panes, or the page's top if neither pane has it. */
export function reveal(page, { inPicture, inText }) {
  const nearest = { block: "nearest", inline: "nearest" };
  if (!isShown(inPicture) && !isShown(inText)) page.section.scrollIntoView();
  inPicture?.scrollIntoView(nearest);
  revealInPane(page, inText);
  inText?.scrollIntoView(nearest);
  arriveAt(page);
}

// The pages have one stop for the Tab key in each pane: at the pinned block, or else on the page in sight.
import { pageNumbered } from "viewer/data.js";
import { highlights } from "viewer/highlights.js";
import { currentPage } from "viewer/scrolling.js";

let stops = [];

export function moveTabStops() {
  const { picked } = highlights;
  const page = picked ? pageNumbered(picked.spots[0].page) : currentPage();
  const block = page.blockElement(picked?.block) ?? page.spans?.[picked?.spots[0].words[0]]?.closest(".block") ?? page.blockElement(0);
  for (const stop of stops) stop.tabIndex = -1;
  stops = [page.frame, block ?? page.text, ...(block?.querySelectorAll("button") ?? [])];
  for (const stop of stops) stop.tabIndex = 0;
}

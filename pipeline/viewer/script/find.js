// The Find box, with Previous and Next.
import { $ } from "viewer/dom.js";
import { show } from "viewer/drawing.js";
import { setHighlight } from "viewer/highlights.js";
import { currentPage } from "viewer/scrolling.js";
import { search } from "viewer/search.js";

let places = null; // until the text in the box has been searched for
let at = null;

function forget() {
  places = at = null;
  $("#found").value = "";
  setHighlight("match", null);
}

function step(by) {
  if (!$("#find").value.trim()) return;
  places ??= search($("#find").value);
  if (!places.length) {
    $("#found").value = "Not found";
    return;
  }
  const here = currentPage().number;
  if (at === null || places[at][0].page !== here) {
    const next = places.findIndex(([{ page }]) => page >= here);
    at = Math.max(next, 0) - (by > 0); // so that the step lands on this page's first place, or on the one before
  }
  at = (at + by + places.length) % places.length;
  $("#found").value = `${at + 1} of ${places.length}`;
  show("match", { spots: places[at] });
}

export function startFind() {
  $("#find").oninput = forget;
  $("#find").onkeydown = ({ key, shiftKey, isComposing }) => {
    if (key === "Enter" && !isComposing) step(shiftKey ? -1 : 1);
  };
  $("#previous").onclick = () => step(-1);
  $("#next").onclick = () => step(1);
}

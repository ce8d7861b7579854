// The Find box, with Previous and Next.
import { $ } from "viewer/dom.js";
import { show } from "viewer/drawing.js";
import { setHighlight } from "viewer/highlights.js";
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
  at = ((at ?? (by > 0 ? -1 : 0)) + by + places.length) % places.length;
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

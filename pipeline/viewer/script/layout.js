// Zoom, and the choice of panes.
import { pageNumbered } from "viewer/data.js";
import { $ } from "viewer/dom.js";
import { lastShown, rewriteText, show } from "viewer/drawing.js";
import { highlights, startOf } from "viewer/highlights.js";
import { currentPage, isInSight, keepingPlace } from "viewer/scrolling.js";

/** As multiples of the pane's width. */
const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4];
const SMALL = matchMedia("(max-width: 700px), (max-width: 1000px) and (max-height: 500px)");
let zoom = 1;
let wasNarrow = null;

function isNear(name) {
  const page = pageNumbered(highlights[name]?.spots[0].page);
  return page === currentPage() || (page?.isDrawn && Object.values(startOf(name, page)).some(isInSight));
}

/** Stays on what is pinned or found, if that is in sight, and else on the same page. */
function rearrange(change) {
  const name = [lastShown, "picked", "match"].find(isNear);
  keepingPlace(change, currentPage());
  if (name) show(name);
}

function setZoom(value) {
  zoom = value;
  rearrange(() => {
    document.body.style.setProperty("--zoom", zoom);
    document.body.classList.toggle("enlarged", zoom > 1);
  });
  $("#zoom").textContent = `${zoom * 100}%`;
  $("#smaller").disabled = zoom === ZOOMS[0];
  $("#larger").disabled = zoom === ZOOMS.at(-1);
}

function setLayout(layout) {
  $(`#layout [value="${layout}"]`).checked = true;
  rearrange(() => (document.body.dataset.layout = layout));
}

/** One pane in a small window. The user's own choice holds until the window crosses that size. */
function fitWindow() {
  const isNarrow = SMALL.matches;
  if (isNarrow === wasNarrow || matchMedia("print").matches) return;
  wasNarrow = isNarrow;
  $("#options").open = $("#findings").open = $("#review").open = !isNarrow;
  setLayout(isNarrow ? "picture" : "both");
}

export function startLayout() {
  $("#smaller").onclick = () => setZoom(ZOOMS[ZOOMS.indexOf(zoom) - 1]);
  $("#larger").onclick = () => setZoom(ZOOMS[ZOOMS.indexOf(zoom) + 1]);
  $("#zoom").onclick = () => setZoom(1);
  $("#layout").onchange = ({ target }) => setLayout(target.value);
  $("#raster").onchange = $("#reasons").onchange = rewriteText;
  fitWindow();
  addEventListener("resize", fitWindow);
}

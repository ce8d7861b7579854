// Zoom, and the choice of panes.
import { $ } from "viewer/dom.js";
import { rewriteText, show } from "viewer/drawing.js";
import { highlights } from "viewer/highlights.js";
import { currentPage, keepingPlace } from "viewer/scrolling.js";

/** As multiples of the pane's width. */
const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4];
const NARROW = 700; // as in controls.css
let zoom = 1;
let wasNarrow = null;

/** Stays on the same page, and on what is pinned or found there. */
function rearrange(change) {
  const page = currentPage();
  keepingPlace(change, page);
  const name = ["picked", "match"].find((name) => highlights[name]?.spots[0].page === page.number);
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

/** One pane in a narrow window. The user's own choice holds until the window crosses that width. */
function fitWindow() {
  const isNarrow = innerWidth <= NARROW;
  if (isNarrow === wasNarrow || matchMedia("print").matches) return;
  wasNarrow = isNarrow;
  $("#options").open = $("#findings").open = !isNarrow;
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

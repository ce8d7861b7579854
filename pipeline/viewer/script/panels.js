// The lists of what to distrust, and of what a model found. Each entry leads to its place.
import { findings, kinds, notices, pageNumbered } from "viewer/data.js";
import { $, add, counted, say, tint } from "viewer/dom.js";
import { show } from "viewer/drawing.js";

function addLink(parent, textContent, spots, status = textContent) {
  const onclick = () => {
    show("picked", { spots });
    say(status);
  };
  add(parent, "button", { className: "link", dir: "auto", textContent, onclick });
}

function addBadge(parent, kind, suffix = "") {
  const [name, colour] = kinds[kind];
  tint(add(parent, "span", { className: "badge", textContent: name + suffix }), colour);
}

function addNotice(list, kind, text, spot) {
  const item = add(list, "li");
  addBadge(item, kind);
  addLink(item, text, [spot]);
}

export function listNotices() {
  const summary = $("#notices summary");
  if (notices.length) summary.replaceChildren();
  for (const kind in kinds) {
    const own = notices.filter((notice) => notice.kind === kind);
    if (own.length) addBadge(summary, kind, `: ${counted(new Set(own.map(({ spot }) => spot.page)).size, "page")}`);
    for (const { text, spot } of own) {
      addNotice($("#notices ul"), kind, `Page ${spot.page}: ${text}`, spot);
      addNotice($(".notes", pageNumbered(spot.page).section), kind, text, spot);
    }
  }
}

function addFinding({ label, colour, text, value, confidence, page, spots }) {
  const row = tint(add($("#findings tbody"), "tr"), colour);
  add(row, "td", { textContent: label, dir: "auto" });
  if (text === null) add(row, "td", { textContent: "No answer", className: "unanswered" });
  else if (spots.length) addLink(add(row, "td"), text, spots, `${label} → ${text}`);
  else add(row, "td", { textContent: text, dir: "auto" });
  add(row, "td", { textContent: value });
  add(row, "td", { textContent: confidence === null ? "" : `${Math.round(confidence * 100)}%` });
  add(row, "td", { textContent: page === null || pageNumbered(page) ? page : `${page} (not shown)` });
}

export function listFindings() {
  const unanswered = findings.filter(({ text }) => text === null).length;
  const found = counted(findings.length - unanswered, "answer");
  $("#findings").hidden = !findings.length;
  $("#findings summary").textContent = unanswered ? `${found}, ${unanswered} with no answer` : found;
  findings.forEach(addFinding);
}

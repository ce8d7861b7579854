// The lists of what to distrust, and of what a model found. Each entry leads to its place.
import { findings, kinds, notices, pageNumbered, review } from "viewer/data.js";
import { $, add, counted, say, tint } from "viewer/dom.js";
import { show } from "viewer/drawing.js";

function addLink(parent, textContent, spots, status = textContent) {
  const onclick = () => {
    say(status);
    show("picked", { spots });
  };
  add(parent, "button", { className: "link", dir: "auto", textContent, onclick });
}

function addBadge(parent, kind, suffix = "") {
  const [name, colour] = kinds[kind];
  tint(add(parent, "span", { className: "badge", textContent: name + suffix }), colour);
}

/** Each click leads to the next of its places. */
function addNotice(list, kind, text, { page, boxes, words }) {
  const item = add(list, "li");
  let at = -1;
  const onclick = () => {
    at = (at + 1) % Math.max(boxes.length, 1);
    say(boxes.length > 1 ? `${text}: ${at + 1} of ${boxes.length}. Choose it again for the next.` : text);
    const own = words.length === boxes.length ? words.slice(at, at + 1) : words;
    show("picked", { spots: [{ page, boxes: boxes.slice(at, at + 1), words: own }] });
  };
  addBadge(item, kind);
  return add(item, "button", { className: "link", dir: "auto", textContent: text, onclick });
}

export function listNotices() {
  const summary = $("#notices summary");
  if (notices.length) summary.replaceChildren();
  for (const kind in kinds) {
    const own = notices.filter((notice) => notice.kind === kind);
    if (own.length) addBadge(summary, kind, `: ${counted(new Set(own.map(({ spot }) => spot.page)).size, "page")}`);
    for (const { text, spot } of own) {
      addNotice($("#notices ul"), kind, `Page ${spot.page}: ${text}`, spot);
      addNotice($(".notes", pageNumbered(spot.page).section), kind, text, spot).tabIndex = -1; // the list has it too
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

function addList(name, cells) {
  const table = add($("#rows div"), "table");
  const columns = [...new Set(cells.map(({ label }) => label))];
  const head = add(add(table, "thead"), "tr");
  for (const textContent of [name, ...columns]) add(head, "th", { textContent, dir: "auto" });
  const body = add(table, "tbody");
  const numbers = new Set(cells.map(({ row }) => row[1]));
  for (const number of numbers) {
    const line = add(body, "tr");
    add(line, "td", { textContent: number });
    for (const column of columns) {
      const { text = "", spots = [] } = cells.find(({ row, label }) => row[1] === number && label === column) ?? {};
      if (spots.length) addLink(add(line, "td"), text, spots, `${name} ${number}, ${column} → ${text}`);
      else add(line, "td", { textContent: text, dir: "auto" });
    }
  }
  return `${name}: ${counted(numbers.size, "row")}`;
}

function listRows() {
  const cells = findings.filter(({ row }) => row);
  const names = [...new Set(cells.map(({ row }) => row[0]))];
  const counts = names.map((name) => addList(name, cells.filter(({ row }) => row[0] === name)));
  $("#rows").hidden = !names.length;
  $("#rows summary").textContent = counts.join(", ");
}

function listReview() {
  $("#review").hidden = !review.length;
  addBadge($("#review summary"), "review", `: ${counted(review.length, "reason")}`);
  for (const textContent of review) add($("#review ul"), "li", { textContent, dir: "auto" });
}

export function listFindings() {
  const answers = findings.filter(({ row }) => !row);
  const unanswered = answers.filter(({ text }) => text === null).length;
  const found = counted(answers.length - unanswered, "answer");
  $("#findings").hidden = !answers.length;
  $("#findings summary").textContent = unanswered ? `${found}, ${unanswered} with no answer` : found;
  answers.forEach(addFinding);
  listRows();
  listReview();
}

// Writes a page's text pane.
import { findings, inProse, kinds, notices, tables } from "viewer/data.js";
import { $, add, tint } from "viewer/dom.js";
import { copyTable, saveTable } from "viewer/spreadsheet.js";

function addMath(parent, [tag, attributes, text, children]) {
  const element = parent.appendChild(document.createElementNS("http://www.w3.org/1998/Math/MathML", tag));
  for (const pair of Object.entries(attributes)) element.setAttribute(...pair);
  element.append(text);
  for (const child of children) addMath(element, child);
}

/** A formula stands in its first word's place, and its other words are empty. */
function addWords(parent, page, indices, textOf = inProse, formulas = page.data.formulas) {
  for (const index of indices) {
    const word = page.data.words[index];
    const own = index in formulas ? {} : { textContent: textOf(word), className: word.marks.join(" ") };
    page.spans[index] = add(parent, "span", own);
    page.spans[index].dataset.word = index;
    if (formulas[index]) addMath(page.spans[index], formulas[index]);
    if (index in formulas && !(index + 1 in formulas && !formulas[index + 1]) && word.join === "space") parent.append(" ");
  }
}

function addTable(parent, page, block) {
  const actions = add(parent, "div", { className: "actions" });
  const table = add(add(parent, "div", { className: "table", tabIndex: -1 }), "table");
  for (const cells of block.rows) {
    const row = add(table, "tr");
    for (const { header, span: [rowSpan, colSpan], words } of cells) {
      addWords(add(row, header ? "th" : "td", { rowSpan, colSpan, dir: "auto" }), page, words);
    }
  }
  const whole = tables[block.passage];
  if (!whole) return; // it has no text
  add(actions, "button", { textContent: "Copy", tabIndex: -1, title: "Copy the whole table", onclick: () => copyTable(whole, table) });
  add(actions, "button", { textContent: "CSV", tabIndex: -1, title: "Save the whole table", onclick: () => saveTable(whole) });
}

function addBlock(page, block, index) {
  const label = `${index + 1} ${block.name}`;
  const element = add(page.text, "div", { className: "block", tabIndex: -1, role: "group", ariaLabel: label });
  Object.assign(tint(element, block.colour).dataset, { block: index, role: block.role, flow: block.flow, label });
  element.title = block.reasons.join("\n");
  if (block.rows) addTable(element, page, block);
  else addWords(add(element, "div", { dir: "auto" }), page, block.words);
  if ($("#reasons").checked) {
    const list = add(element, "ul", { className: "reasons" });
    for (const textContent of block.reasons) add(list, "li", { textContent });
  }
}

function underline(page, spot, className, title, colour) {
  for (const index of spot.page === page.number ? spot.words : []) {
    tint(Object.assign(page.spans[index], { title }), colour).classList.add(className);
  }
}

export function writeText(page) {
  page.text.replaceChildren();
  page.spans = [];
  if ($("#raster").checked) {
    for (const row of page.data.raster) addWords(add(page.text, "div"), page, row, ({ text }) => text + " ", {});
  } else {
    page.data.blocks.forEach((block, index) => addBlock(page, block, index));
  }
  if (!page.text.firstChild) add(page.text, "i", { textContent: "No text" });
  for (const { kind, spot } of notices) underline(page, spot, "noticed", ...kinds[kind]);
  for (const { label, colour, spots } of findings) {
    for (const spot of spots) underline(page, spot, "predicted", label, colour);
  }
}

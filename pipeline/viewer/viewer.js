"use strict";
// The document's text reaches the page through textContent alone, so it is never read as markup.

const $ = (selector, root = document) => root.querySelector(selector);
const dataOf = (element) => JSON.parse($(":scope > script", element).textContent);
const main = $("main");
const sections = [...main.children];
const findings = dataOf($("#findings"));
const drawn = new Map(); // the sections near the screen, and what each is made of

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

const inProse = ([text, join]) => (join === "space" ? text + " " : join === "tight" ? text : text.slice(0, -1));

function addWords(parent, view, indices, textOf = inProse) {
  for (const index of indices) {
    view.spans[index] = add(parent, "span", { textContent: textOf(view.page.words[index]) });
    view.spans[index].dataset.word = index;
  }
}

function addTable(parent, view, rows) {
  const table = add(parent, "table");
  const freeFrom = []; // for each column, the first row that no cell above reaches into
  rows.forEach((cells, row) => {
    const line = add(table, "tr");
    let column = 0;
    for (const cell of cells) {
      for (; column < cell.column; column++) if (!(freeFrom[column] > row)) add(line, "td");
      const [rowSpan, colSpan] = cell.span;
      addWords(add(line, cell.header ? "th" : "td", { rowSpan, colSpan, dir: "auto" }), view, cell.words);
      for (; column < cell.column + colSpan; column++) freeFrom[column] = row + rowSpan;
    }
  });
}

function addBlock(view, block, index) {
  const element = add(view.text, "div", { className: block.furniture ? "block furniture" : "block", dir: "auto" });
  Object.assign(element.dataset, { block: index, role: block.role, label: `${index + 1} ${block.role}` });
  element.style.setProperty("--colour", block.colour);
  if (block.rows) addTable(element, view, block.rows);
  else addWords(element, view, block.words);
  element.title = block.reasons.join("\n");
  if ($("#reasons").checked) {
    const list = add(element, "ul", { className: "reasons", dir: "ltr" });
    for (const textContent of block.reasons) add(list, "li", { textContent });
  }
}

function drawText(view) {
  view.text.replaceChildren();
  view.spans = [];
  if ($("#raster").checked) {
    for (const row of view.page.raster) addWords(add(view.text, "div"), view, row, ([text]) => text + " ");
  } else {
    view.page.blocks.forEach((block, index) => addBlock(view, block, index));
  }
  for (const finding of findings.filter((finding) => finding.page === view.page.number)) {
    for (const span of finding.words.map((index) => view.spans[index])) {
      Object.assign(span, { className: "predicted", title: finding.label });
      span.style.setProperty("--colour", finding.colour);
    }
  }
}

function draw(section) {
  if (drawn.has(section)) return drawn.get(section);
  const view = { page: dataOf(section), sheet: $(".sheet", section), text: $(".text", section) };
  const { size: [width, height], image, marks } = view.page;
  const picture = `<image href="${image}" width="${width}" height="${height}" preserveAspectRatio="none"/>`;
  view.sheet.innerHTML = `<svg viewBox="0 0 ${width} ${height}">${picture}${marks}
    <rect class="pointer-block"/><rect class="pointer-word"/></svg>`;
  view.sheet.onpointermove = (event) => pointAtSheet(view, event);
  view.text.onpointermove = ({ target }) =>
    mark(view, Number(target.dataset.word ?? -1), Number(target.closest(".block")?.dataset.block ?? -1));
  view.sheet.onpointerleave = view.text.onpointerleave = () => mark(view, -1, -1);
  drawText(view);
  drawn.set(section, view);
  return view;
}

function erase(section) {
  for (const side of section.querySelectorAll(".sheet, .text")) side.replaceChildren();
  drawn.delete(section);
}

/** Marks a word and a block, either of which may be -1, on both sides. Returns the marked piece of text. */
function mark(view, word, block) {
  const place = (rect, [x0, y0, x1, y1] = [0, 0, 0, 0]) =>
    Object.entries({ x: x0, y: y0, width: x1 - x0, height: y1 - y0 }).forEach((pair) => rect.setAttribute(...pair));
  place($(".pointer-word", view.sheet), view.page.words[word]?.[2]);
  place($(".pointer-block", view.sheet), view.page.blocks[block]?.box);
  for (const element of view.text.querySelectorAll(".pointed")) element.classList.remove("pointed");
  const pointed = [view.spans[word], $(`[data-block="${block}"]`, view.text)].filter(Boolean);
  for (const element of pointed) element.classList.add("pointed");
  return pointed[0];
}

function pointAtSheet(view, event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform($("svg", view.sheet).getScreenCTM().inverse());
  const holds = ([x0, y0, x1, y1]) => x0 <= x && x <= x1 && y0 <= y && y <= y1;
  const word = view.page.words.findIndex(([, , box]) => holds(box));
  const block = view.page.blocks.findIndex((block) => (word < 0 ? holds(block.box) : block.words.includes(word)));
  const element = mark(view, word, $("#raster").checked ? -1 : block);
  if (element && (word >= 0 || !view.page.blocks[block].words.length)) reveal(view, element);
}

/** Scrolls the text alone, as the sheet must stay under the pointer. */
function reveal(view, element) {
  const [pane, screen, target] = [view.text, main, element].map((each) => each.getBoundingClientRect());
  const [top, bottom] = [Math.max(pane.top, screen.top), Math.min(pane.bottom, screen.bottom)];
  if (target.top < top || target.bottom > bottom) view.text.scrollTop += target.top - (top + bottom) / 2;
}

function show(section, words) {
  const view = draw(section);
  section.scrollIntoView();
  for (const span of document.querySelectorAll(".match")) span.classList.remove("match");
  for (const index of words) view.spans[index].classList.add("match");
  mark(view, words[0] ?? -1, -1)?.scrollIntoView({ block: "center" });
}

/** Every place of `query` in the prose, as a section and the words that it touches. */
function search(query) {
  return sections.flatMap((section) => {
    const pieces = dataOf(section).words.map((word) => inProse(word).toLowerCase());
    const wordAt = pieces.flatMap((piece, index) => Array(piece.length).fill(index));
    const text = pieces.join("");
    const places = [];
    for (let at = text.indexOf(query); at >= 0; at = text.indexOf(query, at + query.length)) {
      places.push([section, [...new Set(wordAt.slice(at, at + query.length))]]);
    }
    return places;
  });
}

let found = { query: "", places: [], next: 0 };
$("#find").onkeydown = ({ key, target }) => {
  const query = target.value.trim().toLowerCase();
  if (key !== "Enter" || !query) return;
  if (query !== found.query) found = { query, places: search(query), next: 0 };
  const at = found.next++ % found.places.length;
  $("#found").value = found.places.length ? `${at + 1} of ${found.places.length}` : "not found";
  if (found.places.length) show(...found.places[at]);
};

$("#raster").onchange = $("#reasons").onchange = () => drawn.forEach(drawText);
$("#page").onchange = ({ target }) => document.getElementById(`page-${target.value}`)?.scrollIntoView();
main.onscroll = () => {
  const line = main.getBoundingClientRect().top + 40;
  const current = sections.find((section) => section.getBoundingClientRect().bottom > line);
  if (current && document.activeElement !== $("#page")) $("#page").value = current.id.slice("page-".length);
};
main.onscroll();

for (const { label, text, score, page, words, colour } of findings) {
  const button = add($("#findings"), "button", { title: `confidence ${score.toFixed(2)}` });
  button.style.setProperty("--colour", colour);
  add(button, "b", { textContent: label + " " });
  button.append(text);
  button.onclick = () => page !== null && show($(`#page-${page}`), words);
}

const nearScreen = new IntersectionObserver(
  (entries) => entries.forEach(({ target, isIntersecting }) => (isIntersecting ? draw : erase)(target)),
  { root: main, rootMargin: "100% 0px" },
);
sections.forEach((section) => nearScreen.observe(section));

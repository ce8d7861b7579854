// The document's text reaches the page through textContent alone, so it is never read as markup.

export const $ = (selector, root = document) => root.querySelector(selector);
export const main = $("main");

export function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

export function tint(element, colour) {
  element.style.setProperty("--colour", colour);
  return element;
}

/** Writes in the status line, which screen readers read out. */
export function say(text) {
  $("#status").textContent = text;
}

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

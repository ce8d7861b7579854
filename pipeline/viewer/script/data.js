// What html.py wrote into the file.
import { $, main } from "viewer/dom.js";

export const { stem, findings, review, kinds, notices, tables } = JSON.parse($("#document").textContent);

class Page {
  #data;
  /** The element of each word, while the page is drawn. */
  spans = null;

  constructor(section) {
    this.section = section;
    this.number = Number(section.dataset.number);
    this.frame = $(".frame", section);
    this.sheet = $(".sheet", section);
    this.marks = $(".marks", section);
    this.text = $(".text", section);
  }

  get data() {
    if (!this.#data) {
      this.#data = JSON.parse($("script", this.section).textContent);
      this.#data.words = this.#data.words.map(([text, join, box, ...marks]) => ({ text, join, box, marks }));
    }
    return this.#data;
  }

  get isDrawn() {
    return this.spans !== null;
  }

  blockElement(index) {
    return $(`[data-block="${index}"]`, this.text);
  }
}

export const pages = [...main.children].map((section) => new Page(section));
const byNumber = new Map(pages.map((page) => [page.number, page]));

export const pageNumbered = (number) => byNumber.get(number);
export const pageAround = (element) => byNumber.get(Number(element.closest("section")?.dataset.number));

/** Like a Spot of spots.py: some words of a page, and their boxes. */
export const spotOf = (page, words) => ({ page: page.number, words, boxes: words.map((n) => page.data.words[n].box) });

/** A word with what follows it in prose. The first half of a broken word loses its hyphen. */
export function inProse({ text, join }) {
  return join === "space" ? text + " " : join === "tight" ? text : text.slice(0, -1);
}

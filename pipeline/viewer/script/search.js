// Finds a phrase as it is typed, however it is printed.
import { inProse, pages, spotOf } from "viewer/data.js";

const BREAK = "\u00ad"; // stands where a word is broken over two lines
const PLAIN = [
  [/[\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufeff]/g, ""],
  [/[‘’‚‛′‹›ʼ`]/g, "'"],
  [/[“”„‟«»]|''/g, '"'],
  [/[\p{Pd}−]/gu, "-"],
  [/æ/g, "ae"],
  [/œ/g, "oe"],
  [/ß/g, "ss"],
  [/ς/g, "σ"],
  [/\s+/g, " "],
];

/** Without case, accents, ligatures or the typographer's quotes and dashes. */
const fold = (text) => PLAIN.reduce((text, rule) => text.replace(...rule), text.normalize("NFKD").toLowerCase());

/** The text of some blocks, and for each of its characters the word that it comes from. */
function streamOf(blocks) {
  const words = blocks.flatMap((block) => block.words);
  return { text: words.map(({ text }) => text).join(""), wordAt: words.flatMap((w) => Array(w.text.length).fill(w)) };
}

/** Everything in reading order; and again with nothing between a paragraph's parts, or between one page and the next. */
function makeStreams() {
  let rank = 0;
  const blocks = pages.flatMap((page) =>
    page.data.blocks.map(({ flow, passage, words }) => ({
      flow,
      passage,
      words: words.map((index) => {
        const word = page.data.words[index];
        return { page, index, rank: rank++, text: fold(inProse(word)) + (word.join === "hyphen" ? BREAK : "") };
      }),
    })),
  );
  const joined = (flow) => blocks.filter((block) => block.flow === flow).sort((a, b) => a.passage - b.passage);
  return [blocks, joined("body"), joined("float")].map(streamOf);
}

/** A dash within a phrase may have spaces round it, or be the hyphen at a line's end. */
function patternOf(query) {
  const pieces = fold(query).trim().match(/(?<=[^-]) ?-+ ?(?=[^-])|[^]/gu) ?? [];
  const escaped = (piece) => piece.replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
  const isInnerDash = (piece, at) => piece.includes("-") && at > 0 && at < pieces.length - 1;
  const sources = pieces.map((piece, at) => (isInnerDash(piece, at) ? `(?: ?-+ ?|${BREAK})` : escaped(piece)));
  return pieces.length ? new RegExp(sources.join(`${BREAK}?`), "g") : null;
}

function spotsOf(words) {
  const own = (page) => words.filter((word) => word.page === page).map(({ index }) => index);
  return [...new Set(words.map(({ page }) => page))].map((page) => spotOf(page, own(page)));
}

let streams;

/** Every place of the phrase in reading order, each as its spots. Places that start in the same word count once. */
export function search(query) {
  const pattern = patternOf(query);
  if (!pattern) return [];
  const places = new Map();
  for (const { text, wordAt } of (streams ??= makeStreams())) {
    for (const { index, 0: found } of text.matchAll(pattern)) {
      places.set(wordAt[index].rank, [...new Set(wordAt.slice(index, index + found.length))]);
    }
  }
  return [...places].sort(([a], [b]) => a - b).map(([, words]) => spotsOf(words));
}

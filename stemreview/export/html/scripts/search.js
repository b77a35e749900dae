"use strict";

// Searching reads the raw texts, never the marks that stand for spaces and invisible characters.

const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
// These scripts have no spaces between words, so a space or a line break may fall inside one.
const SPACE_IN_WORD = /(?<=[\u3001-\u30ff\u3400-\u9fff]) | (?=[\u3001-\u30ff\u3400-\u9fff])/g;
const SCAN_STEP = 500;

/** The text without its case and width. Upper-casing first makes "ß" equal "ss". */
function folded(text) {
  if (/^[\0-\x7f]*$/.test(text)) return text.toLowerCase();
  return text.normalize("NFKC").replace(INVISIBLE, "").toUpperCase().toLowerCase()
    .replace(/ς/g, "σ").replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}

function searchable(text) {
  return folded(text).replace(/\s{2,}|[^\S ]/g, " ").replace(SPACE_IN_WORD, "");
}

/** The words of a query, which may stand in any order. Words in quotes stay together. */
function termsOf(query) {
  const terms = [...folded(query).matchAll(/"([^"]+)"?|\S+/g)].map(([word, phrase]) => phrase ?? word);
  return terms.map(searchable);
}

function rawText(pieces) {
  return pieces.map(([, shown, raw]) => raw ?? shown).join("");
}

/** Rows share their lines, so each line is folded once, when it is first searched. */
function lineWith(row, term) {
  return row.lines.find((line) => (line.searched ??= searchable(line.texts.map(rawText).join("\0"))).includes(term));
}

function holds(row, term) {
  return row.item.folded.includes(term) || lineWith(row, term) !== undefined;
}

/** The least number from `low` to `high` that passes the test, which all greater ones pass too. */
function least(low, high, test) {
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The start and end of the term's first place in a text, or null. Folding changes lengths, so slices are tried. */
function placeOf(term, text) {
  const has = (start, end) => searchable(text.slice(start, end)).includes(term);
  for (let from = 0; from < text.length; from += SCAN_STEP) {
    const to = Math.min(text.length, from + 2 * SCAN_STEP + term.length);
    if (!has(from, to)) continue;
    const end = least(from, to, (end) => has(from, end));
    return [least(from, end, (start) => !has(start + 1, end)), end];
  }
  return null;
}

/** As in the app, "#28" names that item. An id that is spelled exactly so wins over those that fold to it. */
function itemsNamed(query, items) {
  const exact = items.filter((item) => `#${item.shown}`.trim() === query);
  const wanted = folded(query);
  return exact.length || !wanted.startsWith("#") ? exact : items.filter((item) => item.folded === wanted.slice(1).trim());
}

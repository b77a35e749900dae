"use strict";

// Searching reads the raw texts, never the marks that stand for spaces and invisible characters.

const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
// These scripts have no spaces between words, so a space or a line break may fall inside one.
const SPACE_IN_WORD = /(?<=[\u3001-\u30ff\u3400-\u9fff]) | (?=[\u3001-\u30ff\u3400-\u9fff])/g;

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
  const terms = [...folded(query).matchAll(/"([^"]+)"|\S+/g)].map(([word, phrase]) => phrase ?? word);
  return terms.map(searchable);
}

function rawText(pieces) {
  return pieces.map(([, shown, raw]) => raw ?? shown).join("");
}

/** Rows share their lines, so each line is folded once, when it is first searched. */
function holds(row, term) {
  const lineHolds = (line) => (line.searched ??= searchable(line.texts.map(rawText).join("\0"))).includes(term);
  return row.item.folded.includes(term) || row.lines.some(lineHolds);
}

/** As in the app, "#28" names that item. An id that is spelled exactly so wins over those that fold to it. */
function itemsNamed(query, items) {
  const exact = items.filter((item) => `#${item.shown}`.trim() === query);
  const wanted = folded(query);
  return exact.length || !wanted.startsWith("#") ? exact : items.filter((item) => item.folded === wanted.slice(1).trim());
}

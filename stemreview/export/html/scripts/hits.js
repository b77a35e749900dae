// Why a row matches a search: each term is highlighted, or quoted where the row has folded it away.

const EXCERPT_END = 60;

/** Highlights the term's first place in the node's text, across the tones of a diff. Says if there is one. */
function highlight(node, term) {
  const place = placeOf(term, node.textContent.replace(/[␣⇥↵]/g, " "));
  if (!place) return false;
  const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  const runs = [];
  while (walker.nextNode()) runs.push(walker.currentNode);
  let offset = 0;
  for (const run of runs) {
    const [start, end] = place.map((at) => Math.max(0, at - offset));
    const hit = run.data.slice(start, end);
    offset += run.length;
    if (hit) run.replaceWith(run.data.slice(0, start), element("span", { className: "hit" }, hit), run.data.slice(end));
  }
  return true;
}

function excerpt(line, term) {
  const text = line.texts.map(rawText).join(" … ");
  const [start, end] = placeOf(term, text) ?? [0, 0];
  const [from, to] = [start - EXCERPT_END, end + EXCERPT_END].map((at) => betweenCharacters(text, at));
  // The raw text has no marks for the characters that would steer the line.
  const words = text.slice(Math.max(0, from), to).replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ");
  const shown = `${from > 0 ? "…" : ""}${words}${to < text.length ? "…" : ""}`;
  return drawLine({ term: `in ${line.term}`, style: "excerpt", texts: [[["", shown]]] });
}

function showHits(card, row, terms) {
  for (const term of terms) {
    const inSight = [...card.querySelectorAll(".item bdi, dl .text")].filter((node) => highlight(node, term));
    const line = !inSight.length && lineWith(row, term);
    if (!line) continue;
    const [label, words] = excerpt(line, term);
    card.querySelector("dl").append(label, words);
    highlight(words, term);
  }
  return card;
}

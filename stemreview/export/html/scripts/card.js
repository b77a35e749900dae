// One row as elements, shaped as the macro `card` in rows.html. Users' text only ever becomes a text node.

const LONGEST_RUN = 1200;
const LONGEST_TEXT = 4000;
const RUN_END = 300;
const MOST_TEXTS = 20;

const figure = (number) => number.toLocaleString("en");
const counted = (number, one, several = `${one}s`) => `${figure(number)} ${number === 1 ? one : several}`;
const betweenCharacters = (text, at) => at + /[\udc00-\udfff]/.test(text[at]);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** A button that gives way to what `draw` returns, and hands it the keyboard's focus. */
function unfolder(label, draw) {
  const onclick = ({ currentTarget }) => {
    const unfolded = element("span", { className: "unfolded", tabIndex: -1 }, ...draw());
    currentTarget.replaceWith(unfolded);
    unfolded.focus({ preventScroll: true });
  };
  return element("button", { type: "button", className: "gap", onclick }, label);
}

function drawRun([tone, shown]) {
  if (!tone) return shown;
  return element(/^(missing|extra)/.test(tone) ? "mark" : "span", { className: tone }, shown);
}

/** A long run shows its two ends, which meet the differences. A text of very many runs shows its start. */
function drawText(pieces) {
  const node = element("span", { className: "text", dir: "auto" });
  let room = LONGEST_TEXT;
  for (const [index, [tone, shown]] of pieces.entries()) {
    if (room <= 0) {
      node.append(unfolder("show the rest", () => drawText(pieces.slice(index)).childNodes));
      break;
    }
    if (shown.length <= LONGEST_RUN) {
      node.append(drawRun([tone, shown]));
    } else {
      const [start, end] = [RUN_END, shown.length - RUN_END].map((at) => betweenCharacters(shown, at));
      const part = (...range) => drawRun([tone, shown.slice(...range)]);
      node.append(part(0, start), unfolder(`show ${figure(end - start)} more characters`, () => [part(start, end)]), part(end));
    }
    room -= Math.min(shown.length, LONGEST_RUN);
  }
  return node;
}

function drawTexts(texts) {
  const rest = texts.slice(MOST_TEXTS);
  const more = rest.length ? [unfolder(`show ${figure(rest.length)} more`, () => drawTexts(rest))] : [];
  return [...texts.slice(0, MOST_TEXTS).map(drawText), ...more];
}

function drawLine({ term, style, lead, texts }) {
  const words = lead ? [element("bdi", { className: "lead" }, lead), " "] : [];
  return [element("dt", {}, term), element("dd", { className: style }, ...words, ...drawTexts(texts))];
}

function drawCard({ kind, item, field, outcome, lines }, itemLink) {
  const heading = element(
    "h3", {},
    element("bdi", { className: "name" }, kind.contestant), " ",
    element("a", { className: "item", href: itemLink, title: "Every answer to this item" }, element("bdi", {}, `#${item.shown}`)),
    ...(field ? [" ", element("bdi", { className: "field" }, field)] : []),
  );
  const result = outcome ? [element("b", {}, "fails"), ", ", element("bdi", {}, outcome)] : [element("b", {}, "passes")];
  const isFolded = (line) => line.style === "folded";
  const card = element(
    "article", { className: "row" },
    element(
      "header", {}, heading,
      element("span", { className: "outcome" }, ...result),
      element("span", { className: `label ${kind.label}` }, kind.caption),
    ),
    element("dl", {}, ...lines.filter((line) => !isFolded(line)).flatMap(drawLine)),
    ...lines.filter(isFolded).map((line) => element("details", {}, element("summary", {}, line.term), ...drawTexts(line.texts))),
  );
  Object.assign(card.dataset, { cause: kind.cause, label: kind.label });
  return card;
}

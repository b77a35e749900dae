// The list of rows and its filters. The address holds them after the section, as in #rows?cause=edited&q=nile.

const BATCH = 200;
const DRAWN_WHOLE = 500;
const MOST_PRINTED = 1000;
const MENUS = ["contestant", "cause", "label"];
const LABELS = { algorithm_error: ["algorithm_error", "false_pass"], false_fail: ["algorithm_error"] };

const byId = (id) => document.getElementById(id);
const form = byId("filters");
const controls = form.elements;
const list = byId("list");
const data = JSON.parse(byId("data").textContent);
const items = data.items.map(([id, shown, total]) => ({ id, shown, total, folded: folded(id) }));
const lines = data.lines.map(([term, style, lead, texts]) => ({ term, style, lead, texts }));
const rows = data.rows.map(([kind, item, field, outcome, numbers]) => ({
  kind: data.kinds[kind],
  item: items[item],
  field,
  outcome: data.outcomes[outcome],
  lines: numbers.map((number) => lines[number]),
}));
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const leftOut = (kinds) => sum(kinds.map((kind) => kind.leftOut));
const somePassesLeftOut = leftOut(data.kinds.filter((kind) => !kind.listed)) > 0;

let matches = [];
let searched = [];
let drawnQuery = null;

// The address

function queryOf(values) {
  return new URLSearchParams(Object.entries(values).filter(([, value]) => value)).toString();
}

function currentQuery() {
  const menus = Object.fromEntries(MENUS.map((name) => [name, controls[name].value]));
  return queryOf({ ...menus, q: controls.q.value, passes: controls.passes.checked && "1" });
}

const address = (section, query) => (query ? `#${section}?${query}` : `#${section}`);

/** Sets the filters from the address, and returns its section. */
function readAddress() {
  const [, section, query] = location.hash.match(/^#?([^?]*)\??(.*)/);
  const values = new URLSearchParams(query);
  for (const name of [...MENUS, "q"]) controls[name].value = values.get(name) ?? "";
  // A link to an earlier report may name what this one lacks.
  for (const name of MENUS) controls[name].selectedIndex = Math.max(0, controls[name].selectedIndex);
  controls.passes.checked = values.has("passes");
  if (currentQuery() !== drawnQuery) draw();
  return byId(section || "top");
}

// Choosing rows

function suitsMenus(kind) {
  return MENUS.every((name) => {
    const { value } = controls[name];
    return !value || ((name === "label" && LABELS[value]) || [value]).includes(kind[name]);
  });
}

function lookUp(named) {
  const found = rows.filter((row) => named.includes(row.item));
  const total = sum(named.map((item) => item.total));
  const answers = `${counted(total, "answer")} to #${named[0].shown}`;
  const count = found.length < total ? `Partial: ${figure(found.length)} of the ${answers} are in this page` : answers;
  return { found, count: count + (form.dataset.only ? `, of those that the filter ${form.dataset.only} chooses` : "") };
}

function search(query) {
  const isWanted = (kind) => kind.listed || controls.passes.checked;
  const kinds = new Set(data.kinds.filter(suitsMenus));
  const terms = termsOf(query);
  const matching = rows.filter((row) => kinds.has(row.kind) && terms.every((term) => holds(row, term)));
  const found = matching.filter((row) => isWanted(row.kind));
  const missed = leftOut([...kinds].filter(isWanted));
  const held = rows.filter((row) => isWanted(row.kind)).length;
  const lacking = `${figure(missed)} more ${missed === 1 ? "is" : "are"} not in this page${terms.length ? " to be searched" : ""}`;
  const partial = missed ? `. Partial: ${lacking}` : "";
  const unseen = terms.length && form.dataset.shortened ? ". Long texts are only partly searched" : "";
  return {
    found,
    terms,
    count: `${found.length < held ? `${figure(found.length)} of ` : ""}${counted(held, "prediction")}${partial}${unseen}`,
    hiddenPasses: terms.length || !found.length ? matching.length - found.length : 0,
    unsearched: leftOut([...kinds]),
  };
}

// Drawing

function draw() {
  const query = controls.q.value.trim();
  const named = itemsNamed(query, items);
  const { found, terms = [], count, hiddenPasses = 0, unsearched = 0 } = named.length ? lookUp(named) : search(query);
  for (const name of [...MENUS, "passes"]) controls[name].disabled = named.length > 0;
  [matches, searched] = [found, terms];
  drawnQuery = currentQuery();
  controls.count.value = count;
  byId("no-match").hidden = found.length > 0;
  byId("unsearched").textContent = unsearched
    ? `This search is partial: it cannot see the ${counted(unsearched, "prediction")} left out of this page.`
    : "";
  byId("hidden-passes").hidden = !hiddenPasses;
  byId("hidden-passes").textContent = `Show ${counted(hiddenPasses, "matching pass", "matching passes")}${somePassesLeftOut ? " of those in this page" : ""}`;
  list.replaceChildren();
  drawMore(found.length > DRAWN_WHOLE ? BATCH : found.length);
}

function drawMore(count = BATCH) {
  const batch = matches.slice(list.childElementCount, list.childElementCount + count);
  for (const row of batch) {
    list.append(showHits(drawCard(row, address("rows", queryOf({ q: `#${row.item.shown}` }))), row, searched));
  }
  byId("more").hidden = list.childElementCount === matches.length;
  byId("drawn").textContent = `These are the first ${figure(list.childElementCount)} of ${figure(matches.length)}.`;
  byId("printed").textContent = byId("more").hidden ? "" : `This printout is partial. ${byId("drawn").textContent}`;
}

/** Scrolls up until the node is clear of the filter bar, which stays at the top of the window. */
function uncover(node) {
  const overlap = form.getBoundingClientRect().bottom - node.getBoundingClientRect().top;
  if (overlap > 0) window.scrollBy(0, -overlap - 8);
}

function onFilter() {
  draw();
  uncover(byId("results"));
  history.replaceState(null, "", address("rows", drawnQuery));
}

form.addEventListener("input", onFilter);
form.addEventListener("submit", (event) => event.preventDefault());
controls.clear.addEventListener("click", () => {
  form.reset();
  onFilter();
});
byId("hidden-passes").addEventListener("click", () => {
  controls.passes.click();
  controls.passes.focus();
});
byId("more").querySelector("button").addEventListener("click", () => {
  const first = list.childElementCount;
  drawMore();
  list.children[first].querySelector("a").focus();
});
new IntersectionObserver((changes) => changes.at(-1).isIntersecting && drawMore(), { rootMargin: "600px" }).observe(byId("more"));
window.addEventListener("beforeprint", () => drawMore(MOST_PRINTED - list.childElementCount));
byId("results").addEventListener("focusin", ({ target }) => {
  if (target.matches(":focus-visible")) requestAnimationFrame(() => uncover(target));
});

// Following links

/** Scrolls to a section, and lets Tab go on from there. */
function enter(section) {
  if (!section) return;
  section.tabIndex = -1;
  section.focus({ preventScroll: true });
  section.scrollIntoView();
}

// Browsers do not find a section whose name has a query after it. A link with no query keeps the filters.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const [section, query = drawnQuery] = link.hash.slice(1).split("?");
  // The browser would return to a height, which is another row's once folds have closed.
  history.scrollRestoration = "manual";
  history.replaceState({ drawn: list.childElementCount, link: [...document.links].indexOf(link) }, "");
  history.pushState(null, "", address(section, query));
  history.scrollRestoration = "auto";
  enter(readAddress());
});

// Back returns to the link that the reader left by, which may be far down a list that is drawn anew.
window.addEventListener("popstate", ({ state }) => {
  const section = readAddress();
  if (!state) return enter(section);
  drawMore(state.drawn - list.childElementCount);
  document.links[state.link]?.focus({ preventScroll: true });
  document.links[state.link]?.scrollIntoView({ block: "center" });
});

byId("written-out").remove();
form.hidden = byId("results").hidden = false;
const section = readAddress();
if (drawnQuery) enter(section);

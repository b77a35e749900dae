"use strict";

const form = document.getElementById("filters");

if (form) {
  const folded = (text) => text.normalize("NFKC").toLowerCase();
  const searched = (row) => [...row.querySelectorAll(".text, .name, .item")].map((part) => part.textContent);
  const rows = [...document.querySelectorAll(".row")].map((node) => ({
    node,
    text: folded(searched(node).join("\n")),
  }));
  const menus = [...form.querySelectorAll("select")];

  // As in the app, "#28" finds that item alone.
  const found = (row, query) =>
    /^#./.test(query) ? folded(row.node.dataset.item) === query.slice(1) : row.text.includes(query);

  const apply = () => {
    const query = folded(form.elements.search.value.trim());
    const chosen = menus.filter((menu) => menu.value);
    let count = 0;
    for (const row of rows) {
      const wanted = chosen.every((menu) => row.node.dataset[menu.name] === menu.value) && found(row, query);
      row.node.hidden = !wanted;
      count += wanted;
    }
    const narrowed = Boolean(query || chosen.length);
    const figure = (number) => number.toLocaleString("en");
    form.elements.count.value = `${figure(count)} of ${figure(rows.length)} shown`;
    form.elements.clear.disabled = !narrowed;
    document.getElementById("no-match").hidden = count > 0;
  };

  const choose = (values) => {
    for (const menu of menus) menu.value = values[menu.name] ?? "";
    form.elements.search.value = "";
    apply();
  };

  form.addEventListener("input", () => {
    apply();
    // The list shrinks under the sticky bar, which would otherwise leave the reader past its start.
    const top = document.getElementById("list").getBoundingClientRect().top - form.offsetHeight;
    if (top < 0) window.scrollBy(0, top);
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  form.elements.clear.addEventListener("click", () => choose({}));
  for (const link of document.querySelectorAll("a[data-group], a[data-label]")) {
    link.addEventListener("click", () => choose(link.dataset));
  }
  window.addEventListener("pageshow", apply);
  form.hidden = false;
  apply();
}

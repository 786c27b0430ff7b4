// Hides the rows and releases that the filters leave out. The URL's query keeps the filters.

const form = document.getElementById("filters");
const { find, backend, after, until } = form.elements;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

const releases = all("article");
const groups = all(".group");
const rows = all(".cells tbody tr");
const figures = all("#trend [data-backend]");
const keyOf = (row) => `${row.dataset.domain}:${row.dataset.op}`;
const ops = new Map(rows.map((row) => [keyOf(row), { name: row.dataset.op, domain: row.dataset.domain }]));
const names = new Names([...ops.values()]);
// The types in a row, and what happened in it, such as `lost`.
const wordsOf = new Map(rows.map((row) => [row, row.dataset.words.split(" ")]));
const vocabulary = new Set(["lost", ...[...wordsOf.values()].flat()]);
const typing = new Typing();
let shownSearch;

until.selectedIndex = until.length - 1;
const defaults = new Map([find, backend, after, until].map((each) => [each, each.value]));

// Sets the filters, and returns what the URL asks for that this history does not have.
function readUrl() {
  const unknown = [];
  const query = new URLSearchParams(location.search);
  for (const [control, fallback] of defaults) {
    const wanted = query.get(control.name) ?? fallback;
    control.value = wanted;
    if (control.value !== wanted) {
      unknown.push(wanted);
      control.value = fallback;
    }
  }
  return unknown;
}

function writeUrl(goesOn) {
  const changed = [...defaults].filter(([control, fallback]) => control.value !== fallback);
  const url = new URL(location);
  url.search = new URLSearchParams(changed.map(([control]) => [control.name, control.value]));
  history[goesOn ? "replaceState" : "pushState"](null, "", url);
}

/** Splits a search into the words that a row must have, and the ops that the rest of it names. */
function readSearch(text) {
  const whole = text.trim() ? names.find(text) : null;
  const given = text.split(/[\s,;]+/).filter(Boolean);
  const wanted = given.filter((word) => vocabulary.has(word.toLowerCase()));
  const rest = given.filter((word) => !wanted.includes(word));
  if (!wanted.length || rest.length >= MESSAGE_WORDS && whole.isMessage) return { wanted: [], found: whole };
  const found = rest.length ? names.find(rest.join(", ")) : null;
  return { wanted: wanted.map((word) => word.toLowerCase()), found };
}

function show(unknown = []) {
  shownSearch = find.value;
  const { wanted, found } = readSearch(find.value);
  const sought = found && new Set(found.named.length ? found.named : found.alike);
  const isOfBackend = (each) => !backend.value || each.dataset.backend === backend.value;
  for (const figure of figures) figure.hidden = !isOfBackend(figure);
  for (const row of rows) {
    const isSought = !sought || sought.has(ops.get(keyOf(row)));
    const hasWords = wanted.every((word) => wordsOf.get(row).includes(word));
    row.hidden = !(isOfBackend(row) && isSought && hasWords);
  }
  for (const group of groups) group.hidden = !group.querySelector("tbody tr:not([hidden])");
  for (const release of releases) {
    const number = Number(release.dataset.release);
    const isEmptied = find.value.trim() && !release.querySelector(".group:not([hidden])");
    release.hidden = isEmptied || number <= after.selectedIndex || number > until.selectedIndex;
  }

  const notes = all("article:not([hidden]) tbody tr:not([hidden])").length;
  const shownOps = new Set(all("#ops tbody tr:not([hidden])").map(keyOf)).size;
  const isBackwards = releases.length && after.selectedIndex >= until.selectedIndex;
  form.elements.status.value = [
    ...unknown.map((name) => `This history has no “${name}”.`),
    isBackwards ? `No release is after ${after.value} and up to ${until.value}.` : "",
    found ? sayUnknown(found, "op") : "",
    `Notes: ${notes}. Ops: ${shownOps}.`,
  ].join(" ");
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("change", () => typing.end());
form.addEventListener("input", ({ target }) => {
  const goesOn = target === find && typing.goesOn(shownSearch, find.value);
  show();
  writeUrl(goesOn);
});
addEventListener("popstate", () => {
  typing.end();
  show(readUrl());
});
form.hidden = false;
show(readUrl());

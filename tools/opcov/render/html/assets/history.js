// Hides the rows and releases that the filters leave out. The URL's query keeps the filters.

const form = document.getElementById("filters");
const { find, backend, after, until } = form.elements;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

const releases = all("article");
const groups = all(".group");
const rows = all(".cells tbody tr");
const figures = all("#trend [data-backend]");
const textOf = new Map(
  rows.map((row) => [row, `${row.cells[0].textContent} ${row.cells[2].textContent}`.toLowerCase()]),
);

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

function writeUrl() {
  const changed = [...defaults].filter(([control, fallback]) => control.value !== fallback);
  const url = new URL(location);
  url.search = new URLSearchParams(changed.map(([control]) => [control.name, control.value]));
  history.replaceState(null, "", url);
}

function show(unknown = []) {
  const words = find.value.toLowerCase().split(/\s+/);
  const isOfBackend = (each) => !backend.value || each.dataset.backend === backend.value;
  for (const figure of figures) figure.hidden = !isOfBackend(figure);
  for (const row of rows) {
    row.hidden = !(isOfBackend(row) && words.every((word) => textOf.get(row).includes(word)));
  }
  for (const group of groups) group.hidden = !group.querySelector("tbody tr:not([hidden])");
  for (const release of releases) {
    const number = Number(release.dataset.release);
    const isEmptied = find.value.trim() && !release.querySelector(".group:not([hidden])");
    release.hidden = isEmptied || number <= after.selectedIndex || number > until.selectedIndex;
  }

  const notes = all("article:not([hidden]) tbody tr:not([hidden])").length;
  const ops = new Set(all("#ops tbody tr:not([hidden]) th").map((name) => name.textContent)).size;
  const isBackwards = releases.length && after.selectedIndex >= until.selectedIndex;
  form.elements.status.value = [
    ...unknown.map((name) => `This history has no “${name}”.`),
    isBackwards ? `No release is after ${after.value} and up to ${until.value}.` : "",
    `Notes: ${notes}. Ops: ${ops}.`,
  ].join(" ");
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  show();
  writeUrl();
});
form.hidden = false;
show(readUrl());

// The elements of the matrix's rows.

function headRow(view) {
  const titles = [capitalized(words.row), ...view.columns.map(backendTitle)];
  const header = (title, index) =>
    element("div", { role: "columnheader", "aria-colindex": index + 1 }, title);
  return element("div", { role: "row", "aria-rowindex": 1 }, titles.map(header));
}

function bodyRow(row, index, view) {
  const header = element(
    "div",
    { role: "rowheader", "aria-colindex": 1, tabindex: -1 },
    element("b", {}, linkOrText(breakable(row.name), row.url, { tabindex: -1 })),
    element("small", {}, row.caption),
  );
  const cell = (_, position) =>
    element("div", { role: "gridcell", "aria-colindex": position + 2, tabindex: -1 });
  return element("div", { role: "row", "aria-rowindex": index + 2 }, header, view.columns.map(cell));
}

/** Gives the first cells of a `bodyRow` their text, unless they have it. */
function fillRow({ children }, row, view, count) {
  view.columns.slice(0, count).forEach((column, position) => {
    if (!children[position + 1].firstChild) fillCell(children[position + 1], row, column, view);
  });
}

function fillCell(cell, row, column, view) {
  const look = lookOf(row, column, view);
  const { versions } = timelineOf(row, column, view.type);
  const hasVersions = !row.use && look.state !== "inapplicable";
  const remarks = [hasVersions && versions, ...look.notes.map(({ text }) => text)].filter(Boolean);
  cell.dataset.state = look.state;
  cell.classList.toggle("unmatched", !lookMatches(look, view));
  cell.append(
    element("span", {}, stateLabel(look.state), look.score && ` ${look.score}`),
    element(
      "small",
      {},
      row.findings.includes(column) && element("em", {}, "⚑ finding "),
      remarks.join(" · "),
    ),
  );
}

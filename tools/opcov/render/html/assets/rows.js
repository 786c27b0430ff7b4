// The elements of the matrix's rows.

function headRow(view) {
  const titles = ["Op", ...view.columns.map(backendTitle)];
  const header = (title, index) =>
    element("div", { role: "columnheader", "aria-colindex": index + 1 }, title);
  return element("div", { role: "row", "aria-rowindex": 1 }, titles.map(header));
}

function bodyRow(row, index, view) {
  const header = element(
    "div",
    { role: "rowheader", "aria-colindex": 1, tabindex: -1, title: `${row.name}\n${row.caption}` },
    element("b", {}, linkOrText(row.name, row.url, { tabindex: -1 })),
    element("small", {}, row.caption),
  );
  return element(
    "div",
    { role: "row", "aria-rowindex": index + 2, style: `--index: ${index}` },
    header,
    view.columns.map((column, position) => bodyCell(row, column, position, view)),
  );
}

function bodyCell(row, column, position, view) {
  const look = lookOf(row, column, view.opset);
  const remarks = [typeRemark(look, view.type), look.versions, ...look.notes].filter(Boolean);
  const cell = element(
    "div",
    { role: "gridcell", "aria-colindex": position + 2, tabindex: -1, "data-state": look.state },
    element("span", {}, stateLabel(look.state), look.score && ` ${look.score}`),
    element(
      "small",
      {},
      row.findings.includes(column) && element("em", {}, "⚑ finding "),
      remarks.join(" · "),
    ),
  );
  cell.classList.toggle("unmatched", !lookMatches(look, view));
  return cell;
}

/** A state speaks for all of an op's types, so a cell that lacks the chosen one has to say so. */
function typeRemark(look, type) {
  if (type === null || look.state === "missing") return "";
  if (look.types.includes(type)) return `has ${type}`;
  return look.types.length ? `no ${type}` : "types not stated";
}

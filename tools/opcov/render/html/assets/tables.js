// The two tables in a cell's details: the cell at each opset, and its op for each element type.

function table(name, headings, rows) {
  const head = headings.map((heading) => element("th", { scope: "col" }, heading));
  return element(
    "div",
    { ...(name && { id: name }), class: "table" },
    element("table", {}, element("thead", {}, element("tr", {}, head)), element("tbody", {}, rows)),
  );
}

/** A line for each stretch of opsets that has one schema and the same kernels. */
function opsetTable({ row, column }, view, { schemas, kernels }) {
  const { overall, steps } = timelineOf(row, column, view.type);
  const opset = opsetOf(row, view);
  const lines = steps.map(([start, number], index) => {
    const end = (steps[index + 1]?.[0] ?? Infinity) - 1;
    const look = narrowToAxes(data.looks[number], data.looks[overall], row, column, view);
    const [since, deprecated, url] = schemas.findLast(([first]) => first <= start) ?? [];
    const types = kernels.filter((kernel) => holdsAt(kernel, start)).map(({ types }) => types);
    const range = end === Infinity ? `${start}+` : start === end ? `${end}` : `${start}-${end}`;
    return element(
      "tr",
      opset !== null && start <= opset && opset <= end ? { "aria-current": true } : {},
      element("th", { scope: "row" }, range),
      schemas.length && element("td", {}, linkOrText(`${since}`, url), deprecated && " deprecated"),
      element(
        "td",
        { title: look.sentence },
        stateLabel(look.state),
        look.score && ` ${look.score}`,
        element("small", {}, breakable([...new Set(types)].filter(Boolean).join("; "))),
      ),
    );
  });
  // With no schema, the first stretch is that of the opsets before any kernel's.
  const shown = schemas.length || data.looks[steps[0]?.[1]]?.registered ? lines : lines.slice(1);
  const headings = [`${capitalized(words.opset)}s`, schemas.length && "Schema", "State and types"];
  return shown.length && table("by-opset", headings.filter(Boolean), shown);
}

/** A line for each element type, which leads to the matrix for that type. */
function typeTable({ row, column }, view) {
  const columns = [column, ...view.columns.filter((other) => other !== column)];
  const lines = data.types
    .filter((type) => hasType(row, view.columns, type))
    .map((type) => {
      const url = viewFragment({ ...view, type, states: [], differ: false });
      return element(
        "tr",
        type === view.type ? { "aria-current": true } : {},
        element("th", { scope: "row" }, linkOrText(type, url)),
        columns.map((each) => typeCell(lookOf(row, each, { ...view, type }))),
      );
    });
  const key = element(
    "p",
    { class: "key" },
    ["registered", "passing", "failing", "missing", "unknown"].map((state) => [
      stateLabel(state),
      " ",
    ]),
  );
  return lines.length && [table("by-type", ["Type", ...columns.map(backendTitle)], lines), key];
}

function typeCell(look) {
  const sign = (state, count = "") =>
    element(
      "span",
      { class: "state", "data-state": state, role: "img", "aria-label": `${count} ${state}`.trim() },
      `${MARKS[state]}${count}`,
    );
  const signs = [
    look.registered && sign("registered"),
    ["missing", "unknown", "waived"].includes(look.state) && sign(look.state),
    look.passed && sign("passing", look.passed),
    look.failed && sign("failing", look.failed),
  ];
  return element("td", { "data-state": look.state, title: look.sentence }, signs);
}

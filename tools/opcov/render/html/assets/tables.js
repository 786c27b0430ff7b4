// The tables in a cell's details: its versions by its types, its opsets, and its op on each backend.

// With more columns than this, a table scrolls by itself.
const FEW_COLUMNS = 9;

function table(name, headings, rows, mostColumns = FEW_COLUMNS) {
  const head = headings.map((heading) => element("th", { scope: "col" }, heading));
  return element(
    "div",
    { ...(name && { id: name }), class: headings.length > mostColumns ? "table wide" : "table" },
    element("table", {}, element("thead", {}, element("tr", {}, head)), element("tbody", {}, rows)),
  );
}

/** The stretches of opsets that have one schema and the same kernels: `{start, end, range, look}`. */
function stretchesOf(row, column, type) {
  const { steps } = timelineOf(row, column, type);
  const stretches = steps.map(([start, number], index) => {
    const end = (steps[index + 1]?.[0] ?? Infinity) - 1;
    const range = end === Infinity ? `${start}+` : start === end ? `${end}` : `${start}-${end}`;
    return { start, end, range, look: data.looks[number] };
  });
  // With no schema, the first stretch is that of the opsets before any kernel's.
  return row.since || stretches[0]?.look.registered ? stretches : stretches.slice(1);
}

function isWithin(opset, { start, end }) {
  return opset !== null && start <= opset && opset <= end;
}

function opsetTable({ row, column }, view, { schemas, kernels }) {
  const type = typeOf(row, view);
  const lines = stretchesOf(row, column, type).map((stretch) => {
    const look = lookAt(row, column, type, stretch.start, view);
    const [since, deprecated, url] = schemas.findLast(([first]) => first <= stretch.start) ?? [];
    const types = kernels.filter((each) => holdsAt(each, stretch.start)).map(({ types }) => types);
    return element(
      "tr",
      isWithin(opsetOf(row, view), stretch) ? { "aria-current": true } : {},
      element("th", { scope: "row" }, stretch.range),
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
  const headings = [`${capitalized(words.opset)}s`, schemas.length && "Schema", "State and types"];
  return lines.length && table("by-opset", headings.filter(Boolean), lines);
}

/** A line for each element type and a column for each stretch. Each mark leads to its own view. */
function versionsTable({ row, column }, view) {
  const stretches = stretchesOf(row, column, null);
  const lists = cellLists(row, column);
  const entries = (type) =>
    stretches.map((stretch) => ({
      ...marked(row, column, lists, type, stretch.start, view),
      url: narrowedUrl(view, type, stretch),
      isCurrent: type === typeOf(row, view) && isWithin(opsetOf(row, view), stretch),
    }));
  const headings = stretches.map(({ range }) => range);
  return stretches.length && marksTable("by-version", headings, entries, view, FEW_COLUMNS);
}

/** A line for each element type and a column for each backend, the cell's own first. */
function typeTable({ row, column }, view) {
  const columns = [column, ...view.columns.filter((other) => other !== column)];
  const lists = columns.map((each) => cellLists(row, each));
  const entries = (type) =>
    columns.map((each, index) => marked(row, each, lists[index], type, opsetOf(row, view), view));
  return marksTable("by-type", columns.map(backendTitle), entries, view, 4);
}

function marked(row, column, lists, type, opset, view) {
  const look = lookAt(row, column, type, opset, view);
  return { look, marks: view.axes.size ? look.marks : marksAt(lists, type, opset, look) };
}

/** The URL of the open cell for one type, and at a stretch's opset if the page has a picker for it. */
function narrowedUrl(view, type, stretch) {
  const { row } = view.cell;
  if (row.use) return "";
  const narrowed = { ...view, type, states: [], differ: false };
  const opset = opsetDomain(row.domain)?.opsets.findLast((each) => stretch && isWithin(each, stretch));
  if (opset === undefined || row.domain === null) return viewFragment(narrowed);
  const domain = view.opsetDomain?.name === row.domain ? view.domain : row.domain;
  return viewFragment({ ...narrowed, domain, opset });
}

function marksTable(name, headings, entriesOf, view, mostColumns) {
  const { row } = view.cell;
  const types = data.types.filter((type) => takesType(row, view.columns, type));
  const entries = types.map(entriesOf);
  const lines = types.map((type, index) =>
    element(
      "tr",
      type === typeOf(row, view) ? { "aria-current": true } : {},
      element("th", { scope: "row" }, linkOrText(type, narrowedUrl(view, type))),
      entries[index].map(marksCell),
    ),
  );
  const used = new Set(entries.flat().flatMap(({ marks }) => marks));
  const key = Object.keys(words.marks)
    .filter((mark) => used.has(mark))
    .map((mark) => element("li", { title: words.marks[mark].meaning }, markLabel(mark)));
  return (
    lines.length && [
      element("ul", { class: "key" }, key),
      table(name, ["Type", ...headings], lines, mostColumns),
    ]
  );
}

function marksCell({ look, marks, url, isCurrent }) {
  const sign = (mark) => {
    const { state, symbol, label } = words.marks[mark];
    return element("span", { class: "state", "data-state": state, role: "img", "aria-label": label }, symbol);
  };
  return element(
    "td",
    { "data-state": look.state, title: look.sentence, ...(isCurrent && { "aria-current": true }) },
    linkOrText(marks.map(sign), url, { tabindex: -1 }),
  );
}

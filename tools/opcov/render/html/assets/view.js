// The view is what the reader has chosen. The URL's fragment keeps it.

const ALL_COLUMNS = data.backends.map((_, column) => column);

/** The domain that the opset picker is for: the chosen one, or else the first that has opsets. */
function opsetDomain(name) {
  return data.domains.find((domain) =>
    name === null ? domain.opsets.length : domain.name === name,
  );
}

/** Reads a fragment. What this report does not have is left out. */
function parseView(fragment) {
  const query = new URLSearchParams(fragment.replace(/^#/, ""));
  const oneOf = (key, values) => values.find((value) => String(value) === query.get(key)) ?? null;
  const columnOf = (name) => data.backends.findIndex((backend) => backend.name === name);

  const domain = oneOf(
    "domain",
    data.domains.map(({ name }) => name),
  );
  const opset = oneOf("opset", opsetDomain(domain)?.opsets ?? []);
  const backends = ALL_COLUMNS.filter((c) => query.getAll("backend").map(columnOf).includes(c));
  const row = data.rows.find((candidate) =>
    Object.entries(rowKey(candidate)).every(([key, value]) => query.get(key) === value),
  );
  const column = columnOf(query.get("on"));
  return {
    search: query.get("q") ?? "",
    backends,
    columns: backends.length ? backends : ALL_COLUMNS,
    domain: opset === null ? domain : opsetDomain(domain).name,
    opset,
    state: oneOf("state", Object.keys(data.states)),
    type: oneOf("type", data.types),
    differ: query.has("differ"),
    cell: row && column >= 0 ? { row, column } : null,
  };
}

function rowKey(row) {
  return row.domain === null ? { test: row.name, in: row.suite } : { op: row.name, in: row.domain };
}

function viewFragment({ search, backends, domain, opset, state, type, differ, cell }) {
  const pairs = [
    ["q", search || null],
    ...backends.map((column) => ["backend", data.backends[column].name]),
    ...Object.entries({ domain, opset, state, type, differ: differ ? 1 : null }),
    ...Object.entries(cell ? { ...rowKey(cell.row), on: data.backends[cell.column].name } : {}),
  ];
  return `#${new URLSearchParams(pairs.filter(([, value]) => value !== null))}`;
}

// The view is what the reader has chosen. The URL's fragment keeps it.

const ALL_COLUMNS = data.backends.map((_, column) => column);

/** The domain that the opset picker is for: the chosen one, or else the first that has opsets. */
function opsetDomain(name) {
  return data.domains.find(
    (domain) => domain.opsets.length && (name === null || domain.name === name),
  );
}

/** Reads a fragment. What this report does not have is left out, and named in `ignored`. */
function parseView(fragment) {
  const query = new URLSearchParams(fragment.replace(/^#/, ""));
  const ignored = [];
  const someOf = (key, values, noun = key) =>
    query.getAll(key).flatMap((given) => {
      const found = findNamed(values, given, (value) => String(value));
      if (found === undefined) ignored.push(`${noun} “${given}”`);
      return found === undefined ? [] : [found];
    });
  const oneOf = (...what) => someOf(...what)[0] ?? null;
  const names = data.backends.map(({ name }) => name);

  const backends = someOf("backend", names, words.column);
  const columns = ALL_COLUMNS.filter((column) => backends.includes(names[column]));
  const domain = oneOf(
    "domain",
    data.domains.map(({ name }) => name),
  );
  const opset = oneOf("opset", opsetDomain(domain)?.opsets ?? []);
  const states = someOf("state", STATES);
  const type = oneOf("type", data.types, "element type");
  const axes = data.axes.map(([axis, values]) => [axis, oneOf(`axis.${axis}`, values, axis)]);
  for (const key of new Set(query.keys())) {
    const [, axis] = key.match(/^axis\.(.*)/s) ?? [];
    if (axis !== undefined && !axes.some(([name]) => name === axis)) ignored.push(`axis “${axis}”`);
  }
  const row = findRow(query, ignored);
  const on = query.has("on") ? oneOf("on", names, words.column) : names[columns[0] ?? 0];
  return {
    search: query.get("q") ?? "",
    backends: columns,
    columns: columns.length ? columns : ALL_COLUMNS,
    domain,
    opsetDomain: opsetDomain(domain),
    opset,
    states: STATES.filter((state) => states.includes(state)),
    type,
    axes: new Map(axes.filter(([, value]) => value !== null)),
    differ: query.has("differ"),
    cell: row && names.includes(on) ? { row, column: names.indexOf(on) } : null,
    ignored,
  };
}

/** Finds a value by its name as it is given, or else in any letter case. */
function findNamed(values, given, nameOf) {
  return (
    values.find((value) => nameOf(value) === given) ??
    values.find((value) => nameOf(value).toLowerCase() === given.toLowerCase())
  );
}

function findRow(query, ignored) {
  const key = ["op", "test"].find((each) => query.has(each));
  if (!key) return undefined;
  const rows = data.rows.filter(
    (row) =>
      key in rowKey(row) &&
      [null, rowKey(row).in].includes(query.get("in")) &&
      [null, `${rowKey(row).use}`].includes(query.get("use")),
  );
  const row = findNamed(rows, query.get(key), ({ name }) => name);
  if (!row) ignored.push(`${key} “${[query.get("in"), query.get(key)].filter(Boolean).join(":")}”`);
  return row;
}

function rowKey(row) {
  if (row.domain === null) return { test: row.name, in: row.suite };
  return { op: row.name, in: row.domain, use: row.use ? row.index : null };
}

function viewFragment({ search, backends, domain, opset, states, type, axes, differ, cell }) {
  const pairs = [
    ["q", search || null],
    ...backends.map((column) => ["backend", data.backends[column].name]),
    ...Object.entries({ domain, opset }),
    ...states.map((state) => ["state", state]),
    ["type", type],
    ...[...axes].map(([axis, value]) => [`axis.${axis}`, value]),
    ["differ", differ ? 1 : null],
    ...Object.entries(cell ? { ...rowKey(cell.row), on: data.backends[cell.column].name } : {}),
  ];
  return `#${new URLSearchParams(pairs.filter(([, value]) => value !== null))}`;
}

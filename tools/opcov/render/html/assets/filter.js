// Decides which rows a view shows, and says why it shows none of some that were asked for.

const names = new Names(data.rows);

function lookMatches(look, { states }) {
  return !states.length || states.includes(look.state);
}

/** A cell that is unknown or waived differs from none. */
function looksDiffer(looks) {
  return new Set(looks.map((look) => look.support).filter(Boolean)).size > 1;
}

/** Returns why the filters hide a row, in words that follow its name, or nothing if they do not. */
function whyHidden(row, view) {
  if (view.domain !== null && row.domain !== view.domain) return "is of another domain";
  if (!row.use && row.since > (opsetOf(row, view) ?? Infinity)) {
    return `exists only from ${words.opset} ${row.since}`;
  }
  if (view.type !== null && row.use && row.use.type !== view.type) return "has another type here";
  if (view.type !== null && !row.use && !takesType(row, view.columns, view.type)) {
    return `is not known to take ${view.type} as its data`;
  }
  if (!view.states.length && !view.differ) return "";
  const looks = view.columns.map((column) => lookOf(row, column, view));
  if (!looks.some((look) => lookMatches(look, view))) return "is in none of the chosen states";
  return view.differ && !looksDiffer(looks) ? `is alike on these ${words.column}s` : "";
}

/** Returns the rows of a view, and a few sentences on what was asked for and is not among them. */
function filterRows(view) {
  const found = view.search.trim() ? names.find(view.search) : null;
  const sought = found ? [...found.named, ...found.alike] : data.rows;
  const rows = sought.filter((row) => !whyHidden(row, view));
  if (view.differ && view.columns.length < 2) {
    return { rows, remark: `One ${words.column} cannot differ: choose at least two.` };
  }
  // Overloads would repeat what is said of their op.
  const asked = (found?.named ?? []).filter(
    ({ name }, index) => !(index && name.startsWith(`${found.named[0].name}.`)),
  );
  const hidden = asked.filter((row) => whyHidden(row, view)).slice(0, 3);
  const sentences = [
    found && sayUnknown({ ...found, alike: rows.length ? found.alike : [] }, words.row),
    ...hidden.map((row) => `${fullName(row)} ${whyHidden(row, view)}.`),
  ];
  if (sought.length && !rows.length && !hidden.length) {
    const why = [...new Set(sought.map((row) => whyHidden(row, view)))].join(", or ");
    sentences.push(`Each ${words.row}${found ? " that matches" : ""} ${why}.`);
  }
  return { rows, remark: sentences.filter(Boolean).join(" ") };
}

function fullName({ name, domain }) {
  return domain && data.domains.length > 1 ? `${name} of ${domain}` : name;
}

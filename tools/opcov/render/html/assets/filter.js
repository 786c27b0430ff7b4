// Decides which rows a view shows.

function lookMatches(look, { states }) {
  return !states.length || states.includes(look.state);
}

/** A cell that is unknown or waived differs from none. */
function looksDiffer(looks) {
  return new Set(looks.map((look) => look.support).filter(Boolean)).size > 1;
}

function shownRows(view) {
  const sought = view.search.toLowerCase().split(/\s+/);
  return data.rows.filter((row) => {
    if (view.domain !== null && row.domain !== view.domain) return false;
    if (row.since > (opsetOf(row, view) ?? Infinity)) return false;
    const name = `${row.domain ?? row.suite}:${row.name}`.toLowerCase();
    if (!sought.every((word) => nameHas(name, word, row))) return false;
    if (view.type !== null && !hasType(row, view.columns, view.type)) return false;
    if (!view.states.length && !view.differ) return true;
    const looks = view.columns.map((column) => lookOf(row, column, view));
    return looks.some((look) => lookMatches(look, view)) && (!view.differ || looksDiffer(looks));
  });
}

/** A short word such as `on` is in `ai.example.ops`, and every op there would match it. */
function nameHas(qualified, word, row) {
  const meansDomain = row.domain === null || /[.:]/.test(word) || qualified.startsWith(`${word}:`);
  return (meansDomain ? qualified : row.name.toLowerCase()).includes(word);
}

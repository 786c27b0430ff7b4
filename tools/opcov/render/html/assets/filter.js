// Decides which rows a view shows.

function lookMatches(look, { state, type }) {
  return (state === null || look.state === state) && (type === null || look.types.includes(type));
}

/** Backends differ in their states, in being behind, or in having the chosen type. */
function looksDiffer(looks, type) {
  const varied = (values) => values.some((value) => value !== values[0]);
  const typed = looks.filter((look) => look.types.length);
  return (
    varied(looks.map((look) => look.state)) ||
    varied(looks.map((look) => look.behind)) ||
    varied(typed.map((look) => look.types.includes(type)))
  );
}

function shownRows(view) {
  const words = view.search.toLowerCase().split(/\s+/);
  return data.rows.filter((row) => {
    if (view.domain !== null && row.domain !== view.domain) return false;
    if (view.opset !== null && row.since > view.opset) return false;
    const name = (row.domain === null ? `${row.suite} ${row.name}` : row.name).toLowerCase();
    if (!words.every((word) => name.includes(word))) return false;
    if (view.state === null && view.type === null && !view.differ) return true;
    const looks = view.columns.map((column) => lookOf(row, column, view.opset));
    return (
      looks.some((look) => lookMatches(look, view)) &&
      (!view.differ || looksDiffer(looks, view.type))
    );
  });
}

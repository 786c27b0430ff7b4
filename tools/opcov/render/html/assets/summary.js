// A card for each backend: its percentages, and the states of its cells in the rows shown.

function showSummary(view, rows) {
  const atOpset = view.opset !== null && view.opsetDomain.summaries[view.opset];
  const [scope, shares] = atOpset || data.summary;
  const where = atOpset && `${view.opsetDomain.name} opset ${view.opset}`;
  const narrowed = rows.length < data.rows.length || view.type !== null || view.axes.size;
  const forType = view.type === null ? "" : `, for ${view.type}`;
  const withAxes = view.axes.size ? `, with ${spellAxes(view)}` : "";
  byId("cards").replaceChildren(
    ...view.columns.map((column) => card(column, shares[column], where, view, rows)),
  );
  byId("scope").textContent =
    scope + (narrowed ? ` The bars and counts are of the rows shown${forType}${withAxes}.` : "");
  showCaseShares(view);
}

/** Says what the percentages leave out. */
function showDoubts() {
  byId("doubts").hidden = !data.doubts.length;
  byId("doubts").open = !narrow.matches;
  byId("doubts").firstElementChild.append(`About these figures (${data.doubts.length})`);
  byId("doubts-list").append(...data.doubts.map((line) => element("li", {}, line)));
}

/** Names what the URL asked for and did not get. */
function showIgnored({ ignored }) {
  byId("ignored").hidden = !ignored.length;
  byId("ignored").textContent =
    `Left out of the link, as this page has none: ${ignored.join(", ")}.`;
}

function countStates(column, view, rows) {
  const counts = new Map(STATES.map((state) => [state, 0]));
  for (const row of rows) {
    const { state } = lookOf(row, column, view);
    counts.set(state, counts.get(state) + 1);
  }
  return [...counts].filter(([, count]) => count);
}

function card(column, shares, where, view, rows) {
  const [counted, others] = [true, false].map((wanted) =>
    countStates(
      column,
      view,
      rows.filter((row) => row.counted === wanted),
    ),
  );
  const share = ([name, value, part, whole]) =>
    element(
      "div",
      part === null ? { class: "no-share" } : {},
      element("dt", {}, name),
      element(
        "dd",
        {},
        element("b", {}, value),
        part !== null && [" ", element("span", {}, `${part} of ${whole}`)],
      ),
    );
  const segment = ([state, count]) =>
    element("span", {
      "data-state": state,
      style: `flex-grow: ${count}`,
      title: `${count} ${words.states[state].label}`,
    });
  const tally = ([state, count]) => element("li", {}, stateLabel(state), ` ${count}`);
  return element(
    "article",
    { class: "card" },
    element("h2", {}, backendTitle(column), where && element("small", {}, where)),
    element("dl", {}, shares.map(share)),
    element("div", { class: "bar", "aria-hidden": true }, counted.map(segment)),
    element(
      "div",
      {},
      element("ul", { class: "counted" }, counted.map(tally)),
      others.length &&
        element("ul", { class: "uncounted" }, element("li", {}, "Not counted:"), others.map(tally)),
    ),
  );
}

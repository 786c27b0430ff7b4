// The panel that says why a cell is as it is. On a narrow screen it covers the page.

/** Calls `close()` when the reader dismisses the panel. */
function wireDetails(close) {
  byId("close").onclick = byId("details").oncancel = close;
  // Its own children cover the panel, so a click that lands on it is on the backdrop.
  byId("details").onclick = ({ target }) => {
    if (target === byId("details") && narrow.matches) close();
  };
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && byId("details").open) close();
  });
  narrow.onchange = () => {
    if (!byId("details").open) return;
    byId("details").close();
    openDetails();
  };
}

function openDetails() {
  if (narrow.matches) byId("details").showModal();
  else byId("details").show();
}

function showDetails(view) {
  if (!view.cell) return byId("details").close();
  const { row, column } = view.cell;
  const backend = data.backends[column];
  const [type, opset] = [typeOf(row, view), opsetOf(row, view)];
  const where = [
    (row.domain || row.suite) && `of ${row.domain || row.suite}`,
    words.namesColumn && `on ${backend.text || backend.name}`,
    type !== null && `for ${type}`,
    view.axes.size && `with ${spellAxes(view)}`,
    opset !== null && `at ${words.opset} ${opset}`,
  ];
  byId("details-title").replaceChildren(
    linkOrText(row.name, row.url),
    " ",
    element("small", {}, where.filter(Boolean).join(", ")),
  );
  const { versions } = timelineOf(row, column, type);
  const own = verdict(lookOf(row, column, view), !row.use && versions);
  own.children[1].id = "why";
  byId("details-body").replaceChildren(own, ...sections(view));
  if (!byId("details").open) openDetails();
  byId("details-body").scrollTop = 0;
}

function verdict(look, versions) {
  const fact = (term, text) => element("p", { class: "fact" }, element("b", {}, term), `: ${text}`);
  return element(
    "div",
    { class: "verdict", "data-state": look.state },
    element("p", {}, stateLabel(look.state), look.score && ` ${look.score}`),
    element("p", {}, look.state === "waived" ? look.sentence : prose(look.sentence)),
    versions && fact(`${capitalized(words.opset)}s`, versions),
    look.notes.map(({ text, meaning }) => meaning && fact(text, meaning)),
  );
}

function sections(view) {
  const { row, column } = view.cell;
  const lists = cellLists(row, column);
  const [type, opset] = [typeOf(row, view), opsetOf(row, view)];
  const isPart = opset !== null || type !== null || view.axes.size;
  const whole = isPart ? ", of the whole cell" : "";
  const section = (heading, content) =>
    content && element("section", {}, element("h3", {}, heading), content);
  const list = (heading, items) => section(heading, items.length && itemList(items, opset, 6));
  const start = ({ spans }) => spans?.[0]?.[0] ?? 0;
  const combinations = combinationItems(view.cell, view, lists);
  const node = (name) => element("li", {}, name);
  const byVersion = section(`${capitalized(words.opset)}s by types`, versionsTable(view.cell, view));
  const tried = section("Combinations", combinations.length && foldedList("items", combinations, (item) => item, 4));
  return [
    section("Nodes", lists.nodes.length && foldedList("names", lists.nodes, node, 5)),
    section("In the report", row.use && verdict(lookAt(row, column, type, opset, view))),
    // Once the reader has picked a type, the reason comes before the table that led there.
    ...(type === null ? [byVersion, tried] : [tried, byVersion]),
    ...lists.own.map(({ heading, items }) => list(heading + whole, items)),
    section(`By ${words.opset}`, opsetTable(view.cell, view, lists)),
    section(`Types by ${words.column}`, (view.columns.length > 1 || !byVersion) && typeTable(view.cell, view)),
    list(`Tests${whole}`, lists.tests),
    list(
      words.registrations,
      lists.kernels.sort((a, b) => start(a) - start(b)),
    ),
    ...lists.ofRow.map(({ heading, items }) => list(heading, items)),
  ].filter(Boolean);
}

// The panel that says why a cell is as it is. On a narrow screen it covers the page.

/** Calls `close()` when the reader dismisses the panel. */
function wireDetails(close) {
  byId("close").onclick = byId("details").oncancel = close;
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
  const opset = opsetOf(row, view);
  const where = [
    (row.domain || row.suite) && `of ${row.domain || row.suite}`,
    `on ${backend.text || backend.name}`,
    view.type !== null && `for ${view.type}`,
    view.axes.size && `with ${spellAxes(view)}`,
    opset !== null && `at opset ${opset}`,
  ];
  byId("details-title").replaceChildren(
    linkOrText(row.name, row.url),
    " ",
    element("small", {}, where.filter(Boolean).join(", ")),
  );
  byId("details-body").replaceChildren(verdict(view), ...sections(view));
  if (!byId("details").open) openDetails();
  byId("details-body").scrollTop = 0;
}

function verdict(view) {
  const { row, column } = view.cell;
  const look = lookOf(row, column, view);
  const { versions } = timelineOf(row, column, view.type);
  const fact = (term, text) => element("p", { class: "fact" }, element("b", {}, term), `: ${text}`);
  return element(
    "div",
    { class: "verdict", "data-state": look.state },
    element("p", {}, stateLabel(look.state), look.score && ` ${look.score}`),
    element("p", { id: "why" }, look.sentence),
    versions && fact(`${capitalized(words.opset)}s`, versions),
    look.notes.map(({ text, meaning }) => meaning && fact(text, meaning)),
  );
}

function sections(view) {
  const { row, column } = view.cell;
  const lists = cellLists(row, column);
  const opset = opsetOf(row, view);
  const isPart = opset !== null || view.type !== null || view.axes.size;
  const whole = isPart ? ", of the whole cell" : "";
  const section = (heading, content) =>
    content && element("section", {}, element("h3", {}, heading), content);
  const list = (heading, items) => section(heading, items.length && itemList(items, opset, 6));
  const start = ({ spans }) => spans?.[0]?.[0] ?? 0;
  return [
    ...lists.own.map(({ heading, items }) => list(heading + whole, items)),
    section(`By ${words.opset}`, opsetTable(view.cell, view, lists)),
    section("By element type", typeTable(view.cell, view)),
    list(`Tests${whole}`, lists.tests),
    list(
      words.registrations,
      lists.kernels.sort((a, b) => start(a) - start(b)),
    ),
    ...lists.ofRow.map(({ heading, items }) => list(heading, items)),
  ].filter(Boolean);
}

// The panel that says why a cell is as it is. On a narrow screen it covers the page.

const narrow = matchMedia("(max-width: 52rem)");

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

function showDetails({ cell, opset }) {
  if (!cell) return byId("details").close();
  const { row, column } = cell;
  const look = lookOf(row, column, opset);
  const backend = data.backends[column];
  const where = `on ${backend.text || backend.name}${opset === null ? "" : `, at opset ${opset}`}`;
  const setAside = look.notes.includes(data.testsSetAside);
  const fact = (term, text) => element("p", {}, element("b", {}, term), text && `: ${text}`);
  const verdict = element(
    "div",
    { class: "verdict", "data-state": look.state },
    element("p", {}, stateLabel(look.state), look.score && ` ${look.score}`),
    !setAside && element("p", {}, data.states[look.state]),
    look.versions && fact("Opsets", look.versions),
    look.notes.map((note) => fact(note, data.notes[noteKey(note)])),
  );
  const sections = cellSections(row, column).map(({ heading, items }) => {
    const title = setAside && heading === "Tests" ? "Tests, of any opset" : heading;
    return element("section", {}, element("h3", {}, title), itemList(items, opset));
  });
  byId("details-title").replaceChildren(
    linkOrText(row.name, row.url),
    " ",
    element("small", {}, where),
  );
  byId("details-body").replaceChildren(verdict, ...sections);
  if (!byId("details").open) openDetails();
  byId("details-body").scrollTop = 0;
}

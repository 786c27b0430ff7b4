// The top of the page that `opcov check` writes: whether each model will run on each backend.

function showVerdicts() {
  if (!data.verdicts) return;
  const reason = (line) => element("li", {}, line);
  const where = (state, column) => state !== "bad-input" && [" on ", backendTitle(column)];
  const entry = ({ model, column, state, reasons }) =>
    element(
      "article",
      { class: "verdict", "data-state": state },
      element("h2", {}, stateLabel(state), " ", element("span", {}, model, where(state, column))),
      reasons.length && foldedList("reasons", reasons, reason, narrow.matches ? 0 : 2),
    );
  byId("verdicts").append(...data.verdicts.map(entry));
  byId("verdicts").hidden = false;
  byId("cards").hidden = true;
}

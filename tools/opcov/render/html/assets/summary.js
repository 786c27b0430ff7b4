// A card for each backend: its percentages, and a bar of its cells' states.

function showSummary(view) {
  const summary =
    view.opset === null ? data.summary : opsetDomain(view.domain).summaries[view.opset];
  const [scope, columns] = summary ?? ["No declared op is in this domain, so nothing counts.", []];
  const cards = view.columns.filter((c) => columns[c]).map((c) => card(c, columns[c], view));
  byId("cards").replaceChildren(...cards);
  byId("scope").textContent = scope;
}

/** Says what the percentages leave out. */
function showDoubts() {
  byId("doubts").hidden = !data.doubts.length;
  byId("doubts").lastElementChild.append(...data.doubts.map((line) => element("li", {}, line)));
}

function card(column, [shares, states], { domain, opset }) {
  const where = opset !== null && element("small", {}, `${domain} opset ${opset}`);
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
      title: `${count} ${state}`,
    });
  const tally = ([state, count]) => element("li", {}, stateLabel(state), ` ${count}`);
  return element(
    "article",
    { class: "card" },
    element("h2", {}, backendTitle(column), where),
    element("dl", {}, shares.map(share)),
    element("div", { class: "bar", "aria-hidden": true }, states.map(segment)),
    element("ul", {}, states.map(tally)),
  );
}

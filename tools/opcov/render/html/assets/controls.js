// The search and the filters.

/** Wires the form to `change(part of a view)`, and returns the function that shows a view in it. */
function createControls(change) {
  const states = Object.keys(data.states).filter((s) => data.looks.some((l) => l.state === s));
  const oneDomain = data.rows.every((row) => row.domain === data.rows[0].domain);
  const domains = oneDomain ? [] : data.domains.map(({ name }) => name);
  const showDomain = createSelect("domain", "All", (domain) => change({ domain, opset: null }));
  const showOpset = createSelect("opset", "All", (opset) => change({ opset }));
  const showState = createSelect("state", "Any", (state) => change({ state }));
  const showType = createSelect("type", "Any", (type) => change({ type }));

  const boxes = ALL_COLUMNS.map(() => element("input", { type: "checkbox" }));
  byId("backend-list").append(
    ...boxes.map((box, column) => element("label", { class: "check" }, box, backendTitle(column))),
  );
  byId("backend-list").onchange = () =>
    change({ backends: ALL_COLUMNS.filter((column) => boxes[column].checked) });

  const menu = byId("backends");
  menu.hidden = byId("differ").parentElement.hidden = boxes.length < 2;
  menu.onkeydown = (event) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    menu.open = false;
    menu.firstElementChild.focus();
  };
  for (const type of ["pointerdown", "focusin"]) {
    addEventListener(type, ({ target }) => (menu.open &&= menu.contains(target)));
  }

  byId("controls").onsubmit = (event) => event.preventDefault();
  byId("search").oninput = ({ target }) => change({ search: target.value });
  byId("differ").onchange = ({ target }) => change({ differ: target.checked });
  byId("clear").onclick = () => change(parseView(""));
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey) return;
    if (event.target === byId("search")) return;
    event.preventDefault();
    byId("search").select();
    byId("search").focus();
  });

  return (view, shown) => {
    const all = view.columns.length === boxes.length;
    if (byId("search").value !== view.search) byId("search").value = view.search;
    byId("differ").checked = view.differ;
    boxes.forEach((box, column) => (box.checked = view.backends.includes(column)));
    byId("backends-chosen").textContent = all ? "All" : `${view.columns.length} of ${boxes.length}`;
    showDomain(domains, view.domain);
    showOpset([...(opsetDomain(view.domain)?.opsets ?? [])].reverse(), view.opset);
    showState(states, view.state);
    showType(data.types, view.type);
    byId("count").textContent = `Rows: ${shown.length} of ${data.rows.length}`;
  };
}

/** Wires a select whose first option stands for null, and returns the function that fills it. */
function createSelect(id, anything, choose) {
  const select = byId(id);
  let values = [];
  select.onchange = () => choose(values[select.selectedIndex]);
  return (choices, chosen) => {
    if (JSON.stringify(values) !== JSON.stringify([null, ...choices])) {
      values = [null, ...choices];
      select.replaceChildren(
        ...values.map((v) => new Option(v === "" ? "(none)" : (v ?? anything))),
      );
    }
    select.selectedIndex = Math.max(0, values.indexOf(chosen));
    select.parentElement.hidden = !choices.length;
  };
}

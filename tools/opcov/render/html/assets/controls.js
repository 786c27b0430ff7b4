// The search and the filters.

/** Wires the form to `change(part of a view)`, and returns the function that shows a view in it. */
function createControls(change) {
  const oneDomain = data.rows.every((row) => row.domain === data.rows[0].domain);
  const domains = oneDomain ? [] : data.domains.map(({ name }) => name);
  const types = data.verdicts
    ? data.types.filter((type) => data.rows.some(({ use }) => use.type === type))
    : data.types;
  let shownView;
  // The opset that each domain last had.
  const opsets = new Map();
  const showDomain = createSelect("domain", (domain) =>
    change({ domain, opset: opsets.get(opsetDomain(domain)) ?? null }),
  );
  const showOpset = createSelect("opset", (opset) => change({ opset }));
  const showType = createSelect("type", (type) => change({ type }));
  const showAxes = data.axes.map(([axis, values], index) => {
    const select = element("select", { id: `axis-${index}` });
    byId("status").before(element("label", {}, `${axis} `, select));
    const show = createSelect(select.id, (value) =>
      change({ axes: withAxis(shownView, axis, value) }),
    );
    return (view) => show(values, view.axes.get(axis) ?? null);
  });
  const showBackends = createMenu("backends", ALL_COLUMNS, backendTitle, (backends) =>
    change({ backends }),
  );
  const showStates = createMenu("states", STATES, stateLabel, (states) => change({ states }));

  byId("backends-title").textContent = `${capitalized(words.column)}s`;
  byId("differ").after(` Only where ${words.column}s differ`);
  byId("differ").parentElement.hidden = ALL_COLUMNS.length < 2;
  byId("search").placeholder = "A name, a list or an error message";
  byId("more-filters").onclick = ({ target }) => (target.ariaExpanded = target.ariaExpanded !== "true");
  byId("controls").onsubmit = (event) => event.preventDefault();
  byId("search").oninput = ({ target }) => change({ search: target.value });
  byId("differ").onchange = ({ target }) => change({ differ: target.checked });
  byId("clear").onclick = () => {
    opsets.clear();
    change(parseView(""));
  };
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey) return;
    if (event.target === byId("search")) return;
    event.preventDefault();
    byId("search").select();
    byId("search").focus();
  });

  return (view) => {
    shownView = view;
    opsets.set(view.opsetDomain, view.opset);
    if (byId("search").value !== view.search) byId("search").value = view.search;
    byId("differ").checked = view.differ;
    showBackends(view.backends);
    showStates(view.states);
    showDomain(domains, view.domain);
    showOpset([...(view.opsetDomain?.opsets ?? [])].reverse(), view.opset);
    const whose = view.domain === null && domains.length > 1 && view.opsetDomain?.name;
    byId("opset-title").textContent = whose ? `Opset of ${whose}` : "Opset";
    showType(types, view.type);
    for (const show of showAxes) show(view);
  };
}

/** Wires a select whose first option stands for null, and returns the function that fills it. */
function createSelect(id, choose) {
  const select = byId(id);
  let values = [];
  select.onchange = () => choose(values[select.selectedIndex]);
  return (choices, chosen) => {
    if (JSON.stringify(values) !== JSON.stringify([null, ...choices])) {
      values = [null, ...choices];
      select.replaceChildren();
      for (const value of values) select.add(new Option(value === "" ? "(none)" : (value ?? "All")));
    }
    select.selectedIndex = Math.max(0, values.indexOf(chosen));
    select.parentElement.hidden = !choices.length;
  };
}

/** Wires a menu of check boxes, and returns the function that ticks the chosen ones. */
function createMenu(id, values, titleOf, choose) {
  const menu = byId(id);
  const boxes = values.map(() => element("input", { type: "checkbox" }));
  menu.lastElementChild.append(
    ...boxes.map((box, index) => element("label", { class: "check" }, box, titleOf(values[index]))),
  );
  menu.onchange = () => choose(values.filter((_, index) => boxes[index].checked));
  menu.onkeydown = (event) => {
    if (event.key !== "Escape" || !menu.open) return;
    event.stopPropagation();
    menu.open = false;
    menu.firstElementChild.focus();
  };
  for (const type of ["pointerdown", "focusin"]) {
    addEventListener(type, ({ target }) => (menu.open &&= menu.contains(target)));
  }
  return (chosen) => {
    boxes.forEach((box, index) => (box.checked = chosen.includes(values[index])));
    menu.hidden = values.length < 2 && !chosen.length;
    menu.querySelector(".chosen").textContent =
      chosen.length === 1
        ? titleOf(chosen[0]).lastChild.textContent
        : chosen.length
          ? `${chosen.length} of ${values.length}`
          : "All";
  };
}

// A card for each backend: its shares, and the states of its cells, both of the rows shown.

function showSummary(view, rows) {
  const counted = rows.filter((row) => row.counted);
  const others = rows.filter((row) => !row.counted);
  const cards = view.columns.map((column) => card(column, view, counted));
  redraw(byId("cards"), cards);
  const of = [
    view.type !== null && `for ${view.type}`,
    view.opset !== null && `at ${words.opset} ${view.opset}`,
    view.axes.size && `with ${spellAxes(view)}`,
  ];
  byId("count").textContent =
    [`Rows: ${rows.length} of ${data.rows.length}`, ...of].filter(Boolean).join(" ") +
    (others.length && !data.verdicts ? ` (${others.length} not counted).` : ".");
  showCaseShares(view);
}

/** Says what the shares are over, and what they leave out. */
function showDoubts() {
  byId("doubts-title").textContent = data.doubts.length
    ? `What the figures leave out (${data.doubts.length})`
    : "About the figures";
  byId("scope").textContent = data.scope;
  byId("doubts-list").append(...data.doubts.map((line) => element("li", {}, prose(line))));
  // A phone's first screen has room for the rows or for the introduction.
  if (narrow.matches) byId("scope").before(byId("introduction"));
}

/** Names what the URL asked for and did not get. */
function showIgnored({ ignored }) {
  byId("ignored").hidden = !ignored.length;
  byId("ignored").textContent =
    `Left out of the link, as this page has none: ${ignored.join(", ")}.`;
}

/** Returns how many of a column's cells have each look. */
function countLooks(column, view, rows) {
  const counts = new Map();
  for (const row of rows) {
    const look = lookOf(row, column, view);
    counts.set(look, (counts.get(look) ?? 0) + 1);
  }
  return [...counts];
}

function countWhere(looks, holds) {
  return looks.reduce((sum, [look, count]) => (holds(look) ? sum + count : sum), 0);
}

function countStates(looks) {
  const counts = STATES.map((state) => [state, countWhere(looks, (look) => look.state === state)]);
  return counts.filter(([, count]) => count);
}

/** Returns the part and the whole of a share, or else why it has none. */
function countShare({ name, source, position, absent }, column, view, rows, looks) {
  if (absent[column]) return absent[column];
  if (source === "combinations") {
    return view.axes.size ? "not by axis" : countVerified(column, view, rows);
  }
  const counted = looks.filter(([{ state }]) => !UNCOUNTED_STATES.includes(state));
  const part = countWhere(counted, (look) =>
    source === "state" ? look.state === name : look.shares[position],
  );
  const unsaid = source === "kernels" && countWhere(counted, (look) => look.kernel === "untyped");
  // A few kernels with no types do not hide the figure. Many would make it a false one.
  return unsaid > part ? "types not stated" : [part, countWhere(counted, () => true)];
}

function countVerified(column, view, rows) {
  let [part, whole] = [0, 0];
  for (const row of rows) {
    const opset = opsetOf(row, view);
    for (const [first, last, number] of row.verified?.[column] ?? []) {
      if (opset !== null && !(first <= opset && opset <= last)) continue;
      const [verified, combinations] = data.verified[number].get(view.type ?? "") ?? [0, 0];
      part += verified;
      whole += combinations;
    }
  }
  return [part, whole];
}

/** As `percent` in model/shares.py: only none is 0%, and only all is 100%. */
function percent(part, whole) {
  const tenths = Math.floor((2000 * part + whole) / (2 * whole));
  const shown = 0 < part && part < whole ? Math.min(Math.max(tenths, 1), 999) : tenths;
  return `${(shown / 10).toFixed(1)}%`;
}

function shareEntry({ name, meaning }, counts) {
  const [part, whole] = Array.isArray(counts) ? counts : [];
  const absent = whole === 0 ? "nothing to count" : counts;
  return element(
    "div",
    whole ? { title: meaning } : { class: "no-share" },
    element("dt", {}, name),
    element(
      "dd",
      {},
      element("b", {}, whole ? percent(part, whole) : absent),
      whole && [" ", element("span", {}, `${part} of ${whole}`)],
    ),
  );
}

function card(column, view, counted) {
  const looks = countLooks(column, view, counted);
  const states = countStates(looks);
  const segment = ([state, count]) =>
    element("span", {
      "data-state": state,
      style: `flex-grow: ${count}`,
      title: `${count} ${words.states[state].label}`,
    });
  const tally = ([state, count]) => element("li", {}, stateLabel(state), ` ${count}`);
  const share = (each) => shareEntry(each, countShare(each, column, view, counted, looks));
  return element(
    "article",
    { class: "card" },
    element("h2", {}, backendTitle(column)),
    element("dl", {}, data.shares.map(share)),
    element(
      "div",
      { class: "bar", "aria-hidden": true },
      states.filter(([state]) => state !== "inapplicable").map(segment),
    ),
    element("ul", { class: "counted" }, states.map(tally)),
  );
}

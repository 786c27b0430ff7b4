// Builds the elements that several parts of the page share. Strings always become text.

const MARKS = {
  passing: "✓",
  flaky: "↻",
  partial: "◐",
  failing: "✕",
  registered: "◆",
  recorded: "■",
  missing: "⊘",
  unknown: "?",
  waived: "–",
  claimed: "◈",
  runs: "▷",
  inapplicable: "·",
  "will-run": "✓",
  "cannot-tell": "?",
  "will-not-run": "✕",
  "bad-input": "✕",
};

const narrow = matchMedia("(max-width: 52rem)");

/** Makes an element. Children can be nested in arrays, and empty ones are left out. */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child) made.append(child);
  return made;
}

/** As `replaceChildren`, but keeps what is alike, which the browser then need not lay out again. */
function redraw(parent, children) {
  const before = [...parent.childNodes];
  for (const extra of before.splice(children.length)) extra.remove();
  children.forEach((child, index) => {
    const own = before[index];
    if (!own) parent.append(child);
    else if (own.isEqualNode(child)) return;
    else if (own.cloneNode().isEqualNode(child.cloneNode())) redraw(own, [...child.childNodes]);
    else own.replaceWith(child);
  });
}

function capitalized(word) {
  return word[0].toUpperCase() + word.slice(1);
}

function linkOrText(text, url, attributes = {}) {
  return url ? element("a", { href: url, ...attributes }, text) : text;
}

/** Lets a long name wrap between its words. */
function breakable(name) {
  const parts = name.split(/(?<=[a-z][_./:]*)(?=[A-Z])|(?<=[_./:|])(?=\w)/);
  return parts.map((part, index) => [index && element("wbr", {}), part]);
}

function symbolAndLabel({ state, symbol, label }) {
  const mark = element("span", { class: "mark", "aria-hidden": true }, symbol);
  return element("span", { class: "state", "data-state": state }, mark, label);
}

function stateLabel(state) {
  return symbolAndLabel({ state, symbol: MARKS[state], label: words.states[state].label });
}

/** One of the marks of a version and a type, such as `verified`. */
function markLabel(name) {
  return symbolAndLabel(words.marks[name]);
}

/** Sets what one of opcov's own sentences has in backticks as code. */
function prose(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

/** The one place where a string becomes markup: a backend's title is the report's own. */
function backendTitle(column) {
  return Object.assign(element("span", {}), { innerHTML: data.backends[column].markup });
}

function holdsAt({ spans }, opset) {
  return opset === null || !spans || spans.some(([start, end]) => start <= opset && opset <= end);
}

/** Lists a section's items. At an opset, those that do not hold for it come last and say so. */
function itemList(items, opset = null, most = 200) {
  const holds = (item) => holdsAt(item, opset);
  const entry = (item) =>
    element(
      "li",
      holds(item) ? {} : { class: "elsewhere" },
      item.text && element("b", {}, item.text, !holds(item) && ` (not at opset ${opset})`),
      item.types && element("p", {}, item.types),
      item.remarks.map((remark) => element("p", {}, remark)),
      item.remedy && element("p", {}, prose(item.remedy)),
      item.names.length && foldedList("names", item.names, nameEntry, 5),
      item.places.map(([text, url]) => element("p", { class: "place" }, linkOrText(text, url))),
    );
  const nameEntry = ([name, url, remark]) =>
    element("li", {}, linkOrText(name, url), remark && [" ", element("small", {}, remark)]);
  const ordered = [...items.filter(holds), ...items.filter((item) => !holds(item))];
  return foldedList("items", ordered, entry, most);
}

/** Makes a list of some values. Past the first few, the rest wait for a click. */
function foldedList(kind, values, entry, most) {
  const shown = values.length > most + 1 ? most : values.length;
  const list = element("ul", { class: kind }, values.slice(0, shown).map(entry));
  if (shown === values.length) return list;
  const summary = element("summary", {}, `${values.length - shown} more`);
  const rest = element("details", { class: "more" }, summary);
  const fill = () => rest.append(element("ul", { class: kind }, values.slice(shown).map(entry)));
  summary.addEventListener("click", fill, { once: true });
  return [list, rest];
}

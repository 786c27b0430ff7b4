// Reads the data that page.py embeds.

const byId = (id) => document.getElementById(id);

const data = JSON.parse(byId("matrix-data").textContent);
const words = data.words;
data.rows.forEach((row, index) => (row.index = index));
// The declared ops come first.
if (!data.verdicts) data.rows.sort((a, b) => a.kind - b.kind);
data.notes = data.notes.map((notes) =>
  notes.map(([text, topic, ofCases]) => ({ text, topic, meaning: words.notes[topic], ofCases })),
);
data.looks = data.looks.map(([standing, sentence, passed, failed, notes]) => ({
  ...data.standings[standing],
  sentence: data.sentences[sentence],
  passed,
  failed,
  score: scoreOf(passed, failed),
  notes: data.notes[notes],
}));
data.timelines = data.timelines.map(([overall, versions, steps]) => ({ overall, versions, steps }));
data.typings = data.typings.map(
  (groups) => new Map(groups.flatMap((types, group) => types.map((type) => [type, group]))),
);
data.verified = data.verified.map(
  (tally) => new Map(tally.map(([type, ...counts]) => [type, counts])),
);

for (const backend of data.backends) backend.computes = new Map(backend.computes);
for (const { use } of data.rows.filter(({ use }) => use)) {
  use.looks = use.verdicts.map(([state, sentence, text]) => ({
    ...ownLook(state, sentence, "unknown", state === "cannot-tell" ? "" : state),
    notes: text ? [{ text }] : [],
  }));
}

const INAPPLICABLE = ownLook(
  "inapplicable",
  "The op's schema does not allow this type for its data, so no backend needs it.",
  "inapplicable",
  "",
);

/** Makes a look that rests on no kernel and no case. */
function ownLook(state, sentence, mark, support) {
  const none = { passed: 0, failed: 0, score: "", registered: false, shares: [], notes: [] };
  return { ...none, state, sentence, support, kernel: mark, marks: [mark] };
}

// A cell in one of these states is in no share.
const UNCOUNTED_STATES = ["waived", "inapplicable"];

function scoreOf(passed, failed) {
  return passed + failed ? `${passed} of ${passed + failed}` : "";
}

/** The states that some view of the report shows, best first. */
function findStates() {
  if (data.verdicts) return ["will-run", "cannot-tell", "will-not-run"];
  const numbers = data.profiles.flatMap(([forAll, byGroup]) =>
    data.types.length ? [forAll, ...byGroup] : forAll,
  );
  const looks = [...new Set(numbers)].flatMap((number) => {
    const { overall, steps } = data.timelines[number];
    return [overall, ...steps.map(([, look]) => look)].map((look) => data.looks[look]);
  });
  const shown = new Set([...looks.map((look) => look.state), ...statesUnderAxes(looks)]);
  if (data.backends.some(({ computes }) => computes.size)) shown.add("runs").add("unknown");
  const changesTypes = ({ types }) => new Set(types.map(([, typing]) => typing)).size > 1;
  if (data.rows.some(changesTypes)) shown.add("inapplicable");
  return Object.keys(words.states).filter((state) => shown.has(state));
}

const STATES = findStates();

/** A cell's looks for one element type or, given null, for all. */
function timelineOf(row, column, type) {
  const [forAll, byGroup] = data.profiles[row.profiles[column]];
  if (type === null) return data.timelines[forAll];
  // The last group is of the types that are in no other.
  return data.timelines[byGroup.at(data.typings[row.typings[column]].get(type) ?? -1)];
}

/** The opset of a model's row, or else the one that a view has picked for the row's domain. */
function opsetOf(row, view) {
  if (row.use) return row.use.opset;
  return row.domain === view.opsetDomain?.name ? view.opset : null;
}

function typeOf(row, view) {
  return row.use ? row.use.type : view.type;
}

/** How a cell looks in the matrix. A model's row shows the verdict on its nodes. */
function lookOf(row, column, view) {
  if (row.use) return row.use.looks[column];
  return lookAt(row, column, view.type, opsetOf(row, view), view);
}

/** How a cell looks for a type and at an opset, either of which can be null, with a view's axes. */
function lookAt(row, column, type, opset, view) {
  const { overall, steps } = timelineOf(row, column, type);
  const step = opset === null ? null : steps.findLast(([start]) => start <= opset);
  const look = data.looks[step ? step[1] : overall];
  if (type !== null && !look.score) {
    if (forbids(row, type, opset) && !(opset === null && look.registered)) return INAPPLICABLE;
    const mayCast = row.isFed && look.state === "missing" && !look.marks.includes("refused");
    const wider = mayCast && data.backends[column].computes.get(type);
    const cast = wider && lookAt(row, column, wider, opset, view);
    if (cast && cast.shares[0]) {
      if (cast.failed) {
        const why = `The runtime computes this type in ${wider}, for which some cases fail.`;
        return ownLook("unknown", why, "unknown", "");
      }
      const why = `No kernel takes this type, but the runtime computes it in ${wider}, between casts.`;
      return ownLook("runs", why, "cast", "full");
    }
  }
  if (!view.axes.size) return look;
  return narrowToAxes(look, data.looks[overall], row, column, { ...view, type });
}

/** Tells whether the schema at an opset or, given null, every schema rules out a type as data. */
function forbids(row, type, opset) {
  const begun = row.types.filter(([since]) => opset === null || since <= opset);
  const typings = (opset === null ? begun : begun.slice(-1)).map(([, at]) => data.typings[at]);
  return typings.length > 0 && typings.every((allowed) => allowed.size && !allowed.has(type));
}

/** Tells whether a row's schemas allow an element type as data, or one of these cells knows of it. */
function takesType(row, columns, type) {
  const isIn = (typing) => data.typings[typing].has(type);
  return row.types.some(([, at]) => isIn(at)) || columns.some((column) => isIn(row.typings[column]));
}

const listLines = byId("list-data").textContent.split("\n");
const tables = JSON.parse(listLines[0]);

function unpackItem([text, remarks, names, places, spans, types, remedy]) {
  const spell = (numbers) => numbers.map((number) => tables.texts[number]);
  return {
    text: tables.texts[text],
    remarks: spell(remarks),
    names: names.map(spell),
    places: places.map(spell),
    spans,
    types: tables.texts[types],
    remedy: tables.texts[remedy],
  };
}

function unpackSection([heading, ...items]) {
  return { heading: tables.texts[heading], items: items.map(unpackItem) };
}

/** Gives items that cells share their own place, and label if they have one. */
function unpackShared(numbers, width) {
  return Array.from({ length: numbers.length / width }, (_, index) => {
    const [number, file, line, label] = numbers.slice(index * width, (index + 1) * width);
    const item = unpackItem(tables.items[number]);
    const [name, url, generated] = tables.files[file];
    const place = `${name}${line ? `:${line}` : ""}${generated ? " (generated)" : ""}`;
    if (label && label !== name) item.remarks.push(label);
    if (name) item.places.push([place, url && line ? `${url}#L${line}` : url]);
    return item;
  });
}

function unpackGroup([mark, opsets, slots, axes, reason, command]) {
  const spell = (numbers) => numbers.map((number) => tables.texts[number]);
  const unpackSlot = (number) => {
    const [constraint, isData, types] = tables.slots[number];
    return { constraint, isData, types };
  };
  return {
    mark: tables.texts[mark],
    opsets,
    slots: slots.map(unpackSlot),
    axes: spell(axes),
    reason: tables.texts[reason],
    command: command && spell(command),
  };
}

function reportSections() {
  return JSON.parse(listLines[1]).map(unpackSection);
}

function cellLists(row, column) {
  const lists = (row.lists ??= JSON.parse(listLines[row.index + 2]));
  return {
    own: (lists.cells[column] ?? []).map(unpackSection),
    kernels: unpackShared(lists.kernels[column], 3),
    tests: unpackShared(lists.tests[column], 4),
    combinations: (lists.combinations?.[column] ?? []).map(unpackGroup),
    nodes: lists.nodes?.[column] ?? [],
    schemas: lists.schemas,
    ofRow: lists.row.map(unpackSection),
  };
}

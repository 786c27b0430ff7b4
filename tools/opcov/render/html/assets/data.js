// Reads the data that page.py embeds.

const byId = (id) => document.getElementById(id);

const data = JSON.parse(byId("matrix-data").textContent);
const words = data.words;
data.rows.forEach((row, index) => (row.index = index));
// The declared ops come first.
data.rows.sort((a, b) => a.kind - b.kind);
data.notes = data.notes.map((notes) =>
  notes.map(([text, topic, ofCases]) => ({ text, topic, meaning: words.notes[topic], ofCases })),
);
data.looks = data.looks.map(
  ([state, sentence, passed, failed, registered, notes, support, outcomes]) => ({
    state,
    sentence: data.sentences[sentence],
    passed,
    failed,
    score: scoreOf(passed, failed),
    registered,
    notes: data.notes[notes],
    support,
    outcomes: data.outcomes[outcomes],
  }),
);

function scoreOf(passed, failed) {
  return passed + failed ? `${passed} of ${passed + failed}` : "";
}

/** The states that some view of the report shows, best first. */
function findStates() {
  const numbers = data.profiles.flatMap(([forAll, byGroup]) =>
    data.types.length ? [forAll, ...byGroup] : forAll,
  );
  const looks = [...new Set(numbers)].flatMap((number) => {
    const [overall, , steps] = data.timelines[number];
    return [overall, ...steps.map(([, look]) => look)].map((look) => data.looks[look]);
  });
  const shown = new Set([...looks.map((look) => look.state), ...statesUnderAxes(looks)]);
  return Object.keys(words.states).filter((state) => shown.has(state));
}

const STATES = findStates();

/** A cell's looks for one element type or, given null, for all. */
function timelineOf(row, column, type) {
  const [forAll, byGroup] = data.profiles[row.profiles[column]];
  const groupOf = () => data.typings[row.typings[column]].findIndex((g) => g.includes(type));
  // The last group is of the types that are in no other.
  const [overall, versions, steps] = data.timelines[type === null ? forAll : byGroup.at(groupOf())];
  return { overall, versions, steps };
}

/** The opset that a view has picked, if it is one of the row's domain. */
function opsetOf(row, view) {
  return row.domain === view.opsetDomain?.name ? view.opset : null;
}

/** How a cell looks at the opset, and for the type and the axes, of a view. */
function lookOf(row, column, view) {
  const { overall, steps } = timelineOf(row, column, view.type);
  const opset = opsetOf(row, view);
  const step = opset === null ? null : steps.findLast(([start]) => start <= opset);
  const look = data.looks[step ? step[1] : overall];
  return narrowToAxes(look, data.looks[overall], row, column, view);
}

/** Tells whether a row's schemas allow an element type, or one of these cells knows of it. */
function hasType(row, columns, type) {
  const isIn = (typing) => data.typings[typing].some((group) => group.includes(type));
  return isIn(row.types) || columns.some((column) => isIn(row.typings[column]));
}

const listLines = byId("list-data").textContent.split("\n");
const tables = JSON.parse(listLines[0]);

function unpackItem([text, remarks, names, places, spans, types]) {
  const spell = (numbers) => numbers.map((number) => tables.texts[number]);
  return {
    text: tables.texts[text],
    remarks: spell(remarks),
    names: names.map(spell),
    places: places.map(spell),
    spans,
    types: tables.texts[types],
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

function reportSections() {
  return JSON.parse(listLines[1]).map(unpackSection);
}

function cellLists(row, column) {
  const lists = JSON.parse(listLines[row.index + 2]);
  return {
    own: (lists.cells[column] ?? []).map(unpackSection),
    kernels: unpackShared(lists.kernels[column], 3),
    tests: unpackShared(lists.tests[column], 4),
    schemas: lists.schemas,
    ofRow: lists.row.map(unpackSection),
  };
}

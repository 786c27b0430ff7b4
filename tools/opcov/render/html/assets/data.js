// Reads the data that embedded.py embeds.

const byId = (id) => document.getElementById(id);

const data = JSON.parse(byId("matrix-data").textContent);
data.rows.forEach((row, index) => (row.index = index));
// The declared ops come first.
data.rows.sort((a, b) => a.kind - b.kind);
data.looks.forEach((look) => (look.types = data.typeSets[look.types]));

/** How a cell looks at an opset or, given null, in the report as a whole. */
function lookOf(row, column, opset) {
  const [overall, steps] = data.timelines[row.cells[column]];
  return data.looks[opset === null ? overall : steps.findLast(([start]) => start <= opset)[1]];
}

const listLines = byId("list-data").textContent.split("\n");
const texts = JSON.parse(listLines[0]);

function unpackText(code) {
  return Array.isArray(code) ? texts[code[0]] + code[1] : texts[code];
}

function unpackSection([heading, ...items]) {
  return {
    heading: unpackText(heading),
    items: items.map(([text, places, remarks, names, spans]) => ({
      text: unpackText(text),
      places: places.map((place) => place.map(unpackText)),
      remarks: remarks.map(unpackText),
      names: names.map(unpackText),
      spans,
    })),
  };
}

function reportSections() {
  return JSON.parse(listLines[1]).map(unpackSection);
}

function cellSections(row, column) {
  const [ofRow, ...ofCells] = JSON.parse(listLines[row.index + 2]);
  return [...ofCells[column], ...ofRow].map(unpackSection);
}

// What follows the matrix and is the same in every view: the report's own lists, and the legend.

function showAppendix() {
  for (const { heading, items } of reportSections()) {
    const summary = element("summary", {}, heading);
    const folded = element("details", {}, summary);
    const fill = () => folded.append(element("div", {}, itemList(items)));
    summary.addEventListener("click", fill, { once: true });
    byId("appendix").append(folded);
    if (heading !== data.notJoined) continue;
    byId("not-joined").hidden = false;
    byId("not-joined").onclick = () => {
      if (!folded.open) summary.click();
      summary.focus();
      folded.scrollIntoView();
    };
  }
}

function showLegend() {
  // Notes such as "skipped 3" and "skipped 5" have one meaning, which goes by their topic.
  const notes = new Map();
  for (const { text, topic, meaning } of data.notes.flat().filter((note) => note.meaning)) {
    notes.set(meaning, (notes.get(meaning) ?? text) === text ? text : topic);
  }
  const entries = [
    ...STATES.map((state) => [stateLabel(state), words.states[state].meaning]),
    ...data.shares.map(({ name, meaning }) => [`${capitalized(name)} %`, meaning]),
    data.rows.some((row) => row.findings.length) && [
      "⚑ finding",
      "Something about it is probably a mistake. Its details say what.",
    ],
    data.looks.some((look) => look.score) && ["11 of 12", words.score],
    !data.verdicts && data.timelines.some(({ versions }) => versions) && [
      "4-6, 8+",
      `The ${words.opset}s that its kernels cover, if they name any.`,
    ],
    ...[...notes].map(([meaning, note]) => [note, meaning]),
  ];
  for (const [term, meaning] of entries.filter(Boolean)) {
    byId("legend").append(element("div", {}, element("dt", {}, term), element("dd", {}, meaning)));
  }
}

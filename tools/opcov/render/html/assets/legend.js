// What follows the matrix and is the same in every view: the report's own lists, and the legend.

/** A note such as "if X" has the meaning of its first word. */
function noteKey(note) {
  return Object.hasOwn(data.notes, note) ? note : note.split(" ")[0];
}

function showAppendix() {
  for (const { heading, items } of reportSections()) {
    const folded = element("details", {}, element("summary", {}, heading));
    folded.addEventListener("click", () => folded.append(itemList(items)), { once: true });
    byId("appendix").append(folded);
  }
}

function showLegend() {
  const used = (test) => data.looks.some(test);
  const entries = [
    ...Object.entries(data.states).map(
      ([state, meaning]) => used((look) => look.state === state) && [stateLabel(state), meaning],
    ),
    used((l) => l.score) && [
      "11 of 12",
      "How many of its cases, or else of its test targets, pass.",
    ],
    used((l) => l.versions) && ["4-6, 8+", "The opsets that its kernels cover, if they name any."],
    ...Object.entries(data.notes).filter(([key]) =>
      used((look) => look.notes.some((note) => noteKey(note) === key)),
    ),
  ];
  for (const [term, meaning] of entries.filter(Boolean)) {
    byId("legend").append(element("div", {}, element("dt", {}, term), element("dd", {}, meaning)));
  }
}

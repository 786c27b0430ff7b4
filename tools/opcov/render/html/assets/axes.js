// The axes of cases, such as layout or memory: a cell under their filters, and the shares by axis.

data.variants = data.variants.map(([pairs, types]) => ({ axes: new Map(pairs), types }));

/** Spells the values that a view has chosen, as in "layout=row and memory=l1". */
function spellAxes(view) {
  return [...view.axes].map(([axis, value]) => `${axis}=${value}`).join(" and ");
}

/** Returns a view's axes with one of them set to a value or, given null, to all. */
function withAxis(view, axis, value) {
  const pairs = data.axes.map(([name]) => [name, name === axis ? value : view.axes.get(name)]);
  return new Map(pairs.filter(([, chosen]) => chosen !== null && chosen !== undefined));
}

/** Adds up a cell's cases that have the view's element type, and its value on each chosen axis. */
function countCases(row, column, view) {
  const sum = { passed: 0, failed: 0, flaky: 0 };
  const chosen = [...view.axes];
  for (const [number, passed, failed, flaky] of row.variants[column] ?? []) {
    const { axes, types } = data.variants[number];
    if (view.type !== null && !types.includes(view.type)) continue;
    if (!chosen.every(([axis, value]) => axes.get(axis) === value)) continue;
    sum.passed += passed;
    sum.failed += failed;
    sum.flaky += flaky;
  }
  return sum;
}

function endingOf({ passed, failed, flaky }) {
  if (failed) return passed ? "mixed" : "failed";
  if (passed) return flaky ? "flaky" : "passed";
  return "none";
}

/**
 * Narrows a look to the cases with the view's axes.
 * `look` is the cell at one opset, or the same as `overall`, which is the cell at all of them.
 */
function narrowToAxes(look, overall, row, column, view) {
  const none = { passed: 0, failed: 0, flaky: 0 };
  const counted = look.score ? countCases(row, column, view) : none;
  // The report counts cases by opset and by axis, but not by both at once.
  const untold = endingOf(counted) !== "none" && look.score !== overall.score;
  const counts = untold ? none : counted;
  const [state, support] =
    untold && look.state !== "waived" ? ["unknown", ""] : look.outcomes[endingOf(counts)];
  const type = view.type === null ? "" : ` for ${view.type}`;
  const cases = `its cases${type} with ${spellAxes(view)}`;
  let sentence = sayCounts(counts, cases, data.backends[column].claims);
  if (look !== overall && !counts.passed && !counts.failed) {
    sentence = `The report does not say that any of ${cases} is of this ${words.opset}.`;
  }
  if (state === "missing") sentence = `It has no kernel here. ${sentence}`;
  const marks = look.marks.filter((mark) => counts[words.marks[mark].counts]);
  return {
    ...look,
    ...counts,
    state,
    support,
    score: scoreOf(counts.passed, counts.failed),
    marks: marks.length ? marks : [look.kernel],
    sentence: state === "waived" ? look.sentence : sentence,
    notes: look.notes.filter(({ ofCases }) => !ofCases),
  };
}

function sayCounts({ passed, failed, flaky }, cases, claims) {
  if (!passed && !failed) return `There is no result among ${cases}.`;
  if (claims) return `Of ${cases}, the backend claims ${passed} and refuses ${failed}.`;
  const retried = flaky ? ` (${flaky} only on a retry)` : "";
  return `Of ${cases}, ${passed} passed${retried} and ${failed} failed.`;
}

/** The states that some cell may be in under the filters of axes, given the states of its looks. */
function statesUnderAxes(looks) {
  if (!data.axes.length) return [];
  const counts = data.rows.flatMap((row) => Object.values(row.variants).flat());
  const endings = ["none", "passed", "mixed", "failed"];
  if (counts.some(([, , , flaky]) => flaky)) endings.push("flaky");
  return ["unknown", ...looks.flatMap((look) => endings.map((each) => look.outcomes[each][0]))];
}

/** Shows a table for each axis. A value in it leads to the matrix for that value. */
function showCaseShares(view) {
  byId("case-shares").hidden = !data.caseShares;
  if (!data.caseShares) return;
  const [overall, breakdowns] = data.caseShares;
  const share = ([, value, part, whole]) =>
    element(
      "td",
      {},
      part === null ? value : [element("b", {}, value), ` ${part} of ${whole}`],
    );
  const line = (name, shares) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, name),
      view.columns.map((column) => share(shares[column])),
    );
  const link = (axis, value) => {
    const part = axis === null ? { type: value } : { axes: withAxis(view, axis, value) };
    return linkOrText(value, viewFragment({ ...view, ...part, cell: null }));
  };
  const block = (heading, lines, leftOut) =>
    element(
      "div",
      {},
      table(null, [heading, ...view.columns.map(backendTitle)], lines),
      leftOut && element("p", {}, leftOut),
    );
  byId("case-shares").firstElementChild.textContent = words.caseShares;
  byId("case-shares").lastElementChild.replaceChildren(
    block("Cases", line("All", overall)),
    ...breakdowns.map(([axis, lines, leftOut]) =>
      block(
        axis ?? "Element type",
        lines.map(([value, shares]) => line(link(axis, value), shares)),
        leftOut,
      ),
    ),
  );
}

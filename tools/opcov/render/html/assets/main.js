// Keeps the page, the view and the URL in step.

const grid = new Grid((cell) => {
  change({ cell });
  byId("details-title").focus();
});
const showControls = createControls(change);
let view, rows, shownFilters, wasTyping;

/** Each change is a step for the Back button, but for the letters of one search. */
function change(part) {
  const before = viewFragment(view);
  const isTyping = Object.keys(part).join() === "search";
  show(viewFragment({ ...view, ...part }));
  const goesOn = viewFragment(view) === before || (isTyping && wasTyping);
  history[goesOn ? "replaceState" : "pushState"](null, "", viewFragment(view));
  wasTyping = isTyping;
}

function show(fragment) {
  view = parseView(fragment);
  const filters = viewFragment({ ...view, cell: null });
  const refiltered = filters !== shownFilters;
  shownFilters = filters;
  if (refiltered) rows = shownRows(view);
  if (!isAmong(view, rows)) view.cell = null;
  showIgnored(view);
  showControls(view, rows);
  if (refiltered) {
    showSummary(view, rows);
    grid.show(view, rows);
  }
  showDetails(view);
  grid.select(view);
}

function isAmong({ cell, columns }, shown) {
  return cell !== null && shown.includes(cell.row) && columns.includes(cell.column);
}

/** Shows what the URL says, and brings its cell onto the screen. */
function follow() {
  const wanted = parseView(location.hash);
  wasTyping = false;
  show(location.hash);
  if (wanted.cell && !view.cell) {
    showIgnored({ ignored: [...wanted.ignored, `“${wanted.cell.row.name}” among these rows`] });
  }
  if (!view.cell) return;
  byId("explorer").scrollIntoView({ block: "end" });
  byId("details-title").focus({ preventScroll: true });
}

wireDetails(() => {
  const { cell } = view;
  change({ cell: null });
  if (cell) grid.focus(cell);
});
addEventListener("hashchange", follow);
// Where the page was scrolled to says nothing of where its cell is now.
history.scrollRestoration = "manual";
showDoubts();
byId("case-shares").open = !narrow.matches;
showAppendix();
showLegend();
follow();

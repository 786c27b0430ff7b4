// Keeps the page, the view and the URL in step.

const grid = new Grid((cell) => {
  change({ cell });
  byId("details-body").focus();
});
const showControls = createControls(change);
const typing = new Typing();
let view, rows, shownFilters;

/** Each change is a step for the Back button, but for the letters of one search. */
function change(part) {
  const before = viewFragment(view);
  const isTyping = Object.keys(part).join() === "search";
  if (!isTyping) typing.end();
  const searchGoesOn = isTyping && typing.goesOn(view.search, part.search);
  show(viewFragment({ ...view, ...part }));
  const goesOn = searchGoesOn || viewFragment(view) === before;
  history[goesOn ? "replaceState" : "pushState"](null, "", viewFragment(view));
}

function show(fragment) {
  view = parseView(fragment);
  const filters = viewFragment({ ...view, cell: null });
  if (filters !== shownFilters) {
    const found = filterRows(view);
    [rows, shownFilters] = [found.rows, filters];
    Object.assign(byId("found"), { textContent: found.remark, hidden: !found.remark });
    if (!isAmong(view, rows)) view.cell = null;
    showSummary(view, rows);
    grid.show(view, rows);
  }
  if (!isAmong(view, rows)) view.cell = null;
  showIgnored(view);
  showControls(view);
  showDetails(view);
  grid.select(view);
}

function isAmong({ cell, columns }, shown) {
  return cell !== null && shown.includes(cell.row) && columns.includes(cell.column);
}

/** Shows what the URL says, and brings its rows or its cell onto the screen. */
function follow() {
  const wanted = parseView(location.hash);
  typing.end();
  show(location.hash);
  if (wanted.cell && !view.cell) {
    showIgnored({ ignored: [...wanted.ignored, `“${wanted.cell.row.name}” among these rows`] });
  }
  byId(view.cell ? "panes" : "explorer").scrollIntoView({ block: "nearest" });
  if (view.cell) byId("details-body").focus({ preventScroll: true });
}

wireDetails(() => {
  const { cell } = view;
  change({ cell: null });
  if (cell) grid.focus(cell);
});
addEventListener("hashchange", follow);
byId("search").onchange = () => typing.end();
// Where the page was scrolled to says nothing of where its cell is now.
history.scrollRestoration = "manual";
showDoubts();
showVerdicts();
showAppendix();
showLegend();
follow();

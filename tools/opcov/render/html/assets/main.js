// Keeps the page, the view and the URL in step.

const grid = new Grid((cell) => {
  change({ cell });
  byId("details-title").focus();
});
const showControls = createControls(change);
let view, rows, shownFilters;

function change(part) {
  show(viewFragment({ ...view, ...part }));
  history.replaceState(null, "", viewFragment(view));
}

function show(fragment) {
  view = parseView(fragment);
  const filters = viewFragment({ ...view, cell: null });
  const refiltered = filters !== shownFilters;
  shownFilters = filters;
  if (refiltered) rows = shownRows(view);
  if (!(rows.includes(view.cell?.row) && view.columns.includes(view.cell.column))) view.cell = null;
  showControls(view, rows);
  if (refiltered) {
    showSummary(view);
    grid.show(view, rows);
  }
  showDetails(view);
  grid.select(view);
}

wireDetails(() => {
  change({ cell: null });
  grid.focus();
});
addEventListener("hashchange", () => show(location.hash));
showDoubts();
showAppendix();
showLegend();
show(location.hash);

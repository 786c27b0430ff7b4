// The matrix. A large one holds only the rows in view, and the row that has the keyboard's cursor.
// Their cells get their text as they come into view.

const CELLS_HELD_WHOLE = 1500;
const SPARE_ROWS = 1;

class Grid {
  #view;
  #rows = [];
  #held = new Map();
  #heights;
  // Column 0 holds the rows' names.
  #cursor = { row: 0, column: 1 };

  /** Calls `open({row, column})` when the reader picks a cell. */
  constructor(open) {
    byId("explorer").style.setProperty("--all-rows", data.rows.length);
    byId("scroller").onscroll = () => this.#hold();
    new ResizeObserver(() => this.#hold()).observe(byId("scroller"));
    byId("body").addEventListener("focusin", ({ target }) => {
      const cell = target.closest("[aria-colindex]");
      this.#cursor = { row: cell.parentElement.ariaRowIndex - 2, column: cell.ariaColIndex - 1 };
      this.#mark();
    });
    byId("body").onclick = ({ target }) => {
      const cell = target.closest("[role=gridcell]");
      if (!cell) return;
      const row = this.#rows[cell.parentElement.ariaRowIndex - 2];
      open({ row, column: this.#view.columns[cell.ariaColIndex - 2] });
    };
    byId("body").onkeydown = (event) => this.#press(event);
  }

  /** Shows other rows, from the top. */
  show(view, rows) {
    this.#view = view;
    this.#rows = rows;
    this.#held.clear();
    this.#heights = new Heights(rows.length);
    this.#cursor = { row: 0, column: Math.min(1, view.columns.length) };
    Object.assign(byId("grid"), {
      ariaRowCount: rows.length + 1,
      ariaColCount: view.columns.length + 1,
    });
    byId("grid").style.setProperty("--columns", view.columns.length);
    redraw(byId("head"), [headRow(view)]);
    byId("body").replaceChildren();
    byId("body").style.height = 0;
    byId("scroller").scrollTop = 0;
    this.#hold();
  }

  /** Marks the cell whose details are open, if any, and brings it into view. */
  select(view) {
    this.#view = view;
    if (view.cell) this.#moveTo(...this.#placeOf(view.cell));
    this.#mark();
  }

  focus(cell) {
    this.#moveTo(...this.#placeOf(cell));
    this.#cursorCell().focus();
  }

  #placeOf({ row, column }) {
    return [this.#rows.indexOf(row), this.#view.columns.indexOf(column) + 1];
  }

  #cursorCell() {
    return this.#held.get(this.#cursor.row)?.children[this.#cursor.column];
  }

  #rowsInView() {
    const { scrollTop, clientHeight } = byId("scroller");
    return [scrollTop, scrollTop + clientHeight].map((distance) => this.#heights.rowAt(distance));
  }

  #lastColumnInView() {
    const { right } = byId("scroller").getBoundingClientRect();
    const headers = [...byId("head").firstChild.children];
    return headers.findLastIndex((header) => header.getBoundingClientRect().left < right);
  }

  #press(event) {
    if (event.altKey || event.metaKey) return;
    const { row, column } = this.#cursor;
    const [first, last] = this.#rowsInView();
    const page = Math.max(1, last - first - 1);
    const to = {
      ArrowUp: [row - 1, column],
      ArrowDown: [row + 1, column],
      ArrowLeft: [row, column - 1],
      ArrowRight: [row, column + 1],
      PageUp: [row - page, column],
      PageDown: [row + page, column],
      Home: [event.ctrlKey ? 0 : row, 0],
      End: [event.ctrlKey ? Infinity : row, Infinity],
    }[event.key];
    if (to) {
      this.#moveTo(...to);
      this.#cursorCell().focus();
    } else if (event.key === "Enter" || event.key === " ") {
      (event.target.querySelector("a") ?? event.target).click();
    } else {
      return;
    }
    event.preventDefault();
  }

  #moveTo(row, column) {
    const within = (value, last) => Math.max(0, Math.min(value, last));
    this.#cursor = {
      row: within(row, this.#rows.length - 1),
      column: within(column, this.#view.columns.length),
    };
    this.#hold();
    // The rows that come into view can turn out higher than was thought.
    for (let turn = 0; turn < 2; turn++) {
      this.#cursorCell().scrollIntoView({ block: "nearest", inline: "nearest" });
      this.#hold();
    }
  }

  /** Adds and removes rows, and leaves alone those that stay so that none loses the focus. */
  #hold() {
    const total = this.#rows.length;
    if (!total) return;
    const [first, lastInView] = this.#rowsInView();
    const isSmall = total * (this.#view.columns.length + 1) <= CELLS_HELD_WHOLE;
    const spare = isSmall ? total : SPARE_ROWS;
    const filled = isSmall ? Infinity : this.#lastColumnInView() + 1;
    const wanted = new Set([this.#cursor.row]);
    const last = Math.min(total - 1, lastInView + spare);
    for (let index = Math.max(0, first - spare); index <= last; index++) wanted.add(index);

    for (const [index, row] of this.#held) {
      if (wanted.has(index)) continue;
      row.remove();
      this.#held.delete(index);
    }
    let next = null;
    for (const index of [...wanted].sort((a, b) => b - a)) {
      if (!this.#held.has(index)) {
        const row = bodyRow(this.#rows[index], index, this.#view);
        this.#held.set(index, byId("body").insertBefore(row, next));
      }
      next = this.#held.get(index);
      fillRow(next, this.#rows[index], this.#view, filled);
    }
    this.#place(first);
    // Rows can turn out lower than when their far cells had text, and so let more into view.
    if (byId("scroller").clientHeight && this.#rowsInView()[1] > last) this.#hold();
    else this.#mark();
  }

  /** Stacks the rows by their heights. The first row in view stays where it is. */
  #place(first) {
    const before = this.#heights.top(first);
    const headHeight = byId("head").offsetHeight;
    const heightOf = ([index, row]) => [index, row.getBoundingClientRect().height];
    this.#heights.measured([...this.#held].map(heightOf));
    for (const [index, row] of this.#held) row.style.top = `${this.#heights.top(index)}px`;
    byId("body").style.height = `${this.#heights.top(this.#rows.length)}px`;
    byId("scroller").style.scrollPaddingTop = `${headHeight}px`;
    const moved = this.#heights.top(first) - before;
    if (Math.abs(moved) >= 1) byId("scroller").scrollTop += moved;
  }

  /** Makes the cursor's cell the one stop for the Tab key, and marks the open cell. */
  #mark() {
    for (const cell of byId("body").querySelectorAll("[tabindex='0'], [aria-selected]")) {
      Object.assign(cell, { tabIndex: -1, ariaSelected: null });
    }
    this.#cursorCell()?.setAttribute("tabindex", 0);
    if (!this.#view.cell) return;
    const [row, column] = this.#placeOf(this.#view.cell);
    this.#held.get(row)?.children[column].setAttribute("aria-selected", true);
  }
}

// Where the matrix's rows are. Each is as high as its text, which is known once it has been shown.

const USUAL_HEIGHT = 48;

class Heights {
  #heights;
  // Where each row starts, and then where the last ends.
  #tops;

  constructor(count) {
    this.#heights = new Array(count).fill(USUAL_HEIGHT);
    this.measured([]);
  }

  /** Takes pairs of a row's index and its height. */
  measured(pairs) {
    for (const [index, height] of pairs) this.#heights[index] = height;
    let sum = 0;
    this.#tops = [0, ...this.#heights.map((height) => (sum += height))];
  }

  top(index) {
    return this.#tops[index];
  }

  /** The row at a distance from the top. */
  rowAt(distance) {
    const next = this.#tops.findIndex((top) => top > distance);
    return next < 0 ? this.#heights.length - 1 : Math.max(0, next - 1);
  }
}

// Maps columns and rows of the layout to pixels.

/** @typedef {{x: number, y: number}} Point */
/**
 * @typedef {object} Grid
 * @property {Point} extent The last column and row.
 * @property {Point} cell The pixels of a column and a row at zoom 1, where text has its usual size.
 */

/** The most that the columns and rows of a small graph are stretched to fill the window. */
const MAX_SPREAD = { x: 1.6, y: 1.1 };
const MAX_ZOOM = 2;
const MARGIN = 36;

/**
 * A camera never changes: moving gives a new one.
 *
 * A large graph is far wider than deep, or the reverse. Zoomed out evenly it would be a thin line,
 * so each axis stops shrinking once the graph fits that way.
 */
export class Camera {
  /**
   * @param {Grid} grid
   * @param {Point} size The window, in pixels.
   * @param {number} zoom 0 shows the whole graph.
   * @param {Point} centre The column and row in the middle of the window.
   */
  constructor(grid, size, zoom = 0, centre = { x: grid.extent.x / 2, y: grid.extent.y / 2 }) {
    const { extent, cell } = grid;
    /** @param {"x" | "y"} axis */
    const fit = (axis) =>
      Math.min(MAX_SPREAD[axis], Math.max(size[axis] - MARGIN, 1) / ((extent[axis] + 1) * cell[axis]));
    const least = Math.min(fit("x"), fit("y"));
    this.grid = grid;
    this.size = size;
    this.zoom = Math.min(Math.max(zoom || least, least / 2), MAX_ZOOM);
    /** @param {"x" | "y"} axis */
    const scale = (axis) => cell[axis] * Math.max(this.zoom, fit(axis) * Math.min(1, this.zoom / least));
    /** The pixels of a column and a row. */
    this.scale = { x: scale("x"), y: scale("y") };
    this.centre = centre;
  }

  /** Returns the pixel of a column and row. @param {number} x @param {number} y @returns {Point} */
  project(x, y) {
    return {
      x: (x - this.centre.x) * this.scale.x + this.size.x / 2,
      y: (y - this.centre.y) * this.scale.y + this.size.y / 2,
    };
  }

  /** Returns the column and row of a pixel. @param {Point} pixel @returns {Point} */
  locate(pixel) {
    return {
      x: (pixel.x - this.size.x / 2) / this.scale.x + this.centre.x,
      y: (pixel.y - this.size.y / 2) / this.scale.y + this.centre.y,
    };
  }

  /** Zooms, and brings what is at one pixel to another. @param {Point} from @param {Point} to @param {number} factor */
  moved(from, to, factor) {
    const zoomed = new Camera(this.grid, this.size, this.zoom * factor, this.centre);
    const [here, there] = [this.locate(from), zoomed.locate(to)];
    const centre = { x: this.centre.x + here.x - there.x, y: this.centre.y + here.y - there.y };
    return new Camera(this.grid, this.size, zoomed.zoom, centre);
  }

  /** Pans just enough to show a point and the row below it. @param {number} x @param {number} y */
  revealing(x, y) {
    const at = this.project(x, y);
    /** @param {"x" | "y"} axis @param {number} before @param {number} after In cells. */
    const inside = (axis, before, after) => {
      /** @param {number} cells */
      const room = (cells) => Math.min(cells * Math.max(this.scale[axis], this.size[axis] / 6), this.size[axis] / 2);
      return Math.min(Math.max(at[axis], room(before)), this.size[axis] - room(after));
    };
    /** @param {number} left Cells up to the side of the graph. */
    const around = (left) => Math.min(left, 1) + 0.5;
    const to = {
      x: inside("x", around(x), around(this.grid.extent.x - x)),
      y: inside("y", around(y), around(this.grid.extent.y - y)),
    };
    return this.moved(at, to, 1);
  }
}

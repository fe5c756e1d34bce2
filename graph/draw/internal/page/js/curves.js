// Works out the curve of each edge.

/** @import { Point } from "ravel/camera" */
/** @import { Shape } from "ravel/states" */

/** @typedef {[Point, Point, Point, Point]} Curve A cubic Bézier curve. */
/**
 * @typedef {object} Link
 * @property {Point} a The middle of the source.
 * @property {Point} b The middle of the target.
 * @property {number} rows How far down it leads.
 * @property {number} parallel How many earlier edges join the same states.
 * @property {number} side The nearer side of the graph: -1 is left and 1 right.
 */
/** @typedef {(shape: Shape, scale: Point, link: Link) => Curve} Router */

/** @type {Router} */
export function route(shape, scale, link) {
  if (link.rows > 0) return down(shape, scale, link);
  return link.rows === 0 && link.a.x !== link.b.x ? across(shape, scale, link) : back(shape, scale, link);
}

/** An edge that skips rows bows out, so as not to seem to end at a state between. @type {Router} */
function down({ width, height }, scale, { a, b, rows, parallel, side }) {
  const apart = (parallel % 2 ? 1 : -1) * Math.ceil(parallel / 2) * width * 0.4;
  const bow = apart + (rows > 1 ? side * Math.min(scale.x, width * 2) * 0.7 : 0);
  const lean = width * 0.36 * Math.tanh((b.x - a.x) / scale.x / 1.5);
  const start = { x: a.x + lean, y: a.y + height / 2 };
  const end = { x: b.x - lean, y: b.y - height / 2 };
  const [dx, dy] = [(end.x - start.x) * 0.2, (end.y - start.y) * 0.42];
  return [start, { x: start.x + dx + bow, y: start.y + dy }, { x: end.x - dx + bow, y: end.y - dy }, end];
}

/** Going right it arches over the row, and going left under it. @type {Router} */
function across({ width, height }, scale, { a, b, parallel }) {
  const way = Math.sign(a.x - b.x);
  const y = a.y + (way * height) / 2;
  const arch = y + way * (scale.y - height) * (0.4 + 0.12 * parallel);
  const [start, end] = [a.x - way * width * 0.4, b.x + way * width * 0.4];
  return [
    { x: start, y },
    { x: start, y: arch },
    { x: end, y: arch },
    { x: end, y },
  ];
}

/** A loop, or an edge that leads up, swings out to the side. @type {Router} */
function back({ width, height }, scale, { a, b, rows, parallel, side }) {
  // A curve reaches three quarters of the way to its control points. A loop must not reach the next card.
  const room = rows ? Infinity : ((scale.x - width) / 0.75) * (1 - 0.5 / (1 + parallel));
  const loop = Math.max(10, Math.min(Math.min(height, width * 0.22) * (1 + parallel * 0.4), room));
  const swing = side * (loop + Math.min(Math.sqrt(a.y - b.y) * 3, scale.x));
  const start = { x: a.x + (side * width) / 2, y: a.y + height / 5 };
  const end = { x: b.x + (side * width) / 2, y: b.y - height / 5 };
  const spread = rows ? (b.y - a.y) / 5 : height / 3;
  return [start, { x: start.x + swing, y: start.y + spread }, { x: end.x + swing, y: end.y - spread }, end];
}

/** @param {Curve} curve @param {number} t From 0 to 1. @returns {Point} */
export function pointOn([a, b, c, d], t) {
  const u = 1 - t;
  /** @param {"x" | "y"} axis */
  const on = (axis) => u ** 3 * a[axis] + 3 * u * t * (u * b[axis] + t * c[axis]) + t ** 3 * d[axis];
  return { x: on("x"), y: on("y") };
}

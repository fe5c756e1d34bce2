// Draws edges and their labels.

import { pointOn, route } from "ravel/curves";
import { clip, FONT } from "ravel/states";
import { color } from "ravel/theme";

/** @import { Camera, Point } from "ravel/camera" */
/** @import { Curve } from "ravel/curves" */
/** @import { Graph } from "ravel/graph" */
/** @import { Look, Pen } from "ravel/states" */

/** @typedef {Point & {width: number, height: number}} Box By its centre. */

/** Where along its edge a label may stand, best first. */
const LABEL_SPOTS = [0.5, 0.32, 0.68, 0.2, 0.8];

export class EdgePainter {
  /** @param {Graph} graph */
  constructor(graph) {
    this.graph = graph;
    const { to, runs = [] } = graph.view;
    this.mostRuns = runs.reduce((a, b) => Math.max(a, b), 1);
    /** How many earlier edges join the same two states. */
    this.twins = new Uint32Array(to.length);
    for (const state of graph.order) {
      /** @type {Map<number, number>} */
      const seen = new Map();
      for (const edge of graph.out(state)) {
        this.twins[edge] = seen.get(to[edge]) ?? 0;
        seen.set(to[edge], this.twins[edge] + 1);
      }
    }
  }

  /** Returns the name of an edge's colour. @param {number} edge */
  ink(edge) {
    const { overlay, colors } = this.graph.view;
    return overlay?.groups[overlay.edges[edge]].color ?? colors[this.graph.step(edge).actor];
  }

  /** Reports whether all programs of an overlay have an edge. @param {number} edge */
  shared(edge) {
    return this.graph.view.overlay?.edges[edge] === 0;
  }

  /** Returns an edge's width in pixels: more runs make it heavier. @param {Look} look @param {number} edge */
  weight(look, edge) {
    const runs = this.graph.view.runs?.[edge];
    const weight = runs === undefined ? (this.shared(edge) ? 2.6 : 1.4) : 0.8 + 3 * Math.sqrt(runs / this.mostRuns);
    return weight * Math.min(1, Math.max(0.6, look.height / 18));
  }

  /** @param {Camera} camera @param {Look} look @param {number} edge @returns {Curve} */
  curve(camera, look, edge) {
    const { x, y, to } = this.graph.view;
    const [source, target] = [this.graph.from[edge], to[edge]];
    return route(look, camera.scale, {
      a: camera.project(x[source], y[source]),
      b: camera.project(x[target], y[target]),
      rows: y[target] - y[source],
      twin: this.twins[edge],
      side: x[source] + x[target] < camera.grid.extent.x ? -1 : 1,
    });
  }

  /**
   * Labels an edge at the first spot that is free, if any, and takes that room.
   * @param {Pen} pen @param {Look} look @param {number} edge @param {Curve} curve @param {Box[]} taken
   */
  label(pen, look, edge, curve, taken) {
    const size = Math.max(10, 10.5 * look.zoom);
    pen.font = `${size}px ${FONT}`;
    const step = this.graph.step(edge);
    const lines = [step.name, step.text].map((text) => clip(pen, text, size * 15));
    const [width, height] = [Math.max(...lines.map((text) => pen.measureText(text).width)) + 6, size * 2.3];
    const box = LABEL_SPOTS.map((t) => ({ ...pointOn(curve, t), width, height })).find(
      (spot) => !taken.some((other) => overlap(spot, other)),
    );
    if (!box) return;
    taken.push(box);
    pen.fillStyle = color("veil");
    pen.beginPath();
    pen.roundRect(box.x - width / 2, box.y - height / 2, width, height, 4);
    pen.fill();
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    for (const [i, text] of lines.entries()) {
      pen.fillStyle = color(i ? "ink" : this.ink(edge));
      pen.fillText(text, box.x, box.y + (i - 0.5) * size * 1.1);
    }
  }
}

/** Strokes a curve, with an arrowhead unless states are dots. @param {Pen} pen @param {Look} look @param {Curve} curve @param {string} ink @param {number} weight */
export function arrow(pen, look, [start, first, second, end], ink, weight) {
  const head = look.detail === "dot" ? 0 : Math.min(4 + weight * 1.3 + look.zoom * 2, look.height * 0.45);
  const length = Math.hypot(end.x - second.x, end.y - second.y) || 1;
  const [dx, dy] = [((end.x - second.x) / length) * head, ((end.y - second.y) / length) * head];
  pen.strokeStyle = color(ink);
  pen.lineWidth = weight;
  pen.beginPath();
  pen.moveTo(start.x, start.y);
  pen.bezierCurveTo(first.x, first.y, second.x, second.y, end.x - dx * 0.9, end.y - dy * 0.9);
  pen.stroke();
  if (!head) return;
  pen.fillStyle = color(ink);
  pen.beginPath();
  pen.moveTo(end.x, end.y);
  pen.lineTo(end.x - dx + dy * 0.48, end.y - dy - dx * 0.48);
  pen.lineTo(end.x - dx - dy * 0.48, end.y - dy + dx * 0.48);
  pen.fill();
}

/** Strokes a wide band to go behind an edge. @param {Pen} pen @param {Look} look @param {Curve} curve @param {string} ink */
export function band(pen, look, curve, ink) {
  arrow(pen, { ...look, detail: "dot" }, curve, ink, Math.min(13, 9 + look.height / 5));
}

/** @param {Box} a @param {Box} b */
const overlap = (a, b) =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2;

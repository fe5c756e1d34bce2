// Paints a graph as one camera sees it: first the whole, and on that the reader's walk.

import { arrow } from "ravel/edges";
import { outline } from "ravel/states";
import { color } from "ravel/theme";

/** @import { Camera } from "ravel/camera" */
/** @import { EdgePainter } from "ravel/edges" */
/** @import { Part } from "ravel/graph" */
/** @import { Pen, StatePainter } from "ravel/states" */
/** @import { Walk } from "ravel/walk" */

/** How many edges or dots are drawn in one frame. */
const SLICE = 2500;
/** What is left of the colour of all that lies outside the highlighted part. */
const DIMMED = 0.16;
/** More labels than this could not be read. */
const MAX_LABELS = 150;

export class Painter {
  /** @param {StatePainter} states @param {EdgePainter} edges @param {Camera} camera */
  constructor(states, edges, camera) {
    this.graph = states.graph;
    this.states = states;
    this.edges = edges;
    this.camera = camera;
    this.look = states.look(camera);
    /** The columns and rows in sight, and one more each way. */
    const [near, far] = [camera.locate({ x: 0, y: 0 }), camera.locate(camera.size)];
    this.sight = { left: near.x - 1, top: near.y - 1, right: far.x + 1, bottom: far.y + 1 };
  }

  /** @param {number} state */
  at(state) {
    return this.camera.project(this.graph.view.x[state], this.graph.view.y[state]);
  }

  /** Reports whether the rectangle between two states is in sight. @param {number} a @param {number} b */
  sees(a, b = a) {
    const { x, y } = this.graph.view;
    const { left, top, right, bottom } = this.sight;
    return (
      Math.max(x[a], x[b]) >= left &&
      Math.min(x[a], x[b]) <= right &&
      Math.max(y[a], y[b]) >= top &&
      Math.min(y[a], y[b]) <= bottom
    );
  }

  /** Returns the edges worth drawing. Close up, those that only cross the window would hide the rest. */
  edgesInSight() {
    const { from, view } = this.graph;
    const edges = [];
    for (let edge = 0; edge < from.length; edge++) if (this.sees(from[edge], view.to[edge])) edges.push(edge);
    if (this.look.detail === "dot" || edges.length < MAX_LABELS) return edges;
    return edges.filter((edge) => this.sees(from[edge]) || this.sees(view.to[edge]));
  }

  /** Paints the graph, and pauses after each slice. @param {Pen} pen @param {Part | undefined} part */
  *whole(pen, part) {
    const { look } = this;
    const edges = this.edgesInSight();
    // Many edges are drawn thin and pale, so that where they crowd shows as density.
    const crowded = edges.length > SLICE;
    const alpha = Math.min(0.85, Math.max(0.1, 22 / Math.sqrt(edges.length)));
    let drawn = 0;
    for (const edge of edges) {
      pen.globalAlpha = !part || part.edges[edge] ? alpha : alpha * DIMMED;
      const weight = this.edges.weight(look, edge);
      // A line of at most one pixel is many times quicker to draw.
      const width = crowded && weight < 1.5 ? 1 / devicePixelRatio : weight;
      arrow(pen, look, this.edges.curve(this.camera, look, edge), this.edges.ink(edge), width);
      if (++drawn % SLICE === 0) yield;
    }
    for (const state of this.graph.order.filter((state) => this.sees(state))) {
      const chosen = part?.states[state];
      pen.globalAlpha = !part || chosen ? 1 : DIMMED * 1.8;
      this.states.draw(pen, look, state, this.at(state));
      if (chosen && part?.ringed) this.ring(pen, state, "found", 2);
      if (++drawn % SLICE === 0) yield;
    }
  }

  /** Paints the schedule, the current state and its choices. @param {Pen} pen @param {Walk} walk */
  walk(pen, walk) {
    const { from, view } = this.graph;
    const ink = walk.origin.marked ? "mark" : "ink";
    const taken = new Set(walk.edges.slice(0, walk.at));
    const path = [...new Set(walk.edges)].filter((edge) => this.sees(from[edge], view.to[edge]));
    for (const edge of path)
      this.trace(pen, edge, walk.origin.marked ? "mark" : this.edges.ink(edge), taken.has(edge) ? 3.5 : 2, []);
    for (const edge of walk.choices()) {
      if (edge === walk.choice) this.trace(pen, edge, this.edges.ink(edge), 3.5, [6, 4]);
      else if (!path.includes(edge)) this.trace(pen, edge, this.edges.ink(edge), 1.6, []);
    }
    const states = new Set([0, ...[...path, ...walk.choices()].map((edge) => view.to[edge])]);
    for (const state of states) if (this.sees(state)) this.states.draw(pen, this.look, state, this.at(state));
    for (const edge of path) this.ring(pen, view.to[edge], ink, 1.3, 0.5);
    this.ring(pen, walk.state, "accent", 2.5);
  }

  /** Draws an edge so that it stands out. @param {Pen} pen @param {number} edge @param {string} ink @param {number} weight @param {number[]} dashes */
  trace(pen, edge, ink, weight, dashes) {
    const curve = this.edges.curve(this.camera, this.look, edge);
    arrow(pen, this.look, curve, "paper", weight + 3);
    pen.setLineDash(dashes);
    arrow(pen, this.look, curve, ink, weight);
    pen.setLineDash([]);
  }

  /** @param {Pen} pen @param {number} state @param {string} ink @param {number} weight @param {number} out */
  ring(pen, state, ink, weight, out = weight + 1) {
    outline(pen, this.look, this.at(state), out);
    pen.strokeStyle = color(ink);
    pen.lineWidth = weight;
    pen.stroke();
  }

  /** Labels the edges between cards, the walk's first. @param {Pen} pen @param {Walk} walk @param {Part | undefined} part */
  labels(pen, walk, part) {
    if (this.look.detail !== "card") return;
    const { graph, look } = this;
    const states = graph.order.filter((state) => this.sees(state));
    const taken = states.map((state) => ({ ...this.at(state), width: look.width, height: look.height }));
    const others = states.flatMap((state) => graph.out(state)).filter((edge) => !part || part.edges[edge]);
    const edges = [...new Set([...walk.choices(), ...walk.edges, ...others])].filter((edge) =>
      this.sees(graph.from[edge]),
    );
    for (const edge of edges.slice(0, MAX_LABELS)) {
      this.edges.label(pen, look, edge, this.edges.curve(this.camera, look, edge), taken);
    }
  }

  /** Returns the state under a pixel, or near it. @param {{x: number, y: number}} pixel */
  stateAt(pixel) {
    const { x, y } = this.graph.view;
    const { scale } = this.camera;
    const point = this.camera.locate(pixel);
    let [found, nearest] = [/** @type {number | undefined} */ (undefined), Infinity];
    for (const state of this.graph.order) {
      const [dx, dy] = [Math.abs(x[state] - point.x) * scale.x, Math.abs(y[state] - point.y) * scale.y];
      if (dx > this.look.width / 2 + 8 || dy > this.look.height / 2 + 8 || dx + dy >= nearest) continue;
      [found, nearest] = [state, dx + dy];
    }
    return found;
  }
}

// Paints a graph as one camera sees it: first the whole, and on that the reader's walk.

import { arrow, band } from "ravel/edges";
import { clip, FONT, outline } from "ravel/states";
import { color } from "ravel/theme";
import { outcomeText } from "ravel/words";

/** @import { Camera } from "ravel/camera" */
/** @import { EdgePainter } from "ravel/edges" */
/** @import { Part } from "ravel/graph" */
/** @import { Pen, StatePainter } from "ravel/states" */
/** @import { Walk } from "ravel/walk" */

/** How much is drawn in one frame, and how much of that each thing takes. */
const SLICE = 3000;
const COST = { dot: { edge: 2, state: 1 }, pill: { edge: 4, state: 20 }, card: { edge: 4, state: 10 } };
/** More edges than this cannot be followed one by one. */
const CROWD = 2500;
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

  /** @param {number} edge */
  curve(edge) {
    return this.edges.curve(this.camera, this.look, edge);
  }

  statesInSight() {
    return this.graph.order.filter((state) => this.sees(state));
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
    const crowded = edges.length > CROWD;
    // Many edges are drawn thin and pale, so that where they crowd shows as density.
    const alpha = Math.min(0.85, Math.max(0.1, 22 / Math.sqrt(edges.length)));
    const cost = COST[look.detail];
    let work = 0;
    for (const edge of edges) {
      const [curve, weight] = [this.curve(edge), this.edges.weight(look, edge)];
      // An edge that is wider than the window cannot be followed, so it steps back.
      const far = Math.abs(curve[3].x - curve[0].x) > this.camera.size.x;
      pen.globalAlpha = (far ? Math.min(alpha / 3, 0.2) : alpha) * (!part || part.edges[edge] ? 1 : DIMMED);
      if (!crowded && this.edges.shared(edge)) band(pen, look, curve, "shared");
      // A line of at most one pixel is many times quicker to draw.
      arrow(pen, look, curve, this.edges.ink(edge), far || (crowded && weight < 1.5) ? 1 / devicePixelRatio : weight);
      work += cost.edge;
      if (work % SLICE < cost.edge) yield;
    }
    for (const state of this.statesInSight()) {
      const chosen = part?.states[state];
      pen.globalAlpha = !part || chosen ? 1 : DIMMED * 1.8;
      this.states.draw(pen, look, state, this.at(state));
      this.labelEnd(pen, state);
      if (chosen && part?.ringed) this.ring(pen, state, "found", 2);
      work += cost.state;
      if (work % SLICE < cost.state) yield;
    }
  }

  /** Paints the schedule, the current state and its choices. @param {Pen} pen @param {Walk} walk */
  walk(pen, walk) {
    const { from, view } = this.graph;
    const [taken, loop] = [new Set(walk.edges.slice(0, walk.at)), new Set(walk.edges.slice(walk.loopStart))];
    const path = [...new Set(walk.edges)].filter((edge) => this.sees(from[edge], view.to[edge]));
    for (const edge of path) {
      pen.globalAlpha = loop.has(edge) ? 0.6 : 0.36;
      pen.setLineDash(loop.has(edge) ? [4, 2.5] : []);
      band(pen, this.look, this.curve(edge), walk.origin.marked ? "mark" : "accent");
    }
    pen.globalAlpha = 1;
    const edges = new Set([...path, ...walk.choices()]);
    for (const edge of edges) {
      const next = edge === walk.choice;
      pen.setLineDash([]);
      if (next) arrow(pen, this.look, this.curve(edge), "paper", 4.5);
      pen.setLineDash(next ? [6, 4] : []);
      arrow(pen, this.look, this.curve(edge), this.edges.ink(edge), next || taken.has(edge) ? 3 : 1.6);
    }
    pen.setLineDash([]);
    for (const state of new Set([0, ...[...edges].map((edge) => view.to[edge])])) {
      if (this.sees(state)) this.states.draw(pen, this.look, state, this.at(state));
    }
    this.ring(pen, walk.state, walk.origin.marked ? "mark" : "accent", 2.5);
  }

  /** @param {Pen} pen @param {number} state @param {string} ink @param {number} weight */
  ring(pen, state, ink, weight) {
    outline(pen, this.look, this.at(state), weight + 1);
    pen.strokeStyle = color(ink);
    pen.lineWidth = weight;
    pen.stroke();
  }

  /** Names the outcome under each end, where there is room. @param {Pen} pen @param {number} state */
  labelEnd(pen, state) {
    const outcome = this.graph.outcome(state);
    if (!outcome || this.look.detail === "card" || this.camera.scale.x < 64 || this.camera.scale.y < 40) return;
    const { x, y } = this.at(state);
    pen.font = `bold 11px ${FONT}`;
    pen.textAlign = "center";
    pen.textBaseline = "top";
    pen.fillStyle = color(outcome.color);
    pen.fillText(clip(pen, outcomeText(outcome), this.camera.scale.x - 2), x, y + this.look.height / 2 + 7);
  }

  /** Labels the edges between cards, the walk's first. @param {Pen} pen @param {Walk} walk @param {Part | undefined} part */
  labels(pen, walk, part) {
    if (this.look.detail !== "card") return;
    const { graph, look } = this;
    const states = this.statesInSight();
    const taken = states.map((state) => ({ ...this.at(state), width: look.width, height: look.height }));
    const others = states.flatMap((state) => graph.out(state)).filter((edge) => !part || part.edges[edge]);
    const edges = [...new Set([...walk.choices(), ...walk.edges, ...others])].filter((edge) =>
      this.sees(graph.from[edge]),
    );
    for (const edge of edges.slice(0, MAX_LABELS)) {
      this.edges.label(pen, look, edge, this.curve(edge), taken);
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

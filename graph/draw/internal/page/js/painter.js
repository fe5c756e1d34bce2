// Paints a graph for one camera: first all of it, and on top the path that the reader follows.

import { arrow, band, outlineBand, within } from "ravel/edges";
import { FONT, outline } from "ravel/states";
import { color, ink } from "ravel/theme";
import { wrap } from "ravel/wrap";

/** @import { Camera } from "ravel/camera" */
/** @import { EdgePainter } from "ravel/edges" */
/** @import { Subgraph } from "ravel/graph" */
/** @import { Context, StatePainter } from "ravel/states" */
/** @import { Walk } from "ravel/walk" */

/** How much is painted in one frame, in the units of COST. */
const SLICE = 3000;
/** About how long it takes to paint an edge and a state, at each level of detail. */
const COST = { dot: { edge: 2, state: 1 }, pill: { edge: 4, state: 20 }, card: { edge: 4, state: 10 } };
/** More edges than this cannot be followed one by one. */
const MANY_EDGES = 2500;
/** The opacity of everything outside the highlighted subgraph. */
const DIMMED = 0.16;
/** More labels than this could not be read. */
const MAX_LABELS = 150;
/** An end that is too small for a card has its outcome written under it, at most so many pixels wide. */
const MAX_END_WIDTH = 420;

export class Painter {
  /** @param {StatePainter} states @param {EdgePainter} edges @param {Camera} camera */
  constructor(states, edges, camera) {
    this.graph = states.graph;
    this.states = states;
    this.edges = edges;
    this.camera = camera;
    this.shape = states.shape(camera);
    /** The columns and rows in sight, and one more each way. */
    const [near, far] = [camera.locate({ x: 0, y: 0 }), camera.locate(camera.size)];
    this.bounds = { left: near.x - 1, top: near.y - 1, right: far.x + 1, bottom: far.y + 1 };
  }

  /** @param {number} state */
  at(state) {
    return this.camera.project(this.graph.view.x[state], this.graph.view.y[state]);
  }

  /** @param {number} edge */
  curve(edge) {
    return this.edges.curve(this.camera, this.shape, edge);
  }

  visibleStates() {
    return this.graph.order.filter((state) => this.shows(state));
  }

  /** Reports whether the rectangle between two states is in sight. @param {number} a @param {number} b */
  shows(a, b = a) {
    const { x, y } = this.graph.view;
    const { left, top, right, bottom } = this.bounds;
    return (
      Math.max(x[a], x[b]) >= left &&
      Math.min(x[a], x[b]) <= right &&
      Math.max(y[a], y[b]) >= top &&
      Math.min(y[a], y[b]) <= bottom
    );
  }

  /** Returns the edges worth drawing. Close up, those that only cross the window would hide the rest. */
  visibleEdges() {
    const { from, view } = this.graph;
    const edges = [];
    for (let edge = 0; edge < from.length; edge++) if (this.shows(from[edge], view.to[edge])) edges.push(edge);
    if (this.shape.detail === "dot" || edges.length < MAX_LABELS) return edges;
    return edges.filter((edge) => this.shows(from[edge]) || this.shows(view.to[edge]));
  }

  /** Paints the graph, and pauses after each slice. @param {Context} ctx @param {Subgraph | undefined} part */
  *whole(ctx, part) {
    const { shape } = this;
    const edges = this.visibleEdges();
    const dense = edges.length > MANY_EDGES;
    // Many edges are drawn thin and pale, so that dense regions look darker.
    const alpha = Math.min(0.85, Math.max(0.1, 22 / Math.sqrt(edges.length)));
    const cost = COST[shape.detail];
    let work = 0;
    for (const edge of edges) {
      const [curve, weight] = [this.curve(edge), this.edges.weight(shape, edge)];
      // An edge that is wider than the window cannot be followed, so it is drawn faintly.
      const far = Math.abs(curve[3].x - curve[0].x) > this.camera.size.x;
      ctx.globalAlpha = (far ? Math.min(alpha / 3, 0.2) : alpha) * (!part || part.edges[edge] ? 1 : DIMMED);
      if (!dense && this.edges.shared(edge)) band(ctx, shape, curve, "shared");
      if (!dense && this.graph.decides(edge)) outlineBand(ctx, shape, curve);
      // A line of at most one pixel is many times quicker to draw.
      arrow(
        ctx,
        shape,
        curve,
        this.edges.colorName(edge),
        far || (dense && weight < 1.5) ? 1 / devicePixelRatio : weight,
      );
      work += cost.edge;
      if (work % SLICE < cost.edge) yield;
    }
    for (const state of this.visibleStates()) {
      const chosen = part?.states[state];
      ctx.globalAlpha = !part || chosen ? 1 : DIMMED * 1.8;
      this.states.draw(ctx, shape, state, this.at(state));
      this.labelEnd(ctx, state);
      if (chosen && part?.ringed) this.ring(ctx, state, "found", 2);
      work += cost.state;
      if (work % SLICE < cost.state) yield;
    }
  }

  /** Paints the schedule, the current state and its choices. @param {Context} ctx @param {Walk} walk */
  walk(ctx, walk) {
    const { from, view } = this.graph;
    const [taken, loop] = [new Set(walk.edges.slice(0, walk.at)), new Set(walk.edges.slice(walk.loopStart))];
    const isRun = walk.origin.projected || this.graph.hasRun(walk.edges);
    const path = [...new Set(isRun ? walk.edges : [])].filter((edge) => this.shows(from[edge], view.to[edge]));
    for (const edge of path) {
      ctx.globalAlpha = loop.has(edge) ? 0.6 : 0.36;
      ctx.setLineDash(loop.has(edge) ? [4, 2.5] : []);
      band(ctx, this.shape, this.curve(edge), walk.origin.marked ? "mark" : "accent");
    }
    ctx.globalAlpha = 1;
    const edges = new Set([...path, ...walk.choices()]);
    for (const edge of edges) {
      const next = edge === walk.choice;
      ctx.setLineDash([]);
      if (next) arrow(ctx, this.shape, this.curve(edge), "background", 4.5);
      ctx.setLineDash(next ? [6, 4] : []);
      arrow(
        ctx,
        this.shape,
        this.curve(edge),
        this.edges.colorName(edge, walk.realSteps.get(edge)),
        next || taken.has(edge) ? 3 : 1.6,
      );
    }
    ctx.setLineDash([]);
    for (const state of new Set([0, ...[...edges].map((edge) => view.to[edge])])) {
      if (this.shows(state)) this.states.draw(ctx, this.shape, state, this.at(state));
    }
    this.ring(ctx, walk.state, walk.origin.marked ? "mark" : "accent", 2.5);
  }

  /** @param {Context} ctx @param {number} state @param {string} colorName @param {number} weight */
  ring(ctx, state, colorName, weight) {
    outline(ctx, this.shape, this.at(state), weight + 1);
    ctx.strokeStyle = color(colorName);
    ctx.lineWidth = weight;
    ctx.stroke();
  }

  /** Names the outcome under each end, where there is room. @param {Context} ctx @param {number} state */
  labelEnd(ctx, state) {
    const isOutcomes = this.graph.view.kind === "outcomes";
    const lines = this.graph.lines(state).filter((line) => !(isOutcomes && line.remark));
    const { scale, size } = this.camera;
    if (!lines.length || this.shape.detail === "card" || scale.x < 64 || scale.y < 40) return;
    // An end that needs a remark is named only if there is room for that too.
    if (this.graph.merged && lines.length * 13 + 22 > scale.y) return;
    const { x, y } = this.at(state);
    ctx.font = `bold 11px ${FONT}`;
    ctx.textAlign = "center";
    ctx.textBaseline = "top";
    // The start's edges would run through lines below it.
    const isAbove = isOutcomes && state === 0;
    const width = Math.min(Math.max(scale.x, this.roomBeside(state)), MAX_END_WIDTH, size.x) - 8;
    const most = Math.max(1, Math.min(Math.floor((scale.y / 2 - 4) / 13 / lines.length), 4));
    const wrapped = lines.flatMap((line) => {
      const fits = wrap(ctx, line.text, width, most + 1).length <= most;
      return wrap(ctx, fits ? line.text : (line.short ?? line.text), width, most).map((text) => ({ ...line, text }));
    });
    const top = isAbove ? y - this.shape.height / 2 - 7 - 13 * wrapped.length : y + this.shape.height / 2 + 7;
    for (const [i, line] of wrapped.entries()) {
      const needed = ctx.measureText(line.text).width + 4;
      const middle = x >= 0 && x <= size.x ? within(x, needed, size.x) : x;
      ctx.fillStyle = color("translucent"); // hides the edges that pass behind
      ctx.fillRect(middle - needed / 2, top + 13 * i - 1, needed, 13);
      ctx.fillStyle = ink(line.color ?? "text");
      ctx.fillText(line.text, middle, top + 13 * i);
    }
  }

  /** Returns the pixels to the nearest other state in a state's row. @param {number} state */
  roomBeside(state) {
    const { x, y } = this.graph.view;
    let columns = Infinity;
    for (let other = 0; other < x.length; other++) {
      if (y[other] === y[state] && other !== state) columns = Math.min(columns, Math.abs(x[other] - x[state]));
    }
    return columns * this.camera.scale.x;
  }

  /** Labels the edges between cards, the walk's first. @param {Context} ctx @param {Walk} walk @param {Subgraph | undefined} part */
  labels(ctx, walk, part) {
    if (this.shape.detail !== "card") return;
    const { graph, shape } = this;
    const states = this.visibleStates();
    const taken = states.map((state) => ({ ...this.at(state), width: shape.width, height: shape.height }));
    const others = states.flatMap((state) => graph.out(state)).filter((edge) => !part || part.edges[edge]);
    const deciding = others.filter((edge) => graph.decides(edge));
    const edges = [...new Set([...walk.choices(), ...walk.edges, ...deciding, ...others])].filter((edge) =>
      this.shows(graph.from[edge]),
    );
    for (const edge of edges.slice(0, MAX_LABELS)) {
      const lines = this.edges.labelLines(edge, walk.realSteps.get(edge));
      this.edges.label(ctx, shape, lines, this.curve(edge), taken, this.camera.size);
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
      if (dx > this.shape.width / 2 + 8 || dy > this.shape.height / 2 + 8 || dx + dy >= nearest) continue;
      [found, nearest] = [state, dx + dy];
    }
    return found;
  }
}

// Holds the schedule that is shown, and the reader's place in it.

/** @import { Step } from "ravel/data" */
/** @import { Graph } from "ravel/graph" */

/**
 * @typedef {object} Origin Where a schedule came from.
 * @property {string} [title]
 * @property {string} [seed]
 * @property {boolean} [marked] It is the failing run.
 * @property {number} [loop] How many of its last steps repeat for ever.
 * @property {boolean} [projected] It is what a view of groups shows of a real run.
 */

export class Walk {
  /**
   * Starts at the end of a schedule.
   * @param {Graph} graph
   * @param {number[]} edges
   * @param {Origin} origin
   */
  constructor(graph, edges = [], origin = {}) {
    this.graph = graph;
    this.edges = [...edges];
    /** It is emptied when the reader leaves the schedule. */
    this.origin = origin;
    /** How many steps have been taken. */
    this.at = 0;
    /** The edge that the next step will take. @type {number | undefined} */
    this.choice = undefined;
    /** The step that a run really takes on an edge that stands for several. @type {Map<number, Step>} */
    this.realSteps = new Map();
    this.seek(edges.length);
  }

  get state() {
    return this.at ? this.graph.view.to[this.edges[this.at - 1]] : 0;
  }

  /** The index of the first edge that repeats for ever, or the number of edges. */
  get loopStart() {
    return this.edges.length - (this.origin.loop ?? 0);
  }

  /** Returns the edges from the current state, from left to right in the picture. */
  choices() {
    const { x, to } = this.graph.view;
    return this.graph.out(this.state).sort((a, b) => x[to[a]] - x[to[b]]);
  }

  /** Goes to the point after so many steps. @param {number} at */
  seek(at) {
    this.at = Math.max(0, Math.min(at, this.edges.length));
    this.choice = this.edges[this.at] ?? this.edges[this.loopStart] ?? this.choices()[0];
  }

  /** Picks the choice to the left (-1) or right (1). @param {number} by */
  turn(by) {
    const choices = this.choices();
    if (this.choice !== undefined) this.choice = choices.at((choices.indexOf(this.choice) + by) % choices.length);
  }

  /** Takes a step. One that leaves the schedule starts a new one. @param {number | undefined} edge */
  forward(edge = this.choice) {
    if (edge === undefined) return;
    if (this.at === this.edges.length && edge === this.edges[this.loopStart]) this.at = this.loopStart;
    if (edge !== this.edges[this.at]) {
      this.edges.splice(this.at, Infinity, edge);
      this.origin = {};
    }
    this.seek(this.at + 1);
  }

  /** Returns what a view that merges states shows of this run. @param {Graph} graph */
  projected(graph) {
    const { nodeOf = [], to } = graph.view;
    const shown = new Walk(graph);
    const projected = this.graph.hasRun(this.edges);
    let [node, at, loop] = [0, 0, 0];
    for (const [i, edge] of this.edges.entries()) {
      const crossing = graph.out(node).find((e) => to[e] === nodeOf[this.graph.view.to[edge]]);
      if (crossing === undefined) continue;
      node = to[crossing];
      shown.edges.push(crossing);
      shown.realSteps.set(crossing, this.graph.step(edge));
      if (i < this.at) at++;
      if (i >= this.loopStart) loop++;
    }
    return Object.assign(shown, { at, choice: undefined, origin: { ...this.origin, loop, projected } });
  }

  /** Goes to a state: along the schedule, by one step, or else by a shortest path. @param {number} state */
  visit(state) {
    const { to } = this.graph.view;
    const index = this.edges.findIndex((edge) => to[edge] === state);
    const next = this.choices().find((edge) => to[edge] === state);
    if (state === 0 || index >= 0) {
      this.seek(state === 0 ? 0 : index + 1);
    } else if (next !== undefined) {
      this.forward(next);
    } else {
      this.edges = this.graph.pathTo(state);
      this.origin = { title: "A shortest path" };
      this.seek(Infinity);
    }
  }
}

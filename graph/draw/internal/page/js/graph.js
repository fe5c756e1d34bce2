// Answers questions about one view's graph.

import { followMessages } from "ravel/messages";

/** @import { Transit } from "ravel/messages" */
/** @import { Path, Step, Task, Var, View } from "ravel/data" */

/** @typedef {{tasks: Task[], vars: Var[], locals: Var[], messages: Transit[]}} Contents All that is known of a state. */
/** @typedef {{states: Uint8Array, edges: Uint8Array, ringed?: boolean}} Subgraph Holds 1 for each state and edge that it has. */

export class Graph {
  /** @param {View} view */
  constructor(view) {
    /** @type {View} */
    this.view = view;
    this.size = view.x.length;
    /** Whether a state stands for several, so that a path may be no run. */
    this.merged = view.kind !== "full";
    /** What a card stands for. */
    this.noun = this.merged ? "group" : "state";
    /** A name of each task and rule, by its place. */
    this.names = new Map([view.setup, ...view.steps].map((step) => [step.actor, step.name]));
    for (const { tasks = [] } of [view.setup, ...view.steps]) {
      for (const { place, name } of tasks) if (!this.names.has(place)) this.names.set(place, name);
    }
    this.doomed = new Uint8Array(this.size);
    for (const state of view.doomed) this.doomed[state] = 1;
    /** The source of each edge. */
    this.from = new Uint32Array(view.to.length);
    /** The last edge of a shortest path to each state. */
    this.via = new Int32Array(this.size).fill(-1);
    /** The states, nearest to the start first. */
    this.order = [0];
    for (const state of this.order) {
      for (const edge of this.out(state)) {
        const to = view.to[edge];
        this.from[edge] = state;
        if (to === 0 || this.via[to] >= 0) continue;
        this.via[to] = edge;
        this.order.push(to);
      }
    }
  }

  /** Returns the edges from a state. @param {number} state */
  out(state) {
    const edges = [];
    for (let edge = this.view.first[state]; edge < this.view.first[state + 1]; edge++) edges.push(edge);
    return edges;
  }

  /** @param {number} edge */
  step(edge) {
    return this.view.steps[this.view.step[edge]];
  }

  /** Returns the steps that an edge stands for, worded so as to fit all their transitions. @param {number} edge */
  mergedSteps(edge) {
    const { merged, steps } = this.view;
    return (
      merged?.[edge].steps.map(({ step, sentence, odds }) => ({ ...steps[step], sentence, odds, locals: [] })) ?? []
    );
  }

  /** Returns how runs end at a state, or what they can reach from it. @param {number} state */
  lines(state) {
    return this.view.lines[state] ?? [];
  }

  /** Returns the colour of a state's end, unless the state has several or is an end only in part. @param {number} state */
  endColor(state) {
    const lines = this.lines(state).filter((line) => line.color);
    const partly = this.merged && this.out(state).length > 0;
    return partly || lines.filter((line) => !line.remark).length !== 1 ? undefined : lines[0].color;
  }

  /** Reports whether an edge leads from where a run can end well to where it cannot. @param {number} edge */
  decides(edge) {
    return this.doomed[this.view.to[edge]] > this.doomed[this.from[edge]];
  }

  /** Returns the programs that have a state of the overlay. @param {number} state */
  stateGroup(state) {
    return this.view.overlay?.groups[this.view.overlay.states[state]];
  }

  /** Returns the edges of a shortest path from the start. @param {number} state */
  pathTo(state) {
    const edges = [];
    for (let edge = this.via[state]; edge >= 0; edge = this.via[this.from[edge]]) edges.push(edge);
    return edges.reverse();
  }

  /**
   * Reports whether the program is known to take a path. Any path of an isolated program's full graph is a run.
   * In that of another program, only the runs that the search has made are sure to be real.
   * @param {number[]} edges
   */
  hasRun(edges) {
    const { isolated, mark, paths = [], first } = this.view;
    if (this.merged || isolated) return !this.merged;
    return (
      edges.every((edge, i) => edge === mark?.edges[i]) ||
      paths.some(({ turns }) => edges.every((edge, i) => edge - first[this.from[edge]] === turns[i]))
    );
  }

  /** Returns the edges of a kept run. @param {Path} path */
  follow(path) {
    let state = 0;
    return path.turns.map((turn) => {
      const edge = this.view.first[state] + turn;
      state = this.view.to[edge];
      return edge;
    });
  }

  /** Returns the set-up, and then the step of each edge. @param {number[]} edges */
  steps(edges) {
    return [this.view.setup, ...edges.map((edge) => this.step(edge))];
  }

  /** Returns the state that a path leads to. @param {number[]} edges @returns {Contents} */
  contents(edges) {
    const steps = this.steps(edges);
    const names = this.stateGroup(edges.length ? this.view.to[edges[edges.length - 1]] : 0)?.tasks;
    /** @template T @param {(step: Step) => T[] | undefined} changes @param {(item: T) => string} key */
    const latest = (changes, key) => {
      /** @type {Map<string, T>} */
      const items = new Map();
      for (const step of steps) for (const item of changes(step) ?? []) items.set(key(item), item);
      return [...items.values()].sort((a, b) => comparePlaces(key(a), key(b)));
    };
    /** @param {Var} variable */
    const keyOf = (variable) => variable.key;
    const tasks = latest(
      (step) => step.tasks,
      (task) => task.place,
    );
    return {
      tasks: names ? tasks.map((task) => ({ ...task, name: names[task.place] })) : tasks,
      vars: latest((step) => step.vars, keyOf),
      // After a step whose locals are not known, any of them may be out of date.
      locals: steps.every((step) => step.locals) ? latest((step) => step.locals, keyOf) : [],
      messages: followMessages(steps).waiting,
    };
  }

  /** Returns a function that names a place, as a state with these tasks does. @param {Task[]} tasks */
  namer(tasks = []) {
    return (/** @type {string} */ place) =>
      tasks.find((task) => task.place === place)?.name ?? this.names.get(place) ?? place;
  }

  /** Returns all that lies on a path to one of the states. @param {number[]} goals @returns {Subgraph} */
  leadingTo(goals) {
    /** @type {number[][]} */
    const into = Array.from(this.order, () => []);
    for (const [edge, to] of this.view.to.entries()) into[to].push(edge);
    const part = this.part(goals);
    const queue = [...goals];
    for (const state of queue) {
      for (const edge of into[state]) {
        const from = this.from[edge];
        if (!part.states[from]) queue.push(from);
        part.states[from] = part.edges[edge] = 1;
      }
    }
    return part;
  }

  /** Returns a subgraph of some states and no edges. @param {number[]} states @returns {Subgraph} */
  part(states) {
    const part = { states: new Uint8Array(this.size), edges: new Uint8Array(this.from.length) };
    for (const state of states) part.states[state] = 1;
    return part;
  }
}

/** Returns the name of the symbol that shows a task. @param {Task} task */
export const symbolOf = ({ status, failed }) => (failed ? "failed" : status);

/** Orders places as the spawn tree does: "1.2" comes before "1.10". */
export const comparePlaces = new Intl.Collator("en", { numeric: true }).compare;

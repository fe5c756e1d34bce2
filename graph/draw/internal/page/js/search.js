// Finds states by what they hold.

/** @import { Step } from "ravel/data" */
/** @import { Graph } from "ravel/graph" */

/** Letter case, spaces and the width of characters do not count. @param {string} text */
const fold = (text) => text.normalize("NFKC").toLowerCase().replace(/\s/g, "");

/**
 * Returns the states that match every term, nearest to the start first. Terms are separated by ";".
 * @param {Graph} graph
 * @param {string} query
 */
export function search(graph, query) {
  const terms = fold(query).split(";").filter(Boolean);
  const matches = terms.map((term) => match(graph, term));
  return terms.length ? graph.order.filter((state) => matches.every((found) => found[state])) : [];
}

/** @param {Graph} graph @param {string} term */
function match(graph, term) {
  const { view } = graph;
  if (/^#\d+$/.test(term)) return graph.part([Number(term.slice(1))]).states;
  // A number must match to its end: "x = 1" is not found in "x = 10".
  const pattern = new RegExp(term.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&") + (/\d$/.test(term) ? "(?!\\d)" : ""));
  /** @param {string} text */
  const has = (text) => pattern.test(fold(text));
  const found = statesContaining(graph, has);
  const outcomes = view.outcomes.map((outcome) => has(outcome.text));
  for (const state of graph.order) {
    if (outcomes[view.end[state] - 1] || (term === "unexplored" && view.untaken[state])) found[state] = 1;
  }
  // Steps are a last resort, or "x = 1" would find the state after "reads x = 1, sets x = 2".
  if (found.includes(1)) return found;
  const steps = view.steps.map((step) => has(step.sentence));
  for (const [edge, to] of view.to.entries()) if (steps[view.step[edge]]) found[to] = 1;
  return found;
}

/**
 * Marks the states with a task or Var that matches. It walks the tree of shortest paths and keeps
 * one set of matches up to date, which is much quicker than working out the contents of every state.
 * @param {Graph} graph
 * @param {(text: string) => boolean} has
 */
function statesContaining(graph, has) {
  /** @param {Step} step */
  const matchChanges = ({ tasks = [], vars = [] }) => [
    ...tasks.map((task) => ({
      key: `task ${task.place}`,
      matches: has(`${task.name} ${task.status} ${task.detail ?? ""}`),
    })),
    ...vars.map((variable) => ({ key: `var ${variable.key}`, matches: has(`${variable.name} = ${variable.value}`) })),
  ];
  const changes = graph.view.steps.map(matchChanges);
  const found = new Uint8Array(graph.size);
  /** @type {Set<string>} */
  const matching = new Set();
  /** @param {{key: string}[]} flips */
  const flip = (flips) => {
    for (const { key } of flips) if (!matching.delete(key)) matching.add(key);
  };
  /** States to enter, and what to undo on leaving one. @type {(number | {key: string}[])[]} */
  const stack = [0];
  for (let next = stack.pop(); next !== undefined; next = stack.pop()) {
    if (typeof next !== "number") {
      flip(next);
      continue;
    }
    const step = next ? changes[graph.view.step[graph.via[next]]] : matchChanges(graph.view.setup);
    const flips = step.filter(({ key, matches }) => matches !== matching.has(key));
    flip(flips);
    found[next] = Math.min(matching.size, 1);
    stack.push(flips);
    for (const edge of graph.out(next)) if (graph.via[graph.view.to[edge]] === edge) stack.push(graph.view.to[edge]);
  }
  return found;
}

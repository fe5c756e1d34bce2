// Finds states by what they hold.

import { pass, routeOf } from "ravel/messages";

/** @import { Transit } from "ravel/messages" */
/** @import { Step, Task, Var } from "ravel/data" */
/** @import { Graph } from "ravel/graph" */

/** Letter case and the width of characters do not count. @param {string} text */
const fold = (text) => text.normalize("NFKC").toLowerCase();

/** A letter of a script that has spaces between its words, or a digit. */
const WORD_PART = "[\\p{Ll}\\p{Lu}\\p{N}]";

/**
 * Returns a test for a term, in which spaces do not count. It must start where a word starts, so
 * "locked" is not found in "unlocked". A number must match to its end, so "x = 1" is not in "x = 10".
 * @param {string} term
 */
function testFor(term) {
  const letters = [...term].map((letter) => letter.replace(/[$()*+.?[\\\]^{|}]/, "\\$&")).join("\\s*");
  const start = new RegExp(`^${WORD_PART}`, "u").test(term) ? `(?<!${WORD_PART})` : "";
  const pattern = new RegExp(start + letters + (/\d$/.test(term) ? "(?!\\d)" : ""), "u");
  return (/** @type {string | undefined} */ text) => pattern.test(fold(text ?? ""));
}

/** @param {Var} variable */
const varText = ({ name, value }) => `${name} = ${value}`;

/**
 * Returns the states that match every term, nearest to the start first. Terms are separated by ";".
 * A group matches by what its card says, or if one of its states does.
 * @param {Graph} graph
 * @param {Graph} full The graph of which it is a view, or itself.
 * @param {string} query
 */
export function search(graph, full, query) {
  const terms = fold(query).replace(/\s/g, "").replaceAll("->", "→").split(";").filter(Boolean);
  if (graph === full || terms.some((term) => NUMBER.test(term))) return matchAll(graph, terms, true);
  const byMember = matchAll(full, terms, true).map((state) => graph.view.nodeOf?.[state]);
  // A page may have only a part of the full graph, so the view's own steps are a last resort.
  const found = new Set([...byMember, ...matchAll(graph, terms, byMember.length === 0)]);
  return graph.order.filter((group) => found.has(group));
}

const NUMBER = /^(state|group)?#\d+$/;

/** @param {Graph} graph @param {string[]} terms @param {boolean} bySteps */
function matchAll(graph, terms, bySteps) {
  const matches = terms.map((term) => match(graph, term, bySteps));
  return terms.length ? graph.order.filter((state) => matches.every((found) => found[state])) : [];
}

/** @param {Graph} graph @param {string} term @param {boolean} bySteps Whether to try steps if no state matches. */
function match(graph, term, bySteps) {
  const { view } = graph;
  if (NUMBER.test(term)) return graph.part([Number(term.split("#")[1])]).states;
  const has = testFor(term);
  const found = statesContaining(graph, has);
  for (const state of statesCarrying(graph, has)) found[state] = 1;
  const doomed = term.length > 3 && has("only bad ends remain");
  for (const state of graph.order) {
    const texts = [...graph.lines(state).map((line) => line.text), graph.stateGroup(state)?.name];
    if (texts.some((text) => text && has(text)) || (doomed && graph.doomed[state])) found[state] = 1;
    if (term.endsWith("unexplored") && view.untaken[state]) found[state] = 1;
  }
  // Steps are a last resort, or "x = 1" would find the state after "reads x = 1, sets x = 2".
  if (found.includes(1) || !bySteps) return found;
  const steps = view.steps.map((step) =>
    [step.sentence, step.where, step.source, step.output, ...(step.locals ?? []).map(varText)].some(has),
  );
  for (const [edge, to] of view.to.entries()) {
    if (steps[view.step[edge]] || view.merged?.[edge].steps.some((one) => steps[one.step] || has(one.sentence)))
      found[to] = 1;
  }
  return found;
}

/** Yields the states with a message in flight that matches. @param {Graph} graph @param {(text: string) => boolean} has */
function* statesCarrying(graph, has) {
  const { setup, steps, to } = graph.view;
  if (![setup, ...steps].some((step) => step.messages)) return;
  const nameOf = graph.namer();
  /** @type {WeakMap<Transit, boolean>} */
  const known = new WeakMap();
  /** @param {Transit} transit */
  const matches = (transit) => {
    if (!known.has(transit)) known.set(transit, has(`${routeOf(transit, nameOf)} ${transit.text}`));
    return known.get(transit);
  };
  /** @param {Transit[]} before @param {Step} step @param {number} number It need only differ from those of earlier steps. */
  const after = (before, step, number) => {
    const waiting = step.messages ? [...before] : before;
    pass(waiting, step, number);
    return waiting;
  };
  const ahead = new Map([[0, after([], setup, 0)]]);
  for (const [state, waiting] of ahead) {
    ahead.delete(state);
    if (waiting.some(matches)) yield state;
    for (const edge of graph.out(state)) {
      if (graph.via[to[edge]] === edge) ahead.set(to[edge], after(waiting, graph.step(edge), to[edge]));
    }
  }
}

/**
 * Marks the states with a task or Var that matches. It walks the tree of shortest paths and keeps
 * one set of matches up to date, which is much quicker than working out the contents of every state.
 * @param {Graph} graph
 * @param {(text: string) => boolean} has
 */
function statesContaining(graph, has) {
  const { overlay, steps } = graph.view;
  const localsKnown = steps.every((step) => step.locals);
  /** @param {Task} task */
  const taskMatches = ({ place, name, status, detail = "", where = "" }) =>
    (overlay?.groups.map((group) => group.tasks[place]) ?? [name]).some(
      (called) => has(`${called} ${status} ${detail}`) || has(`${called} ${detail} ${where}`),
    );
  /** @param {Step} step */
  const matchChanges = ({ tasks = [], vars = [], locals = [] }) => [
    ...tasks.map((task) => ({ key: `task ${task.place}`, matches: taskMatches(task) })),
    ...[...vars, ...(localsKnown ? locals : [])].map((v) => ({ key: `var ${v.key}`, matches: has(varText(v)) })),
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

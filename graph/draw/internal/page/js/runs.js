// Finds real runs of a program's full graph.

import { Walk } from "ravel/walk";

/** @import { Path } from "ravel/data" */
/** @import { Graph } from "ravel/graph" */

/** @param {Graph} full */
export function failingRun(full) {
  const { mark } = full.view;
  return mark && new Walk(full, mark.edges, { title: "The failing run", marked: true, loop: mark.loop });
}

/** @param {Graph} full @param {Path} path */
export const keptRun = (full, path) =>
  new Walk(full, full.follow(path), { title: path.seed ? `Seed ${path.seed}` : "A run", seed: path.seed });

/** Returns a run that is worth a first look, or else the start. @param {Graph} full */
export function someRun(full) {
  const [path] = full.view.paths ?? [];
  const end = full.order.find((state) => full.lines(state).length > 0) ?? full.order[full.size - 1];
  return failingRun(full) ?? (path ? keptRun(full, path) : shortestRun(full, end));
}

/** @param {Graph} graph @param {number} state */
export const shortestRun = (graph, state) => new Walk(graph, graph.pathTo(state), { title: "A shortest path" });

/**
 * Returns a walk that stands at one of some states, if the page has any of them. A path through the
 * graph of a program that is not isolated may be no run, so there it first tries the runs that were made.
 * @param {Graph} full @param {Set<number>} goals
 */
export function runTo(full, goals) {
  const { isolated, paths = [], to } = full.view;
  for (const run of [failingRun(full), ...(isolated ? [] : paths.map((path) => keptRun(full, path)))]) {
    const index = run?.edges.findIndex((edge) => goals.has(to[edge])) ?? -1;
    if (!run || index < 0) continue;
    run.seek(index + 1);
    return run;
  }
  const nearest = full.order.find((state) => goals.has(state));
  return nearest === undefined ? undefined : shortestRun(full, nearest);
}

/**
 * Returns a run to a group of a view: to a bad end in it, or else to any end or state in it.
 * @param {Graph} full @param {Graph} merged @param {number} group
 */
export function runToGroup(full, merged, group) {
  const members = full.order.filter((state) => merged.view.nodeOf?.[state] === group);
  const ends = members.filter((state) => full.lines(state).length > 0);
  const goals = [ends.filter((state) => full.doomed[state]), ends, members].find((states) => states.length > 0);
  return runTo(full, new Set(goals));
}

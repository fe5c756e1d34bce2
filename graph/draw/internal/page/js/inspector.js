// Shows the current state: the step that led to it, its choices, and every task and Var.

import { count, element, fill, span } from "ravel/dom";
import { tint } from "ravel/theme";

/** @import { Step, Task, Var, View } from "ravel/data" */
/** @import { Graph } from "ravel/graph" */
/** @import { Walk } from "ravel/walk" */

/**
 * @param {Walk} walk
 * @param {Walk} shown The same walk in the view that the picture has.
 * @param {(edge: number) => void} take
 */
export function showState(walk, shown, take) {
  const { graph, state, at } = walk;
  const { view } = graph;
  const isRun = !graph.merged;
  const now = graph.contents(walk.edges.slice(0, at));
  const before = at && isRun ? graph.contents(walk.edges.slice(0, at - 1)) : now;
  const tasksBefore = new Map(before.tasks.map((task) => [task.place, task]));
  const varsBefore = new Map([...before.vars, ...before.locals].map((variable) => [variable.key, variable]));
  /** @param {Var[]} variables */
  const varRows = (variables) => variables.map((variable) => varRow(variable, varsBefore.get(variable.key)));
  const lastChance = walk.origin.marked && at > 0 && at === view.mark?.lastChance;

  fill("state", [
    ...heading(walk, shown),
    ...banners(graph, state),
    ...section(
      "Last step",
      at && isRun
        ? [element("div", { className: "row last" }, ...stepParts(view, graph.step(walk.edges[at - 1])))]
        : [],
    ),
    lastChance && element("p", { className: "banner chance" }, view.mark?.instead),
  ]);
  fill(
    "choices",
    section(
      view.kind === "outcomes" ? "Steps that decide" : "Choices",
      [...walk.choices().map((edge) => choiceRow(walk, edge, take)), ...missingChoices(view, state)],
      "← → pick · ↓ take · ↑ back",
    ),
  );
  fill("contents", [
    ...section("Vars", varRows(now.vars)),
    ...section("Locals", varRows(named(now.locals, now.tasks))),
    ...section(
      "Tasks",
      now.tasks.map((task) => taskRow(view, task, tasksBefore.get(task.place))),
    ),
  ]);
}

/**
 * Puts its task's name before each local whose key starts with a place, and drops those of tasks that are done.
 * @param {Var[]} locals @param {Task[]} tasks
 */
function named(locals, tasks) {
  return locals.flatMap((local) => {
    const task = tasks.find(({ place }) => local.key.startsWith(`${place} `));
    return task?.status === "done" ? [] : [{ ...local, name: task ? `${task.name}: ${local.name}` : local.name }];
  });
}

/** Names the state, and says which states it stands for or is merged with. @param {Walk} walk @param {Walk} shown */
function heading({ graph, state, at }, shown) {
  const members = count(shown.graph.view.members?.[shown.state] ?? 0, "state");
  if (graph.view.overlay) return [element("h2", {}, `Group #${state}`, span("muted", state ? "" : "the start"))];
  if (graph.merged) return [element("h2", {}, `Group #${state}`, span("muted", `stands for ${members}`))];
  return [
    element("h2", {}, `State #${state}`, span("muted", at ? `after ${count(at, "step")}` : "the start")),
    shown.graph !== graph && span("muted within", `in group #${shown.state}, which stands for ${members}`),
  ];
}

/** @param {Graph} graph @param {number} state */
function banners(graph, state) {
  /** @type {HTMLElement[]} */
  const made = [];
  for (const { text, color, remark } of graph.lines(state)) {
    if (remark) made.at(-1)?.append(span("remark", text));
    else made.push(element("p", color ? { className: "banner", style: tint(color) } : { className: "prospect" }, text));
  }
  const group = graph.stateGroup(state);
  if (group)
    made.push(element("p", { className: "banner", style: tint(group.color) }, `tasks like these: ${group.name}`));
  if (graph.doomed[state] && !made.length)
    made.push(element("p", { className: "banner doomed" }, "only bad ends remain"));
  return made;
}

/** @param {string} title @param {HTMLElement[]} rows */
const section = (title, rows, hint = "") =>
  rows.length ? [element("h3", {}, title, span("hint", hint)), ...rows] : [];

/** @param {View} view @param {Step} step */
function stepParts(view, step) {
  const locals = step.locals?.map(({ name, value }) => `${name} = ${value}`).join(", ");
  return [
    element("span", { className: "symbol", style: tint(view.colors[step.actor]) }),
    element(
      "span",
      { className: "grow" },
      element("b", {}, step.name),
      step.sentence.slice(step.name.length),
      locals && span("muted", ` [${locals}]`),
      span("where", step.where),
      step.source && element("code", { className: "source" }, step.source),
    ),
  ];
}

/** An edge of a view that merges states lists the steps that it stands for. @param {Walk} walk @param {number} edge @param {(edge: number) => void} take */
function choiceRow({ graph, choice }, edge, take) {
  const { view } = graph;
  const merged = view.merged?.[edge];
  const runs = merged ? undefined : view.runs?.[edge];
  /** @param {Step} step @param {string | undefined} figure */
  const row = (step, figure) =>
    element("span", { className: "row" }, ...stepParts(view, step), figure && span("figure", figure));
  const rows = merged
    ? graph.mergedSteps(edge).map((step) => row(step, step.odds))
    : [row(graph.step(edge), runs === undefined ? undefined : `${runs.toLocaleString("en")}×`)];
  return element(
    "button",
    { className: "choice", ariaCurrent: String(edge === choice), onclick: () => take(edge) },
    merged?.odds && span("odds", `to group #${view.to[edge]}: ${merged.odds}`),
    ...rows,
    merged?.more ? span("row muted", `or ${count(merged.more, "other step")}`) : undefined,
    graph.decides(edge) && span("row warning", "leaves only bad ends"),
  );
}

/** @param {View} view @param {number} state */
function missingChoices({ untaken, omitted }, state) {
  return [
    untaken[state] && `${count(untaken[state], "choice")} unexplored`,
    omitted[state] && `${count(omitted[state], "transition")} left out of this page`,
  ].flatMap((text) => (text ? [element("div", { className: "row missing" }, text)] : []));
}

/** @param {Var} variable @param {Var | undefined} before */
function varRow({ name, value }, before) {
  const changed = value !== before?.value;
  return element(
    "div",
    { className: changed ? "row var changed" : "row var" },
    element("span", { className: "grow" }, element("b", {}, name), ` = ${value}`),
    changed && span("figure", before ? `was ${before.value}` : "new"),
  );
}

/** Deeper tasks are indented no further, to leave room for their text. */
const MAX_INDENT = 6;

/** @param {View} view @param {Task} task @param {Task | undefined} before */
function taskRow(view, task, before) {
  const changed = task.status !== before?.status || task.detail !== before?.detail;
  const indent = Math.min(task.place.split(".").length - 1, MAX_INDENT);
  return element(
    "div",
    {
      className: changed ? "row task changed" : "row task",
      style: `${tint(view.colors[task.place])}; --indent: ${indent}`,
    },
    span(`symbol ${task.status}`, ""),
    element(
      "span",
      { className: "grow" },
      element("b", {}, task.name),
      ` ${task.detail ?? task.status}`,
      span("where", task.where),
    ),
    changed && span("figure", before ? `was ${before.status}` : "new"),
  );
}

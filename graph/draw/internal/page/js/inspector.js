// Shows the current state: the step that led to it, its choices, and every task and Var.

import { count, element, fill, span } from "ravel/dom";
import { tint } from "ravel/theme";

/** @import { Step, Task, Var, View } from "ravel/data" */
/** @import { Walk } from "ravel/walk" */

/** @param {Walk} walk @param {(edge: number) => void} take */
export function showState(walk, take) {
  const { graph, state, at } = walk;
  const { view } = graph;
  const contents = graph.contents(walk.edges.slice(0, at));
  const before = at ? graph.contents(walk.edges.slice(0, at - 1)) : contents;
  const tasksBefore = new Map(before.tasks.map((task) => [task.place, task]));
  const varsBefore = new Map(before.vars.map((variable) => [variable.key, variable]));
  const outcome = graph.outcome(state);
  const group = graph.stateGroup(state);

  fill("state", [
    element("h2", {}, `State #${state}`, span("muted", at ? `after ${count(at, "step")}` : "the start")),
    group && element("p", { className: "banner", style: tint(group.color) }, group.name),
    outcome && element("p", { className: "banner", style: tint(outcome.color) }, outcome.text),
    ...section(
      "Last step",
      at ? [element("div", { className: "row" }, ...stepParts(view, graph.step(walk.edges[at - 1])))] : [],
    ),
    ...section(
      "Choices",
      [...walk.choices().map((edge) => choiceRow(walk, edge, take)), ...missingChoices(view, state)],
      "← → pick · ↓ take · ↑ back",
    ),
    ...section(
      "Vars",
      contents.vars.map((variable) => varRow(variable, varsBefore.get(variable.key))),
    ),
    ...section(
      "Tasks",
      contents.tasks.map((task) => taskRow(view, task, tasksBefore.get(task.place))),
    ),
  ]);
}

/** @param {string} title @param {HTMLElement[]} rows */
const section = (title, rows, hint = "") =>
  rows.length ? [element("h3", {}, title, span("hint", hint)), ...rows] : [];

/** @param {View} view @param {Step} step */
function stepParts(view, step) {
  return [
    element("span", { className: "symbol", style: tint(view.colors[step.actor]) }),
    element("span", { className: "grow" }, element("b", {}, step.name), ` ${step.text}`, span("where", step.where)),
  ];
}

/** @param {Walk} walk @param {number} edge @param {(edge: number) => void} take */
function choiceRow({ graph, choice }, edge, take) {
  const runs = graph.view.runs?.[edge];
  return element(
    "button",
    { className: "row choice", ariaCurrent: String(edge === choice), onclick: () => take(edge) },
    ...stepParts(graph.view, graph.step(edge)),
    runs !== undefined && span("figure", `${runs.toLocaleString("en")}×`),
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

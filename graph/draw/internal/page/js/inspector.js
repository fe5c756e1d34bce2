// Shows the current state: the step that led to it, its choices, and every task, variable and message.

import { count, element, fill, span } from "ravel/dom";
import { symbolOf } from "ravel/graph";
import { routeOf } from "ravel/messages";
import { tint } from "ravel/theme";

/** @import { Step, Task, Var, View } from "ravel/data" */
/** @import { Graph } from "ravel/graph" */
/** @import { Transit } from "ravel/messages" */
/** @import { Walk } from "ravel/walk" */

/**
 * @param {Walk} walk
 * @param {Walk} shown The same walk in the view that the picture has.
 * @param {(edge: number) => void} take
 * @param {() => void} openRun Shows a real run to the current group.
 */
export function showState(walk, shown, take, openRun) {
  const { graph, state, at } = walk;
  const { view } = graph;
  const isRun = !graph.merged;
  const now = graph.contents(walk.edges.slice(0, at));
  const before = at && isRun ? graph.contents(walk.edges.slice(0, at - 1)) : now;
  const tasksBefore = new Map(before.tasks.map((task) => [task.place, task]));
  const varsBefore = new Map([...before.vars, ...before.locals].map((variable) => [variable.key, variable]));
  /** @param {Var[]} variables */
  const varRows = (variables) => variables.map((variable) => varRow(variable, varsBefore.get(variable.key)));
  const lastChance = walk.origin.marked && at + 1 === view.mark?.lastChance;
  const last = at ? graph.step(walk.edges[at - 1]) : view.setup;
  const [own, ofLibraries] = [false, true].map((is) => now.tasks.filter((task) => Boolean(task.library) === is));
  /** @param {Task[]} tasks */
  const taskRows = (tasks) => tasks.map((task) => taskRow(view, task, tasksBefore.get(task.place), tasks));
  const live = ofLibraries.filter((task) => task.status !== "done");

  fill("state", [
    ...heading(walk, shown),
    ...banners(graph, state),
    ...section("Last step", at && isRun ? [element("div", { className: "row last" }, ...stepParts(view, last))] : []),
    ...section("Output", last.output ? [element("pre", { className: "output", tabIndex: 0 }, last.output)] : []),
    lastChance && element("p", { className: "banner chance" }, view.mark?.instead),
  ]);
  fill("choices", [
    ...section(
      view.kind === "outcomes" ? "Steps that decide" : "Choices",
      [...walk.choices().map((edge) => choiceRow(walk, edge, take)), ...missingChoices(view, state)],
      "← → pick · ↓ take · ↑ back",
    ),
    view.nodeOf?.includes(state) &&
      element("button", { className: "action", onclick: openRun }, "Show a run to this group"),
  ]);
  fill("contents", [
    ...section("Messages in flight", messageRows(now.messages, graph.namer(now.tasks), at)),
    ...section("Variables", varRows(now.vars)),
    ...section("Locals", varRows(named(now.locals, now.tasks))),
    ...section("Tasks", taskRows(own)),
    live.length > 0 && librariesFold(live, taskRows(live)),
  ]);
}

/** Whether the reader has opened the list of the libraries' tasks. */
let showsLibraries = false;

/** @param {Task[]} tasks @param {HTMLElement[]} rows */
function librariesFold(tasks, rows) {
  const names = [...new Set(tasks.map((task) => task.library))].join(", ");
  const summary = element("summary", { className: "muted" }, `${count(tasks.length, "task")} within ${names}`);
  const fold = element("details", { open: showsLibraries }, summary, ...rows);
  fold.ontoggle = () => {
    showsLibraries = fold.open;
  };
  return fold;
}

/** A state can hold thousands of messages. */
const MAX_MESSAGES = 100;

/** @param {Transit[]} messages @param {(place: string) => string} nameOf @param {number} at */
function messageRows(messages, nameOf, at) {
  const rows = messages
    .slice(0, MAX_MESSAGES)
    .map((transit) =>
      element(
        "div",
        { className: at > 0 && transit.sentAt === at ? "row transit changed" : "row transit" },
        element("span", { className: "grow" }, element("b", {}, routeOf(transit, nameOf)), ` ${transit.text}`),
        transit.sentAt > 0 && span("figure", `step ${transit.sentAt}`),
      ),
    );
  const more = messages.length - rows.length;
  return more ? [...rows, span("row muted", `and ${count(more, "other")}`)] : rows;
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
  const lines = graph.lines(state);
  for (const [i, { text, color, remark }] of lines.entries()) {
    // A remark in another colour is about the whole state, and not about the outcome before it.
    if (remark && color === lines[i - 1].color) made.at(-1)?.append(span("remark", text));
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
function choiceRow({ graph, choice, origin }, edge, take) {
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
    origin.marked && edge === view.mark?.insteadEdge && span("row hopeful", "could have ended well"),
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

/** @param {View} view @param {Task} task @param {Task | undefined} before @param {Task[]} listed */
function taskRow(view, task, before, listed) {
  const changed = task.status !== before?.status || task.detail !== before?.detail;
  const depth = task.place.split(".").length - 1;
  const ancestors =
    listed.length > 100 ? depth : listed.filter(({ place }) => task.place.startsWith(`${place}.`)).length;
  const indent = Math.min(ancestors, MAX_INDENT);
  return element(
    "div",
    {
      className: changed ? "row task changed" : "row task",
      style: `${tint(view.colors[task.place])}; --indent: ${indent}`,
    },
    span(`symbol ${symbolOf(task)}`, ""),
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

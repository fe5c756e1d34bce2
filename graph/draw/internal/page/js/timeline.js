// Shows the schedule as a timeline, with a lane for each task.

import { breakable, byId, count, element, fill, firstLine, span } from "ravel/dom";
import { comparePlaces } from "ravel/graph";
import { tint } from "ravel/theme";

/** @import { Step, Task } from "ravel/data" */
/** @import { Walk } from "ravel/walk" */

/** A schedule can have thousands of steps, so only this many are shown each side of the current one. */
const MAX_STEPS_EACH_SIDE = 100;
/** With more lanes than this, those that take none of the steps shown are left out. */
const MAX_LANES = 100;

/**
 * @typedef {object} Lane
 * @property {string} name
 * @property {string} actor Whose colour it has.
 * @property {number[]} turns The numbers of the steps that it took.
 * @property {{after: number, task: Task}[]} changes What it was after each step that changed it.
 */

/** Says which run is shown, beside the buttons that step through it. @param {Walk} walk */
export function showRunTitle(walk) {
  const { graph, edges, origin } = walk;
  const [title, remark] = graph.hasRun(edges)
    ? [origin.title ?? "Your path", ending(walk)]
    : ["Only a path", "the program is not isolated, and this page has no run that takes these steps"];
  fill("schedule-title", graph.merged || !edges.length ? [] : [element("b", {}, title), span("muted", remark)]);
}

/** @param {Walk} walk @param {(at: number) => void} seek */
export function showTimeline(walk, seek) {
  const { graph, edges, at, origin } = walk;
  byId("schedule").hidden = !edges.length || !graph.hasRun(edges);
  if (byId("schedule").hidden) return;
  // Room for every lane that may come keeps the picture from jumping at each step.
  byId("schedule").style = `--lanes: ${new Set([graph.view.setup, ...graph.view.steps].map(laneKey)).size}`;
  const [first, last] = [Math.max(1, at - MAX_STEPS_EACH_SIDE), Math.min(edges.length, at + MAX_STEPS_EACH_SIDE)];
  const steps = graph.steps(edges.slice(0, last));
  /** Step n is in column n - first + 2, after the names. @param {number} from @param {number} to @param {number} row */
  const area = (from, to, row) => `grid-area: ${row} / ${from - first + 2} / auto / ${to - first + 3}`;

  const cells = [span("name corner", first > 1 ? "… step" : "step")];
  for (let n = first; n <= last; n++) {
    const lastChance = origin.marked && n === graph.view.mark?.lastChance;
    const className = n > walk.loopStart ? "tick loop" : lastChance ? "tick chance" : "tick";
    const ariaCurrent = String(n === at);
    const label = `${n > walk.loopStart ? "↻ " : ""}${n}${lastChance ? " last chance" : ""}${n === last && last < edges.length ? " …" : ""}`;
    cells.push(
      element("button", { className, ariaCurrent, tabIndex: -1, style: area(n, n, 1), onclick: () => seek(n) }, label),
    );
  }
  for (const [index, lane] of lanes(steps, first).entries()) {
    const row = index + 2;
    const color = tint(graph.view.colors[lane.actor]);
    cells.push(
      element(
        "span",
        { className: "name", title: lane.name, style: `${color}; grid-row: ${row}` },
        span("symbol", ""),
        element("span", {}, ...breakable(lane.name)),
      ),
    );
    for (const [i, { after, task }] of lane.changes.entries()) {
      const [from, to] = [Math.max(after + 1, first), lane.changes[i + 1]?.after ?? last];
      if (task.status === "done" || from > to) continue;
      cells.push(
        element("span", {
          className: `status ${task.status}`,
          title: task.detail ?? task.status,
          style: `${color}; ${area(from, to, row)}`,
        }),
      );
    }
    for (const n of lane.turns) {
      const properties = {
        className: n > at ? "turn ahead" : "turn",
        ariaCurrent: String(n === at),
        title: steps[n].sentence,
        tabIndex: -1,
      };
      cells.push(
        element(
          "button",
          { ...properties, style: `${color}; ${area(n, n, row)}`, onclick: () => seek(n) },
          steps[n].text,
          steps[n].output && span("printed", firstLine(steps[n].output)),
        ),
      );
    }
  }
  fill("lanes", cells);
  scrollToCurrent(byId("lanes"), cells[0]);
}

/**
 * Brings the current step into sight. scrollIntoView would scroll the whole page too.
 * @param {HTMLElement} pane @param {HTMLElement} corner It is as wide as the names, and as high as the steps' numbers.
 */
function scrollToCurrent(pane, corner) {
  const current = pane.querySelector('.turn[aria-current="true"]');
  if (!(current instanceof HTMLElement)) return pane.scrollTo(0, 0);
  const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = current;
  const spare = Math.max(pane.clientWidth - corner.offsetWidth - offsetWidth, 0);
  pane.scrollLeft = offsetLeft - corner.offsetWidth - spare / 2;
  const [least, most] = [offsetTop + offsetHeight + 4 - pane.clientHeight, offsetTop - corner.offsetHeight - 2];
  pane.scrollTop = Math.min(Math.max(pane.scrollTop, least), most);
}

/**
 * All the tasks of a library share one lane. Rules and callbacks go by their names, as one actor may run several.
 * @param {Step} step
 */
const laneKey = ({ actor, kind, name, library }) => library ?? (kind === "rule" ? `rule ${name}` : actor);

/** Returns the lanes that have something to show from a step on. @param {Step[]} steps @param {number} first */
function lanes(steps, first) {
  /** @type {Map<string, Lane>} */
  const byKey = new Map();
  /** @param {string} key @param {string} actor @param {string} name */
  const laneFor = (key, actor, name) => {
    const found = byKey.get(key) ?? { name, actor, turns: [], changes: [] };
    byKey.set(key, found);
    return found;
  };
  for (const [n, step] of steps.entries()) {
    if (n >= first) {
      const lane = laneFor(laneKey(step), step.library ?? step.actor, step.name);
      lane.name = step.library ?? step.name; // a task may be renamed
      lane.turns.push(n);
    }
    for (const task of step.tasks ?? []) {
      // A task that goes back into its library is shown no further.
      if (!task.library) laneFor(task.place, task.place, task.name).changes.push({ after: n, task });
      else byKey.get(task.place)?.changes.push({ after: n, task: { ...task, status: "done" } });
    }
  }
  /** @param {Lane} lane */
  const alive = ({ changes }) =>
    changes.some(({ after, task }, i) => after >= first || (i === changes.length - 1 && task.status !== "done"));
  return [...byKey.values()]
    .filter((lane) => lane.turns.length || (byKey.size <= MAX_LANES && alive(lane)))
    .sort((a, b) => comparePlaces(a.actor, b.actor));
}

/** @param {Walk} walk */
function ending({ graph, edges, at, origin }) {
  const parts = [`step ${at} of ${edges.length}`];
  if (origin.loop) parts.push(`a loop of ${count(origin.loop, "step")} repeats for ever`);
  else parts.push(...graph.lines(graph.view.to[edges[edges.length - 1]] ?? 0).map((line) => line.text));
  return parts.join(" · ");
}

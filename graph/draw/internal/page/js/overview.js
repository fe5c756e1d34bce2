// Shows what is known of a whole view: its figures, notes, outcomes and groups.

import { byId, element, fill, inputById, span } from "ravel/dom";
import { tint } from "ravel/theme";

/** @import { View } from "ravel/data" */

/** @param {View[]} views @param {View} view @param {(view: View | undefined) => void} open */
export function showHeader(views, view, open) {
  /** @param {string} label @param {boolean} current @param {View | undefined} target */
  const tab = (label, current, target) =>
    element("button", { ariaCurrent: String(current), disabled: !target, onclick: () => open(target) }, label);
  const titles = new Map(views.map((other) => [other.tab, other.title]));
  const tabs = [...titles].map(([n, title]) => tab(title, n === view.tab, nearestView(views, n, view.kind)));
  /** @param {View["kind"]} kind */
  const sibling = (kind) => views.find((other) => other.tab === view.tab && other.kind === kind);

  fill("programs", tabs.length > 1 ? tabs : [element("h1", {}, view.title)]);
  fill("kinds", [
    tab("Full", view.kind === "full", sibling("full")),
    tab("Tasks", view.kind === "tasks", sibling("tasks")),
  ]);
  fill("figures", [
    view.complete ? span("badge whole", "complete") : span("badge partial", "incomplete"),
    view.figures,
  ]);
  fill(
    "notes",
    (view.notes ?? []).map((note) => element("p", {}, note)),
  );
  inputById("seed").hidden = !view.paths;
  inputById("seed").placeholder = `Seed ${view.paths?.[0].seed}–${view.paths?.at(-1)?.seed}`;
  byId("mark").hidden = !view.mark;
  fill("mark", [element("b", {}, "Failure"), view.mark?.note]);
  showLegend(view);
}

/** @param {View} view */
function showLegend({ kind, untaken, omitted }) {
  /** @param {string} symbol @param {string} meaning */
  const entry = (symbol, meaning = symbol) => element("span", {}, span(`symbol ${symbol}`, ""), meaning);
  const gaps = [untaken.some(Boolean) && "unexplored", omitted.some(Boolean) && "left out"].filter(Boolean);
  fill("legend", [
    ...(kind === "full" ? ["runnable", "blocked", "done"] : ["live", "done"]).map((status) => entry(status)),
    gaps.length > 0 && entry("open", `choices ${gaps.join(" or ")}`),
  ]);
}

/** Returns a tab's view of this kind, or else its other one. @param {View[]} views @param {number} tab @param {View["kind"]} kind */
export function nearestView(views, tab, kind) {
  const own = views.filter((view) => view.tab === tab);
  return own.find((view) => view.kind === kind) ?? own.at(0);
}

/**
 * @param {View} view
 * @param {number | undefined} chosen The outcome whose paths are highlighted.
 * @param {(outcome: number) => void} choose
 */
export function showOverview(view, chosen, choose) {
  const groups = (view.overlay?.groups ?? []).map(({ name, figures, color }) =>
    element(
      "div",
      { className: "row", style: tint(color) },
      span("symbol", ""),
      span("grow", name),
      span("figure", figures),
    ),
  );
  const outcomes = view.outcomes.map((outcome, index) =>
    element(
      "button",
      {
        className: "row outcome",
        title: "Highlight the paths to this outcome",
        ariaCurrent: String(index === chosen),
        disabled: !view.end.includes(index + 1),
        style: tint(outcome.color),
        onclick: () => choose(index),
      },
      span("symbol square", ""),
      span("grow", outcome.text),
      span("figure", outcome.share),
    ),
  );
  fill(
    "overview",
    groups.length
      ? [element("h3", {}, "Programs"), ...groups]
      : [element("h3", {}, "Outcomes"), ...outcomes, !outcomes.length && span("muted", "No run ends in this graph.")],
  );
}

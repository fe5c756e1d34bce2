// Shows what is known of a whole view: its figures, notes, outcomes and groups.

import { byId, element, fill, inputById, span } from "ravel/dom";
import { tint } from "ravel/theme";

/** @import { View } from "ravel/data" */

/**
 * @param {View[]} views
 * @param {View} view
 * @param {View["kind"]} kind The kind in which another program opens.
 * @param {(view: View | undefined) => void} open
 */
export function showHeader(views, view, kind, open) {
  /** @param {string} label @param {boolean} current @param {View | undefined} target */
  const tab = (label, current, target) =>
    element("button", { ariaCurrent: String(current), onclick: () => open(target) }, label);
  const titles = new Map(views.map((other) => [other.tab, other.title]));
  const tabs = [...titles].map(([n, title]) => tab(title, n === view.tab, nearestView(views, n, kind)));
  const own = views.filter((other) => other.tab === view.tab);
  const { paths, mark } = own[0];

  fill("programs", tabs.length > 1 ? tabs : [element("h1", {}, view.title)]);
  fill(
    "kinds",
    view.overlay
      ? []
      : own.map((other) => tab(other.name[0].toUpperCase() + other.name.slice(1), other === view, other)),
  );
  fill("figures", [
    view.complete ? span("badge whole", "complete") : span("badge partial", "incomplete"),
    view.figures,
  ]);
  fill(
    "notes",
    [...(view.overlay?.changes ?? []), ...(view.notes ?? [])].map((note) => element("p", {}, note)),
  );
  inputById("seed").hidden = !paths;
  inputById("seed").placeholder = `Seed ${paths?.[0].seed}–${paths?.at(-1)?.seed}`;
  byId("mark").hidden = !mark;
  fill("mark", [element("b", {}, "Failure"), mark?.note]);
  byId("chance").hidden = !mark?.lastChance;
  fill("chance", [mark?.instead]);
  showLegend(view);
}

/** @param {View} view */
function showLegend({ kind, untaken, omitted, doomed }) {
  /** @param {string} symbol @param {string} meaning */
  const entry = (symbol, meaning = symbol) => element("span", {}, span(`symbol ${symbol}`, ""), meaning);
  const gaps = [untaken.some(Boolean) && "unexplored", omitted.some(Boolean) && "left out"].filter(Boolean);
  const statuses = { full: ["runnable", "blocked", "done"], tasks: ["live", "done"], outcomes: [], vars: [] };
  fill("legend", [
    ...statuses[kind].map((status) => entry(status)),
    doomed.length > 0 && entry("doomed", "only bad ends remain"),
    gaps.length > 0 && entry("open", `choices ${gaps.join(" or ")}`),
  ]);
}

/** Returns a tab's view of this kind, or else its first. @param {View[]} views @param {number} tab @param {View["kind"]} kind */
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
        disabled: !outcome.states.length,
        style: tint(outcome.color),
        onclick: () => choose(index),
      },
      span("symbol square", ""),
      span("grow", outcome.text),
      span("figure", outcome.share),
    ),
  );
  fill("overview", [
    element("h3", {}, "Outcomes"),
    ...outcomes,
    !outcomes.length && span("muted", "No run ends in this graph."),
    groups.length > 0 && element("h3", {}, "States and transitions"),
    ...groups,
  ]);
}

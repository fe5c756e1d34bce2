// Shows what is known of a whole view: its figures, notes, outcomes and groups.

import { breakable, byId, element, fill, inputById, span } from "ravel/dom";
import { tint } from "ravel/theme";

/** @import { View } from "ravel/data" */

/**
 * @param {View[]} views
 * @param {View} view
 * @param {View["kind"]} kind The kind in which another program opens.
 * @param {boolean} showsSequence Whether the sequence diagram takes the place of the view's graph.
 * @param {(view: View) => void} open
 */
export function showHeader(views, view, kind, showsSequence, open) {
  /** @param {View} target @param {boolean} current @param {(Node | string)[]} label */
  const tab = (target, current, ...label) =>
    element("button", { ariaCurrent: String(current), onclick: () => open(target) }, ...label);
  const tabs = inEachTab(views, kind).map((other) =>
    tab(other, other.tab === view.tab, other.title, other.overlay ? "" : span("size", ` ${other.size}`)),
  );
  const own = views.filter((other) => other.tab === view.tab);
  const { seeds, mark } = own[0];

  fill("programs", tabs.length > 1 ? tabs : [element("h1", {}, ...breakable(view.title))]);
  fill(
    "kinds",
    view.overlay
      ? []
      : own.map((other) =>
          tab(other, other === view && !showsSequence, other.name[0].toUpperCase() + other.name.slice(1)),
        ),
  );
  Object.assign(byId("to-sequence"), { hidden: Boolean(view.overlay), ariaCurrent: String(showsSequence) });
  fill("figures", [
    view.complete ? span("badge whole", "complete") : span("badge partial", "incomplete"),
    view.figures,
  ]);
  fill(
    "notes",
    [...(view.overlay?.changes ?? []), ...(view.notes ?? [])].map((note) => element("p", {}, note)),
  );
  inputById("seed").hidden = !seeds;
  inputById("seed").placeholder = `Seed ${seeds}`;
  byId("mark").hidden = !mark;
  fill("mark", [element("b", {}, "Failure"), mark?.note]);
  byId("chance").hidden = !mark?.lastChance;
  fill("chance", [mark?.instead]);
  showLegend(view, showsSequence);
}

/** @param {View} view @param {boolean} showsSequence */
function showLegend({ kind, untaken, omitted, doomed, steps }, showsSequence) {
  /** @param {string} symbol @param {string} meaning */
  const entry = (symbol, meaning = symbol) => element("span", {}, span(`symbol ${symbol}`, ""), meaning);
  if (showsSequence) {
    const marks = ["──▸ received", "──✕ lost", "╌╌○ still in flight", "┊ blocked"];
    return fill(
      "legend",
      marks.map((meaning) => span("", meaning)),
    );
  }
  const gaps = [untaken.some(Boolean) && "unexplored", omitted.some(Boolean) && "left out"].filter(Boolean);
  const statuses = { full: ["runnable", "blocked", "done"], tasks: ["live", "done"], outcomes: [], vars: [] };
  fill("legend", [
    ...statuses[kind].map((status) => entry(status)),
    kind === "full" && steps.some(({ tasks }) => tasks?.some((task) => task.failed)) && entry("failed"),
    doomed.length > 0 && entry("doomed", "only bad ends remain"),
    gaps.length > 0 && entry("open", `choices ${gaps.join(" or ")}`),
  ]);
}

/** Returns each tab's view of this kind, or else its first. @param {View[]} views @param {View["kind"]} kind */
export function inEachTab(views, kind) {
  const tabs = Map.groupBy(views, (view) => view.tab).values();
  return [...tabs].map((own) => own.find((view) => view.kind === kind) ?? own[0]);
}

/**
 * @param {View} view
 * @param {View[]} compared A view of each program on the page.
 * @param {number | undefined} chosen The outcome whose paths are highlighted.
 * @param {(outcome: number) => void} choose
 */
export function showOverview(view, compared, chosen, choose) {
  const programs = compared
    .filter((other) => !other.overlay)
    .map(({ title, figures }) =>
      element(
        "div",
        { className: "row program" },
        element("span", { className: "grow" }, element("b", {}, title), ` ${figures}`),
      ),
    );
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
    groups.length > 0 && element("h3", {}, "Groups and transitions"),
    ...groups,
    ...(programs.length > 1 ? [element("h3", {}, "Programs"), ...programs] : []),
  ]);
}

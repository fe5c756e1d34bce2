// Holds what the reader has chosen, and wires the controls to it.

import { byId, count, fill, inputById } from "ravel/dom";
import { listenForGestures } from "ravel/gestures";
import { Graph } from "ravel/graph";
import { showState } from "ravel/inspector";
import { listenForKeys } from "ravel/keys";
import { nearestView, showHeader, showOverview } from "ravel/overview";
import { Picture } from "ravel/picture";
import { search } from "ravel/search";
import { watchTheme } from "ravel/theme";
import { showTimeline } from "ravel/timeline";
import { Walk } from "ravel/walk";

/** @import { Data, View } from "ravel/data" */
/** @import { Subgraph } from "ravel/graph" */

/** @type {Data} */
const { views, open } = JSON.parse(byId("data").textContent);
const canvas = /** @type {HTMLCanvasElement} */ (byId("picture"));
const [searchBox, seedBox] = [inputById("search"), inputById("seed")];

let graph = new Graph(views[open]);
let walk = new Walk(graph);
/** What is highlighted, and why. @type {{part?: Subgraph, outcome?: number, found?: number[]}} */
let highlight = {};
/** Tests ask it where states are drawn. */
export const picture = new Picture(canvas, walk);

/** Returns a handler that makes a change and shows it. @template {unknown[]} Args @param {(...args: Args) => void} change */
const redrawing =
  (change) =>
  (/** @type {Args} */ ...args) => {
    change(...args);
    show();
  };

function show() {
  showOverview(graph.view, highlight.outcome, redrawing(chooseOutcome));
  showState(
    walk,
    redrawing((edge) => walk.forward(edge)),
  );
  showTimeline(
    walk,
    redrawing((at) => walk.seek(at)),
  );
  const { found } = highlight;
  const index = found?.indexOf(walk.state) ?? -1;
  fill("found", [found && `${index < 0 ? "" : `${index + 1} of `}${count(found.length, "state")}`]);
  if (document.activeElement !== seedBox) {
    seedBox.value = walk.origin.seed ?? "";
    fill("seed-error", []);
  }
  picture.show(walk, highlight.part);
}

/** Keeps the search, and the seed or the failing run, if the new view has them. @param {View | undefined} view */
function openView(view) {
  if (!view || view === graph.view) return;
  const { seed, marked } = walk.origin;
  graph = new Graph(view);
  walk = new Walk(graph);
  showHeader(views, view, redrawing(openView));
  find();
  if (marked) followMark();
  if (seed) followSeed(seed);
}

function followMark() {
  const { mark } = graph.view;
  if (mark) walk = new Walk(graph, mark.edges, { title: "The failing run", marked: true, loop: mark.loop });
}

/** @param {string} typed */
function followSeed(typed) {
  const seed = typed
    .normalize("NFKC")
    .replace(/[\s,_]/g, "")
    .replace(/^0+(?=\d)/, "");
  const path = graph.view.paths?.find((path) => path.seed === seed);
  fill("seed-error", [!path && seed && "not kept in this page"]);
  walk = path ? new Walk(graph, graph.follow(path), { title: `Seed ${seed}`, seed }) : new Walk(graph);
}

/** Highlights the paths to an outcome and walks the shortest, or undoes that. @param {number} outcome */
function chooseOutcome(outcome) {
  if (outcome === highlight.outcome) return clear();
  const ends = graph.order.filter((state) => graph.view.end[state] === outcome + 1);
  searchBox.value = "";
  highlight = { part: graph.leadingTo(ends), outcome };
  walk = new Walk(graph, graph.pathTo(ends[0]), { title: "A shortest path" });
}

function find() {
  const found = search(graph, searchBox.value);
  highlight = searchBox.value.trim() ? { part: { ...graph.part(found), ringed: true }, found } : {};
}

/** Goes to the next (1) or previous (-1) state that was found. @param {number} by */
function nextFound(by) {
  const { found = [] } = highlight;
  const index = found.indexOf(walk.state);
  const state = found.at(index < 0 ? Math.min(by, 0) : (index + by) % found.length);
  if (state === undefined) return;
  walk.visit(state);
  if (picture.painter.shape.detail === "dot") picture.closeUp();
}

function clear() {
  searchBox.value = "";
  highlight = {};
  walk = new Walk(graph);
}

/** @param {number} by */
function nextProgram(by) {
  const tabs = views[views.length - 1].tab + 1;
  openView(nearestView(views, (graph.view.tab + by + tabs) % tabs, graph.view.kind));
}

/** Zooms at the current state, or at the middle if that is out of sight. @param {number} factor */
function zoom(factor) {
  const { painter, size } = picture;
  const at = painter.shows(walk.state) ? painter.at(walk.state) : { x: size.x / 2, y: size.y / 2 };
  picture.move(at, at, factor);
}

/** @param {number} x @param {number} y */
const pan = (x, y) => () => picture.move({ x: x * 120, y: y * 120 }, { x: 0, y: 0 }, 1);

/** What each key does. A button with a data-key does the same. @type {Record<string, () => void>} */
const actions = {
  ArrowDown: redrawing(() => walk.forward()),
  ArrowUp: redrawing(() => walk.seek(walk.at - 1)),
  ArrowLeft: redrawing(() => walk.turn(-1)),
  ArrowRight: redrawing(() => walk.turn(1)),
  Home: redrawing(() => walk.seek(0)),
  End: redrawing(() => walk.seek(Infinity)),
  "Shift+ArrowDown": pan(0, 1),
  "Shift+ArrowUp": pan(0, -1),
  "Shift+ArrowLeft": pan(-1, 0),
  "Shift+ArrowRight": pan(1, 0),
  "+": () => zoom(1.5),
  "=": () => zoom(1.5),
  "-": () => zoom(1 / 1.5),
  0: () => picture.fit(),
  1: () => picture.closeUp(),
  "/": () => searchBox.select(),
  s: () => seedBox.select(),
  n: redrawing(() => nextFound(1)),
  N: redrawing(() => nextFound(-1)),
  f: redrawing(followMark),
  v: redrawing(() => openView(views.find((view) => view.tab === graph.view.tab && view !== graph.view))),
  "]": redrawing(() => nextProgram(1)),
  "[": redrawing(() => nextProgram(-1)),
  "?": () => byId("help").togglePopover(),
  Escape: redrawing(() => (byId("help").matches(":popover-open") ? byId("help").hidePopover() : clear())),
};

listenForKeys(actions);
listenForGestures(canvas, {
  move: (from, to, factor) => picture.move(from, to, factor),
  hover: (pixel) => {
    const state = picture.painter.stateAt(pixel);
    const rows = state === undefined ? [] : [`State #${state}`, ...picture.states.rows(state).map((row) => row.text)];
    canvas.title = rows.join("\n");
  },
  tap: redrawing((pixel) => {
    const state = picture.painter.stateAt(pixel);
    if (state !== undefined) walk.visit(state);
  }),
});
searchBox.oninput = redrawing(find);
searchBox.onkeydown = (event) => {
  if (event.key === "Enter") actions[event.shiftKey ? "N" : "n"]();
};
seedBox.oninput = redrawing(() => followSeed(seedBox.value));
seedBox.onkeydown = (event) => {
  if (event.key === "Enter") seedBox.blur();
};
watchTheme(() => picture.repaint());
new ResizeObserver(() => picture.resize()).observe(canvas);

showHeader(views, graph.view, redrawing(openView));
followMark();
show();

// Holds what the reader has chosen, and wires the controls to it.

import { byId, count, fill, inputById } from "ravel/dom";
import { listenForGestures } from "ravel/gestures";
import { Graph } from "ravel/graph";
import { showState } from "ravel/inspector";
import { listenForKeys } from "ravel/keys";
import { hasTraffic } from "ravel/messages";
import { inEachTab, showHeader, showOverview } from "ravel/overview";
import { Picture } from "ravel/picture";
import { failingRun, keptRun, runTo, runToGroup, shortestRun, someRun } from "ravel/runs";
import { search } from "ravel/search";
import { showSequence } from "ravel/sequence";
import { watchTheme } from "ravel/theme";
import { showRunTitle, showTimeline } from "ravel/timeline";
import { Walk } from "ravel/walk";

/** @import { Data, View } from "ravel/data" */
/** @import { Subgraph } from "ravel/graph" */

/** @type {Data} */
const { views, open } = JSON.parse(byId("data").textContent);
const canvas = /** @type {HTMLCanvasElement} */ (byId("picture"));
const [searchBox, seedBox] = [inputById("search"), inputById("seed")];

/** @type {Map<View, Graph>} */
const graphs = new Map();
/** @param {View} view */
function graphOf(view) {
  const found = graphs.get(view) ?? new Graph(view);
  graphs.set(view, found);
  return found;
}

/** The graph in the picture. */
let graph = graphOf(views[open]);
/**
 * A run is always a walk on the full graph, whichever view is in the picture. A walk that the program
 * may be unable to take, such as one through groups, only moves the selection, and is never shown as a run.
 */
let walk = new Walk(graph);
/** Returns the full graph of the program in the picture. The overlay has only itself. */
const fullGraph = () => graphOf(views.find((view) => view.tab === graph.view.tab) ?? graph.view);
/** Returns the walk as the picture shows it. */
const shownWalk = () => (walk.graph === graph ? walk : walk.projected(graph));
/** The kind of view that the reader last asked for, which the overlay does not change. */
let kind = graph.view.kind;
/** Whether the run's sequence diagram is shown in place of the picture. If so, `graph` is the full graph. */
let showsSequence = false;
/** What is highlighted, and why. @type {{part?: Subgraph, outcome?: number, found?: number[]}} */
let highlight = {};
/** It is exported for the tests, which ask it where states are drawn. */
export const picture = new Picture(canvas, walk);

/** Returns a handler that makes a change and shows it. @template {unknown[]} Args @param {(...args: Args) => void} change */
const redrawing =
  (change) =>
  (/** @type {Args} */ ...args) => {
    change(...args);
    show();
  };

function show() {
  const shown = shownWalk();
  document.body.classList.toggle("sequence", showsSequence);
  showOverview(graph.view, inEachTab(views, kind), highlight.outcome, redrawing(chooseOutcome));
  showState(walk, shown, redrawing(stepForward), redrawing(openRun));
  showRunTitle(walk);
  showRun();
  const { found } = highlight;
  const index = found?.indexOf(shown.state) ?? -1;
  fill("found", [found && `${index < 0 ? "" : `${index + 1} of `}${count(found.length, graph.noun)}`]);
  if (document.activeElement !== seedBox) {
    seedBox.value = walk.origin.seed ?? "";
    fill("seed-error", []);
  }
  picture.show(shown, highlight.part);
}

function showRun() {
  const seek = redrawing((/** @type {number} */ at) => walk.seek(at));
  if (showsSequence) showSequence(walk, seek);
  else showTimeline(walk, seek);
}

/**
 * Goes to a view, and keeps the highlight and the run. In another program, it shows the same seed, or the failing run.
 * @param {View} view
 * @param {boolean} asSequence By default, the sequence diagram stays only on going to another program.
 */
function openView(view, asSequence = showsSequence && view.tab !== graph.view.tab && !view.overlay) {
  const { seed, marked } = walk.origin;
  const isSameProgram = view.tab === graph.view.tab;
  const keepsRun = view === graph.view || (isSameProgram && !walk.graph.merged && (marked || walk.edges.length > 0));
  const outcome = graph.view.outcomes[highlight.outcome ?? -1]?.text;
  if (isSameProgram) kind = view.kind;
  graph = graphOf(view);
  showsSequence = asSequence;
  showHeader(views, view, kind, showsSequence, redrawing(openView));
  if (!keepsRun) {
    walk = new Walk(graph);
    if (marked) followMark();
    if (seed) followSeed(seed);
  }
  if (showsSequence && !(walk.edges.length && graph.hasRun(walk.edges))) walk = someRun(graph);
  find();
  const index = view.outcomes.findIndex(({ text }) => text === outcome);
  if (index >= 0) highlightOutcome(index);
}

/** @param {Walk | undefined} run */
function follow(run) {
  if (!run) return;
  if (highlight.outcome !== undefined) highlight = {};
  walk = run;
}

/** Leaves a walk through groups for a real run to the current one. */
function openRun() {
  if (graph.view.nodeOf) walk = runToGroup(fullGraph(), graph, walk.state) ?? walk;
}

/** Takes a step. From a group that has no edges, it opens a real run to that group instead. @param {number | undefined} edge */
function stepForward(edge = walk.choice) {
  if (edge === undefined && walk.graph.merged) openRun();
  else walk.forward(edge);
}

/** Selects a state of the picture: on the run if that passes through it. @param {number} state */
function visit(state) {
  if (graph.view.nodeOf && !graph.out(state).length) {
    const run = runToGroup(fullGraph(), graph, state);
    if (run) {
      walk = run;
      return;
    }
  }
  if (walk.graph !== graph) {
    const reached = [0, ...walk.edges.map((edge) => walk.graph.view.to[edge])];
    const at = reached.findIndex((real) => graph.view.nodeOf?.[real] === state);
    if (at >= 0) return walk.seek(at);
    walk = new Walk(graph);
  }
  walk.visit(state);
  if (!graph.merged && !graph.hasRun(walk.edges)) walk = runTo(graph, new Set([state])) ?? walk;
}

function followMark() {
  follow(failingRun(fullGraph()));
}

/** @param {string} typed */
function followSeed(typed) {
  const seed = typed
    .normalize("NFKC")
    .replace(/[\s,_]/g, "")
    .replace(/^0+(?=\d)/, "");
  const path = fullGraph().view.paths?.find((kept) => kept.seed === seed);
  fill("seed-error", [!path && seed && "not kept in this page"]);
  if (path) follow(keptRun(fullGraph(), path));
  else walk = new Walk(graph);
}

/** @param {number} outcome */
function highlightOutcome(outcome) {
  highlight = { part: graph.leadingTo(graph.view.outcomes[outcome].states), outcome };
}

/** Highlights the paths to an outcome and shows a run that has it, or undoes that. @param {number} outcome */
function chooseOutcome(outcome) {
  if (outcome === highlight.outcome) return clear();
  searchBox.value = "";
  highlightOutcome(outcome);
  // A page that has only a part of the full graph may lack such a run.
  const run = runTo(fullGraph(), new Set(fullGraph().view.outcomes[outcome].states));
  walk = run ?? shortestRun(graph, graph.view.outcomes[outcome].states[0]);
}

function find() {
  const found = search(graph, fullGraph(), searchBox.value);
  highlight = searchBox.value.trim() ? { part: { ...graph.part(found), ringed: true }, found } : {};
}

/** Goes to the next (1) or previous (-1) state that was found. @param {number} by */
function nextFound(by) {
  const { found = [] } = highlight;
  const index = found.indexOf(shownWalk().state);
  const state = found.at(index < 0 ? Math.min(by, 0) : (index + by) % found.length);
  if (state === undefined) return;
  visit(state);
  if (picture.painter.shape.detail === "dot") picture.closeUp();
}

function clear() {
  searchBox.value = "";
  highlight = {};
  walk = new Walk(graph);
}

/** @param {number} by */
function nextProgram(by) {
  const tabs = inEachTab(views, kind);
  if (tabs.length > 1) openView(tabs[(graph.view.tab + by + tabs.length) % tabs.length]);
}

function nextView() {
  const own = views.filter((view) => view.tab === graph.view.tab);
  openView(own[(own.indexOf(graph.view) + 1) % own.length]);
}

/** Zooms at the current state, or at the middle if that is out of sight. @param {number} factor */
function zoom(factor) {
  const { painter, size } = picture;
  const { state } = picture.walk;
  const at = painter.shows(state) ? painter.at(state) : { x: size.x / 2, y: size.y / 2 };
  picture.move(at, at, factor);
}

/** @param {number} x @param {number} y */
const pan = (x, y) => () => picture.move({ x: x * 120, y: y * 120 }, { x: 0, y: 0 }, 1);

/** What each key does. A button with a data-key does the same. @type {Record<string, () => void>} */
const actions = {
  ArrowDown: redrawing(() => stepForward()),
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
  l: redrawing(() => {
    followMark();
    const step = fullGraph().view.mark?.lastChance;
    if (step) walk.seek(step - 1); // where the choice is still open
  }),
  d: redrawing(() => openView(fullGraph().view, !showsSequence && !graph.view.overlay)),
  v: redrawing(nextView),
  "]": redrawing(() => nextProgram(1)),
  "[": redrawing(() => nextProgram(-1)),
  "?": () => byId("help").togglePopover(),
  Escape: redrawing(() => (byId("help").matches(":popover-open") ? byId("help").hidePopover() : clear())),
};

/** The state under the last tap. @type {number | undefined} */
let tapped;

listenForKeys(actions);
listenForGestures(canvas, {
  move: (from, to, factor) => picture.move(from, to, factor),
  hover: (pixel) => {
    const state = picture.painter.stateAt(pixel);
    const rows =
      state === undefined
        ? []
        : [`${graph.merged ? "Group" : "State"} #${state}`, ...picture.states.rows(state).map((row) => row.text)];
    canvas.title = rows.join("\n");
  },
  tap: redrawing((pixel) => {
    const state = picture.painter.stateAt(pixel);
    tapped = state;
    if (state !== undefined) visit(state);
  }),
  // The first tap may have moved the graph, so the zoom brings its state back under the pointer.
  doubleTap: (pixel) => picture.move(tapped === undefined ? pixel : picture.painter.at(tapped), pixel, 2),
});
byId("to-sequence").onclick = redrawing(() => openView(fullGraph().view, true));
searchBox.oninput = redrawing(find);
searchBox.onkeydown = (event) => {
  if (event.key === "Enter") actions[event.shiftKey ? "N" : "n"]();
};
seedBox.oninput = redrawing(() => followSeed(seedBox.value));
seedBox.onkeydown = (event) => {
  if (event.key === "Enter") seedBox.blur();
};
watchTheme(() => picture.repaint());
new ResizeObserver(() => {
  picture.resize();
  if (showsSequence) showRun();
}).observe(canvas);

followMark();
// A failure that comes of messages is easier to follow in its sequence diagram than in the graph.
openView(graph.view, !graph.merged && walk.edges.some((edge) => hasTraffic(graph.step(edge))));
show();

// Shows the schedule as a sequence diagram: a lane for each task or node, and an arrow for each message.
//
// The rows are text, so the browser sets their heights. The lines are then drawn behind them. An
// arrow runs down beside its sender while the message is in flight, and crosses where it arrives.

import { breakable, byId, count, element, fill, firstLine, shape, span } from "ravel/dom";
import { Lifelines } from "ravel/lifelines";
import { tint } from "ravel/theme";

/** @import { Party, Step } from "ravel/data" */
/** @import { Lane, Row } from "ravel/lifelines" */
/** @import { Transit } from "ravel/messages" */
/** @import { Walk } from "ravel/walk" */

/** A schedule can have thousands of steps, so only this many are shown each side of the current one. */
const MAX_STEPS_EACH_SIDE = 150;
/** Of the messages that are never received, only so many are drawn. */
const MAX_UNRECEIVED = 24;
/** In pixels. Between lanes narrower than `roomy`, arrows have no labels. */
const LANE = { least: 26, roomy: 64, most: 170 };
/** A heading with more lines than this scrolls away, or it would hide the diagram. */
const MAX_STAIRS_IN_SIGHT = 8;
/** How far below the top of its row a step's dot is. */
const DOT_DEPTH = 13;

/**
 * @typedef {object} Arrow
 * @property {Transit} transit
 * @property {Lane} from
 * @property {Lane} [to]
 * @property {"received" | "lost" | "waiting"} fate
 * @property {number} at The step at which it ends.
 * @property {HTMLElement} label The arrow crosses along its lower edge.
 */

/** @param {Walk} walk @param {(at: number) => void} seek */
export function showSequence(walk, seek) {
  const pane = byId("sequence");
  if (!walk.graph.hasRun(walk.edges)) {
    return fill("sequence", [element("p", { className: "words muted" }, "This path is no run that the page has.")]);
  }
  const diagram = new Diagram(walk, pane.clientWidth);
  const drawing = shape("svg", { "aria-hidden": "true" });
  const [heading, rows] = [diagram.heading(), diagram.rows(seek)];
  pane.classList.toggle("narrow", diagram.laneWidth < LANE.roomy);
  pane.style = `--lane: ${diagram.laneWidth}px; --all-lanes: ${diagram.width}px`;
  fill("sequence", [element("div", { className: "sheet" }, drawing, heading, ...rows)]);
  drawing.append(...diagram.lifelines(heading.offsetHeight), ...diagram.messages(), ...diagram.dots());

  // scrollIntoView would scroll the whole page too.
  const current = pane.querySelector('[aria-current="true"]');
  if (!(current instanceof HTMLElement)) return;
  const [top, bottom] = [current.offsetTop, (diagram.isAtEnd ? rows[rows.length - 1] : current).offsetTop];
  const covered = heading.matches(".tall") ? 0 : heading.offsetHeight;
  const room = Math.min(60, pane.clientHeight / 6);
  const least = bottom + current.offsetHeight + room - pane.clientHeight;
  pane.scrollTop = Math.min(Math.max(pane.scrollTop, least), top - covered - room);
}

class Diagram {
  /** @type {Arrow[]} */
  arrows = [];
  /** @type {Map<Row, HTMLElement>} */
  elements = new Map();

  /** @param {Walk} walk @param {number} room In pixels. */
  constructor(walk, room) {
    const { graph, edges, at } = walk;
    this.walk = walk;
    this.first = Math.max(0, at - MAX_STEPS_EACH_SIDE);
    this.last = Math.min(edges.length, at + MAX_STEPS_EACH_SIDE);
    this.isAtEnd = at === edges.length;
    this.run = new Lifelines(graph.steps(edges), this.first, this.last);
    this.lanes = this.run.orderedLanes();
    const even = Math.floor((room * (room < 600 ? 0.42 : 0.62)) / Math.max(this.lanes.length, 1));
    this.laneWidth = Math.min(Math.max(even, LANE.least), LANE.most);
    this.width = this.laneWidth * this.lanes.length;
  }

  /** @param {Lane} lane */
  x(lane) {
    return (this.lanes.indexOf(lane) + 0.5) * this.laneWidth;
  }

  /** Returns the height of a step's dot, or the top or bottom for one that is not shown. @param {number} n */
  y(n) {
    const row = this.run.rows.find(({ last }) => last >= n);
    const shown = row && this.elements.get(row);
    if (!shown) return byId("sequence").querySelector(".sheet")?.clientHeight ?? 0;
    if (n < this.first) return 0;
    const labels = shown.querySelectorAll(".label");
    const label = labels[labels.length - 1];
    return shown.offsetTop + (label instanceof HTMLElement ? label.offsetTop + label.offsetHeight : DOT_DEPTH);
  }

  /** @param {Lane} lane */
  tintOf({ actor }) {
    return tint(this.walk.graph.view.colors[actor ?? ""]);
  }

  /** Names that do not fit their narrow lanes stand one below the other, each starting at its lane. */
  heading() {
    const fits = this.laneWidth >= LANE.roomy || this.lanes.every(({ name }) => name.length * 8 + 10 <= this.laneWidth);
    const names = this.lanes.map((lane, index) =>
      element(
        "span",
        { className: "lane", style: `${this.tintOf(lane)}; --nth: ${index + 1}` },
        element("b", {}, ...(fits ? breakable(lane.name) : [lane.name])),
      ),
    );
    const className = fits ? "heading" : `heading stairs${names.length > MAX_STAIRS_IN_SIGHT ? " tall" : ""}`;
    return element("div", { className, style: `--count: ${names.length}` }, ...names);
  }

  /** @param {(at: number) => void} seek */
  rows(seek) {
    const { edges, at, origin, graph } = this.walk;
    /** @param {string} text */
    const remark = (text) => element("div", { className: "event" }, span("labels", ""), span("words muted", text));
    const rows = this.run.rows.flatMap((row) => {
      const labels = row.arrivals.map(({ transit, to, lost }) =>
        this.addArrow(transit, to, lost ? "lost" : "received", row.first),
      );
      const properties = {
        className: row.first > at ? "event ahead" : "event",
        ariaCurrent: String(row.first <= at && at <= row.last),
        tabIndex: -1,
        onclick: () => seek(row.last),
      };
      const made = element("button", properties, element("span", { className: "labels" }, ...labels), this.words(row));
      this.elements.set(row, made);
      const loops = origin.loop && row.first <= this.walk.loopStart + 1 && this.walk.loopStart < row.last;
      return loops ? [remark("↻ from here it repeats for ever"), made] : [made];
    });
    const ending =
      this.last === edges.length && !origin.loop ? graph.lines(graph.view.to[edges[this.last - 1]] ?? 0) : [];
    if (ending.length) {
      const text = ending.map((line) => line.text).join(", ");
      const banner = element("span", { className: "banner", style: tint(ending[0].color) }, text);
      rows.push(
        element("div", { className: "event" }, span("labels", ""), element("span", { className: "words" }, banner)),
      );
    }
    return [
      ...(this.first > 0 ? [remark(`… ${count(this.first, "earlier step")}`)] : []),
      ...rows,
      ...(this.last < edges.length ? [remark(`… ${count(edges.length - this.last, "later step")}`)] : []),
      ...this.unreceived(),
    ];
  }

  /** Returns the row in which the arrows of messages end that are still in flight, if there are any. */
  unreceived() {
    const { waiting } = this.run;
    const labels = waiting.slice(0, MAX_UNRECEIVED).map((one) => this.addArrow(one, one.to, "waiting", Infinity));
    const drawn = waiting.length > MAX_UNRECEIVED ? `; the first ${MAX_UNRECEIVED} are drawn` : "";
    const words = span("words muted", `${count(waiting.length, "message")} still in flight${drawn}`);
    const row = element("div", { className: "event" }, element("span", { className: "labels" }, ...labels), words);
    return waiting.length ? [row] : [];
  }

  /** @param {Row} row */
  words({ first, last }) {
    const { origin, graph } = this.walk;
    const steps = this.run.steps.slice(first, last + 1);
    const [step] = steps;
    if (first === 0 && !step.messages)
      return element("span", { className: "words muted" }, span("number", ""), "the start");
    const said = step.routine
      ? [
          span(
            "muted",
            `${[...new Set(steps.map(({ library }) => library))].join(", ")}: ${count(steps.length, "step")}`,
          ),
        ]
      : [
          element("b", {}, ...breakable(step.name)),
          step.sentence.slice(step.name.length),
          " ",
          span("where", step.where),
        ];
    const lastChance = graph.view.mark?.lastChance ?? 0;
    return element(
      "span",
      { className: "words" },
      span("number", first ? String(first) : ""),
      element(
        "span",
        { className: "grow" },
        ...said,
        ...steps.flatMap(({ output }) => (output ? [span("printed", firstLine(output))] : [])),
        origin.marked &&
          lastChance > 0 &&
          first <= lastChance &&
          lastChance <= last &&
          span("chance", "the last chance"),
      ),
    );
  }

  /** Adds an arrow, and returns its label. @param {Transit} transit @param {Party | undefined} receiver @param {Arrow["fate"]} fate @param {number} at */
  addArrow(transit, receiver, fate, at) {
    const [from, to] = [this.run.laneOf(transit.from), receiver && this.run.laneOf(receiver)];
    const [start, end] = [this.x(from), this.x(to ?? from)];
    const width = Math.min(Math.max(Math.abs(end - start) - 16, 250), this.width);
    const left = Math.min(Math.max((start + end - width) / 2, 0), this.width - width);
    const style = `${this.tintOf(from)}; margin-left: ${left}px; width: ${width}px`;
    // Text that is narrower than the label stands over the middle of the arrow, even at the diagram's side.
    const lean = 50 + (((start + end) / 2 - left) / width - 0.5) * 100;
    const text = element("span", { style: `left: ${lean}%; translate: -${lean}%` }, transit.text);
    const label = element("span", { className: "label", style }, text);
    this.arrows.push({ transit, from, to, fate, at, label });
    return label;
  }

  /** A task's line is solid while it is runnable, and dotted while it is blocked. @param {number} top */
  lifelines(top) {
    return this.lanes.flatMap((lane) => {
      const parts = lane.changes ?? [{ after: -1, task: { status: "runnable", library: "" } }];
      return parts.flatMap(({ after, task }, i) => {
        const [y1, y2] = [Math.max(this.y(after), top), this.y(parts[i + 1]?.after ?? Infinity)];
        const [x, style] = [this.x(lane), this.tintOf(lane)];
        const line = shape("line", { class: `life ${task.status}`, x1: x, x2: x, y1, y2, style });
        return task.status === "done" || task.library || y2 <= y1 ? [] : [line];
      });
    });
  }

  dots() {
    return this.run.rows.flatMap(({ first, lane }) =>
      lane ? [shape("circle", { cx: this.x(lane), cy: this.y(first), r: 4, style: this.tintOf(lane) })] : [],
    );
  }

  messages() {
    /** For each side of each lane, how far down each track beside it is taken. @type {Map<string, number[]>} */
    const tracks = new Map();
    return this.arrows
      .toSorted((a, b) => a.transit.sentAt - b.transit.sentAt || a.at - b.at)
      .map(({ transit, from, to, fate, at, label }) => {
        const row = /** @type {HTMLElement} */ (label.offsetParent);
        const [x, y] = [this.x(from), row.offsetTop + label.offsetTop + label.offsetHeight];
        const target = this.x(to ?? from);
        const side = Math.sign(target - x) || 1;
        const start = transit.sentAt === at && target !== x ? y : Math.min(this.y(transit.sentAt), y - 8);

        const taken = tracks.get(`${x} ${side}`) ?? [];
        tracks.set(`${x} ${side}`, taken);
        const track = [...taken, 0].findIndex((until) => until <= start);
        taken[track] = y;
        const beside = x + side * Math.min((target === x ? 14 : 7) + 4 * track, this.laneWidth * 0.45);

        const end =
          fate === "received" ? target : to && to !== from ? target - side * this.laneWidth * 0.3 : beside + side * 12;
        const path = start === y ? `M${x} ${y}` : `M${x} ${start}L${beside} ${start + 6}V${y}`;
        const way = fate === "received" && target === x ? -side : side;
        const group = shape("g", {
          class: `message ${fate}${at > this.walk.at && fate !== "waiting" ? " ahead" : ""}`,
          style: this.tintOf(from),
        });
        group.append(
          shape("path", { d: `${path}H${end - way * 6}` }),
          shape("path", { class: "head", d: head(fate, end, y, way) }),
        );
        return group;
      });
  }
}

/** Returns the path of an arrow's end: a point, a cross or a ring. @param {Arrow["fate"]} fate @param {number} x @param {number} y @param {number} way */
function head(fate, x, y, way) {
  if (fate === "lost") return `M${x - way * 6 - 4} ${y - 4}l8 8m0 -8l-8 8`;
  if (fate === "waiting") return `M${x - way * 6} ${y}a3 3 0 1 0 ${way * 6} 0a3 3 0 1 0 ${-way * 6} 0`;
  return `M${x - way * 4} ${y}l${-way * 8} -4v8z`;
}

// Draws states, in as much detail as there is room for.

import { count } from "ravel/dom";
import { routeOf } from "ravel/messages";
import { color, ink } from "ravel/theme";
import { wrap } from "ravel/wrap";

/** @import { Camera, Grid, Point } from "ravel/camera" */
/** @import { Line, Task } from "ravel/data" */
/** @import { Graph, Contents } from "ravel/graph" */

/** @typedef {CanvasRenderingContext2D} Context */

/**
 * How states are drawn at one zoom: a "dot", a "pill" with a symbol for each task, or a "card" with text.
 * @typedef {{detail: "dot" | "pill" | "card", width: number, height: number, zoom: number}} Shape
 */

export const FONT = "system-ui, sans-serif";
const CARD = { minWidth: 156, maxWidth: 320, line: 15, padding: 7, maxLines: 12 };
/** The most lines that an outcome takes on a card, and that anything else does. */
const MAX_WRAPPED = { outcome: 5, other: 3 };
/** With more messages in flight than this, a card only says how many there are. */
const MAX_MESSAGES = 3;
/** More symbols than this would run together in a pill. */
const MAX_SYMBOLS = 48;
/** The least zoom at which the text of a card can be read. */
const CARD_ZOOM = 0.66;
/** The width of an edge's label in ems, unless cards are wider, and the most lines that a step's text takes there. */
export const LABEL = { width: 17, maxLines: 6 };
/** The room between cards, for edges and their labels. */
const GAP = { x: 34, y: 58 };

/** @typedef {Line & {task?: Task, continued?: boolean}} Row A line of a card. */

/** @param {Row} row */
const fontOf = ({ color, remark }) => `${color && !remark ? "bold " : ""}12px ${FONT}`;
/** @param {Row} row */
const indentOf = ({ task, continued, color }) => (task ? 15 : continued && !color ? 10 : 2);
/** A context that is never shown, for measuring text. */
const ruler = /** @type {Context} */ (document.createElement("canvas").getContext("2d"));

/** Returns the room between the cards of the outcomes view, whose labels list several steps. @param {Graph} graph */
function wideGap({ view }) {
  const listed = Math.max(0, ...(view.merged ?? []).map(({ steps }) => Math.min(steps.length, 4)));
  return { x: 190, y: 44 + 20 * listed };
}

/** Returns the room between rows of cards that the longest label of an edge needs. @param {Graph} graph @param {number} cardWidth */
function labelGap({ view }, cardWidth) {
  const longest = view.steps.reduce((most, { text }) => Math.max(most, text.length), 0);
  const lettersInLine = Math.max(LABEL.width * 10.5, cardWidth) / 6.2;
  const lines = Math.min(Math.ceil(longest / lettersInLine), LABEL.maxLines);
  return 30 + 13 * (lines + 1);
}

export class StatePainter {
  /** @param {Graph} graph */
  constructor(graph) {
    this.graph = graph;
    /** @type {Map<number, Contents>} */
    this.contentsCache = new Map();
    /** The keys of the variables that some step changes. */
    this.changing = new Set(graph.view.steps.flatMap(({ vars = [] }) => vars.map(({ key }) => key)));
    // All cards have one size, so that edges can be drawn without working out the contents of every state.
    // A sample sets that size; it is smaller in a deep graph, where that is slow.
    const depth = graph.pathTo(graph.order[graph.size - 1]).length;
    const stride = Math.ceil(graph.size / Math.min(200, 2 + 20_000 / depth));
    // The sample includes an end of each outcome, as those are the cards that people read.
    const ends = graph.view.outcomes.slice(-10).flatMap((outcome) => outcome.states.slice(0, 1));
    const sample = [...graph.order.filter((_, i) => i % stride === 0), ...ends];
    this.width = Math.min(CARD.maxWidth, Math.max(CARD.minWidth, ...sample.map((state) => this.neededWidth(state))));
    this.lines = Math.min(CARD.maxLines, Math.max(1, ...sample.map((state) => this.wrappedRows(state).length)));
    this.symbols = Math.max(...sample.map((state) => this.tasks(state).length));
    this.height = (this.lines + 0.7) * CARD.line + 2 * CARD.padding;
    /** @param {number[]} values */
    const last = (values) => values.reduce((a, b) => Math.max(a, b));
    const extent = { x: last(graph.view.x), y: last(graph.view.y) };
    // The edges of a wide graph need more height, or they would be nearly horizontal.
    const usualGap = { x: GAP.x, y: Math.max(GAP.y + Math.min(extent.x * 2, GAP.y), labelGap(graph, this.width)) };
    const gap = graph.view.kind === "outcomes" ? wideGap(graph) : usualGap;
    /** @type {Grid} */
    this.grid = { extent, cell: { x: this.width + gap.x, y: this.height + gap.y } };
  }

  /** Returns the width of a card that cuts off none of its lines. @param {number} state */
  neededWidth(state) {
    const widths = this.rows(state)
      .slice(0, CARD.maxLines)
      .map((row) => {
        ruler.font = fontOf(row);
        return ruler.measureText(row.text).width + indentOf(row);
      });
    return Math.ceil(Math.max(0, ...widths)) + 2 * CARD.padding + 1;
  }

  /** @param {number} state */
  contents(state) {
    const contents = this.contentsCache.get(state) ?? this.graph.contents(this.graph.pathTo(state));
    this.contentsCache.set(state, contents);
    return contents;
  }

  /** Returns the tasks that a card shows, which are not those of libraries. @param {number} state */
  tasks(state) {
    return this.contents(state).tasks.filter((task) => !task.library);
  }

  /** Returns what a card says. @param {number} state @returns {Row[]} */
  rows(state) {
    const { tasks, vars, messages } = this.contents(state);
    const inFlight =
      messages.length > MAX_MESSAGES
        ? [`${count(messages.length, "message")} in flight`]
        : messages.map((transit) => `${routeOf(transit, this.graph.namer(tasks))} ${transit.text}`);
    const shown = vars.length > CARD.maxLines / 2 ? vars.filter(({ key }) => this.changing.has(key)) : vars;
    return [
      ...this.graph.lines(state),
      ...this.tasks(state)
        .filter((task) => task.status !== "done")
        .map((task) => ({ text: `${task.name} ${task.detail ?? ""}`, task })),
      ...(this.graph.view.kind === "vars" && !vars.length ? [{ text: "no values yet" }] : []),
      ...inFlight.map((text) => ({ text })),
      ...shown.map((variable) => ({ text: `${variable.name} = ${variable.value}` })),
    ];
  }

  /** Returns the same in lines that fit the card. @param {number} state @returns {Row[]} */
  wrappedRows(state) {
    return this.rows(state).flatMap((row, index) => {
      if (index >= CARD.maxLines) return [row];
      ruler.font = fontOf(row);
      const room = this.width - 2 * CARD.padding;
      if (ruler.measureText(row.text).width <= room - indentOf(row)) return [row];
      const most = row.color ? MAX_WRAPPED.outcome : MAX_WRAPPED.other;
      const lines = wrap(ruler, row.text, room - indentOf({ ...row, continued: true }), most);
      return lines.map((text, i) => ({ ...row, text, continued: i > 0 }));
    });
  }

  /** @param {Camera} camera @returns {Shape} */
  shape({ scale }) {
    const zoom = Math.min(scale.x / this.grid.cell.x, scale.y / this.grid.cell.y);
    if (zoom >= CARD_ZOOM) return { detail: "card", zoom, width: this.width * zoom, height: this.height * zoom };
    const width = Math.min(scale.x * 0.84, Math.max(this.symbols * 12 + 10, 36));
    const height = Math.min(20, scale.y * 0.46, width * 0.6);
    if (this.symbols && this.symbols <= MAX_SYMBOLS && height >= 11 && width >= Math.min(this.symbols, 10) * 6)
      return { detail: "pill", zoom, width, height };
    const size = Math.max(1.5, Math.min(11, scale.x * 0.6, scale.y * 0.4));
    return { detail: "dot", zoom, width: size, height: size };
  }

  /** @param {Context} ctx @param {Shape} shape @param {number} state @param {Point} at */
  draw(ctx, shape, state, at) {
    const { untaken, omitted } = this.graph.view;
    const end = this.graph.endColor(state);
    const accent = this.graph.stateGroup(state)?.color ?? end;
    const doomed = this.graph.doomed[state] > 0;
    const open = untaken[state] + omitted[state] > 0;
    if (shape.detail === "dot") {
      if (doomed) {
        outline(ctx, shape, at, Math.max(2, shape.width * 0.6));
        ctx.fillStyle = color("doomed");
        ctx.fill();
      }
      ctx.fillStyle = color(accent ?? (open ? "open" : "muted"));
      const size = end ? Math.max(shape.width, 6) : shape.width;
      if (size < 3) return ctx.fillRect(at.x - size / 2, at.y - size / 2, size, size);
      outline(ctx, { ...shape, width: size, height: size }, at, 0);
      return ctx.fill();
    }
    outline(ctx, shape, at, 0);
    box(ctx, accent, open, doomed);
    if (shape.detail === "pill") return this.drawPill(ctx, shape, state, at);
    ctx.save();
    ctx.translate(at.x - shape.width / 2, at.y - shape.height / 2);
    ctx.scale(shape.zoom, shape.zoom);
    this.drawCard(ctx, state);
    ctx.restore();
  }

  /** @param {Context} ctx @param {Shape} shape @param {number} state @param {Point} at */
  drawPill(ctx, shape, state, at) {
    const tasks = this.tasks(state);
    const pitch = Math.min(12, (shape.width - 8) / tasks.length);
    for (const [i, task] of tasks.entries()) {
      const x = at.x + (i - (tasks.length - 1) / 2) * pitch;
      this.drawSymbol(ctx, task, { x, y: at.y }, Math.min(pitch * 0.38, shape.height * 0.26));
    }
  }

  /** Draws at zoom 1, from the top left corner. @param {Context} ctx @param {number} state */
  drawCard(ctx, state) {
    const rows = this.wrappedRows(state);
    const right = this.width - CARD.padding;
    ctx.textBaseline = "middle";
    ctx.textAlign = "left";
    for (const [i, row] of rows.slice(0, this.lines).entries()) {
      const { text, task, continued } = row;
      const [x, y] = [CARD.padding + indentOf(row), CARD.padding + (i + 0.5) * CARD.line];
      if (task && !continued) this.drawSymbol(ctx, task, { x: CARD.padding + 6, y }, 4.5);
      ctx.font = fontOf(row);
      ctx.fillStyle = ink(row.color ?? (task?.status === "blocked" ? "muted" : "text"));
      ctx.fillText(text, x, y + 0.5);
    }
    const y = CARD.padding + (this.lines + 0.5) * CARD.line;
    const done = this.tasks(state).filter((task) => task.status === "done");
    for (const [i, task] of done.entries()) {
      this.drawSymbol(ctx, task, { x: CARD.padding + 6 + i * Math.min(10, 60 / done.length), y }, 4);
    }
    ctx.font = `10px ${FONT}`;
    ctx.textAlign = "right";
    ctx.fillStyle = color("muted");
    const members = this.graph.view.members?.[state];
    const notes = [
      rows.length > this.lines && `+${rows.length - this.lines} more`,
      members && count(members, "state"),
      `#${state}`,
    ];
    ctx.fillText(notes.filter(Boolean).join(" · "), right, y);
  }

  /** A disc is runnable or live, a ring blocked, a tick done and a cross failed. @param {Context} ctx @param {Task} task @param {Point} at @param {number} radius */
  drawSymbol(ctx, task, { x, y }, radius) {
    ctx.fillStyle = ctx.strokeStyle = color(this.graph.view.colors[task.place]);
    ctx.lineWidth = radius * 0.36;
    ctx.beginPath();
    if (task.failed) {
      for (const arm of [radius * 0.7, -radius * 0.7]) {
        ctx.moveTo(x - arm, y - Math.abs(arm));
        ctx.lineTo(x + arm, y + Math.abs(arm));
      }
    } else if (task.status === "done") {
      ctx.moveTo(x - radius * 0.8, y);
      ctx.lineTo(x - radius * 0.2, y + radius * 0.6);
      ctx.lineTo(x + radius * 0.8, y - radius * 0.7);
    } else {
      ctx.arc(x, y, radius * 0.82, 0, 2 * Math.PI);
    }
    if (task.status === "runnable" || task.status === "live") ctx.fill();
    ctx.stroke();
  }
}

/** Makes the path of a state's border, so many pixels out. @param {Context} ctx @param {Shape} shape @param {Point} at @param {number} out */
export function outline(ctx, { detail, width, height, zoom }, at, out) {
  const radius = detail === "card" ? 7 * zoom : height / 2;
  ctx.beginPath();
  ctx.roundRect(at.x - width / 2 - out, at.y - height / 2 - out, width + 2 * out, height + 2 * out, radius + out);
}

/**
 * Fills and strokes the current path.
 * @param {Context} ctx
 * @param {string | undefined} accent
 * @param {boolean} open Whether some choices are not drawn.
 * @param {boolean} doomed Whether only bad ends remain.
 */
function box(ctx, accent, open, doomed) {
  const alpha = ctx.globalAlpha;
  ctx.globalAlpha = 1;
  ctx.fillStyle = color("card");
  ctx.fill();
  if (doomed || accent) {
    ctx.globalAlpha = doomed ? alpha : alpha * 0.14;
    ctx.fillStyle = color(doomed || !accent ? "doomed" : accent);
    ctx.fill();
  }
  ctx.globalAlpha = alpha;
  ctx.strokeStyle = color(accent ?? (open ? "open" : "outline"));
  ctx.lineWidth = accent || open ? 1.6 : 1;
  ctx.setLineDash(open ? [4, 3] : []);
  ctx.stroke();
  ctx.setLineDash([]);
}

// Draws states, in as much detail as there is room for.

import { color } from "ravel/theme";
import { outcomeText, varText } from "ravel/words";

/** @import { Camera, Grid, Point } from "ravel/camera" */
/** @import { Task } from "ravel/data" */
/** @import { Graph, Scene } from "ravel/graph" */

/** @typedef {CanvasRenderingContext2D} Pen */

/**
 * How states look at one zoom: a "dot", a "pill" with a pip for each task, or a "card" with text.
 * @typedef {{detail: "dot" | "pill" | "card", width: number, height: number, zoom: number}} Look
 */

export const FONT = "system-ui, sans-serif";
const CARD = { width: 156, line: 15, padding: 7, maxLines: 8 };
/** More pips than this would run together in a pill. */
const MAX_PIPS = 48;
/** The least zoom at which the text of a card can be read. */
const CARD_ZOOM = 0.66;
/** The room between cards, for edges and their labels. */
const GAP = { x: 34, y: 58 };

export class StatePainter {
  /** @param {Graph} graph */
  constructor(graph) {
    this.graph = graph;
    /** @type {Map<number, Scene>} */
    this.scenes = new Map();
    // All cards have one size, so that edges can be drawn without making every scene.
    // A sample sets that size; it is smaller in a deep graph, where scenes are slow to make.
    const depth = graph.pathTo(graph.order[graph.size - 1]).length;
    const stride = Math.ceil(graph.size / Math.min(200, 2 + 20_000 / depth));
    const sample = graph.order.filter((_, i) => i % stride === 0);
    this.lines = Math.min(CARD.maxLines, Math.max(1, ...sample.map((state) => this.rows(state).length)));
    this.pips = Math.max(...sample.map((state) => this.scene(state).tasks.length));
    this.height = (this.lines + 0.7) * CARD.line + 2 * CARD.padding;
    /** @param {number[]} values */
    const last = (values) => values.reduce((a, b) => Math.max(a, b));
    const extent = { x: last(graph.view.x), y: last(graph.view.y) };
    // The edges of a wide graph need more height, lest they lie flat.
    const gap = GAP.y + Math.min(extent.x * 2, GAP.y);
    /** @type {Grid} */
    this.grid = { extent, cell: { x: CARD.width + GAP.x, y: this.height + gap } };
  }

  /** @param {number} state */
  scene(state) {
    const scene = this.scenes.get(state) ?? this.graph.scene(this.graph.pathTo(state));
    this.scenes.set(state, scene);
    return scene;
  }

  /** Returns the lines of a card. @param {number} state @returns {{text: string, task?: Task, ink?: string}[]} */
  rows(state) {
    const { tasks, vars } = this.scene(state);
    const outcome = this.graph.outcome(state);
    return [
      ...(outcome ? [{ text: outcomeText(outcome), ink: outcome.color }] : []),
      ...tasks
        .filter((task) => task.status !== "done")
        .map((task) => ({ text: `${task.name} ${task.detail ?? ""}`, task })),
      ...vars.map((variable) => ({ text: varText(variable) })),
    ];
  }

  /** @param {Camera} camera @returns {Look} */
  look({ scale }) {
    const zoom = Math.min(scale.x / this.grid.cell.x, scale.y / this.grid.cell.y);
    if (zoom >= CARD_ZOOM) return { detail: "card", zoom, width: CARD.width * zoom, height: this.height * zoom };
    const width = Math.min(scale.x * 0.84, Math.max(this.pips * 12 + 10, 36));
    const height = Math.min(20, scale.y * 0.46, width * 0.6);
    if (this.pips && this.pips <= MAX_PIPS && height >= 11 && width >= Math.min(this.pips, 10) * 6)
      return { detail: "pill", zoom, width, height };
    const size = Math.max(1.5, Math.min(11, scale.x * 0.6, scale.y * 0.4));
    return { detail: "dot", zoom, width: size, height: size };
  }

  /** @param {Pen} pen @param {Look} look @param {number} state @param {Point} at */
  draw(pen, look, state, at) {
    const { untaken, omitted } = this.graph.view;
    const accent = this.graph.stateGroup(state)?.color ?? this.graph.outcome(state)?.color;
    const open = untaken[state] + omitted[state] > 0;
    if (look.detail === "dot") {
      pen.fillStyle = color(accent ?? (open ? "open" : "muted"));
      const size = this.graph.outcome(state) ? Math.max(look.width, 6) : look.width;
      if (size < 3) return pen.fillRect(at.x - size / 2, at.y - size / 2, size, size);
      outline(pen, { ...look, width: size, height: size }, at, 0);
      return pen.fill();
    }
    outline(pen, look, at, 0);
    box(pen, accent, open);
    if (look.detail === "pill") return this.drawPill(pen, look, state, at);
    pen.save();
    pen.translate(at.x - look.width / 2, at.y - look.height / 2);
    pen.scale(look.zoom, look.zoom);
    this.drawCard(pen, state);
    pen.restore();
  }

  /** @param {Pen} pen @param {Look} look @param {number} state @param {Point} at */
  drawPill(pen, look, state, at) {
    const { tasks } = this.scene(state);
    const pitch = Math.min(12, (look.width - 8) / tasks.length);
    for (const [i, task] of tasks.entries()) {
      const x = at.x + (i - (tasks.length - 1) / 2) * pitch;
      this.drawPip(pen, task, { x, y: at.y }, Math.min(pitch * 0.38, look.height * 0.26));
    }
  }

  /** Draws at zoom 1, from the top left corner. @param {Pen} pen @param {number} state */
  drawCard(pen, state) {
    const rows = this.rows(state);
    const right = CARD.width - CARD.padding;
    pen.textBaseline = "middle";
    pen.textAlign = "left";
    for (const [i, { text, task, ink }] of rows.slice(0, this.lines).entries()) {
      const [x, y] = [CARD.padding + (task ? 15 : 2), CARD.padding + (i + 0.5) * CARD.line];
      if (task) this.drawPip(pen, task, { x: CARD.padding + 6, y }, 4.5);
      pen.font = `${ink ? "bold " : ""}12px ${FONT}`;
      pen.fillStyle = color(ink ?? (task?.status === "blocked" ? "muted" : "ink"));
      pen.fillText(clip(pen, text, right - x), x, y + 0.5);
    }
    const y = CARD.padding + (this.lines + 0.5) * CARD.line;
    const done = this.scene(state).tasks.filter((task) => task.status === "done");
    for (const [i, task] of done.entries()) {
      this.drawPip(pen, task, { x: CARD.padding + 6 + i * Math.min(10, 60 / done.length), y }, 4);
    }
    pen.font = `9px ${FONT}`;
    pen.textAlign = "right";
    pen.fillStyle = color("muted");
    pen.fillText(`${rows.length > this.lines ? `+${rows.length - this.lines} more · ` : ""}#${state}`, right, y);
  }

  /** A disc is runnable or live, a ring blocked and a tick done. @param {Pen} pen @param {Task} task @param {Point} at @param {number} radius */
  drawPip(pen, task, { x, y }, radius) {
    pen.fillStyle = pen.strokeStyle = color(this.graph.view.colors[task.place]);
    pen.lineWidth = radius * 0.36;
    pen.beginPath();
    if (task.status === "done") {
      pen.moveTo(x - radius * 0.8, y);
      pen.lineTo(x - radius * 0.2, y + radius * 0.6);
      pen.lineTo(x + radius * 0.8, y - radius * 0.7);
    } else {
      pen.arc(x, y, radius * 0.82, 0, 2 * Math.PI);
    }
    if (task.status === "runnable" || task.status === "live") pen.fill();
    pen.stroke();
  }
}

/** Makes the path of a state's border, so many pixels out. @param {Pen} pen @param {Look} look @param {Point} at @param {number} out */
export function outline(pen, { detail, width, height, zoom }, at, out) {
  const radius = detail === "card" ? 7 * zoom : height / 2;
  pen.beginPath();
  pen.roundRect(at.x - width / 2 - out, at.y - height / 2 - out, width + 2 * out, height + 2 * out, radius + out);
}

/**
 * Fills and strokes the current path.
 * @param {Pen} pen
 * @param {string | undefined} accent
 * @param {boolean} open Whether some choices are not drawn.
 */
function box(pen, accent, open) {
  const alpha = pen.globalAlpha;
  pen.globalAlpha = 1;
  pen.fillStyle = color("card");
  pen.fill();
  if (accent) {
    pen.globalAlpha = alpha * 0.14;
    pen.fillStyle = color(accent);
    pen.fill();
  }
  pen.globalAlpha = alpha;
  pen.strokeStyle = color(accent ?? (open ? "open" : "outline"));
  pen.lineWidth = accent || open ? 1.6 : 1;
  pen.setLineDash(open ? [4, 3] : []);
  pen.stroke();
  pen.setLineDash([]);
}

/** Cuts text to fit so many pixels. @param {Pen} pen @param {string} text @param {number} width */
export function clip(pen, text, width) {
  if (pen.measureText(text).width <= width) return text;
  const letters = [...text.slice(0, width / 3)];
  while (letters.length && pen.measureText(`${letters.join("")}…`).width > width) letters.pop();
  return `${letters.join("")}…`;
}

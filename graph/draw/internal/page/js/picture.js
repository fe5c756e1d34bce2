// Keeps the canvas up to date without blocking the page.
//
// A large graph takes many frames to paint. That is done out of sight, a slice in each frame, while
// the last finished painting is shown stretched to where the camera is now.

import { Camera } from "ravel/camera";
import { EdgePainter } from "ravel/edges";
import { Painter } from "ravel/painter";
import { StatePainter } from "ravel/states";

/** @import { Point } from "ravel/camera" */
/** @import { Subgraph } from "ravel/graph" */
/** @import { Context } from "ravel/states" */
/** @import { Walk } from "ravel/walk" */

export class Picture {
  /** @type {Subgraph | undefined} */
  part;
  /** The painting under way. @type {{camera: Camera, slices: Generator} | undefined} */
  job;
  /** The camera of the finished painting. @type {Camera | undefined} */
  painted;
  stale = true;
  frameAsked = false;
  front = document.createElement("canvas");
  back = document.createElement("canvas");

  /** @param {HTMLCanvasElement} canvas @param {Walk} walk */
  constructor(canvas, walk) {
    this.canvas = canvas;
    this.walk = walk;
    this.states = new StatePainter(walk.graph);
    this.edges = new EdgePainter(walk.graph);
    this.camera = new Camera(this.states.grid, this.size);
    /** Whether the reader has left the camera showing the whole graph. */
    this.fitted = true;
  }

  get size() {
    return { x: this.canvas.clientWidth || 1, y: this.canvas.clientHeight || 1 };
  }

  get painter() {
    return new Painter(this.states, this.edges, this.camera);
  }

  /** Shows a walk, on any graph, and dims all but a part. @param {Walk} walk @param {Subgraph | undefined} part */
  show(walk, part) {
    if (walk.graph !== this.walk.graph) {
      this.states = new StatePainter(walk.graph);
      this.edges = new EdgePainter(walk.graph);
      this.painted = undefined;
      this.fit();
      this.repaint();
    }
    if (part !== this.part) this.repaint();
    this.walk = walk;
    this.part = part;
    this.reveal();
  }

  fit() {
    this.setCamera(new Camera(this.states.grid, this.size));
    this.fitted = true;
  }

  /** Brings the current state into sight. */
  reveal() {
    const { graph, state } = this.walk;
    if (!this.fitted) this.setCamera(this.camera.revealing(graph.view.x[state], graph.view.y[state]));
    this.askFrame();
  }

  /** Goes close enough to the current state to read it. */
  closeUp() {
    const { graph, state } = this.walk;
    const centre = { x: graph.view.x[state], y: graph.view.y[state] };
    this.setCamera(new Camera(this.camera.grid, this.size, Math.max(this.camera.zoom, 1), centre));
  }

  /** Follows a change in the size of the canvas. */
  resize() {
    this.repaint();
    if (this.fitted) return this.fit();
    this.setCamera(new Camera(this.camera.grid, this.size, this.camera.zoom, this.camera.centre));
  }

  /** See {@link Camera.moved}. @param {Point} from @param {Point} to @param {number} factor */
  move(from, to, factor) {
    if (from.x !== to.x || from.y !== to.y || factor !== 1) this.setCamera(this.camera.moved(from, to, factor));
  }

  /** @param {Camera} camera */
  setCamera(camera) {
    this.camera = camera;
    this.fitted = false;
    this.stale = true;
    this.askFrame();
  }

  /** Drops the painting under way, as what it shows has changed. */
  repaint() {
    this.job = undefined;
    this.stale = true;
    this.askFrame();
  }

  askFrame() {
    this.canvas.ariaBusy = "true";
    if (!this.frameAsked) requestAnimationFrame(() => this.frame());
    this.frameAsked = true;
  }

  frame() {
    this.frameAsked = false;
    this.paintSlice();
    const ctx = clear(this.canvas, this.camera.size);
    // Copy a pixel of the unfinished painting. Otherwise the browser defers all its slices to the last frame.
    if (this.job && this.painted) ctx.drawImage(this.back, 0, 0, 1, 1, 0, 0, 0.01, 0.01);
    const [image, camera] = this.painted ? [this.front, this.painted] : [this.back, this.job?.camera ?? this.camera];
    const [near, far] = [{ x: 0, y: 0 }, camera.size].map((corner) => {
      const { x, y } = camera.locate(corner);
      return this.camera.project(x, y);
    });
    ctx.globalAlpha = this.walk.origin.seed && !this.part ? 0.5 : 1;
    ctx.drawImage(image, near.x, near.y, far.x - near.x, far.y - near.y);
    ctx.globalAlpha = 1;
    const { painter } = this;
    painter.walk(ctx, this.walk);
    painter.labels(ctx, this.walk, this.part);
    this.canvas.dataset.detail = painter.shape.detail;
    if (this.job || this.stale) this.askFrame();
    else this.canvas.ariaBusy = "false";
  }

  paintSlice() {
    // A painting from much further out would be a blur, and is not worth the wait.
    if (this.job && this.camera.zoom > 2 * this.job.camera.zoom) this.job = undefined;
    if (this.stale && !this.job) {
      this.job = { camera: this.camera, slices: this.painter.whole(clear(this.back, this.camera.size), this.part) };
      this.stale = false;
    }
    if (!this.job?.slices.next().done) return;
    [this.front, this.back] = [this.back, this.front];
    this.painted = this.job.camera;
    this.job = undefined;
  }
}

/** Empties a canvas, and returns a context that draws in the page's pixels. @param {HTMLCanvasElement} canvas @param {Point} size */
function clear(canvas, size) {
  const [width, height] = [size.x, size.y].map((length) => Math.ceil(length * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const ctx = /** @type {Context} */ (canvas.getContext("2d"));
  ctx.reset();
  ctx.scale(width / size.x, height / size.y);
  return ctx;
}

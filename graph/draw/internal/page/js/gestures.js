// Turns the mouse, wheel and fingers into pans, zooms and taps.

/** @import { Point } from "ravel/camera" */

/** A pointer that moves fewer pixels than this taps. */
const MAX_TAP_MOVE = 5;

/**
 * @typedef {object} Handlers
 * @property {(from: Point, to: Point, factor: number) => void} move Brings one point to another, and zooms there.
 * @property {(at: Point) => void} tap
 * @property {(at: Point) => void} doubleTap Follows a tap.
 * @property {(at: Point) => void} hover
 */

/** @param {HTMLElement} surface @param {Handlers} on */
export function listenForGestures(surface, on) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  let travelled = 0;
  /** @param {MouseEvent} event */
  const at = (event) => ({ x: event.offsetX, y: event.offsetY });

  surface.onpointerdown = (event) => {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    travelled = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, at(event));
  };
  surface.onpointermove = (event) => {
    if (!pointers.has(event.pointerId)) return on.hover(at(event));
    const before = pinch(pointers);
    const after = pinch(pointers.set(event.pointerId, at(event)));
    travelled += Math.hypot(after.x - before.x, after.y - before.y);
    on.move(before, after, after.spread / before.spread);
  };
  surface.onpointerup = surface.onpointercancel = (event) => pointers.delete(event.pointerId);
  /** Where the last click was, if that was a tap on the surface. @type {Point | undefined} */
  let tapped;
  // The first click of a double click may change the layout, so the second can land on anything.
  addEventListener(
    "click",
    (event) => {
      if (tapped && event.detail > 1) {
        event.stopPropagation();
        return on.doubleTap(tapped);
      }
      tapped = event.target === surface && travelled < MAX_TAP_MOVE ? at(event) : undefined;
      if (tapped) on.tap(tapped);
    },
    { capture: true },
  );
  surface.onwheel = (event) => {
    event.preventDefault();
    // A pinch on a trackpad comes as small turns of the wheel with Ctrl held.
    const pixels = event.deltaY * (event.deltaMode ? 25 : 1) * (event.ctrlKey ? 5 : 1);
    on.move(at(event), at(event), 2 ** (-pixels / 300));
  };
}

/** Returns the middle of the first two pointers, and how far apart they are. @param {Map<number, Point>} pointers */
function pinch(pointers) {
  const [a, b = a] = pointers.values();
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, spread: Math.hypot(a.x - b.x, a.y - b.y) || 1 };
}

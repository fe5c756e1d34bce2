// Gives the canvas the colours of the style sheet, in light and dark.

import { byId } from "ravel/dom";

/** The palette is made for a white background, so the dark theme lightens it, and turns black to white. @param {string} hex */
const shade = (hex) => `light-dark(${hex}, oklch(from ${hex} max(l * 0.5 + 0.46, 1.2 - l) c h))`;

/** Returns a style that paints an element's marks in a colour of the palette. @param {string | undefined} hex */
export const tint = (hex) => (hex ? `--tint: ${shade(hex)}` : "");

/** @type {Map<string, string>} */
const resolved = new Map();

/** Returns a colour of the palette ("#0072b2") or the style sheet ("text") in the present theme. @param {string} name */
export function color(name) {
  let value = resolved.get(name);
  if (value === undefined) {
    const probe = byId("probe");
    probe.style.color = name.startsWith("#") ? shade(name) : `var(--${name})`;
    value = getComputedStyle(probe).color;
    resolved.set(name, value);
  }
  return value;
}

/** Follows the system's theme, and the button that overrides it. @param {() => void} changed */
export function watchTheme(changed) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  let flipped = false;
  const apply = () => {
    document.documentElement.style.colorScheme = system.matches === flipped ? "light" : "dark";
    resolved.clear();
    changed();
  };
  system.onchange = apply;
  byId("theme").onclick = () => {
    flipped = !flipped;
    apply();
  };
}

// Makes elements. Text only ever becomes a text node, so users' text cannot turn into markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "style">> & {style?: string}} properties
 * @param {(Node | string | false | undefined)[]} children Those that are false or empty are left out.
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children) if (child) made.append(child);
  return made;
}

/** Makes an element of a drawing. @param {string} tag @param {Record<string, string | number>} attributes */
export function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

/** @param {string} className @param {string | undefined} text */
export const span = (className, text) => element("span", { className }, text);

/** Returns an element of page.html. @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * Replaces the children of an element of page.html. If the focus was among them, it stays within the element.
 * @param {string} id @param {(Node | string | false | undefined)[]} children
 */
export function fill(id, children) {
  const parent = byId(id);
  const focused = parent.contains(document.activeElement);
  parent.replaceChildren(...element("div", {}, ...children).childNodes);
  if (!focused) return;
  const buttons = [...parent.querySelectorAll("button")];
  (buttons.find((button) => button.ariaCurrent === "true") ?? buttons[0] ?? parent).focus({ preventScroll: true });
}

/** Lets a name such as TestPool.func1#2 break between its words. @param {string} name */
export const breakable = (name) =>
  name.split(/(?<=[./]|::)|(?=[#(])|(?<=[a-z_])(?=[A-Z])|(?<=_)/).flatMap((part) => [part, element("wbr", {})]);

/** Returns the first line of a text, and says if more follow. @param {string} text */
export function firstLine(text) {
  const [first, ...rest] = text.trim().split("\n");
  return rest.length ? `${first} (+${count(rest.length, "line")})` : first;
}

/** Returns "1 state" or "2,162 states". @param {number} n @param {string} noun */
export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

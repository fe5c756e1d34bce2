// Pairs each message that a run sends with its receipt, as internal/model/message.go describes.

/** @import { Message, Party, Step } from "ravel/data" */

/**
 * @typedef {object} Transit A message on its way.
 * @property {string} key
 * @property {string} text
 * @property {Party} from
 * @property {Party} [to] It may not be known until the message is received.
 * @property {number} sentAt The number of the step.
 */
/** @typedef {{transit: Transit, to: Party, at: number, lost: boolean}} Arrival */

/** @param {Party | undefined} party @param {Step} step */
const partyOrActor = (party, step) => party ?? { task: step.actor };

/** @param {Party} party */
export const partyKey = ({ task, node }) => (node === undefined ? `task ${task}` : `node ${node}`);

/**
 * Applies a step to the messages in flight, and returns those that it receives or loses.
 * @param {Transit[]} waiting Oldest first. @param {Step} step @param {number} at The number of the step.
 */
export function pass(waiting, step, at) {
  /** @type {Arrival[]} */
  const arrivals = [];
  /** @type {Transit | undefined} */
  let queued;
  const { messages = [] } = step;
  for (const [index, message] of messages.entries()) {
    const { event, key, text = "", from, to } = message;
    if (event === "sent") {
      waiting.push(queued ? { ...queued, key } : { key, text, from: partyOrActor(from, step), to, sentAt: at });
      queued = undefined;
    } else if (event === "rekeyed") {
      if (messages[index - 1]?.event !== "rekeyed") rekey(waiting, messages);
    } else if (event === "left") {
      const undone = arrivals.findLastIndex(({ transit }) => transit.key === key);
      if (undone >= 0) waiting.unshift(arrivals.splice(undone, 1)[0].transit);
    } else {
      const transit = meant(waiting, message, at);
      if (!transit) continue;
      waiting.splice(waiting.indexOf(transit), 1);
      if (event === "queued") queued = transit;
      else arrivals.push({ transit, to: partyOrActor(to, step), at, lost: event === "lost" });
    }
  }
  return arrivals;
}

/** Applies all of a step's changes of keys at once. @param {Transit[]} waiting @param {Message[]} messages */
function rekey(waiting, messages) {
  const newKeys = new Map(messages.filter(({ event }) => event === "rekeyed").map(({ key, newKey }) => [key, newKey]));
  for (const [i, transit] of waiting.entries()) {
    const key = newKeys.get(transit.key);
    if (key !== undefined) waiting[i] = { ...transit, key };
  }
}

/** Reports whether a step sends, receives or loses a message. @param {Step} step */
export const hasTraffic = ({ messages = [] }) => messages.some(({ event }) => event !== "rekeyed");

/** Returns the message that a receipt or a loss is of. @param {Transit[]} waiting @param {Message} message @param {number} at */
function meant(waiting, { event, key, from, skip = 0 }, at) {
  const justSent = event === "lost" && waiting.findLast((other) => other.key === key && other.sentAt === at);
  if (justSent) return justSent;
  const hinted = from && waiting.filter((other) => other.key === key && partyKey(other.from) === partyKey(from));
  return hinted?.[skip] ?? waiting.find((other) => other.key === key);
}

/** Returns what has arrived in a run, and what is still in flight. @param {Step[]} steps The set-up comes first. */
export function followMessages(steps) {
  /** @type {Transit[]} */
  const waiting = [];
  return { arrivals: steps.flatMap((step, at) => pass(waiting, step, at)), waiting };
}

/** Returns "p1 → a2". @param {Transit} transit @param {(place: string) => string} nameOf */
export function routeOf({ from, to }, nameOf) {
  /** @param {Party} party */
  const name = ({ task = "", node }) => node ?? nameOf(task);
  return to ? `${name(from)} → ${name(to)}` : `${name(from)} →`;
}

// Works out the lanes and rows of a run's sequence diagram.

import { comparePlaces } from "ravel/graph";
import { followMessages, hasTraffic, partyKey } from "ravel/messages";

/** @import { Party, Step, Task } from "ravel/data" */
/** @import { Arrival, Transit } from "ravel/messages" */

/**
 * @typedef {object} Lane
 * @property {string} name
 * @property {boolean} [isNode]
 * @property {string} [actor] Whose colour it has.
 * @property {{after: number, task: Task}[]} [changes] If it is one task's: what that was after each step that changed it.
 */
/**
 * @typedef {object} Row One step, or a stretch of routine steps within libraries.
 * @property {number} first
 * @property {number} last
 * @property {Lane} [lane] A step that is no task's or node's has none.
 * @property {Arrival[]} arrivals
 */

export class Lifelines {
  /** In the order in which the rows come to them. @type {Map<string, Lane>} */
  lanes = new Map();
  /** @type {Row[]} */
  rows = [];

  /** @param {Step[]} steps The set-up and the whole run. @param {number} first @param {number} last The steps to show. */
  constructor(steps, first, last) {
    const { arrivals, waiting } = followMessages(steps);
    this.steps = steps;
    /** @type {Map<string, string>} */
    this.nodeOf = nodesOfActors(steps);
    /** The messages that the run never receives. @type {Transit[]} */
    this.waiting = last === steps.length - 1 ? waiting : [];
    const arrivalsAt = Map.groupBy(arrivals, ({ at }) => at);
    for (let n = first; n <= last; n++) this.addRow(n, arrivalsAt.get(n) ?? []);
    for (const { to } of this.waiting) if (to) this.laneOf(to);
    for (const { from } of this.waiting) this.laneOf(from);
  }

  /** Returns the lanes as they come, but with numbered nodes such as a1, a2 and a3 side by side. */
  orderedLanes() {
    const families = Map.groupBy(this.lanes.values(), (lane) => (lane.isNode ? lane.name.replace(/\d+$/, "") : lane));
    return [...families.values()].flatMap((family) => family.sort((a, b) => comparePlaces(a.name, b.name)));
  }

  /** @param {number} n @param {Arrival[]} arrivals */
  addRow(n, arrivals) {
    const [step, previous] = [this.steps[n], this.rows.at(-1)];
    if (step.routine && !hasTraffic(step) && previous && this.steps[previous.last].routine) {
      previous.last = n;
      return;
    }
    const parties = arrivals.flatMap(({ transit, to }) => [transit.from, to]);
    const owner = this.ownerOf(step, arrivals);
    for (const party of owner ? [...parties, owner] : parties) this.laneOf(party);
    this.rows.push({ first: n, last: n, lane: owner && this.laneOf(owner), arrivals });
  }

  /** Returns in whose lane a step stands. A rule's stands with the node that receives or sends. @param {Step} step @param {Arrival[]} arrivals */
  ownerOf({ actor, kind, library, messages = [] }, arrivals) {
    if (!library && (kind === "task" || this.nodeOf.has(actor))) return { task: actor };
    if (kind === "setup") return undefined;
    if (arrivals.length === 1 && !arrivals[0].lost) return arrivals[0].to;
    const [node, other] = new Set(messages.flatMap(({ from }) => from?.node ?? []));
    return node !== undefined && other === undefined ? { node } : undefined;
  }

  /** Returns the lane of a party, and adds it if it is new. @param {Party} party */
  laneOf(party) {
    const node = party.node ?? this.nodeOf.get(party.task ?? "");
    const key = partyKey(node === undefined ? party : { node });
    const lane = this.lanes.get(key) ?? (node === undefined ? this.taskLane(party.task ?? "") : this.nodeLane(node));
    this.lanes.set(key, lane);
    return lane;
  }

  /** @param {string} name @returns {Lane} */
  nodeLane(name) {
    const actors = [...this.nodeOf].filter(([, node]) => node === name).map(([actor]) => actor);
    return { ...(actors.length === 1 ? this.taskLane(actors[0]) : { actor: actors[0] }), name, isNode: true };
  }

  /** @param {string} actor @returns {Lane} */
  taskLane(actor) {
    const changes = this.steps.flatMap(({ tasks = [] }, after) =>
      tasks.filter(({ place }) => place === actor).map((task) => ({ after, task })),
    );
    const name = this.steps.find((step) => step.actor === actor && !step.library)?.name ?? changes.at(-1)?.task.name;
    return { name: name ?? actor, actor, changes: changes.length ? changes : undefined };
  }
}

/**
 * Returns the node for which each task or rule acts: the one of its own name, or the only one
 * from which it sends. Such an actor shares that node's lane.
 * @param {Step[]} steps
 */
function nodesOfActors(steps) {
  const messages = steps.flatMap((step) => step.messages ?? []);
  const nodes = new Set(messages.flatMap(({ from, to }) => [from?.node, to?.node]));
  /** @type {Map<string, string>} */
  const nodeOf = new Map();
  const acting = steps.filter(({ kind, library }) => (kind === "task" || kind === "rule") && !library);
  for (const [actor, own] of Map.groupBy(acting, (step) => step.actor)) {
    const sent = own.flatMap((step) => step.messages ?? []).filter(({ event }) => event === "sent");
    const [node, other] = new Set(sent.flatMap(({ from }) => from?.node ?? []));
    if (nodes.has(own[0].name)) nodeOf.set(actor, own[0].name);
    else if (node !== undefined && other === undefined && own[0].kind === "task") nodeOf.set(actor, node);
  }
  return nodeOf;
}

// Puts the parts of a graph into words.

/** @import { Outcome, Step, Task, Var } from "ravel/data" */

/** Returns "1 state" or "2,162 states". @param {number} n @param {string} noun */
export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

/** @param {Outcome} outcome */
export const outcomeText = ({ kind, value }) => (value ? `${kind}${kind === "returned" ? "" : ":"} ${value}` : kind);

/** @param {Step} step */
export const stepText = (step) => `${step.name} ${step.text}`;

/** @param {Task} task */
export const taskText = (task) => `${task.name} ${task.status} ${task.detail ?? ""}`.trim();

/** @param {Var} variable */
export const varText = (variable) => `${variable.name} = ${variable.value}`;

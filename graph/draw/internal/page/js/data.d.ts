// What the Go code of this package writes into the page.

export interface Data {
  views: View[];
  /** The view that the page opens in. */
  open: number;
}

/** One graph, as arrays by state and by edge. State 0 is the start. */
export interface View {
  /** Which of the compared programs it shows. The overlay comes after the last. */
  tab: number;
  kind: "full" | "tasks";
  title: string;
  complete: boolean;
  figures: string;
  /** What a reader must know so as not to take the picture for more than it is. */
  notes?: string[];

  setup: Step;
  steps: Step[];
  outcomes: Outcome[];
  /** By a task's place or a step's actor. */
  colors: Record<string, string>;

  /** In columns and rows. */
  x: number[];
  y: number[];
  /** 1 + the index of the state's outcome, or 0. */
  end: number[];
  /** Choices that the search never took. */
  untaken: number[];
  /** Transitions to states that did not fit in the page. */
  omitted: number[];
  /** The edges from state s are those from first[s] up to first[s + 1]. */
  first: number[];

  to: number[];
  step: number[];
  runs?: number[];

  paths?: Path[];
  mark?: Mark;
  overlay?: Overlay;
}

export interface Step {
  actor: string;
  name: string;
  text: string;
  /** The name and the text together. */
  sentence: string;
  where?: string;
  tasks?: Task[];
  vars?: Var[];
}

export interface Task {
  place: string;
  name: string;
  status: "runnable" | "blocked" | "live" | "done";
  detail?: string;
  where?: string;
}

export interface Var {
  key: string;
  name: string;
  value: string;
}

export interface Outcome {
  text: string;
  /** How likely it is, or how often it was seen. */
  share: string;
  color: string;
}

export interface Path {
  /** Text, as a seed may be too large for a number. */
  seed: string;
  /** For each step, which of the edges from its state it takes. */
  turns: number[];
}

export interface Mark {
  edges: number[];
  /** How many of the last edges repeat for ever. */
  loop: number;
  note: string;
}

/** A group is the states and edges that the same programs have. Group 0 is what all share. */
export interface Overlay {
  groups: { name: string; figures: string; color: string }[];
  states: number[];
  edges: number[];
}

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
  /** All but "full" merge states. The full view comes first in each tab. */
  kind: "full" | "outcomes" | "tasks" | "vars";
  /** As --view spells it. */
  name: string;
  title: string;
  complete: boolean;
  /** If not, even the full graph may merge states that differ. */
  isolated: boolean;
  figures: string;
  /** The first of those: "26 states". */
  size: string;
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
  /** By state: how runs end there or, in the outcomes view, what they can still reach. */
  lines: Record<number, Line[] | undefined>;
  /** The states from which only bad ends remain. */
  doomed: number[];
  /** Choices that the search never took. */
  untaken: number[];
  /** Transitions to states that did not fit in the page. */
  omitted: number[];
  /** The edges from state s are those from first[s] up to first[s + 1]. */
  first: number[];

  to: number[];
  step: number[];
  runs?: number[];

  /** Only a full view has runs. */
  paths?: Path[];
  /** The first and the last of the early seeds that have their runs here: "0–999". */
  seeds?: string;
  mark?: Mark;

  /** In a program's other views: how many states each stands for. */
  members?: number[];
  /** For each state of the full view, the state that stands for it here, or -1 if that is left out. */
  nodeOf?: number[];
  /** What each edge stands for. */
  merged?: Merged[];
  overlay?: Overlay;
}

export interface Step {
  actor: string;
  kind: "setup" | "task" | "rule" | "clock";
  name: string;
  text: string;
  /** The name and the text together. */
  sentence: string;
  where?: string;
  /** The text of that line. */
  source?: string;
  tasks?: Task[];
  vars?: Var[];
  /** The local variables that it changes. It is missing if they are not known. */
  locals?: Var[];
  /** The library in whose own task it is taken, and whether that is all there is to say of it. */
  library?: string;
  routine?: boolean;
  /** Only the steps of a full view have these two. */
  messages?: Message[];
  output?: string;
}

/** internal/model/message.go describes it. */
export interface Message {
  event: "sent" | "received" | "lost" | "queued" | "left" | "rekeyed";
  key: string;
  newKey?: string;
  text?: string;
  from?: Party;
  skip?: number;
  to?: Party;
}

export interface Party {
  task?: string;
  node?: string;
}

export interface Line {
  text: string;
  color?: string;
  /** It qualifies the line before, if that has the same colour, or else all of them. */
  remark?: boolean;
  /** The kind of outcome, for where there is no room for the text. */
  short?: string;
}

export interface Merged {
  /** How many runs take the edge. */
  odds?: string;
  steps: { step: number; sentence: string; odds?: string }[];
  /** How many further steps are left out. */
  more?: number;
}

export interface Task {
  place: string;
  name: string;
  status: "runnable" | "blocked" | "live" | "done";
  /** It is done because of a failure. */
  failed?: boolean;
  detail?: string;
  where?: string;
  /** It is set while the task runs none of the user's code. */
  library?: string;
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
  /** Those that have it. */
  states: number[];
}

export interface Path {
  /** Text, as a seed may be too large for a number. The runs of an exhaustive search have none. */
  seed?: string;
  /** For each step, which of the edges from its state it takes. */
  turns: number[];
}

export interface Mark {
  edges: number[];
  /** How many of the last edges repeat for ever. */
  loop: number;
  note: string;
  /** The number of the last step at which it could have been avoided, or 0; and a sentence on that. */
  lastChance: number;
  instead: string;
  /** The edge that could have been taken at that step, or -1. */
  insteadEdge: number;
}

/** A group is the states and edges that the same programs have. Group 0 is what all share. */
export interface Overlay {
  /** Each has the names that its programs give the tasks, by place. */
  groups: { name: string; figures: string; color: string; tasks: Record<string, string> }[];
  /** The outcomes that the programs gain and lose. */
  changes: string[];
  states: number[];
  edges: number[];
}

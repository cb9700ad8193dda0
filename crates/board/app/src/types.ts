// What the server sends.

export type Lane = "queued" | "working" | "verifying" | "ended";

export interface Agent {
  id: string;
  name: string;
  cli: string;
  model: string | null;
  state: string;
  task: string | null;
  task_name: string | null;
  unread: number | null;
  held: string | null;
  away?: string;
  machine?: string;
}

export interface Card {
  id: string;
  order: string | null;
  name: string;
  status: string;
  lane: Lane;
  assignee: string | null;
  waiting_for: string[];
}

export interface OrderCard {
  id: string;
  text: string;
  status: string;
  tasks: number;
  ended: number;
}

export interface Decision {
  id: string;
  kind: "question" | "permission" | "plan" | "failure" | "merge" | "skill" | "budget" | "alert";
  from: string;
  text: string;
  options?: string[];
  about?: string;
}

export interface Board {
  name: string;
  locale: string;
  commander: string | null;
  running: boolean;
  agents: Agent[];
  orders: OrderCard[];
  tasks: Card[];
  decisions: Decision[];
}

/** Rendered Markdown: text, or a tag with its children. */
export type Node = string | { tag: string; children: Node[] };

export interface Report {
  by: string;
  text: string;
  attachments?: string[];
  confidence?: number;
}

export interface Task {
  id: string;
  order: string | null;
  name: string;
  description: string;
  status: string;
  assignee: string | null;
  blocked_by: string[];
  bloom: number;
  model?: string;
  acceptance?: string[];
  amendments?: string[];
  report?: Report;
  evidence?: { summary: string };
  reviews?: { by: string; verdict: "pass" | "reject"; text?: string }[];
  unreviewed?: boolean;
  feedback?: string;
  history: { at: string; status: string }[];
}

export interface TaskPage {
  task: Task;
  report: Node[];
}

export interface OrderPage {
  order: { id: string; text: string; status: string; amendments?: string[]; result?: Report };
  tasks: Task[];
  result: Node[];
  attachments: { name: string; bytes: number; text: Node[] }[];
}

/** Cells of one look. A colour is a palette index or red, green and blue. */
export interface Run {
  text: string;
  fg?: number | number[];
  bg?: number | number[];
  marks?: string[];
}

export interface Screen {
  agent: string;
  columns: number;
  rows: Run[][];
}

export interface Spend {
  tokens: number;
  /** Null if some of the tokens have no known price. */
  usd: number | null;
}

export type Grouping = "day" | "agent" | "model" | "order";

export type Cost = Record<`by_${Grouping}`, (Spend & { name: string | null })[]> & {
  total: Spend;
  api_equivalent: boolean;
  limits: { cli: string; minutes: number; used_percent: number; resets_at: string | null }[];
  budgets: { scope: string; share: number; used: string; limit: string }[];
};

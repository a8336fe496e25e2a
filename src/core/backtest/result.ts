// What a backtest says. Costs are in US dollars, and null without a price.

/** `harness`: for whoever builds the requests. `setting`: what a user of a finished agent can change. */
export type PolicyKind = 'recorded' | 'harness' | 'setting';

export interface PolicyInfo {
  name: string;
  label: string;
  kind: PolicyKind;
  /** One sentence, with its parameters. */
  description: string;
}

export interface PolicyResult extends PolicyInfo {
  /** Of the prompts alone. */
  cost: number | null;
  /** Calls that quote text which the policy had removed. Each request that has any is charged one more request. */
  strandedCalls: number;
  rereadCost: number | null;
  /** Of the calls in which a model writes a summary, at an assumed size. */
  summaryCost: number | null;
  total: number | null;
  /** The total of what happened, less this one. */
  saving: number | null;
  compactions: number;
  peakTokens: number;
  hitRate: number;
  /** The first request that does not fit into the window. */
  overflowsAt: number | null;
  /** By request: the prompt's size, and the cost of the prompts so far. */
  tokens: number[];
  costs: number[];
}

export interface Backtest {
  window: number;
  /** The cheapest that stays within the window, of what happened and the harness's policies. Null if none does, or without a price. */
  best: string | null;
  /** The setting that saves most, if any does. */
  bestSetting: string | null;
  /** What happened comes first. */
  policies: PolicyResult[];
  /** What the recorded usage cost, to hold the replay of what really happened against. */
  recordedInputCost: number | null;
}

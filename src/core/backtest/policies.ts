// The policies that edit the history, each of which needs a replay of its own.
import { earliest } from '../base/common/numbers';
import { execute, resultOf } from '../plan/steps/execute';
import type { SizedHistory } from '../plan/steps/sized-history';
import { ASSUMED_SUMMARY_TOKENS, standingTokens, TOKENS_AFTER_COMPACTION } from '../run/cost/expiry';
import { DEFAULT_PLANNER, plannerOf, PLANNERS } from '../plan/planners/list';
import { planningContext, type PlanningContext, type PromptCosts, type StandingRule } from '../plan/planners/common/planner';
import { formatCount } from '../base/text/format';
import { newSizedMessage, type SizedMessage, repliesIn } from '../model/tokens/sized-message';
import { type Clearing, contextManagementSetting, DEFAULT_CLEARING, ResultClearer } from './clearing';
import type { PolicyInfo } from './result';
import { isPrompt } from '../model/transcript/injected';
import { indexPart, newMessage } from '../model/transcript/message';
import type { Plan } from '../plan/steps/step';
import { smallerBudget } from '../run/cost/smaller';
import type { Agent } from './agent';

const MASKING: Clearing = { ...DEFAULT_CLEARING, trigger: 0, keep: 10 };
/** Of the trigger, where no `clear_at_least` is given. */
const CLEARED_SHARE = 0.3;

export interface PolicyCut {
  firstChange: number;
  /** Every message from `firstChange` on. */
  rest: SizedMessage[];
  /** The size of the summary, if a model has to write one. */
  summaryTokens?: number;
  /** The request after it finds nothing in the cache. */
  losesCache?: boolean;
}

/** A replayed history, just before a request. */
interface PendingRequest {
  items: readonly SizedMessage[];
  /** Those that have come in since the request before. */
  fresh: readonly SizedMessage[];
  /** How many leading items the request before sent as they are. */
  unchanged: number;
  tokens: number;
  itemTokens: number;
  preambleTokens: number;
  /** The pause before it has outlasted the cache. */
  cold: boolean;
  costs: PromptCosts;
  /** An edit voids later signed thinking, which then has to go. */
  bindsThinking: boolean;
  /** A function, as building one takes a pass over the history. */
  sized: () => SizedHistory;
}

export interface Policy extends PolicyInfo {
  /** It puts a cache marker just before each break. */
  marksBreak?: boolean;
  /** Which of the client's recorded compactions take place. By default those that its own cuts have not made needless. */
  clientCompactions?: 'never' | 'if-needed' | 'all';
  /** Of Anthropic's clearing. */
  clearing?: Clearing;
  /** Absent if it never does. */
  compact?: (pending: PendingRequest) => PolicyCut | undefined;
}

interface PolicyParameters {
  window: number;
  clearing: Clearing;
  compactAt: number;
  agent: Agent;
  provider: string;
}

/** For one replay, as a policy may remember what it has done. */
export function policiesFor({ window, clearing, compactAt, agent, provider }: PolicyParameters): Policy[] {
  const kind = 'harness';
  const latestCuts: LatestCuts = new Map();
  const left = agent.settings ? TOKENS_AFTER_COMPACTION : ASSUMED_SUMMARY_TOKENS;
  const compactor = { file: 'your agent loop', text: `const compactor = createCompactor({ window: ${window} });` };
  const batched = { ...clearing, clearAtLeast: clearing.clearAtLeast || Math.round(clearing.trigger * CLEARED_SHARE) };
  return [
    {
      name: 'none',
      label: 'No compaction',
      kind,
      description: "The client's own compactions are undone, and the history only grows.",
      clientCompactions: 'never',
    },
    ...PLANNERS.flatMap(({ standing }) => standing).map((rule): Policy => ({
      ...rule,
      kind,
      setting: rule.name === DEFAULT_PLANNER ? compactor : undefined,
      compact: planned(rule, window, latestCuts),
    })),
    serverClearing('clear-tool-uses', 'Tool-result clearing', clearing, provider),
    serverClearing('clear-at-least', 'Tool-result clearing, in batches', batched, provider),
    {
      name: 'observation-masking',
      label: 'Keep the last 10 results',
      kind,
      description: 'Before every request, it empties all tool results but the newest ten.',
      compact: clear(MASKING, false),
    },
    {
      name: 'compact-at',
      label: `Compact at ${formatCount(compactAt)} tokens`,
      kind: 'setting',
      description: `Above ${formatCount(compactAt)} tokens, a model writes a summary that replaces the history. That is taken to leave at least ${formatCount(left)} tokens, and to keep only the user's words and the files' names.`,
      setting: agent.settings?.compactAt(compactAt, agent.release),
      compact: summarise(compactAt, left),
    },
    ...(agent.resumes ? [resumeSmaller(agent.resumes.sharesCache)] : []),
  ];
}

function serverClearing(name: string, label: string, clearing: Clearing, provider: string): Policy {
  const setting = {
    file: 'the body of each request',
    text: JSON.stringify(contextManagementSetting(clearing)).slice(1, -1),
    note: 'It needs the beta "context-management-2025-06-27".',
  };
  return {
    name,
    label,
    kind: 'harness',
    description: describe(clearing),
    setting: provider === 'Anthropic' ? setting : undefined,
    clearing,
    compact: clear(clearing, true),
  };
}

function resumeSmaller(sharesCache: boolean): Policy {
  return {
    name: 'resume-smaller',
    label: 'Resume smaller after each long pause',
    kind: 'setting',
    description:
      'Each time that you come back to a large session whose cache has expired, you resume a copy with half of its messages cut: "Resume smaller…" in Sessions, or the command "resume".',
    clientCompactions: 'all',
    compact(pending) {
      const budget = smallerBudget(pending.tokens, pending.preambleTokens);
      if (!pending.cold || budget === undefined || !pending.fresh.some(({ message }) => isPrompt(message))) return undefined;
      const cut = carryOut(pending, (context) => plannerOf(DEFAULT_PLANNER).plan(context, budget).plan);
      return cut && { ...cut, losesCache: !sharesCache };
    },
  };
}

function describe({ trigger, keep, clearAtLeast }: Clearing): string {
  const batch = clearAtLeast > 0 ? `, once that frees ${formatCount(clearAtLeast)} tokens (clear_at_least)` : '';
  return `Anthropic's clear_tool_uses: above ${formatCount(trigger)} tokens, it empties all tool results but the newest ${keep}${batch}.`;
}

/** The latest cut of each rule's `plan` that did not depend on the cache, and the history that it was made in. */
type LatestCuts = Map<StandingRule['plan'], Pick<PendingRequest, 'items' | 'fresh' | 'tokens'> & { cut: PolicyCut | undefined }>;

/** Rules that differ only in their marker come to the same cut, which is then planned once. */
function planned(rule: StandingRule, window: number, latest: LatestCuts): Policy['compact'] {
  return (pending) => {
    const { items, fresh, tokens, cold, costs } = pending;
    if (!rule.isDue({ tokens, window, cold, replies: () => repliesIn(items) })) return undefined;
    const known = latest.get(rule.plan);
    const isAlike = known?.fresh === fresh && known.tokens === tokens && known.items.length === items.length;
    if (isAlike && known.items.every((item, at) => item === items[at])) return known.cut;
    let asksCache = false;
    const cachedTokens: PromptCosts['cachedTokens'] = (...args) => ((asksCache = true), costs.cachedTokens(...args));
    const cut = carryOut({ ...pending, costs: { ...costs, cachedTokens } }, (context) => rule.plan(context, window));
    if (!asksCache) latest.set(rule.plan, { items: items.slice(), fresh, tokens, cut });
    return cut;
  };
}

function carryOut(
  { costs, bindsThinking, sized }: PendingRequest,
  plan: (context: PlanningContext) => Plan,
): PolicyCut | undefined {
  const history = sized();
  const execution = execute(history, plan(planningContext(history, costs)), bindsThinking ? 'remove' : 'unbound');
  const { firstChange } = execution;
  return firstChange === null || execution.tokens >= history.tokens
    ? undefined
    : { firstChange, rest: resultOf(execution).slice(firstChange) };
}

function clear(clearing: Clearing, keepsParallel: boolean): Policy['compact'] {
  const clearer = new ResultClearer(clearing, keepsParallel);
  return ({ items, unchanged, tokens }) => {
    const changed = clearer.clear(items, unchanged, tokens);
    const firstChange = earliest(changed.keys());
    return firstChange === null
      ? undefined
      : { firstChange, rest: items.slice(firstChange).map((item, at) => changed.get(firstChange + at) ?? item) };
  };
}

function summarise(size: number, least: number): Policy['compact'] {
  let left = least;
  const kept = new Set<string>();
  return ({ items, tokens, itemTokens, sized }) => {
    if (tokens <= size) return undefined;
    left = Math.max(items[0]?.index === -1 ? left : least, standingTokens(items) + ASSUMED_SUMMARY_TOKENS);
    // Where the preamble alone is near that size, a summary would free nothing and be due again at once.
    if (itemTokens < left + 2 * ASSUMED_SUMMARY_TOKENS) return undefined;
    if (items[0]?.index !== -1) kept.clear();
    const { rewriter } = sized();
    for (const item of items.filter(({ index }) => index >= 0)) {
      for (const { file } of item.message.parts) if (file) kept.add(file);
      if (isPrompt(item.message)) for (const { kind, text } of rewriter.partsOf(item)) if (kind === 'text') kept.add(text);
    }
    const text = [...kept].join('\n');
    const message = newMessage('summary', 'user', [indexPart({ kind: 'text', text: '', block: [] })], [], 'summary');
    const summary = newSizedMessage(message, -1, [left], 0, [text]);
    return { firstChange: 0, rest: [summary], summaryTokens: ASSUMED_SUMMARY_TOKENS };
  };
}

import { InputError } from '../../core/common/errors';
import { type Plan, planToJson } from '../../core/compaction/step';
import { DEFAULT_PLANNER, PLANNER_IDS, plannerOf, PLANNERS } from '../../core/planners';
import {
  DEFAULT_KEEP_RECENT,
  DEFAULT_SNIP_LIMIT,
  type PlanLimits,
  type Planner,
  type WindowRule,
} from '../../core/planners/planner';
import { proposalOf } from '../../core/analysis/proposal';
import { describeBudget } from '../../core/words/verdict';
import type { Command, Invocation, Option, Outcome } from '../command';
import { PREVIEW, withAnalysis } from '../open-analysis';
import { choice, count, list, type Options, required, share, text, toCount } from '../options';
import { previewOutcome } from '../print-preview';

const BY_BUDGET: Record<string, Option> = {
  budget: { value: 'N', help: 'the most tokens that may remain, such as 120k, or 60% of the present size' },
  'keep-recent': { value: 'N', help: `leave the last N messages alone (${DEFAULT_KEEP_RECENT})` },
  'snip-limit': { value: 'N', help: `snip texts above N tokens to N (${DEFAULT_SNIP_LIMIT})` },
};

const BY_WINDOW: Record<string, Option> = { window: { value: 'N', help: `the context window, for ${plannersBy(true)}` } };

export const plan: Command = {
  summary: 'Propose a plan that meets a budget.',
  operands: ['FILE'],
  options: {
    planner: { value: 'NAME', help: PLANNER_IDS.map((id) => (id === DEFAULT_PLANNER ? `${id} (default)` : id)).join(', ') },
    ...BY_BUDGET,
    ...BY_WINDOW,
    pin: { value: 'I,J', help: 'leave these messages alone' },
    ...PREVIEW,
  },
  run(invocation) {
    const planner = plannerOf(choice(invocation.options, 'planner', PLANNER_IDS) ?? DEFAULT_PLANNER);
    const { id, byWindow } = planner;
    const stray = Object.keys(byWindow ? BY_BUDGET : BY_WINDOW).find((flag) => invocation.options[flag] !== undefined);
    if (stray) throw new InputError(`--${stray} is for --planner ${plannersBy(!byWindow)}, but the planner is ${id}`);
    return byWindow ? planForWindow(byWindow, invocation) : planForBudget(planner, invocation);
  },
};

function plannersBy(window: boolean): string {
  return PLANNERS.flatMap(({ id, byWindow }) => (Boolean(byWindow) === window ? [id] : [])).join(' or ');
}

function planForBudget(planner: Planner, invocation: Invocation): Promise<Outcome> {
  const { options } = invocation;
  const asked = required(text(options, 'budget'), 'budget');
  // A wrong value is refused before the transcript is read, which may take long.
  if (asked.endsWith('%')) share(options, 'budget');
  else toCount(asked, 'budget');
  const limits = limitsOf(options);
  return withAnalysis(invocation, (analysis, how) => {
    const budget = toCount(asked, 'budget', 0, analysis.sized.tokens);
    const proposal = proposalOf(analysis, planner, planner.plan(analysis.planning(limits, how), budget), how);
    const { plan, meetsBudget } = proposal;
    const closing = [`${describeBudget(budget, meetsBudget)} ${printPlan(plan)}`];
    const outcome = previewOutcome(proposal, closing, { budget });
    return { ...outcome, no: outcome.no === true || !meetsBudget };
  });
}

function planForWindow(rule: WindowRule, invocation: Invocation): Promise<Outcome> {
  const window = required(count(invocation.options, 'window', 1), 'window');
  const limits = limitsOf(invocation.options);
  return withAnalysis(invocation, (analysis, how) => {
    const { plan } = rule.plan(analysis.planning(limits, how), window);
    return previewOutcome(analysis.preview(plan, how), [printPlan(plan)], { window });
  });
}

function limitsOf(options: Options): PlanLimits {
  return {
    keepRecent: count(options, 'keep-recent'),
    snipLimit: count(options, 'snip-limit'),
    pinned: list(options, 'pin').map((index) => toCount(index, 'pin')),
  };
}

function printPlan(plan: Plan): string {
  return `For --plan:\n${planToJson(plan).trimEnd()}`;
}

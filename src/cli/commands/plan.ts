import { DEFAULT_KEEP_RECENT, DEFAULT_SNIP_LIMIT } from '../../core/planners/latest';
import { type Plan, planToJson } from '../../core/compaction/step';
import { InputError } from '../../core/common/errors';
import { describeBudget } from '../../core/words/verdict';
import type { Command, Invocation, Option, Outcome } from '../command';
import { PREVIEW, withAnalysis } from '../open-analysis';
import { choice, count, list, required, share, text, toCount } from '../options';
import { previewOutcome } from '../print-preview';

const PLANNERS = ['latest', 'cascade'] as const;

const OWN_OPTIONS: Record<(typeof PLANNERS)[number], Record<string, Option>> = {
  latest: {
    budget: { value: 'N', help: 'the most tokens that may remain, such as 120k, or 60% of the present size' },
    'keep-recent': { value: 'N', help: `leave the last N messages alone (${DEFAULT_KEEP_RECENT})` },
    'snip-limit': { value: 'N', help: `snip texts above N tokens to N (${DEFAULT_SNIP_LIMIT})` },
    pin: { value: 'I,J', help: 'leave these messages alone' },
  },
  cascade: { window: { value: 'N', help: 'the context window, for the cascade' } },
};

export const plan: Command = {
  summary: 'Propose the plan that meets a budget with the latest break.',
  operands: ['FILE'],
  options: {
    ...OWN_OPTIONS.latest,
    planner: { value: 'NAME', help: "latest (default), or cascade: deepstrike-core's own policy" },
    ...OWN_OPTIONS.cascade,
    ...PREVIEW,
  },
  run(invocation) {
    const planner = choice(invocation.options, 'planner', PLANNERS) ?? 'latest';
    const other = planner === 'latest' ? 'cascade' : 'latest';
    const stray = Object.keys(OWN_OPTIONS[other]).find((flag) => invocation.options[flag] !== undefined);
    if (stray) throw new InputError(`--${stray} is for --planner ${other}, but the planner is ${planner}`);
    return planner === 'latest' ? latest(invocation) : cascade(invocation);
  },
};

function latest(invocation: Invocation): Promise<Outcome> {
  const { options } = invocation;
  const asked = required(text(options, 'budget'), 'budget');
  // A wrong value is refused before the transcript is read, which may take long.
  if (asked.endsWith('%')) share(options, 'budget');
  else toCount(asked, 'budget');
  const limits = {
    keepRecent: count(options, 'keep-recent'),
    snipLimit: count(options, 'snip-limit'),
    pinned: list(options, 'pin').map((index) => toCount(index, 'pin')),
  };
  return withAnalysis(invocation, (analysis, how) => {
    const budget = toCount(asked, 'budget', 0, analysis.sized.tokens);
    const { plan, meetsBudget } = analysis.latest(limits).plan(budget);
    const closing = [`${describeBudget(budget, meetsBudget)} ${printPlan(plan)}`];
    const outcome = previewOutcome(analysis.preview(plan, how), closing, { budget, meetsBudget });
    return { ...outcome, no: outcome.no === true || !meetsBudget };
  });
}

function cascade(invocation: Invocation): Promise<Outcome> {
  const window = required(count(invocation.options, 'window', 1), 'window');
  return withAnalysis(invocation, (analysis, how) => {
    const plan = analysis.cascade(window);
    return previewOutcome(analysis.preview(plan, how), [printPlan(plan)], { window });
  });
}

function printPlan(plan: Plan): string {
  return `For --plan:\n${planToJson(plan).trimEnd()}`;
}

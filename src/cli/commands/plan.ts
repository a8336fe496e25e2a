import { InputError } from '../../core/base/common/errors';
import { splitRemainder } from '../../core/plan/planners/common/remainder';
import { type Plan, planToJson } from '../../core/plan/steps/step';
import { DEFAULT_PLANNER, PLANNER_IDS, plannerOf, PLANNERS } from '../../core/plan/planners/list';
import type { Planner, WindowRule } from '../../core/plan/planners/common/planner';
import type { Proposal } from '../../core/plan/steps/preview';
import { plural } from '../../core/base/text/format';
import { describeBudget } from '../../core/words/budget';
import { compactText } from '../../core/words/compact-text';
import { buildProposal } from '../../core/analysis/proposal';
import type { Command, Invocation, Option, Outcome } from '../command';
import { masked } from '../masking';
import { PREVIEW, withAnalysis } from '../open-analysis';
import { choice, count, required } from '../options';
import { maskPreview, previewOutcome } from '../print-preview';
import { lines } from '../terminal';
import { compactHintOf } from '../../core/read/formats/list';
import { BY_BUDGET, PIN, readBudget, readLimits } from '../budget-options';

const LISTED_REASONS = 6;

const BY_WINDOW: Record<string, Option> = { window: { value: 'N', help: `the context window, for ${plannersBy(true)}` } };

export const plan: Command = {
  summary: 'Propose what to shorten or drop so that the prompt fits a token budget.',
  operands: ['FILE'],
  options: {
    planner: {
      value: 'NAME',
      help: PLANNERS.map(
        ({ id, label }) => `${id} (${label.toLowerCase()}${id === DEFAULT_PLANNER ? '; the default' : ''})`,
      ).join(', '),
    },
    ...BY_BUDGET,
    ...BY_WINDOW,
    ...PIN,
    all: { help: `list the reason for every message, and not only the newest ${LISTED_REASONS}` },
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
  const budgetFor = readBudget(options);
  const limits = readLimits(options);
  return withAnalysis(invocation, async (analysis, how, file) => {
    const budget = budgetFor(analysis.sized.tokens);
    const context = analysis.planning(limits, how);
    const proposal = buildProposal(analysis, planner, planner.plan(context, budget), how);
    const { plan, meetsBudget, reasons } = proposal;
    const hint = planner.weighsHarm && plan.length > 0 ? compactHintOf(analysis.transcript.format) : undefined;
    const exact = hint && compactText(analysis.sized, analysis.execute(plan), limits.pinned);
    const instruction = exact && (await masked(exact, options, file, [exact]));
    const closing = [
      printReasons(reasons ?? [], options.all === true),
      hint ? lines([hint, `  ${instruction}`]) : '',
      `${describeBudget(budget, meetsBudget, splitRemainder(context, analysis.execute(plan, how)))} ${printPlan(plan)}`,
    ];
    const outcome = previewOutcome(await maskPreview(proposal, options, file), closing, { budget, compactText: instruction });
    return { ...outcome, no: outcome.no === true || !meetsBudget };
  });
}

function planForWindow(rule: WindowRule, invocation: Invocation): Promise<Outcome> {
  const window = required(count(invocation.options, 'window', 1), 'window');
  const limits = readLimits(invocation.options);
  return withAnalysis(invocation, async (analysis, how, file) => {
    const { plan } = rule.plan(analysis.planning(limits, how), window);
    const preview = await maskPreview(analysis.preview(plan, how), invocation.options, file);
    return previewOutcome(preview, [printPlan(plan)], { window });
  });
}

/** The newest, which the agent is most likely to miss. */
function printReasons(reasons: NonNullable<Proposal['reasons']>, all: boolean): string {
  if (reasons.length === 0) return '';
  const listed = all ? reasons : reasons.slice(-LISTED_REASONS);
  const more = reasons.length - listed.length;
  return lines([
    'Why these messages (a reason is no proof that the agent can do without one):',
    more > 0 && `  ${plural(more, 'earlier message')}, which --all lists, and:`,
    ...listed.map(({ index, reason }) => `  #${index}: ${reason}`),
  ]);
}

function printPlan(plan: Plan): string {
  return `For --plan:\n${planToJson(plan).trimEnd()}`;
}

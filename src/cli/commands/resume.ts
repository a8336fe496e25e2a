import type { HistoryAnalysis } from '../../core/analysis/history-analysis';
import { buildProposal } from '../../core/analysis/proposal';
import { forCopy, makeCopy, quoted, RESUMING_CLIENTS, whyNoCopy } from '../../core/analysis/session-copy';
import { InputError } from '../../core/base/common/errors';
import { DEFAULT_PLANNER, PLANNERS, plannerOf } from '../../core/plan/planners/list';
import { pinConflicts } from '../../core/plan/steps/pins';
import type { Preview, PreviewOptions } from '../../core/plan/steps/preview';
import { describePinConflicts } from '../../core/words/pins';
import { describeBudget } from '../../core/words/budget';
import { copierFor } from '../../io/write-copy';
import type { Command } from '../command';
import { BY_BUDGET, PIN, readBudget, readLimits } from '../budget-options';
import { masked } from '../masking';
import { PREVIEW, withAnalysis } from '../open-analysis';
import { choice, type Options, text } from '../options';
import { maskPreview, previewOutcome } from '../print-preview';
import { PLAN, readPlan } from '../read-plan';
import { lines } from '../terminal';
import { uninterrupted } from '../write-output';
import { splitRemainder } from '../../core/plan/planners/common/remainder';
import { toDraft, toPlan } from '../../core/plan/steps/draft';

const PLANNER_IDS = PLANNERS.flatMap(({ id, byWindow }) => (byWindow ? [] : [id]));

type Planned = Preview & { budget?: number; meetsBudget?: boolean; outcome?: string };
type Planning = (analysis: HistoryAnalysis, how: PreviewOptions) => Planned;

export const resume: Command = {
  summary: `Write a cut copy of a ${RESUMING_CLIENTS} session beside it, and print the command that resumes it.`,
  operands: ['FILE'],
  options: {
    ...BY_BUDGET,
    planner: { value: 'NAME', help: `${PLANNER_IDS.join(', ')}; by default ${DEFAULT_PLANNER}` },
    ...PIN,
    ...PLAN,
    ...PREVIEW,
    at: { value: 'N', help: 'go back to the prompt of request N, from 0 as "cache --all" lists them; needs no plan' },
  },
  async run(invocation) {
    const {
      operands: [path = '-'],
      options,
    } = invocation;
    if (path === '-') throw new InputError("FILE must be the session's own file, as the copy is written beside it");
    const planning = await readPlanning(options);
    return withAnalysis(invocation, async (original, given, file) => {
      const [{ transcript }, { source }] = [original, file];
      const copier = copierFor(path, source);
      const target = copier.chooseTarget(transcript.format);
      if (!target)
        throw new InputError(
          `only a session of ${RESUMING_CLIENTS} can be resumed; for this file (${transcript.formatLabel}), use "apply"`,
        );
      const refusal = whyNoCopy(original, target);
      if (refusal) throw new InputError(refusal);

      const analysis = forCopy(original, target);
      const expired = (analysis.expiry()?.at ?? 0) <= Date.now();
      const how = { ...given, cold: given.cold ?? expired, newCache: !target.resumer.sharesCache };
      const { outcome, ...planned } = planning(analysis, how);
      const copy = makeCopy(analysis, planned.plan, how, target, source);
      await uninterrupted(() => copier.write(copy, transcript));

      const { warnings, ...exact } = copy.resumed;
      const resumed = { ...exact, title: await masked(exact.title, options, file, []) };
      const closing = lines([
        outcome,
        `Wrote ${resumed.file}`,
        `To go on with "${resumed.title}":`,
        resumed.cwd !== null && `  cd ${quoted(resumed.cwd)}`,
        `  ${resumed.command}`,
      ]);
      // Where a marker stands is the client's choice.
      const preview = { ...planned, marker: null, warnings: [...planned.warnings, ...warnings] };
      return {
        ...previewOutcome(await maskPreview(preview, options, file), [closing], resumed),
        no: planned.meetsBudget === false,
      };
    });
  },
};

async function readPlanning(options: Options): Promise<Planning> {
  const [limits, given] = [readLimits(options), text(options, 'plan')];
  if (options.budget !== undefined && given === undefined) {
    const budgetFor = readBudget(options);
    const planner = plannerOf(choice(options, 'planner', PLANNER_IDS) ?? DEFAULT_PLANNER);
    return (analysis, how) => {
      const budget = budgetFor(analysis.sized.tokens);
      const context = analysis.planning(limits, how);
      const proposal = buildProposal(analysis, planner, planner.plan(context, budget), how);
      const remainder = splitRemainder(context, analysis.execute(proposal.plan, how));
      return { ...proposal, budget, outcome: describeBudget(budget, proposal.meetsBudget, remainder) };
    };
  }
  if (given === undefined && options.at === undefined)
    throw new InputError('--budget or --plan is missing; --help says what they take');
  const stray = [...Object.keys(BY_BUDGET), 'planner'].find((flag) => options[flag] !== undefined);
  if (stray) throw new InputError(stray === 'budget' ? 'give --budget or --plan, not both' : `--${stray} is for --budget`);
  const planFor = await readPlan(given ?? '[]');
  return (analysis, how) => {
    const plan = toPlan(toDraft(planFor(analysis)), [...(limits.pinned ?? [])]);
    const run = analysis.execute(plan, how);
    const conflict = describePinConflicts(pinConflicts(analysis.sized.items, run, limits.pinned ?? []));
    if (conflict) throw new InputError(`no copy was written. ${conflict}`);
    return analysis.preview(plan, how, run);
  };
}

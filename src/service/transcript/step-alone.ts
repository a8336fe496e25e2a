// What one step does to each message, for the rows while that step is pointed at.
import { toPlan } from '../../core/compaction/draft';
import type { Execution } from '../../core/compaction/execute';
import type { EvaluatedPlan } from './evaluated-plan';

export interface StepAlone {
  step: number;
  before: Execution;
  after: Execution;
  breaksAt: number | null;
}

/** A step runs on the result of those before it; one that is off, on the history as it is. Nothing for one that cannot run. */
export function stepAlone({ analysis, selection: { draft }, planError }: EvaluatedPlan, position: number): StepAlone | undefined {
  const step = draft[position];
  if (!step || planError) return undefined;
  const earlier = step.off ? [] : draft.slice(0, position);
  // Removed thinking follows from the plan as a whole.
  const run = (steps: typeof draft): Execution => analysis.execute(toPlan(steps), { keepThinking: true });
  const after = run([...earlier, { ...step, off: false }]);
  return { step: position, before: run(earlier), after, breaksAt: after.steps.at(-1)?.breaksAt ?? null };
}

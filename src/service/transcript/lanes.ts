import { type DraftStep, toPlan } from '../../core/compaction/draft';
import type { StepEffect } from '../../core/preview';
import { InputError } from '../../core/errors';
import type { Workbench } from '../../core/workbench';
import type { Stage } from './stage';

/** What one step does. Places are in tokens from the start of the prompt. */
export interface Lane {
  /** Absent for a step that cannot run. For one that is off, it is what the step would do alone. */
  effect?: StepEffect;
  off: boolean;
  /** Where its break is; the end of the prompt if it has none. */
  breakTokens: number;
  touched: [start: number, end: number][];
}

/** A plan may have thousands of steps, but nobody reads that many lanes. */
const MOST_LANES = 200;
const FINEST_SHARE = 1 / 300;

export function lanesOf({ scene, workbench, run }: Stage): Lane[] {
  const { context } = workbench;
  let running = 0;
  return scene.draft.slice(0, MOST_LANES).map((step) => {
    const effect = step.off ? alone(workbench, step) : run.steps[running++];
    const breakTokens = context.tokensBefore(effect?.breaksAt ?? context.items.length);
    return { effect, off: step.off === true, breakTokens, touched: effect ? touchedBy(workbench, step) : [] };
  });
}

function alone(workbench: Workbench, step: DraftStep): StepEffect | undefined {
  try {
    return workbench.execute(toPlan([{ ...step, off: false }])).steps[0];
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function touchedBy({ context }: Workbench, step: DraftStep): Lane['touched'] {
  if (step.kind === 'DropOldest') return step.upTo > 0 ? [[context.preambleTokens, context.tokensBefore(step.upTo)]] : [];
  const touched: Lane['touched'] = [];
  for (const index of Float64Array.from(step.indices).sort()) {
    const [start, end, last] = [context.tokensBefore(index), context.tokensBefore(index + 1), touched.at(-1)];
    if (last && start - last[1] < context.tokens * FINEST_SHARE) last[1] = end;
    else touched.push([start, end]);
  }
  return touched;
}

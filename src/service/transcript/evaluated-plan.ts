import { toPlan } from '../../core/compaction/draft';
import type { Execution } from '../../core/compaction/execute';
import type { Plan } from '../../core/compaction/step';
import { InputError } from '../../core/common/errors';
import type { Item } from '../../core/tokens/item';
import type { Preview } from '../../core/analysis/preview';
import type { HistoryAnalysis } from '../../core/analysis/history-analysis';
import type { ViewSelection } from './selection';

/** The selected history with its plan carried out. */
export interface EvaluatedPlan {
  selection: ViewSelection;
  analysis: HistoryAnalysis;
  run: Execution;
  preview: Preview;
  /** Why the steps could not run. The history is then shown without them. */
  planError?: string;
}

/** An older session is taken to be read for study, and is priced as it stood after its last request. */
const RECENT_MS = 24 * 3_600_000;

export function evaluatePlan(analysis: HistoryAnalysis, chosen: ViewSelection): EvaluatedPlan {
  const selection = { ...chosen, cold: chosen.cold || hasJustExpired(analysis, chosen) };
  const evaluated = (plan: Plan): EvaluatedPlan => {
    const run = analysis.execute(plan, selection);
    return { selection, analysis, run, preview: analysis.preview(plan, selection, run) };
  };
  try {
    return evaluated(toPlan(selection.draft));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...evaluated([]), planError: error.message };
  }
}

function hasJustExpired(analysis: HistoryAnalysis, { history, warmDespite }: ViewSelection): boolean {
  const at = history.at === undefined && history.branch === undefined ? analysis.expiry()?.at : undefined;
  return at !== undefined && at !== warmDespite && Date.now() >= at && Date.now() < at + RECENT_MS;
}

/** Negative indices count back through the preamble. */
export function itemAt({ measured: { preamble, items } }: HistoryAnalysis, index: number): Item | undefined {
  return index < 0 ? preamble[preamble.length + index] : items[index];
}

/** What a plan has done to a message, or has done since `earlier`, in a word or two. Empty if nothing. */
export function changesTo({ message, texts }: Item, earlier?: Item): string {
  const words = { result: 'shortened', text: 'shortened', thinking: 'thinking removed' } as Record<string, string>;
  const done = message.parts.flatMap(({ kind }, at) => (texts?.[at] === earlier?.texts?.[at] ? [] : (words[kind] ?? [])));
  return [...new Set(done)].join(', ');
}

export function toolsOf({ sized }: HistoryAnalysis, { message }: Item): string[] {
  return [...new Set(message.parts.flatMap((part) => sized.pairing.toolOf(part) ?? []))];
}

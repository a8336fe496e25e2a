import type { HistoryAnalysis } from '../../../core/analysis/history-analysis';
import type { Run } from '../../../core/model/conversations/run';
import { markdownReport, maskReport } from '../../../core/words/markdown';
import type { EvaluatedPlan } from './evaluated-plan';
import { assessHarm } from './plan/harm';
import type { Job } from './jobs';
import { runReplays, wasReplayed } from './backtest/replays';

export interface ReportQuery {
  name: string;
  includeText: boolean;
}

/** It has the backtest if the user has run one, or has chosen its settings. */
export async function writeReport(
  planned: EvaluatedPlan,
  live: HistoryAnalysis,
  run: Run,
  query: ReportQuery,
  job: Job,
): Promise<string> {
  const { analysis, preview, selection } = planned;
  const { conversation } = selection.history;
  const hasBacktest = live.thread.requests.length > 0 && (selection.backtest !== undefined || wasReplayed(live));
  const report = markdownReport({
    ...query,
    analysis,
    conversation,
    preview: preview.plan.length > 0 ? { ...preview, laterUse: (await assessHarm(planned, job)).laterUse } : undefined,
    backtest: hasBacktest ? await runReplays(live, { ...selection.backtest, conversation }, job) : undefined,
  });
  return maskReport(report, run);
}

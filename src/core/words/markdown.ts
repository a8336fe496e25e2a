// A report to paste into an issue. Every string passes through `inert` on its way in, whoever wrote it.
import type { Backtest } from '../backtest/result';
import { isRequest } from '../model/transcript/history';
import type { CostlyMessage } from '../run/cost/costliest';
import type { Timeline } from '../run/cost/timeline';
import { RULES_DATE } from '../model/providers/profile';
import { formatCount, oneLine, plural } from '../base/text/format';
import type { Preview } from '../plan/steps/preview';
import type { HistoryAnalysis } from '../analysis/history-analysis';
import { causeLabel } from '../run/misses/cause-words';
import { describeCostLimits } from './cost-limits';
import { describeLaterUse, STRANDED_MEANING } from '../analysis/harm-words';
import { findRunSecrets } from '../model/secrets/run-secrets';
import type { Run } from '../model/conversations/run';
import { MASK } from '../model/secrets/secrets';
import { bullets, inertMarkdown, type Line, markdownTable } from './inert';
import {
  COSTLIEST_COLUMNS,
  costliestRows,
  describeCause,
  describeCompaction,
  describeTimeline,
  formatPrice,
  type MissedCall,
  missesOf,
  REPLAY_CAVEAT,
} from './session';
import { STEP_COLUMNS, stepRows } from './steps';
import { describeAssumptions, describeFix, describeTotal, writeVerdict } from './verdict';
import { describeBacktest, describeOtherPrices, describeWindow, REREAD_MEANING, TOTAL_MEANING } from '../backtest/words';
import { listSubagentThreads } from '../model/transcript/sessions';

interface ReportOptions {
  /** The file's name. */
  name: string;
  analysis: HistoryAnalysis;
  preview?: Preview;
  backtest?: Backtest;
  /** Of a request log: report on this conversation alone. */
  conversation?: number;
  /** Quote the text around each difference, the session's title and a drop's summary. */
  includeText?: boolean;
}

const LISTED_MISSES = 100;

export function markdownReport({ name, analysis, preview, backtest, conversation, includeText = false }: ReportOptions): string {
  const timeline = analysis.timeline(conversation);
  const blocks = [
    `# Cache report: ${inertMarkdown(oneLine(name, 200))}`,
    bullets([...facts(analysis, includeText), conversation !== undefined && `Conversation: ${conversation}`]),
    ...(preview ? planSection(preview, includeText) : []),
    '## Requests',
    bullets([...describeTimeline(timeline), ...describeCostLimits(analysis, timeline), subagentsLeftOut(analysis)]),
    ...missSection(timeline, includeText),
    ...costliestSection(analysis.costliest(conversation), includeText),
    ...(backtest ? backtestSection(backtest, analysis.modelOverride) : []),
    ...warningSection(analysis, preview),
    `Made by Transcript Lens, with the cache rules of ${RULES_DATE}.${includeText ? '' : ' Message text is left out.'}`,
  ];
  return `${blocks.join('\n\n')}\n`;
}

export async function maskReport(report: string, run: Run): Promise<string> {
  const secrets = await findRunSecrets(run);
  secrets.addSpelling(inertMarkdown);
  return secrets.mask(report, inertMarkdown(MASK));
}

function facts({ transcript, thread, measured, model, modelOverride }: HistoryAnalysis, includeText: boolean): Line[] {
  const { threads, formatLabel, title } = transcript;
  const { prompt } = measured.history;
  const past = isRequest(prompt) && prompt !== thread.head ? `, as sent with request ${thread.requests.indexOf(prompt)}` : '';
  return [
    includeText && title && `Title: ${title}`,
    `Format: ${formatLabel}`,
    `Model: ${oneLine(model ?? 'not recorded', 100)}${modelOverride ? ", chosen in place of the file's" : ''}`,
    threads.length > 1 && `Thread: ${threads.indexOf(thread)} of ${threads.length}, counted from 0`,
    `History${past}: ${plural(measured.items.length, 'message')}, ${plural(measured.tokens, 'token')} (${describeTotal(measured)})`,
  ];
}

function subagentsLeftOut({ transcript, thread }: HistoryAnalysis): Line {
  const files = thread === transcript.threads[0] ? (transcript.subagentFiles?.().length ?? 0) : 0;
  const count = thread.requests.length > 0 ? listSubagentThreads(transcript, thread).length + files : 0;
  return count > 0 && `These totals leave out ${plural(count, 'subagent')}.`;
}

function planSection(preview: Preview, includeText: boolean): string[] {
  const { size, thinking, cache, cost, marker, validity } = writeVerdict(preview);
  const fix = preview.problems[0]?.fix;
  const laterUse = preview.laterUse && `${describeLaterUse(preview.laterUse)} ${STRANDED_MEANING}`;
  const summary = includeText && preview.summary && `In place of the dropped messages: ${preview.summary}`;
  return [
    '## The plan',
    preview.plan.length === 0 ? 'It has no steps.' : markdownTable(STEP_COLUMNS, stepRows(preview), [0, 2, 3]),
    bullets([size, thinking, cache, cost, marker, validity, fix && describeFix(fix), laterUse, summary]),
    '### Assumptions',
    bullets(describeAssumptions(preview)),
  ];
}

function missSection(timeline: Timeline, includeText: boolean): string[] {
  const all = missesOf(timeline);
  if (all.length === 0) return [];
  const listed = all
    .toSorted((a, b) => b.miss.repaidTokens - a.miss.repaidTokens)
    .slice(0, LISTED_MISSES)
    .sort((a, b) => a.number - b.number);
  const rows = listed.map((call) => [
    String(call.number),
    String(call.line),
    describeCause(call.miss),
    formatCount(call.miss.repaidTokens),
    formatPrice(call.miss.cost),
    explain(call, includeText),
  ]);
  return [
    '## Misses',
    ...(listed.length < all.length ? [`These are the ${listed.length} largest of ${formatCount(all.length)}.`] : []),
    markdownTable(['Request', 'Line', 'Cause', 'Tokens paid again', 'Extra cost', 'Why'], rows, [0, 1, 3, 4]),
    '### What to do',
    bullets([...new Set(listed.map(({ miss }) => `${causeLabel(miss.cause)}: ${miss.advice}`))]),
  ];
}

function explain({ miss: { detail, quote, others }, compaction }: MissedCall, includeText: boolean): string {
  return [
    detail,
    includeText && quote && `Before: “${quote.before}” After: “${quote.after}”`,
    ...others.map((other) => `Also: ${describeCause(other)}. ${other.detail}`),
    compaction && describeCompaction(compaction),
  ]
    .filter(Boolean)
    .join(' ');
}

function costliestSection(costliest: CostlyMessage[], includeText: boolean): string[] {
  const rows = costliestRows(costliest, includeText);
  return rows.length === 0 ? [] : ['## The costliest messages (estimated)', markdownTable(COSTLIEST_COLUMNS, rows, [0, 1, 2, 3])];
}

/** A reader's warning may quote the file, so only the kinds are named. */
function warningSection({ transcript }: HistoryAnalysis, preview: Preview | undefined): string[] {
  const kinds = [...new Set(transcript.warnings.map(({ code }) => code))];
  const notes = [
    ...(kinds.length > 0 ? [`Reading the file gave warnings: ${kinds.join(', ')}.`] : []),
    ...(preview?.warnings.map(({ message }) => message) ?? []),
  ];
  return notes.length === 0 ? [] : ['## Warnings', bullets(notes)];
}

function backtestSection(backtest: Backtest, model: string | undefined): string[] {
  const rows = backtest.policies.map(({ label, total, strandedCalls, rereadCost, overflowsAt, description }) => [
    label,
    formatPrice(total),
    formatCount(strandedCalls),
    formatPrice(rereadCost),
    overflowsAt === null ? 'yes' : `overflows at request ${overflowsAt}`,
    description,
  ]);
  return [
    '## Backtest (estimated)',
    bullets([...describeBacktest(backtest), describeWindow(backtest)]),
    markdownTable(['Policy', 'Total', 'Stranded calls', 'Re-reads', 'Fits the window', 'What it does'], rows, [1, 2, 3]),
    bullets([TOTAL_MEANING, REREAD_MEANING, REPLAY_CAVEAT, model && describeOtherPrices(model)]),
  ];
}

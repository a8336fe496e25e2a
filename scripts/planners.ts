// Holds the planners against real sessions. It prints the tables of docs/measurements.md.
import { type HistoryAnalysis, openAnalysis } from '../src/core/analysis/history-analysis';
import type { Preview } from '../src/core/plan/steps/preview';
import { type PolicyResult, runBacktest } from '../src/core/backtest/backtest';
import type { Policy } from '../src/core/backtest/policies';
import { withChanges } from '../src/core/plan/steps/rewrite';
import { isEmptied } from '../src/core/plan/export/edits';
import { sentIn } from '../src/core/model/tokens/sized-message';
import { sumBy } from '../src/core/base/common/numbers';
import { wordsCut } from '../src/core/plan/risk/reasons';
import { PLANNERS } from '../src/core/plan/planners/list';
import { formatCount, formatDollars, plural } from '../src/core/base/text/format';
import { markdownTable } from '../src/core/words/inert';
import { corpusSamples } from './lib/samples';

const BUDGET = 0.75;
const AHEAD = 25;
/** In each session, at each tenth of its requests. */
const MOMENTS = 9;
/** In a smaller prompt the preamble leaves little to cut. */
const LEAST_TOKENS = 45_000;
const WINDOW = 150_000;
// prettier-ignore
const COMPARED = ['least-harm', 'cascade', 'latest', 'none', 'compact-at', 'clear-tool-uses', 'clear-at-least', 'prune-messages', 'prune-when-full'];

interface Outcome {
  preview: Preview;
  stranded: number;
  edits: number;
  drops: boolean;
  touchesWords: boolean;
}

const ratio = (value: number, base: number): string => (base > 0 ? `${(value / base).toFixed(2)}×` : '');

async function outcomes(sessions: readonly HistoryAnalysis[]): Promise<Map<string, Outcome[]>> {
  const found = new Map(PLANNERS.map(({ id }): [string, Outcome[]] => [id, []]));
  for (const { transcript, thread } of sessions)
    for (let moment = 1; moment <= MOMENTS; moment++) {
      const at = Math.floor((thread.requests.length * moment) / (MOMENTS + 1));
      if ((thread.requests[at]?.usage.prompt ?? 0) < LEAST_TOKENS) continue;
      const analysis = await openAnalysis(transcript, { at });
      for (const planner of PLANNERS) {
        const { plan } = planner.plan(analysis.planning(), Math.floor(analysis.sized.tokens * BUDGET));
        const run = analysis.execute(plan);
        const preview = analysis.preview(plan, { hindsight: true }, run);
        const stranded = preview.laterUse?.stranded.filter(({ request }) => request < at + AHEAD) ?? [];
        found.get(planner.id)?.push({
          preview,
          stranded: stranded.length,
          edits: stranded.filter(({ edit }) => edit).length,
          drops: run.summary !== undefined,
          touchesWords: wordsCut(analysis.sized, run).length > 0,
        });
      }
    }
  return found;
}

function planTable(found: Map<string, Outcome[]>): string {
  const base = found.get('latest') ?? [];
  const stranded = (runs: Outcome[]): number => sumBy(runs, (run) => run.stranded);
  const edits = (runs: Outcome[]): number => sumBy(runs, (run) => run.edits);
  const saved = ({ preview: { cost } }: Outcome): number =>
    cost ? cost.nextRequestWithoutPlan - cost.nextRequest + (AHEAD - 1) * cost.savingPerRequest : 0;
  const rows = [...found].map(([id, runs]) => [
    id,
    formatCount(edits(runs)),
    ratio(edits(runs), edits(base)),
    formatCount(stranded(runs)),
    ratio(stranded(runs), stranded(base)),
    formatCount(runs.filter(({ drops }) => drops).length),
    formatCount(runs.filter(({ touchesWords }) => touchesWords).length),
    formatCount(runs.filter(({ preview }) => preview.valid === false).length),
    formatDollars(sumBy(runs, saved) / runs.length),
  ]);
  const head = [
    'Planner',
    'Stranded edits',
    'Against latest',
    'Stranded calls',
    'Against latest',
    'Drops',
    "Cuts the user's words",
    'Invalid',
    'Mean saving',
  ];
  const title = `At ${plural(base.length, 'moment')}, a budget of ${BUDGET * 100}%, over the next ${AHEAD} requests`;
  return `${title}\n\n${markdownTable(head, rows, [...head.keys()].slice(1))}`;
}

/**
 * What the AI SDK's `pruneMessages` leaves with the options of its documentation: the calls and results of the last two messages,
 * and the reasoning of the last. A pruned history is kept, which is the cheaper way to use it.
 */
function pruning(name: string, above: number): Policy {
  const compact: Policy['compact'] = ({ items, tokens }) => {
    if (tokens <= above) return undefined;
    // The SDK has one message for a reply and one for its results, where a log may have several.
    const lastReply = sentIn(items);
    const pruned = items.map((item, index) => {
      const isPruned = (kind: string): boolean =>
        kind === 'thinking' || (index < lastReply && (kind === 'call' || kind === 'result'));
      const parts = item.message.parts.flatMap(({ kind }, at) => (isPruned(kind) && item.texts?.[at] !== null ? [at] : []));
      return withChanges(
        item,
        parts.map((at) => [at, null, 0]),
      );
    });
    const firstChange = pruned.findIndex((item, index) => item !== items[index]);
    return firstChange < 0 ? undefined : { firstChange, rest: pruned.slice(firstChange).filter((item) => !isEmptied(item)) };
  };
  return { name, label: name, kind: 'harness', description: '', compact };
}

function policyTable(sessions: readonly HistoryAnalysis[]): string {
  const results = new Map<string, PolicyResult[]>();
  for (const { thread, prices } of sessions)
    for (const policy of runBacktest(thread, prices, {
      window: WINDOW,
      compactAt: WINDOW * 0.9,
      only: COMPARED,
      morePolicies: [pruning('prune-messages', 0), pruning('prune-when-full', WINDOW * 0.9)],
    }).policies)
      results.set(policy.name, [...(results.get(policy.name) ?? []), policy]);
  const total = (runs: PolicyResult[] = []): number => sumBy(runs, (run) => run.total ?? 0);
  const rows = [...results]
    .filter(([, runs]) => runs.length === sessions.length)
    .sort(([, a], [, b]) => total(a) - total(b))
    .map(([name, runs]) => [
      name,
      formatDollars(total(runs)),
      ratio(total(runs), total(results.get('cascade'))),
      formatCount(sumBy(runs, ({ strandedEdits }) => strandedEdits)),
      formatCount(sumBy(runs, ({ strandedCalls }) => strandedCalls)),
      formatCount(sumBy(runs, ({ compactions }) => compactions)),
      formatCount(runs.filter(({ overflowsAt }) => overflowsAt !== null).length),
    ]);
  const head = ['Policy', 'Total', 'Against cascade', 'Stranded edits', 'Stranded calls', 'Cuts', 'Sessions that overflow'];
  return `${plural(sessions.length, 'session')} in a window of ${formatCount(WINDOW)} tokens\n\n${markdownTable(head, rows, [1, 2, 3, 4, 5, 6])}`;
}

void (async (): Promise<void> => {
  const sessions = (await corpusSamples())
    .map(({ analysis }) => analysis)
    .filter(({ thread }) => thread.requests.some(({ tip }) => tip));
  console.log(`${planTable(await outcomes(sessions))}\n\n${policyTable(sessions)}`);
})();

// Holds the cache model, the backtest and the planners against real files. It prints the tables of docs/cache-model.md.
import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { runBacktest } from '../src/core/backtest/backtest';
import { accuracyOf } from '../src/core/cost/accuracy';
import { type PricedRequest, timelineOf } from '../src/core/cost/timeline';
import { PLANNERS } from '../src/core/planners';
import { InputError } from '../src/core/common/errors';
import { readTranscript } from '../src/core/formats/read';
import { sumBy } from '../src/core/common/numbers';
import type { Preview } from '../src/core/analysis/preview';
import { markdownTable } from '../src/core/words/inert';
import { formatPrice } from '../src/core/words/session';
import { formatCount } from '../src/core/text/format';
import { openAnalysis, type HistoryAnalysis } from '../src/core/analysis/history-analysis';
import { openInput } from '../src/io/input';

const WINDOW = 200_000;
const BUDGETS = [90, 70, 40];
/** Below this, a file is a toy: one message decides its whole plan. */
const LEAST_PLANNED_TOKENS = 20_000;

interface Sample {
  name: string;
  analysis: HistoryAnalysis;
}

const percent = (share: number): string => `${(Math.round(1000 * share) / 10).toFixed(1).replace('-', '−')}%`;

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? NaN) + (sorted[sorted.length >> 1] ?? NaN)) / 2;
}

/** Every transcript with recorded requests. The traps among the samples are made up, so they prove nothing here. */
async function samplesUnder(folder: string): Promise<Sample[]> {
  const samples: Sample[] = [];
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()) {
    const path = join(folder, name);
    if (name.split(/[\\/]/).includes('traps') || !/\.jsonl?(?:\.gz)?$/.test(name) || !statSync(path).isFile()) continue;
    const input = await openInput(path);
    try {
      const analysis = await openAnalysis(readTranscript(input.source));
      if (analysis.thread.requests.length > 0) samples.push({ name: basename(name), analysis });
      else input.close();
    } catch (error) {
      input.close();
      if (!(error instanceof InputError)) throw error;
    }
  }
  return samples;
}

function predictions(samples: Sample[]): string {
  const groups = new Map<string, PricedRequest[][]>();
  for (const { analysis } of samples) {
    const { transcript, prices, profile } = analysis;
    transcript.threads.forEach((thread, index) => {
      const group = `${profile.cache.provider}: ${transcript.formatLabel}${index > 0 ? ', subagents' : ''}`;
      groups.set(group, [...(groups.get(group) ?? []), timelineOf(thread, prices).requests]);
    });
  }
  const rows = [...groups.keys()].sort().map((group) => {
    const threads = groups.get(group) ?? [];
    const { requests, close, afterRewrite } = accuracyOf(threads.flat());
    const later = accuracyOf(threads.flatMap((calls) => calls.slice(1)));
    const hits = (count: number, of: number): string => `${count} of ${of} (${percent(count / of)})`;
    return [
      group,
      String(threads.length),
      hits(close, requests),
      hits(later.close, later.requests),
      afterRewrite.map(percent).join(', ') || 'none seen',
    ];
  });
  return markdownTable(
    ['Source', 'Threads', 'Within 2%', "Without each thread's first", 'Error after a rewrite'],
    rows,
    [1, 2, 3, 4],
  );
}

function backtests(samples: Sample[]): [errors: string, policies: string] {
  const replays = samples.map(({ name, analysis: { transcript, thread, prices } }) => ({
    name,
    format: transcript.formatLabel,
    requests: thread.requests.length,
    ...runBacktest(thread, prices, { window: WINDOW }),
  }));
  const errors = replays.map(({ name, format, requests, policies, recordedInputCost: recorded }) => {
    const replayed = policies[0]?.cost ?? null;
    const error = replayed === null || !recorded ? 'no price' : percent(replayed / recorded - 1);
    return [format, name, formatCount(requests), formatPrice(recorded), formatPrice(replayed), error];
  });
  const pressed = replays.filter(({ policies }) =>
    policies.some(({ name, compactions }) => name === 'latest' && compactions > 1),
  );
  const costs = pressed.map(({ name, policies }) => [
    name,
    ...policies.map(({ cost, overflowsAt }) => `${formatPrice(cost)}${overflowsAt === null ? '' : ' †'}`),
  ]);
  const names = replays[0]?.policies.map(({ name }) => name) ?? [];
  return [
    markdownTable(['Format', 'File', 'Requests', 'Recorded', 'Replayed', 'Error'], errors, [2, 3, 4, 5]),
    markdownTable(
      ['File', ...names],
      costs,
      names.map((_name, column) => column + 1),
    ),
  ];
}

function planners(samples: Sample[]): string {
  const benches = samples.map(({ analysis }) => analysis).filter(({ sized }) => sized.tokens >= LEAST_PLANNED_TOKENS);
  const rows = BUDGETS.flatMap((share) => {
    return PLANNERS.map((planner) => {
      const runs = benches.map((analysis) => {
        const budget = Math.floor((analysis.sized.tokens * share) / 100);
        return { budget, preview: analysis.preview(planner.plan(analysis.planning(), budget).plan) };
      });
      const count = (holds: (preview: Preview, budget: number) => boolean): string =>
        `${sumBy(runs, (run) => Number(holds(run.preview, run.budget)))} of ${runs.length}`;
      const kept = (tokens: (preview: Preview) => number): string =>
        percent(median(runs.map((run) => tokens(run.preview) / run.preview.tokensBefore)));
      return [
        `${share}%`,
        planner.id,
        count((preview, budget) => preview.tokensAfter <= budget),
        count((preview) => preview.valid),
        kept((preview) => preview.tokensAfter),
        kept((preview) => preview.prefixTokens),
        kept((preview) => preview.cachedTokens),
        kept((preview) => (preview.marker ?? preview).cachedTokens),
      ];
    });
  });
  return markdownTable(
    ['Budget', 'Planner', 'Meets it', 'Valid', 'Size after', 'Unchanged prefix', 'Read', 'Read with a marker'],
    rows,
    [2, 3, 4, 5, 6, 7],
  );
}

async function main(folder: string | undefined): Promise<void> {
  const samples = folder && statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? await samplesUnder(folder) : [];
  if (samples.length === 0) {
    console.error('Set TRANSCRIPT_LENS_CORPUS to a folder that holds sessions or request logs, at any depth.');
    process.exit(2);
  }
  console.log(`Predicted cache reads\n\n${predictions(samples)}\n`);
  const [errors, policies] = backtests(samples);
  console.log(`The replay of what really happened\n\n${errors}\n`);
  console.log(`Policies in a window of ${formatCount(WINDOW)} tokens († overflows it)\n\n${policies}\n`);
  console.log(`Planners at one budget (medians, as shares of the prompt before)\n\n${planners(samples)}`);
}

void main(process.env.TRANSCRIPT_LENS_CORPUS);

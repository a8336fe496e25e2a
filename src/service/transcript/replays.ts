import type { Backtest } from '../../core/backtest/backtest';
import type { Clearing } from '../../core/backtest/clearing';
import { DEFAULT_CLEARING } from '../../core/backtest/clearing';
import type { Thread } from '../../core/transcript/transcript';
import type { EvaluatedPlan } from './evaluated-plan';
import type { Job } from './jobs';
import { downsample } from './downsample';
import type { ReplayQuery } from './selection';

/** A backtest whose series are thinned for drawing. `requests` says which request each point is. */
export interface Replays extends Backtest {
  requests: number[];
  clearing: Clearing;
}

const MOST_POINTS = 400;
const USUAL_WINDOWS = [200_000, 1_000_000];

export async function replaysOf({ analysis }: EvaluatedPlan, query: ReplayQuery, job: Job): Promise<Replays> {
  const { thread } = analysis;
  const { window = tellingWindow(thread), clearing = DEFAULT_CLEARING } = query;
  const work = analysis.backtest({ window, clearing });
  let step = work.next();
  for (; !step.done; step = work.next()) if (job.due) await job.yieldToEventLoop();
  const { policies } = step.value;
  const requests = downsample([...(policies[0]?.tokens.keys() ?? [])], MOST_POINTS);
  const thinned = policies.map((policy) => ({
    ...policy,
    tokens: downsample(policy.tokens, MOST_POINTS),
    costs: downsample(policy.costs, MOST_POINTS),
  }));
  return { ...step.value, policies: thinned, requests, clearing };
}

/** The usual window that the session fills, or else a round one, since in a larger one no policy would do anything. */
function tellingWindow({ requests }: Thread): number {
  const peak = requests.reduce((most, { usage }) => Math.max(most, usage.prompt), 100);
  const step = 10 ** Math.floor(Math.log10(peak) - 0.5);
  return USUAL_WINDOWS.find((window) => peak > window * 0.7 && peak <= window) ?? Math.ceil(peak / step) * step;
}

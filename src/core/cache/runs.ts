import type { ByteSource } from '../bytes';
import { profileOf } from '../providers/profile';
import { estimate, type Measured } from '../tokens/measure';
import { historyOf } from '../transcript/history';
import { type Thread, type Turn, turnsTo } from '../transcript/transcript';
import { type Forecast, forecastsOf } from './forecast';

/** Requests of which each only adds to the one before, so that one sized history serves them all. */
export interface Run {
  measured: Measured;
  /** `count` is the number of messages that the request sent. */
  requests: { forecast: Forecast; count: number }[];
}

export function* runsOf(source: ByteSource, thread: Thread): Generator<Run> {
  const forecasts = forecastsOf(thread);
  let start = 0;
  for (const [index, { request }] of forecasts.entries()) {
    const next = forecasts[index + 1];
    const samePreamble = next?.request.setup.preamble.every((message, at) => message === request.setup.preamble[at]);
    if (next && samePreamble && (next.change === undefined || next.change === 'thinking-dropped')) continue;
    // What was said between the last request and a compaction was never sent, but a replay without that compaction sends it.
    const replaced = next?.change === 'compaction' ? turnsTo(next.request.tip)[0]?.replaces : undefined;
    const follows = replaced && request.tip && turnsTo(replaced)[request.tip.depth - 1] === request.tip;
    const history = historyOf(follows ? { tip: replaced, setup: request.setup, model: request.model } : request);
    const counts = new Map<Turn | undefined, number>(history.anchors.map(({ request: { tip }, count }) => [tip, count]));
    let count = 0;
    const requests = forecasts
      .slice(start, index + 1)
      .map((forecast) => ({ forecast, count: (count = counts.get(forecast.request.tip) ?? count) }));
    yield { measured: estimate(source, history, profileOf(request.model, request.setup.dialect).counting), requests };
    start = index + 1;
  }
}

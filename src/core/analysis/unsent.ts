// Clients can clear old text without logging it. The log then holds more than the model was sent.
import { forecastsOf } from '../cache/forecast';
import { isNotable } from '../cache/recorded';
import type { Measured } from '../tokens/measure';
import type { Thread } from '../transcript/transcript';

export interface Shrink {
  line: number;
  tokens: number;
}

/** The requests along a history whose recorded prompt was clearly smaller than the one before, with no logged cause. */
export function shrinksIn(thread: Thread, { history }: Pick<Measured, 'history'>): Shrink[] {
  const forecasts = forecastsOf(thread.whole ?? thread);
  return history.anchors.flatMap(({ request }) => {
    const tokens = forecasts[request.number ?? -1]?.shrankBy ?? 0;
    return isNotable(tokens, request.usage.prompt) ? [{ line: request.line, tokens }] : [];
  });
}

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
  return history.anchors.flatMap(({ request: { number = -1, line, usage } }, at, anchors) => {
    // Most histories only grow, and need no forecast.
    if ((anchors[at - 1]?.request.usage.prompt ?? 0) <= usage.prompt) return [];
    const tokens = forecastsOf(thread.whole ?? thread)[number]?.shrankBy ?? 0;
    return isNotable(tokens, usage.prompt) ? [{ line, tokens }] : [];
  });
}

import type { VirtualItem } from '@tanstack/virtual-core';
import { useEffect, useReducer, useRef } from 'preact/hooks';

/** Without a graphics card, a whole screen of new rows takes several frames' time to lay out and paint. */
const NEW_ROWS_PER_FRAME = 12;

/** Which of the wanted rows to draw now: those already drawn, and a few more in each frame, from `firstInSight` down and then up. */
export function useIncrementalRows(wanted: readonly VirtualItem[], firstInSight: number): VirtualItem[] {
  const [, redraw] = useReducer((draws: number) => draws + 1, 0);
  const progress = useRef({ drawn: new Set<number>(), left: NEW_ROWS_PER_FRAME, waiting: false, frame: 0 }).current;
  const positions = wanted.map(({ index }) => index);
  const fresh = positions.filter((position) => !progress.drawn.has(position));
  const queue = [...fresh.filter((at) => at >= firstInSight), ...fresh.filter((at) => at < firstInSight).reverse()];
  const later = new Set(queue.slice(progress.left));
  progress.left -= queue.length - later.size;
  progress.drawn = new Set(positions.filter((position) => !later.has(position)));
  progress.waiting = later.size > 0;

  if (queue.length > 0) {
    progress.frame ||= requestAnimationFrame(() =>
      // In a task of its own, after this frame has been painted.
      setTimeout(() => {
        Object.assign(progress, { left: NEW_ROWS_PER_FRAME, frame: 0 });
        if (progress.waiting) redraw(undefined);
      }),
    );
  }
  useEffect(() => () => cancelAnimationFrame(progress.frame), []);
  return wanted.filter(({ index }) => progress.drawn.has(index));
}

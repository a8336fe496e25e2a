import type { VirtualItem } from '@tanstack/virtual-core';
import { useEffect, useReducer, useRef } from 'preact/hooks';

/** Without a graphics card, a whole screen of new rows takes several frames' time to lay out and paint. */
const NEW_ROWS_PER_FRAME = 12;

/** Which of the wanted rows to draw now: those already drawn, and a few more in each frame, from `firstInSight` down and then up. */
export function useRation(wanted: readonly VirtualItem[], firstInSight: number): VirtualItem[] {
  const [, redraw] = useReducer((draws: number) => draws + 1, 0);
  const ration = useRef({ drawn: new Set<number>(), left: NEW_ROWS_PER_FRAME, waiting: false, frame: 0 }).current;
  const positions = wanted.map(({ index }) => index);
  const fresh = positions.filter((position) => !ration.drawn.has(position));
  const queue = [...fresh.filter((at) => at >= firstInSight), ...fresh.filter((at) => at < firstInSight).reverse()];
  const later = new Set(queue.slice(ration.left));
  ration.left -= queue.length - later.size;
  ration.drawn = new Set(positions.filter((position) => !later.has(position)));
  ration.waiting = later.size > 0;

  if (queue.length > 0) {
    ration.frame ||= requestAnimationFrame(() =>
      // In a task of its own, after this frame has been painted.
      setTimeout(() => {
        Object.assign(ration, { left: NEW_ROWS_PER_FRAME, frame: 0 });
        if (ration.waiting) redraw(undefined);
      }),
    );
  }
  useEffect(() => () => cancelAnimationFrame(ration.frame), []);
  return wanted.filter(({ index }) => ration.drawn.has(index));
}

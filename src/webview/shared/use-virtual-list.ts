import { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from '@tanstack/virtual-core';
import type { RefObject } from 'preact';
import { useLayoutEffect, useMemo, useReducer } from 'preact/hooks';

export type VirtualList = Virtualizer<HTMLElement, HTMLElement>;

/**
 * Only the rows in sight exist. Give each `data-position` and `ref={list.measureElement}`, and place it at its `start`.
 * A new `identity` means other rows, whose measured heights are forgotten.
 */
export function useVirtualList(
  scroller: RefObject<HTMLElement | null>,
  count: number,
  rowHeight: number,
  identity = '',
): VirtualList {
  const [, redraw] = useReducer((draws: number) => draws + 1, 0);
  const steady = useMemo(
    () => ({
      getScrollElement: () => scroller.current,
      getItemKey: (position: number) => position,
      estimateSize: () => rowHeight,
      onChange: () => redraw(undefined),
      observeElementRect,
      observeElementOffset,
      scrollToFn: elementScroll,
      indexAttribute: 'data-position',
      overscan: 10,
    }),
    [rowHeight],
  );
  const list = useMemo(() => new Virtualizer<HTMLElement, HTMLElement>({ ...steady, count }), []);
  list.setOptions({ ...steady, count });
  useLayoutEffect(() => list._didMount(), []);
  useLayoutEffect(() => list._willUpdate());
  useLayoutEffect(() => {
    list.measure();
    for (const row of list.elementsCache.values()) list.resizeItem(list.indexFromElement(row), row.offsetHeight);
  }, [identity, rowHeight]);
  return list;
}

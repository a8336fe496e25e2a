// Where the list stands: restored, sent to a message or a new break, and held at the end of a growing file.
import { useContext, useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import type { Filter } from '../../../service/transcript/rows';
import { recall, remember } from '../../shared/host';
import { call, type Ready } from '../connection';
import { Navigation, type Target } from '../navigation';
import { ROW_HEIGHT, type Rows } from './use-rows';

interface Anchor {
  history: string;
  arrivedAt: number;
  index: number;
  offset: number;
}

interface Options {
  state: Ready;
  rows: Rows;
  filter: Filter;
  onClearFilter: () => void;
  onArrive: (target: Target, position: number) => void;
}

const ROWS_ABOVE = 4;

export function useScrolling({ state: { view, arrivedAt }, rows, filter, onClearFilter, onArrive }: Options): void {
  const { target, reveal } = useContext(Navigation);
  const { list, total, settled } = rows;
  const history = JSON.stringify(view.history);
  const placed = useRef(false);
  const scrollTo = (position: number, above: number): void => {
    list.scrollToOffset((list.getOffsetForIndex(position, 'start')?.[0] ?? 0) - above, {
      onSettled: () => (placed.current = true),
    });
    placed.current = true;
  };
  const nearTop = (position: number): void => {
    const start = list.measurementsCache[position]?.start ?? 0;
    list.scrollToOffset(
      Math.max(0, start - ROW_HEIGHT * Math.min(ROWS_ABOVE, Math.floor((list.scrollRect?.height ?? 0) / 3 / ROW_HEIGHT))),
    );
    placed.current = true;
  };

  useEffect(() => {
    if (!settled || target) return;
    const anchor = placed.current ? undefined : recall<Anchor>('anchor');
    // After a window reload the host counts revisions afresh.
    if (anchor?.history === history && (anchor.arrivedAt === arrivedAt || arrivedAt === 1)) {
      void call('locate', { filter, index: anchor.index }).then(({ position }) => scrollTo(position, -anchor.offset));
      return;
    }
    const { firstChange } = view.preview;
    if (firstChange !== null) void call('locate', { filter, index: firstChange }).then(({ position }) => nearTop(position));
    else if (view.history.at !== undefined) scrollTo(total - 1, 0);
    else placed.current = true;
  }, [arrivedAt, settled]);

  useEffect(() => {
    if (!target || !settled) return;
    void call('locate', { filter, index: target.index }).then(({ position, hidden }) => {
      if (hidden) return onClearFilter();
      nearTop(position);
      onArrive(target, position);
      reveal(undefined);
    });
  }, [target, settled]);

  const wasAtEnd = useRef(false);
  const before = useRef({ total, settled });
  useLayoutEffect(() => {
    const grew = before.current.settled && settled && total > before.current.total;
    if (grew && wasAtEnd.current) list.scrollToIndex(total - 1, { align: 'end' });
    before.current = { total, settled };
    const offset = list.scrollOffset ?? 0;
    wasAtEnd.current =
      (grew && wasAtEnd.current) || (offset > 0 && offset + (list.scrollRect?.height ?? 0) >= list.getTotalSize() - 4);

    const top = list.getVirtualItemForOffset(offset);
    const index = top && rows.at(top.index)?.index;
    if (placed.current && settled && top && index !== undefined && !list.isScrolling) {
      remember('anchor', { history, arrivedAt, index, offset: offset - top.start } satisfies Anchor);
    }
  });
}

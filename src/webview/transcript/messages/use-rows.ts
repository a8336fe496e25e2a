import type { RefObject } from 'preact';
import { useRef } from 'preact/hooks';
import type { Filter, Page, Row } from '../../../service/transcript/rows';
import { useAnswer } from '../../shared/use-answer';
import { useVirtualList, type VirtualList } from '../../shared/use-virtual-list';
import { call, type Ready } from '../connection';

export const ROW_HEIGHT = 26;
/** Pages start and end at multiples of this, so that most scrolling needs no new one. */
const STRIDE = 30;

export interface Rows {
  list: VirtualList;
  total: number;
  /** The total is that of the current filter and history, so positions can be trusted. */
  settled: boolean;
  error?: string;
  at(position: number): Row | undefined;
}

/** The rows in sight, fetched a page at a time. `layout` names whatever else changes their heights. */
export function useRows(
  scroller: RefObject<HTMLElement | null>,
  { revision, view }: Ready,
  filter: Filter,
  layout: string,
): Rows {
  const identity = JSON.stringify([view.history, filter]);
  const last = useRef<Page & { identity: string }>(undefined);
  const list = useVirtualList(scroller, last.current?.total ?? 0, ROW_HEIGHT, `${last.current?.identity} ${layout}`);
  const items = list.getVirtualItems();
  const from = Math.max(0, Math.floor((items[0]?.index ?? 0) / STRIDE - 0.5) * STRIDE);
  const count = Math.min(1000, Math.ceil((items.at(-1)?.index ?? STRIDE) / STRIDE + 0.5) * STRIDE + STRIDE - from);
  const { error } = useAnswer(async () => {
    last.current = { ...(await call('rows', { filter, from, count })), identity };
    return last.current;
  }, [revision, identity, from, count]);
  const page = last.current;
  return {
    list,
    total: page?.total ?? 0,
    settled: page?.identity === identity,
    error,
    at: (position) => (error ? undefined : page?.rows[position - page.from]),
  };
}

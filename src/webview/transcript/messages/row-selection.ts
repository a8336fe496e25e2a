import { useEffect, useMemo, useRef } from 'preact/hooks';
import type { Filter } from '../../../service/transcript/rows';
import { useSavedState } from '../../shared/host';
import { call, type Ready } from '../connection';

export interface RowSelection {
  indices: ReadonlySet<number>;
  toggle(index: number): void;
  /** Adds every listed message between this one and the one toggled last, or `from` if there is none. */
  extendTo(index: number, from?: number): void;
  clear(): void;
}

export function useSelection({ view, status }: Ready, filter: Filter): RowSelection {
  const history = JSON.stringify(view.history);
  const [saved, save] = useSavedState<{ history?: string; indices: number[] }>('selection', { indices: [] });
  const indices = useMemo(
    () => new Set(saved.history === history ? saved.indices.filter((index) => index < view.messages) : []),
    [saved, history, view.messages],
  );
  const anchor = useRef<number>(undefined);
  const set = (next: Iterable<number>): void => save({ history, indices: [...new Set(next)] });
  // A file that is read afresh has other messages at these indices.
  useEffect(() => void (status.kind === 'loading' && set([])), [status.kind]);
  return {
    indices,
    toggle(index) {
      anchor.current = index;
      set(indices.has(index) ? [...indices].filter((other) => other !== index) : [...indices, index]);
    },
    extendTo(index, from = index) {
      if (indices.size === 0 || anchor.current === undefined) anchor.current = from;
      void call('indicesBetween', { filter, from: anchor.current, to: index }).then((between) => set([...indices, ...between]));
    },
    clear: () => set([]),
  };
}

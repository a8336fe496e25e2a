import { useMemo, useState } from 'preact/hooks';
import type { HistoryRef } from '../../../service/transcript/selection';
import { useSavedState } from '../../shared/host';

export interface Folds {
  isOpen(index: number): boolean;
  setOpen(index: number, open: boolean): void;
  /** For a new visit to a row that was closed during the last one. */
  reopen(): void;
}

/** Remembers the rows that are folded otherwise than the rest. The match or finding that is being visited is open until it is closed. */
export function useFolds(history: HistoryRef, unfolded: boolean, visited: number | undefined): Folds {
  const scope = JSON.stringify([history, unfolded]);
  const [saved, save] = useSavedState<{ scope?: string; indices: number[] }>('folds', { indices: [] });
  const [closed, setClosed] = useState<number>();
  return useMemo(() => {
    const exceptions = saved.scope === scope ? saved.indices : [];
    const opensByItself = (index: number): boolean => unfolded && index >= 0;
    return {
      isOpen: (index) => (index === visited && index !== closed) || exceptions.includes(index) !== opensByItself(index),
      reopen: () => setClosed(undefined),
      setOpen(index, open) {
        if (index === visited) setClosed(open ? undefined : index);
        const others = exceptions.filter((other) => other !== index);
        save({ scope, indices: open === opensByItself(index) ? others : [...others, index] });
      },
    };
  }, [saved, scope, visited, closed]);
}

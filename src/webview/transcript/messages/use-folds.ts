import { useMemo, useState } from 'preact/hooks';
import type { HistoryRef } from '../../../service/transcript/selection';
import { useSavedState } from '../../shared/host';

export interface Folds {
  isOpen(index: number): boolean;
  setOpen(index: number, open: boolean): void;
}

/** Remembers the rows that are folded otherwise than the rest. The search's current match is open until it is closed. */
export function useFolds(history: HistoryRef, unfolded: boolean, match: number | undefined): Folds {
  const scope = JSON.stringify([history, unfolded]);
  const [saved, save] = useSavedState<{ scope?: string; indices: number[] }>('folds', { indices: [] });
  const [closedMatch, setClosedMatch] = useState<number>();
  return useMemo(() => {
    const exceptions = saved.scope === scope ? saved.indices : [];
    const opensByItself = (index: number): boolean => unfolded && index >= 0;
    return {
      isOpen: (index) => (index === match && index !== closedMatch) || exceptions.includes(index) !== opensByItself(index),
      setOpen(index, open) {
        if (index === match) setClosedMatch(open ? undefined : index);
        const others = exceptions.filter((other) => other !== index);
        save({ scope, indices: open === opensByItself(index) ? others : [...others, index] });
      },
    };
  }, [saved, scope, match, closedMatch]);
}

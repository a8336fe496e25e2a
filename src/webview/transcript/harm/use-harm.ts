import { createContext } from 'preact';
import { useMemo } from 'preact/hooks';
import type { LaterUse, StrandedCall } from '../../../core/hindsight/later-use';
import { keyOf } from '../../../service/transcript/selection';
import { type Ready, useJob } from '../connection';

/** What the plan takes from the agent, by message. */
export interface Harm {
  /** Absent until it is known, and null where no tool call follows. */
  laterUse?: LaterUse | null;
  error?: string;
  strandedBy: ReadonlyMap<number, StrandedCall[]>;
  reasons: ReadonlyMap<number, string>;
}

const NO_HARM: Harm = { strandedBy: new Map(), reasons: new Map() };

export const HarmContext = createContext(NO_HARM);

export function useHarm({ view, revision }: Ready, inSight: boolean): Harm {
  const wanted = inSight && view.preview.firstChange !== null;
  const { value, error } = useJob('harm', wanted ? {} : undefined, revision);
  const known = wanted && value?.history === keyOf(view.history) ? value : undefined;
  return useMemo(() => {
    if (!known) return { ...NO_HARM, error };
    const strandedBy = new Map<number, StrandedCall[]>();
    for (const call of known.laterUse?.stranded ?? [])
      for (const index of call.from) strandedBy.set(index, [...(strandedBy.get(index) ?? []), call]);
    return { laterUse: known.laterUse, strandedBy, reasons: new Map(known.reasons) };
  }, [known, error]);
}

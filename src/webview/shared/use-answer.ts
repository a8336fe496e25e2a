import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../core/base/common/errors';

export interface Answer<T> {
  /** The latest answer. It stays while a newer one is awaited, so nothing flickers. */
  value?: T;
  error?: string;
  /** From the very render in which the inputs change, so that no effect takes the old answer for the new one. */
  waiting: boolean;
}

/** Asks again whenever `inputs` change, one question at a time, so fast changes never queue up. */
export function useAnswer<T>(ask: () => Promise<T> | undefined, inputs: unknown[]): Answer<T> {
  const question = useMemo(() => ({ ask }), inputs);
  const [{ value, error, answered }, setAnswer] = useState<{ value?: T; error?: string; answered?: typeof question }>({});
  const line = useRef<{ busy: boolean; next?: typeof question }>({ busy: false }).current;

  useEffect(() => {
    line.next = question;
    if (line.busy) return;
    line.busy = true;
    void (async () => {
      for (let asked; (asked = line.next);) {
        line.next = undefined;
        try {
          setAnswer({ value: await asked.ask(), answered: asked });
        } catch (error) {
          if (!line.next) setAnswer({ error: messageOf(error), answered: asked });
        }
      }
      line.busy = false;
    })();
  }, [question]);
  useEffect(() => () => void (line.next = undefined), []);
  const waiting = answered !== question;
  return useMemo(() => ({ value, error, waiting }), [value, error, waiting]);
}

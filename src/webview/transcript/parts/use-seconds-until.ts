import { useEffect, useState } from 'preact/hooks';

/** Counts down to 0. */
export function useSecondsUntil(time: number): number {
  const [, setTick] = useState(0);
  const left = Math.max(0, (time - Date.now()) / 1000);
  useEffect(() => {
    const timer = left > 0 ? setTimeout(() => setTick(Date.now()), 1000) : undefined;
    return () => clearTimeout(timer);
  });
  return left;
}

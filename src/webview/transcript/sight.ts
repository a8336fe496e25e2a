// The stretch of the prompt that the list shows. It changes with every scroll, so it bypasses the components in between.
import { useEffect, useState } from 'preact/hooks';

export type Sight = { from: number; to: number } | undefined;

let listener: ((sight: Sight) => void) | undefined;

export function reportSight(sight: Sight): void {
  listener?.(sight);
}

export function useSight(): Sight {
  const [sight, setSight] = useState<Sight>();
  listener = setSight;
  useEffect(() => () => void (listener === setSight && (listener = undefined)), []);
  return sight;
}

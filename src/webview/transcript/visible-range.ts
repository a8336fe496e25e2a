// The stretch of the prompt that the list shows. It changes with every scroll, so it bypasses the components in between.
import { useEffect, useState } from 'preact/hooks';

export type VisibleRange = { from: number; to: number } | undefined;

let listener: ((visibleRange: VisibleRange) => void) | undefined;

export function reportVisibleRange(visibleRange: VisibleRange): void {
  listener?.(visibleRange);
}

export function useVisibleRange(): VisibleRange {
  const [visibleRange, setVisibleRange] = useState<VisibleRange>();
  listener = setVisibleRange;
  useEffect(() => () => void (listener === setVisibleRange && (listener = undefined)), []);
  return visibleRange;
}

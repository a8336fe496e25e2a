import { useLayoutEffect, useState } from 'preact/hooks';
import type { Destination, SpendingPageApi, SpendingProgress } from '../../service/spending/protocol';
import { connect } from '../shared/host';

let onProgress: ((progress: SpendingProgress) => void) | undefined;

export const call = connect<SpendingPageApi, SpendingProgress>((progress) => onProgress?.(progress));

export function open(destination: Destination): void {
  void call('open', destination);
}

export function useProgress(): SpendingProgress | undefined {
  const [progress, setProgress] = useState<SpendingProgress>();
  useLayoutEffect(() => void (onProgress = setProgress), []);
  return progress;
}

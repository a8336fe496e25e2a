import { useLayoutEffect, useState } from 'preact/hooks';
import type { AlignmentPageApi, PageEvent } from '../../service/alignment/protocol';
import { connect } from '../shared/host';

let onChange: (() => void) | undefined;

export const call = connect<AlignmentPageApi, PageEvent>(() => onChange?.());

/** Rises whenever earlier answers become void. */
export function useRevision(): number {
  const [revision, setRevision] = useState(0);
  useLayoutEffect(() => void (onChange = () => setRevision((before) => before + 1)), []);
  return revision;
}

import type { Warning } from '../errors';
import type { Transcript } from '../transcript/transcript';
import { Comparison } from './comparison';
import { warningsOf } from './describe';
import type { Findings, Outcome } from './model';
import { sideOf } from './side';
import type { StoredHistory } from './stored-history';

/** The chosen shape's outcome, beside all that was found. Indices count from 0 in each transcript's list of messages. */
export interface Alignment extends Outcome, Findings {
  shape: StoredHistory;
  /** The replay messages in front of a Complete match, which the store does not hold. */
  notStored: number[];
  warnings: Warning[];
}

/** Finds a stored history inside a replay, in linear time. The two may be of different formats. */
export function align(stored: Transcript, replay: Transcript, shape: StoredHistory): Alignment {
  return alignmentOf(new Comparison(sideOf(stored, 'the stored history'), sideOf(replay, 'the replay')).findings, shape);
}

export function alignmentOf(findings: Findings, shape: StoredHistory): Alignment {
  const outcome = findings.outcomes[shape];
  const notStored = Array.from({ length: shape === 'complete' ? (outcome.matchAt ?? 0) : 0 }, (_, index) => index);
  return { shape, ...outcome, ...findings, notStored, warnings: warningsOf(findings, shape) };
}

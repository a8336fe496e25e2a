// The first messages of a large file, to show while the rest of it is read.
import type { ByteSource } from '../../core/source/bytes';
import { InputError } from '../../core/common/errors';
import { readTranscript } from '../../core/formats/read';
import { loadParts } from '../../core/transcript/body';
import { historyOf } from '../../core/transcript/history';
import { type Role, speakerOf } from '../../core/transcript/message';
import { headlineOf } from './headline';

/** It has no index and no size: a later compaction or rewind can take it out of the live history. */
export interface OpeningRow {
  role: Role;
  headline: string;
}

/** A smaller file is read whole before a page could show anything. */
const WORTH_BYTES = 16 << 20;
const OPENING_BYTES = 512 << 10;
const ROWS = 30;

export function openingOf(source: ByteSource): OpeningRow[] {
  if (source.size < WORTH_BYTES) return [];
  try {
    const [{ head, leaves }] = readTranscript({ size: OPENING_BYTES, read: source.read.bind(source) }).threads;
    // The oldest branch, since the head may already lie behind a compaction.
    const [tip = head.tip] = leaves.list();
    const { messages } = historyOf({ ...head, tip });
    return messages.slice(0, ROWS).map((message) => ({ role: speakerOf(message), headline: headlineOf(loadParts(message)) }));
  } catch (error) {
    // Half of one large JSON document is no transcript. Any real fault is for the whole reading to report.
    if (error instanceof InputError) return [];
    throw error;
  }
}

import { alignmentOf } from '../../../src/core/stored/alignment/align';
import { Comparison } from '../../../src/core/stored/alignment/comparison';
import type { Alignment } from '../../../src/core/stored/alignment/model';
import { sideOf } from '../../../src/core/stored/alignment/side';
import type { StoredHistory } from '../../../src/core/stored/alignment/stored-history';
import { memorySource, toBytes } from '../../../src/core/base/bytes/bytes';
import { readTranscript } from '../../../src/core/read/formats/read';
import type { Transcript } from '../../../src/core/model/transcript/transcript';

export function say(role: string, text: string, id?: string): object {
  return { role, contents: [{ type: 'text', text }], message_id: id };
}

/** One message a letter: a capital is the assistant's, any other the user's. */
export function letters(text: string): object[] {
  return [...text].map((letter) => say(/[A-Z]/.test(letter) ? 'assistant' : 'user', letter));
}

/** A list is taken as the messages of a history, and anything else as the whole file. */
export function transcriptOf(content: unknown): Transcript {
  const text = typeof content === 'string' ? content : JSON.stringify(Array.isArray(content) ? { messages: content } : content);
  return readTranscript(memorySource(toBytes(text)));
}

export function compare(stored: unknown, replay: unknown): Comparison {
  return new Comparison(sideOf(transcriptOf(stored), 'stored'), sideOf(transcriptOf(replay), 'replay'));
}

export function check(stored: unknown, replay: unknown, shape: StoredHistory = 'complete'): Alignment {
  return alignmentOf(compare(stored, replay).findings, shape);
}

import { profileOf } from '../providers/profile';
import type { MessageShape } from '../shapes/shape';
import { estimate } from '../tokens/measure';
import { historyOf } from '../transcript/history';
import type { Message } from '../transcript/message';
import type { Transcript } from '../transcript/transcript';

/** The stored history or the replay: a transcript's live messages, numbered from 0 as its list has them. */
export interface Side {
  /** For errors and warnings. */
  name: string;
  format: string;
  formatLabel: string;
  shape: MessageShape;
  messages: Message[];
  /** An estimate for each message. */
  tokens: number[];
}

/** A system message in the list is stored and replayed like any other, so here it leaves the preamble and has an index. */
export function sideOf({ format, formatLabel, threads }: Transcript, name: string, prompt = threads[0].head): Side {
  const { preamble, items } = estimate(historyOf(prompt), profileOf(prompt.model, prompt.setup.shape).counting);
  const listed = [...preamble.slice(prompt.setup.preamble.length), ...items];
  return {
    name,
    format,
    formatLabel,
    shape: prompt.setup.shape,
    messages: listed.map((item) => item.message),
    tokens: listed.map((item) => item.tokens),
  };
}

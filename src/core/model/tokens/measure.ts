import { LIMITS } from '../../base/common/limits';
import { apportion, sum, sumBy } from '../../base/common/numbers';
import { type Counting, profileOf } from '../providers/profile';
import { CLEARED_TEXT, loadParts } from '../transcript/body';
import { type History, buildHistory } from '../transcript/history';
import type { Message } from '../transcript/message';
import type { Prompt, Request } from '../transcript/transcript';
import { fitToUsage } from './anchor';
import { CHARS4, chars4Count, type Counter } from './counter';
import { applyClearing, estimateMessage, framingOf, imagesIn, unseenIn } from './estimate';
import { type SizedMessage, newSizedMessage } from './sized-message';

export const TOKENIZERS = ['auto', 'chars4', 'o200k'] as const;
export type Tokenizer = (typeof TOKENIZERS)[number];

/** Where sizes come from: the provider's recorded usage, a counter, or a calibrated estimate. */
export type Method = 'usage' | 'chars4' | 'o200k' | 'estimate';

/** A history with its sizes. */
export interface Measured {
  history: History;
  preamble: SizedMessage[];
  items: SizedMessage[];
  /** The part of the preamble that the file does not hold, inferred from usage. */
  unlogged: number;
  preambleTokens: number;
  /** An estimate of the history that the file lacks. It is part of the first message. */
  missing: number;
  tokens: number;
  /** How much of `tokens` is the provider's own figure. */
  measuredTokens: number;
  method: Method;
  /** The requests at which the prompt shrank and most of that was taken off the preamble. */
  smallerPreambles?: Request[];
  counting: Counting;
  /** Absent where each text is cut at its own characters per token. */
  counter: Counter | undefined;
}

export interface MeasureOptions {
  tokenizer?: Tokenizer;
  /** Replaces the file's model. */
  model?: string;
}

export async function measure(prompt: Prompt, { tokenizer = 'auto', model }: MeasureOptions = {}): Promise<Measured> {
  const history = buildHistory(prompt);
  const { shape } = prompt.setup;
  const hasUsage = history.anchors.length > 0;
  // Recorded usage was counted by the file's own model, whatever model the prices are for.
  const { counting, hasTokenizer } = profileOf(hasUsage ? prompt.model : (model ?? prompt.model), shape);
  const automatic = shape.ownCounting ? 'chars4' : hasTokenizer && !hasUsage && isShort(history) ? 'o200k' : 'estimate';
  const method = tokenizer === 'auto' ? automatic : tokenizer;
  if (method === 'estimate') return estimate(history, counting);

  const counter = method === 'chars4' ? CHARS4 : (await import('./o200k')).O200K;
  const size = (message: Message, index: number): SizedMessage =>
    method === 'chars4'
      ? byChars4(message, index, counting, shape.ownCounting === true)
      : byTokenizer(message, index, counting, counter);
  const sized = { preamble: history.preamble.map(size), items: history.messages.map(size), unlogged: 0, measuredTokens: 0 };
  return total({ history, ...sized, method, counting, counter });
}

function isShort({ preamble, messages }: History): boolean {
  return sumBy([...preamble, ...messages], ({ parts }) => sumBy(parts, ({ chars }) => chars)) <= LIMITS.tokenizedChars;
}

/** Anchored on usage where the history has any. It reads no message bodies. */
export function estimate(history: History, counting: Counting): Measured {
  const size = (message: Message, index: number): SizedMessage => estimateMessage(message, index, counting);
  const [preamble, items] = [history.preamble.map(size), history.messages.map(size)];
  const fit = fitToUsage(history, preamble, items, counting);
  if (!fit) for (const item of items) applyClearing(item, counting);
  const sized = {
    preamble,
    items,
    unlogged: fit?.unlogged ?? 0,
    measuredTokens: fit?.measured ?? 0,
    smallerPreambles: fit?.smallerPreambles,
  };
  return total({ history, ...sized, method: fit ? 'usage' : 'estimate', counting, counter: undefined });
}

function total(measured: Omit<Measured, 'preambleTokens' | 'missing' | 'tokens'>): Measured {
  const preambleTokens = measured.unlogged + sumBy(measured.preamble, (item) => item.tokens);
  const [first] = measured.items;
  const missing = first?.message.parts[0]?.injected === 'missing' ? (first.sizes[0] ?? 0) : 0;
  return { ...measured, preambleTokens, missing, tokens: preambleTokens + sumBy(measured.items, (item) => item.tokens) };
}

/** A message's text parts are counted together. Where a framework leaves tool calls out of its counts, we do too. */
function byChars4(message: Message, index: number, counting: Counting, freeCalls: boolean): SizedMessage {
  const textChars = message.parts.map((part) => (part.kind === 'text' && !part.ignored ? part.chars + 1e-9 : 0));
  const textSizes = sum(textChars) > 0 ? apportion(chars4Count(Math.floor(sum(textChars))), textChars) : [];
  const sizes = message.parts.map((part, at) => {
    if (part.ignored) return 0;
    if (part.kind === 'text') return textSizes[at] ?? 0;
    if (part.cleared) return CHARS4.count(CLEARED_TEXT);
    if (part.kind === 'call' && freeCalls) return 0;
    return imagesIn(part, counting) + (part.chars > 0 || part.kind === 'result' ? chars4Count(part.chars) : 0);
  });
  const { declaredTokens } = message;
  if (declaredTokens === undefined) return newSizedMessage(message, index, sizes, 0);
  return sizes.length === 0
    ? newSizedMessage(message, index, [], declaredTokens)
    : newSizedMessage(message, index, apportion(declaredTokens, sizes), 0);
}

function byTokenizer(message: Message, index: number, counting: Counting, counter: Counter): SizedMessage {
  const parts = loadParts(message);
  const sizes = message.parts.map((part, at) =>
    part.ignored ? 0 : counter.count(parts[at]?.text ?? '') + (part.cleared ? 0 : unseenIn(part, counting)),
  );
  return newSizedMessage(message, index, sizes, framingOf(message, counting));
}

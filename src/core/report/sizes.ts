import { formatCount } from '../text/format';
import type { Measured, Method } from '../tokens/measure';

const METHODS: Record<Exclude<Method, 'usage'>, string> = {
  chars4: 'characters ÷ 4, or as the file declares',
  o200k: 'counted with the o200k tokenizer, framing estimated',
  estimate: 'estimated from characters',
};

/** Where a history's total comes from. It fits in brackets after the figure. */
export function describeTotal({
  method,
  tokens,
  measuredTokens,
}: Pick<Measured, 'method' | 'tokens' | 'measuredTokens'>): string {
  if (method !== 'usage') return METHODS[method];
  if (measuredTokens === 0) return 'estimated from earlier usage';
  return measuredTokens >= tokens
    ? 'measured'
    : `${formatCount(measuredTokens)} measured, ${formatCount(tokens - measuredTokens)} estimated`;
}

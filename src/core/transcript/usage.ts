/** One call's tokens, in one shape for every provider. `input` is uncached input. */
export interface Usage {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
  /** The part of `cacheWrite` with the provider's long lifetime. */
  longWrite: number;
  /** The prompt's size. It is less than the three inputs together when a call had several passes. */
  prompt: number;
}

export type UsageTotals = Pick<Usage, 'input' | 'cacheRead' | 'cacheWrite' | 'output'>;

export function isBilled({ input, cacheRead, cacheWrite, output }: Usage): boolean {
  return input + cacheRead + cacheWrite + output > 0;
}

export function totalUsage(calls: Iterable<{ usage: Usage }>): UsageTotals {
  const total = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
  for (const { usage } of calls) {
    total.input += usage.input;
    total.cacheRead += usage.cacheRead;
    total.cacheWrite += usage.cacheWrite;
    total.output += usage.output;
  }
  return total;
}

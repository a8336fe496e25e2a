import { callFactsOf } from './call-facts';
import type { Branch, RuleMatch } from './model';

/** About 8,000 tokens. Below it a result does little harm, however small the others are. */
const LEAST_CHARS = 25_000;
const TIMES_MEDIAN = 10;
/** Nine in ten results must be less than a third of its size. */
const TIMES_NINTH_DECILE = 3;

export function largeResults(branches: readonly Branch[]): RuleMatch[] {
  const uses = branches.flatMap((branch) => branch.uses);
  const large = uses.filter(({ result, resultChars }) => resultChars >= LEAST_CHARS && !result.info.ignored);
  if (large.length === 0) return [];
  const sizes = Float64Array.from(uses, ({ resultChars }) => resultChars).sort();
  const quantile = (share: number): number => Math.max(1, sizes[Math.floor((sizes.length - 1) * share)] ?? 0);
  const least = Math.max(TIMES_MEDIAN * quantile(0.5), TIMES_NINTH_DECILE * quantile(0.9));
  return large
    .filter(({ resultChars }) => resultChars >= least)
    .map((use) => ({
      fact: { code: 'large-result', ...callFactsOf(use), timesMedian: Math.round(use.resultChars / quantile(0.5)) },
      at: use.result,
      spent: [use.result],
    }));
}

// How likely the agent is to need each message again, judged from the history alone.
import type { Sliced } from '../common/sliced';
import type { SizedHistory } from '../compaction/sized-history';
import { DEFAULT_SNIP_LIMIT } from '../planners/planner';
import { type Item, opensReply } from '../tokens/item';
import { type FileUse, fileUses } from './file-use';
import { quotableIn } from './quotable';

interface Risk {
  /** The calls that the next 25 requests are expected to strand if it is shortened, or dropped with all before it. */
  shortened: number;
  dropped: number;
  /** How many lines and names it holds, and how many of them shortening it would take out of the prompt. */
  quotable: number;
  unique: number;
  /** The later message that repeats most of it, if one does. */
  repeatedAt?: number;
  file?: FileUse;
}

/** A message with nothing to quote may still be of use, so it counts as this many lines. */
const UNQUOTED = 0.3;

const known = new WeakMap<SizedHistory, Risk[]>();

/** Reads the text that `risksOf` needs, which then takes little time. */
export function* readForRisks(sized: SizedHistory): Sliced<void> {
  if (known.has(sized)) return;
  for (const item of sized.items) {
    quotableIn(item, sized.rewriter);
    quotableIn(shortest(sized, item), sized.rewriter);
    yield;
  }
}

/** By message. A line that stands in several counts for the newest, and for none if no rewrite would remove it. */
export function risksOf(sized: SizedHistory): readonly Risk[] {
  let risks = known.get(sized);
  if (risks) return risks;
  const { items, rewriter } = sized;
  const lasting = new Set<number>();
  for (const item of items) for (const hash of quotableIn(shortest(sized, item), rewriter)) lasting.add(hash);
  const files = fileUses(sized);
  const ages = agesOf(items);
  const newestHolder = new Map<number, number>();
  risks = [];
  for (const [index, item] of [...items.entries()].reverse()) {
    const hashes = quotableIn(item, rewriter);
    const repeats = new Map<number, number>();
    let [unique, last] = [0, 0];
    for (const hash of hashes) {
      const holder = newestHolder.get(hash);
      if (holder !== undefined) repeats.set(holder, (repeats.get(holder) ?? 0) + 1);
      else {
        newestHolder.set(hash, index);
        last++;
        if (!lasting.has(hash)) unique++;
      }
    }
    const file = files[index];
    const need = needOf(ages[index] ?? 0, ages[Math.max(index, file?.touched ?? 0)] ?? 0, file?.edited !== undefined);
    const repeatedAt = [...repeats].find(([, count]) => count > hashes.length * 0.8)?.[0];
    risks.push({
      shortened: need * (unique + UNQUOTED),
      dropped: need * (last + UNQUOTED),
      quotable: hashes.length,
      unique,
      repeatedAt,
      file,
    });
  }
  known.set(sized, risks.reverse());
  return risks;
}

/**
 * The stranded calls to expect for each line or name that is lost, fitted to real sessions. `age` counts the replies since the
 * message, and `idle` those since its file was last used.
 */
function needOf(age: number, idle: number, edited: boolean): number {
  return 0.015 * (3 + age) ** -0.55 * (3 + idle) ** -0.25 * (edited ? 1.7 : 1);
}

/** The least that a rewrite leaves of a message. */
function shortest(sized: SizedHistory, item: Item): Item {
  if (item.texts) return item;
  return sized.rewriter.hasLargeResult(item) ? sized.excerpt(item) : sized.rewriter.snip(item, DEFAULT_SNIP_LIMIT);
}

/** How many replies have followed each message. */
function agesOf(items: readonly Item[]): number[] {
  const ages = items.map(() => 0);
  for (let index = items.length - 2; index >= 0; index--)
    ages[index] = (ages[index + 1] ?? 0) + (opensReply(items, index + 1) ? 1 : 0);
  return ages;
}

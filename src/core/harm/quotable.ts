// The lines and names in a message that a later call could quote, as hashes.
import type { Rewriter } from '../compaction/rewrite';
import { linesIn, namesIn, readableText, shortHash } from '../hindsight/quotes';
import type { Item } from '../tokens/item';

const known = new WeakMap<object, Int32Array>();

export function quotableIn(item: Item, rewriter: Rewriter): Int32Array {
  const key = item.texts ? item : item.message;
  let hashes = known.get(key);
  if (!hashes) {
    const texts = rewriter.partsOf(item).map(readableText);
    hashes = Int32Array.from(new Set(texts.flatMap((text) => [...linesIn(text), ...namesIn(text)].map(shortHash))));
    known.set(key, hashes);
  }
  return hashes;
}

// How likely the agent is to need each message again, judged from the history alone.
import { sumBy } from '../../base/common/numbers';
import type { Interruptible } from '../../base/common/interruptible';
import type { SizedHistory } from '../steps/sized-history';
import { DEFAULT_SNIP_LIMIT } from '../steps/step';
import { type SizedMessage, opensReply, tokensOf } from '../../model/tokens/sized-message';
import { type FileUse, fileUses, isFilePath } from './file-use';
import { isPrompt } from '../../model/transcript/injected';
import type { Rewriter } from '../steps/rewrite';
import { linesIn, namesIn, readableText, shortHash } from '../../model/tools/quotes';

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

/** A message with nothing to quote may still be of use, so it counts as this many lines and names. */
const UNQUOTED = 0.3;
/** An edit fails without its lines, while a model can often guess a name. So a stranded edit counts as this many other calls. */
const EDIT_WEIGHT = 4;
const REPEATED_SHARE = 0.8;

const known = new WeakMap<SizedHistory, Risk[]>();

/** Reads the text that `estimateRisks` needs, which then takes little time. */
export function* readForRisks(sized: SizedHistory): Interruptible<void> {
  if (known.has(sized)) return;
  for (const item of sized.items) {
    quotableIn(item, sized.rewriter);
    quotableIn(shortest(sized, item), sized.rewriter);
    yield;
  }
}

/** By message. A line that stands in several counts for the newest, and for none if no rewrite would remove it. */
export function estimateRisks(sized: SizedHistory): readonly Risk[] {
  let risks = known.get(sized);
  if (risks) return risks;
  const { items, rewriter } = sized;
  const whole = items.map((item) => quotableIn(item, rewriter));
  const lasting = new Set<number>();
  const written = new Set<number>();
  items.forEach((item, index) => {
    for (const hash of quotableIn(shortest(sized, item), rewriter).hashes) lasting.add(hash);
    const { hashes, lines } = whole[index] as Quotable;
    if (item.message.role === 'assistant') for (const hash of hashes.slice(lines)) written.add(hash);
  });
  const files = fileUses(sized);
  const ages = countAfter(items, (index) => opensReply(items, index));
  const prompts = countAfter(items, (index) => isPrompt((items[index] as SizedMessage).message));
  const newestHolders = new Map<number, number>();
  risks = [];
  for (let index = items.length - 1, quotable; (quotable = whole[index]); index--) {
    const { hashes, lines } = quotable;
    const holders: number[] = [];
    const [byRewrite, byDrop] = [nothingLost(), nothingLost()];
    hashes.forEach((hash, at) => {
      const holder = newestHolders.get(hash);
      if (holder !== undefined) return void holders.push(holder);
      newestHolders.set(hash, index);
      const kind = at < lines ? 'lines' : 'names';
      byDrop[kind]++;
      if (!lasting.has(hash)) byRewrite[kind]++;
      else if (kind === 'names' && written.has(hash)) byDrop.written++;
    });
    const file = files[index];
    const use = {
      age: ages[index] ?? 0,
      idle: ages[Math.max(index, file?.touched ?? 0)] ?? 0,
      prompts: prompts[index] ?? 0,
      file,
    };
    risks.push({
      shortened: expectedHarm(byRewrite, use),
      dropped: expectedHarm(byDrop, use),
      quotable: hashes.length,
      unique: byRewrite.lines + byRewrite.names,
      repeatedAt: majorityOf(holders, hashes.length * REPEATED_SHARE),
      file,
    });
  }
  known.set(sized, risks.reverse());
  weighMissingHistory(items, risks);
  return risks;
}

/** History that the file lacks cannot be read, so a token of it is taken to matter as much as one of the rest. */
function weighMissingHistory(items: readonly SizedMessage[], risks: Risk[]): void {
  const [[first], [risk]] = [items, risks];
  if (!risk || first?.message.parts[0]?.injected !== 'missing') return;
  const missing = first.sizes[0] ?? 0;
  risk.dropped += (missing * sumBy(risks, ({ dropped }) => dropped)) / Math.max(1, tokensOf(items) - missing);
}

/** The value that comes more than `times` times, which must be at least half of them (Boyer-Moore vote). */
function majorityOf(values: readonly number[], times: number): number | undefined {
  if (values.length <= times) return undefined;
  let leader: number | undefined;
  let lead = 0;
  for (const value of values) {
    if (lead === 0) leader = value;
    lead += value === leader ? 1 : -1;
  }
  return sumBy(values, (value) => (value === leader ? 1 : 0)) > times ? leader : undefined;
}

/** What would be nowhere else in the prompt. `written` are those of the names that the agent has used itself. */
interface Lost {
  lines: number;
  names: number;
  written: number;
}

const nothingLost = (): Lost => ({ lines: 0, names: 0, written: 0 });

interface Use {
  /** The replies since the message, and since its file was last used. */
  age: number;
  idle: number;
  /** How often the user has written since. */
  prompts: number;
  file: FileUse | undefined;
}

/** Two Poisson regressions on real sessions: for the stranded edits, and for the other stranded calls. */
function expectedHarm({ lines, names, written }: Lost, { age, idle, prompts, file }: Use): number {
  const ofFile = (file && isFilePath(file.path) ? 3 : 1) * (file?.changes ? 2.4 : 1);
  const edits = 0.005 * (lines + UNQUOTED) * (3 + age) ** -0.6 * (3 + idle) ** -0.25 * (1 + prompts) ** -0.45 * ofFile;
  const others = 0.12 * (names + UNQUOTED) ** 0.55 * (1 + written) ** 0.4 * (3 + age) ** -0.7;
  return EDIT_WEIGHT * edits + others;
}

/** The least that a rewrite leaves of a message. */
function shortest(sized: SizedHistory, item: SizedMessage): SizedMessage {
  if (item.texts) return item;
  return sized.rewriter.hasLargeResult(item) ? sized.excerpt(item) : sized.rewriter.snip(item, DEFAULT_SNIP_LIMIT);
}

/** For each message, how many of the later ones pass the test. */
function countAfter(items: readonly SizedMessage[], counts: (index: number) => boolean): number[] {
  const after = items.map(() => 0);
  for (let index = items.length - 2; index >= 0; index--) after[index] = (after[index + 1] ?? 0) + (counts(index + 1) ? 1 : 0);
  return after;
}

/** The hashes of a message's lines, and then those of its names. */
interface Quotable {
  hashes: readonly number[];
  lines: number;
}

const quotables = new WeakMap<object, Quotable>();

function quotableIn(item: SizedMessage, rewriter: Rewriter): Quotable {
  const key = item.texts ? item : item.message;
  let quotable = quotables.get(key);
  if (!quotable) {
    const texts = rewriter.partsOf(item).map(readableText);
    const hashes = new Set<number>();
    for (const text of texts) for (const line of linesIn(text)) hashes.add(shortHash(line));
    const lines = hashes.size;
    for (const text of texts) for (const name of namesIn(text)) hashes.add(shortHash(name));
    quotables.set(key, (quotable = { hashes: [...hashes], lines }));
  }
  return quotable;
}

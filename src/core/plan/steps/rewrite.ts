import { apportion, sum } from '../../base/common/numbers';
import { countCodePoints, detach } from '../../base/text/code-points';
import { plural } from '../../base/text/format';
import { chars4Count, type Counter, ratioCounter } from '../../model/tokens/counter';
import { imagesIn } from '../../model/tokens/estimate';
import { newSizedMessage, type SizedMessage } from '../../model/tokens/sized-message';
import type { Measured } from '../../model/tokens/measure';
import { loadParts } from '../../model/transcript/body';
import { isClientResult, type Part, type PartInfo } from '../../model/transcript/message';
import type { PartLoader } from '../../model/transcript/recent-parts';
import { clientBlocks, withoutBlocks } from './client-blocks';
import { digestJson } from './digest';
import type { PieceKeys } from './keys';
import { excerptHeader, excerptOpening, findWayBack, omission } from '../../model/transcript/stand-in';

const LARGE_RESULT = 200;
/** An excerpt is shortened again only if a limit had left it larger than this. */
const LARGE_EXCERPT = 500;
/** Results of up to this many tokens keep a longer head and tail. */
const MEDIUM_RESULT = 2000;
const RELAYS_USER = /^\s*<[\w-]+>\s*The user sent /;
/** Snips at other limits are forgotten, or a slider would fill the memory with them. */
const REMEMBERED_LIMITS = 3;

export type Sizing = Pick<Measured, 'method' | 'counter' | 'counting'>;
export type Change = [part: number, text: string | null, tokens: number];

interface Excerpting {
  tool: string;
  keepsDeepStrikeRules: boolean;
  limit: number | undefined;
}

interface Cut {
  head: string;
  gap: string;
  tail: string;
}

function cut(text: string, counter: Counter, headTokens: number, tailTokens: number, total: number): Cut {
  const head = counter.head(text, headTokens);
  return {
    head,
    gap: omission(total - headTokens - tailTokens),
    tail: counter.tail(text.slice(head.length), tailTokens),
  };
}

export function textTokens({ message, sizes }: SizedMessage): number {
  let tokens = 0;
  for (let part = 0; part < sizes.length; part++) if (message.parts[part]?.kind === 'text') tokens += sizes[part] ?? 0;
  return tokens;
}

export function canExcerpt(part: PartInfo): boolean {
  return isClientResult(part) && !part.cleared && !part.ignored && !part.loadsTools;
}

export function withChanges(item: SizedMessage, changes: readonly Change[]): SizedMessage {
  if (changes.length === 0) return item;
  const [texts, sizes] = [[...(item.texts ?? [])], [...item.sizes]];
  for (const [part, text, tokens] of changes) [texts[part], sizes[part]] = [text, tokens];
  return newSizedMessage(item.message, item.index, sizes, item.extra, texts);
}

/** Rewrites single messages. Each result is remembered, so planners can ask for real sizes as often as they like. */
export class Rewriter {
  private readonly excerpts = new WeakMap<SizedMessage, SizedMessage>();
  private readonly snips = new Map<number, WeakMap<SizedMessage, SizedMessage>>();

  constructor(
    readonly sizing: Sizing,
    private readonly load: PartLoader = loadParts,
    /** Absent if there is no way back to removed text. */
    readonly keys?: PieceKeys,
  ) {}

  /** By part, as in the message's index. A removed part is there with empty text. */
  partsOf({ message, texts }: SizedMessage): readonly Part[] {
    const parts =
      message.refs.length === 0 ? message.parts.map(({ kind }): Part => ({ kind, text: '', block: [] })) : this.load(message);
    return texts ? parts.map((part, index) => (texts[index] === undefined ? part : withText(part, texts[index] ?? ''))) : parts;
  }

  /** Whether a planner may excerpt it. */
  hasLargeResult(item: SizedMessage): boolean {
    return item.message.parts.some((part, at) => canExcerpt(part) && this.resultTokens(item, at) >= LARGE_RESULT);
  }

  /** The size against which Excerpt's thresholds are held. */
  private resultTokens(item: SizedMessage, part: number): number {
    const { parts, declaredTokens } = item.message;
    if (this.sizing.method !== 'chars4' || declaredTokens === undefined || item.texts?.[part] !== undefined)
      return item.sizes[part] ?? 0;
    return parts.filter(isClientResult).length === 1 ? declaredTokens : chars4Count(parts[part]?.chars ?? 0);
  }

  /** The same item if it has no result to shorten. `keepsDeepStrikeRules` keeps to deepstrike-core's rules, under which a result can grow. */
  excerpt(
    item: SizedMessage,
    toolOf: (result: PartInfo) => string | undefined,
    keepsDeepStrikeRules: boolean,
    limit?: number,
  ): SizedMessage {
    let result = limit === undefined ? this.excerpts.get(item) : undefined;
    if (result) return result;
    const parts = item.message.parts.some(canExcerpt) ? this.partsOf(item) : [];
    const changes = item.message.parts.flatMap((info, index): Change[] => {
      const [part, size] = [parts[index], item.sizes[index] ?? 0];
      if (!part?.slot || !canExcerpt(info) || item.texts?.[index] === null || size <= (limit ?? -1)) return [];
      if (!keepsDeepStrikeRules && size < LARGE_EXCERPT && excerptOpening(part.text)) return [];
      const change = this.excerptResult(item, index, part, { tool: toolOf(info) ?? 'unknown', keepsDeepStrikeRules, limit });
      return keepsDeepStrikeRules || change[2] < size ? [change] : [];
    });
    result = withChanges(item, changes);
    if (limit === undefined) this.excerpts.set(item, result);
    return result;
  }

  private excerptResult(
    item: SizedMessage,
    index: number,
    part: Part,
    { tool, keepsDeepStrikeRules, limit }: Excerpting,
  ): Change {
    const { id, images } = part;
    const earlier = keepsDeepStrikeRules ? undefined : excerptOpening(part.text);
    const text = part.text.slice(earlier?.length);
    const info = item.message.parts[index];
    const tokens = this.resultTokens(item, index);
    const ofImages = (images ?? part.files) && info ? imagesIn(info, this.sizing.counting) : 0;
    const usual = Math.ceil(text.length / this.sizing.counting.result);
    // Next to an image, a text's own share cannot be told, and a tiny one says nothing about its ratio.
    const counter =
      this.sizing.counter ??
      (ofImages > 0 || usual < 20
        ? ratioCounter(this.sizing.counting.result * 1000, 1000)
        : ratioCounter(countCodePoints(part.text), tokens));
    const total = counter.count(text);
    // Half of a client's reminder can say the opposite of the whole, so each one goes, or stays if it passes on the user's words.
    const blocks = keepsDeepStrikeRules ? [] : clientBlocks(text);
    const own = withoutBlocks(text, blocks);
    const relayed = blocks.map(({ start, end }) => `\n${text.slice(start, end)}`).filter((block) => RELAYS_USER.test(block));
    const shorten = (headTokens: number, tailTokens: number): string => {
      if (total <= headTokens + tailTokens) return text;
      const ownTokens = own === text ? total : counter.count(own);
      if (ownTokens <= headTokens + tailTokens) return `${own}${omission(total - ownTokens)}`;
      const { head, gap, tail } = cut(own, counter, headTokens, tailTokens, total);
      return head + gap + tail;
    };
    const body =
      limit !== undefined
        ? shorten(limit - Math.floor(limit / 4), Math.floor(limit / 4))
        : tokens <= MEDIUM_RESULT
          ? shorten(150, 50)
          : (digestJson(own) ?? shorten(30, 10));
    const header = earlier ?? excerptHeader(id ?? 'unknown', tool, tokens);
    // An earlier way back leads to more than this text holds.
    const wayBack = this.keys && !findWayBack(header) ? `${this.keys.note(this.keys.ofResult(item, index))}\n` : '';
    const note = images ? `${body && '\n'}[${plural(images.length, 'image')} omitted]` : '';
    const excerpt = detach(header + wayBack + body + note + (body === text ? '' : relayed.join('')));
    return [index, excerpt, counter.count(excerpt)];
  }

  /** The same item if its text is within the limit. */
  snip(item: SizedMessage, limit: number): SizedMessage {
    const total = textTokens(item);
    if (total <= limit) return item;
    let known = this.snips.get(limit);
    if (!known) {
      for (const old of [...this.snips.keys()].slice(0, -REMEMBERED_LIMITS)) this.snips.delete(old);
      this.snips.set(limit, (known = new WeakMap()));
    }
    let result = known.get(item);
    if (!result) known.set(item, (result = withChanges(item, this.snipText(item, limit, total))));
    return result;
  }

  private snipText(item: SizedMessage, limit: number, total: number): Change[] {
    const parts = this.partsOf(item).flatMap((part, index) =>
      part.kind === 'text' && item.texts?.[index] !== null ? [{ index, text: part.text }] : [],
    );
    const whole = parts.map(({ text }) => text).join('');
    const counter = this.sizing.counter ?? ratioCounter(countCodePoints(whole), total);
    const headTokens = Math.floor(limit / 2);
    const { head, gap, tail } = cut(whole, counter, headTokens, limit - headTokens, total);
    const wayBack = this.keys ? ` ${this.keys.note(this.keys.ofText(item))} ` : '';
    const texts = spread(
      parts.map(({ text }) => text),
      { head, gap: gap + wayBack, tail },
    );
    // The crate counts a snipped text as exactly its limit.
    const tokens = this.sizing.method === 'chars4' && !wayBack ? limit : counter.count(texts.join(''));
    const kept = texts.flatMap((text, at) => (text === '' ? [] : [at]));
    const shares = apportion(
      tokens,
      kept.map((at) => texts[at]?.length ?? 0),
    );
    const sizes = new Map(kept.map((at, order) => [at, shares[order] ?? 0]));
    return parts.map(({ index }, at) => [index, sizes.has(at) ? detach(texts[at] ?? '') : null, sizes.get(at) ?? 0]);
  }
}

function withText(part: Part, text: string): Part {
  return (part.images ?? part.files) ? { ...part, text, images: undefined, files: undefined } : { ...part, text };
}

/** Lays a cut of the joined texts back over them, so that what is kept stays beside the parts that it stood by. */
function spread(texts: string[], { head, gap, tail }: Cut): string[] {
  const tailStart = sum(texts.map((text) => text.length)) - tail.length;
  const kept: string[] = [];
  let start = 0;
  let gapAt = -1;
  texts.forEach((text, index) => {
    const takesGap = gapAt < 0 && (start + text.length > head.length || index === texts.length - 1);
    if (takesGap) gapAt = index;
    const piece =
      text.slice(0, Math.max(0, head.length - start)) + (takesGap ? gap : '') + text.slice(Math.max(0, tailStart - start));
    // Providers refuse a block of white space alone.
    const blank = gapAt >= 0 && piece.trim() === '';
    if (blank) kept[gapAt] += piece;
    kept.push(blank ? '' : piece);
    start += text.length;
  });
  return kept;
}

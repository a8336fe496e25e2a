// The secrets that were found, and how they are masked in any text.
import { withoutEscapes } from '../../base/text/escapes';
import { escapePattern } from '../../base/text/pattern';
import { showSpacing } from '../../base/text/spacing';
import { findByRules, type Secret, type SecretKind } from './rules';

export const MASK = '[masked]';

/** A shorter value, or one made of such words, would also be found where it is no secret. */
const LEAST_CHARS = 6;
const COMMON_WORDS =
  /^(?:[\W_]*(?:pass(?:word|wd)?|secret|token|key|api|access|refresh|auth|id|my|some|new|old|bad|source|target|plain|bearer|expired|valid|invalid|wrong|test(?:ing)?|fake|dummy|example|sample|default|changeme|admin|root|user(?:name)?|guest|postgres|mysql|redis|local(?:host)?|dev(?:elopment)?|prod(?:uction)?|value|string|required|optional))+[\W_]*$/i;
/** From this length, a value is masked also inside a longer word. */
const DISTINCT_CHARS = 10;
/** Of a secret that a quote cuts, fewer characters than this cannot be told from other text. */
const LEAST_CUT_CHARS = 4;
/** The shortest text that is sought is a lead and a value of one character each. */
const INDEXED_CHARS = 2;

/** How a document writes text, if not as it is. */
type Encode = (text: string) => string;

interface Sought {
  text: string;
  /** How much of its start is the lead, which stays. */
  kept: number;
  secret: Secret;
}

interface Index {
  pattern: RegExp;
  byStart: Map<string, Sought[]>;
}

interface Span {
  from: number;
  to: number;
  secret: Secret;
}

export class Secrets {
  private readonly sought = new Map<string, Sought>();
  private readonly masked = new Map<string, SecretKind>();
  private index?: Index;

  add(secret: Secret, onlyInPlace = false): void {
    const { value, lead = '' } = secret;
    const isCommon = onlyInPlace || value.length < LEAST_CHARS || (value.length < 40 && COMMON_WORDS.test(value));
    if (isCommon && !lead) return;
    for (const encode of SPELLINGS) this.seek(encode(isCommon ? lead : ''), encode(value), secret);
  }

  /** Also looks for each secret as `encode` writes it. */
  addSpelling(encode: Encode): void {
    for (const { text, kept, secret } of [...this.sought.values()])
      this.seek(encode(text.slice(0, kept)), encode(text.slice(kept)), secret);
  }

  mask(text: string, mask = MASK): string {
    if (this.sought.size === 0) return text;
    let [result, end] = ['', 0];
    // Two may overlap, as when two rules end one value at different signs.
    for (const { from, to, secret } of [...this.findWhole(text), ...this.findCut(text)].sort(
      (a, b) => a.from - b.from || b.to - a.to,
    )) {
      if (from >= end) {
        result += text.slice(end, from) + mask;
        this.masked.set(secret.value, secret.kind);
      }
      end = Math.max(end, to);
    }
    return result + text.slice(end);
  }

  /** For a word or name that was taken out of a text with no sign of a cut, and so may be any piece of a secret. */
  maskPiece(piece: string): string {
    const isInside = [...this.sought.values()].some(({ text, kept }) => text.includes(piece, kept));
    return isInside ? MASK : this.mask(`…${piece}…`).slice(1, -1);
  }

  /** A copy of plain data with every text in it masked. It also looks for secrets there, since not all texts are from messages. */
  maskAll<T>(data: T): T {
    const texts = new Set(listTexts(data));
    // A word that was cut short is no whole secret.
    for (const secret of findByRules([...texts].join('\n'))) this.add(secret, secret.value.includes('…'));
    return mapTexts(data, (text) => {
      // A colour may part a secret, as in the output of grep, and is taken out on the way to the terminal.
      const plain = withoutEscapes(text);
      const masked = this.mask(plain);
      return masked === plain ? text : masked;
    }) as T;
  }

  /** How many different secrets of each kind have been masked so far. */
  countMasked(): Partial<Record<SecretKind, number>> {
    const counts: Partial<Record<SecretKind, number>> = {};
    for (const kind of this.masked.values()) counts[kind] = (counts[kind] ?? 0) + 1;
    return counts;
  }

  private seek(lead: string, value: string, secret: Secret): void {
    if (value === '' || this.sought.has(lead + value)) return;
    this.sought.set(lead + value, { text: lead + value, kept: lead.length, secret });
    this.index = undefined;
  }

  private findWhole(text: string): Span[] {
    const [{ pattern, byStart }, spans] = [(this.index ??= this.buildIndex()), [] as Span[]];
    for (let match; (match = pattern.exec(text)); pattern.lastIndex = match.index + 1) {
      const at = match.index;
      for (const sought of byStart.get(match[0].slice(0, INDEXED_CHARS)) ?? [])
        if (standsAt(text, at, sought))
          spans.push({ from: at + sought.kept, to: at + sought.text.length, secret: sought.secret });
    }
    return spans;
  }

  /** The pattern holds only the start of each, since a value may be longer than a pattern can be. */
  private buildIndex(): Index {
    const byStart = new Map<string, Sought[]>();
    const starts = new Set<string>();
    for (const sought of this.sought.values()) {
      const key = sought.text.slice(0, INDEXED_CHARS);
      const alike = byStart.get(key) ?? [];
      alike.push(sought);
      byStart.set(key, alike);
      starts.add(escapePattern(sought.text.slice(0, DISTINCT_CHARS)));
    }
    return { pattern: new RegExp([...starts].join('|'), 'g'), byStart };
  }

  /** Quotes and headlines end or begin with "…" where they were cut, which may be in the middle of a secret. */
  private findCut(text: string): Span[] {
    const spans: Span[] = [];
    if (!text.includes('…')) return spans;
    let from = 0;
    for (const piece of text.split('…')) {
      const to = from + piece.length;
      const [isCutBefore, isCutAfter] = [from > 0, to < text.length];
      for (const { text: whole, kept, secret } of this.sought.values()) {
        if (isCutBefore && isCutAfter && piece.length >= DISTINCT_CHARS && whole.includes(piece, kept))
          spans.push({ from, to, secret });
        const start = isCutAfter ? overlap(piece, whole) : 0;
        if (start > kept) spans.push({ from: to - start + kept, to, secret });
        const end = isCutBefore ? overlap(whole.slice(kept), piece) : 0;
        if (end > 0) spans.push({ from, to: from + end, secret });
      }
      from = to + 1;
    }
    return spans;
  }
}

function standsAt(text: string, at: number, { text: whole, kept }: Sought): boolean {
  if (!text.startsWith(whole, at)) return false;
  if (kept === 0 && whole.length >= DISTINCT_CHARS) return true;
  // A short one may follow an option, as in -pSECRET, or an escaped line break.
  const startsWord = kept > 0 || !/(?<![-\\])[A-Za-z\d]$/.test(text.slice(Math.max(0, at - 2), at));
  return startsWord && !/[A-Za-z\d]/.test(text.charAt(at + whole.length));
}

/** As it is, on one line, with its spaces shown, inside JSON, and with a URL's escapes made or undone. */
const SPELLINGS: Encode[] = [
  (text) => text,
  (text) => text.replace(/\s+/g, ' '),
  showSpacing,
  (text) => JSON.stringify(text).slice(1, -1),
  (text) => text.replace(/[^\w.~-]/g, (sign) => (sign < '\x80' ? encodeURIComponent(sign) : sign)),
  (text) => text.replace(/%([2-7][\da-f])/gi, (_escape, code: string) => String.fromCharCode(parseInt(code, 16))),
];

/** The length of the longest end of `first` with which `second` begins. */
function overlap(first: string, second: string): number {
  if (second.length < LEAST_CUT_CHARS) return 0;
  const start = second.slice(0, LEAST_CUT_CHARS);
  for (let at = first.indexOf(start, first.length - second.length); at >= 0; at = first.indexOf(start, at + 1))
    if (second.startsWith(first.slice(at))) return first.length - at;
  return 0;
}

/** Fields that hold one of our own fixed words, which a password such as "thinking" must not change. */
const OWN_WORDS = new Set(['kind', 'code', 'role', 'action', 'outcome', 'spans', 'cause', 'basis', 'section']);

export function listTexts(value: unknown): string[] {
  const texts: string[] = [];
  mapTexts(value, (text) => (texts.push(text), text));
  return texts;
}

export function mapTexts(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((each) => mapTexts(each, change));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, each]) => [key, OWN_WORDS.has(key) ? each : mapTexts(each, change)]),
  );
}

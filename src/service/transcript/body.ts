import { InputError } from '../../core/common/errors';
import { oneLine } from '../../core/text/format';
import { literalPattern } from '../../core/text/pattern';
import type { Image, PartKind } from '../../core/transcript/message';
import { readableJson } from './headline';
import { itemAt, type EvaluatedPlan } from './evaluated-plan';

export interface BodyQuery {
  index: number;
  /** As it stands in the file, with no arguments laid out. */
  raw: boolean;
  /** As much as a page can hold, instead of the start. */
  whole: boolean;
  /** A part of the text that must be in sight. */
  query: string;
}

/** A stretch of a text, and how many characters lie on either side of it. */
export interface Clip {
  text: string;
  before: number;
  after: number;
}

export interface Picture {
  label: string;
  /** A data address. An image that is only linked has none, as nothing is ever fetched. */
  address?: string;
}

export interface BodyPart {
  kind: PartKind;
  name?: string;
  id?: string;
  tokens: number;
  notes: string[];
  clip: Clip;
  pictures: Picture[];
  /** The message with the other half of a call and its result. */
  partner?: number;
  /** What the plan makes of it. Null if the plan removes it. */
  rewritten?: { clip: Clip; tokens: number } | null;
}

export interface MessageBody {
  parts: BodyPart[];
  /** Parts that did not fit. */
  moreParts: number;
  /** Tokens that belong to no part. */
  extra: number;
}

const LIMITS = {
  folded: { characters: 2000, lines: 14, parts: 20 },
  whole: { characters: 100_000, lines: 3000, parts: 300 },
};
const PAGE_CHARACTERS = 300_000;
const PAGE_IMAGE_BYTES = 16 << 20;
/** Never SVG, which is a document. */
const DRAWABLE = /^image\/(?:png|jpeg|gif|webp)$/;

export function bodyOf({ analysis, run }: EvaluatedPlan, { index, raw, whole, query }: BodyQuery): MessageBody {
  const item = itemAt(analysis, index);
  if (!item) throw new InputError(`there is no message ${index}`);
  const { rewriter, pairing } = analysis.sized;
  const after = index >= run.dropped ? run.items[index] : undefined;
  const all = rewriter.partsOf(item);
  const limits = whole ? LIMITS.whole : LIMITS.folded;
  const shown = all.slice(0, limits.parts);
  const room = { ...limits, characters: Math.min(limits.characters, Math.ceil(PAGE_CHARACTERS / shown.length)) };
  const pattern = query === '' ? undefined : literalPattern(query);
  let imageBytes = 0;
  const picture = (image: Image): Picture => pictureOf(image, (imageBytes += image.base64?.length ?? 0) <= PAGE_IMAGE_BYTES);

  const parts = shown.map(({ kind, id, text, images = [], markers }, at): BodyPart => {
    const info = item.message.parts[at];
    const marker = markers?.at(-1)?.ttl;
    const laidOut = !raw && (kind === 'call' || kind === 'definition' || kind === 'other') ? readableJson(text) : text;
    const changed = after?.texts?.[at];
    const notes = [
      info?.isError && 'error',
      info?.server && 'server tool',
      info?.cleared && 'cleared by the client',
      kind === 'thinking' && text === '' && 'its text is not in the file',
      marker !== undefined && `cache marker ${oneLine(marker, 10)}`.trim(),
    ];
    const name = (info && pairing.toolOf(info)) ?? info?.name;
    return {
      kind,
      name: name && oneLine(name, 100),
      id: id && oneLine(id, 100),
      tokens: item.sizes[at] ?? 0,
      notes: notes.filter((note) => typeof note === 'string'),
      clip: clipOf(pattern?.test(text) && !pattern.test(laidOut) ? text : laidOut, room, pattern),
      pictures: images.slice(0, 20).map(picture),
      partner: info && pairing.partnerOf(info)?.index,
      rewritten:
        typeof changed === 'string'
          ? { clip: clipOf(changed, { ...room, lines: LIMITS.whole.lines }), tokens: after?.sizes[at] ?? 0 }
          : changed,
    };
  });
  return { parts, moreParts: all.length - shown.length, extra: item.extra };
}

function clipOf(text: string, { characters, lines }: { characters: number; lines: number }, pattern?: RegExp): Clip {
  const endFrom = (start: number): number => {
    const kept = text
      .slice(start, start + characters)
      .split('\n', lines)
      .join('\n');
    return start + kept.replace(/[\ud800-\udbff]$/, '').length;
  };
  const match = pattern?.exec(text);
  let start = 0;
  if (match && match.index + match[0].length > endFrom(0)) {
    start = Math.max(
      text.lastIndexOf('\n', text.lastIndexOf('\n', match.index) - 1) + 1,
      match.index - Math.floor(characters / 8),
    );
  }
  const end = endFrom(start);
  return { text: text.slice(start, end), before: start, after: /\S/.test(text.slice(end)) ? text.length - end : 0 };
}

function pictureOf({ width, height, mediaType = '', base64, url }: Image, fits: boolean): Picture {
  const label = width && height ? `Image, ${width}×${height}` : 'Image';
  if (base64 === undefined) return { label: `${label}, not loaded: ${oneLine(url ?? 'no address', 300)}` };
  if (!DRAWABLE.test(mediaType)) return { label: `${label}, not drawn: its type is ${oneLine(mediaType, 40) || 'not given'}` };
  return fits ? { label, address: `data:${mediaType};base64,${base64}` } : { label: `${label}, too large to draw` };
}

import { isDropped } from '../../../../core/plan/steps/execute';
import type { HistoryAnalysis } from '../../../../core/analysis/history-analysis';
import { InputError } from '../../../../core/base/common/errors';
import { oneLine, plural } from '../../../../core/base/text/format';
import { literalPattern } from '../../../../core/base/text/pattern';
import { refOfPart } from '../../../../core/model/transcript/body';
import {
  hasFailed,
  type Image,
  type Injection,
  type Message,
  type Part,
  type PartInfo,
  type PartKind,
} from '../../../../core/model/transcript/message';
import { type Clip, clipOf } from './clip';
import { type CutLinks, findCutLinks } from './cuts';
import { itemAt, type EvaluatedPlan } from '../evaluated-plan';
import { countMatches } from './matcher';
import { partnerPosition } from './partners';
import { readableJson } from '../../../../core/base/json/readable';
import { type SubagentLink, subagentOf } from '../subagents';
import { secondsOfCall } from './times';
import { type ToolView, toolViewOf } from './tool-view';
import { countCalls } from '../../../../core/model/tokens/offered';

export interface BodyQuery {
  index: number;
  /** As it stands in the file, with no arguments laid out. */
  raw: boolean;
  /** As much as a page can hold, instead of the start. */
  whole: boolean;
  /** A part of the text that must be in sight. */
  query: string;
  /** Which of the message's matches is the search's current one, from 0. */
  match?: number;
  /** A part that must be among those shown. */
  part?: number;
}

export interface Picture {
  label: string;
  /** A data address. An image that is only linked has none, as nothing is ever fetched. */
  address?: string;
}

export interface BodyPart extends Omit<ToolView, 'text'>, CutLinks {
  /** Among its message's parts. */
  position: number;
  kind: PartKind;
  name?: string;
  id?: string;
  tokens: number;
  notes: string[];
  injected?: Injection;
  /** Only its heading shows until it is opened. */
  folded: boolean;
  clip: Clip;
  pictures: Picture[];
  /** Of the record that holds it. Parallel calls and their results each have their own. */
  line?: number;
  /** Said of a call too, whose edit then did not happen. */
  failed?: boolean;
  /** That the call names, as it is written there. */
  file?: string;
  /** From the call to its result. */
  seconds?: number;
  /** The other half of a call and its result. */
  partner?: { index: number; part: number };
  subagent?: SubagentLink;
  /** Writes the file of a subagent that has none yet. */
  subagentCommand?: string;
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

export function bodyOf(
  { analysis, run }: EvaluatedPlan,
  { index, raw, whole, query, match, part: wanted }: BodyQuery,
): MessageBody {
  const item = itemAt(analysis, index);
  if (!item) throw new InputError(`there is no message ${index}`);
  const after = isDropped(run, index) ? undefined : run.items[index];
  const all = analysis.sized.rewriter.partsOf(item);
  const limits = whole ? LIMITS.whole : LIMITS.folded;
  const pattern = query === '' ? undefined : literalPattern(query);
  const sought = findMatch(all, query, match ?? 0);
  const folds = findFolded(item.message);
  // What is folded takes one line, and must not push out what the user typed.
  let open = 0;
  const shown = [...all.entries()].filter(
    ([at]) => (folds[at] ? at < LIMITS.whole.parts : open++ < limits.parts) || at === sought?.position || at === wanted,
  );
  const room = { ...limits, characters: Math.min(limits.characters, Math.ceil(PAGE_CHARACTERS / shown.length)) };
  let imageBytes = 0;
  const picture = (image: Image): Picture => pictureOf(image, (imageBytes += image.base64?.length ?? 0) <= PAGE_IMAGE_BYTES);

  const parts = shown.map(([position, part]): BodyPart => {
    const info = item.message.parts[position];
    const changed = after?.texts?.[position];
    // A plan's before and after must be comparable, and a match must be where the search found it.
    const plain = raw || changed !== undefined || pattern?.test(part.text) === true;
    const isTool = info && (part.kind === 'call' || part.kind === 'result');
    const { text, ...view } = isTool && !plain ? toolViewOf(analysis, info, part, room) : plainView(part, raw, pattern);
    return {
      position,
      kind: part.kind,
      id: part.id && oneLine(part.id, 100),
      tokens: item.sizes[position] ?? 0,
      notes: [...(info?.kind === 'definition' ? [describeCalls(analysis, item.message, position)] : []), ...notesOf(part, info)],
      injected: info?.injected,
      folded: folds[position] === true && !raw && changed === undefined && position !== wanted && !pattern?.test(part.text),
      line: refOfPart(item.message, position)?.line,
      ...(info && toolFacts(analysis, item.message, info)),
      ...(info && findCutLinks(analysis, part, info)),
      ...view,
      clip: clipOf(text, room, pattern, match !== undefined && position === sought?.position ? sought.match : undefined),
      pictures: (part.images ?? []).slice(0, 20).map(picture),
      rewritten:
        typeof changed === 'string'
          ? { clip: clipOf(changed, { ...room, lines: LIMITS.whole.lines }), tokens: after?.sizes[position] ?? 0 }
          : changed,
    };
  });
  return { parts, moreParts: all.length - shown.length, extra: item.extra };
}

/** The part that holds a message's match of this number, and the number of the match within it. */
function findMatch(parts: readonly Part[], query: string, match: number): { position: number; match: number } | undefined {
  if (query === '') return undefined;
  const pattern = literalPattern(query, 'g');
  for (const [position, part] of parts.entries()) {
    const count = countMatches(part, pattern);
    if (match < count) return { position, match };
    match -= count;
  }
  return undefined;
}

/** What the client added beside something else, and each of several tools. */
function findFolded({ parts, origin }: Message): boolean[] {
  const isOwn = ({ kind, injected }: PartInfo): boolean =>
    injected === undefined || injected === 'summary' || (origin === 'client' && kind === 'text');
  return parts.map((part) => parts.length > 1 && (part.kind === 'definition' || !isOwn(part)));
}

function describeCalls({ thread, measured }: HistoryAnalysis, message: Message, position: number): string {
  const calls = countCalls(thread, measured, message, position);
  return calls === 0 ? 'never called' : plural(calls, 'call');
}

function plainView({ kind, text }: Part, raw: boolean, pattern: RegExp | undefined): ToolView {
  if (kind !== 'call' && kind !== 'definition' && kind !== 'other') return { text };
  const laidOut = raw ? text : readableJson(text);
  const hasSameMatches = !pattern || text.split(pattern).length === laidOut.split(pattern).length;
  if (laidOut !== text && hasSameMatches) return { text: laidOut, syntax: 'arguments' };
  return { text, ...(text.startsWith('{') && { syntax: 'json' }) };
}

function notesOf({ kind, text, markers }: Part, info: PartInfo | undefined): string[] {
  const marker = markers?.at(-1)?.ttl;
  return [
    info?.server && 'run by the provider',
    info?.injected === 'missing' && 'estimated',
    info?.rough && (text === '' ? 'its text is not in the file' : 'its wording is not in the file'),
    info?.inSystem && 'sent in a system message',
    info?.cleared && 'cleared by the client',
    info?.ignored && 'before a compaction block, so the API ignores it',
    info?.unknown !== undefined && 'of an unknown kind, so validity is not checked',
    kind === 'thinking' && text === '' && 'its text is not in the file',
    marker !== undefined && `cache marker ${oneLine(marker, 10)}`.trim(),
  ].filter((note) => typeof note === 'string');
}

function toolFacts(analysis: HistoryAnalysis, message: Message, info: PartInfo): Partial<BodyPart> {
  const { pairing } = analysis.sized;
  const partner = pairing.partnerOf(info);
  const name = pairing.toolOf(info) ?? info.name;
  const file = info.file ?? partner?.part.file;
  const subagent = info.id === undefined ? undefined : subagentOf(analysis.transcript, info.id);
  return {
    name: name && oneLine(name, 100),
    failed: hasFailed(info) || (partner && hasFailed(partner.part)) || undefined,
    file,
    seconds: secondsOfCall(analysis, message, info),
    partner: partner && { index: partner.index, part: partnerPosition(analysis, partner) },
    subagent,
    subagentCommand: subagent || info.id === undefined ? undefined : analysis.transcript.subagentCommands?.get(info.id),
  };
}

function pictureOf({ width, height, mediaType = '', base64, url }: Image, fits: boolean): Picture {
  const label = width && height ? `Image, ${width}×${height}` : 'Image';
  if (base64 === undefined) return { label: `${label}, not loaded: ${oneLine(url ?? 'no address', 300)}` };
  if (!DRAWABLE.test(mediaType)) return { label: `${label}, not drawn: its type is ${oneLine(mediaType, 40) || 'not given'}` };
  return fits ? { label, address: `data:${mediaType};base64,${base64}` } : { label: `${label}, too large to draw` };
}

// Puts the lines of one reply, or of its results, together.
import type { ByteSource } from '../../source/bytes';
import { parseScanned } from '../../json/locate';
import { textOf, valueAt } from '../../json/value';
import type { Message, PartInfo, Source } from '../../transcript/message';

/** Real replies have a few dozen blocks at most. Looking further back would only make absurd ones quadratic. */
const RECENT_PARTS = 200;
/** How many earlier lines of the same sizes are fetched to compare with. */
const COMPARED_LINES = 2;

/** After a resume, a line can be written again under a new uuid. */
export function isRepeat(bytes: ByteSource, message: Message, line: Message): boolean {
  const known = message.parts.length > RECENT_PARTS ? message.parts.slice(-RECENT_PARTS) : message.parts;
  if (line.parts.length > RECENT_PARTS || !line.parts.every((part) => known.some((other) => looksAlike(part, other))))
    return false;
  if (line.parts.length === 0 || line.parts.some(({ id }) => id !== undefined)) return true;
  // Blocks without an id may have the same size by chance, so their lines have to settle it.
  const [own] = line.sources;
  if (!own) return false;
  const distance = ({ length }: Source): number => Math.abs(length - own.length);
  const nearest = message.sources.slice(-RECENT_PARTS).sort((a, b) => distance(a) - distance(b));
  const content = contentAt(bytes, own);
  return nearest.slice(0, COMPARED_LINES).some((source) => contentAt(bytes, source) === content);
}

function looksAlike(a: PartInfo, b: PartInfo): boolean {
  return a.kind === b.kind && a.id === b.id && (a.id !== undefined || (a.chars === b.chars && a.opaque === b.opaque));
}

function contentAt(bytes: ByteSource, { offset, length, shape }: Source): string {
  return textOf(valueAt(parseScanned(bytes.read(offset, length)), [...shape.path, 'content']));
}

export function join(message: Message, line: Message): void {
  if (message.parts.length < RECENT_PARTS) {
    // Exact-size arrays: a pushed one reserves room for 16 more, which adds up over a long session.
    message.parts = message.parts.concat(line.parts);
    message.sources = message.sources.concat(line.sources);
  } else {
    for (const part of line.parts) message.parts.push(part);
    for (const source of line.sources) message.sources.push(source);
  }
}

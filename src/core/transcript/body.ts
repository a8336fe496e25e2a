import type { ByteSource, Span } from '../source/bytes';
import { InputError } from '../common/errors';
import { type Located, parseScanned } from '../json/locate';
import { skim } from '../json/skim';
import { valueAt } from '../json/value';
import { countCodePoints } from '../text/code-points';
import type { Message, Part, Source } from './message';

/** What Claude Code leaves in place of a result that it has cleared. */
export const CLEARED_TEXT = '[Old tool result content cleared]';

export function readSpan(bytes: ByteSource, { offset, length, line }: Span): Located {
  return { offset, length, line, bytes: bytes.read(offset, length) };
}

export function decodeSource(bytes: ByteSource, source: Source): Part[] {
  const { shape } = source;
  const json = bytes.read(source.offset, source.length);
  return shape.decode(valueAt(skim(json, shape.omissions ?? []) ?? parseScanned(json), shape.path)).parts;
}

/** A message's content as the model saw it. It is checked against the index, so stale offsets never show another text. */
export function loadParts(bytes: ByteSource, message: Message): Part[] {
  const parts = message.sources.flatMap((source) => decodeSource(bytes, source));
  const intact =
    parts.length === message.parts.length &&
    message.parts.every((info, index) => {
      const part = parts[index];
      return part?.kind === info.kind && part.id === info.id && countCodePoints(part.text) === info.chars;
    });
  if (!intact) throw new InputError('the file has changed since it was read', { line: message.sources[0]?.line });
  return parts.map((part, index) => (message.parts[index]?.cleared ? { ...part, text: CLEARED_TEXT, images: undefined } : part));
}

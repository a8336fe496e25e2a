import { jsonOf } from '../store/store';
import { InputError } from '../common/errors';
import { parseScanned } from '../json/locate';
import { skim } from '../json/skim';
import { valueAt } from '../json/value';
import { countCodePoints } from '../text/code-points';
import type { Message, MessageRef, Part } from './message';

/** What Claude Code leaves in place of a result that it has cleared. */
export const CLEARED_TEXT = '[Old tool result content cleared]';

export function decodeRef(ref: MessageRef, json = jsonOf(ref)): Part[] {
  const { decoder } = ref;
  return decoder.decode(valueAt(skim(json, decoder.omissions ?? []) ?? parseScanned(json), decoder.path)).parts;
}

/** A message's content as the model saw it. It is checked against the index, so a stale reference never shows another text. */
export function loadParts(message: Message): Part[] {
  const parts = message.refs.flatMap((ref) => decodeRef(ref));
  const intact =
    parts.length === message.parts.length &&
    message.parts.every((info, index) => {
      const part = parts[index];
      return part?.kind === info.kind && part.id === info.id && countCodePoints(part.text) === info.chars;
    });
  if (!intact) throw new InputError('the file has changed since it was read', { line: message.refs[0]?.line });
  return parts.map((part, index) => (message.parts[index]?.cleared ? { ...part, text: CLEARED_TEXT, images: undefined } : part));
}

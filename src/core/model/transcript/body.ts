import { jsonOf } from '../../base/store/store';
import { InputError } from '../../base/common/errors';
import { parseScanned } from '../../base/json/locate';
import { valueAt } from '../../base/json/value';
import { countCodePoints } from '../../base/text/code-points';
import type { Message, MessageRef, Part, PartInfo } from './message';

/** What Claude Code leaves in place of a result that it has cleared. */
export const CLEARED_TEXT = '[Old tool result content cleared]';

export function decodeRef(ref: MessageRef, json = jsonOf(ref)): Part[] {
  const { decoder } = ref;
  return decoder.decode(valueAt(parseScanned(json), decoder.path)).parts;
}

/** A message's content as the model saw it. It is checked against the index, so a stale reference never shows another text. */
export function loadParts(message: Message): Part[] {
  return checkedParts(message, false);
}

/** The same for a pass in the order of the file, which then reads it in large pieces. */
export function loadPartsInOrder(message: Message): Part[] {
  return checkedParts(message, true);
}

function checkedParts(message: Message, readAhead: boolean): Part[] {
  const parts: Part[] = [];
  for (const ref of message.refs) for (const part of decodeRef(ref, ref.store.json(ref, readAhead))) parts.push(part);
  const intact = parts.length === message.parts.length && message.parts.every((info, index) => isIntact(parts[index], info));
  if (!intact) throw new InputError('the file has changed since it was read', { line: message.refs[0]?.line }, 'file-changed');
  return parts.map((part, index) => (message.parts[index]?.cleared ? { ...part, text: CLEARED_TEXT, images: undefined } : part));
}

/** The record that holds one of a message's parts. Parallel calls and their results each have their own. */
export function refOfPart(message: Message, position: number): MessageRef | undefined {
  const { refs, parts } = message;
  if (refs.length === 1 || refs.length === parts.length) return refs[refs.length === 1 ? 0 : position];
  let passed = 0;
  return refs.find((ref) => (passed += decodeRef(ref).length) > position);
}

/** Where each part has a record of its own, the others are not read. */
export function loadPart(message: Message, position: number): Part {
  const [info, ref] = [message.parts[position], message.refs[position]];
  const [own, another] = ref && message.refs.length === message.parts.length ? decodeRef(ref) : [];
  const part = info && !info.cleared && !another && isIntact(own, info) ? own : loadParts(message)[position];
  if (!part) throw new InputError(`the message has no block ${position}`, { line: message.refs[0]?.line });
  return part;
}

export function loadText(message: Message, position: number): string {
  return loadPart(message, position).text;
}

function isIntact(part: Part | undefined, info: PartInfo): boolean {
  return part?.kind === info.kind && part.id === info.id && countCodePoints(part.text) === info.chars;
}

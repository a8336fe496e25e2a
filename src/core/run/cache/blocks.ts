// What a provider's cache depends on in a logged request.
import { profileFor } from '../../model/providers/profile';
import type { Section } from '../../model/providers/provider';
import { loadParts } from '../../model/transcript/body';
import { buildHistory } from '../../model/transcript/history';
import type { Message, PartInfo } from '../../model/transcript/message';
import type { Prompt } from '../../model/transcript/transcript';
import { endsInput } from './positions';

export interface PlacedPart {
  message: Message;
  /** The part's place in the message. */
  at: number;
  part: PartInfo;
}

export interface Block extends PlacedPart {
  section: Section;
  /** The message's place in the preamble or in the history. */
  index: number;
  /** The lifetime that its marker asks for, if it has one. */
  ttl: string | undefined;
  /** A request could end with it. */
  endsInput: boolean;
}

/** A block that a provider ignores is one line, so no longer one need be read. */
const LONGEST_IGNORED = 400;
const openings = new WeakMap<Message, string>();

/** In the order in which they are cached, without those that the provider ignores. */
export function blocksOf(prompt: Prompt): Block[] {
  const { preamble, messages } = buildHistory(prompt);
  const { ignoredBlock } = profileFor(prompt).cache;
  const all = [...preamble, ...messages];
  const blocks: Block[] = [];
  all.forEach((message, place) => {
    const inPreamble = place < preamble.length;
    const index = inPreamble ? place : place - preamble.length;
    const marks = prompt.markers?.explicit.filter((marker) => marker.message === place);
    message.parts.forEach((part, at) => {
      if (part.ignored) return;
      const section = !inPreamble ? 'messages' : part.kind === 'definition' ? 'tools' : 'system';
      if (section === 'system' && at === 0 && ignoredBlock && openingOf(message).startsWith(ignoredBlock)) return;
      const ends = at === message.parts.length - 1 && endsInput(message, all[place + 1]);
      blocks.push({ section, message, index, at, part, ttl: marks?.find((marker) => marker.part === at)?.ttl, endsInput: ends });
    });
  });
  return blocks;
}

/** The text of the block that `blocksOf` leaves out, if the prompt has one. */
export function ignoredBlockOf(prompt: Prompt): string | undefined {
  const { ignoredBlock } = profileFor(prompt).cache;
  return buildHistory(prompt)
    .preamble.map(openingOf)
    .find((text) => ignoredBlock && text.startsWith(ignoredBlock));
}

export function textOfBlock({ message, at }: PlacedPart): string {
  return loadParts(message)[at]?.text ?? '';
}

export function firstMismatch(before: readonly PlacedPart[], after: readonly PlacedPart[]): number {
  const index = before.findIndex((block, at) => block.part.hash !== after[at]?.part.hash);
  return index >= 0 || before.length === after.length ? index : before.length;
}

function openingOf(message: Message): string {
  if ((message.parts[0]?.chars ?? 0) > LONGEST_IGNORED) return '';
  let opening = openings.get(message);
  if (opening === undefined) openings.set(message, (opening = loadParts(message)[0]?.text ?? ''));
  return opening;
}

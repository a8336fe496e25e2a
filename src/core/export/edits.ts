import type { JsonEdit } from '../json/edit';
import type { Path } from '../json/value';
import { CLEARED_TEXT } from '../transcript/body';
import type { Item } from '../tokens/item';
import type { Part } from '../transcript/message';
import type { Dialect } from '../transcript/transcript';

export const MARKER_KEYS = ['cache_control', 'prompt_cache_breakpoint'] as const;

/** A cache marker to add to one part. */
export interface Marking {
  part: number;
  key: (typeof MARKER_KEYS)[number];
  json: string;
}

/** A marking, with the history index of its message. */
export interface MessageMarking extends Marking {
  index: number;
}

/** The edits that turn a message's JSON into the item. `parts` were decoded from that JSON, and are the item's from `first` on. */
export function editsFor(
  item: Item,
  parts: readonly Part[],
  first: number,
  base: Path,
  dialect: Dialect,
  marking?: Marking,
): JsonEdit[] {
  return parts.flatMap((part, offset): JsonEdit[] => {
    const at = first + offset;
    const text = item.texts?.[at] === undefined && item.message.parts[at]?.cleared ? CLEARED_TEXT : item.texts?.[at];
    const block = [...base, ...part.block];
    if (text === null) return [{ path: block, op: 'remove' }];
    const edits: JsonEdit[] =
      text === undefined || !part.slot ? [] : [{ path: [...base, ...part.slot], op: 'replace', json: JSON.stringify(text) }];
    if (marking?.part !== at) return edits;
    // Only a block can carry a marker, so a bare string becomes one. A marked message is never a rewritten one.
    const bare = part.slot?.length === part.block.length || (part.kind === 'result' && part.block.length === 0);
    if (!bare || !part.slot) return [{ path: block, op: 'set', key: marking.key, json: marking.json }];
    const wrapped = markedText(part.text, dialect, marking);
    const inList = typeof part.slot.at(-1) === 'number';
    return [{ path: [...base, ...part.slot], op: 'replace', json: inList ? wrapped : `[${wrapped}]` }];
  });
}

export function markedText(text: string, dialect: Dialect, { key, json }: Omit<Marking, 'part'>): string {
  return `{"type":"${dialect === 'responses' ? 'input_text' : 'text'}","text":${JSON.stringify(text)},"${key}":${json}}`;
}

/** Nothing is left of a message that held only thinking. */
export function isEmptied({ texts, sizes }: Item): boolean {
  return sizes.length > 0 && sizes.every((_size, part) => texts?.[part] === null);
}

export function summaryJson(text: string, dialect: Dialect): string {
  return JSON.stringify(
    dialect === 'agent-framework' ? { role: 'user', contents: [{ type: 'text', text }] } : { role: 'user', content: text },
  );
}

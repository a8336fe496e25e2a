import { canExcerpt, withChanges } from '../compaction/rewrite';
import type { Item } from '../tokens/item';
import { CLEARED_TEXT } from '../transcript/body';

/** The parameters of Anthropic's `clear_tool_uses` edit. */
export interface Clearing {
  trigger: number;
  keep: number;
  clearAtLeast: number;
  excludeTools: string[];
  clearToolInputs: boolean;
}

export const DEFAULT_CLEARING: Clearing = {
  trigger: 100_000,
  keep: 3,
  clearAtLeast: 0,
  excludeTools: [],
  clearToolInputs: false,
};
const PLACEHOLDER_TOKENS = 8;

type Place = [index: number, part: number];

/** Replaces all but the newest `keep` results by a placeholder. Returns the messages that change, by index. */
export function clearResults(
  items: readonly Item[],
  { keep, clearAtLeast, excludeTools, clearToolInputs }: Clearing,
): Map<number, Item> {
  const changed = new Map<number, Item>();
  let freed = 0;
  const replace = ([index, part]: Place, text: string, tokens: number): void => {
    const item = changed.get(index) ?? items[index];
    if (!item) return;
    changed.set(index, withChanges(item, [[part, text, tokens]]));
    freed += (item.sizes[part] ?? 0) - tokens;
  };
  for (const { call, result } of openUses(items)
    .filter(({ name }) => !excludeTools.includes(name ?? ''))
    .slice(keep)) {
    replace(result, CLEARED_TEXT, PLACEHOLDER_TOKENS);
    if (clearToolInputs) replace(call, '{}', 1);
  }
  return clearAtLeast > 0 && freed < clearAtLeast ? new Map<number, Item>() : changed;
}

/** Tool uses that have not been cleared, newest first. Clearing goes oldest first, so the search ends at one that has. */
function openUses(items: readonly Item[]): { call: Place; name: string | undefined; result: Place }[] {
  const uses: ReturnType<typeof openUses> = [];
  const waiting = new Map<string | undefined, Place>();
  let ended = false;
  for (let index = items.length - 1; index >= 0 && !(ended && waiting.size === 0); index--) {
    const item = items[index];
    for (let at = (item?.sizes.length ?? 0) - 1; at >= 0; at--) {
      const part = item?.message.parts[at];
      const result = part?.kind === 'call' ? waiting.get(part.id) : undefined;
      if (part && result && waiting.delete(part.id)) uses.push({ call: [index, at], name: part.name, result });
      else if (item?.texts?.[at] === CLEARED_TEXT) ended = true;
      else if (part && canExcerpt(part)) waiting.set(part.id, [index, at]);
    }
  }
  return uses;
}

export function contextManagementSetting({ trigger, keep, clearAtLeast, excludeTools, clearToolInputs }: Clearing): object {
  const edit = {
    type: 'clear_tool_uses_20250919',
    trigger: { type: 'input_tokens', value: trigger },
    keep: { type: 'tool_uses', value: keep },
    ...(clearAtLeast > 0 && { clear_at_least: { type: 'input_tokens', value: clearAtLeast } }),
    ...(excludeTools.length > 0 && { exclude_tools: excludeTools }),
    ...(clearToolInputs && { clear_tool_inputs: true }),
  };
  return { context_management: { edits: [edit] } };
}

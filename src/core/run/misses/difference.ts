// The first place where two logged requests differ, in the order in which the provider caches them.
import { type Block, blocksOf, firstMismatch, textOfBlock } from '../cache/blocks';
import { findFirstStandIn } from '../compactions/detect';
import { changedSettings, recordsPreamble, type SettingChange } from '../cache/settings';
import { readsAsSummary, type StandIn, standInOf } from '../../model/transcript/stand-in';
import { sumBy } from '../../base/common/numbers';
import { sortedJson, tryParse } from '../../base/json/value';
import type { Section } from '../../model/providers/provider';
import { oneLine } from '../../base/text/format';
import { showSpacing } from '../../base/text/spacing';
import { ID, INVISIBLE, TIMESTAMP } from '../../base/text/volatile';
import { CLEARED_TEXT } from '../../model/transcript/body';
import { isLogged, onlyAppends } from '../../model/transcript/history';
import { type Message, speakerOf } from '../../model/transcript/message';
import type { Prompt } from '../../model/transcript/transcript';

/** What usually changes without anyone meaning it to. */
export type Suspect = 'timestamp' | 'id' | 'key-order' | 'spacing';

/** The text around the first differing character. */
export interface DifferenceQuote {
  before: string;
  after: string;
}

/** Tools and system blocks are counted from 0 among their kind, and a message by its history index. */
export interface PromptPlace {
  section: Section;
  index: number;
  tool?: string;
}

export type Difference =
  | { kind: 'settings'; section: 'settings'; changes: SettingChange[] }
  | (PromptPlace &
      (
        | { kind: 'tool-set'; added: string[]; removed: string[] }
        | { kind: 'tool-order' | 'added' | 'removed' | 'call-id' | 'attributes' | 'compaction-undone' }
        | { kind: 'compacted'; by: StandIn | 'clearing' }
        | { kind: 'text'; character: number; suspect: Suspect | undefined; quote: DifferenceQuote }
      ));

/** Less may be a filler between two messages of one role. */
const LEAST_RETURNED_CHARS = 200;
const QUOTED_BEFORE = 30;
const QUOTED = 80;

/** Every section that differs, earliest first, as far as the file records both. Appended messages are no difference. */
export function differences(previous: Prompt, request: Prompt): Difference[] {
  const hasMessages =
    !onlyAppends(previous, request) && [previous, request].every((prompt) => isLogged(prompt) && !prompt.setup.continues);
  const hasPreamble = [previous, request].every((prompt) => isLogged(prompt) || recordsPreamble(prompt));
  const [before = [], after = []] = [previous, request].map((prompt) =>
    blocksOf(hasMessages ? prompt : { ...prompt, tip: undefined }),
  );
  const of = (section: Section): [Block[], Block[]] => [
    before.filter((block) => block.section === section),
    after.filter((block) => block.section === section),
  ];
  const changes = changedSettings(previous, request);
  const found: (Difference | false | undefined)[] = [
    hasPreamble && sectionDifference('tools', ...of('tools')),
    hasPreamble && sectionDifference('system', ...of('system')),
    changes.length > 0 && { kind: 'settings', section: 'settings', changes },
    hasMessages &&
      (undoing(...of('messages')) ?? compaction(...of('messages')) ?? sectionDifference('messages', ...of('messages'))),
  ];
  return found.flatMap((difference) => difference || []);
}

/** Whether the two differ only in what the user asks at the end, as requests with the same examples do. */
export function isOtherQuestion({ tip: a }: Prompt, { tip: b }: Prompt): boolean {
  const isQuestion = (message: Message | undefined): boolean => message !== undefined && speakerOf(message) === 'user';
  return a !== b && a?.parent === b?.parent && isQuestion(a?.message) && isQuestion(b?.message);
}

function compaction(before: Block[], after: Block[]): Difference | undefined {
  const found = findFirstStandIn(before, after);
  return found && { kind: 'compacted', section: 'messages', index: Math.min(found.old.index, found.standIn.index), by: found.by };
}

/** The history goes on from its newest reply, but a stand-in in front of that has given way to more text. */
function undoing(before: Block[], after: Block[]): Difference | undefined {
  const [first, reply] = [firstMismatch(before, after), before.findLast(({ message }) => message.role === 'assistant')];
  const end = after.findLastIndex(({ part }) => part.hash === reply?.part.hash);
  if (first < 0 || end < first) return undefined;
  const [old, now] = [before, after].map((blocks) => new Set(blocks.map(({ part }) => part.hash)));
  const sizes = new Map(before.map(({ part }) => [part.id && part.kind + part.id, part.chars]));
  const hasGrown = ({ part: { id, kind, chars } }: Block): boolean => !id || chars > (sizes.get(kind + id) ?? -1);
  const added = after.slice(first, end).filter((block) => !old?.has(block.part.hash) && hasGrown(block) && !standInKind(block));
  if (added.length === 0) return undefined;
  const gone = new Set(before.flatMap((block) => (now?.has(block.part.hash) ? [] : (standInKind(block) ?? []))));
  // A client may write new notes under the user's role at any time.
  const back = added.filter(({ message, part }) => part.kind !== 'text' || message.role === 'assistant' || gone.has('snip'));
  if (gone.size === 0 || sumBy(back, ({ part }) => part.chars) < LEAST_RETURNED_CHARS) return undefined;
  return { kind: 'compaction-undone', section: 'messages', index: added[0]?.index ?? 0 };
}

function standInKind(block: Block): StandIn | 'clearing' | undefined {
  const text = textOfBlock(block);
  if (text === CLEARED_TEXT) return 'clearing';
  return block.part.kind === 'text' && block.message.role !== 'assistant' && readsAsSummary(text) ? 'summary' : standInOf(text);
}

type TextOf = (block: Block) => string;

/** Blocks are equal if their parts' hashes are. */
export function sectionDifference(
  section: Section,
  before: Block[],
  after: Block[],
  textOf: TextOf = textOfBlock,
): Difference | undefined {
  return section === 'tools' ? toolsDifference(before, after, textOf) : blocksDifference(section, before, after, textOf);
}

function toolsDifference(before: Block[], after: Block[], textOf: TextOf): Difference | undefined {
  const index = firstMismatch(before, after);
  if (index < 0) return undefined;
  const nameOf = ({ part }: Block): string => oneLine(part.name ?? '?', 60);
  const [old, now] = [new Set(before.map(nameOf)), new Set(after.map(nameOf))];
  const [added, removed] = [[...now].filter((name) => !old.has(name)), [...old].filter((name) => !now.has(name))];
  const [a, b] = [before[index], after[index]];
  const place = { section: 'tools', index } as const;
  if (added.length + removed.length > 0 || !a || !b) return { ...place, kind: 'tool-set', added, removed };
  return a.part.name === b.part.name ? compare({ ...place, tool: nameOf(b) }, a, b, textOf) : { ...place, kind: 'tool-order' };
}

function blocksDifference(
  section: 'system' | 'messages',
  before: Block[],
  after: Block[],
  textOf: TextOf,
): Difference | undefined {
  const at = firstMismatch(before, after);
  const [a, b] = [before[at], after[at]];
  if (at < 0 || (section === 'messages' && !a)) return undefined;
  const place = { section, index: section === 'messages' ? Math.min(a?.index ?? Infinity, b?.index ?? Infinity) : at };
  return a && b ? compare(place, a, b, textOf) : { ...place, kind: a ? 'removed' : 'added' };
}

function compare(place: PromptPlace, a: Block, b: Block, textOf: TextOf): Difference {
  const [before, after] = [textOf(a), textOf(b)];
  if (before === after) return { ...place, kind: a.part.id === b.part.id ? 'attributes' : 'call-id' };
  let character = 0;
  while (before[character] === after[character]) character++;
  const suspect = suspectOf(before, after, character);
  return { ...place, kind: 'text', character, suspect, quote: quoteOf(before, after, character) };
}

/** Where the first difference cannot be seen, white space is shown by signs. */
function quoteOf(before: string, after: string, at: number): DifferenceQuote {
  const start = Math.max(0, at - QUOTED_BEFORE);
  const isHidden = [before, after].some((text) => /[\s\p{Cf}\p{Cc}]/u.test(text.charAt(at)));
  const around = (text: string): string => {
    const rest = text.slice(start, start + QUOTED * 10);
    return (start > 0 ? '…' : '') + oneLine(isHidden ? showSpacing(rest) : rest, QUOTED);
  };
  return { before: around(before), after: around(after) };
}

function suspectOf(before: string, after: string, at: number): Suspect | undefined {
  const [a, b] = [tryParse(before), tryParse(after)];
  if (a !== undefined && b !== undefined && sortedJson(a) === sortedJson(b))
    return JSON.stringify(a) === JSON.stringify(b) ? 'spacing' : 'key-order';
  if (before.replace(INVISIBLE, '') === after.replace(INVISIBLE, '')) return 'spacing';
  const start = Math.max(0, at - 60);
  const covers = (pattern: RegExp): boolean =>
    [before, after].every((text) =>
      [...text.slice(start, at + 60).matchAll(pattern)].some(
        ({ index, 0: match }) => index <= at - start && at - start <= index + match.length,
      ),
    );
  if (covers(TIMESTAMP)) return 'timestamp';
  return covers(ID) ? 'id' : undefined;
}

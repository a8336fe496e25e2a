// The first place where two logged requests differ, in the order in which the provider caches them.
import { sortedJson, tryParse } from '../json/value';
import { listSome, oneLine } from '../text/format';
import { loadParts } from '../transcript/body';
import { historyOf } from '../transcript/history';
import type { Message, PartInfo } from '../transcript/message';
import type { Request } from '../transcript/transcript';

export interface Difference {
  section: 'tools' | 'system' | 'settings' | 'messages';
  /** Names the place and what happened there. It quotes no message text. */
  summary: string;
  /** The history index, in `messages`. */
  index?: number;
  /** The text around the first differing character. */
  quote?: { before: string; after: string };
}

interface Block {
  message: Message;
  part: PartInfo;
  index: number;
  at: number;
}

const TIMESTAMP = /\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?|\b\d\d?:\d\d(?::\d\d)?|\b1\d{9}(?:\d{3})?\b/g;
const ID = /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b[a-z]{2,8}[_-](?=[a-z]*\d)[a-z\d]{6,}\b|\b(?=[a-f]*\d)[\da-f]{7,}\b/gi;

/** Every section that differs, earliest first. Appended messages are no difference. */
export function differences(previous: Request, request: Request): Difference[] {
  const [before, after] = [sectionsOf(previous), sectionsOf(request)];
  const changed = [...new Set([previous, request].flatMap(({ setup }) => Object.keys(setup.settings ?? {})))].filter(
    (name) => previous.setup.settings?.[name] !== request.setup.settings?.[name],
  );
  const found: (Difference | undefined)[] = [
    toolsDifference(before.tools, after.tools),
    blocksDifference('system', before.system, after.system),
    changed.length > 0 ? { section: 'settings', summary: `the setting ${changed.join(', ')} changed` } : undefined,
    blocksDifference('messages', before.messages, after.messages),
  ];
  return found.filter((difference) => difference !== undefined);
}

function sectionsOf(request: Request): Record<'tools' | 'system' | 'messages', Block[]> {
  const { preamble, messages } = historyOf(request);
  const blocks = (list: Message[]): Block[] =>
    list.flatMap((message, index) => message.parts.map((part, at) => ({ message, part, index, at })));
  const isTool = ({ part }: Block): boolean => part.kind === 'definition';
  return {
    tools: blocks(preamble).filter(isTool),
    system: blocks(preamble).filter((block) => !isTool(block)),
    messages: blocks(messages),
  };
}

function firstMismatch(before: Block[], after: Block[]): number {
  const index = before.findIndex((block, at) => block.part.hash !== after[at]?.part.hash);
  return index >= 0 || before.length === after.length ? index : before.length;
}

function toolsDifference(before: Block[], after: Block[]): Difference | undefined {
  const at = firstMismatch(before, after);
  if (at < 0) return undefined;
  const namesOf = (blocks: Block[]): Set<string> => new Set(blocks.map(({ part }) => oneLine(part.name ?? '?', 60)));
  const [old, now] = [namesOf(before), namesOf(after)];
  const listed = (names: Set<string>, others: Set<string>, verb: string): string[] => {
    const missing = [...names].filter((name) => !others.has(name));
    return missing.length > 0 ? [`${listSome(missing, 5)} ${verb}`] : [];
  };
  const membership = [...listed(now, old, 'added'), ...listed(old, now, 'removed')];
  const [a, b] = [before[at], after[at]];
  if (membership.length > 0 || !a || !b)
    return { section: 'tools', summary: `the tools differ from tool ${at} on: ${membership.join('; ') || 'one is repeated'}` };
  if (a.part.name !== b.part.name) return { section: 'tools', summary: `the same tools are in another order from tool ${at} on` };
  return { section: 'tools', ...compare(`tool ${at} (${oneLine(b.part.name ?? '?', 60)})`, a, b) };
}

function blocksDifference(section: 'system' | 'messages', before: Block[], after: Block[]): Difference | undefined {
  const at = firstMismatch(before, after);
  const [a, b] = [before[at], after[at]];
  if (at < 0 || (section === 'messages' && !a)) return undefined;
  const index = section === 'messages' ? Math.min(a?.index ?? Infinity, b?.index ?? Infinity) : undefined;
  const place = index === undefined ? `system block ${at}` : `message #${index}`;
  return a && b
    ? { section, index, ...compare(place, a, b) }
    : { section, index, summary: `${place} was ${a ? 'removed' : 'added'}` };
}

function compare(place: string, a: Block, b: Block): Pick<Difference, 'summary' | 'quote'> {
  const [before = '', after = ''] = [a, b].map(({ message, at }) => loadParts(message)[at]?.text);
  if (before === after)
    return { summary: `${place} differs in ${a.part.id === b.part.id ? 'its role, kind or attachments' : 'a call id'}` };
  let at = 0;
  while (before[at] === after[at]) at++;
  const around = (text: string): string => (at > 30 ? '…' : '') + oneLine(text.slice(Math.max(0, at - 30)), 80);
  const hint = usualSuspect(before, after, at);
  return {
    summary: `${place} differs at character ${at}${hint ? `: ${hint}` : ''}`,
    quote: { before: around(before), after: around(after) },
  };
}

function usualSuspect(before: string, after: string, at: number): string | undefined {
  const [a, b] = [tryParse(before), tryParse(after)];
  if (a !== undefined && b !== undefined && sortedJson(a) === sortedJson(b))
    return JSON.stringify(a) === JSON.stringify(b) ? 'only its spacing changed' : 'the same keys are in another order';
  const start = Math.max(0, at - 60);
  const covers = (pattern: RegExp): boolean =>
    [before, after].every((text) =>
      [...text.slice(start, at + 60).matchAll(pattern)].some(
        ({ index, 0: match }) => index <= at - start && at - start <= index + match.length,
      ),
    );
  if (covers(TIMESTAMP)) return 'a timestamp changed';
  if (covers(ID)) return 'an id changed';
  return before.replace(/\s+/g, '') === after.replace(/\s+/g, '') ? 'only its spacing changed' : undefined;
}

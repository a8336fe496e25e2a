// Gemini CLI: one document, or a header and then messages and changes to them, one a line.
import type { JsonRecord } from '../../../base/json/records';
import { asList, asObject, asText, asTexts, isObject, type JsonObject, textOf } from '../../../base/json/value';
import { gemini } from '../../../model/shapes/gemini';
import { toText } from '../../../base/bytes/bytes';
import { hashText } from '../../../base/text/hash';
import type { Message } from '../../../model/transcript/message';
import type { Neighbours } from '../../reader/neighbours';
import type { RecordFormat } from '../../reader/format';
import type { IndexedFile, ReaderContext } from '../../reader/reader';
import { folderFrom } from '../../reader/storage';
import { ThreadBuilder } from '../translated/thread-builder';
import { titleFromName, titleFromPrompt } from '../translated/title';
import { itemsOf, type Placed, WholeFileReader } from '../translated/whole-file';
import { timeOf } from '../../reader/time';
import { UsageReader } from '../../reader/usage';
import { holdsResults, partsOf, replyParts, resultParts } from './contents';
import { type ClientText, inTags } from '../../reader/client-text';

const NOTICES = new Set<unknown>(['info', 'warning', 'error']);
const CLIENT_TEXT = /^\s*<(?:session|hook)_context>/;
const inClientTags = inTags({ session_context: 'environment', hook_context: 'hook' });

export const geminiCli: RecordFormat = {
  id: 'gemini-cli',
  label: 'Gemini CLI',
  lacks: ['system-prompt', 'tools'],
  recognises: (value) => 'sessionId' in value && 'projectHash' in value,
  create: (context) => new SessionReader(context),
  storage: {
    // Inside its sandbox on macOS, it may write only to the cache folder.
    folders: (machine) =>
      ['.gemini', '.cache/.gemini'].map((name) => `${folderFrom(machine, 'GEMINI_CLI_HOME', '~')}/${name}/tmp`),
    sessions: ['*/chats/session-*.{json,jsonl}'],
    subagents: ['*/chats/*/*.{json,jsonl}'],
  },
};

/** Of the subagent whose neighbours these are. A session's name ends in the start of its id. */
function findSessionFile(neighbours: Neighbours): string | undefined {
  const id = neighbours.path.at(-2)?.slice(0, 8);
  const name = neighbours.list('..').findLast((each) => each.endsWith(`-${id}.json`) || each.endsWith(`-${id}.jsonl`));
  return name && `../${name}`;
}

interface Entry extends Placed {
  id: string;
}

class SessionReader extends WholeFileReader {
  private readonly builder: ThreadBuilder;
  private readonly usage: UsageReader;
  /** The prompts and replies of the live history, and the place of each by its id. */
  private entries: Entry[] = [];
  private readonly places = new Map<unknown, number>();
  /** So many entries are in the thread. After a change to any of them, all are compared with it again. */
  private built = 0;
  private change?: 'rewind' | 'rewrite';
  private readonly messages = new Map<string, Message>();
  private readonly counted = new Set<string>();
  private metadata: JsonObject = {};
  private firstPrompt?: string;
  private unnamed = 0;

  constructor(private readonly context: ReaderContext) {
    super();
    this.builder = new ThreadBuilder(context, gemini);
    this.usage = new UsageReader(context.warnings);
  }

  protected read(record: JsonRecord): void {
    const { value, line } = record;
    if ('$rewindTo' in value) this.rewind(value.$rewindTo);
    else if (isObject(value.$patch)) this.patch(value.$patch, line);
    else if ('id' in value) this.put(record);
    else if (isObject(value.$set))
      this.update(
        value.$set,
        asList(value.$set.messages).map((item) => ({ value: asObject(item), line })),
      );
    else this.update(value, itemsOf(record, 'messages'));
  }

  protected finish(): IndexedFile {
    this.build(this.entries.length);
    const { neighbours } = this.context;
    const sessionId = asText(this.metadata.sessionId);
    // A subagent's file is in a folder that has the name of its parent's id.
    const isInFolder = neighbours.path.at(-3) === 'chats';
    const root =
      isInFolder || neighbours.path.at(-2) === 'chats'
        ? neighbours.read(`${isInFolder ? '../' : ''}../.project_root`, 4096)
        : undefined;
    const files = (): string[] => (sessionId && neighbours.list('.').includes(sessionId) ? neighbours.list(sessionId) : []);
    return {
      title: titleFromName(this.metadata.summary) ?? this.firstPrompt,
      sessionId,
      parentSessionId: isInFolder ? neighbours.path.at(-2) : undefined,
      parentFile: () => (isInFolder ? findSessionFile(neighbours) : undefined),
      folder: root && asText(toText(root).trim()),
      subagentFiles: () => files().map((name) => ({ path: `${sessionId}/${name}`, callId: undefined })),
      threads: [this.builder.thread],
      toolCalls: this.builder.toolCalls.count,
      preserved: [],
    };
  }

  private update({ messages, ...metadata }: JsonObject, items: Placed[]): void {
    this.metadata = {
      sessionId: metadata.sessionId ?? this.metadata.sessionId,
      summary: metadata.summary ?? this.metadata.summary,
    };
    if (!Array.isArray(messages)) return;
    if (!this.change) this.build(this.entries.length);
    this.setEntries([], 'rewrite');
    for (const item of items) this.put(item);
  }

  /** A known id replaces its message. */
  private put({ value, line }: Placed): void {
    if (NOTICES.has(value.type)) return;
    if (value.type !== 'user' && value.type !== 'gemini')
      return this.context.warnings.add('odd-message', 'skipped a message of an unknown type', line);
    const id = asText(value.id) ?? `unnamed ${this.unnamed++}`;
    const place = this.places.get(id) ?? this.entries.length;
    if (value.type === 'gemini' && isObject(value.tokens) && !this.counted.has(id)) this.count({ id, value, line }, place);
    this.entries[place] = { id, value, line };
    this.places.set(id, place);
    if (place < this.built) this.change ??= 'rewrite';
  }

  private count({ id, value, line }: Entry, place: number): void {
    const { input, cached, output, thoughts, tool } = asObject(value.tokens);
    const figures = {
      promptTokenCount: input,
      cachedContentTokenCount: cached,
      candidatesTokenCount: output,
      thoughtsTokenCount: thoughts,
      toolUsePromptTokenCount: tool,
    };
    this.counted.add(id);
    this.build(place);
    this.builder.head.model = asText(value.model) ?? this.builder.head.model;
    this.builder.addCall({ id: asText(value.id), usage: this.usage.gemini(figures, line), time: timeOf(value.timestamp), line });
  }

  private rewind(id: unknown): void {
    this.build(this.entries.length);
    this.setEntries(this.entries.slice(0, this.places.get(id) ?? 0), 'rewind');
  }

  private patch(patch: JsonObject, line: number): void {
    for (const { id, content, toolCalls } of [patch, ...asList(patch.updates).map(asObject)]) {
      const old = this.entries[this.places.get(id) ?? -1]?.value;
      if (!old) continue;
      const changes = new Map(asList(toolCalls).map((call) => [asObject(call).id, asObject(call)]));
      const calls = asList(old.toolCalls).map((call) => ({ ...asObject(call), ...changes.get(asObject(call).id) }));
      this.context.budget.revisit(calls.length);
      this.put({ value: { ...old, content: content ?? old.content, toolCalls: calls }, line });
    }
    if (!patch.removeIds && !patch.orderIds) return;
    const removed = new Set(asTexts(patch.removeIds));
    const ranks = new Map(asTexts(patch.orderIds).map((id, rank) => [id, rank]));
    const kept = this.entries.filter(({ id }) => !removed.has(id));
    this.setEntries(
      kept.sort((a, b) => (ranks.get(a.id) ?? -1) - (ranks.get(b.id) ?? -1)),
      'rewrite',
    );
  }

  private setEntries(entries: Entry[], change: 'rewind' | 'rewrite'): void {
    this.context.budget.revisit(this.entries.length);
    this.entries = entries;
    this.places.clear();
    entries.forEach(({ id }, place) => this.places.set(id, place));
    this.change ??= change;
  }

  /** Makes the first `end` entries the live history. Only now is it known whether a reply's results have a record of their own. */
  private build(end: number): void {
    const isChanged = this.change !== undefined || end < this.built;
    const start = isChanged ? 0 : this.built;
    const messages = this.entries.slice(start, end).flatMap((entry, offset) => this.messagesOf(entry, start + offset));
    if (isChanged) this.builder.setHistory(messages, this.change === 'rewrite');
    else for (const message of messages) if (message !== this.builder.head.tip?.message) this.builder.append(message);
    this.built = end;
    this.change = undefined;
  }

  private messagesOf(entry: Entry, place: number): Message[] {
    const { id, value } = entry;
    const [before, after] = [this.entries[place - 1], this.entries[place + 1]];
    if (value.type === 'user')
      return this.message(before && holdsResults(value) ? `${before.id}:results` : id, 'user', partsOf(value.content), entry);
    const results = after && holdsResults(after.value) ? [] : resultParts(value);
    return [...this.message(id, 'model', replyParts(value), entry), ...this.message(`${id}:results`, 'user', results, entry)];
  }

  /** The same message for as long as its content is the same. */
  private message(key: string, role: string, parts: JsonObject[], { value, line }: Entry): Message[] {
    if (parts.length === 0) return [];
    const json = textOf(parts);
    // A change makes the whole history be compared, which counts by its size.
    this.context.budget.revisit(4 + (json.length >> 8));
    const id = `${key}:${hashText(json)}`;
    const text = role === 'user' ? (asText(parts[0]?.text) ?? '') : '';
    const origin = CLIENT_TEXT.test(text) ? 'client' : text.includes('<state_snapshot>') ? 'summary' : undefined;
    if (!origin) this.firstPrompt ??= titleFromPrompt(text);
    const message =
      this.messages.get(id) ??
      this.builder.index(
        { json: { role, parts }, id, origin, time: timeOf(value.timestamp), clientText: findClientText(parts) },
        line,
      );
    this.messages.set(id, message);
    return [message];
  }
}

/** The files that a prompt names with "@" follow it, as parts of their own. */
function findClientText(parts: readonly JsonObject[]): ClientText {
  const texts = parts.map(({ text }) => asText(text) ?? '');
  const start = texts.findIndex((text) => text.trim() === '--- Content from referenced files ---');
  const files = new Set(start < 0 ? [] : texts.slice(start));
  return (text) => (files.has(text) ? 'file' : inClientTags(text));
}

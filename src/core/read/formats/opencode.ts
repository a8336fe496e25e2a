// What `opencode export` prints: a session, whose messages are lists of parts. Its database is read as a row of these.
import { InputError } from '../../base/common/errors';
import { sumBy } from '../../base/common/numbers';
import type { JsonRecord } from '../../base/json/records';
import { asList, asObject, asText, isObject, type JsonObject, textOf } from '../../base/json/value';
import type { Neighbours } from '../reader/neighbours';
import type { Message, PartInfo } from '../../model/transcript/message';
import type { Turn } from '../../model/transcript/transcript';
import { type Usage, tokenCount } from '../../model/transcript/usage';
import type { RecordFormat } from '../reader/format';
import type { IndexedFile, ReaderContext } from '../reader/reader';
import { ChatBuilder, NO_RESULT, type Piece, replyMessage, resultMessage, textMessage } from './translated/chat';
import type { Translated } from './translated/thread-builder';
import { titleFromName } from './translated/title';
import { itemsOf, type Placed } from './translated/whole-file';
import { timeOf } from '../reader/time';
import { UsageReader } from '../reader/usage';
import type { ClientText } from '../reader/client-text';
import { sessionDocuments, type IndexedSession } from './translated/sessions';
import { exportSessions } from './opencode-database';
import { folderFrom, type Machine } from '../reader/storage';

const EXPORT = 'run "opencode export SESSION_ID > session.json"';
/** It goes into a file name and a command for the user to run. */
const SESSION_ID = /^ses_\w{1,100}$/;
const SEALED_KEYS = ['signature', 'reasoningEncryptedContent', 'reasoningOpaque'];

export const opencode: RecordFormat = {
  id: 'opencode',
  label: 'OpenCode',
  holdsMany: true,
  lacks: ['system-prompt', 'tools'],
  ...sessionDocuments(
    ({ info, messages }) => Array.isArray(messages) && Boolean(asText(asObject(info).id)?.startsWith('ses_')),
    (document, context) => [new SessionReader(context).read(document)],
  ),
  exportDatabase: exportSessions,
  storage: {
    folders: listDataFolders,
    files(machine) {
      const { OPENCODE_DB: path } = machine.env;
      if (!path || path === ':memory:') return [];
      return listDataFolders(machine).map((folder) => (/^(?:[/\\]|[a-z]:)/i.test(path) ? path : `${folder}/${path}`));
    },
    sessions: ['opencode{,-*}.db'],
  },
  insteadOfSqlite: `${EXPORT}, or use Node 22.13 or later, which reads its database`,
  explainRefusal: ({ id, sessionID }) =>
    asText(sessionID ?? id)?.startsWith('ses_') ? `this is one piece of OpenCode's store; ${EXPORT}` : undefined,
};

/** An editor may have been started with another data folder than the agent. */
function listDataFolders(machine: Machine): string[] {
  const folders = new Set([folderFrom(machine, 'XDG_DATA_HOME', '~/.local/share'), `${machine.home}/.local/share`]);
  return [...folders].map((data) => `${data}/opencode`);
}

class SessionReader {
  private readonly builder: ChatBuilder;
  private readonly usage: UsageReader;
  /** What was sent of the session's messages, and where each of those begins in it. */
  private readonly sent: Message[] = [];
  private readonly starts = new Map<unknown, { index: number; tip: Turn | undefined }>();
  /** Results that OpenCode has since emptied, with the time when it did. */
  private pruned: { callId: string; time: number }[] = [];
  /** The session that each call started, by the call's id. */
  private readonly children = new Map<string, string>();
  private compaction?: { id: unknown; tailId: unknown };

  constructor(private readonly context: ReaderContext) {
    this.builder = new ChatBuilder(context);
    this.usage = new UsageReader(context.warnings);
  }

  read(document: JsonRecord): IndexedSession {
    const { builder } = this;
    const messages = itemsOf(document, 'messages');
    if (messages.length > 0 && !messages.some(({ value }) => isObject(value.info)))
      throw new InputError('this export has the flat messages of OpenCode 2, which are not read; only exports of OpenCode 1 are');
    for (const message of messages) this.readMessage(message);
    this.clearUntil(Infinity);
    const info = asObject(document.value.info);
    const reverted = this.starts.get(asText(asObject(info.revert).messageID) ?? null);
    if (reverted) builder.head.tip = reverted.tip;
    return {
      title: titleFromName(info.title),
      folder: asText(info.directory),
      sessionId: asText(info.id),
      parentSessionId: asText(info.parentID),
      parentFile: () =>
        info.parentID ? this.context.neighbours.list('.').find((name) => name === `${textOf(info.parentID)}.json`) : undefined,
      ...subagentsIn(this.context.neighbours, this.children),
      startedSessions: new Map([...this.children].map(([callId, id]) => [id, callId])),
      threads: [builder.thread],
      toolCalls: builder.toolCalls.count,
      preserved: [],
    };
  }

  private readMessage({ value, line }: Placed): void {
    const info = asObject(value.info);
    const time = timeOf(asObject(info.time).created);
    // Ids rise with time, and some exports list the parts in another order.
    const parts = asList(value.parts).map(asObject);
    if (parts.every(({ id }) => typeof id === 'string')) parts.sort((a, b) => (textOf(a.id) < textOf(b.id) ? -1 : 1));
    if (time !== undefined) this.clearUntil(time);
    this.starts.set(info.id, { index: this.sent.length, tip: this.builder.head.tip });
    if (info.role === 'assistant') this.readReply(info, parts, line, time);
    else if (info.role === 'user') this.readPrompt(info, parts, line, time);
    else this.context.warnings.add('odd-message', 'skipped a message of an unknown role', line);
  }

  private readPrompt(info: JsonObject, parts: JsonObject[], line: number, time: number | undefined): void {
    const compaction = parts.find(({ type }) => type === 'compaction');
    if (compaction) this.compaction = { id: info.id, tailId: compaction.tail_start_id ?? null };
    const isTyped = parts.some(({ type, synthetic }) => (type === 'text' || type === 'file') && !synthetic);
    this.builder.head.model = asText(asObject(info.model).modelID) ?? this.builder.head.model;
    const added = new Set(parts.flatMap((part) => (part.synthetic || part.type === 'compaction' ? piecesOf(part) : [])));
    const clientText: ClientText = (text) => (added.has(text) ? 'other' : []);
    this.add(textMessage('user', parts.flatMap(piecesOf)), line, { time, clientText, origin: isTyped ? undefined : 'client' });
  }

  private readReply(info: JsonObject, parts: JsonObject[], line: number, created: number | undefined): void {
    const { builder } = this;
    builder.head.model = asText(info.modelID) ?? builder.head.model;
    if (!info.summary) builder.setEffort(asText(info.variant));
    const isSent = !info.error || asObject(info.error).name === 'MessageAbortedError';
    const steps = stepsOf(parts);
    for (const [index, step] of steps.entries()) {
      const time = index === 0 ? created : step.map((part) => timeOf(asObject(part.time).start)).find(Boolean);
      const ends = step.filter(({ type }) => type === 'step-finish');
      for (const { tokens } of ends.length > 0 || steps.length > 1 ? ends : [info]) {
        const usage = this.usageOf(asObject(tokens), line);
        // A fork gives its copies new ids, but keeps their times.
        builder.addCall({
          id: created === undefined ? undefined : [created, usage.prompt, usage.output].join(':'),
          usage,
          time,
          line,
        });
      }
      const tools = step.filter(({ type }) => type === 'tool');
      if (!isSent) {
        builder.countCalls(tools.map(({ callID }) => callID));
        continue;
      }
      const reply = this.add(replyOf(step, tools), line, { time, origin: info.summary === true ? 'summary' : undefined });
      const calls = new Map<unknown, PartInfo>(reply?.parts.map((part) => [part.id, part]));
      for (const tool of tools) this.readResult(tool, calls.get(tool.callID), line);
    }
    if (info.summary === true && info.finish && !info.error) this.compact();
  }

  private readResult({ callID, state }: JsonObject, call: PartInfo | undefined, line: number): void {
    const { status, output, error, attachments, time, metadata } = asObject(state);
    const text = status === 'completed' ? textOf(output) : textOf(error) || NO_RESULT;
    const pieces = [text, ...asList(attachments).map(asObject).flatMap(piecesOf)];
    const result = this.add(resultMessage(callID, pieces, status === 'error'), line, { time: timeOf(asObject(time).end) })
      ?.parts[0];
    const { exit, sessionId } = asObject(metadata);
    if (result && typeof exit === 'number') result.exitCode = exit;
    if (call) call.time = timeOf(asObject(time).start);
    const [callId, compacted] = [asText(callID), timeOf(asObject(time).compacted)];
    if (callId && compacted) this.pruned.push({ callId, time: compacted });
    if (callId && typeof sessionId === 'string' && SESSION_ID.test(sessionId)) this.children.set(callId, sessionId);
  }

  private add(translated: Translated | undefined, line: number, facts: Omit<Translated, 'json'>): Message | undefined {
    const message = this.builder.add(translated, line, facts);
    if (message) this.sent.push(message);
    return message;
  }

  /** The question and its summary come first, and then the tail that was kept. */
  private compact(): void {
    const question = this.compaction && this.starts.get(this.compaction.id)?.index;
    if (question === undefined) return;
    const tail = this.starts.get(this.compaction?.tailId)?.index ?? question;
    this.builder.compact([...this.sent.slice(question), ...this.sent.slice(tail, question)]);
    this.compaction = undefined;
  }

  private clearUntil(now: number): void {
    this.context.budget.revisit(this.pruned.length);
    this.builder.clear(this.pruned.flatMap(({ callId, time }) => (time <= now ? [callId] : [])));
    this.pruned = this.pruned.filter(({ time }) => time > now);
  }

  /** Some releases count reasoning apart from the output, which only the total shows. */
  private usageOf({ input, output, reasoning, cache, total }: JsonObject, line: number): Usage {
    const usage = this.usage.of({ input, output, cacheRead: asObject(cache).read, cacheWrite: asObject(cache).write }, line);
    const apart = tokenCount(reasoning) ?? 0;
    if (tokenCount(total) === usage.prompt + usage.output + apart) usage.output += apart;
    return usage;
  }
}

/** An export leaves out its subagents. Theirs are found beside it, if they are named by their session ids. */
function subagentsIn(
  neighbours: Neighbours,
  children: ReadonlyMap<string, string>,
): Pick<IndexedFile, 'subagentFiles' | 'subagentCommands'> {
  return {
    subagentFiles() {
      const names = new Set(children.size > 0 ? neighbours.list('.') : []);
      return [...children].flatMap(([callId, id]) => (names.has(`${id}.json`) ? [{ path: `${id}.json`, callId }] : []));
    },
    subagentCommands: new Map([...children].map(([callId, id]) => [callId, `opencode export ${id} > ${id}.json`])),
  };
}

/** One model call each. Older releases put a whole turn in one message. */
function stepsOf(parts: JsonObject[]): JsonObject[][] {
  const steps: JsonObject[][] = [[]];
  let isFinished = false;
  for (const part of parts) {
    if (part.type === 'step-start' && isFinished) steps.push([]);
    if (part.type === 'step-start' || part.type === 'step-finish') isFinished = part.type === 'step-finish';
    steps.at(-1)?.push(part);
  }
  return steps;
}

function replyOf(step: JsonObject[], tools: JsonObject[]): Translated | undefined {
  const joined = (kind: string): string => step.flatMap(({ type, text }) => (type === kind && asText(text)) || []).join('\n\n');
  const byProvider = step.flatMap(({ type, metadata }) =>
    type === 'reasoning' ? Object.values(asObject(metadata)).map(asObject) : [],
  );
  return replyMessage({
    text: joined('text'),
    reasoning: joined('reasoning'),
    sealed: sumBy(byProvider, (fields) => sumBy(SEALED_KEYS, (key) => asText(fields[key])?.length ?? 0)),
    calls: tools.map(({ callID, tool, state }) => ({ id: callID, name: tool, input: asObject(state).input })),
  });
}

function piecesOf({ type, text, ignored, mime, url, filename, prompt }: JsonObject): Piece[] {
  if (type === 'text') return ignored ? [] : [textOf(text)];
  if (type === 'compaction') return ['What did we do so far?'];
  if (type === 'subtask') return [textOf(prompt)];
  // A text file or a folder is sent as a text part of its own.
  if (type !== 'file' || mime === 'text/plain' || mime === 'application/x-directory') return [];
  return [asText(mime)?.startsWith('image/') ? { image: textOf(url) } : `[Attached: ${textOf(filename ?? mime)}]`];
}

import type { JsonRecord } from '../../../base/json/records';
import { asObject, asText, asTexts, isObject, type JsonObject } from '../../../base/json/value';
import { detach } from '../../../base/text/code-points';
import { oneLine } from '../../../base/text/format';
import { type Decoded, type Decoder, isClientResult, type Message, type Origin } from '../../../model/transcript/message';
import { isBilled } from '../../../model/transcript/usage';
import { ANTHROPIC_BLOCKS } from '../../../model/shapes/anthropic';
import { CallCounter, type IndexedFile, type Reader, type ReaderContext } from '../../reader/reader';
import { timeOf } from '../../reader/time';
import { UsageReader } from '../../reader/usage';
import { CallLog } from './calls';
import type { Entry } from './entry';
import { type Client, clientAfter, eventOf } from './events';
import { ReorderQueue } from './reorder';
import { RequestRecords } from './request-records';
import { SubagentCalls } from './subagents';
import { TurnTree } from './tree';
import { typedText } from '../../../model/transcript/injected';
import { markClientText } from '../../reader/client-text';
import { Attachments } from './attachments';
import { clientTextIn, SUMMARY_OPENING } from './client-text';
import { EarlierFiles } from './earlier-files';

function decoders(path: Decoder['path']): Record<'user' | 'assistant', Decoder> {
  const decoder = (role: 'user' | 'assistant'): Decoder => ({
    path,
    decode: (value) => ({ role, parts: ANTHROPIC_BLOCKS.content(asObject(value).content, ['content']) }),
  });
  return { user: decoder('user'), assistant: decoder('assistant') };
}

const PLAIN = decoders(['message']);
const WRAPPED = decoders(['data', 'message', 'message']);
/** A later kind replaces an earlier one. */
const TITLES = new Map<unknown, [rank: number, field: string]>([
  ['summary', [1, 'summary']],
  ['ai-title', [2, 'aiTitle']],
  ['custom-title', [3, 'customTitle']],
]);

export function holdsMessage(record: JsonObject): boolean {
  return roleOf(record) !== undefined && asObject(record.message).content !== undefined;
}

/** Printed by a run, and not written to its session's file. */
export function isStreamed(record: JsonObject): boolean {
  return 'session_id' in record && !('parentUuid' in record) && !('sessionId' in record);
}

export function roleOf({ type }: JsonObject): 'user' | 'assistant' | undefined {
  const name = type === 'user' || type === 'assistant' || typeof type !== 'string' ? type : type.toLowerCase();
  return name === 'user' ? 'user' : name === 'assistant' ? 'assistant' : undefined;
}

/** Turns records into entries, and leaves their linking to the tree. */
export class ClaudeCodeReader implements Reader {
  protected readonly tree: TurnTree;
  protected readonly usage: UsageReader;
  private readonly queue: ReorderQueue;
  private readonly requests: RequestRecords;
  private readonly calls: CallLog;
  private readonly subagents: SubagentCalls;
  private readonly attachments: Attachments;
  private readonly toolCalls = new CallCounter();
  private readonly earlierFiles: EarlierFiles;
  /** No record with a `uuid` has come from the file that is being read. */
  private isAtStart = true;
  private inheritedMessages = 0;
  private client: Client = {};
  private title?: { text: string; rank: number };
  private folder?: string;
  private costState?: { startTime: unknown; ended: number; cost: number; line: number };

  constructor(protected readonly context: ReaderContext) {
    this.tree = new TurnTree(context);
    this.queue = new ReorderQueue(this.tree);
    this.usage = new UsageReader(context.warnings);
    this.requests = new RequestRecords(context);
    this.calls = new CallLog(this.usage, this.requests);
    this.attachments = new Attachments(context);
    this.earlierFiles = new EarlierFiles(context.neighbours);
    this.subagents = new SubagentCalls(context.neighbours);
  }

  get isOutdated(): boolean {
    return this.queue.isOutdated;
  }

  push(record: JsonRecord): void {
    const { value } = record;
    if (this.isAtStart) this.readEarlier(record);
    this.client = clientAfter(this.client, value);
    this.folder ??= asText(value.cwd);
    const entry = newEntry(value, record.line, this.client);
    if (roleOf(value)) this.readMessage(entry, value, record, PLAIN);
    else if (value.type === 'system') readBoundary(entry, value);
    else if (value.type === 'cost-state') this.readCostState(record);
    else if (value.type === 'progress') this.readProgress(value, record);
    else if (value.type === 'attachment') entry.message = this.attachments.read(record, this.context.messages.file);
    else if (value.type === 'api-request-blob') return this.readSentMessage(value);
    else if (this.requests.push(record)) return;
    else if (asObject(value.message).role === undefined) this.readTitle(value);
    else this.context.warnings.add('odd-message', 'skipped a message in a record of an unknown type', record.line);
    if (entry.uuid !== undefined || entry.message) this.queue.push(entry);
  }

  contents(): IndexedFile {
    this.queue.flush();
    const threads = this.tree.threads();
    const { sessionId } = this.client;
    // Newer releases record all that the format otherwise lacks.
    const lacks = threads[0].head.setup.preamble.length > 0 ? [] : undefined;
    const contents = {
      title: this.title?.text,
      release: this.client.version,
      folder: this.folder,
      clientTotal: this.costState && { cost: this.costState.cost, line: this.costState.line },
      lacks,
      threads,
      toolCalls: this.toolCalls.count,
      preserved: [],
    };
    if (threads[0] === this.tree.main) return { ...contents, sessionId, subagentFiles: () => this.subagents.files(sessionId) };
    threads[0].startedBy ??= this.subagents.ownStarter();
    return { ...contents, parentSessionId: sessionId, parentFile: () => this.subagents.findParentFile(sessionId) };
  }

  private readSentMessage(blob: JsonObject): void {
    this.requests.noteMessage(blob);
    this.attachments.readSent(blob);
  }

  /** If the file's first record has a parent, the history up to that comes first. */
  private readEarlier(first: JsonRecord): void {
    if (first.value.uuid === undefined) return;
    if (first.value.isSidechain !== true)
      this.earlierFiles.read(first, (record, file) => {
        if (this.isAtStart) this.readEarlier(record);
        const { value } = record;
        const entry = { ...newEntry(value, record.line, this.client), event: undefined, inherited: true };
        this.context.budget.spend(1);
        if (roleOf(value)) this.readMessage(entry, value, record, PLAIN, file);
        else if (value.type === 'system') readBoundary(entry, value);
        else if (value.type === 'attachment') entry.message = this.attachments.read(record, file);
        if (entry.uuid !== undefined) this.queue.push(entry);
      });
    this.isAtStart = false;
  }

  private readMessage(
    entry: Entry,
    value: JsonObject,
    record: JsonRecord,
    kinds: typeof PLAIN,
    file = this.context.messages.file,
  ): void {
    const role = roleOf(value);
    if (!role) return;
    if (!isObject(value.message) || (value.message.content === undefined && value.message.usage === undefined))
      return this.context.warnings.add('odd-message', `skipped a record of type "${role}" that holds no message`, record.line);
    const decoded = kinds[role].decode(value.message);
    this.context.budget.spend(decoded.parts.length);
    // The ids of this file's messages do not depend on which other files are at hand.
    const id = entry.inherited ? `earlier ${this.inheritedMessages++}` : undefined;
    const message = (entry.message = this.context.messages.add(decoded, file.messageRef(record, kinds[role]), id));
    message.time = timeOf(value.timestamp);
    for (const part of message.parts) if (part.id !== undefined) part.time = message.time;
    const origin =
      (entry.sidechain || value.isSynthetic === true) && isSummary(decoded) ? 'summary' : originOf(value, value.message);
    if (origin) message.origin = origin;
    if (role === 'assistant') {
      if (!entry.inherited) this.toolCalls.add(message);
      this.subagents.noteReply(value.message.content);
      entry.call = this.calls.read(value, value.message, entry);
      entry.billed = entry.call !== undefined && isBilled(entry.call.usage);
      return;
    }
    this.calls.noteUserRecord(entry, !origin && !decoded.parts.some(isClientResult));
    markClientText(message, decoded, clientTextIn(value));
    if (message.parts[0]?.injected === 'report') this.attachments.noteNotice(message, value.message.content);
    if (entry.inherited) return;
    if (entry.sidechain && entry.parent === null) entry.startedBy ??= this.subagents.claim(value.message.content);
    if (!origin && (entry.parent === null || !this.title || (entry.sidechain && !entry.parent)))
      entry.label = labelOf(message, decoded);
    // In a stream or in a parent's file, a subagent's task is not what the session is about.
    if (entry.label && !entry.startedBy && kinds === PLAIN) this.title ??= { text: entry.label, rank: 0 };
  }

  /** A subagent's records, copied into its parent's file. They name no parents, so each follows the one before. */
  private readProgress(value: JsonObject, record: JsonRecord): void {
    const data = asObject(value.data);
    const inner = asObject(data.message);
    if (data.type !== 'agent_progress' || !roleOf(inner)) return;
    const entry = newEntry(inner, record.line, this.client);
    entry.parent = undefined;
    entry.sidechain = true;
    entry.startedBy = asText(value.parentToolUseID);
    entry.agent = asText(data.agentId) ?? entry.startedBy ?? 'unnamed';
    this.readMessage(entry, inner, record, WRAPPED);
    this.queue.push(entry);
  }

  /** A resumed session mostly goes on from its saved total, and then keeps its `startTime`. */
  private readCostState({ value: { startTime, totalCostUSD: cost }, line }: JsonRecord): void {
    if (typeof cost !== 'number' || !(cost > 0)) return;
    const ended = this.costState?.startTime === startTime ? (this.costState?.ended ?? 0) : (this.costState?.cost ?? 0);
    this.costState = { startTime, ended, cost: ended + cost, line };
  }

  private readTitle(value: JsonObject): void {
    const [rank, field] = TITLES.get(value.type) ?? [];
    const text = field && asText(value[field]);
    if (text && rank && rank >= (this.title?.rank ?? 0)) this.title = { text: oneLine(text, 120), rank };
  }
}

function newEntry(value: JsonObject, line: number, client: Client): Entry {
  // The SDK's output stream marks a subagent by the call that started it.
  const caller = asText(value.parent_tool_use_id);
  const sidechain = value.isSidechain === true || caller !== undefined;
  const parent = value.parentUuid === null ? null : asText(value.parentUuid);
  const agent = sidechain ? (asText(value.agentId) ?? caller) : undefined;
  return {
    uuid: asText(value.uuid),
    parent,
    line,
    sidechain,
    inherited: false,
    agent,
    startedBy: caller,
    client,
    event: eventOf(value),
    message: undefined,
    call: undefined,
    billed: false,
    label: undefined,
    boundary: undefined,
  };
}

function labelOf(message: Message, { parts }: Decoded): string | undefined {
  const typed = parts.map(({ kind, text }, at) => (kind === 'text' ? typedText(message, at, text) : ''));
  const text = typed.find((each) => each !== '' && !/^<(?:command|bash)-/.test(each));
  return text ? detach(oneLine(text, 60)) : undefined;
}

/** A summary has no flag in a stream, or where a subagent's records are copied into its parent's file. */
function isSummary({ role, parts: [first] }: Decoded): boolean {
  return role === 'user' && first?.kind === 'text' && first.text.startsWith(SUMMARY_OPENING);
}

function originOf(value: JsonObject, message: JsonObject): Origin | undefined {
  if (value.isCompactSummary === true) return 'summary';
  if (value.isMeta === true || value.isSynthetic === true) return 'client';
  return message.model === '<synthetic>' ? 'local' : undefined;
}

function readBoundary(entry: Entry, value: JsonObject): void {
  if (value.subtype === 'microcompact_boundary') {
    entry.boundary = { kind: 'clearing', ids: asTexts(asObject(value.microcompactMetadata).compactedToolIds) };
  } else if (value.subtype === 'compact_boundary') {
    const metadata = asObject(value.compactMetadata);
    const [segment, listed] = [asObject(metadata.preservedSegment), asObject(metadata.preservedMessages)];
    const uuids = asTexts(Array.isArray(metadata.preservedMessages) ? metadata.preservedMessages : listed.uuids);
    entry.parent = null;
    entry.boundary = {
      kind: 'compaction',
      uuids,
      head: asText(segment.headUuid),
      tail: asText(segment.tailUuid),
      anchor: asText(listed.anchorUuid ?? segment.anchorUuid),
    };
  }
}

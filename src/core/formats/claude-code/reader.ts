import type { JsonRecord } from '../../json/records';
import { asObject, asText, asTexts, isObject, type JsonObject } from '../../json/value';
import { detach } from '../../text/code-points';
import { oneLine } from '../../text/format';
import type { Decoder, Origin } from '../../transcript/message';
import { isBilled, keepLargest } from '../../transcript/usage';
import { decodeContent } from '../decode/blocks';
import { IdMap } from '../id-map';
import { CallCounter, type IndexedFile, type FormatReader, type Reader, type ReaderContext } from '../reader';
import { timeOf, UsageReader } from '../usage';
import type { LoggedCall, Entry } from './entry';
import { CLIENT_COPY, IMAGE_DATA, RESULT_TEXT } from './omissions';
import { ReorderQueue } from './reorder';
import { TurnTree } from './tree';

function decoders(path: Decoder['path']): Record<'user' | 'assistant', Decoder> {
  const decoder = (role: 'user' | 'assistant'): Decoder => ({
    path,
    omissions: [CLIENT_COPY],
    decode: (value) => ({ role, parts: decodeContent(asObject(value).content, ['content']) }),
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

export const claudeCode: FormatReader = {
  recognises: (value) =>
    roleOf(value) !== undefined &&
    asObject(value.message).content !== undefined &&
    (value.uuid ?? value.sessionId ?? value.session_id) !== undefined,
  create: (context) => new ClaudeCodeReader(context),
  omissions: [RESULT_TEXT, IMAGE_DATA, CLIENT_COPY],
};

function roleOf({ type }: JsonObject): 'user' | 'assistant' | undefined {
  const name = type === 'user' || type === 'assistant' || typeof type !== 'string' ? type : type.toLowerCase();
  return name === 'user' ? 'user' : name === 'assistant' ? 'assistant' : undefined;
}

/** Turns records into entries, and leaves their linking to the tree. */
class ClaudeCodeReader implements Reader {
  private readonly tree: TurnTree;
  private readonly queue: ReorderQueue;
  private readonly usage: UsageReader;
  private readonly toolCalls = new CallCounter();
  private readonly calls = new IdMap<LoggedCall>();
  private title?: { text: string; rank: number };
  private model: string | undefined;

  constructor(private readonly context: ReaderContext) {
    this.tree = new TurnTree(context);
    this.queue = new ReorderQueue(this.tree);
    this.usage = new UsageReader(context.warnings);
  }

  get isOutdated(): boolean {
    return this.queue.isOutdated;
  }

  push(record: JsonRecord): void {
    const { value } = record;
    const entry = newEntry(value, record.line);
    if (roleOf(value)) this.readMessage(entry, value, record, PLAIN);
    else if (value.type === 'system') readBoundary(entry, value);
    else if (value.type === 'progress') this.readProgress(value, record);
    else if (asObject(value.message).role === undefined) this.readTitle(value);
    else this.context.warnings.add('odd-message', 'skipped a message in a record of an unknown type', record.line);
    if (entry.uuid !== undefined || entry.message) this.queue.push(entry);
  }

  contents(): IndexedFile {
    this.queue.flush();
    return {
      format: 'claude-code',
      title: this.title?.text,
      threads: this.tree.threads(),
      toolCalls: this.toolCalls.count,
      preserved: [],
    };
  }

  private readMessage(entry: Entry, value: JsonObject, record: JsonRecord, kinds: typeof PLAIN): void {
    const role = roleOf(value);
    if (!role) return;
    if (!isObject(value.message))
      return this.context.warnings.add('odd-message', `skipped a record of type "${role}" that holds no message`, record.line);
    const decoded = kinds[role].decode(value.message);
    this.context.budget.spend(decoded.parts.length);
    const message = (entry.message = this.context.messages.addAt(decoded, record, kinds[role]));
    const origin = originOf(value, value.message);
    if (origin) message.origin = origin;
    if (role === 'assistant') {
      this.toolCalls.add(message);
      entry.call = this.readCall(value, value.message, record.line);
      entry.billed = entry.call !== undefined && isBilled(entry.call.usage);
    } else if (!origin && (entry.parent === null || !this.title || kinds === WRAPPED)) {
      const text = decoded.parts.find((part) => part.kind === 'text' && !part.text.startsWith('<'))?.text;
      if (text) entry.label = detach(oneLine(text, 60));
      if (entry.label && kinds === PLAIN) this.title ??= { text: entry.label, rank: 0 };
    }
  }

  /** Every line of a reply repeats its usage, and only the output may still grow. */
  private readCall(value: JsonObject, message: JsonObject, line: number): LoggedCall | undefined {
    if (message.model === '<synthetic>') return undefined;
    const usage = this.usage.anthropic(asObject(message.usage), line);
    const key = asText(message.id) ?? asText(value.requestId) ?? asText(value.uuid);
    let call = key === undefined ? undefined : this.calls.get(key);
    if (call) keepLargest(call.usage, usage);
    else {
      // One string for all calls to a model, not one each.
      if (message.model !== this.model) this.model = asText(message.model);
      call = { usage, model: this.model, time: timeOf(value.timestamp), stated: undefined, reply: undefined, request: undefined };
      if (key !== undefined) this.calls.set(key, call);
    }
    if (message.diagnostics) call.stated ??= asText(asObject(asObject(message.diagnostics).cache_miss_reason).type);
    return call;
  }

  /** A subagent's records, copied into its parent's file. They name no parents, so each follows the one before. */
  private readProgress(value: JsonObject, record: JsonRecord): void {
    const data = asObject(value.data);
    const inner = asObject(data.message);
    if (data.type !== 'agent_progress' || !roleOf(inner)) return;
    const entry = newEntry(inner, record.line);
    entry.parent = undefined;
    entry.sidechain = true;
    entry.agent = asText(data.agentId) ?? asText(value.parentToolUseID) ?? 'unnamed';
    this.readMessage(entry, inner, record, WRAPPED);
    this.queue.push(entry);
  }

  private readTitle(value: JsonObject): void {
    const [rank, field] = TITLES.get(value.type) ?? [];
    const text = field && asText(value[field]);
    if (text && rank && rank >= (this.title?.rank ?? 0)) this.title = { text: oneLine(text, 120), rank };
  }
}

function newEntry(value: JsonObject, line: number): Entry {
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
    agent,
    message: undefined,
    call: undefined,
    billed: false,
    label: undefined,
    boundary: undefined,
  };
}

function originOf(value: JsonObject, message: JsonObject): Origin | undefined {
  if (value.isCompactSummary === true) return 'summary';
  if (value.isMeta === true) return 'client';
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

import { locate, locateChildren } from '../json/locate';
import type { JsonRecord } from '../json/records';
import { asList, asObject, asText, isObject, type JsonObject } from '../json/value';
import { detach } from '../text/code-points';
import { oneLine } from '../text/format';
import { type Decoded, isInstruction, type Message, type Decoder } from '../transcript/message';
import type { MessageIndex } from '../transcript/message-index';
import { addRequest, addTurn, newThread, type Request, type Turn, turnsTo } from '../transcript/transcript';
import { isBilled, type Usage } from '../transcript/usage';
import type { WarningLog } from '../common/warnings';
import { looksLikeMessage } from './body';
import type { IndexBudget } from './budget';
import { contentDecoder, decodeMessage, MESSAGE } from './decode/message';
import { CallCounter, type IndexedFile, type FormatReader, type Reader } from './reader';
import { timeOf, tokenCount, UsageReader } from './usage';

const ENVELOPES = new Set<unknown>(['session_meta', 'response_item', 'event_msg', 'turn_context']);
const TURN_STARTS = new Set<unknown>(['task_started', 'turn_started']);
const ITEM: Decoder = { path: ['payload'], decode: decodeMessage };
const SUMMARY = contentDecoder('user', ['payload', 'message']);
const INSTRUCTIONS = contentDecoder('system', ['payload', 'base_instructions', 'text']);
const OLD_INSTRUCTIONS = contentDecoder('system', ['instructions']);
const CLIENT_TEXT = /^\s*(?:<[a-z_ ]+>|# AGENTS\.md)/;
const FIGURES = ['input', 'cacheRead', 'cacheWrite', 'output'] as const;

export const codex: FormatReader = {
  recognises: (value) =>
    (isObject(value.payload) && ENVELOPES.has(value.type)) || isOldHeader(value) || value.record_type === 'state',
  create: ({ warnings, budget, messages }) => new CodexReader(warnings, budget, messages),
};

function isOldHeader(value: JsonObject): boolean {
  return 'id' in value && 'timestamp' in value && 'instructions' in value && !('input' in value);
}

/** The client keeps its notes for undoing edits among the items. */
function isSent(item: unknown): boolean {
  return asObject(item).type !== 'ghost_snapshot';
}

/** The time in a version 7 UUID. */
function timeInId(id: unknown): number | undefined {
  const match = /^([\da-f]{8})-([\da-f]{4})-7/i.exec(asText(id) ?? '');
  return match ? parseInt(`${match[1]}${match[2]}`, 16) : undefined;
}

class CodexReader implements Reader {
  private readonly thread = newThread('Main', { dialect: 'responses', preamble: [], complete: false });
  private readonly head = this.thread.head;
  private readonly usage: UsageReader;
  private readonly calls = new CallCounter();
  private readonly responseIds = new Set<unknown>();
  private title?: string;
  private session?: { time: number | undefined };
  /** Inside the copy of a parent's history with which a fork opens. */
  private copying = false;
  private total?: Usage;
  /** The latest call, until its twin of the other kind has come. */
  private unpaired?: { kind: string; usage: Usage };
  /** Usage is written after a call's output, so this remembers where its prompt ended. */
  private start?: Pick<Request, 'tip' | 'time'>;

  constructor(
    warnings: WarningLog,
    private readonly budget: IndexBudget,
    private readonly messages: MessageIndex,
  ) {
    this.usage = new UsageReader(warnings);
  }

  push(record: JsonRecord): void {
    const { value } = record;
    const payload = asObject(value.payload);
    if (value.payload === undefined) {
      if (isOldHeader(value)) this.readInstructions(record, OLD_INSTRUCTIONS, value.instructions);
      else if (looksLikeMessage(value)) this.readItem(record, MESSAGE, value);
    } else if (value.type === 'response_item') this.readItem(record, ITEM, payload);
    else if (value.type === 'session_meta') this.readSession(record, payload);
    else if (value.type === 'turn_context' || TURN_STARTS.has(payload.type)) this.readTurn(payload);
    else if (value.type === 'compacted') this.readCompaction(record, payload);
    else if (value.type === 'token_usage_record') this.readUsageRecord(record, payload);
    else if (payload.type === 'token_count') this.readTokenCount(record, asObject(payload.info));
    else if (payload.type === 'thread_rolled_back') this.rollBack(tokenCount(payload.num_turns) ?? 1);
  }

  contents(): IndexedFile {
    return { format: 'codex', title: this.title, threads: [this.thread], toolCalls: this.calls.count, preserved: [] };
  }

  private readSession(record: JsonRecord, payload: JsonObject): void {
    if (this.session) return;
    this.session = { time: timeInId(payload.id) };
    this.copying = asText(payload.forked_from_id) !== undefined;
    this.readInstructions(record, INSTRUCTIONS, asObject(payload.base_instructions).text);
  }

  private readInstructions(record: JsonRecord, decoder: Decoder, text: unknown): void {
    if (asText(text))
      this.head.setup = { ...this.head.setup, preamble: [this.messages.addAt(decoder.decode(text), record, decoder)] };
  }

  private readTurn(payload: JsonObject): void {
    this.head.model = asText(payload.model) ?? this.head.model;
    const effort = asText(payload.effort);
    if (effort && effort !== this.head.setup.settings?.effort) this.head.setup = { ...this.head.setup, settings: { effort } };
    // Releases that log a call's usage before its output have one of these before each call.
    this.start = undefined;
    const [turn, fork] = [timeInId(payload.turn_id), this.session?.time];
    if (turn === undefined || fork === undefined || turn >= fork) this.copying = false;
  }

  private readItem(record: JsonRecord, decoder: Decoder, item: JsonObject): void {
    if (!isSent(item)) return;
    const decoded = decoder.decode(item);
    const message = this.mark(this.messages.addAt(decoded, record, decoder), decoded);
    if (message.role === 'assistant') this.start ??= { tip: this.head.tip, time: timeOf(record.value.timestamp) };
    else if (message.role === 'user' && !message.origin) this.start = undefined;
    this.calls.add(message);
    this.append(message);
  }

  private mark(message: Message, { parts }: Decoded): Message {
    const text = message.role === 'user' ? parts.find((part) => part.kind === 'text')?.text : undefined;
    if (text && CLIENT_TEXT.test(text)) message.origin = 'client';
    else if (text && !this.copying) this.title ??= detach(oneLine(text, 60));
    return message;
  }

  private append(message: Message | undefined): Turn {
    this.budget.spend(message?.parts.length || 1);
    return (this.head.tip = addTurn(this.thread, this.head.tip, message));
  }

  private readCompaction(record: JsonRecord, payload: JsonObject): void {
    const replaced = this.head.tip;
    const items = asList(payload.replacement_history);
    let messages: Message[];
    if (Array.isArray(payload.replacement_history)) {
      const spans = locateChildren(locate(record, ['payload', 'replacement_history']));
      messages = items.flatMap((item, index): Message | [] => {
        if (!isSent(item)) return [];
        const decoded = decodeMessage(item);
        const message = this.messages.addAt(decoded, spans.get(index) ?? record, MESSAGE);
        const isSummary = asText(payload.message) && decoded.parts[0]?.text === payload.message;
        return isSummary ? { ...message, origin: 'summary' } : this.mark(message, decoded);
      });
    } else {
      messages = turnsTo(replaced).flatMap(({ message }) =>
        message && (message.role === 'user' || isInstruction(message)) && message.origin !== 'summary' ? [message] : [],
      );
      if (asText(payload.message))
        messages.push({ ...this.messages.addAt(SUMMARY.decode(payload.message), record, SUMMARY), origin: 'summary' });
    }
    this.head.tip = this.start = undefined;
    const root = this.append(undefined);
    root.replaces = replaced ?? { ...root };
    for (const message of messages) this.append(message);
  }

  private rollBack(turns: number): void {
    let left = turns;
    for (let turn = this.head.tip; turn && left > 0; turn = turn.parent) {
      this.budget.revisit(1);
      if (turn.message?.role !== 'user' || turn.message.origin) continue;
      this.head.tip = turn.parent;
      left--;
    }
    this.start = undefined;
  }

  private readTokenCount(record: JsonRecord, info: JsonObject): void {
    const read = (usage: unknown): Usage | undefined => (isObject(usage) ? this.usage.openai(usage, record.line) : undefined);
    const last = read(info.last_token_usage);
    // Without a running total, the call's own figures have to tell a repeat.
    const total = read(info.total_token_usage) ?? last;
    if (!total) return;
    const before = this.total;
    this.total = total;
    if (!before || !sameFigures(before, total)) this.addCall('token_count', last ?? rise(total, before), record);
  }

  private readUsageRecord(record: JsonRecord, payload: JsonObject): void {
    const id = asText(payload.response_id);
    if (id !== undefined && this.responseIds.has(id)) return;
    this.responseIds.add(id);
    this.addCall('token_usage_record', this.usage.openai(asObject(payload.usage), record.line), record);
  }

  private addCall(kind: string, usage: Usage, { value, line }: JsonRecord): void {
    if (!isBilled(usage)) return;
    const twin = this.unpaired && this.unpaired.kind !== kind && sameFigures(this.unpaired.usage, usage);
    this.unpaired = twin ? undefined : { kind, usage };
    if (twin) return;
    const { tip, time } = this.start ?? { tip: this.head.tip, time: timeOf(value.timestamp) };
    this.start = undefined;
    const request: Request = { tip, setup: this.head.setup, model: this.head.model, usage, time, line };
    // A copied call was paid for in the parent's file, but it still tells the size of its prompt.
    if (!this.copying) addRequest(this.thread, request);
    else if (tip) tip.sent = request;
  }
}

function sameFigures(a: Usage, b: Usage): boolean {
  return FIGURES.every((key) => a[key] === b[key]);
}

function rise(total: Usage, before: Usage | undefined): Usage {
  const usage = { ...total };
  for (const key of [...FIGURES, 'longWrite', 'prompt'] as const) usage[key] = Math.max(0, total[key] - (before?.[key] ?? 0));
  return usage;
}

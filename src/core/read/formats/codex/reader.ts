import { locate, locateChildren } from '../../../base/json/locate';
import type { JsonRecord } from '../../../base/json/records';
import { asList, asObject, asText, type JsonObject, valueAt } from '../../../base/json/value';
import type { Span } from '../../../base/bytes/bytes';
import type { FileStore } from '../../../model/transcript/file-store';
import { detach } from '../../../base/text/code-points';
import { oneLine } from '../../../base/text/format';
import { PendingEvents } from '../../../model/transcript/events';
import { type Decoded, type Decoder, isInstruction, type Message } from '../../../model/transcript/message';
import { addTurn, newThread, type Request, type Turn, turnsTo } from '../../../model/transcript/transcript';
import { contentDecoder } from '../../../model/shapes/common/message';
import { looksLikeMessage } from '../../../model/shapes/list';
import { responses, RESPONSES_BLOCKS } from '../../../model/shapes/responses';
import { CallCounter, type IndexedFile, type Reader, type ReaderContext } from '../../reader/reader';
import { timeOf } from '../../reader/time';
import { termsOf, UsageReader } from '../../reader/usage';
import { tokenCount } from '../../../model/transcript/usage';
import { CodexCallLog, type CodexCall } from './calls';
import { HistoryBases } from './history-base';
import { isRolloutOf, nameOfThread, otherRollouts, rolloutsOfChildren } from './home';
import { addSessionRequest, openStart } from '../../../model/transcript/gaps';
import { typedText } from '../../../model/transcript/injected';
import { markClientText } from '../../reader/client-text';
import { codexText } from './client-text';
import { derivedRef } from '../../../base/store/derived-store';
import { omitsPlanGuidance, PLAN_TOOL, withoutPlanGuidance } from './instructions';
import { isMarked } from '../../reader/copy-marks';

export const TURN_STARTS = new Set<unknown>(['task_started', 'turn_started']);
const ITEM: Decoder = { path: ['payload'], decode: (value) => responses.decode(value) };
const SUMMARY = contentDecoder(RESPONSES_BLOCKS, 'user', ['payload', 'message']);
const INSTRUCTIONS = contentDecoder(RESPONSES_BLOCKS, 'system', ['payload', 'base_instructions', 'text']);
const CUT_INSTRUCTIONS = contentDecoder(RESPONSES_BLOCKS, 'system');
const OLD_INSTRUCTIONS = contentDecoder(RESPONSES_BLOCKS, 'system', ['instructions']);
const SPAWNED_BY = ['source', 'subagent', 'thread_spawn', 'parent_thread_id'];
/** The result of a call that spawns a child. Not every release logs an event for it too. */
const SPAWNED = /^\{"agent_id":"([\w-]{1,100})"/;
const SKILL = /^\s*<skill>\s*<name>([^<]{1,100})/;

export function isOldHeader(value: JsonObject): boolean {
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

export class CodexReader implements Reader {
  private readonly thread = newThread('Main', { shape: responses, preamble: [], complete: false });
  private readonly head = this.thread.head;
  private readonly toolCalls = new CallCounter();
  private readonly events = new PendingEvents();
  private readonly calls: CodexCallLog;
  private readonly bases: HistoryBases;
  /** The call that spawned each child, by the child's thread id. */
  private readonly children = new Map<string, string | undefined>();
  /** The rollout that is being read: this one, or one that holds its earlier history. */
  private file: FileStore;
  private session?: Pick<IndexedFile, 'sessionId' | 'parentSessionId' | 'folder'> & { time?: number };
  private version?: string;
  private window?: number;
  private name?: string;
  private firstPrompt?: string;
  private restorePlanGuidance?: () => void;
  private turnId = '';
  private tier: unknown;
  /** Inside the parent's history with which a fork opens. */
  private copying = false;
  /** Usage is written after a call's output, so this remembers where its prompt ended. */
  private start?: Pick<Request, 'tip' | 'time'>;

  constructor(private readonly context: ReaderContext) {
    this.calls = new CodexCallLog(new UsageReader(context.warnings));
    this.bases = new HistoryBases(context.neighbours);
    this.file = context.messages.file;
  }

  push(record: JsonRecord): void {
    const { value, line } = record;
    const payload = asObject(value.payload);
    this.window = tokenCount(payload.model_context_window ?? asObject(payload.info).model_context_window) || this.window;
    if (value.payload === undefined) {
      if (isOldHeader(value)) this.readInstructions(record, OLD_INSTRUCTIONS, value.instructions);
      else if (looksLikeMessage(value)) this.readItem(record, responses, value);
    } else if (value.type === 'response_item') this.readItem(record, ITEM, payload);
    else if (value.type === 'session_meta') this.readSession(record, payload);
    else if (value.type === 'turn_context' || TURN_STARTS.has(payload.type)) this.readTurn(payload);
    else if (value.type === 'compacted') this.readCompaction(record, payload);
    else if (value.type === 'token_usage_record') this.addCall(this.calls.fromUsageRecord(payload, this.turnId, line), record);
    else this.readEvent(record, payload);
  }

  contents(): IndexedFile {
    const { neighbours } = this.context;
    const { sessionId, parentSessionId, folder } = this.session ?? {};
    const name = (sessionId && nameOfThread(neighbours, sessionId)) ?? this.name;
    return {
      title: name ? oneLine(name, 120) : this.firstPrompt,
      sessionId,
      parentSessionId,
      folder,
      release: this.version,
      window: this.window,
      parentFile: () => parentSessionId && otherRollouts(neighbours).find((path) => isRolloutOf(parentSessionId, path)),
      subagentFiles: () => rolloutsOfChildren(neighbours, this.children),
      threads: [this.thread],
      toolCalls: this.toolCalls.count,
      preserved: [],
    };
  }

  private get isInBase(): boolean {
    return this.file !== this.context.messages.file;
  }

  private get isOwn(): boolean {
    return !this.copying && !this.isInBase;
  }

  private readEvent(record: JsonRecord, event: JsonObject): void {
    if (event.type === 'token_count')
      this.addCall(this.calls.fromTokenCount(asObject(event.info), this.turnId, record.line), record);
    else if (event.type === 'thread_rolled_back') this.rollBack(tokenCount(event.num_turns) ?? 1);
    else if (event.type === 'thread_settings_applied') this.readSettings(asObject(event.thread_settings), true);
    else if (!this.isOwn) return;
    else if (event.type === 'thread_name_updated') this.name = asText(event.thread_name);
    else if (event.type === 'user_message' && isMarked(record.value)) this.name = asText(event.message);
    else if (event.type === 'stream_error') this.events.add({ kind: 'retry' });
    else if (event.type === 'collab_agent_spawn_end' && typeof event.new_thread_id === 'string')
      this.children.set(event.new_thread_id, asText(event.call_id));
    else if (event.type === 'sub_agent_activity' && event.kind === 'started' && typeof event.agent_thread_id === 'string')
      this.children.set(event.agent_thread_id, asText(event.event_id));
  }

  private readSession(record: JsonRecord, meta: JsonObject): void {
    const isFirst = !this.session;
    const id = asText(meta.id);
    this.turnId = id ?? '';
    if (!this.session) {
      const parentSessionId = asText(meta.parent_thread_id ?? valueAt(meta, SPAWNED_BY));
      this.session = { sessionId: id, parentSessionId, folder: asText(meta.cwd), time: timeInId(id) };
      this.copying = (asText(meta.forked_from_id) ?? parentSessionId) !== undefined;
      this.version = asText(meta.cli_version);
    } else if (!this.isInBase && id === this.session.sessionId) this.readResume(asText(meta.cli_version));
    if (isFirst || this.head.setup.preamble.length === 0) {
      this.readInstructions(record, INSTRUCTIONS, asObject(meta.base_instructions).text);
      if (omitsPlanGuidance(meta)) this.omitPlanGuidance(record);
    }
    if (meta.history_base && (isFirst || (this.isInBase && !this.head.tip))) this.readBase(meta.history_base, record.line);
  }

  private readResume(version: string | undefined): void {
    this.events.add({ kind: 'resume' });
    if (this.version && version && version !== this.version)
      this.events.add({ kind: 'version', from: this.version, to: version });
    this.version = version ?? this.version;
  }

  private readBase(base: unknown, line: number): void {
    const own = this.file;
    const isWhole = this.bases.read(base, line, (record, file) => {
      this.context.budget.spend(1);
      this.file = file;
      try {
        this.push(record);
      } finally {
        this.file = own;
      }
    });
    const message = 'the history is incomplete: it begins in another rollout, which is missing or damaged';
    if (isWhole) return;
    this.context.warnings.add('history-incomplete', message, line);
    this.head.tip ??= openStart(this.thread);
  }

  private readInstructions(record: JsonRecord, decoder: Decoder, text: unknown): void {
    if (asText(text)) this.head.setup = { ...this.head.setup, preamble: [this.index(decoder.decode(text), record, decoder)] };
  }

  /** In place, so that no request seems to have changed its system prompt when this is undone. */
  private omitPlanGuidance(record: JsonRecord): void {
    const [instructions] = this.head.setup.preamble;
    if (!instructions) return;
    const whole = { ...instructions };
    const ref = { ...derivedRef(this.file.ref(record), withoutPlanGuidance), decoder: CUT_INSTRUCTIONS };
    Object.assign(
      instructions,
      this.context.messages.add(CUT_INSTRUCTIONS.decode(withoutPlanGuidance(record.value)), ref, whole.id),
    );
    this.restorePlanGuidance = () => void Object.assign(instructions, whole);
  }

  /** A whole set of settings that names no tier has the standard one. */
  private readSettings(settings: JsonObject, isWhole: boolean): void {
    this.head.model = asText(settings.model) ?? this.head.model;
    if (isWhole || 'service_tier' in settings) this.tier = settings.service_tier;
    const effort = asText(settings.effort ?? settings.reasoning_effort);
    if (effort && effort !== this.head.setup.settings?.effort) this.head.setup = { ...this.head.setup, settings: { effort } };
  }

  private readTurn(payload: JsonObject): void {
    this.readSettings(payload, false);
    this.turnId = asText(payload.turn_id) ?? this.turnId;
    // Releases that log a call's usage before its output have one of these before each call.
    this.start = undefined;
    const [turn, fork] = [timeInId(payload.turn_id), this.session?.time];
    if (!this.isInBase && (turn === undefined || fork === undefined || turn >= fork)) this.copying = false;
  }

  private readItem(record: JsonRecord, decoder: Decoder, item: JsonObject): void {
    if (!isSent(item)) return;
    const decoded = decoder.decode(item);
    const message = this.mark(this.index(decoded, record, decoder), decoded);
    message.time = timeOf(record.value.timestamp);
    if (message.role === 'assistant') this.start ??= { tip: this.head.tip, time: message.time };
    else if (message.role === 'user' && !message.origin) this.start = undefined;
    if (!this.isInBase) this.toolCalls.add(message);
    if (this.isOwn && message.parts[0]?.server) this.calls.noteOutput(item);
    if (item.name === PLAN_TOOL) this.restorePlanGuidance?.();
    const child = this.isOwn ? SPAWNED.exec(asText(item.output) ?? '')?.[1] : undefined;
    if (child) this.children.set(detach(child), asText(item.call_id));
    this.append(message);
  }

  private index(decoded: Decoded, span: Span, decoder: Decoder): Message {
    return this.context.messages.add(decoded, this.file.messageRef(span, decoder));
  }

  private mark(message: Message, decoded: Decoded): Message {
    const texts = message.role === 'user' ? decoded.parts.map(({ text }) => text) : [];
    markClientText(message, decoded, codexText);
    const typed = texts.map((each, at) => typedText(message, at, each)).find(Boolean);
    if (typed && !this.copying) this.firstPrompt ??= detach(oneLine(typed, 60));
    const [text = ''] = texts;
    const skill = this.isOwn ? SKILL.exec(text)?.[1] : undefined;
    if (skill) this.events.add({ kind: 'skill', name: detach(skill) });
    return message;
  }

  private append(message: Message | undefined): Turn {
    this.context.budget.spend(message?.parts.length || 1);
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
        const decoded = responses.decode(item);
        const message = this.index(decoded, spans.get(index) ?? record, responses);
        const isSummary = asText(payload.message) && decoded.parts[0]?.text === payload.message;
        if (isSummary) message.origin = 'summary';
        return this.mark(message, decoded);
      });
    } else {
      messages = turnsTo(replaced).flatMap(({ message }) =>
        message && (message.role === 'user' || isInstruction(message)) && message.origin !== 'summary' ? [message] : [],
      );
      const summary = SUMMARY.decode(payload.message);
      if (asText(payload.message))
        messages.push(this.mark({ ...this.index(summary, record, SUMMARY), origin: 'summary' }, summary));
    }
    this.head.tip = this.start = undefined;
    const root = this.append(undefined);
    root.replaces = replaced ?? { ...root };
    for (const message of messages) this.append(message);
  }

  private rollBack(turns: number): void {
    let left = turns;
    for (let turn = this.head.tip; turn && left > 0; turn = turn.parent) {
      this.context.budget.revisit(1);
      if (turn.message?.role !== 'user' || turn.message.origin) continue;
      this.head.tip = turn.parent;
      left--;
    }
    this.start = undefined;
  }

  private addCall(call: CodexCall | undefined, { value, line }: JsonRecord): void {
    if (!call) return;
    const { tip, time } = this.start ?? { tip: this.head.tip, time: timeOf(value.timestamp) };
    this.start = undefined;
    call.usage.terms ??= termsOf({ tier: this.tier });
    const request: Request = { ...call, tip, setup: this.head.setup, model: this.head.model, time, line };
    // A copied call was paid for in the parent's file, but it still tells the size of its prompt.
    if (this.isOwn) addSessionRequest(this.thread, { ...request, events: this.events.take() });
    else if (tip) tip.sent = request;
  }
}

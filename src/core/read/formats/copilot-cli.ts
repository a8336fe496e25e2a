// GitHub Copilot CLI: one event a line. It logs a call's output, but input only as totals when the session closes.
import type { JsonRecord } from '../../base/json/records';
import { asList, asObject, asText, isObject, type JsonObject, textOf } from '../../base/json/value';
import { derivedRef } from '../../base/store/derived-store';
import { plural } from '../../base/text/format';
import { hashText } from '../../base/text/hash';
import type { Message } from '../../model/transcript/message';
import type { Turn } from '../../model/transcript/transcript';
import { tokenCount } from '../../model/transcript/usage';
import type { RecordFormat } from '../reader/format';
import { CallCounter, type IndexedFile, type Reader, type ReaderContext } from '../reader/reader';
import { folderFrom } from '../reader/storage';
import { SessionTotals } from './copilot-cli-totals';
import { ChatBuilder, replyMessage, resultMessage, textMessage } from './translated/chat';
import type { Translated } from './translated/thread-builder';
import { titleFromName, titleFromPrompt } from './translated/title';
import { timeOf } from '../reader/time';
import { UsageReader } from '../reader/usage';
import { aroundTyped } from '../reader/client-text';

const OPENINGS = new Set<unknown>([
  'session.start',
  'session.resume',
  'session.journal_link',
  'user.message',
  'assistant.message',
]);
/** These name the model of some side work, and not that of the agent which logs them. */
const SIDE_WORK = /^session\.compaction|fusion_phase/;
/** They may be logged between two results, and are sent after the last. */
const INSTRUCTIONS = new Set<unknown>(['instruction.update', 'session.mode_notice_delivered']);

export const copilotCli: RecordFormat = {
  id: 'copilot-cli',
  label: 'Copilot CLI',
  lacks: ['tools', 'call-usage'],
  recognises: (value) => OPENINGS.has(value.type) && isObject(value.data) && 'id' in value,
  create: (context) => new EventReader(context),
  insteadOfSqlite: 'open "events.jsonl" in "~/.copilot/session-state"',
  storage: {
    folders: (machine) => [`${folderFrom(machine, 'COPILOT_HOME', '~/.copilot')}/session-state`],
    sessions: ['*/events.jsonl', '*.jsonl'],
  },
};

/** The main agent, or a subagent. */
interface Agent {
  builder: ChatBuilder;
  systemHash?: number;
  /** Instructions that wait for the end of a run of results. */
  waiting?: LoggedEvent[];
  /** Instructions that a compaction keeps. */
  lasting?: Set<Message>;
  /** How long the history was when the running compaction began. The agent works on meanwhile. */
  summarised?: number;
  /** Since the history was cleared: the message that it starts again with, until one is logged. */
  cleared?: { seed: unknown; line: number };
}

interface LoggedEvent {
  agent: Agent;
  before: Turn | undefined;
  message?: Message;
}

class EventReader implements Reader {
  private readonly toolCalls = new CallCounter();
  private readonly main: Agent;
  private readonly subagents = new Map<string, Agent>();
  private readonly totals: SessionTotals;
  /** By an event's id: where its agent's history stood before it, and the message that it added. */
  private readonly events = new Map<unknown, LoggedEvent>();
  private session?: Pick<IndexedFile, 'sessionId' | 'folder'>;
  private title?: string;
  private window?: number;

  constructor(private readonly context: ReaderContext) {
    this.main = { builder: new ChatBuilder(context, this.toolCalls) };
    this.totals = new SessionTotals(new UsageReader(context.warnings));
  }

  push(record: JsonRecord): void {
    const { value, line } = record;
    const data = asObject(value.data);
    const agent = this.agentOf(asText(value.agentId ?? data.parentToolCallId));
    const { head, thread } = agent.builder;
    const model = asText(data.newModel ?? data.chosenModel ?? data.selectedModel ?? data.currentModel ?? data.model);
    if (agent === this.main)
      this.window = tokenCount(data.tokenLimit) || (value.type === 'session.model_change' ? undefined : this.window);
    const type = asText(value.type) ?? '';
    const isOwnModel = !SIDE_WORK.test(type) && !(agent === this.main && type.startsWith('subagent.'));
    if (model && model !== 'auto' && isOwnModel) head.model = model;
    if (type === 'assistant.message' || type === 'user.message') appendWaiting(agent);
    const event: LoggedEvent = { agent, before: head.tip };
    if (!value.ephemeral) this.events.set(value.id, event);
    switch (value.type) {
      case 'session.start':
        this.session ??= { sessionId: asText(data.sessionId), folder: asText(asObject(data.context).cwd) };
        return;
      case 'session.title_changed':
        this.title = titleFromName(data.title) ?? this.title;
        return;
      case 'session.shutdown':
      case 'session.usage_checkpoint':
        return this.totals.addTotals(record);
      case 'session.journal_link':
        return this.context.warnings.add(
          'history-unsure',
          'the earlier events are in an archive beside this file, which is not read',
          line,
        );
      case 'assistant.usage':
        return this.totals.addCall(record, head.model);
      case 'session.context_cleared':
        head.tip = agent.waiting = undefined;
        agent.cleared = { seed: data.initialMessage, line };
        return;
      case 'session.snapshot_rewind':
        return this.rewind(record);
      case 'subagent.started':
        if (agent !== this.main) thread.startedBy = asText(data.toolCallId);
        return;
      case 'session.truncation':
        return this.context.warnings.add(
          'history-unsure',
          'the client cut its history here, and the log does not say what it removed',
          line,
        );
      case 'session.compaction_start':
        agent.summarised = agent.builder.messages().length;
        return;
      case 'session.compaction_complete':
        this.totals.addCompaction(record, head.model);
        break;
      case 'assistant.message':
        this.totals.addReply(record, head.model);
        break;
      case 'user.message':
        if (agent === this.main) this.title ??= titleFromPrompt(data.content);
        else if (!head.tip) thread.label = `Subagent: ${titleFromPrompt(data.content) ?? this.subagents.size}`;
    }
    event.message = this.readMessage(agent, record);
    if (!event.message || !INSTRUCTIONS.has(type)) return;
    if (data.lifetime === 'persistent') (agent.lasting ??= new Set()).add(event.message);
    (agent.waiting ??= []).push(event);
    const last = head.tip?.message;
    if (last?.role !== 'tool' && !last?.parts.some(({ kind }) => kind === 'call')) appendWaiting(agent);
  }

  contents(): IndexedFile {
    const { warnings } = this.context;
    const { open } = this.totals;
    warnings.remove('no-usage');
    if (open > 0)
      warnings.add(
        'no-usage',
        `the input of ${plural(open, 'call')} is unknown and left out: Copilot CLI logs it only when a session is closed`,
      );
    const subagents = [...this.subagents.values()].flatMap(({ builder }) => (builder.head.tip ? [builder.thread] : []));
    return {
      ...this.session,
      title: this.title,
      window: this.window,
      threads: [this.main.builder.thread, ...subagents],
      summedCalls: this.totals.list(),
      toolCalls: this.toolCalls.count,
      preserved: [],
    };
  }

  private agentOf(id: string | undefined): Agent {
    let agent = id === undefined ? this.main : this.subagents.get(id);
    if (agent) return agent;
    this.subagents.set(id ?? '', (agent = { builder: new ChatBuilder(this.context, this.toolCalls) }));
    Object.assign(agent.builder.thread, { label: 'Subagent', startedBy: id });
    return agent;
  }

  /** Without a list of events, all from the named one on are gone. */
  private rewind({ value, line }: JsonRecord): void {
    const { upToEventId, eventIds } = asObject(value.data);
    const all = [...this.events.keys()];
    this.context.budget.revisit(all.length);
    const from = all.indexOf(upToEventId);
    if (from < 0)
      return this.context.warnings.add('history-unsure', 'the session was rewound to an event that is not in the file', line);
    const removed = new Set(Array.isArray(eventIds) ? asList(eventIds) : all.slice(from));
    const rewound = new Set<Agent>();
    for (const id of all.slice(from)) {
      const event = this.events.get(id);
      if (!event) continue;
      const { builder } = event.agent;
      if (removed.has(id)) {
        if (!rewound.has(event.agent)) builder.head.tip = event.before;
        rewound.add(event.agent);
        this.events.delete(id);
        event.agent.waiting = event.agent.waiting?.filter((each) => each !== event);
      } else if (rewound.has(event.agent)) {
        event.before = builder.head.tip;
        if (event.message && !event.agent.waiting?.includes(event)) builder.append(event.message);
      }
    }
  }

  /** Returns the message that the event adds. All but an instruction are appended. */
  private readMessage(agent: Agent, record: JsonRecord): Message | undefined {
    const { value, line } = record;
    const { builder, cleared } = agent;
    const translated = translate(value);
    // A tool clears the history, and its own result goes with the rest.
    if (!translated || (cleared && value.type === 'tool.execution_complete')) return undefined;
    const index = (): Message =>
      builder.index(
        { ...translated, time: timeOf(value.timestamp) },
        line,
        derivedRef(this.context.messages.file.ref(record), jsonOfEvent),
      );
    if (value.type === 'system.message') {
      if (agent.systemHash !== (agent.systemHash = hashText(textOf(translated.json.content))))
        builder.head.setup = { ...builder.head.setup, preamble: [index()] };
      return undefined;
    }
    if (INSTRUCTIONS.has(value.type)) return index();
    if (cleared && value.type === 'assistant.message') builder.add(textMessage('user', [textOf(cleared.seed)]), cleared.line);
    agent.cleared = undefined;
    const message = index();
    if (translated.origin === 'summary') builder.compact([message, ...sinceSummarised(agent)]);
    else builder.append(message);
    return translated.origin === 'summary' ? undefined : message;
  }
}

function appendWaiting(agent: Agent): void {
  for (const event of agent.waiting?.splice(0) ?? []) {
    event.before = agent.builder.head.tip;
    if (event.message) agent.builder.append(event.message);
  }
}

/** A reply stays with its results. */
function sinceSummarised(agent: Agent): Message[] {
  const messages = agent.builder.messages();
  let start = agent.summarised ?? messages.length;
  while (start > 0 && messages[start]?.role === 'tool') start--;
  agent.summarised = undefined;
  return messages.filter((message, at) => at >= start || agent.lasting?.has(message));
}

function jsonOfEvent(event: unknown): unknown {
  return translate(asObject(event))?.json;
}

function translate({ type, data: fields }: JsonObject): Translated | undefined {
  const data = asObject(fields);
  const fromClient = (text: unknown, origin: Message['origin']): Translated | undefined => {
    const message = textMessage('user', [textOf(text)]);
    return message && { ...message, origin };
  };
  switch (type) {
    case 'system.message':
      return textMessage('system', [textOf(data.content)]);
    case 'user.message': {
      const isSkill = textOf(data.source).startsWith('skill-') || textOf(data.content).startsWith('<skill-context ');
      if (isSkill || data.isAutopilotContinuation) return fromClient(data.transformedContent ?? data.content, 'client');
      const message = textMessage('user', [textOf(data.transformedContent ?? data.content)]);
      return message && { ...message, clientText: (text) => aroundTyped(text, textOf(data.content), 'reminder') ?? [] };
    }
    case 'system.notification':
    case 'instruction.update':
    case 'session.mode_notice_delivered':
      return data.instructionUpdatePersisted ? undefined : fromClient(data.content, 'client');
    case 'session.compaction_complete':
      return data.success ? fromClient(data.summaryContent, 'summary') : undefined;
    case 'assistant.message':
      return replyMessage({
        text: textOf(data.content),
        reasoning: asText(data.reasoningText),
        calls: asList(data.toolRequests)
          .map(asObject)
          .map(({ toolCallId, name, arguments: input }) => ({ id: toolCallId, name, input })),
      });
    case 'tool.execution_complete':
      // A command that the user ran answers no call.
      if (data.isUserRequested) return undefined;
      return resultMessage(
        data.toolCallId,
        [textOf(asObject(data.result).content ?? asObject(data.error).message)],
        data.success === false,
      );
    default:
      return undefined;
  }
}

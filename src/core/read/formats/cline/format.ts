// Cline and Roo Code: a task's list of messages, or a session of Cline's SDK, which wraps that list.
import type { JsonRecord } from '../../../base/json/records';
import { asList, asObject, asText, checkNesting, isObject, type JsonObject, textOf } from '../../../base/json/value';
import { neighbourJson } from '../../reader/neighbours';
import { detach } from '../../../base/text/code-points';
import type { Lack } from '../../../model/transcript/format-info';
import { isBilled, tokenCount } from '../../../model/transcript/usage';
import type { RecordFormat } from '../../reader/format';
import type { IndexedFile, ReaderContext } from '../../reader/reader';
import { editorFoldersOf, folderFrom, type Machine } from '../../reader/storage';
import { titleFromPrompt } from '../translated/title';
import { itemsOf, type Placed, WholeFileReader } from '../translated/whole-file';
import { timeOf } from '../../reader/time';
import { UsageReader } from '../../reader/usage';
import { blocksOf } from './blocks';
import { DisplayLog, HISTORY_FILE, readTaskFile } from './display-log';
import { type TaskChange, environmentOf, type StoredTaskMessage, TaskBuilder, type TaskCall } from './task';

const EXTENSIONS = ['saoudrizwan.claude-dev', 'rooveterinaryinc.roo-cline'];
const SESSION_FILE = /\.messages\.json$/;
const WORKING_FOLDER = /^# Current Work(?:ing|space) Directory \((.{1,1000})\) Files/m;
const WINDOW = /^# Context Window Usage\n.{1,20} \/ (\d.{0,10})K tokens used/m;
const SMALLEST_WINDOW = 4000;

export const cline: RecordFormat = {
  id: 'cline',
  label: 'Cline or Roo Code',
  recognises: (value) =>
    isSession(value) || isShown(value) || ('role' in value && (isObject(value.modelInfo) || hasEnvironment(value))),
  create: (context) => new TaskReader(context),
  storage: {
    folders: (machine) => [
      ...editorFoldersOf(machine).flatMap((user) => EXTENSIONS.map((id) => `${user}/globalStorage/${id}/tasks`)),
      ...listDataFolders(machine),
    ],
    sessions: ['*/api_conversation_history.json', '*/*.messages.json'],
  },
};

function isSession(value: JsonObject): boolean {
  return tokenCount(value.version) === 1 && 'sessionId' in value && 'agent' in value && Array.isArray(value.messages);
}

/** An entry of "ui_messages.json". */
function isShown(value: JsonObject): boolean {
  return 'ts' in value && ('say' in value || 'ask' in value);
}

function hasEnvironment(message: JsonObject): boolean {
  return (
    message.role === 'user' &&
    asList(message.content).some((block) => asText(asObject(block).text)?.startsWith('<environment_details>'))
  );
}

class TaskReader extends WholeFileReader {
  private readonly messages: StoredTaskMessage[] = [];
  private readonly usage: UsageReader;
  private readonly shown: JsonObject[] = [];
  private session?: Placed;

  constructor(private readonly context: ReaderContext) {
    super();
    this.usage = new UsageReader(context.warnings);
  }

  protected read(record: JsonRecord): void {
    if (isShown(record.value)) return void this.shown.push(record.value);
    if (!isSession(record.value)) return this.add(record);
    this.session ??= { value: record.value, line: record.line };
    for (const item of itemsOf(record, 'messages')) this.add(item);
  }

  protected finish(): IndexedFile {
    const { messages, session, shown } = this;
    if (messages.length === 0 && shown.length > 0) {
      for (const value of asList(readTaskFile(this.context.neighbours, HISTORY_FILE)))
        this.add({ value: asObject(value), line: 1 });
      if (messages.length === 0) return this.readUsageAlone();
    }
    const builder = new TaskBuilder(this.context);
    const system = asText(session?.value.system_prompt);
    if (system) builder.head.setup.preamble = [builder.index({ json: { role: 'system', content: system } }, session?.line ?? 1)];
    const opening = messages[0]?.value ?? {};
    const log = new DisplayLog(this.context.neighbours, messages, shown);
    const logged = log.calls(this.usage);
    const calls = logged.some(({ usage }) => isBilled(usage))
      ? logged
      : messages.flatMap((message, at) => this.callOf(message, at));
    const compaction = this.compaction(calls);
    builder.build(messages, calls, [...log.changes(), ...compaction]);
    const { thread, summedCalls } = builder;
    const lacks: (Lack | false)[] = [
      !system && 'system-prompt',
      'tools',
      thread.requests.length === 0 && (summedCalls.length > 0 ? 'cache-split' : 'usage'),
    ];
    summedCalls.push(...log.sums(this.usage, thread.head.model));
    const folder = WORKING_FOLDER.exec(environmentOf(opening) ?? '')?.[1];
    return {
      title: titleFromPrompt(blocksOf(opening)[0]?.text),
      folder: folder && detach(folder),
      window: readWindow(messages.findLast(({ value }) => environmentOf(value))?.value ?? {}),
      ...this.sessionFacts(),
      lacks: lacks.filter((lack) => lack !== false),
      threads: [thread],
      summedCalls,
      toolCalls: builder.toolCalls.count,
      preserved: [],
    };
  }

  private readUsageAlone(): IndexedFile {
    const { shown, context, usage } = this;
    const log = new DisplayLog(context.neighbours, [], shown);
    const { thread } = new TaskBuilder(context);
    thread.head.model = asText(asObject(shown.findLast(({ modelInfo }) => modelInfo)?.modelInfo).modelId);
    const calls = log.calls(usage).filter((call) => isBilled(call.usage));
    context.warnings.add(
      'history-incomplete',
      `only its usage is read: the messages are in "${HISTORY_FILE}", which is not beside it`,
    );
    return {
      title: titleFromPrompt(shown[0]?.text),
      lacks: ['system-prompt', 'tools', 'user-prompts', 'call-usage'],
      threads: [thread],
      summedCalls: [
        ...calls.map(({ at, ...call }) => ({ ...call, count: 1, model: call.model ?? thread.head.model })),
        ...log.sums(usage, thread.head.model),
      ],
      toolCalls: 0,
      preserved: [],
    };
  }

  /** The other files point into the list, so what is no message keeps its place too. */
  private add({ value, line }: Placed): void {
    checkNesting(value);
    const isMessage = value.role === 'user' || value.role === 'assistant';
    if (!isMessage && value.type !== 'reasoning')
      this.context.warnings.add('not-a-message', 'skipped an object that is no message', line);
    this.messages.push({ id: String(this.messages.length), value: isMessage ? value : {}, line, isHidden: !isMessage });
  }

  private callOf({ value, line }: StoredTaskMessage, at: number): TaskCall[] {
    if (!isObject(value.metrics)) return [];
    const { tokens, inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = value.metrics;
    const time = timeOf(value.ts);
    if (isObject(tokens))
      return [
        {
          at,
          time,
          usage: this.usage.of({ input: tokens.prompt, output: tokens.completion }, line),
          cachedUnsplit: tokenCount(tokens.cached),
        },
      ];
    const figures = {
      input_tokens: inputTokens,
      output_tokens: outputTokens,
      cached_tokens: cacheReadTokens,
      cache_write_tokens: cacheWriteTokens,
    };
    return [{ at, time, id: asText(value.id) && `${textOf(value.id)}:${time}`, usage: this.usage.openai(figures, line) }];
  }

  /** A session keeps all its messages, and what stands for the first of them in a file of its own. Those are put in after them. */
  private compaction(calls: TaskCall[]): TaskChange[] {
    const { messages, source_message_count } = asObject(this.beside('.compaction.json'));
    const count = tokenCount(source_message_count);
    if (count === undefined || count > this.messages.length || asList(messages).length === 0) return [];
    const line = this.messages[count - 1]?.line ?? 1;
    const added = asList(messages).map((value, index): StoredTaskMessage => ({
      id: `compacted ${index}`,
      value: asObject(value),
      line,
      isHidden: true,
    }));
    for (const message of [...added, ...this.messages.splice(count)]) this.messages.push(message);
    for (const call of calls) if (call.at >= count) call.at += added.length;
    const at = count + added.length;
    return [{ at, apply: (all) => all.slice(0, at).forEach((message, index) => (message.isHidden = index < count)) }];
  }

  /** A session's folder has its id as its name, and holds its subagents' messages too. */
  private sessionFacts(): Partial<IndexedFile> {
    if (!this.session) return {};
    const { neighbours } = this.context;
    const [sessionId, folderName] = [asText(this.session.value.sessionId), neighbours.path.at(-2)];
    const others = (): string[] =>
      neighbours.list('.').filter((name) => SESSION_FILE.test(name) && name !== neighbours.path.at(-1));
    const parentFile = (): string | undefined => others().find((name) => name === `${folderName}.messages.json`);
    if (this.session.value.agent !== 'lead') return { sessionId, parentSessionId: folderName, parentFile };
    return {
      sessionId,
      folder: asText(asObject(this.beside('.json')).cwd),
      subagentFiles: () => (folderName === sessionId ? others().map((path) => ({ path, callId: undefined })) : []),
    };
  }

  private beside(ending: string): unknown {
    const name = this.context.neighbours.path.at(-1) ?? '';
    return SESSION_FILE.test(name) ? neighbourJson(this.context.neighbours, name.replace(SESSION_FILE, ending)) : undefined;
  }
}

/** Cline tells the model its window in thousands, with the separators of the user's language: 200K, 1,000K or 131.072K. */
function readWindow(message: JsonObject): number | undefined {
  const groups = WINDOW.exec(environmentOf(message) ?? '')?.[1]?.split(/\D/);
  if (!groups) return undefined;
  const [whole, last = ''] = [Number(groups.join('')), groups.at(-1)];
  const withFraction = Math.round(1000 * Number(`${groups.slice(0, -1).join('')}.${last}`));
  const hasFraction = groups.length > 1 && !last.endsWith('0') && withFraction >= SMALLEST_WINDOW;
  return tokenCount(hasFraction ? withFraction : 1000 * whole) || undefined;
}

/** Only newer releases heed the narrower variables, so the wider one's folders may be in use too. */
function listDataFolders(machine: Machine): string[] {
  const usual = `${folderFrom(machine, 'CLINE_DIR', '~/.cline')}/data`;
  const data = folderFrom(machine, 'CLINE_DATA_DIR', usual);
  const sessions = folderFrom(machine, 'CLINE_SESSION_DATA_DIR', `${data}/sessions`);
  return [...new Set([`${data}/tasks`, sessions, `${usual}/tasks`, `${usual}/sessions`])];
}

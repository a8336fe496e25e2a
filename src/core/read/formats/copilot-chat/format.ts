// GitHub Copilot Chat, as VS Code stores or exports it: one document, or a log of changes to one.
import type { JsonRecord } from '../../../base/json/records';
import { asList, asObject, asText, isObject, type JsonObject, textOf } from '../../../base/json/value';
import { isBilled, tokenCount } from '../../../model/transcript/usage';
import { neighbourJson, type Neighbours } from '../../reader/neighbours';
import type { Message } from '../../../model/transcript/message';
import type { SummedCalls, Turn } from '../../../model/transcript/transcript';
import type { RecordFormat } from '../../reader/format';
import type { IndexedFile, ReaderContext } from '../../reader/reader';
import { editorFoldersOf } from '../../reader/storage';
import { ChatBuilder, textMessage } from '../translated/chat';
import { titleFromName, titleFromPrompt } from '../translated/title';
import { itemsOf, type Placed, WholeFileReader } from '../translated/whole-file';
import { timeOf } from '../../reader/time';
import { UsageReader } from '../../reader/usage';
import { isFirstState, PatchLog } from './patch-log';
import { loggedRounds, renderedPieces, shownRounds } from './turn';
import { aroundMarks, type ClientText, inTags } from '../../reader/client-text';

export const copilotChat: RecordFormat = {
  id: 'copilot-chat',
  label: 'Copilot Chat',
  lacks: ['system-prompt', 'tools', 'usage'],
  recognises: (value) => isFirstState(value) || isChat(value),
  create: (context) => new ChatReader(context),
  insteadOfSqlite: 'run "Chat: Export Chat…" in VS Code',
  explainRefusal: (first) =>
    'sid' in first && 'spanId' in first && 'attrs' in first
      ? 'this is a debug log of Copilot Chat; open the chat itself from Sessions, or export it with "Chat: Export Chat…"'
      : undefined,
  storage: {
    folders: (machine) =>
      editorFoldersOf(machine).flatMap((user) => [`${user}/workspaceStorage`, `${user}/globalStorage/emptyWindowChatSessions`]),
    sessions: ['*/chatSessions/*.{json,jsonl}', '*.{json,jsonl}'],
  },
};

function isChat({ requests, responderUsername }: JsonObject): boolean {
  return Array.isArray(requests) && (responderUsername !== undefined || 'requestId' in asObject(requests[0]));
}

class ChatReader extends WholeFileReader {
  private readonly log: PatchLog;
  private readonly builder: ChatBuilder;
  private readonly usage: UsageReader;
  /** Where the history stood after each turn, and each round's last message. */
  private readonly turnEnds = new Map<unknown, Turn | undefined>();
  private readonly roundEnds = new Map<unknown, Message | undefined>();
  /** What the client says of the workspace, before the first turn. */
  private opening: Message | undefined;
  private turnCount = 0;
  private readonly summedCalls: SummedCalls[] = [];

  constructor(private readonly context: ReaderContext) {
    super();
    this.log = new PatchLog(context.warnings);
    this.builder = new ChatBuilder(context);
    this.usage = new UsageReader(context.warnings);
  }

  protected read(record: JsonRecord): void {
    if (isChat(record.value)) this.log.start(record.value, record.line, itemsOf(record, 'requests'));
    else this.log.apply(record);
  }

  protected finish(): IndexedFile {
    const { log, builder } = this;
    const turns = log.turns();
    // The user has undone these, and the next prompt will remove them.
    const undone = turns.findIndex(({ value: { shouldBeRemovedOnSend: mark } }) => mark && !asObject(mark).afterUndoStop);
    const live = undone < 0 ? turns : turns.slice(0, undone);
    for (const turn of live) this.readTurn(turn);
    const head = { ...builder.head };
    for (const turn of turns.slice(live.length)) this.readTurn(turn);
    for (const branch of log.branches.toReversed()) {
      builder.head.tip = this.turnEnds.get(branch.after);
      for (const turn of branch.turns) {
        if (this.turnEnds.has(turn.value.requestId)) builder.head.tip = this.turnEnds.get(turn.value.requestId);
        else this.readTurn(turn);
      }
    }
    Object.assign(builder.head, head);
    return {
      title: titleFromName(log.state.customTitle) ?? titleFromPrompt(typedIn(turns[0]?.value ?? {})),
      sessionId: asText(log.state.sessionId),
      folder: workspaceOf(this.context.neighbours),
      window: readWindow(log.state, live.at(-1)?.value ?? {}),
      threads: [builder.thread],
      summedCalls: this.summedCalls,
      lacks: this.summedCalls.some(({ usage }) => usage.prompt > 0) ? ['system-prompt', 'tools', 'call-usage'] : undefined,
      toolCalls: builder.toolCalls.count,
      preserved: [],
    };
  }

  private readTurn({ value: turn, line }: Placed): void {
    const { builder } = this;
    const result = asObject(turn.result);
    const metadata = asObject(result.metadata);
    // Ids that stay the same while the log changes around a message.
    const key =
      asText(turn.requestId) && !this.turnEnds.has(turn.requestId) ? textOf(turn.requestId) : `turn ${this.turnCount++}`;
    const time = timeOf(turn.timestamp);
    builder.head.model = asText(metadata.resolvedModel) ?? asText(turn.modelId)?.replace(/^copilot\//, '') ?? builder.head.model;
    if (!builder.head.tip) {
      const opening = builder.add(textMessage('user', renderedPieces(metadata.renderedGlobalContext)), line, {
        id: `${key}:context`,
        time,
        origin: 'client',
      });
      this.opening ??= opening;
    }
    const rendered = textMessage('user', renderedPieces(metadata.renderedUserMessage));
    builder.add(rendered ?? textMessage('user', [typedIn(turn)]), line, { id: key, time, clientText: rendered && aroundRequest });

    const rounds = Array.isArray(metadata.toolCallRounds) ? loggedRounds(metadata) : shownRounds(turn.response);
    if (!metadata.toolCallRounds && rounds.length > 1)
      this.context.warnings.add(
        'history-unsure',
        "this turn is read from what the chat showed, which lacks most of the tools' input and output",
        line,
      );
    const summaries = new Map(
      asList(metadata.summaries ?? [metadata.summary])
        .filter(isObject)
        .map(({ toolCallRoundId, text }) => [toolCallRoundId, text]),
    );
    const ownRounds = new Set(rounds.map(({ id }) => id));
    for (const [roundId, text] of summaries) if (!ownRounds.has(roundId)) this.summarise(roundId, text, key, line);
    for (const [index, round] of rounds.entries()) {
      // Only the turn's last call has its prompt size logged, and nothing says how much of that was cached.
      if (index === rounds.length - 1) {
        const input = turn.promptTokens ?? metadata.promptTokens ?? asObject(result.usage).promptTokens;
        builder.addSize({ usage: this.usage.of({ input }, line), time, line });
      }
      round.messages.forEach((message, at) =>
        builder.add(message, line, { id: `${key}:${index}:${at}`, time: timeOf(round.time) }),
      );
      this.roundEnds.set(round.id, builder.head.tip?.message);
      if (summaries.has(round.id)) this.summarise(round.id, summaries.get(round.id), key, line);
    }
    this.turnEnds.set(turn.requestId ?? key, builder.head.tip);
    this.readTotals({ value: turn, line }, Math.max(1, rounds.length));
  }

  /** Newer chats sum a turn's calls by model. Others sum only their output. */
  private readTotals({ value: turn, line }: Placed, calls: number): void {
    const { usage, metadata } = asObject(turn.result);
    const outputTokens = turn.completionTokens ?? asObject(usage).completionTokens ?? asObject(metadata).outputTokens;
    const stated = asList(turn.modelTotals).map(asObject);
    const totals: JsonObject[] = stated.length > 0 ? stated : [{ outputTokens }];
    for (const [at, total] of totals.entries()) {
      const [input = 0, cached = 0] = [total.inputTokens, total.cachedTokens].map(tokenCount);
      const figures = {
        input_tokens: input < cached ? input + cached : input,
        cached_tokens: cached,
        output_tokens: total.outputTokens,
      };
      const sum = {
        id: asText(turn.requestId) && `${textOf(turn.requestId)}:${at}`,
        // The file does not say which model made how many calls.
        count: at === 0 ? calls : 1,
        model: asText(total.model) ?? this.builder.head.model,
        time: timeOf(turn.timestamp),
        usage: this.usage.openai(figures, line),
      };
      if (isBilled(sum.usage)) this.summedCalls.push(sum);
    }
  }

  /** A summary stands for all that came before it, up to the end of its round. */
  private summarise(roundId: unknown, text: unknown, key: string, line: number): void {
    const { builder } = this;
    const summary = textMessage('user', [textOf(text)]);
    const messages = builder.messages();
    const end = messages.findLastIndex((message) => message === this.roundEnds.get(roundId));
    if (!summary || end < 0)
      return this.context.warnings.add('history-unsure', 'the chat was summarised here, and the file does not say how far', line);
    const message = builder.index({ ...summary, id: `${key}:summary:${textOf(roundId)}`, origin: 'summary' }, line);
    builder.compact([...(this.opening ? [this.opening] : []), message, ...messages.slice(end + 1)]);
  }
}

/** The chat states it for the model in its picker, which need not have answered yet. */
function readWindow({ inputState }: JsonObject, { modelId }: JsonObject): number | undefined {
  const { identifier, metadata } = asObject(asObject(inputState).selectedModel);
  return (identifier === modelId && tokenCount(asObject(metadata).maxInputTokens)) || undefined;
}

function typedIn({ message }: JsonObject): string {
  return asText(message) ?? textOf(asObject(message).text);
}

/** VS Code notes beside a workspace's chats which folder, or which workspace file, they belong to. */
function workspaceOf(neighbours: Neighbours): string | undefined {
  if (neighbours.path.at(-2) !== 'chatSessions') return undefined;
  const { folder, workspace } = asObject(neighbourJson(neighbours, '../workspace.json'));
  const encoded = /^[\w+.-]+:\/\/[^/]*(\/.*)$/.exec(asText(folder ?? workspace) ?? '')?.[1];
  if (encoded === undefined) return undefined;
  const path = unescaped(encoded);
  return /^\/[a-z]:/i.test(path) ? path.charAt(1).toUpperCase() + path.slice(2).replaceAll('/', '\\') : path;
}

function unescaped(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** A rendered prompt is the client's but for the request in it. */
const aroundRequest: ClientText = (text) =>
  aroundMarks(text, '<userRequest>', '</userRequest>', 'environment') ??
  aroundMarks(text, '<prompt>\n', '</prompt>', 'environment') ??
  inClientTags(text);
const inClientTags = inTags({
  attachments: 'file',
  context: 'environment',
  editorContext: 'environment',
  reminderInstructions: 'reminder',
});

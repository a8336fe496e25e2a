// The Agent Trajectory Interchange Format, in which Harbor and others record a run.
import type { JsonRecord } from '../../base/json/records';
import { asList, asObject, asText, isObject, type JsonObject, textOf } from '../../base/json/value';
import type { Lack } from '../../model/transcript/format-info';
import { isInstruction } from '../../model/transcript/message';
import type { SubagentFile, SummedCalls, Thread } from '../../model/transcript/transcript';
import { isBilled, tokenCount, type Usage } from '../../model/transcript/usage';
import type { RecordFormat } from '../reader/format';
import { CallCounter, type IndexedFile, type ReaderContext } from '../reader/reader';
import { ChatBuilder, type Piece, replyMessage, resultMessage, textMessage } from './translated/chat';
import { sessionDocuments } from './translated/sessions';
import { titleFromPrompt } from './translated/title';
import { itemsOf, type Placed } from './translated/whole-file';
import { timeOf } from '../reader/time';
import { UsageReader } from '../reader/usage';

const SOURCES = new Set<unknown>(['system', 'user', 'agent']);
const WRITE_KEYS = ['cache_creation_input_tokens', 'cache_write_tokens', 'cache_creation_tokens', 'cache_write_input_tokens'];

export const atif: RecordFormat = {
  id: 'atif',
  label: 'ATIF trajectory',
  holdsMany: true,
  ...sessionDocuments(
    ({ schema_version, agent, steps }) =>
      /^(?:ATIF-v|1\.\d+$)/i.test(asText(schema_version) ?? '') && isObject(agent) && Array.isArray(steps),
    (document, context) => [new TrajectoryReader(context).read(document)],
  ),
};

class TrajectoryReader {
  private readonly toolCalls = new CallCounter();
  private readonly usage: UsageReader;
  private readonly summedCalls: SummedCalls[] = [];
  /** The call that started each subagent, by its trajectory's id and by its file. */
  private readonly starters = new Map<string, string | undefined>();
  private readonly files = new Map<string, string | undefined>();
  private isOpenCode = false;

  constructor(private readonly context: ReaderContext) {
    this.usage = new UsageReader(context.warnings);
  }

  read(document: JsonRecord): IndexedFile {
    this.isOpenCode = /opencode/i.test(textOf(asObject(document.value.agent).name));
    const steps = itemsOf(document, 'steps');
    const main = this.readThread(document, steps);
    const threads: IndexedFile['threads'] = [main];
    const waiting = itemsOf(document, 'subagent_trajectories');
    for (const trajectory of waiting) {
      const inner = (key: string): Placed[] =>
        asList(trajectory.value[key]).map((item) => ({ ...trajectory, value: asObject(item) }));
      const thread = this.readThread(trajectory, inner('steps'));
      thread.label = `Subagent: ${titleOf(inner('steps')) ?? threads.length}`;
      thread.startedBy = this.starters.get(textOf(trajectory.value.trajectory_id));
      threads.push(thread);
      for (const nested of inner('subagent_trajectories')) waiting.push(nested);
    }
    const hasCalls = threads.some(({ requests }) => requests.length > 0);
    if (!hasCalls && this.summedCalls.length === 0) this.readTotals(document, steps, main);
    const lacks: (Lack | false)[] = [
      steps[0]?.value.source !== 'system' && 'system-prompt',
      main.head.setup.preamble.length === 0 && 'tools',
      !hasCalls && (this.summedCalls.length > 0 ? 'call-usage' : 'usage'),
      !steps.some(({ value }) => timeOf(value.timestamp)) && 'times',
    ];
    const cost = asObject(document.value.final_metrics).total_cost_usd;
    return {
      title: titleOf(steps),
      lacks: lacks.filter((lack) => lack !== false),
      sessionId: asText(document.value.trajectory_id ?? document.value.session_id),
      subagentFiles: () => this.subagentFiles(),
      threads,
      summedCalls: this.summedCalls,
      clientTotal: typeof cost === 'number' && cost > 0 ? { cost, line: Infinity } : undefined,
      toolCalls: this.toolCalls.count,
      preserved: [],
    };
  }

  private readThread({ value, line }: Placed, steps: Placed[]): Thread {
    const builder = new ChatBuilder(this.context, this.toolCalls);
    const { model_name, tool_definitions: tools } = asObject(value.agent);
    builder.head.model = asText(model_name);
    builder.setPreamble({ tools: asList(tools) }, line);
    for (const step of steps) this.readStep(builder, step, step === steps.at(-1));
    const next = titleFromPrompt(value.continued_trajectory_ref);
    if (next) this.context.warnings.add('history-incomplete', `the run goes on in "${next}", which has to be opened by itself`);
    return builder.thread;
  }

  private readStep(builder: ChatBuilder, step: Placed, isLast: boolean): void {
    const { value, line } = step;
    const time = timeOf(value.timestamp);
    const results = asList(asObject(value.observation).results).map(asObject);
    const calls = asList(value.tool_calls).map(asObject);
    const callIds = new Set(calls.map(({ tool_call_id }) => asText(tool_call_id) ?? null));
    const observed = results.flatMap(({ source_call_id: id, content }) => (callIds.has(id as string) ? [] : piecesOf(content)));
    for (const result of results) this.noteSubagents(result);

    const { boundary } = asObject(asObject(value.extra).context_management);
    if (boundary === 'replace') {
      // A segment's last step may only point to the next file. The history that it replaces is then the last one known.
      const summary = textMessage('user', observed) ?? (isLast ? undefined : textMessage('user', piecesOf(value.message)));
      const instructions = builder.messages().slice(0, 1).filter(isInstruction);
      if (summary) builder.compact([...instructions, builder.index({ ...summary, time, origin: 'summary' }, line)]);
      return;
    }
    if (boundary === 'truncate')
      this.context.warnings.add(
        'history-unsure',
        'the agent cut its history here, and the file does not say what it removed',
        line,
      );
    if (!SOURCES.has(value.source))
      this.context.warnings.add('odd-message', "a step has an unknown source, and is taken as the user's", line);
    if (value.source === 'agent') {
      this.readCall(builder, step);
      const text = piecesOf(value.message).filter((piece) => typeof piece === 'string');
      const toolCalls = calls.map((call) => ({ id: call.tool_call_id, name: call.function_name, input: call.arguments }));
      builder.add(replyMessage({ text: text.join('\n\n'), reasoning: asText(value.reasoning_content), calls: toolCalls }), line, {
        time,
      });
    } else builder.add(textMessage(value.source === 'system' ? 'system' : 'user', piecesOf(value.message)), line, { time });
    for (const { source_call_id: id, content } of results)
      if (callIds.has(id as string)) builder.add(resultMessage(id, piecesOf(content)), line, { time });
    builder.add(textMessage('user', observed), line, { time, origin: 'client' });
  }

  private readCall(builder: ChatBuilder, { value, line }: Placed): void {
    const [usage, time] = [this.readMetrics(asObject(value.metrics), line), timeOf(value.timestamp)];
    const count = value.is_copied_context ? 0 : (tokenCount(value.llm_call_count) ?? 1);
    builder.head.model = asText(value.model_name) ?? builder.head.model;
    builder.setEffort(asText(value.reasoning_effort));
    if (count === 1) builder.addCall({ usage, time, line });
    else if (count > 1 && isBilled(usage)) this.summedCalls.push({ count, usage, time, model: builder.head.model });
  }

  /** The format has no field for cache writes or reasoning, so each converter names its own, and some count them apart. */
  private readMetrics({ prompt_tokens, cached_tokens, completion_tokens, extra }: JsonObject, line: number): Usage {
    const key = WRITE_KEYS.find((name) => asObject(extra)[name]);
    const written = key && asObject(extra)[key];
    const [prompt = 0, read = 0, writes = 0, output = 0, reasoning = 0] = [
      prompt_tokens,
      cached_tokens,
      written,
      completion_tokens,
      asObject(extra).reasoning_tokens,
    ].map(tokenCount);
    const writesApart = writes > 0 && (prompt < read + writes || (key === 'cache_write_tokens' && this.isOpenCode));
    const figures = {
      prompt_tokens: writesApart ? prompt + writes : prompt_tokens,
      cached_tokens,
      cache_write_tokens: written,
      completion_tokens: reasoning > output ? output + reasoning : completion_tokens,
    };
    return this.usage.openai(figures, line);
  }

  /** Only where no step has figures, since the totals may cover other files too. */
  private readTotals({ value, line }: Placed, steps: Placed[], { head }: Thread): void {
    const perStep = (totals: unknown): JsonObject =>
      Object.fromEntries(Object.entries(asObject(totals)).map(([key, figure]) => [key.replace(/^total_/, ''), figure]));
    const totals = perStep(value.final_metrics);
    const usage = this.readMetrics({ ...totals, extra: perStep(totals.extra) }, line);
    const count = steps.filter(({ value }) => value.source === 'agent').length;
    if (isBilled(usage)) this.summedCalls.push({ count, usage, time: timeOf(steps[0]?.value.timestamp), model: head.model });
  }

  private noteSubagents({ subagent_trajectory_ref: refs, source_call_id }: JsonObject): void {
    for (const { trajectory_id: id, trajectory_path: path } of asList(refs).map(asObject)) {
      if (typeof id === 'string') this.starters.set(id, asText(source_call_id));
      if (typeof path === 'string') this.files.set(path.replace(/^\.\//, ''), asText(source_call_id));
    }
  }

  /** Only files beside it, so that a trajectory cannot have any other file read. */
  private subagentFiles(): SubagentFile[] {
    return this.context.neighbours
      .list('.')
      .flatMap((path) => (this.files.has(path) ? [{ path, callId: this.files.get(path) }] : []));
  }
}

function titleOf(steps: Placed[]): string | undefined {
  return titleFromPrompt(piecesOf(steps.find(({ value }) => value.source === 'user')?.value.message)[0]);
}

function piecesOf(content: unknown): Piece[] {
  if (!Array.isArray(content)) return [textOf(content)];
  return asList(content).map((item) => {
    const { type, text, source } = asObject(item);
    return type === 'image' ? { image: textOf(asObject(source).path) } : textOf(text ?? item);
  });
}

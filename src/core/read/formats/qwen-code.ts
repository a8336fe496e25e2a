// Qwen Code: Gemini contents in a chain of records, with a telemetry record for each model call.
import type { JsonRecord } from '../../base/json/records';
import { asList, asObject, asText, type JsonObject } from '../../base/json/value';
import { gemini } from '../../model/shapes/gemini';
import type { SummedCalls, Turn } from '../../model/transcript/transcript';
import { isBilled, tokenCount, type Usage } from '../../model/transcript/usage';
import type { RecordFormat } from '../reader/format';
import type { IndexedFile, ReaderContext } from '../reader/reader';
import { folderFrom } from '../reader/storage';
import { timeOf } from '../reader/time';
import { UsageReader } from '../reader/usage';
import { ThreadBuilder } from './translated/thread-builder';
import { titleFromName, titleFromPrompt } from './translated/title';
import { type Placed, WholeFileReader } from './translated/whole-file';

const MESSAGES = new Set<unknown>(['user', 'assistant', 'tool_result']);

export const qwenCode: RecordFormat = {
  id: 'qwen-code',
  label: 'Qwen Code',
  lacks: ['system-prompt', 'tools'],
  recognises: ({ uuid, sessionId, message, systemPayload }) =>
    Boolean(uuid && sessionId && (Array.isArray(asObject(message).parts) || systemPayload)),
  create: (context) => new QwenReader(context),
  storage: {
    folders: (machine) => [
      ...new Set(['QWEN_RUNTIME_DIR', 'QWEN_HOME'].map((variable) => `${folderFrom(machine, variable, '~/.qwen')}/projects`)),
    ],
    sessions: ['*/chats/*.jsonl'],
  },
};

class QwenReader extends WholeFileReader {
  private readonly records: Placed[] = [];
  private readonly builder: ThreadBuilder;
  private readonly usage: UsageReader;
  private readonly summedCalls: SummedCalls[] = [];
  /** For each size of prompt and output, how many replies have it and are still to be met in the telemetry. */
  private readonly replies = new Map<string, number>();
  private title?: string;
  private window?: number;

  constructor(private readonly context: ReaderContext) {
    super();
    this.builder = new ThreadBuilder(context, gemini);
    this.usage = new UsageReader(context.warnings);
  }

  protected read({ value: { toolCallResult, ...value }, line }: JsonRecord): void {
    this.records.push({ value, line });
    const size = value.type === 'assistant' && value.usageMetadata && sizeOf(this.readUsage(asObject(value.usageMetadata), line));
    if (typeof size === 'string') this.replies.set(size, (this.replies.get(size) ?? 0) + 1);
  }

  protected finish(): IndexedFile {
    const { head, thread, toolCalls } = this.builder;
    const tips = new Map<unknown, Turn | undefined>();
    for (const record of this.records) {
      const { uuid, parentUuid, type, subtype } = record.value;
      if (tips.has(parentUuid) || (subtype === 'rewind' && !parentUuid)) head.tip = tips.get(parentUuid);
      if (MESSAGES.has(type)) this.readMessage(record);
      else if (type === 'system') this.readSystem(record);
      else this.context.warnings.add('not-a-message', 'skipped an object that is no message', record.line);
      if (typeof uuid === 'string') tips.set(uuid, head.tip);
    }
    const { cwd, sessionId } = this.records.at(-1)?.value ?? {};
    const { title, summedCalls } = this;
    return {
      title,
      window: this.window,
      folder: asText(cwd),
      sessionId: asText(sessionId),
      threads: [thread],
      summedCalls,
      toolCalls: toolCalls.count,
      preserved: [],
    };
  }

  private readMessage({ value, line }: Placed): void {
    const { builder } = this;
    const [time, parts] = [timeOf(value.timestamp), asList(asObject(value.message).parts)];
    builder.head.model = asText(value.model) ?? builder.head.model;
    this.window = tokenCount(value.contextWindowSize) || this.window;
    if (value.type === 'assistant')
      builder.addCall({ id: readId(value), usage: this.readUsage(asObject(value.usageMetadata), line), time, line });
    if (parts.length === 0) return;
    const isClients = value.type === 'user' && (value.provenance ?? 'real_user') !== 'real_user';
    if (value.type === 'user' && !isClients) this.title ??= titleFromPrompt(asObject(parts[0]).text);
    const json = { role: value.type === 'assistant' ? 'model' : 'user', parts };
    builder.append(builder.index({ json, time, origin: isClients ? 'client' : undefined }, line));
  }

  private readSystem({ value, line }: Placed): void {
    const { compressedHistory, uiEvent, customTitle } = asObject(value.systemPayload);
    this.title = titleFromName(customTitle) ?? this.title;
    if (value.subtype === 'chat_compression' && Array.isArray(compressedHistory))
      this.builder.compact(
        compressedHistory.map((json, at) =>
          this.builder.index({ json: asObject(json), origin: at === 0 ? 'summary' : undefined }, line),
        ),
      );
    const event = asObject(uiEvent);
    if (event['event.name'] !== 'qwen-code.api_response') return;
    const usage = this.readUsage(
      {
        promptTokenCount: event.input_token_count,
        cachedContentTokenCount: event.cached_content_token_count,
        candidatesTokenCount: event.output_token_count,
        totalTokenCount: event.total_token_count,
      },
      line,
    );
    const replies = event.subagent_name ? 0 : (this.replies.get(sizeOf(usage)) ?? 0);
    if (replies > 0) this.replies.set(sizeOf(usage), replies - 1);
    // A retry, a compression or a background agent. The log does not show what it sent.
    else if (isBilled(usage))
      this.summedCalls.push({ id: readId(value), count: 1, model: asText(event.model), time: timeOf(value.timestamp), usage });
  }

  /** Whether the output includes the thoughts depends on the provider, so the total decides. */
  private readUsage(figures: JsonObject, line: number): Usage {
    const usage = this.usage.gemini({ ...figures, thoughtsTokenCount: 0 }, line);
    return { ...usage, output: Math.max(usage.output, (tokenCount(figures.totalTokenCount) ?? 0) - usage.prompt) };
  }
}

function sizeOf({ prompt, output }: Usage): string {
  return `${prompt} ${output}`;
}

/** A fork's copy names the record that it came from. */
function readId({ uuid, forkedFrom }: JsonObject): string | undefined {
  return asText(asObject(forkedFrom).messageUuid ?? uuid);
}

// One sample of an Inspect log: its final messages, and an event for each model call with all that the call sent.
import { sumBy } from '../../../base/common/numbers';
import { asList, asObject, asText, isObject, type JsonObject, textOf, tryParse } from '../../../base/json/value';
import type { Lack } from '../../../model/transcript/format-info';
import type { Message } from '../../../model/transcript/message';
import type { SummedCalls } from '../../../model/transcript/transcript';
import { isBilled, tokenCount, type Usage } from '../../../model/transcript/usage';
import type { IndexedFile, ReaderContext } from '../../reader/reader';
import { timeOf } from '../../reader/time';
import { UsageReader } from '../../reader/usage';
import { ChatBuilder, chatMessage, joinTexts, piecesIn, replyMessage, resultMessage, toChatTool } from '../translated/chat';
import type { Translated } from '../translated/thread-builder';
import { titleFromName } from '../translated/title';
import type { Placed } from '../translated/whole-file';

const ATTACHMENT = /"(?:attachment|tc):\/\/(\w+)"/g;

export class SampleReader {
  private readonly main: ChatBuilder;
  /** Graders and other helpers, whose calls are events too. */
  private others?: ChatBuilder;
  private readonly usage: UsageReader;
  /** Each call repeats the history, so a message is indexed once for each content. */
  private readonly byContent = new Map<string, Message | undefined>();
  private readonly byValue = new Map<unknown, Message | undefined>();
  private readonly sample: JsonObject;
  private readonly line: number;

  constructor(
    private readonly context: ReaderContext,
    private readonly header: JsonObject,
    { value, line }: Placed,
  ) {
    [this.sample, this.line] = [value, line];
    this.main = new ChatBuilder(context);
    this.usage = new UsageReader(context.warnings);
  }

  read(): IndexedFile {
    const { main, sample } = this;
    const about = asObject(this.header.eval);
    const final = this.indexAll(sample.messages);
    main.head.model = withoutProvider(about.model);
    const last = this.readEvents(final);
    // The final list may still hold what a compaction took out of the calls.
    const since = last?.reply ? final.lastIndexOf(last.reply) : -1;
    if (last && since >= 0) main.setHistory([...last.input, ...final.slice(since)], false);
    else if (final.length > 0) main.setHistory(final, false);

    const threads: IndexedFile['threads'] = this.others ? [main.thread, this.others.thread] : [main.thread];
    const hasCalls = threads.some(({ requests }) => requests.length > 0);
    const hasEvents = asList(sample.events).some((event) => asObject(event).event === 'model');
    const summedCalls = hasEvents ? [] : this.readSums(final);
    const lacks: Lack[] = hasCalls || hasEvents ? [] : ['tools', summedCalls.length > 0 ? 'call-usage' : 'usage'];
    const [id, epoch] = [textOf(sample.id), textOf(sample.epoch)];
    const title = titleFromName(`Sample ${id}${epoch === '1' ? '' : `, epoch ${epoch}`}`);
    return {
      title,
      sessionId: `${id}_epoch_${epoch}`,
      lacks,
      threads,
      summedCalls,
      toolCalls: main.toolCalls.count,
      preserved: [],
    };
  }

  /** Returns the last call of the conversation itself. */
  private readEvents(final: readonly Message[]): { input: Message[]; reply: Message | undefined } | undefined {
    const own = new Set(final.filter(({ role }) => role !== 'system'));
    let last: ReturnType<SampleReader['readEvents']>;
    let compacted = false;
    for (const event of asList(this.sample.events).map(asObject)) {
      compacted ||= event.event === 'compaction';
      if (event.event !== 'model') continue;
      const output = asObject(event.output);
      const input = this.indexAll(this.findInput(event));
      const [reply] = this.indexAll(
        asList(output.choices)
          .slice(0, 1)
          .map((choice) => asObject(choice).message),
      );
      const isOwn = final.length === 0 || [...input, reply].some((message) => message && own.has(message));
      const builder = isOwn ? this.main : this.startOthers();
      builder.head.model = asText(output.model) ?? withoutProvider(event.model);
      builder.setPreamble({ tools: asList(tryParse(this.resolve(event.tools))).map(toChatTool) }, this.line);
      builder.setHistory(input, isOwn && compacted);
      // With "read", Inspect's own cache answered and no call was made.
      if (event.cache !== 'read')
        builder.addCall({
          id: asText(event.uuid),
          usage: this.readUsage(output.usage),
          time: timeOf(event.timestamp),
          line: this.line,
        });
      if (!isOwn && reply) builder.append(reply);
      if (!isOwn) continue;
      for (const message of input) if (message.role !== 'system') own.add(message);
      [last, compacted] = [{ input, reply }, false];
    }
    return last;
  }

  private startOthers(): ChatBuilder {
    this.others ??= new ChatBuilder(this.context, this.main.toolCalls);
    this.others.thread.label = 'Graders and other calls';
    return this.others;
  }

  private findInput({ input, input_refs }: JsonObject): readonly unknown[] {
    if (asList(input).length > 0) return asList(input);
    const pool = asList(asObject(this.sample.events_data).messages);
    return asList(input_refs).flatMap((range) => {
      const part = pool.slice(tokenCount(asList(range)[0]) ?? 0, tokenCount(asList(range)[1]) ?? 0);
      this.context.budget.revisit(part.length);
      return part;
    });
  }

  private indexAll(messages: unknown): Message[] {
    return asList(messages).flatMap((value) => {
      if (!this.byValue.has(value)) {
        const translated = translate(asObject(tryParse(this.resolve(value))));
        if (translated === null) this.context.warnings.add('odd-message', 'skipped a message of an unknown role', this.line);
        const key = JSON.stringify(translated?.json ?? null);
        if (!this.byContent.has(key)) this.byContent.set(key, translated ? this.main.index(translated, this.line) : undefined);
        this.byValue.set(value, this.byContent.get(key));
      }
      return this.byValue.get(value) ?? [];
    });
  }

  /** As JSON, with each attachment in the place of its key. */
  private resolve(value: unknown): string {
    const attachments = asObject(this.sample.attachments);
    return JSON.stringify(value ?? null).replace(ATTACHMENT, (reference, key: string) => {
      const text = asText(attachments[key]);
      if (text === undefined)
        this.context.warnings.add('odd-message', 'a message names an attachment that the log lacks', this.line);
      return text === undefined ? reference : JSON.stringify(text);
    });
  }

  private readSums(final: readonly Message[]): SummedCalls[] {
    const sums = Object.entries(asObject(this.sample.model_usage));
    const replies = sumBy(final, ({ role }) => (role === 'assistant' ? 1 : 0));
    return sums
      .map(([model, figures]) => ({
        count: sums.length === 1 || model === asObject(this.header.eval).model ? replies : 0,
        model: withoutProvider(model),
        time: timeOf(asObject(this.header.eval).created),
        usage: this.readUsage(figures),
      }))
      .filter(({ usage }) => isBilled(usage));
  }

  /** Older releases count the cache in the input for some providers, which the total gives away. */
  private readUsage(figures: unknown): Usage {
    const { input_tokens, input_tokens_cache_read, input_tokens_cache_write, output_tokens, total_tokens } = asObject(figures);
    const mayHoldCache = tokenCount(total_tokens) === (tokenCount(input_tokens) ?? 0) + (tokenCount(output_tokens) ?? 0);
    return this.usage.of(
      { input: input_tokens, cacheRead: input_tokens_cache_read, cacheWrite: input_tokens_cache_write, output: output_tokens },
      this.line,
      { mayHoldCache },
    );
  }
}

function withoutProvider(model: unknown): string | undefined {
  return asText(model)?.replace(/^[^/]*\//, '');
}

function translate(message: JsonObject): Translated | undefined | null {
  const { role, content, tool_calls, tool_call_id, error } = message;
  if (role === 'tool')
    return resultMessage(
      tool_call_id,
      isObject(error) ? [`Error: ${textOf(error.message)}`] : piecesIn(content),
      isObject(error),
    );
  if (role !== 'assistant') return chatMessage(message);
  const thoughts = asList(content)
    .map(asObject)
    .filter(({ type }) => type === 'reasoning');
  return replyMessage({
    text: joinTexts(Array.isArray(content) ? content.filter((block) => asObject(block).type !== 'reasoning') : content),
    reasoning: thoughts.map(({ reasoning, redacted, summary }) => textOf(redacted ? summary : reasoning)).join('\n\n'),
    sealed: sumBy(thoughts, ({ reasoning, redacted, signature }) => textOf(redacted ? reasoning : signature).length),
    calls: asList(tool_calls)
      .map(asObject)
      .map(({ id, function: name, arguments: input }) => ({ id, name, input })),
  });
}

// Builds one conversation from OpenHands' events, of version 0 or 1.
import { sumBy } from '../../../base/common/numbers';
import { asList, asObject, asText, isObject, type JsonObject, textOf, valueAt } from '../../../base/json/value';
import type { Lack } from '../../../model/transcript/format-info';
import type { Message } from '../../../model/transcript/message';
import type { SummedCalls, Turn } from '../../../model/transcript/transcript';
import { isBilled, tokenCount, type Usage } from '../../../model/transcript/usage';
import type { IndexedFile, ReaderContext } from '../../reader/reader';
import { timeOf } from '../../reader/time';
import { UsageReader } from '../../reader/usage';
import {
  ChatBuilder,
  chatMessage,
  joinTexts,
  type Piece,
  piecesIn,
  replyMessage,
  resultMessage,
  textMessage,
  toChatTool,
} from '../translated/chat';
import type { Translated } from '../translated/thread-builder';
import { titleFromPrompt } from '../translated/title';
import type { Placed } from '../translated/whole-file';

/** They change only what the screen shows. */
const UNSENT =
  /^(?:null|agent_state_changed|change_agent_state|recall|condensation_request)$|^(?:Pause|Token|ConversationState|ConversationError|LLMCompletionLog|CondensationRequest|HookExecution)/;

export class ConversationReader {
  private readonly builder: ChatBuilder;
  private readonly usage: UsageReader;
  /** The event that each message came from, by which a condensation names it. */
  private readonly eventIds = new Map<Message, unknown>();
  /** One reply makes an event for each of its calls. */
  private readonly actions = new Map<unknown, JsonObject[]>();
  /** Version 1 keeps usage apart from the events. What no reply takes from here is added up at the end. */
  private readonly billed = new Map<unknown, SummedCalls>();
  private title?: string;
  /** By model, as its usage states it. */
  private readonly windows = new Map<string | undefined, number>();

  constructor(
    private readonly context: ReaderContext,
    private readonly events: readonly Placed[],
    private readonly state: JsonObject = {},
  ) {
    this.builder = new ChatBuilder(context);
    this.usage = new UsageReader(context.warnings);
  }

  read(): IndexedFile {
    const { head, thread, toolCalls } = this.builder;
    head.model = asText(valueAt(this.state, ['agent', 'llm', 'model']));
    this.readStats();
    for (const { value } of this.events)
      if (value.kind === 'ActionEvent' && !this.actions.get(responseId(value))?.push(value))
        this.actions.set(responseId(value), [value]);
    const tips = new Map<unknown, Turn | undefined>();
    const answered = new Set<unknown>();
    for (const event of this.events) {
      if (tips.has(event.value.parent_id)) head.tip = tips.get(event.value.parent_id);
      if ('kind' in event.value) this.readVersion1(event);
      else this.readVersion0(event, answered);
      tips.set(event.value.id, head.tip);
    }
    const summedCalls = [...this.billed.values()];
    const lacks: (Lack | false)[] = [
      ...(head.setup.preamble.length === 0 ? (['system-prompt', 'tools'] as const) : []),
      thread.requests.length === 0 && (summedCalls.length > 0 ? 'call-usage' : 'usage'),
    ];
    return {
      title: this.title,
      sessionId: asText(this.state.id),
      folder: asText(valueAt(this.state, ['workspace', 'working_dir'])),
      window: this.windows.get(head.model) || tokenCount(valueAt(this.state, ['agent', 'llm', 'max_input_tokens'])) || undefined,
      lacks: lacks.filter((lack) => lack !== false),
      threads: [thread],
      summedCalls,
      toolCalls: toolCalls.count,
      preserved: [],
    };
  }

  private readVersion0(event: Placed, answered: Set<unknown>): void {
    const { value, line } = event;
    const { action, observation, source, content } = value;
    const [args, call] = [asObject(value.args), asObject(value.tool_call_metadata)];
    const response = asObject(call.model_response);
    if (action && call.model_response) {
      if (answered.has(response.id ?? null)) return;
      if (response.id) answered.add(response.id);
      this.builder.head.model = asText(response.model) ?? this.builder.head.model;
      this.noteWindow(this.builder.head.model, asObject(asObject(value.llm_metrics).accumulated_token_usage));
      const usage = this.usage.openai(asObject(response.usage), line);
      this.builder.addCall({ id: asText(response.id), usage, time: timeOf(value.timestamp), line });
      this.add(chatMessage({ ...asObject(valueAt(response, ['choices', 0, 'message'])), role: 'assistant' }), event);
    } else if (observation && call.tool_call_id) {
      const extras = asObject(value.extras);
      this.addResult(
        resultMessage(call.tool_call_id, [textOf(content)], observation === 'error'),
        event,
        asObject(extras.metadata).exit_code ?? extras.exit_code,
      );
    } else if (action === 'system') this.builder.setPreamble({ tools: asList(args.tools), system: textOf(args.content) }, line);
    else if (action === 'condensation') this.condense(args, event);
    else if (action === 'message' && source === 'user')
      this.addPrompt([textOf(args.content), ...asList(args.image_urls).map((url) => ({ image: textOf(url) }))], event);
    else if (observation === 'recall') this.add(textMessage('user', describeRecall(asObject(value.extras))), event, 'client');
    else if (!UNSENT.test(textOf(action ?? observation))) this.readPlain(event);
  }

  /** Without function calling, an action is a reply's text and its observation is a prompt. */
  private readPlain(event: Placed): void {
    const { action, source, content, message, args } = event.value;
    const { thought, content: said, command, code } = asObject(args);
    const text = action
      ? [thought, said ?? command ?? code ?? message].map(textOf).filter(Boolean).join('\n\n')
      : textOf(content);
    if (action && source === 'agent') {
      if (this.add(replyMessage({ text }), event))
        this.builder.thread.unmeteredReplies = (this.builder.thread.unmeteredReplies ?? 0) + 1;
    } else this.add(textMessage('user', [text]), event, 'client');
  }

  private readVersion1(event: Placed): void {
    const { value, line } = event;
    const message = asObject(value.llm_message);
    if (value.kind === 'SystemPromptEvent')
      this.builder.setPreamble(
        {
          tools: asList(value.tools).map(readTool),
          system: joinTexts([value.system_prompt, value.dynamic_context ?? []].flat()),
        },
        line,
      );
    else if (value.kind === 'Condensation') this.condense(value, event);
    else if (value.kind === 'ActionEvent') {
      const actions = this.actions.get(responseId(value)) ?? [];
      if (actions[0] === value) this.addReply(value, value.thought, actions, event);
    } else if (message.role === 'assistant') this.addReply(message, message.content, [], event);
    else if (value.kind === 'MessageEvent') {
      this.addPrompt(piecesIn(message.content), event);
      this.add(textMessage('user', piecesIn(value.extended_content)), event, 'client');
    } else if (value.tool_call_id && value.source !== 'user' && value.kind !== 'ACPToolCallEvent') {
      const observation = asObject(value.observation);
      const content = observation.content ?? observation.output ?? value.error ?? value.rejection_reason ?? observation;
      const failed = observation.is_error === true || value.error !== undefined;
      this.addResult(resultMessage(value.tool_call_id, piecesIn(content), failed), event, observation.exit_code);
    } else if (!UNSENT.test(textOf(value.kind)))
      this.context.warnings.add('not-a-message', 'skipped an event of an unknown kind', line);
  }

  private addReply(
    { reasoning_content, thinking_blocks }: JsonObject,
    text: unknown,
    actions: JsonObject[],
    event: Placed,
  ): void {
    const call = this.billed.get(event.value.llm_response_id);
    this.billed.delete(event.value.llm_response_id);
    this.builder.head.model = call?.model ?? this.builder.head.model;
    if (call) this.builder.addCall({ id: call.id, usage: call.usage, time: timeOf(event.value.timestamp), line: event.line });
    const calls = actions.map(({ tool_call, tool_call_id, tool_name }) => {
      const { arguments: input, function: nested } = asObject(tool_call);
      return { id: tool_call_id, name: tool_name, input: input ?? asObject(nested).arguments };
    });
    const sealed = sumBy(asList(thinking_blocks), (block) => textOf(asObject(block).signature).length);
    this.add(replyMessage({ text: joinTexts(text), reasoning: asText(reasoning_content), sealed, calls }), event);
  }

  private addPrompt(pieces: Piece[], event: Placed): void {
    this.title ??= titleFromPrompt(pieces[0]);
    this.add(textMessage('user', pieces), event, event.value.source === 'user' ? undefined : 'client');
  }

  private addResult(result: Translated, event: Placed, exitCode: unknown): void {
    const part = this.add(result, event)?.parts[0];
    // It is -1 while the command still runs.
    if (part && typeof exitCode === 'number' && exitCode >= 0) part.exitCode = exitCode;
  }

  private add(
    translated: Translated | undefined | null,
    { value, line }: Placed,
    origin?: Message['origin'],
  ): Message | undefined {
    const message = this.builder.add(translated ?? undefined, line, { time: timeOf(value.timestamp), origin });
    if (message) this.eventIds.set(message, value.id);
    return message;
  }

  private condense(facts: JsonObject, { value, line }: Placed): void {
    const listed = new Set(asList(facts.forgotten_event_ids));
    const [from, to] = [tokenCount(facts.forgotten_events_start_id) ?? Infinity, tokenCount(facts.forgotten_events_end_id) ?? -1];
    const isForgotten = (id: unknown): boolean => listed.has(id) || (typeof id === 'number' && from <= id && id <= to);
    const messages = this.builder.messages();
    const gap = messages.findIndex((message) => isForgotten(this.eventIds.get(message)));
    // Results that were made up, and the summary before, come from no event.
    const kept = messages.filter((message) => this.eventIds.has(message) && !isForgotten(this.eventIds.get(message)));
    const summary = textMessage('user', [textOf(facts.summary)]);
    // The offset counts events that are no messages here, so the summary goes where the first message went.
    const at = gap < 0 ? kept.length : kept.filter((message) => messages.indexOf(message) < gap).length;
    if (summary) kept.splice(at, 0, this.builder.index({ ...summary, origin: 'summary', time: timeOf(value.timestamp) }, line));
    this.builder.compact(kept);
  }

  /** Events with the key "stats" hold running totals, so only the last counts. */
  private readStats(): void {
    const last = this.events.findLast(
      ({ value }) => value.key === 'stats' || (value.key === 'full_state' && asObject(value.value).stats),
    );
    const logged = last?.value.key === 'stats' ? last.value.value : asObject(last?.value.value).stats;
    const time = timeOf(this.events.at(-1)?.value.timestamp);
    const byUse = Object.values(asObject(asObject(this.state.stats ?? logged).usage_to_metrics));
    const ofRun = this.events.some(({ value }) => 'kind' in value) && isObject(this.state.metrics) ? [this.state.metrics] : [];
    for (const metrics of (byUse.length > 0 ? byUse : ofRun).map(asObject)) {
      const each = asList(metrics.token_usages).map(asObject);
      for (const figures of each.length > 0 ? each : [asObject(metrics.accumulated_token_usage)]) {
        const id = each.length > 0 ? asText(figures.response_id) : undefined;
        const count = each.length > 0 ? 1 : asList(metrics.costs).length || this.countReplies(byUse.length);
        const call = {
          id,
          count,
          model: asText(figures.model) ?? asText(metrics.model_name),
          time,
          usage: this.readUsage(figures),
        };
        this.noteWindow(call.model, figures);
        if (isBilled(call.usage)) this.billed.set(id === undefined || this.billed.has(id) ? call : id, call);
      }
    }
  }

  private noteWindow(model: string | undefined, figures: JsonObject): void {
    const window = tokenCount(figures.context_window);
    if (window) this.windows.set(model, window);
  }

  /** A sum does not say how many calls it holds. The first is the agent's, and has one for each reply. */
  private countReplies(sums: number): number {
    if (sums > 1 && this.billed.size > 0) return 0;
    return new Set(this.events.flatMap(({ value }) => asText(value.llm_response_id) ?? [])).size;
  }

  /** The input includes the cache, except from agents that OpenHands only hosts. */
  private readUsage({ prompt_tokens, cache_read_tokens, cache_write_tokens, completion_tokens }: JsonObject): Usage {
    return this.usage.of(
      { input: prompt_tokens, cacheRead: cache_read_tokens, cacheWrite: cache_write_tokens, output: completion_tokens },
      1,
      { mayHoldCache: true },
    );
  }
}

function responseId({ llm_response_id, id }: JsonObject): unknown {
  return llm_response_id ?? id;
}

/** Its parameters are left out, since the log holds the name of a type in their place. */
function readTool(tool: unknown): unknown {
  const { title, name, description, function: ready } = asObject(tool);
  return ready ? tool : toChatTool({ name: title ?? name, description });
}

function describeRecall({ repo_instructions, microagent_knowledge }: JsonObject): string[] {
  return [textOf(repo_instructions), ...asList(microagent_knowledge).map((each) => textOf(asObject(each).content))];
}

// The trajectories of SWE-agent and of mini-swe-agent: Chat messages, with fields that were never sent.
import type { JsonRecord } from '../../base/json/records';
import { asList, asObject, asText, type JsonObject, textOf, tryParse, valueAt } from '../../base/json/value';
import { isBilled, tokenCount } from '../../model/transcript/usage';
import type { RecordFormat } from '../reader/format';
import type { IndexedFile, ReaderContext } from '../reader/reader';
import { folderFrom } from '../reader/storage';
import { timeOf } from '../reader/time';
import { UsageReader } from '../reader/usage';
import { ChatBuilder, chatMessage, joinTexts, piecesIn, replyMessage, resultMessage } from './translated/chat';
import { sessionDocuments } from './translated/sessions';
import type { Translated } from './translated/thread-builder';
import { titleFromName } from './translated/title';
import { itemsOf, type Placed } from './translated/whole-file';

export const sweAgent: RecordFormat = {
  id: 'swe-agent',
  label: 'SWE-agent',
  holdsMany: true,
  ...sessionDocuments((value) => isMini(value) || isRun(value) || isRun(asObject(asList(value.attempts)[0])), readDocument),
  storage: {
    folders: (machine) => [folderFrom(machine, 'MSWEA_GLOBAL_CONFIG_DIR', '~/.config/mini-swe-agent')],
    sessions: ['*.traj', '*.traj.json'],
  },
};

function isMini({ trajectory_format, messages }: JsonObject): boolean {
  return Boolean(asText(trajectory_format)?.startsWith('mini-swe-agent')) && Array.isArray(messages);
}

function isRun({ history }: JsonObject): boolean {
  const first = asObject(asList(history)[0]);
  return 'agent' in first && 'role' in first;
}

function readDocument(document: JsonRecord, context: ReaderContext): IndexedFile[] {
  const { value } = document;
  if (isMini(value)) return [readMini(document, context)];
  if (isRun(value)) return [readRun(value, itemsOf(document, 'history'), context)];
  return itemsOf(document, 'attempts').map(({ value: attempt, line }, at) => {
    const history = asList(attempt.history).map((message) => ({ value: asObject(message), line }));
    return { ...readRun(attempt, history, context), title: `Attempt ${at + 1}` };
  });
}

function readRun(run: JsonObject, history: Placed[], context: ReaderContext): IndexedFile {
  const builder = new ChatBuilder(context);
  const config = asObject(typeof run.replay_config === 'string' ? tryParse(run.replay_config) : run.replay_config);
  const model = (builder.head.model = asText(valueAt(config, ['agent', 'model', 'name'])));
  // Old results are shortened with no mark in the history. The last step's query shows them as they were sent.
  const query = asList(asObject(asList(run.trajectory).findLast((step) => asList(asObject(step).query).length > 1)).query);
  const isSent = history[query.length]?.value.role === 'assistant';
  history.forEach(({ value, line }, at) => {
    const sent = asObject(isSent ? query[at] : undefined);
    const message = { ...value, tool_call_id: asList(value.tool_call_ids)[0], ...(sent.role === value.role && sent) };
    const isOutput = value.role === 'user' && history[at - 1]?.value.role === 'assistant' && !history[at - 1]?.value.is_demo;
    addMessage(builder, context, chatMessage(message), line, isOutput || value.is_demo === true);
  });
  const { api_calls, tokens_sent, tokens_received } = asObject(asObject(run.info).model_stats);
  const usage = new UsageReader(context.warnings).of({ input: tokens_sent, output: tokens_received }, history[0]?.line ?? 1);
  if (isBilled(usage))
    context.warnings.add('local-usage', 'SWE-agent counts tokens itself and knows nothing of the cache, so the bill may differ');
  return {
    lacks: ['tools', isBilled(usage) ? 'call-usage' : 'usage', 'times'],
    window: tokenCount(valueAt(config, ['agent', 'model', 'max_input_tokens'])) || undefined,
    threads: [builder.thread],
    summedCalls: isBilled(usage) ? [{ count: tokenCount(api_calls) ?? 0, model, usage, time: undefined }] : [],
    toolCalls: builder.toolCalls.count,
    preserved: [],
  };
}

function readMini(document: JsonRecord, context: ReaderContext): IndexedFile {
  const [builder, reader] = [new ChatBuilder(context), new UsageReader(context.warnings)];
  builder.head.model = asText(valueAt(document.value, ['info', 'config', 'model', 'model_name']));
  let hasReplied = false;
  for (const { value, line } of itemsOf(document, 'messages')) {
    const extra = asObject(value.extra);
    // With the Responses API, an item is itself the response. That of a malformed reply hangs on the error message.
    const response = value.object === 'response' ? value : asObject(extra.response);
    const time = timeOf(extra.timestamp ?? value.timestamp ?? response.created ?? response.created_at);
    builder.head.model = asText(response.model) ?? builder.head.model;
    if (response.usage)
      builder.addCall({ id: asText(response.id), usage: reader.any(asObject(response.usage), line), time, line });
    if (value.role === 'exit') continue;
    // Nobody types during a run: after the first reply, the user's role carries a command's output.
    const message = addMessage(builder, context, translateItem(value), line, hasReplied && value.role === 'user', time);
    if (message?.parts[0] && typeof extra.returncode === 'number') message.parts[0].exitCode = extra.returncode;
    hasReplied ||= message?.role === 'assistant';
  }
  return {
    title: titleFromName(document.value.instance_id),
    lacks: builder.thread.requests.length > 0 ? ['tools'] : ['tools', 'usage'],
    threads: [builder.thread],
    toolCalls: builder.toolCalls.count,
    preserved: [],
  };
}

function addMessage(
  builder: ChatBuilder,
  { warnings }: ReaderContext,
  translated: Translated | undefined | null,
  line: number,
  isClients: boolean,
  time?: number,
): ReturnType<ChatBuilder['add']> {
  if (translated === null) warnings.add('odd-message', 'skipped a message of an unknown role', line);
  const origin = isClients && translated?.json.role === 'user' ? 'client' : undefined;
  return builder.add(translated ?? undefined, line, { origin, time });
}

function translateItem(item: JsonObject): Translated | undefined | null {
  if (item.type === 'function_call_output') return resultMessage(item.call_id, piecesIn(item.output));
  if (item.object !== 'response') return chatMessage(item);
  const output = asList(item.output).map(asObject);
  const ofType = (wanted: string): JsonObject[] => output.filter(({ type }) => type === wanted);
  return replyMessage({
    text: joinTexts(ofType('message').flatMap(({ content }) => asList(content))),
    reasoning: joinTexts(ofType('reasoning').flatMap(({ summary }) => asList(summary))),
    sealed: ofType('reasoning')
      .map(({ encrypted_content }) => textOf(encrypted_content))
      .join('').length,
    calls: ofType('function_call').map(({ call_id, name, arguments: input }) => ({ id: call_id, name, input })),
  });
}

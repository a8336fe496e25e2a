import { bytesAt, locate, locateChildren } from '../../base/json/locate';
import type { JsonRecord } from '../../base/json/records';
import {
  asList,
  asObject,
  asText,
  asTexts,
  isObject,
  type JsonObject,
  type Path,
  textOf,
  tryParse,
  valueAt,
} from '../../base/json/value';
import { oneLine } from '../../base/text/format';
import type { Decoded, Decoder, Part } from '../../model/transcript/message';
import type { MessageIndex } from '../../model/transcript/message-index';
import { addTurn, newThread } from '../../model/transcript/transcript';
import type { WarningLog } from '../../base/common/warnings';
import { messageWith } from '../../model/shapes/common/message';
import { textPart } from '../../model/shapes/common/parts';
import { deepstrike, DEEPSTRIKE_BLOCKS, toolCalls, toolResult } from '../../model/shapes/deepstrike';
import { toText } from '../../base/bytes/bytes';
import type { RecordFormat } from '../reader/format';
import { CallCounter, type IndexedFile, type Reader } from '../reader/reader';
import { tokenCount } from '../../model/transcript/usage';

const PLACES: Path[] = [
  ['logical_state', 'context_vm'],
  ['checkpoint', 'logical_state', 'context_vm'],
];
const WINDOW = ['syscall', 'live_config', 'execution_policy', 'max_context_tokens'];

const KERNEL_MESSAGE: Decoder = { path: [], decode: decodeKernelMessage, write: listMessageJson };

export const deepstrikeKernel: RecordFormat = {
  ...deepstrike.format,
  recognises: (value) => placeIn(value) !== undefined,
  create: ({ warnings, messages }) => new KernelReader(warnings, messages),
};

function placeIn(value: JsonObject): Path | undefined {
  return PLACES.find((path) => isObject(valueAt(value, path)));
}

class KernelReader implements Reader {
  private latest: IndexedFile = emptyContents();
  private checkpoints = 0;

  constructor(
    private readonly warnings: WarningLog,
    private readonly messages: MessageIndex,
  ) {}

  push(record: JsonRecord): void {
    const place = placeIn(record.value);
    if (!place) return this.warnings.add('not-a-checkpoint', 'skipped an object that is no kernel checkpoint', record.line);
    if (++this.checkpoints === 2)
      this.warnings.add('several-bodies', 'the file holds several checkpoints; the last is shown', record.line);
    const state = asObject(valueAt(record.value, place));
    const values = asList(state.messages).map(asObject);
    const spans = values.length > 0 ? locateChildren(locate(record, [...place, 'messages'])) : undefined;
    const contents = emptyContents();
    const [thread] = contents.threads;
    const calls = new CallCounter();
    values.forEach((value, index) => {
      const message = this.messages.addAt(decodeKernelMessage(value), spans?.get(index) ?? record, KERNEL_MESSAGE);
      calls.add(message);
      if (value.partition === 'system') thread.head.setup.preamble.push(message);
      else thread.head.tip = addTurn(thread, thread.head.tip, message);
    });
    const task = asObject(state.task_state);
    const goal = asText(task.goal);
    this.latest = {
      ...contents,
      title: goal && oneLine(goal, 120),
      window: tokenCount(valueAt(record.value, [...place.slice(0, -1), ...WINDOW])) || undefined,
      toolCalls: calls.count,
      preserved: asTexts(task.preserved_refs),
    };
  }

  contents(): IndexedFile {
    return this.latest;
  }
}

function emptyContents(): IndexedFile {
  return {
    threads: [newThread('Main', { shape: deepstrike, preamble: [], complete: true })],
    toolCalls: 0,
    preserved: [],
  };
}

function decodeKernelMessage(value: unknown): Decoded {
  const message = asObject(value);
  const parts = [...bodyParts(asObject(message.body)), ...toolCalls(message)];
  return { ...messageWith(message, parts, ['tool_calls']), declaredTokens: tokenCount(message.tokens) };
}

function bodyParts(body: JsonObject): Part[] {
  if (body.form === 'structured') {
    const results = asList(body.durable_tool_results).map((result, index) =>
      toolResult(asObject(result), 'blocks', ['body', 'durable_tool_results', index]),
    );
    return [
      ...DEEPSTRIKE_BLOCKS.content(asObject(body.durable_content).blocks, ['body', 'durable_content', 'blocks']),
      ...results,
    ];
  }
  // A reference keeps only a preview; the full text is outside the checkpoint.
  const key = body.form === 'reference' ? 'preview' : 'text';
  return [asText(body.tool_call_id) ? toolResult(body, key, ['body']) : textPart(textOf(body[key]), ['body', key])];
}

/** A kernel checkpoint's message, as DeepStrike writes it in a message list. */
function listMessageJson({ role, parts: kept, declaredTokens }: Decoded, record: Uint8Array): string {
  const blocks = kept.filter(({ kind }) => kind !== 'call');
  const calls = kept.filter(({ kind }) => kind === 'call');
  const [first] = blocks;
  const content =
    blocks.length === 1 && first?.kind === 'text'
      ? JSON.stringify(first.text)
      : `[${blocks.map((part) => blockJson(part, record)).join()}]`;
  const toolCalls = calls.length > 0 ? `,"tool_calls":[${calls.map(callJson).join()}]` : '';
  return `{"role":"${role}","content":${content}${toolCalls},"token_count":${declaredTokens ?? 0}}`;
}

function blockJson({ kind, text, id, isError = false, images: [image] = [], block }: Part, record: Uint8Array): string {
  if (kind === 'result') return JSON.stringify({ type: 'tool_result', call_id: id, output: text, is_error: isError });
  if (kind === 'image')
    return JSON.stringify({ type: 'image', url: image?.url, data: image?.base64, media_type: image?.mediaType });
  // Such a part's text is only for showing: it leaves out a file's bytes.
  return kind === 'other' ? toText(bytesAt(record, block)) : JSON.stringify({ type: 'text', text });
}

/** Arguments that are JSON are passed on as written, so that large numbers survive. */
function callJson({ id = '', name = '', text }: Part): string {
  const json = tryParse(text) === undefined ? JSON.stringify(text) : text;
  return `{"id":${JSON.stringify(id)},"name":${JSON.stringify(name)},"arguments":${json}}`;
}

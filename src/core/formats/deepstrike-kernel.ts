import { locate, locateChildren } from '../json/locate';
import type { JsonRecord } from '../json/records';
import { asList, asObject, asText, asTexts, isObject, type JsonObject, type Path, textOf, valueAt } from '../json/value';
import { oneLine } from '../text/format';
import type { Decoded, Decoder, Part } from '../transcript/message';
import type { MessageIndex } from '../transcript/message-index';
import { addTurn, newThread } from '../transcript/transcript';
import type { WarningLog } from '../common/warnings';
import { flawOf } from './body';
import { callPart, decodeContent, resultPart, textPart } from './decode/blocks';
import { roleOf } from './decode/message';
import { CallCounter, type IndexedFile, type FormatReader, type Reader } from './reader';
import { tokenCount } from './usage';

const PLACES: Path[] = [
  ['logical_state', 'context_vm'],
  ['checkpoint', 'logical_state', 'context_vm'],
];

export const KERNEL_MESSAGE: Decoder = { path: [], decode: decodeKernelMessage };

export const deepstrikeKernel: FormatReader = {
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
      const flaw = flawOf(asList(state.messages)[index]);
      if (flaw) this.warnings.add('odd-message', flaw, message.refs[0]?.line);
      calls.add(message);
      if (value.partition === 'system') thread.head.setup.preamble.push(message);
      else thread.head.tip = addTurn(thread, thread.head.tip, message);
    });
    const task = asObject(state.task_state);
    const goal = asText(task.goal);
    this.latest = {
      ...contents,
      title: goal && oneLine(goal, 120),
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
    threads: [newThread('Main', { dialect: 'deepstrike', preamble: [], complete: true })],
    toolCalls: 0,
    preserved: [],
  };
}

function decodeKernelMessage(value: unknown): Decoded {
  const message = asObject(value);
  const calls = asList(message.tool_calls).map((call, index) => callPart(asObject(call), ['tool_calls', index]));
  return {
    role: roleOf(message) ?? 'user',
    parts: [...bodyParts(asObject(message.body)), ...calls],
    declaredTokens: tokenCount(message.tokens),
  };
}

function bodyParts(body: JsonObject): Part[] {
  if (body.form === 'structured') {
    const results = asList(body.durable_tool_results).map((result, index) =>
      resultPart(asObject(result), 'blocks', ['body', 'durable_tool_results', index]),
    );
    return [...decodeContent(asObject(body.durable_content).blocks, ['body', 'durable_content', 'blocks']), ...results];
  }
  // A reference keeps only a preview; the full text is outside the checkpoint.
  const key = body.form === 'reference' ? 'preview' : 'text';
  return [asText(body.tool_call_id) ? resultPart(body, key, ['body']) : textPart(textOf(body[key]), ['body', key])];
}

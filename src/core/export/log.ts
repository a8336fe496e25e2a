// Writes the message list of a log or checkpoint in its provider's shape.
import { toBytes, toText } from '../source/bytes';
import { type Execution, resultOf } from '../compaction/execute';
import { withChanges } from '../compaction/rewrite';
import { KERNEL_MESSAGE } from '../formats/deepstrike-kernel';
import { editJson } from '../json/edit';
import { bytesAt, childrenOf } from '../json/locate';
import { OPEN_ARRAY, OPEN_OBJECT, QUOTE } from '../json/scan';
import type { Item } from '../tokens/item';
import { jsonOf } from '../store/store';
import { decodeRef } from '../transcript/body';
import type { Dialect } from '../transcript/transcript';
import type { HistoryAnalysis } from '../analysis/history-analysis';
import { editsFor, isEmptied, type Marking, type MessageMarking, summaryJson } from './edits';
import { kernelJson } from './kernel';

export function exportLog(analysis: HistoryAnalysis, run: Execution, mark?: MessageMarking): string {
  const { measured, sized, transcript } = analysis;
  const { setup, model } = measured.history.prompt;
  const instructions = setup.dialect === 'responses' ? measured.preamble.slice(0, setup.preamble.length) : [];
  const kept = resultOf(run)
    .map((item) => withoutBlanks(item, sized.dialect))
    .filter((item) => !isEmptied(item) && !(item === run.summary && sized.dialect === 'deepstrike'));
  const messages = [
    ...measured.preamble.slice(instructions.length).map((item) => messageJson(analysis, item)),
    ...kept.map((item) =>
      item === run.summary
        ? summaryJson(item.texts?.[0] ?? '', sized.dialect)
        : messageJson(analysis, item, mark?.index === item.index ? mark : undefined),
    ),
  ];
  const fields = {
    model,
    instructions: instructions.map((item) => sized.rewriter.partsOf(item)[0]?.text)[0],
    preserved_refs: transcript.preserved.length > 0 ? transcript.preserved : undefined,
  };
  const head = Object.entries(fields).flatMap(([key, value]) =>
    value === undefined ? [] : [`  "${key}": ${JSON.stringify(value)},\n`],
  );
  return `{\n${head.join('')}  "messages": [${messages.map((json) => `\n    ${json}`).join(',')}\n  ]\n}`;
}

/** A log holds the blank blocks that a model wrote, which Anthropic may refuse in a request. */
function withoutBlanks(item: Item, dialect: Dialect): Item {
  const { parts } = item.message;
  if (dialect !== 'anthropic' || parts.every(({ blank }) => blank)) return item;
  return withChanges(
    item,
    parts.flatMap(({ blank }, at) => (blank && item.texts?.[at] === undefined ? [[at, null, 0]] : [])),
  );
}

function messageJson({ measured, sized }: HistoryAnalysis, item: Item, marking?: Marking): string {
  const { message } = item;
  // Also checks that the file still holds what was indexed.
  const parts = sized.rewriter.partsOf(item);
  const [opening] = message.refs;
  if (opening?.decoder === KERNEL_MESSAGE) return kernelJson(item, parts, jsonOf(opening));
  let first = 0;
  const records = message.refs.map((ref) => {
    const json = jsonOf(ref);
    const own = decodeRef(ref, json);
    const edits = editsFor(item, own, first, [], sized.dialect, marking);
    first += own.length;
    return editJson(bytesAt(json, ref.decoder.path), edits);
  });
  const [record = ''] = records;
  if (measured.history.prompt.setup.joinsUsers)
    return `{"role":"${message.role}","content":[${records.flatMap(blocksOf).join(',')}]}`;
  if (record.startsWith('"')) return `{"role":"${message.role}","content":${record}}`;
  if (!item.texts || message.declaredTokens === undefined) return record;
  return editJson(toBytes(record), [{ path: ['token_count'], op: 'replace', json: String(item.tokens) }]);
}

/** The content of one record of a reply or prompt, as the JSON of its blocks. */
function blocksOf(record: string): string[] {
  const whole = toBytes(record);
  const content = childrenOf(whole).findLast(({ key }) => key === 'content');
  const bytes = whole.subarray(content?.start ?? 0, content?.end ?? 0);
  if (bytes[0] === QUOTE) return [`{"type":"text","text":${toText(bytes)}}`];
  if (bytes[0] === OPEN_OBJECT) return [toText(bytes)];
  return bytes[0] === OPEN_ARRAY ? childrenOf(bytes).map(({ start, end }) => toText(bytes, start, end)) : [];
}

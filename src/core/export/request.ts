// Edits a request body or message list in place, so that all else in it stays byte for byte.
import type { Execution } from '../compaction/execute';
import { decodeBody } from '../formats/body';
import { editJson, type JsonEdit } from '../json/edit';
import { parseScanned } from '../json/locate';
import { asObject, type Path, valueAt } from '../json/value';
import { readSpan } from '../transcript/body';
import type { Envelope } from '../transcript/transcript';
import type { Workbench } from '../workbench';
import { editsFor, isEmptied, type Marking, summaryJson } from './edits';

export function exportRequest(
  { measured, context, layout }: Workbench,
  envelope: Envelope,
  run: Execution,
  mark?: Marking & { index: number },
): string {
  const { bytes } = readSpan(measured.source, envelope);
  const { listPath } = envelope;
  const value = parseScanned(bytes);
  const body = listPath.length === 0 ? decodeBody({ messages: value }, ['messages']) : decodeBody(asObject(value), listPath);
  const lead = body.list.length - run.items.length;
  const bare = typeof valueAt(value, listPath) === 'string';
  const summary = run.summary && context.dialect !== 'deepstrike' ? (run.summary.texts?.[0] ?? '') : undefined;
  if (bare && summary !== undefined) return editJson(bytes, [{ path: listPath, op: 'replace', json: JSON.stringify(summary) }]);

  const edits: JsonEdit[] =
    summary === undefined ? [] : [{ path: listPath, op: 'prepend', before: lead, json: summaryJson(summary, context.dialect) }];
  run.items.forEach((item, index) => {
    const path: Path = bare ? listPath : [...listPath, lead + index];
    const marking = mark?.index === index ? mark : undefined;
    if (index < run.dropped || isEmptied(item)) return void edits.push({ path, op: 'remove' });
    if (!item.texts && !marking) return;
    const parts = body.list[lead + index]?.decoded.parts ?? [];
    for (const edit of editsFor(item, parts, 0, path, context.dialect, marking)) edits.push(edit);
    if (item.texts && item.message.declaredTokens !== undefined)
      edits.push({ path: [...path, 'token_count'], op: 'replace', json: String(item.tokens) });
    // A marker on a block that a Snip removes moves to the last one that is left.
    const lost = parts.findLast((part, at) => part.marker !== undefined && item.texts?.[at] === null);
    const heir = parts.findLast((part, at) => part.kind === 'text' && item.texts?.[at] !== null);
    const marker = lost && asObject(valueAt(value, [...path, ...lost.block])).cache_control;
    if (marker && heir?.slot?.at(-1) === 'text')
      edits.push({ path: [...path, ...heir.block], op: 'set', key: 'cache_control', json: JSON.stringify(marker) });
  });

  // A request may carry only so many markers. The first one behind the new one can no longer be read.
  const markers = body.markers?.explicit ?? [];
  if (mark && markers.length + (body.markers?.automatic === undefined ? 0 : 1) >= layout.rule.maxMarkers) {
    const inList = markers
      .map(({ message, part }) => ({ at: message - body.preamble.length, part }))
      .filter(({ at }) => at >= lead);
    const spare =
      (body.markers?.automatic === undefined ? inList.slice(0, -1) : inList).find(({ at }) => at - lead > mark.index) ??
      inList[0];
    const block = spare && body.list[spare.at]?.decoded.parts[spare.part]?.block;
    if (block) edits.push({ path: [...listPath, spare.at, ...block, mark.key], op: 'remove' });
  }
  return editJson(bytes, edits);
}

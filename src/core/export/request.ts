// Edits a request body or message list in place, so that all else in it stays byte for byte.
import type { Execution } from '../compaction/execute';
import { type RequestBody, decodeBody } from '../formats/body';
import { editJson, type JsonEdit } from '../json/edit';
import { parseScanned } from '../json/locate';
import { asList, asObject, type Path, valueAt } from '../json/value';
import type { Item } from '../tokens/item';
import { jsonOf } from '../store/store';
import type { Part } from '../transcript/message';
import type { Dialect, Envelope } from '../transcript/transcript';
import type { HistoryAnalysis } from '../analysis/history-analysis';
import { editsFor, isEmptied, markedText, MARKER_KEYS, type Marking, type MessageMarking, summaryJson } from './edits';

export function exportRequest(
  { sized, layout }: HistoryAnalysis,
  envelope: Envelope,
  run: Execution,
  mark?: MessageMarking,
): string {
  const bytes = jsonOf(envelope.ref);
  const { listPath } = envelope;
  const value = parseScanned(bytes);
  const body = listPath.length === 0 ? decodeBody({ messages: value }, ['messages']) : decodeBody(asObject(value), listPath);
  const lead = body.list.length - run.items.length;
  const bare = typeof valueAt(value, listPath) === 'string';
  const summary = run.summary && sized.dialect !== 'deepstrike' ? (run.summary.texts?.[0] ?? '') : undefined;
  if (bare && summary !== undefined) return editJson(bytes, [{ path: listPath, op: 'replace', json: JSON.stringify(summary) }]);

  const edits: JsonEdit[] =
    summary === undefined ? [] : [{ path: listPath, op: 'prepend', before: lead, json: summaryJson(summary, sized.dialect) }];
  run.items.forEach((item, index) => {
    const path: Path = bare ? listPath : [...listPath, lead + index];
    const marking = mark?.index === index ? mark : undefined;
    if (index < run.dropped || isEmptied(item)) return void edits.push({ path, op: 'remove' });
    if (!item.texts && !marking) return;
    const parts = body.list[lead + index]?.decoded.parts ?? [];
    // Of two replacements of one text, the first counts.
    for (const edit of keptMarkers(item, parts, value, path, sized.dialect)) edits.push(edit);
    for (const edit of editsFor(item, parts, 0, path, sized.dialect, marking)) edits.push(edit);
    if (item.texts && item.message.declaredTokens !== undefined)
      edits.push({ path: [...path, 'token_count'], op: 'replace', json: String(item.tokens) });
  });

  const displaced = mark && displacedMarker(body, lead, mark.index, layout.rule.maxMarkers);
  if (displaced) edits.push({ path: [...listPath, ...displaced, mark.key], op: 'remove' });
  return editJson(bytes, edits);
}

/**
 * A request may carry only so many markers. This is the path, from the list on, of the block whose marker makes way for
 * one on message `index`. The list opens with `lead` instructions, which have no index.
 */
function displacedMarker({ markers, preamble, list }: RequestBody, lead: number, index: number, most: number): Path | undefined {
  const { explicit = [], automatic } = markers ?? {};
  if (explicit.length + (automatic === undefined ? 0 : 1) < most) return undefined;
  const inHistory = explicit.map(({ message, part }) => ({ at: message - preamble.length, part })).filter(({ at }) => at >= lead);
  // The last marker writes the new entry. The first one behind the new marker can no longer be read.
  const candidates = automatic === undefined ? inHistory.slice(0, -1) : inHistory;
  const spare = candidates.find(({ at }) => at - lead > index) ?? inHistory[0];
  const block = spare && list[spare.at]?.decoded.parts[spare.part]?.block;
  return block && [spare.at, ...block];
}

/** The client's markers outlive a rewrite: one inside a result stays on its excerpt, and one on a removed text moves to the last that is left. */
function keptMarkers({ texts }: Item, parts: readonly Part[], request: unknown, path: Path, dialect: Dialect): JsonEdit[] {
  const heir = parts.findLast((part, at) => part.kind === 'text' && texts?.[at] !== null);
  const moved = parts.findLastIndex((part, at) => part.marker !== undefined && texts?.[at] === null);
  return parts.flatMap(({ kind, block, slot }, at): JsonEdit[] => {
    const text = texts?.[at];
    if (at === moved && heir?.slot?.at(-1) === 'text') {
      const marker = lastMarker([valueAt(request, [...path, ...block])]);
      return marker ? [{ path: [...path, ...heir.block], op: 'set', ...marker }] : [];
    }
    if (kind !== 'result' || !slot || typeof text !== 'string') return [];
    const marker = lastMarker(asList(valueAt(request, [...path, ...slot])));
    return marker ? [{ path: [...path, ...slot], op: 'replace', json: `[${markedText(text, dialect, marker)}]` }] : [];
  });
}

function lastMarker(blocks: readonly unknown[]): Omit<Marking, 'part'> | undefined {
  return blocks
    .map(asObject)
    .flatMap((block) => MARKER_KEYS.flatMap((key) => (block[key] ? [{ key, json: JSON.stringify(block[key]) }] : [])))
    .at(-1);
}

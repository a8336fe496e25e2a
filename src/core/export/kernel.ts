import { toText } from '../source/bytes';
import { bytesAt } from '../json/locate';
import { tryParse } from '../json/value';
import type { Item } from '../tokens/item';
import type { Part } from '../transcript/message';

/** A kernel checkpoint's message, as DeepStrike writes it in a message list. */
export function kernelJson({ message, texts, tokens }: Item, all: Part[], record: Uint8Array): string {
  const kept = all.filter((_part, at) => texts?.[at] !== null);
  const blocks = kept.filter(({ kind }) => kind !== 'call');
  const calls = kept.filter(({ kind }) => kind === 'call');
  const [first] = blocks;
  const content =
    blocks.length === 1 && first?.kind === 'text'
      ? JSON.stringify(first.text)
      : `[${blocks.map((part) => blockJson(part, record)).join()}]`;
  const toolCalls = calls.length > 0 ? `,"tool_calls":[${calls.map(callJson).join()}]` : '';
  return `{"role":"${message.role}","content":${content}${toolCalls},"token_count":${tokens}}`;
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

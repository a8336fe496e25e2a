// Messages as people read them: one line for a row, and a call's arguments without their JSON.
import { isObject, tryParse } from '../../core/json/value';
import { detach } from '../../core/text/code-points';
import { oneLine, plural } from '../../core/text/format';
import { gistOfCall } from '../../core/transcript/call-gist';
import type { Part } from '../../core/transcript/message';

const LENGTH = 200;

export function headlineOf(parts: readonly Part[]): string {
  const of = (kind: Part['kind']): Part[] => parts.filter((part) => part.kind === kind);
  const definitions = of('definition');
  if (definitions.length > 0)
    return oneLine(`${plural(definitions.length, 'tool')}: ${definitions.map(({ name }) => name).join(', ')}`, LENGTH);
  // Clients put their own notes, in tags, in front of what a person typed.
  const texts = of('text').filter(({ text }) => /\S/.test(text));
  const said = texts.find(({ text }) => !text.trimStart().startsWith('<')) ?? texts[0];
  const pieces = [
    ...of('result').map(({ text }) => text),
    withoutEmphasis(said?.text ?? ''),
    ...of('call').map(({ text }) => gistOfCall(text)),
  ];
  const line = [...new Set(pieces)]
    .slice(0, 8)
    .map((piece) => oneLine(piece, LENGTH))
    .filter(Boolean)
    .join(' · ');
  return detach(oneLine(line, LENGTH) || withoutText(parts));
}

function withoutEmphasis(text: string): string {
  return text
    .slice(0, LENGTH * 8)
    .replace(/\*\*(?=\S)([^*\n]{1,200})\*\*/g, '$1')
    .replace(/^#{1,6} /gm, '');
}

function withoutText(parts: readonly Part[]): string {
  const [first] = parts;
  if (parts.some(({ images }) => images)) return '(image)';
  if (first?.kind === 'thinking') return `(thinking) ${oneLine(first.text, LENGTH)}`;
  return first?.kind === 'other' ? oneLine(first.text, LENGTH) : first?.kind === 'call' ? '' : '(empty)';
}

/** One field after the other, with strings unescaped, so that code in an argument reads as code. */
export function readableJson(json: string): string {
  const value = tryParse(json);
  // A long number would be shown rounded.
  if (!isObject(value) || /[:,[]\s*-?\d{16}/.test(json)) return json;
  const fields = Object.entries(value).map(([key, field]) => {
    const text = typeof field === 'string' ? field : JSON.stringify(field, null, 2);
    return `${key}:${typeof field === 'string' && text.includes('\n') ? '\n' : ' '}${text}`;
  });
  return fields.join('\n') || json;
}

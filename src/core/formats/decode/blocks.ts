// Content blocks name their own type, and no two providers give one name two meanings, so one table serves them all.
import { asList, asObject, asText, isObject, type JsonObject, type Path, textOf } from '../../json/value';
import type { Image, Part } from '../../transcript/message';
import { decodeImage } from './image';

type Decoder = (block: JsonObject, path: Path) => Part;

export function textPart(text: string, block: Path, slot: Path = block): Part {
  return { kind: 'text', text, block, slot };
}

export function callPart(call: JsonObject, block: Path): Part {
  const inner = asObject(call.function ?? call.custom ?? call);
  const input = inner.input ?? inner.arguments ?? inner.action;
  return { kind: 'call', text: textOf(input), id: idOf(call.call_id ?? call.callId ?? call.id), name: asText(inner.name), block };
}

/** Any other list in a result is shown and sized as its JSON. */
export function areBlocks(values: readonly unknown[]): boolean {
  return values.every((value) => asText(asObject(value).type));
}

export function outputKeyOf(toolResult: JsonObject): 'output' | 'content' {
  return 'output' in toolResult ? 'output' : 'content';
}

/** `key` names the field of `owner` that holds the output: a string, content blocks, or any JSON. */
export function resultPart(owner: JsonObject, key: string, block: Path): Part {
  const id = idOf(owner.tool_use_id ?? owner.tool_call_id ?? owner.call_id ?? owner.callId);
  const part: Part = { kind: 'result', text: '', id, name: undefined, block, slot: [...block, key] };
  if (owner.is_error === true || owner.exception) part.isError = true;
  const output = owner[key] ?? owner.exception;
  const blocks = isObject(output) && output.type === 'computer_screenshot' ? [output] : asList(output);
  if (blocks.length === 0 || !areBlocks(blocks)) {
    part.text = Array.isArray(output) && output.length === 0 ? '' : textOf(output);
    return part;
  }
  // A result inside a result means nothing to any provider, and following it would have no bound.
  const inner = blocks.map((value) =>
    /result$/i.test(String(asObject(value).type)) ? otherPart(value, block) : decodeBlock(value, block),
  );
  const images = inner.flatMap(({ images }): Image[] => images ?? []);
  const texts = inner.filter(({ kind }) => kind !== 'image').map(({ text }) => text);
  part.text = texts.join('\n');
  if (images.length > 0) part.images = images;
  if (inner.some(({ name }) => name === 'tool_reference')) part.loadsTools = true;
  part.marker = inner.findLast(({ marker }) => marker !== undefined)?.marker;
  return part;
}

export function thinkingPart(text: string, sealed: unknown, block: Path): Part {
  return { kind: 'thinking', text, opaque: asText(sealed)?.length, block };
}

/** Kept and shown as it is, apart from a file's bytes, which say nothing as text. */
export function otherPart(value: unknown, block: Path): Part {
  const { type, $type } = asObject(value);
  const text = textOf(withoutMarker(value)).replace(
    /(?<![A-Za-z\d+/])[A-Za-z\d+/]{512}[A-Za-z\d+/=]*/g,
    (data) => `(${data.length} characters of base64)`,
  );
  return { kind: 'other', text, name: asText(type ?? $type), block };
}

function idOf(value: unknown): string | undefined {
  return typeof value === 'number' ? String(value) : asText(value);
}

const text: Decoder = (block, path) => textPart(textOf(block.text), path, [...path, 'text']);
const image: Decoder = (block, path) => ({ kind: 'image', text: '', images: [decodeImage(block)], block: path });
const reasoning: Decoder = (block, path) => thinkingPart(textOf(block.text), block.protected_data ?? block.protectedData, path);
const serverCall: Decoder = (block, path) => ({ ...callPart(block, path), server: true });
const functionResult: Decoder = (block, path) => resultPart(block, 'result', path);
const media: Decoder = (block, path) => {
  const type = asText(block.media_type ?? block.mediaType) ?? asText(block.uri)?.slice('data:'.length);
  return type?.startsWith('image/') ? image(block, path) : otherPart(block, path);
};

const DECODERS = new Map<unknown, Decoder>([
  ['text', text],
  ['input_text', text],
  ['output_text', text],
  ['thinking', (block, path) => thinkingPart(textOf(block.thinking), block.signature, path)],
  ['redacted_thinking', (block, path) => thinkingPart('', block.data, path)],
  ['text_reasoning', reasoning],
  ['reasoning', reasoning],
  ['tool_use', callPart],
  ['function_call', callPart],
  ['functionCall', callPart],
  ['server_tool_use', serverCall],
  ['mcp_tool_use', serverCall],
  ['tool_result', (block, path) => resultPart(block, outputKeyOf(block), path)],
  ['function_result', functionResult],
  ['functionResult', functionResult],
  ['image', image],
  ['image_url', image],
  ['input_image', image],
  ['computer_screenshot', image],
  ['data', media],
  ['uri', media],
]);

function decodeBlock(value: unknown, path: Path): Part {
  if (typeof value === 'string') return textPart(value, path);
  const block = asObject(value);
  const type = block.type ?? block.$type ?? (typeof block.text === 'string' ? 'text' : undefined);
  const decoder = DECODERS.get(type) ?? DECODERS.get(asText(type)?.toLowerCase());
  if (decoder) return withMarker(decoder(block, path), block);
  const serverResult = asText(type)?.endsWith('_tool_result');
  return withMarker(serverResult ? { ...resultPart(block, 'content', path), server: true } : otherPart(value, path), block);
}

/** A string, or a list of blocks. */
export function decodeContent(content: unknown, path: Path): Part[] {
  if (Array.isArray(content)) return asList(content).map((block, index) => decodeBlock(block, [...path, index]));
  if (content === undefined || content === null) return [];
  return [isObject(content) ? decodeBlock(content, path) : textPart(textOf(content), path)];
}

/** Clients move their markers with each call, so a marker is no part of what a block says. */
export function withoutMarker(value: unknown): unknown {
  if (!isObject(value)) return value;
  const { cache_control: _anthropic, prompt_cache_breakpoint: _openai, ...rest } = value;
  return rest;
}

export function withMarker(part: Part, owner: JsonObject): Part {
  const marker = owner.cache_control ?? owner.prompt_cache_breakpoint;
  if (isObject(marker)) part.marker = asText(marker.ttl) ?? '';
  return part;
}

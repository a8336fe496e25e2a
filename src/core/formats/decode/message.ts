import { asList, asObject, asText, isObject, type JsonObject, textOf } from '../../json/value';
import type { Decoded, Part, Role, Decoder } from '../../transcript/message';
import { tokenCount } from '../usage';
import { callPart, decodeContent, otherPart, resultPart, textPart, thinkingPart, withMarker, withoutMarker } from './blocks';

const ROLES = new Map<string, Role>([
  ['system', 'system'],
  ['developer', 'developer'],
  ['user', 'user'],
  ['human', 'user'],
  ['assistant', 'assistant'],
  ['ai', 'assistant'],
  ['model', 'assistant'],
  ['tool', 'tool'],
  ['function', 'tool'],
]);

export function roleName({ role }: JsonObject): string | undefined {
  return asText(isObject(role) ? role.value : role);
}

/** Nothing if the role is missing or unknown. */
export function roleOf(message: JsonObject): Role | undefined {
  const name = roleName(message) ?? '';
  return ROLES.get(name) ?? ROLES.get(name.trim().toLowerCase());
}

/** A Responses item that is no chat message. */
export function isItem({ type, role }: JsonObject): boolean {
  return (
    role === undefined &&
    typeof type === 'string' &&
    /^(?:reasoning|(?:context_)?compaction(?:_summary)?|item_reference)$|_(?:call|output)$|^mcp_/.test(type)
  );
}

/** One message or item of any API. */
export function decodeMessage(value: unknown): Decoded {
  const message = asObject(value);
  if (message.role === undefined && message.content === undefined && !message.contents) return decodeItem(message);
  if (message.type === 'reasoning') return decodeItem(message);
  const role = roleOf(message) ?? 'user';
  const decoded: Decoded = { role, parts: role === 'tool' ? toolParts(message) : contentParts(message) };
  const last = decoded.parts.at(-1);
  if (last) withMarker(last, message);
  decoded.declaredTokens = tokenCount(message.token_count);
  decoded.messageId = asText(message.message_id ?? message.messageId);
  return decoded;
}

function contentParts(message: JsonObject): Part[] {
  const key = message.contents ? 'contents' : 'content';
  const parts = decodeContent(message[key], [key]);
  const reasoningKey = message.reasoning_content === undefined ? 'reasoning' : 'reasoning_content';
  const reasoning = asText(message[reasoningKey]);
  if (reasoning) parts.unshift(thinkingPart(reasoning, undefined, [reasoningKey]));
  if (asText(message.refusal)) parts.push(textPart(textOf(message.refusal), ['refusal']));
  asList(message.tool_calls).forEach((call, index) => parts.push(callPart(asObject(call), ['tool_calls', index])));
  if (isObject(message.function_call)) parts.push(callPart(message.function_call, ['function_call']));
  return parts;
}

/** In Chat the message is itself the result. Elsewhere it holds result blocks. */
function toolParts(message: JsonObject): Part[] {
  const holdsBlocks = message.contents ?? asList(message.content).some((block) => asObject(block).type === 'tool_result');
  // DeepStrike's own compaction leaves plain text where a result stood.
  const plain = message.token_count !== undefined && message.tool_call_id === undefined;
  return holdsBlocks || plain ? contentParts(message) : [{ ...resultPart(message, 'content', []), name: asText(message.name) }];
}

const CLIENT_CALLS = /^(?:function|custom_tool|local_shell|shell|computer|apply_patch)_call$/;

function decodeItem(item: JsonObject): Decoded {
  const type = asText(item.type) ?? '';
  if (type === 'reasoning') {
    const texts = [...asList(item.summary), ...asList(item.content)].map((block) => textOf(asObject(block).text));
    return { role: 'assistant', parts: [thinkingPart(texts.join('\n\n'), item.encrypted_content, [])] };
  }
  if (type.endsWith('_call')) {
    const call = callPart(item, []);
    const server = !CLIENT_CALLS.test(type) && item.execution !== 'client';
    return { role: 'assistant', parts: [{ ...call, name: call.name ?? type.slice(0, -'_call'.length), server }] };
  }
  if (type.endsWith('_output')) {
    // Only an `output` of text can take an excerpt; a list of found tools cannot.
    if (item.output === undefined)
      return {
        role: 'tool',
        parts: [{ ...resultPart(item, 'tools', []), server: item.execution !== 'client', slot: undefined }],
      };
    return { role: 'tool', parts: [withMarker(resultPart(item, 'output', []), item)] };
  }
  const sealed = asText(item.encrypted_content);
  return {
    role: 'assistant',
    parts: [sealed ? { kind: 'other', text: '', name: type, opaque: sealed.length, block: [] } : otherPart(item, [])],
  };
}

export const MESSAGE: Decoder = { path: [], decode: decodeMessage };

/** A bare string or list of blocks that stands for a message. */
export function contentDecoder(role: Role, path: Decoder['path'] = []): Decoder {
  return { path, decode: (value) => ({ role, parts: decodeContent(value, []) }) };
}

export const TOOLS: Decoder = {
  path: [],
  decode: (value) => ({
    role: 'system',
    parts: asList(value).map((entry, index): Part => {
      const tool = asObject(entry);
      const name = asText(asObject(tool.function).name ?? tool.name ?? tool.type);
      return withMarker({ kind: 'definition', text: textOf(withoutMarker(entry)), name, block: [index] }, tool);
    }),
  }),
};

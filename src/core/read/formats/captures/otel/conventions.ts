// The prompt and the reply of a model call, from a span's attributes in each of the conventions that are in use.
import { asList, asObject, asText, isObject, type JsonObject, textOf, tryParse } from '../../../../base/json/value';
import { toChatTool } from '../../translated/chat';

interface Convention {
  /** A request body without its model. Nothing if the span does not hold the prompt in this convention. */
  request(attributes: JsonObject): JsonObject | undefined;
  /** The messages that the model wrote. */
  replies(attributes: JsonObject): unknown[];
}

const parsed = (value: unknown): unknown => (typeof value === 'string' ? tryParse(value) : value);
const objectsIn = (value: unknown): JsonObject[] => asList(parsed(value)).map((item) => asObject(parsed(item)));

const SAMPLING =
  /^(?:temperature|top_[pk]|max_(?:completion_|output_)?tokens|stop(?:_sequences)?|seed|(?:frequency|presence)_penalty)$/;

function samplingIn(fields: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => SAMPLING.test(name)));
}

/** The temperature, the limit on output and the like, as the fields of a Chat request. */
export function readSampling(attributes: JsonObject): JsonObject {
  const named = Object.entries(attributes).flatMap(([key, value]): [string, unknown][] => {
    const name = /^gen_ai\.request\.(\w+)$/.exec(key)?.[1];
    return name ? [[name === 'stop_sequences' ? 'stop' : name, value]] : [];
  });
  return samplingIn({ ...asObject(parsed(attributes['llm.invocation_parameters'])), ...Object.fromEntries(named) });
}

/** A list that was flattened into keys such as `prefix.0.role`. */
function numbered(attributes: JsonObject, prefix: string): JsonObject[] {
  const items = new Map<number, JsonObject>();
  for (const [key, value] of Object.entries(attributes)) {
    const [, index, rest] = (key.startsWith(prefix) && /^\.(\d+)\.(.+)/.exec(key.slice(prefix.length))) || [];
    if (rest === undefined) continue;
    const item = items.get(Number(index)) ?? (Object.create(null) as JsonObject);
    items.set(Number(index), item);
    item[rest] = value;
  }
  return [...items].sort(([a], [b]) => a - b).map(([, item]) => item);
}

const toolCall = (id: unknown, name: unknown, input: unknown): JsonObject => ({
  id,
  type: 'function',
  function: { name, arguments: textOf(input ?? {}) },
});

function toolDefinition(tool: JsonObject): JsonObject {
  const { name, description, parameters, input_schema, inputSchema } = asObject(tool.function ?? tool);
  return toChatTool({ name, description, parameters: parsed(parameters ?? input_schema ?? inputSchema) ?? undefined });
}

function chatBody(messages: unknown[], tools: JsonObject[]): JsonObject | undefined {
  return messages.length === 0 ? undefined : { ...(tools.length > 0 && { tools: tools.map(toolDefinition) }), messages };
}

/** Chat messages from a role with typed parts, in the conventions' spelling or a provider's. Each result is a message of its own. */
function fromParts(role: unknown, parts: readonly JsonObject[], givenCalls: JsonObject[] = []): JsonObject[] {
  const [results, calls, content, thoughts] = [[] as JsonObject[], [...givenCalls], [] as JsonObject[], [] as string[]];
  for (const part of parts) {
    const { type, id, name } = part;
    const url =
      part.uri ?? part.url ?? (type === 'blob' ? `data:${textOf(part.mime_type)};base64,${textOf(part.content)}` : undefined);
    if (type === 'tool_call' || type === 'tool_use') {
      if (givenCalls.length === 0) calls.push(toolCall(id, name, part.arguments ?? part.input));
    } else if (type === 'tool_call_response' || type === 'tool_result')
      results.push({
        role: 'tool',
        tool_call_id: part.tool_use_id ?? id,
        content: textOf(part.response ?? part.result ?? part.content),
      });
    else if (type === 'reasoning' || type === 'thinking') thoughts.push(textOf(part.content ?? part.thinking ?? part.text));
    else if (type === 'text') content.push({ type, text: textOf(part.content ?? part.text) });
    else if (url && (part.modality === 'image' || type === 'image-url')) content.push({ type: 'image_url', image_url: { url } });
    else content.push(part);
  }
  const texts = content.filter(({ text }) => text !== '');
  if (texts.length + calls.length === 0 && results.length > 0) return results;
  const [only, another] = texts;
  const message = {
    role: role === 'model' ? 'assistant' : (role ?? 'user'),
    content: !only ? (calls.length > 0 ? null : '') : !another && only.type === 'text' ? only.text : texts,
    ...(thoughts.length > 0 && { reasoning_content: thoughts.join('\n') }),
    ...(calls.length > 0 && { tool_calls: calls }),
  };
  return [...results, message];
}

/** Flat conventions keep a list of blocks as its JSON. */
function fromFlat(
  role: unknown,
  content: unknown,
  resultOf: unknown,
  calls: JsonObject[],
  more: JsonObject[] = [],
): JsonObject[] {
  if (role === 'tool' && resultOf !== undefined)
    return [{ role, tool_call_id: resultOf, content: textOf(content) + more.map(({ text }) => textOf(text)).join('\n') }];
  const blocks = textOf(content).startsWith('[') ? objectsIn(content) : [];
  const areBlocks = blocks.length > 0 && blocks.every(({ type }) => /^(?:text|image|tool_|thinking)/.test(asText(type) ?? ''));
  return fromParts(role, [...(areBlocks ? blocks : [{ type: 'text', content }]), ...more], calls);
}

function genAiMessages(value: unknown): JsonObject[] {
  return objectsIn(value).flatMap((message) => (message.parts ? fromParts(message.role, objectsIn(message.parts)) : [message]));
}

const genAi: Convention = {
  request(attributes) {
    const instructions = attributes['gen_ai.system_instructions'];
    const parts = Array.isArray(parsed(instructions)) ? objectsIn(instructions) : [{ type: 'text', content: instructions }];
    const messages = genAiMessages(attributes['gen_ai.input.messages'] ?? attributes['gen_ai.prompt']);
    const system = instructions && messages.length > 0 && messages[0]?.role !== 'system' ? fromParts('system', parts) : [];
    return chatBody([...system, ...messages], objectsIn(attributes['gen_ai.tool.definitions']));
  },
  replies: (attributes) => genAiMessages(attributes['gen_ai.output.messages'] ?? attributes['gen_ai.completion']),
};

function openLlmetryMessages(attributes: JsonObject, prefix: string): JsonObject[] {
  return numbered(attributes, prefix).flatMap((message) => {
    const calls = numbered(message, 'tool_calls').map((call) => toolCall(call.id, call.name, call.arguments));
    return fromFlat(message.role, message.content, message.tool_call_id, calls);
  });
}

const openLlmetry: Convention = {
  request: (attributes) =>
    chatBody(openLlmetryMessages(attributes, 'gen_ai.prompt'), numbered(attributes, 'llm.request.functions')),
  replies: (attributes) => openLlmetryMessages(attributes, 'gen_ai.completion'),
};

function openInferenceMessages(attributes: JsonObject, prefix: string): JsonObject[] {
  return numbered(attributes, prefix).flatMap((message) => {
    const calls = numbered(message, 'message.tool_calls').map((call) =>
      toolCall(call['tool_call.id'], call['tool_call.function.name'], call['tool_call.function.arguments']),
    );
    const parts = numbered(message, 'message.contents').flatMap((part): JsonObject[] => {
      const [url, text] = [part['message_content.image.image.url'], part['message_content.text']];
      if (url) return [{ type: 'image_url', image_url: { url } }];
      return text ? [{ type: part['message_content.type'] === 'reasoning' ? 'reasoning' : 'text', text }] : [];
    });
    const resultOf = message['message.tool_call_id'];
    return fromFlat(resultOf ? 'tool' : message['message.role'], message['message.content'], resultOf, calls, parts);
  });
}

const openInference: Convention = {
  request(attributes) {
    const tools = numbered(attributes, 'llm.tools').map((tool) => asObject(parsed(tool['tool.json_schema'])));
    return chatBody(openInferenceMessages(attributes, 'llm.input_messages'), tools);
  },
  replies: (attributes) => openInferenceMessages(attributes, 'llm.output_messages'),
};

/** Its prompt stays in the AI SDK's own shape. */
const aiSdk: Convention = {
  request(attributes) {
    const [messages, tools] = [objectsIn(attributes['ai.prompt.messages']), objectsIn(attributes['ai.prompt.tools'])];
    return messages.length === 0 ? undefined : { ...(tools.length > 0 && { tools }), messages };
  },
  replies(attributes) {
    const calls = objectsIn(attributes['ai.response.toolCalls']).map((call) =>
      toolCall(call.toolCallId, call.toolName, call.input ?? call.args),
    );
    const said = {
      reasoning: attributes['ai.response.reasoning'],
      text: attributes['ai.response.text'] ?? attributes['ai.response.object'],
    };
    const parts = Object.entries(said).flatMap(([type, text]) => (text ? [{ type, text }] : []));
    return calls.length + parts.length === 0 ? [] : fromParts('assistant', parts, calls);
  },
};

export function readAdkResponse(attributes: JsonObject): JsonObject {
  return asObject(parsed(attributes['gcp.vertex.agent.llm_response']));
}

/** Google's Agent Development Kit records a Gemini request. */
const adk: Convention = {
  request(attributes) {
    const { contents, config } = asObject(parsed(attributes['gcp.vertex.agent.llm_request']));
    const { tools, system_instruction: system } = asObject(config);
    const systemInstruction = typeof system === 'string' ? { parts: [{ text: system }] } : system;
    const sampling = samplingIn(asObject(config));
    const generationConfig = Object.keys(sampling).length > 0 ? sampling : undefined;
    return asList(contents).length === 0
      ? undefined
      : { tools, systemInstruction, contents, ...(generationConfig && { generationConfig }) };
  },
  replies: (attributes) => [readAdkResponse(attributes).content].filter(isObject),
};

export const CONVENTIONS: readonly Convention[] = [genAi, openLlmetry, openInference, aiSdk, adk];

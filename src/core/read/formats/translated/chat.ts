// Agents that work with any provider log in a neutral form. Chat Completions is the shape that holds it with the least loss.
import { asText, type JsonObject, textOf, asList, asObject, asTexts, isObject } from '../../../base/json/value';
import { chat } from '../../../model/shapes/chat';
import { thinkingPart } from '../../../model/shapes/common/parts';
import type { Decoder, Message, Role } from '../../../model/transcript/message';
import type { CallCounter, ReaderContext } from '../../reader/reader';
import { type Call, ThreadBuilder, type Translated } from './thread-builder';
import { toolParts } from '../../../model/shapes/common/message';

/** A text, or an image by its URL. */
export type Piece = string | { image: string };

export interface Reply {
  text: string;
  reasoning?: string;
  /** The length of its signatures or encrypted reasoning, which only their own provider would take. */
  sealed?: number;
  calls?: { id: unknown; name: unknown; input: unknown }[];
}

export const NO_RESULT = '[No result was logged]';

const TOOLS: Decoder = { path: [], decode: (value) => ({ role: 'system', parts: toolParts(asObject(value).tools, ['tools']) }) };

const FAILED: Decoder = {
  path: [],
  decode: (value) => {
    const decoded = chat.decode(value);
    return { ...decoded, parts: decoded.parts.map((part) => ({ ...part, isError: true })) };
  },
};

function withSealed(opaque: number): Decoder {
  const decode: Decoder['decode'] = (value) => {
    const decoded = chat.decode(value);
    const [first] = decoded.parts;
    if (first?.kind === 'thinking') first.opaque = opaque;
    else decoded.parts.unshift({ ...thinkingPart('', undefined, ['reasoning_content']), opaque });
    return decoded;
  };
  return { path: [], decode };
}

function contentOf(pieces: readonly Piece[]): string | JsonObject[] {
  const [only = '', another] = pieces;
  if (typeof only === 'string' && another === undefined) return only;
  return pieces.map((piece) =>
    typeof piece === 'string' ? { type: 'text', text: piece } : { type: 'image_url', image_url: { url: piece.image } },
  );
}

export function imageFrom(mediaType: unknown, base64: unknown): Piece {
  return { image: `data:${asText(mediaType) ?? 'image/png'};base64,${asText(base64) ?? ''}` };
}

/** A text, or a list of blocks as most frameworks write them. A block of another kind stays, as JSON. */
export function piecesIn(content: unknown): Piece[] {
  return (Array.isArray(content) ? content : [content]).flatMap((block): Piece[] => {
    if (!isObject(block)) return [textOf(block)];
    if (typeof block.text === 'string') return [block.text];
    const { image, image_url, image_urls = [asObject(image_url).url ?? image_url ?? image], source } = block;
    const images = asTexts(image_urls).map((url) => ({ image: url }));
    if (asObject(source).type === 'base64') return [imageFrom(asObject(source).media_type, asObject(source).data)];
    return images.length > 0 ? images : [textOf(block)];
  });
}

export function joinTexts(content: unknown): string {
  return piecesIn(content)
    .map((piece) => (typeof piece === 'string' ? piece : '[Image]'))
    .join('\n\n');
}

/** A Chat message, without the fields that a framework added. Null if its role is unknown. */
export function chatMessage({
  role,
  content,
  reasoning_content,
  tool_calls,
  tool_call_id,
}: JsonObject): Translated | undefined | null {
  if (role === 'tool') return resultMessage(tool_call_id, piecesIn(content));
  if (role === 'user' || role === 'system' || role === 'developer') return textMessage(role, piecesIn(content));
  if (role !== 'assistant') return null;
  const calls = asList(tool_calls).map((call) => {
    const { name, arguments: input } = asObject(asObject(call).function);
    return { id: asObject(call).id, name, input };
  });
  return replyMessage({ text: joinTexts(content), reasoning: asText(reasoning_content), calls });
}

/** Nothing if it has no content. */
export function textMessage(role: Role, pieces: readonly Piece[]): Translated | undefined {
  const content = pieces.filter(Boolean);
  return content.length > 0 ? { json: { role, content: contentOf(content) } } : undefined;
}

/** Nothing for a reply with neither text nor calls, which no client sends back. */
export function replyMessage({ text, reasoning, sealed, calls = [] }: Reply): Translated | undefined {
  if (!text && calls.length === 0) return undefined;
  const toolCalls = calls.map(({ id, name, input }) => ({
    id: asText(id),
    type: 'function',
    function: { name: asText(name), arguments: textOf(input ?? {}) },
  }));
  const json = {
    role: 'assistant',
    content: text || null,
    reasoning_content: reasoning || undefined,
    tool_calls: calls.length > 0 ? toolCalls : undefined,
  };
  return { json, decoder: sealed ? withSealed(sealed) : undefined };
}

export function resultMessage(callId: unknown, pieces: readonly Piece[], failed = false): Translated {
  return {
    json: { role: 'tool', tool_call_id: asText(callId), content: contentOf(pieces) },
    decoder: failed ? FAILED : undefined,
  };
}

/** Before they go on, these agents make up a result for each call that has none. So does this. */
export class ChatBuilder extends ThreadBuilder {
  private preambleKey?: string;

  constructor(context: ReaderContext, toolCalls?: CallCounter) {
    super(context, chat, toolCalls);
  }

  /** Indexes and appends a message that is kept in memory. */
  add(translated: Translated | undefined, line: number, facts?: Omit<Translated, 'json'>): Message | undefined {
    const message = translated && this.index({ ...translated, ...facts }, line);
    if (message) this.append(message);
    return message;
  }

  /** For logs that repeat it with each call: it is indexed again only when it has changed. */
  setPreamble({ tools = [], system }: { tools?: readonly unknown[]; system?: string }, line: number): void {
    const key = JSON.stringify([tools, system]);
    if (key === this.preambleKey) return;
    this.preambleKey = key;
    const parts = [tools.length > 0 && { json: { tools }, decoder: TOOLS }, textMessage('system', [system ?? ''])];
    this.head.setup = { ...this.head.setup, preamble: parts.flatMap((part) => (part ? this.index(part, line) : [])) };
  }

  override append(message: Message): void {
    if (message.role !== 'tool') this.answerOpenCalls();
    super.append(message);
  }

  override addCall(call: Call): void {
    this.answerOpenCalls();
    super.addCall(call);
  }

  private answerOpenCalls(): void {
    const answered = new Set<string | undefined>();
    let turn = this.head.tip;
    for (; turn && (!turn.message || turn.message.role === 'tool'); turn = turn.parent) answered.add(turn.message?.parts[0]?.id);
    this.context.budget.revisit((this.head.tip?.depth ?? 0) - (turn?.depth ?? 0));
    const reply = turn?.message;
    for (const { kind, id } of reply?.parts ?? []) {
      if (kind !== 'call' || answered.has(id)) continue;
      const result: Translated = { ...resultMessage(id, [NO_RESULT]), id: `${reply?.id}:${id}`, origin: 'client' };
      this.extend(this.index(result, reply?.refs[0]?.line ?? 1));
    }
  }
}

export function toChatTool(tool: unknown): JsonObject {
  const { name, description, parameters } = asObject(tool);
  return { type: 'function', function: { name, description, parameters } };
}

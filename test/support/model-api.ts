// A stand-in for the providers' APIs on loopback, and the streams that it sends.
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

type Json = Record<string, unknown>;

export const sse = (events: readonly Json[]): string[] =>
  events.map((event) => `${event.type ? `event: ${String(event.type)}\n` : ''}data: ${JSON.stringify(event)}\n\n`);

const CLAUDE_USAGE = { input_tokens: 12, cache_read_input_tokens: 3000, cache_creation_input_tokens: 200 };
const CLAUDE_CALL = { type: 'tool_use', id: 'toolu_1', name: 'read', input: { path: 'a.ts' } };
export const CLAUDE_MESSAGE = {
  id: 'msg_1',
  type: 'message',
  role: 'assistant',
  model: 'claude-sonnet-4-6',
  content: [{ type: 'text', text: 'Größe prüfen' }, CLAUDE_CALL],
  stop_reason: 'tool_use',
  stop_sequence: null,
  usage: { ...CLAUDE_USAGE, output_tokens: 40 },
};
export const CLAUDE_EVENTS: Json[] = [
  {
    type: 'message_start',
    message: { ...CLAUDE_MESSAGE, content: [], stop_reason: null, usage: { ...CLAUDE_USAGE, output_tokens: 1 } },
  },
  { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
  ...['Größe ', 'prüfen'].map((text) => ({ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } })),
  { type: 'content_block_stop', index: 0 },
  { type: 'content_block_start', index: 1, content_block: { ...CLAUDE_CALL, input: {} } },
  ...['{"path":', '"a.ts"}'].map((json) => ({
    type: 'content_block_delta',
    index: 1,
    delta: { type: 'input_json_delta', partial_json: json },
  })),
  { type: 'content_block_stop', index: 1 },
  {
    type: 'message_delta',
    delta: { stop_reason: 'tool_use', stop_sequence: null },
    usage: { input_tokens: null, output_tokens: 40 },
  },
  { type: 'message_stop' },
];

const CHAT_HEAD = { id: 'chatcmpl-1', created: 1, model: 'gpt-5.2' };
const CHAT_USAGE = { prompt_tokens: 3012, completion_tokens: 40, prompt_tokens_details: { cached_tokens: 3000 } };
const CHAT_CALL = { id: 'call_1', type: 'function', function: { name: 'read', arguments: '{"path":"a.ts"}' } };
export const CHAT_COMPLETION = {
  ...CHAT_HEAD,
  object: 'chat.completion',
  choices: [
    { index: 0, message: { role: 'assistant', content: 'Größe prüfen', tool_calls: [CHAT_CALL] }, finish_reason: 'tool_calls' },
  ],
  usage: CHAT_USAGE,
};
const chunk = (delta: Json, reason: string | null = null): Json => ({
  ...CHAT_HEAD,
  object: 'chat.completion.chunk',
  choices: [{ index: 0, delta, finish_reason: reason }],
  usage: null,
});
export const CHAT_EVENTS: Json[] = [
  chunk({ role: 'assistant', content: 'Größe ' }),
  chunk({ content: 'prüfen' }),
  chunk({ tool_calls: [{ index: 0, ...CHAT_CALL, function: { name: 'read', arguments: '{"path":' } }] }),
  chunk({ tool_calls: [{ index: 0, function: { arguments: '"a.ts"}' } }] }),
  chunk({}, 'tool_calls'),
  { ...chunk({}), choices: [], usage: CHAT_USAGE },
];

const TEXT_ITEM = {
  type: 'message',
  id: 'msg_1',
  role: 'assistant',
  content: [{ type: 'output_text', text: 'Größe prüfen', annotations: [] }],
};
export const RESPONSE = {
  id: 'resp_1',
  object: 'response',
  created_at: 1,
  model: 'gpt-5.2',
  output: [TEXT_ITEM],
  usage: { input_tokens: 3012, output_tokens: 40, input_tokens_details: { cached_tokens: 3000 } },
};
export const RESPONSE_EVENTS: Json[] = [
  { type: 'response.created', response: { ...RESPONSE, output: [], usage: null } },
  { type: 'response.output_item.added', output_index: 0, item: { ...TEXT_ITEM, content: [] } },
  { type: 'response.output_text.delta', item_id: 'msg_1', output_index: 0, content_index: 0, delta: 'Größe prüfen' },
  { type: 'response.output_item.done', output_index: 0, item: TEXT_ITEM },
  { type: 'response.completed', response: RESPONSE },
];

const ANSWERS: Record<string, { whole: Json; stream: string[] }> = {
  '/v1/messages': { whole: CLAUDE_MESSAGE, stream: sse(CLAUDE_EVENTS) },
  '/v1/chat/completions': { whole: CHAT_COMPLETION, stream: [...sse(CHAT_EVENTS), 'data: [DONE]\n\n'] },
  '/v1/responses': { whole: RESPONSE, stream: sse(RESPONSE_EVENTS) },
};

export interface ModelApi {
  url: string;
  /** The bodies that it was sent. */
  received: string[];
  /** Set it to answer otherwise than a provider that works. */
  answer?: (response: ServerResponse) => void;
  close(): void;
}

export async function startModelApi(): Promise<ModelApi> {
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      api.received.push(body);
      if (api.answer) return api.answer(response);
      const answer = ANSWERS[request.url?.split('?')[0] ?? ''];
      const streams = /"stream": ?true/.test(body);
      response.writeHead(200, { 'content-type': streams ? 'text/event-stream' : 'application/json', 'request-id': 'req_1' });
      response.end(streams ? answer?.stream.join('') : JSON.stringify(answer?.whole ?? {}));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const api: ModelApi = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    received: [],
    close: () => server.close().closeAllConnections(),
  };
  return api;
}

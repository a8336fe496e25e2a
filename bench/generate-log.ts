// Request logs of an agent's loop, in Anthropic's shape. As a command: tsx bench/generate-log.ts FILE REQUESTS [WINDOW]
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { Filler } from './filler';
import { Random } from './random';

interface LogOptions {
  requests: number;
  /** Send only the last so many messages, and make them short. Otherwise a new conversation begins after every 100 requests. */
  window?: number;
}

const CONVERSATION = 100;
const MODEL = 'claude-sonnet-4-6';
const CHARS_PER_TOKEN = 4;

export function writeRequestLog(path: string, { requests, window }: LogOptions): void {
  const random = new Random(1);
  const filler = new Filler(random);
  const tools = Array.from({ length: window ? 2 : 20 }, (_, at) => ({
    name: `tool_${at}`,
    description: filler.prose(600),
    input_schema: { type: 'object', properties: { path: { type: 'string' } } },
  }));
  const system = [{ type: 'text', text: filler.prose(8000), cache_control: { type: 'ephemeral' } }];
  const opening = JSON.stringify({ model: MODEL, max_tokens: 8000, tools, system }).slice(0, -1);
  const descriptor = openSync(path, 'w');
  let [messages, cached] = [[] as string[], 0];
  for (let at = 0; at < requests; at++) {
    const restarts = window ? at === 0 : at % CONVERSATION === 0;
    if (restarts) messages = [JSON.stringify({ role: 'user', content: [{ type: 'text', text: filler.prose(300) }] })];
    const slides = window !== undefined && messages.length > window;
    if (slides) messages.splice(1, 2);
    // Clients move a marker to the last block of each request.
    const marked = `${messages.at(-1)?.slice(0, -3)},"cache_control":{"type":"ephemeral"}}]}`;
    const request = `${opening},"messages":[${[...messages.slice(0, -1), marked].join()}]}`;
    const prompt = Math.floor(request.length / CHARS_PER_TOKEN);
    const read = at === 0 ? 0 : restarts || slides ? Math.floor(opening.length / CHARS_PER_TOKEN) : cached;
    const usage = {
      input_tokens: 0,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: prompt - read,
      output_tokens: 80,
    };
    const call = { type: 'tool_use', id: filler.id('toolu_'), name: 'tool_0', input: { path: filler.path() } };
    const content = window ? [call] : [{ type: 'text', text: filler.prose(random.size(40, 600)) }, call];
    const response = JSON.stringify({ id: filler.id('msg_'), type: 'message', role: 'assistant', model: MODEL, content, usage });
    const line = `{"timestamp":"${new Date(Date.UTC(2026, 5, 1) + at * 9000).toISOString()}","request":${request},"response":${response}}\n`;
    writeFileSync(descriptor, line);
    cached = prompt;
    const result = { type: 'tool_result', tool_use_id: call.id, content: filler.code(window ? 40 : random.size(200, 16_000)) };
    messages.push(JSON.stringify({ role: 'assistant', content }), JSON.stringify({ role: 'user', content: [result] }));
  }
  closeSync(descriptor);
}

if (require.main === module) {
  const [path = '', requests, window] = process.argv.slice(2);
  writeRequestLog(path, { requests: Number(requests), window: window ? Number(window) : undefined });
}

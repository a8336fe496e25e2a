// A harness's loop around compact(), in each shape.
import assert from 'node:assert/strict';
import { AIMessage, coerceMessageLikeToMessage, HumanMessage, ToolMessage } from '@langchain/core/messages';
import { compact } from '../../../src';
import { filler, open, SONNET } from '../../support/histories';
import { PARSERS } from './parsers';

const WINDOW = 20_000;
const ROUNDS = 40;

interface Harness {
  shape: string;
  model: string;
  /** The request's other fields, and the key of its list. Without these it is a bare list. */
  body?: [fields: object, key: string];
  prompt: object;
  round(id: string, output: string): object[];
}

const ask = { role: 'user', content: 'go' };
const toolSpec = { name: 'read', inputSchema: { json: {} } };

// prettier-ignore
const HARNESSES: Record<string, Harness> = {
  Anthropic: {
    shape: 'anthropic', model: SONNET, body: [{ model: SONNET, cache_control: { type: 'ephemeral' } }, 'messages'], prompt: ask,
    round: (id, content) => [
      { role: 'assistant', content: [{ type: 'tool_use', id, name: 'read', input: {} }] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content }] },
    ],
  },
  Chat: {
    shape: 'chat', model: 'gpt-5.6', body: [{ model: 'gpt-5.6' }, 'messages'], prompt: ask,
    round: (id, content) => [
      { role: 'assistant', tool_calls: [{ id, type: 'function', function: { name: 'read', arguments: '{}' } }] },
      { role: 'tool', tool_call_id: id, content },
    ],
  },
  Responses: {
    shape: 'responses', model: 'gpt-5.6', body: [{ model: 'gpt-5.6' }, 'input'], prompt: ask,
    round: (call_id, output) => [
      { type: 'reasoning', id: `rs_${call_id}`, summary: [] },
      { type: 'function_call', call_id, name: 'read', arguments: '{}' },
      { type: 'function_call_output', call_id, output },
    ],
  },
  'AI SDK model messages': {
    shape: 'ai-sdk', model: SONNET, prompt: ask,
    round: (toolCallId, value) => [
      { role: 'assistant', content: [{ type: 'tool-call', toolCallId, toolName: 'read', input: {} }] },
      { role: 'tool', content: [{ type: 'tool-result', toolCallId, toolName: 'read', output: { type: 'text', value } }] },
    ],
  },
  'AI SDK UI messages': {
    shape: 'ai-sdk-ui', model: SONNET, prompt: { id: 'u', role: 'user', parts: [{ type: 'text', text: 'go' }] },
    round: (id, output) => [
      { id, role: 'assistant', parts: [{ type: 'step-start' }, { type: 'tool-read', toolCallId: id, state: 'output-available', input: {}, output }] },
    ],
  },
  "LangChain's classes": {
    shape: 'langchain', model: SONNET, prompt: new HumanMessage('go'),
    round: (id, content) => [new AIMessage({ content: '', tool_calls: [{ id, name: 'read', args: {} }] }), new ToolMessage({ content, tool_call_id: id })],
  },
  Gemini: {
    shape: 'gemini', model: 'gemini-3-pro-preview', body: [{ model: 'gemini-3-pro-preview' }, 'contents'], prompt: { role: 'user', parts: [{ text: 'go' }] },
    round: (_id, output) => [
      { role: 'model', parts: [{ functionCall: { name: 'read', args: {} }, thoughtSignature: 'c2ln' }] },
      { role: 'user', parts: [{ functionResponse: { name: 'read', response: { output } } }] },
    ],
  },
  Bedrock: {
    shape: 'bedrock', model: `us.anthropic.${SONNET}`, prompt: { role: 'user', content: [{ text: 'go' }] },
    body: [{ modelId: `us.anthropic.${SONNET}`, toolConfig: { tools: [{ toolSpec }] } }, 'messages'],
    round: (toolUseId, text) => [
      { role: 'assistant', content: [{ toolUse: { toolUseId, name: 'read', input: {} } }] },
      { role: 'user', content: [{ toolResult: { toolUseId, content: [{ text }] } }] },
    ],
  },
};

describe('compact() in a loop', () => {
  for (const [name, harness] of Object.entries(HARNESSES))
    it(`keeps ${name} within the window, valid and in their shape`, async () => {
      const { shape, model, body } = harness;
      let list = [harness.prompt];
      let cuts = 0;
      for (let round = 0; round < ROUNDS; round++) {
        list = [...list, ...harness.round(`c${round}`, filler(2500))];
        const given = body ? { ...body[0], [body[1]]: list } : list;
        const before = JSON.stringify(given);
        const { request, plan, preview } = await compact(given, { window: WINDOW, model });
        assert.deepEqual([JSON.stringify(given), preview.validity, preview.tokensAfter <= WINDOW], [before, 'accepted', true]);
        list = body ? request[body[1]] : request;
        if (plan.length === 0) continue;
        cuts++;
        const back = await open(request, { model });
        assert.deepEqual(
          [back.sized.shape.id, back.preview([]).validity, back.sized.tokens <= WINDOW],
          [shape, 'accepted', true],
        );
        assert.ok((back.measured.history.prompt.markers?.explicit.length ?? 0) <= 4);
        await PARSERS[shape]?.(JSON.parse(JSON.stringify(list)));
        // A chat model takes its input through this, so a shortened message need not be of the class.
        if (shape === 'langchain') assert.equal(list.map((message) => coerceMessageLikeToMessage(message)).at(-1)?.type, 'tool');
      }
      assert.ok(cuts > 0 && cuts < ROUNDS / 2, `${cuts} cuts`);
    });
});

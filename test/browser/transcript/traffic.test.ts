import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Anthropic from '@anthropic-ai/sdk';
import { recordFetch } from '../../../src';
import { CLAUDE_MESSAGE } from '../../support/model-api';
import { editor } from '../support';
import { made, opened, row, shows, tab, written } from './support';

describe('recorded traffic', () => {
  beforeEach(() => editor.closeAll());

  it('is followed while recordFetch writes it', async () => {
    const path = made('calls.transcript.jsonl');
    let cached = 0;
    const usage = (): object => ({
      input_tokens: 1,
      cache_creation_input_tokens: 5000 - cached,
      cache_read_input_tokens: cached,
    });
    const fetch = recordFetch(path, { fetch: () => Promise.resolve(Response.json({ ...CLAUDE_MESSAGE, usage: usage() })) });
    const client = new Anthropic({ apiKey: 'made-up', baseURL: 'http://127.0.0.1', fetch });
    const messages: Anthropic.MessageParam[] = [];
    const ask = (system: string, content: string): Promise<unknown> => {
      messages.push({ role: 'user', content });
      return client.messages.create({
        model: 'claude-sonnet-4-6',
        max_tokens: 9,
        cache_control: { type: 'ephemeral' },
        system,
        messages,
      });
    };
    await ask('It is 10:00.', 'The first question');
    const view = await opened(path);
    await shows(row(view, 0), 'The first question');
    cached = 4990;
    await ask('It is 10:00.', 'The second question');
    await shows(row(view, 1), 'The second question');
    await tab(view, 'Requests');
    cached = 0;
    await ask('It is 10:01.', 'The third question');
    await shows(view, /System prompt changed/);
  });

  it('opens from a cassette, whose parser is loaded on use', async () => {
    const view = await written('cassette', readFileSync(join(__dirname, '../../fixtures/cassettes/vcrpy.yaml'), 'utf8'));
    await shows(row(view, 0), 'Which limits does a.ts set?');
  });
});

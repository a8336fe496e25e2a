import assert from 'node:assert/strict';
import type { Frame } from 'playwright-core';
import { words } from '../support/bodies';
import { assistant, call, type Json, result, SONNET, user } from '../support/histories';
import { jsonLines, logged } from '../support/sessions';
import { accessibilityProblems, checkLayout, editor, itOutlivesReload } from './support';

const MARKUP = '<img src="https://example.invalid/i.png">';

function log(time: string, tool: string, usage: number[]): string {
  const messages = [user({ type: 'text', text: words(60) }), assistant(call('a', tool)), user(result('a', 5))];
  const request = (system: string): Json => ({ model: SONNET, system: `${system} ${MARKUP} ${'x'.repeat(200)}`, messages });
  return jsonLines([logged(request('It is 10:00.'), [0, 400_000], 0), logged(request(`It is ${time}.`), usage, 10)]);
}

async function pickOpenFiles(a: string, b: string): Promise<void> {
  await editor.open(a);
  await editor.open(b);
  await editor.command('Transcript Lens: Compare Two Runs…');
  await editor.page.getByPlaceholder('Choose the first run').waitFor();
  await editor.pick(a);
  await editor.page.getByPlaceholder('Choose the second run').waitFor();
  await editor.pick(b);
}

async function compare(choose: typeof pickOpenFiles): Promise<Frame> {
  const [a, b] = ['good.jsonl', `bad-${'long-'.repeat(15)}name.jsonl`];
  editor.write(a, log('10:00', 'read', [400_000, 0]));
  editor.write(b, log('10:01', `mcp__${'a_long_name_'.repeat(6)}`, [0, 400_000]));
  await choose(a, b);
  const view = await editor.webview();
  await view.getByRole('heading', { name: 'They first differ in the system prompt.' }).waitFor();
  return view;
}

describe('comparing two runs', () => {
  beforeEach(() => editor.closeAll());
  after(() => editor.closeAll());

  itOutlivesReload('keeps two runs swapped, with their first difference and totals, and opens their texts', async () => {
    const view = await compare((a, b) => editor.run('transcriptLens.compareRuns', editor.uri(a), editor.uri(b)));
    await view.getByText('a timestamp changed').waitFor();
    await view.getByRole('row', { name: 'Cache misses 0 1 +1' }).waitFor();
    assert.equal(await view.locator('main img').count(), 0);
    await view.getByRole('button', { name: 'Swap A and B' }).click();
    await view.getByRole('row', { name: 'Cache misses 1 0 −1' }).waitFor();
    return async () => {
      const restored = await editor.webview();
      await restored.getByRole('row', { name: 'Cache misses 1 0 −1' }).waitFor();
      await restored.getByRole('button', { name: 'Show all differences' }).click();
      await editor.page.locator('.monaco-diff-editor .view-line', { hasText: '10:01' }).first().waitFor();
    };
  });

  it('fits a laptop and 400 pixels, and says which file cannot be read', async () => {
    const view = await compare(pickOpenFiles);
    assert.deepEqual(await accessibilityProblems(view), []);
    await checkLayout(editor, view, {
      top: () => view.locator('h1').scrollIntoViewIfNeeded(),
      totals: () => view.locator('table').scrollIntoViewIfNeeded(),
    });
    editor.write('good.jsonl', '{"name":"x"}');
    await view.getByRole('button', { name: 'Read again' }).click();
    await view.getByRole('alert').filter({ hasText: 'good.jsonl, line 1: not a transcript' }).waitFor();
  });
});

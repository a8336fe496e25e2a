import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { session } from '../../support/bodies';
import { editor, eventually } from '../support';
import { button, editorShows, inSight, lane, opened, row, shows, tab, written } from './support';

const copyOf = (example: string, name: string) => written(name, readFileSync(join(editor.workspace, example), 'utf8'));

describe('the requests of a session', () => {
  beforeEach(() => editor.closeAll());

  it('are explained miss by miss, and show the history that each sent', async () => {
    const view = await copyOf('session.transcript.jsonl', 'misses');
    await tab(view, 'Requests');
    for (const cause of ['Tools changed (stated)', 'Cache expired (inferred)', 'Compaction (observed)']) await shows(view, cause);
    await button(view, 'Select request 28').click();
    await shows(view.locator('.card'), /Miss: expired/);
    await view.getByRole('slider', { name: /each request/ }).press('Home');
    await shows(view, 'The messages that request 0 sent');
    await view.getByRole('group', { name: 'Costliest messages' }).getByRole('button').first().click();
    await shows(view.locator('.sent [aria-current]'), '#8');
    await button(view.locator('.sent'), '#8').click();
    await editor.tabs.filter({ hasText: 'message 8' }).waitFor();
  });

  it('can be sorted by what each miss cost', async () => {
    const view = await copyOf('session.transcript.jsonl', 'sorted');
    await tab(view, 'Requests');
    await button(view, 'Extra cost').click();
    await view.locator('th[aria-sort="descending"]').waitFor();
    const cells = await view.getByRole('group', { name: 'Misses' }).locator('td:last-child').allInnerTexts();
    const costs = cells.map((text) => Number(text.replace('$', '')));
    assert.ok(costs.length > 2 && costs[0]! > 0);
    assert.deepEqual(
      costs,
      costs.toSorted((a, b) => b - a),
    );
  });

  it('leave the working history and its plan alone, until one is chosen to plan at', async () => {
    const content = readFileSync(join(editor.workspace, 'session.transcript.jsonl'), 'utf8');
    const view = await written('browsed', content, [{ Excerpt: { msg_idx: [6] } }]);
    const facts = await view.locator('.facts').innerText();
    await tab(view, 'Requests');
    await button(view, 'Select request 28').click();
    await shows(view, 'The messages that request 28 sent');
    assert.equal(await view.locator('.facts').innerText(), facts);
    await button(view, 'Plan at this request').click();
    await shows(view, 'as it was sent with request 28');
    assert.equal(await lane(view, 0).count(), 0);
    await button(view, 'Back to the live history').click();
    await lane(view, 0).waitFor();
  });

  it("are in a tab that has the session's title, if the file's name says nothing", async () => {
    await written('6f1c2a9e-0b7d-4c3e-9a51-2d8e7f604b1a', session(2, 'Tidy up'));
    await editor.tabs.filter({ hasText: 'Tidy up 0' }).waitFor();
  });

  it('show a real compaction as steps, at the request before it', async () => {
    const view = await copyOf('session.transcript.jsonl', 'cleared');
    await tab(view, 'Requests');
    await button(view, 'Select request 38').click();
    await shows(view, /The clearing freed about [\d,]+ tokens/);
    await button(view, 'Show the compaction as steps').click();
    await shows(view, 'as it was sent with request 37');
    await shows(lane(view, 0), 'breaks at #6');
    await inSight(row(view, 6));
  });

  it('open in the diff where a request log first differs', async () => {
    const view = await opened('requests.transcript.jsonl');
    await tab(view, 'Requests');
    await view
      .getByRole('row', { name: /system-changed/ })
      .getByRole('button')
      .click();
    await shows(view.locator('.card'), /a timestamp changed/);
    await button(view, /^Diff with request/).click();
    await editor.page.locator('.monaco-diff-editor .char-insert').first().waitFor();
  });

  it('say what compacting costs while the cache is warm and after', async () => {
    const view = await written('warm', session(400));
    await button(view, /^Cache warm for/).click();
    await shows(view, /compacting now costs \$[\d.]+ less than compacting after it/);
  });

  it('are replayed under each policy, with parameters that can be copied', async () => {
    const view = await copyOf('session.transcript.jsonl', 'backtest');
    await tab(view, 'Backtest');
    const policy = (name: string) => view.getByRole('row', { name: new RegExp(`^${name}`) });
    await shows(policy('No compaction'), /overflows at request/);
    await view.getByLabel('Context window').fill('200k');
    await shows(policy('No compaction'), 'yes');
    const before = await policy('Tool-result clearing').innerText();
    await view.getByLabel('Trigger at').fill('40k');
    await eventually(async () => assert.notEqual(await policy('Tool-result clearing').innerText(), before));
    await button(view, 'Copy as context_management').click();
    await eventually(async () =>
      assert.equal(JSON.parse(await editor.readClipboard()).context_management.edits[0].trigger.value, 40_000),
    );
  });

  it('make a Markdown report', async () => {
    await copyOf('session.transcript.jsonl', 'report');
    await editor.command('Transcript Lens: Create Markdown Report…');
    await editor.pick('Without message text');
    await editorShows(/expired/);
  });
});

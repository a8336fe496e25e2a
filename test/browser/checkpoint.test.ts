import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import type { Locator } from 'playwright-core';
import { fixture } from '../core/checkpoint/support';
import { editor, eventually, itOutlivesReload } from './support';

const rows = (): Promise<Locator> => editor.treeRows('Scope Keys');
const row = async (label: string): Promise<Locator> =>
  (await rows()).filter({ has: editor.page.locator('.label-name').getByText(label, { exact: true }) });
const labels = async (): Promise<string[]> => (await rows()).locator('.label-name').allInnerTexts();
const labelsAre = (expected: string[]): Promise<void> => eventually(async () => assert.deepEqual(await labels(), expected));
const view = (): Locator => editor.page.locator('.pane-header', { hasText: 'Scope Keys' });
const drawnKey = (key: string): Locator => editor.page.locator('.editor-instance .view-line span span', { hasText: `"${key}"` });
const lens = (title: string): Promise<void> => editor.command(`Transcript Lens: ${title}`);

function checkpoint(history: object, fields: object = {}): string {
  return JSON.stringify({
    version: 3,
    phase: 'Review',
    iteration: 1,
    reviewer_pass: 0,
    recovery_epoch: 4,
    ...fields,
    prompt_history: history,
  });
}

async function open(name: string, content: string | Uint8Array): Promise<void> {
  editor.write(name, content);
  await editor.open(name);
}

/** Revealing the key is the last thing that the view does when a checkpoint opens. Until then its rows may move. */
async function settledAt(key: string): Promise<void> {
  await (await row(key)).and(editor.page.locator('[aria-selected="true"]')).waitFor();
  await editor.page.locator('.pane .message', { hasText: key }).waitFor();
}

/** A question is answered only once it shows, as the one before may still hold the keyboard. */
async function answer(question: string, text: string): Promise<void> {
  await editor.page.locator('.quick-input-message', { hasText: question }).waitFor();
  await editor.answer(text);
}

describe('checkpoints', () => {
  beforeEach(async () => {
    await editor.closeAll();
    // Until the view has gone, its rows are those of the test before.
    await view().waitFor({ state: 'hidden' });
  });
  after(() => editor.closeAll());

  it('opens tall, at the key where the run stood', async () => {
    await open('healthy.json', fixture('v3.json'));
    await settledAt('review_1');
    assert.ok((await labels()).length >= 12);
    assert.equal(await editor.page.locator('.pane-header', { hasText: 'Opening…' }).count(), 0);
  });

  it('does not take a log of the run for a checkpoint', async () => {
    await open('run.log', 'INFO {"phase":"Review","recovery_epoch":2}\nreview_1 was replayed\n');
    const key = editor.page.locator('.view-line', { hasText: 'replayed' });
    assert.match(await editor.hoverText(key, 'Pass: 1'), /Recovery epoch: not recorded/);
    assert.ok(!(await view().isVisible()));
  });

  it("keeps the figure in a diff's title up to date", async () => {
    await open('edited.json', checkpoint({ fix_0: 'abcd', fix_0_xsd_retry_1: 'abXY' }));
    // The palette keeps the commands that it found when it opened.
    await settledAt('fix_0_xsd_retry_1');
    await lens('Compare with Previous Attempt');
    await editor.pick('fix_0_xsd_retry_1');
    const titlesAre = (figure: string): Promise<void> =>
      eventually(async () =>
        assert.deepEqual(await editor.tabs.filter({ hasText: '↔' }).locator('.label-name').allInnerTexts(), [
          `fix_0 ↔ fix_0_xsd_retry_1: ${figure}`,
        ]),
      );
    await titlesAre('first 2 of 4 characters shared (50%)');
    editor.write('edited.json', checkpoint({ fix_0: 'abcd', fix_0_xsd_retry_1: 'abcY' }));
    await titlesAre('first 3 of 4 characters shared (75%)');
  });

  it('lists a small checkpoint expanded, marks where the run stood, and goes with its tab', async () => {
    await open('healthy.json', fixture('v3.json'));
    await settledAt('review_1');
    // A tree draws only the rows that fit, so the folder's files give up their room.
    const folder = editor.page.locator('.sidebar .pane-header').first();
    await folder.press('ArrowLeft');
    await eventually(async () => assert.equal((await labels()).length, 22));
    assert.deepEqual((await labels()).slice(0, 4), ['healthy.json', 'Iteration 0', 'planning_0', 'planning_0_xsd_retry_1']);
    const name = async (label: string): Promise<string | null> => (await row(label)).getAttribute('aria-label');
    assert.equal(await name('healthy.json'), 'healthy.json, Review, iteration 2/2, pass 1/2, epoch 1, 1 resume');
    assert.equal(await name('review_1'), 'review_1, run stood here');
    assert.equal(await name('dev_run failed'), 'dev_run failed, agent timed out');
    assert.equal(await (await row('planning_0_xsd_retry_1')).getAttribute('aria-level'), '4');

    const retry = (await row('planning_0_xsd_retry_1')).locator('.label-name');
    assert.match(await editor.hoverText(retry, 'Retry: XSD, 1'), /\nIteration: 0\nRetry: XSD, 1\nRecovery epoch: 1\n/);
    await folder.press('ArrowRight');
    await editor.closeAll();
    await view().waitFor({ state: 'hidden' });
  });

  it('reveals and hovers the last key of a one-line 2 MiB file', async () => {
    const history = Object.fromEntries(
      Array.from({ length: 128 }, (_, i) => [`development_${i}`, 'Do the work.\n'.repeat(1171)]),
    );
    const text = checkpoint({ ...history, fix_0_xsd_retry_3: 'The last prompt.' });
    assert.ok(text.length > 2 * 1024 * 1024);
    await open('large.json', text);
    await settledAt('fix_0_xsd_retry_3');
    await (await row('fix_0_xsd_retry_3')).click();
    await editor.tabs.filter({ hasText: 'large (formatted).json' }).waitFor();
    assert.match(
      await editor.hoverText(drawnKey('fix_0_xsd_retry_3'), 'Retry: XSD, 3'),
      /Pass: 0\nRetry: XSD, 3\nRecovery epoch: 4\n/,
    );
  });

  it('keeps the last good tree of a half-written file, marked stale', async () => {
    await open('live.json', checkpoint({ fix_0: 'a' }));
    await labelsAre(['live.json', 'Pass 0', 'fix_0']);
    editor.write('live.json', '{"version":3,"pha');
    await labelsAre(['live.json', 'Stale', 'Pass 0', 'fix_0']);
    editor.write('live.json', checkpoint({ fix_1: 'a' }));
    await labelsAre(['live.json', 'Pass 1', 'fix_1']);
  });

  itOutlivesReload('lists every open checkpoint, gzip and background tabs too', async () => {
    await open('one/checkpoint.json', fixture('later-release-no-keys.json'));
    await open('two/checkpoint.json', checkpoint({ fix_0: 'a' }));
    await open('packed.json.gz', gzipSync(checkpoint({ fix_1: 'b' })));
    await open('unrelated.json', '{"name":"x"}');
    const all = ['one/checkpoint.json', 'No keys', 'two/checkpoint.json', 'Pass 0', 'fix_0', 'packed.json.gz', 'Pass 1', 'fix_1'];
    await labelsAre(all);
    assert.match(await (await row('No keys')).innerText(), /later Ralph release/);
    await (await row('fix_1')).click();
    await drawnKey('fix_1').waitFor();
    return () => labelsAre(all);
  });

  it('reveals a failed step, and says why another file is no checkpoint', async () => {
    await editor.open('checkpoint.json');
    await settledAt('review_1');
    await (await row('review_1')).locator('xpath=ancestor::*[@role="tree"]').press('Home');
    await (await row('dev_run failed')).click();
    await drawnKey('Failure').waitFor();
    await editor.closeAll();

    await open('training.json', '{"total_iterations": 5, "rate": 0.1}');
    await lens('Open Checkpoint…');
    await editor.page.locator('.quick-input-list .label-name', { hasText: 'checkpoint.json' }).first().waitFor();
    await editor.answer(editor.write('other.json', '{"name":"x"}'));
    await editor.notifications.filter({ hasText: 'other.json: this is no checkpoint; expected' }).waitFor();
    assert.ok(!(await view().isVisible()));
  });

  it('filters and regroups', async () => {
    await open('few.json', checkpoint({ planning_0: 'a', planning_1: 'b', fix_0: 'c' }));
    await rows();
    await lens('Group Scope Keys by Phase');
    await labelsAre(['few.json', 'Planning', 'planning_0', 'planning_1', 'Fix', 'fix_0']);
    await lens('Group Scope Keys by Iteration');
    await lens('Filter Scope Keys…');
    await answer('every word', 'plan 1');
    await labelsAre(['few.json', 'Iteration 1', 'planning_1']);
    await lens('Filter Scope Keys…');
    await answer('every word', 'nothing');
    await editor.page.getByRole('button', { name: 'Clear Filter', exact: true }).click();
    await (await row('fix_0')).waitFor();
  });

  it('opens a prompt, and compares attempts and any two keys', async () => {
    await open('tries.json', checkpoint({ fix_0: 'Fix it.', fix_0_xsd_retry_1: 'Fix it. Again.', review_0: 'Review.' }));
    await settledAt('fix_0_xsd_retry_1');
    const retry = await row('fix_0_xsd_retry_1');
    await retry.hover();
    await retry.getByRole('button', { name: 'Compare with Previous Attempt' }).click();
    await editor.page.locator('.statusbar-item', { hasText: 'at most 7 leading characters (50%)' }).waitFor();
    await editor.page.locator('.monaco-diff-editor').waitFor();

    await lens('Open Stored Prompt');
    await editor.pick('review_0');
    await editor.page.locator('.view-line', { hasText: 'Review.' }).waitFor();
    await lens('Compare Stored Prompts…');
    await editor.pick('review_0');
    await editor.page.locator('.quick-input-title', { hasText: 'Compare review_0 with' }).waitFor();
    await editor.pick('fix_0');
    await editor.tabs.filter({ hasText: 'review_0 ↔ fix_0: no leading text shared' }).waitFor();
  });

  it('compares the two example checkpoints, and a changed prompt from there', async () => {
    await editor.open('checkpoint.json');
    await editor.open('checkpoint-after-recovery.json');
    await lens('Compare Checkpoints');
    await editor.pick('checkpoint.json');
    await editor.page.locator('.quick-input-title', { hasText: 'the later one' }).waitFor();
    await editor.pick('checkpoint-after-recovery.json');
    await editor.page.locator('.view-line', { hasText: 'The recovery epoch rose from 0 to 1' }).waitFor();
    await editor.page.locator('.codelens-decoration a', { hasText: 'Compare the two prompts' }).click();
    await editor.tabs.filter({ hasText: 'checkpoint.json ↔ checkpoint-after-recovery.json' }).waitFor();
  });

  it('builds a key from its own dimensions, then copies or finds it', async () => {
    await open('find.json', checkpoint({ review_2: 'a' }));
    await lens('Build Scope Key…');
    await editor.pick('Development');
    await answer('Iteration', '7');
    await answer('Continuation', '3');
    await editor.pick('XSD retry');
    await answer('Retry count', '2');
    await editor.pick('Copy');
    await eventually(async () => assert.equal(await editor.readClipboard(), 'development_7_continuation_3_xsd_retry_2'));

    await lens('Build Scope Key…');
    await editor.pick('Review');
    await answer('Pass', '2');
    await editor.pick('No retry');
    await editor.pick('Find in find.json');
    await editor.page.locator('.statusbar-item', { hasText: '(8 selected)' }).waitFor();
  });

  it('keeps markup in any field as text', async () => {
    const markup =
      '[run](command:workbench.action.quit) ![i](https://example.invalid/i.png) <img src=x> $(bug) www.example.invalid';
    const steps = [{ phase: markup, step_type: 'step', outcome: { Failure: { error: markup } } }];
    const history = { [markup]: { content: `\`\`\`\n${markup}`, content_id: markup } };
    await open('[a](b) _c_.json', checkpoint(history, { run_id: markup, execution_history: { steps } }));
    for (const [label, heading] of [
      [markup, 'Phase: Unknown'],
      ['step failed', 'Failed step'],
      ['[a](b) _c_.json', 'Stored prompts'],
    ]) {
      const name = (await row(label)).locator('.label-name');
      assert.ok((await editor.hoverText(name, heading)).includes(markup), label);
      assert.equal(await editor.page.locator('.monaco-hover:visible').locator('a, img, .codicon-bug').count(), 0, label);
      await editor.page.mouse.move(1200, 800);
      await editor.page.locator('.monaco-hover:visible').waitFor({ state: 'hidden' });
    }
    assert.equal(await (await rows()).locator('img, .codicon-bug').count(), 0);
    assert.deepEqual(editor.outsideRequests, []);
  });
});

import assert from 'node:assert/strict';
import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { Session } from '../support/sessions';
import { accessibilityProblems, checkLayout, editor, eventually } from './support';
import { row, shows } from './transcript/support';

const LONG = 'a-very-long-name-'.repeat(12);

describe('where the money went', () => {
  // Files that are written at once can get the same time.
  let time = Date.now() / 1000 - 10;
  const write = (name: string, session: Session, title: string): void => {
    const log = String(session)
      .replaceAll('"msg_', `"msg_${name}`)
      .replaceAll('"uuid"', `"cwd":"/work/${LONG}","uuid"`)
      .replaceAll('"usage"', '"stop_reason":"end_turn","usage"');
    const file = editor.write(
      join(editor.home, `.claude/projects/p/${name}.jsonl`),
      `${log}${JSON.stringify({ type: 'custom-title', customTitle: title })}\n`,
    );
    utimesSync(file, ++time, time);
  };
  const clearHome = (): void =>
    ['.claude', '.codex'].forEach((name) => rmSync(join(editor.home, name), { recursive: true, force: true }));
  before(async () => {
    await editor.closeAll();
    clearHome();
    const read = { tool: 'Read', input: { file_path: `src/${LONG}.ts` } };
    write(
      'costly',
      new Session()
        .ask()
        .work(90_000, read)
        .repeat(6, 500)
        .work(500, { read: 0, after: 2 * 86_400 }),
      `Costly ${LONG}`,
    );
    write('cheap', new Session().ask().reply({ blocks: [{ type: 'text', text: 'A lonely <b>heron</b>' }] }), 'Cheap');
    write('unpriced', new Session('house-model').ask().reply(), 'Unpriced');
  });
  after(async () => {
    clearHome();
    await editor.showSideBar('Explorer');
  });

  it('opens on the total, and leads from a part to its message', async () => {
    await editor.command('Transcript Lens: Show Where the Money Went');
    const page = await editor.webview();
    await page.getByLabel('Period').selectOption('All time');
    await shows(page.locator('.total'), /^10 requests in 3 sessions cost over \$1\.\d\d/);
    await shows(page.getByRole('region', { name: 'By session' }), /Unpriced\s*Open\s*no price/);
    await page.getByText(/From a replay of/).waitFor();
    await page.getByRole('button', { name: /Tool Read/ }).click();
    await checkLayout(editor, page, { 'with a part unfolded': () => Promise.resolve() }, ['[aria-label="By session"] .cost']);
    assert.deepEqual(await accessibilityProblems(page), []);

    await page.getByRole('button', { name: 'claude-sonnet' }).click();
    await shows(page.locator('.total'), /^9 requests in 2 sessions cost \$/);
    await page.getByRole('button', { name: /^#2 in Costly/ }).click();
    await eventually(async () => assert.ok(await row(await editor.webview(), 2).isVisible()));
  });

  it("shows each session's cost in the Sessions view, sorts by it, and searches their text", async () => {
    const bar = await editor.showSideBar('Transcript Lens');
    const rows = bar.locator('.monaco-list-row[aria-level="2"]');
    await editor.command('Transcript Lens: Sort Sessions by Cost');
    const labels = async (): Promise<string> => (await rows.locator('.label-name').allInnerTexts()).join('|');
    await eventually(async () =>
      assert.match(await labels(), /^\w+ Claude \$0\.9\d · Costly.*\|.* \$0\.\d+ · Cheap\|.* no price · Unpriced$/),
    );
    await editor.command('Transcript Lens: Sort Sessions by Time');
    await eventually(async () => assert.match(await labels(), /Costly[^|]*$/));

    await editor.command('Transcript Lens: Search All Sessions…');
    await editor.answer('HERON');
    await bar.getByText('Found "HERON" in 1 session.').waitFor();
    await editor.closeAll();
    await eventually(async () => {
      // The rows are replaced once more as the search ends, which can lose a click.
      await rows.filter({ hasText: '<b>heron</b>' }).click();
      await editor.tabs.first().waitFor({ timeout: 5000 });
    });
    await shows(row(await editor.webview(), 1), 'heron');
    await editor.command('Transcript Lens: Clear the Search of Sessions');
    await rows.filter({ hasText: 'Unpriced' }).waitFor();
  });
});

import assert from 'node:assert/strict';
import { readdirSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { session } from '../support/bodies';
import { editor } from './support';
import { button, row, shows } from './transcript/support';
import { eventually } from './support/eventually';

/** The editor loses a click on a row that is being replaced, as happens when the costs come in. */
const opensTab = (): Promise<void> => editor.tabs.first().waitFor({ timeout: 5000 });

describe('the Sessions view', () => {
  before(() => editor.closeAll());
  after(() => editor.showSideBar('Explorer'));

  it('lists sessions of the temporary home by project, stays fresh, and opens one', async () => {
    const write = (path: string, content: string | Uint8Array): string => editor.write(join(editor.home, path), content);
    const codex = write('.codex/sessions/2026/01/05/two.jsonl', readFileSync(join(editor.workspace, 'codex.transcript.jsonl')));
    // Only the newest project starts unfolded, and files that are written at once can get the same time.
    utimesSync(codex, 0, Date.now() / 1000 - 10);
    write('.claude/projects/p/zero.jsonl', session(2, 'Oldest'));
    const first = write('.claude/projects/p/one.jsonl', session(4, '$(bug) [Mend](command:nothing)'));
    const rows = (await editor.showSideBar('Transcript Lens')).locator('.monaco-list-row');
    await rows.filter({ hasText: '1 session · /home/dev/ferry' }).waitFor();
    await rows.filter({ hasText: /Mend/ }).waitFor();
    assert.equal(await rows.locator('.codicon-bug').count(), 0);

    write('.claude/projects/p/three.jsonl', session(6, 'Newest'));
    rmSync(first);
    await rows.filter({ hasText: /Mend/ }).waitFor({ state: 'detached' });
    await eventually(async () => {
      await rows.filter({ hasText: /^(now|\dm) Claude .*Newest 0/ }).click();
      await opensTab();
    });
    await shows(row(await editor.webview(), 5), 'Newest 5');
  });

  it('offers to resume a large, expired session smaller, and gives the command for its one copy', async () => {
    await editor.closeAll();
    const content = readFileSync(join(editor.workspace, 'session.transcript.jsonl'));
    const original = editor.write(join(editor.home, '.claude/projects/p/large.jsonl'), content);
    const rows = (await editor.showSideBar('Transcript Lens')).locator('.monaco-list-row');
    const project = rows.filter({ hasText: '2 sessions · /home/dev/ferry' });
    const large = rows.filter({ hasText: /· Fix corrupt parts/ });
    await eventually(async () => {
      // The rows change places as the new session comes in.
      if ((await project.getAttribute('aria-expanded')) === 'false') await project.locator('.monaco-tl-twistie').click();
      await large.hover({ timeout: 2000 });
      await large.getByRole('button', { name: 'Resume smaller…' }).click({ timeout: 2000 });
      await opensTab();
    });
    const view = await editor.webview();
    await shows(view.locator('.verdict'), /Best now: resume the copy/);
    await button(view, 'Resume with this plan').dblclick();
    await editor.notifications.getByRole('button', { name: 'Copy Command' }).click();
    const id = await eventually(async () => /^claude --resume (\S+)$/.exec(await editor.readClipboard())![1]);
    assert.match(readFileSync(original.replace('large', id!), 'utf8'), /To get the removed text/);
    assert.deepEqual(readFileSync(original), content);
    await rows.filter({ hasText: /\[cut to/ }).waitFor();
    const copies = readdirSync(dirname(original)).filter((name) => /-.*\.jsonl$/.test(name));
    assert.deepEqual(copies, [`${id}.jsonl`]);
  });
});

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Frame, Locator } from 'playwright-core';
import { asks, runs, says, scriptedRun } from '../../support/scripted-run';
import { OLD_SOURCE, troubledRun } from '../../support/troubled-run';
import { accessibilityProblems, checkLayout, editor, type Scenes } from '../support';
import { button, editorShows, indicesAre, inSight, made, row, shows, written } from './support';

const run = (folder = editor.workspace): Promise<Frame> => written('run', troubledRun(folder));
const colourOf = (text: Locator): Promise<string> => text.first().evaluate((element) => getComputedStyle(element).color);

async function open(view: Frame, index: number): Promise<Locator> {
  await row(view, index).locator('.head').press('ArrowRight');
  await row(view, index).locator('.body').waitFor();
  return row(view, index);
}

async function turnOn(view: Frame, name: string | RegExp): Promise<void> {
  if ((await button(view, name).getAttribute('aria-pressed')) === 'false') await button(view, name).click();
}

describe('reading a run', () => {
  before(() => editor.write('src/send.ts', OLD_SOURCE));
  beforeEach(() => editor.closeAll());

  it("shows an edit as a coloured diff, and opens it in the editor's own", async () => {
    const edit = await open(await run(), 5);
    await shows(edit.locator('.removed'), 'const tries = 1;');
    await shows(edit.locator('.added'), 'const tries = 3;');
    const colours = await Promise.all(['.diff', '.hljs-keyword', '.hljs-string'].map((part) => colourOf(edit.locator(part))));
    assert.equal(new Set(colours).size, 3);
    await button(edit, 'Open diff').click();
    await editor.tabs.filter({ hasText: 'send.ts: the edit in #5' }).waitFor();
    await editor.page.locator('.monaco-diff-editor .line-insert').first().waitFor();
    await editorShows(/tries\s=\s3/);
  });

  it('shows a command with its output and exit status, and times on request', async () => {
    const view = await run();
    const command = await open(view, 3);
    for (const text of ['exit 1', 'took 42 s', 'npm test -- "send"', 'gives up after one try'])
      await shows(command.locator('.body'), text);
    assert.equal(await view.locator('.timing').count(), 0);
    await button(view, 'Times').click();
    await shows(row(view, 4), '+42 s');
    await shows(row(view, 10), '+10 min');
  });

  it('opens a path of the workspace, also from another checkout, and no other path', async () => {
    editor.write(join(editor.workspace, '../outside.ts'), 'a');
    for (const [at, folder] of [editor.workspace, 'C:/Users/dev/examples', '/home/dev/another-project'].entries()) {
      const view = await written(`checkout-${at}`, troubledRun(folder));
      const paths = async (index: number): Promise<Locator> => {
        const path = (await open(view, index)).locator('.path');
        await path.and(view.locator('[title]')).waitFor();
        return path;
      };
      assert.match((await (await paths(11)).getAttribute('title'))!, /is not a file in this workspace/);
      const path = await paths(5);
      if (at === 2) return assert.match((await path.getAttribute('title'))!, /is not a file in this workspace/);
      await path.click();
      await editor.page.locator('.tab.active', { hasText: 'send.ts' }).waitFor();
    }
  });

  it('opens a subagent from the call that started it, and leads back', async () => {
    const view = await run();
    await button(await open(view, 7), 'Open the subagent').click();
    await shows(row(view, 1), 'Only the queue calls it.');
    await button(view, 'Back to the main thread').click();
    await inSight(row(view, 7));
  });

  it("jumps by the user's prompts, with the pointer or the keys", async () => {
    const view = await run();
    await button(view, 'Expand').click();
    await button(view, 'Prompts').click();
    await view.getByRole('list', { name: 'Prompts' }).getByText('Now do the same').click();
    await inSight(row(view, 10));
    await editor.page.keyboard.press('ArrowUp');
    await inSight(row(view, 0));
    await shows(view.locator('.outline [aria-current]'), 'Mend the uploader.');
  });

  it('lists findings with their place and cost, steps through them by key, and filters by them', async () => {
    const view = await run();
    await button(view, 'Findings (2)').click();
    await button(view, '2 failed calls').click();
    await indicesAre(view.locator('[data-index]'), [3, 4, 11, 12]);
    assert.match(
      await view.locator('.outline li').first().innerText(),
      /Failed call\s+#4\s+≈\d+ tokens · \$0\.\d+\s+Bash .*gives up/,
    );
    for (const [key, index] of [
      ['n', 4],
      ['n', 12],
      ['n', 4],
      ['Shift+N', 12],
    ] as const) {
      await editor.page.keyboard.press(key);
      await row(view, index).locator('.head:focus').waitFor();
      await shows(row(view, index).locator('.row-note'), /failed.*about \d+ tokens/);
    }
  });

  it('leads from a moment to what led to it, and shares the selected rows', async () => {
    const script = scriptedRun(says('Here.'), asks('Go on.'), runs('ls'), runs('git reset --hard'), says('Done.'));
    await editor.open(editor.write('moment.transcript.jsonl', script));
    const view = await editor.webview();
    await button(view, 'Findings (1 moment)').click();
    await view.locator('.outline li > button').click();
    await button(view, 'What led to it').click();
    await indicesAre(view.locator('[data-index]'), [2, 3, 4, 5]);
    await row(view, 5).getByRole('checkbox').click();
    await button(view, 'Share…').click();
    await editor.pick('Markdown');
    await editor.answer(join(editor.workspace, 'shared.md'));
    await editor.notifications.filter({ hasText: 'No scan finds everything' }).waitFor();
    assert.match(readFileSync(join(editor.workspace, 'shared.md'), 'utf8'), /1 selected message[^]*git reset --hard/);
  });

  const SCENES: Scenes = {
    async 'a command and the findings'(view) {
      await turnOn(view, /^Findings/);
      await turnOn(view, '2 failed calls');
      await view.locator('.outline li button').first().click();
      await row(view, 4).locator('.command').waitFor();
    },
    async 'the changed files'(view) {
      await view.getByLabel('Filter the messages').selectOption('');
      await turnOn(view, 'Changes');
      await view.locator('.outline li button').first().click();
    },
    async 'a diff, times and the prompts'(view) {
      await turnOn(view, 'Times');
      await turnOn(view, 'Prompts');
      await (await open(view, 5)).locator('.added').scrollIntoViewIfNeeded();
    },
    async 'the text of a file'(view) {
      await (await open(view, 2)).locator('.line-number').first().scrollIntoViewIfNeeded();
    },
  };

  it('clips and covers nothing', async () => {
    await checkLayout(editor, await run(), SCENES, ['.row .clock', '.row .wait']);
  });

  it('passes axe-core in a light and a dark theme', async () => {
    const view = await run();
    for (const theme of ['light', 'dark'] as const) {
      await editor.setTheme(theme);
      for (const [name, show] of Object.entries(SCENES)) {
        await show(view);
        assert.deepEqual(await accessibilityProblems(view), [], `${name}, ${theme}`);
      }
    }
  });
});

describe('finding things', () => {
  before(() => editor.resize(1366, 600));
  after(() => editor.resize(1440, 900));
  beforeEach(() => editor.closeAll());
  const search = (view: Frame, text: string): Promise<void> => view.getByLabel('Search the transcript').fill(text);
  const mark = (view: Frame, index: number): Locator => row(view, index).locator('.body mark');

  it('shows a match far down in its message, also after the filter changes', async () => {
    const view = await run();
    await search(view, 'retry55');
    await inSight(mark(view, 2));
    await view.getByLabel('Filter the messages').selectOption('assistant');
    await shows(view, 'No match');
    await view.getByLabel('Filter the messages').selectOption('tool');
    await inSight(mark(view, 2));
    await view.getByLabel('Filter by tool').selectOption('Read');
    await indicesAre(view.locator('[data-index]'), [2]);
    await inSight(mark(view, 2));
  });

  it("shows a match in part of a call's id, however soon it is typed", async () => {
    const view = await written('run', 'Not yet a transcript.');
    await view.getByRole('alert').waitFor();
    // One frame after the box is first drawn, the effects of its empty answer are still due.
    await view.evaluate(() => {
      new MutationObserver(async (_changes, observer) => {
        const box = document.querySelector<HTMLInputElement>('input[type=search]');
        if (!box) return;
        observer.disconnect();
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        box.value = 'u_retry_0';
        box.dispatchEvent(new Event('input', { bubbles: true }));
      }).observe(document.body, { childList: true, subtree: true });
    });
    editor.write(made('run.transcript.jsonl'), troubledRun(editor.workspace));
    await inSight(mark(view, 1));
    await button(view, 'Next match').click();
    await shows(view, '2 of 2');
    await inSight(mark(view, 2));
  });

  it("goes to a result's own line, and shows the match again on coming back", async () => {
    const view = await run();
    await search(view, 'retry55');
    await inSight(mark(view, 2));
    await button(row(view, 2), 'line 7').click();
    await editor.page.locator('.statusbar-item', { hasText: 'Ln 7, Col 1' }).waitFor();
    await editor.run('workbench.action.closeActiveEditor');
    await inSight(mark(await editor.webview(), 2));
  });

  it('brings a row that is opened at the lower edge into sight', async () => {
    const view = await run();
    await row(view, 0).locator('.head').press('End');
    await row(view, 13).locator('.head').click();
    await inSight(row(view, 13).locator('.markdown'));
  });

  it('goes from one of several calls to its own result', async () => {
    const view = await run();
    await button((await open(view, 1)).locator('[data-part="2"]'), 'result in #2').click();
    await inSight(button(row(view, 2), 'line 7'));
  });
});

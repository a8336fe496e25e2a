// Takes the pictures in the README and the manual: the packaged extension, in a real editor, on the examples.
// Names as arguments take only those pictures.
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Frame } from 'playwright-core';
import { Workbench } from '../test/browser/support/workbench';

const FOLDER = join(__dirname, '../media/screenshots');
const WIDTH = 1480;

interface Picture {
  height: number;
  /** Resolves once the editor shows what the picture is of. */
  show(editor: Workbench): Promise<unknown>;
}

const press = (view: Frame, name: string | RegExp): Promise<void> => view.getByRole('button', { name }).first().click();
const shows = (view: Frame, text: string | RegExp): Promise<void> => view.getByText(text).first().waitFor();

async function session(editor: Workbench, tab: string, text: string): Promise<Frame> {
  // The packaged example, which is priced with a warm cache.
  await editor.command('Transcript Lens: Open Example');
  await editor.pick('Claude Code session');
  const view = await editor.webview();
  await view.getByRole('tab', { name: tab }).click();
  await shows(view, text);
  return view;
}

const PICTURES: Record<string, Picture> = {
  break: { height: 780, show: (editor) => session(editor, 'Messages', 'The cache breaks here') },
  reading: {
    height: 940,
    async show(editor) {
      // A copy, since the example opens with the plan beside it.
      await editor.open(editor.write('run.transcript.jsonl', readFileSync(join(editor.workspace, 'session.transcript.jsonl'))));
      const view = await editor.webview();
      await press(view, /^Hide$/);
      await press(view, 'Times');
      await press(view, 'Prompts');
      await press(view, /^Yes\. Keep the pool/);
      await view.locator('[data-index="37"] .head').click();
      await view.locator('.diff').first().waitFor();
    },
  },
  'trade-offs': { height: 940, show: (editor) => session(editor, 'Compare plans', 'How each planner chooses') },
  backtest: { height: 940, show: (editor) => session(editor, 'Backtest', 'Cost of the prompts so far') },
  requests: {
    height: 940,
    async show(editor) {
      const view = await session(editor, 'Requests', 'Cache expired');
      await press(view, 'Select request 38');
      await shows(view, 'The messages that request 38 sent');
    },
  },
  spending: {
    height: 940,
    async show(editor) {
      const places = {
        'session.transcript.jsonl': '.claude/projects/ferry/session.jsonl',
        'codex.transcript.jsonl': '.codex/sessions/2026/01/01/rollout-example.jsonl',
      };
      for (const [example, place] of Object.entries(places))
        editor.write(join(editor.home, place), readFileSync(join(editor.workspace, example)));
      await editor.command('Transcript Lens: Show Where the Money Went');
      const view = await editor.webview();
      await view.getByLabel('Period').selectOption('All time');
      await shows(view, /From a replay of/);
    },
  },
  alignment: {
    height: 780,
    async show(editor) {
      await editor.command('Transcript Lens: Open Example');
      await editor.pick('Stored history and a replay');
      const view = await editor.webview();
      await view.getByRole('radio', { name: /^Window/ }).click();
    },
  },
};

async function main(names: string[]): Promise<void> {
  mkdirSync(FOLDER, { recursive: true });
  const editor = await Workbench.start({ settings: { 'breadcrumbs.enabled': false, 'editor.minimap.enabled': false } });
  const { page } = editor;
  try {
    for (const [name, picture] of Object.entries(PICTURES)) {
      if (names.length > 0 && !names.includes(name)) continue;
      await editor.closeAll();
      await editor.resize(WIDTH, picture.height);
      await picture.show(editor);
      await page.mouse.move(0, 0);
      // Scroll bars fade, and late answers such as a count of findings arrive.
      await page.waitForTimeout(1500);
      await page.locator('.part.editor').screenshot({ path: join(FOLDER, `${name}.png`) });
    }
  } finally {
    await editor.stop();
  }
}

void main(process.argv.slice(2));

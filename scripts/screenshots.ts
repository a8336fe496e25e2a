// Takes the pictures in the README and the manual: the packaged extension, in a real editor, on the examples.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { FrameLocator } from 'playwright-core';
import { Workbench } from '../test/browser/support/workbench';

const FOLDER = join(__dirname, '../media/screenshots');

async function main(): Promise<void> {
  mkdirSync(FOLDER, { recursive: true });
  const editor = await Workbench.start({ settings: { 'breadcrumbs.enabled': false, 'editor.minimap.enabled': false } });
  const { page } = editor;
  const take = async (name: string, part = '.part.editor'): Promise<void> => {
    await page.waitForTimeout(1000);
    await page.locator(part).screenshot({ path: join(FOLDER, `${name}.png`) });
  };
  const showTab = async (view: FrameLocator, name: string, text: string): Promise<void> => {
    await view.getByRole('tab', { name }).click();
    await view.getByText(text).first().waitFor();
    await page.mouse.move(0, 0);
  };
  try {
    await editor.resize(1480, 780);
    await editor.open('session.transcript.jsonl');
    const view = await editor.webview();
    await showTab(view, 'Messages', 'The cache breaks here');
    await take('break');
    await editor.resize(1480, 940);
    await showTab(view, 'Trade-offs', 'Use cascade');
    await take('trade-offs');
    await showTab(view, 'Backtest', 'Observation masking');
    await take('backtest');
    await showTab(view, 'Requests', 'Why requests missed');
    await view.getByRole('button', { name: 'Select request 38' }).click();
    await page.mouse.move(0, 0);
    await take('requests');

    await editor.closeAll();
    await editor.resize(1480, 780);
    await editor.command('Transcript Lens: Open Example');
    await editor.pick('Stored history and a replay');
    await (await editor.webview()).getByRole('radio', { name: /^Window/ }).click();
    await take('alignment');
  } finally {
    await editor.stop();
  }
}

void main();

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Frame } from 'playwright-core';
import { accessibilityProblems, editor, THEME_KINDS } from '../support';
import { button, lane, row, shows, tab, written } from './support';

/** Each leaves the page in a state worth checking. */
const SCENES: Record<string, (view: Frame) => Promise<void>> = {
  async messages(view) {
    await tab(view, 'Messages');
    await button(lane(view, 0), 'breaks at #86').click();
    await row(view, 86).locator('.head').press('ArrowRight');
    await shows(row(view, 86), /^After/);
  },
  async 'a step that is pointed at'(view) {
    await lane(view, 0).hover();
    await view.locator('[data-broken]').first().waitFor();
  },
  async 'other plans'(view) {
    await tab(view, 'Compare plans');
    await view.getByText('The break points as a table').click();
    await button(view, 'Use Fixed stages').waitFor();
  },
  async requests(view) {
    await tab(view, 'Requests');
    await button(view, 'Select request 38').click();
    await view.locator('.sent').waitFor();
  },
  async backtest(view) {
    await button(view, 'Close').click();
    await tab(view, 'Backtest');
    await shows(view, 'What happened');
  },
};

describe('the transcript editor, for everyone', () => {
  let view: Frame;
  before(async () => {
    await editor.closeAll();
    const [session, plan] = ['jsonl', 'plan.json'].map((ending) =>
      readFileSync(join(editor.workspace, `session.transcript.${ending}`), 'utf8'),
    );
    view = await written('everyone', `${session}not JSON\n`, JSON.parse(plan!));
  });
  after(async () => {
    await editor.resize(1440, 900);
    await editor.setTheme('dark');
  });

  for (const theme of THEME_KINDS) {
    it(`passes axe-core in the ${theme} theme`, async () => {
      await editor.setTheme(theme);
      for (const [name, show] of Object.entries(SCENES)) {
        await show(view);
        assert.deepEqual(await accessibilityProblems(view), [], name);
      }
      assert.equal(await view.locator('body').getAttribute('data-vscode-theme-kind'), `vscode-${theme}`);
    });
  }
});

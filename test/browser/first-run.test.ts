import assert from 'node:assert/strict';
import { editor, eventually } from './support';
import { opened, row } from './transcript/support';

it('works in Restricted Mode', async () => {
  await editor.page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor();
  assert.equal(await row(await opened('session.transcript.jsonl'), 86).getAttribute('data-state'), 'rewritten');
});

describe('a first run', () => {
  beforeEach(() => editor.closeAll());

  it('opens each example from the package', async () => {
    const examples = {
      'Claude Code session': 'The cache breaks here',
      'Request log': 'Request log · ',
      'Anthropic request': 'Anthropic · ',
      'Codex session': 'Codex · ',
      'DeepStrike messages': 'From deepstrike-plan.log',
      'Stored history and a replay': 'Window',
    };
    for (const [label, text] of Object.entries(examples)) {
      await Promise.all([editor.run('transcriptLens.openExample'), editor.pick(label)]);
      await (await editor.webview()).getByText(text).first().waitFor();
      await editor.closeAll();
    }
    await editor.command('Transcript Lens: Open Example');
    await editor.pick('Checkpoint');
    await (
      await editor.treeRows('Scope Keys')
    )
      .filter({ hasText: /review|Review/ })
      .first()
      .waitFor();
  });

  it('has a walkthrough whose first step shows a break', async () => {
    await editor.command('Welcome: Open Walkthrough...');
    await editor.pick('Get started with Transcript Lens');
    await editor.page.locator('.getting-started-step').getByText('Open the example').click();
    // The walkthrough's picture is a webview too.
    await eventually(async () => (await editor.webview()).getByText('The cache breaks here').waitFor({ timeout: 2000 }));
  });

  it('checks and completes a plan file', async () => {
    editor.write('made/checked.plan.json', '[{ "Snip": { "msg_idx": [1] } }, {  }]');
    await editor.open('made/checked.plan.json');
    await editor.page.locator('.squiggly-warning').first().waitFor();
    for (const key of ['End', 'ArrowLeft', 'ArrowLeft', 'ArrowLeft', 'Control+Space']) await editor.page.keyboard.press(key);
    await editor.page.locator('.suggest-widget').getByText('DropOldest', { exact: true }).first().waitFor();
  });
});

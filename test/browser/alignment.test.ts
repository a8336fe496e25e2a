import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import type { Frame, Locator } from 'playwright-core';
import { letters, say } from '../core/alignment/support';
import { words } from '../support/bodies';
import { accessibilityProblems, checkLayout, editor, eventually, itOutlivesReload, THEME_KINDS } from './support';

const COMMAND = 'Align Stored History with Replay…';

const lines = (messages: object[]): string => messages.map((message) => `${JSON.stringify(message)}\n`).join('');
const shape = (view: Frame, name: string): Locator => view.getByRole('radio', { name: new RegExp(`^${name}`) });
const row = (view: Frame, index: number): Locator => view.locator(`[data-index="${index}"]`);
const asked = (question: string, timeout?: number): Promise<void> => editor.page.getByPlaceholder(question).waitFor({ timeout });

/** The first letter of each drawn row's state. */
function statesAre(view: Frame, expected: string): Promise<void> {
  return eventually(async () => {
    const states = await view.locator('[data-index]').evaluateAll((rows) => rows.map((row) => row.dataset.state?.[0] ?? '-'));
    assert.equal(states.join(''), expected);
  });
}

async function align(stored: string, replay: string): Promise<Frame> {
  await editor.run('transcriptLens.alignStoredHistory', editor.uri(stored), editor.uri(replay));
  return editor.webview();
}

async function alignOpenFiles(stored: string, replay: string): Promise<Frame> {
  await editor.open(stored);
  await editor.open(replay);
  await editor.command(`Transcript Lens: ${COMMAND}`);
  await asked('Choose the stored history');
  await editor.pick(stored);
  await asked('Choose the replay');
  await editor.pick(replay);
  return editor.webview();
}

function alignWritten(name: string, stored: object[], replay: object[], how = align): Promise<Frame> {
  editor.write(`${name}-stored.jsonl`, lines(stored));
  editor.write(`${name}-replay.jsonl`, lines(replay));
  return how(`${name}-stored.jsonl`, `${name}-replay.jsonl`);
}

describe('the alignment view', () => {
  beforeEach(() => editor.closeAll());
  after(() => editor.closeAll());

  it('opens from the explorer with both outcomes, and guesses no shape', async () => {
    const file = (name: string): Locator => editor.page.locator('.explorer-folders-view').getByText(name, { exact: true });
    // The explorer draws only the rows in sight, so both files are at its top.
    editor.write('_replay.json', JSON.stringify(letters('xaBcDaBe')));
    editor.write('_stored.json', JSON.stringify(letters('aB')));
    await editor.open('_replay.json');
    // The explorer lists new files a moment later, which may undo a selection.
    await eventually(async () => {
      await editor.page.keyboard.press('Escape');
      await file('_replay.json').click();
      await file('_stored.json').click({ modifiers: ['ControlOrMeta'] });
      await file('_stored.json').click({ button: 'right' });
      await editor.page.getByRole('menuitem', { name: COMMAND }).hover({ timeout: 2000 });
      await editor.page.keyboard.press('Enter');
      await asked('Which file is the stored history?', 8000);
    });
    await editor.page.keyboard.press('Enter');

    const view = await editor.webview();
    await view.getByText('occurs twice in the replay. What is new depends on the kind of store').waitFor();
    await view.getByText(/writes #3–6 \(4 messages, about \d+ tokens\) again/).waitFor();
    await view.getByText(/loses #3–6 \(4 messages, about \d+ tokens\)/).waitFor();
    assert.equal(await view.getByRole('radio', { checked: true }).count(), 0);
    await statesAre(view, '--------');
    assert.equal(await view.locator('[data-disputed]').count(), 4);
  });

  itOutlivesReload("keeps the user's choice of shape in the alignment view, which marks the examples for each", async () => {
    const view = await alignOpenFiles('stored-history.json', 'replay.json');
    await shape(view, 'Complete').check();
    await statesAre(view, 'fssssnnnnnnnnn');
    await view.locator('[data-code="match-not-at-start"]').waitFor();
    await row(view, 1).filter({ hasText: 'occurrence 1 chosen' }).waitFor();
    await shape(view, 'Window').check();
    await statesAre(view, 'fffffffffssssn');

    await editor.open('replay.json');
    await editor.tabs.filter({ hasText: 'stored-history.json in replay.json' }).click();
    await statesAre(await editor.webview(), 'fffffffffssssn');
    return async () => {
      const restored = await editor.webview();
      await statesAre(restored, 'fffffffffssssn');
      await row(restored, 9).filter({ hasText: 'Stored #0' }).waitFor();
    };
  });

  it('works by keyboard', async () => {
    const view = await align('stored-history.json', 'replay.json');
    const press = async (...keys: string[]): Promise<void> => {
      for (const key of keys) await editor.page.keyboard.press(key, { delay: 30 });
    };
    await shape(view, 'Complete').focus();
    await press('Space');
    await statesAre(view, 'fssssnnnnnnnnn');
    await press('Tab', 'Tab', 'Enter');
    await view.getByText('Showing occurrence 2 of 2').waitFor();
    await press('Tab', 'Tab', 'Tab', 'End', 'ArrowUp');
    await view.getByRole('heading', { name: 'Replay #12' }).waitFor();
    assert.equal(await view.locator('[role="listbox"]:focus').getAttribute('aria-activedescendant'), 'row12');
    await press('Tab', 'Tab', 'Enter');
    await editor.page.locator('.statusbar-item', { hasText: 'Ln 40, Col 5' }).waitFor();
  });

  it('shows the closest match, follows the files, and swaps them', async () => {
    const view = await alignWritten('miss', letters('aBcD'), letters('xaBzDe'));
    await view.getByText('Stored #2 and replay #3 first differ in contents[0].text').waitFor();
    await row(view, 3).getByRole('img', { name: 'differs from' }).waitFor();
    assert.equal(await view.getByRole('option').filter({ hasText: 'duplicate' }).count(), 3);

    editor.write('miss-replay.jsonl', '{"role":"us');
    await view.getByRole('alert').filter({ hasText: 'miss-replay.jsonl, line 1' }).waitFor();
    editor.write('miss-replay.jsonl', lines(letters('aB')));
    await view.getByText('are the two files swapped?').waitFor();
    await view.getByRole('button', { name: 'Swap' }).click();
    await view.getByText('occurs once in the replay. Both kinds of store append the same').waitFor();
    rmSync(editor.write('miss-stored.jsonl', ''));
    await view.getByRole('alert').filter({ hasText: 'no such file' }).waitFor();
  });

  it('warns of a message in front of the match before a shape is chosen', async () => {
    const view = await alignWritten('front', letters('aB'), [say('system', 'Be brief.'), ...letters('aBc')]);
    await view.locator('[data-code="match-not-at-start"]').waitFor();
    assert.equal(await view.getByRole('radio', { checked: true }).count(), 0);
  });

  it('shows a message that stands far into one long line', async () => {
    const messages = [say('user', 'x'.repeat(20_000)), say('assistant', 'The far message.')];
    editor.write('long-stored.json', JSON.stringify({ messages }));
    editor.write('long-replay.json', JSON.stringify({ messages: [...messages, say('user', 'More.')] }));
    const view = await align('long-stored.json', 'long-replay.json');
    await row(view, 1).click();
    await view.locator('[data-side="replay"]', { hasText: 'Replay #1' }).getByTitle('Show it in the file').click();
    await editor.tabs.filter({ hasText: 'message 1 of long-replay.jsonl' }).waitFor();
    await editor.page.locator('.view-line', { hasText: 'far' }).waitFor();
  });

  it('draws only the rows in sight of 100,000 identical messages', async () => {
    // Outside the workspace, whose watcher would report the writing late, and so have all of it read twice.
    const view = await alignWritten('../many', letters('A'.repeat(50_000)), letters(`b${'A'.repeat(100_000)}`));
    await shape(view, 'Window').check();
    await view.getByText('Showing occurrence 50,000 of 50,001').waitFor();
    await row(view, 50_000).filter({ hasText: 'Stored #0 ' }).waitFor();
    await view.getByRole('listbox').press('End');
    await row(view, 100_000).filter({ hasText: 'Replay #100000' }).waitFor();
    assert.ok((await view.getByRole('option').count()) < 60);
  });

  it('keeps markup in any field as text', async () => {
    const markup = '<img src="https://example.invalid/i.png"><script>document.title=1</script>[a](command:workbench.action.quit)';
    const call = (value: string): object => ({
      role: 'assistant',
      contents: [{ type: 'function_call', name: markup, arguments: { '<b>': value } }, { type: markup }],
    });
    const view = await alignWritten(
      '[a]&lt;b&gt;',
      [call(markup), say(markup, markup, markup)],
      [call('<i>'), say('user', markup, markup)],
      alignOpenFiles,
    );
    await view.getByText('first differ in contents[0].arguments["<b>"]').first().waitFor();
    await view.getByText('2 warnings from reading the stored history').click();
    await row(view, 1).click();
    await view.locator('pre', { hasText: markup }).first().waitFor();
    assert.equal(await view.locator('main').locator('img, script, a, b, i').count(), 0);
    assert.deepEqual(editor.outsideRequests, []);
  });

  it('fits a laptop and 400 pixels, with long names and texts', async () => {
    const name = 'a-long-name-'.repeat(5);
    const long = (spelled: string): object[] =>
      [...spelled].map((letter) => say(letter === letter.toLowerCase() ? 'user' : 'assistant', `${letter} ${words(80)}`));
    const view = await alignWritten(name, long('aB'), long('xaBcDaBeaB'));
    const replayOf = async (spelled: string, verdict: string): Promise<void> => {
      editor.write(`${name}-replay.jsonl`, lines(long(spelled)));
      await view.getByRole('heading', { name: verdict }).waitFor();
    };
    const scenes = {
      'two outcomes': () => replayOf('xaBcDaBeaB', 'occurs 3 times').then(() => shape(view, 'Window').check()),
      'the rows': () => view.getByRole('listbox').scrollIntoViewIfNeeded(),
      'the selected messages': () => view.locator('.detail').scrollIntoViewIfNeeded(),
      'a closest match': async () => {
        await replayOf('xaCd', 'Nothing aligns');
        await row(view, 1).getByText('duplicate').scrollIntoViewIfNeeded();
      },
    };
    await checkLayout(editor, view, scenes, ['.pairs .replay', '.pairs .state']);
  });

  it('offers to compare two runs that do not align', async () => {
    const view = await alignWritten(
      'runs',
      [say('system', 'It is 10:00.'), ...letters('aB')],
      [say('system', 'It is 10:01.'), ...letters('aB')],
    );
    await view.getByRole('button', { name: 'Compare them as two runs' }).click();
    await editor.tabs.filter({ hasText: 'runs-stored.jsonl ↔ runs-replay.jsonl' }).waitFor();
    await eventually(async () => (await editor.webview()).getByText('a timestamp changed').waitFor({ timeout: 2000 }));
  });

  it('passes axe-core in every theme', async () => {
    const view = await alignWritten('looks', letters('aB'), letters('xaBcDaBeaB'));
    try {
      await shape(view, 'Window').check();
      for (const theme of THEME_KINDS) {
        await editor.setTheme(theme);
        for (const [replay, verdict] of [
          ['xaCd', 'Closest match'],
          ['xaBcDaBeaB', 'occurs 3 times'],
        ] as const) {
          editor.write('looks-replay.jsonl', lines(letters(replay)));
          await view.getByText(verdict).first().waitFor();
          if (verdict !== 'Closest match') await shape(view, 'Window').check();
          assert.deepEqual(await accessibilityProblems(view), [], `${verdict}, ${theme}`);
        }
      }
    } finally {
      await editor.setTheme('dark');
    }
  });
});

import assert from 'node:assert/strict';
import { appendFileSync, renameSync, rmSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { session, sessionLine, toolLoop } from '../../support/bodies';
import { editor } from '../support';
import { button, editorShows, indicesAre, inSight, lane, made, opened, row, shows, written } from './support';

const pathOf = (name: string): string => made(`${name}.transcript.jsonl`);

describe('reading a transcript', () => {
  beforeEach(() => editor.closeAll());

  it('draws Markdown with a raw toggle, folds long bodies, and links calls to results', async () => {
    const view = await written('bodies', toolLoop(20));
    await row(view, 0).locator('.head').click();
    await row(view, 0).locator('strong', { hasText: 'uploader' }).waitFor();
    assert.doesNotMatch(await row(view, 0).innerText(), /detail499/);
    await button(row(view, 0), 'Show all').click();
    await shows(row(view, 0), /detail499/);
    await button(view, 'Raw').click();
    await shows(row(view, 0).locator('.body'), '**uploader**');
    await row(view, 0).locator('.head').click();
    await row(view, 3).locator('.head').click();
    await button(row(view, 3), 'result in #4').click();
    await button(row(view, 4), 'call in #3').waitFor();
  });

  it('searches what is out of sight, and filters by role and tool', async () => {
    const view = await written('search', toolLoop(200));
    await view.getByLabel('Search the transcript').fill('END-OF-19');
    await shows(view, '1 of 11');
    await button(view, 'Previous match').click();
    await inSight(row(view, 400));
    await row(view, 400).locator('mark').waitFor();
    await view.getByLabel('Search the transcript').fill('');
    await view.getByLabel('Filter the messages').selectOption('user');
    await indicesAre(view.locator('[data-index]'), [0]);
    await view.getByLabel('Filter by tool').selectOption('Grep');
    await shows(view, 'No message matches the filter');
    await view.getByRole('img', { name: /drawn to scale/ }).click();
    await inSight(row(view, 200));
  });

  it('jumps to the line of a row, or shows its record where the file is packed', async () => {
    const showSource = async (view) => {
      await row(view, 7).hover();
      await button(view, 'Show #7 in the file, line 8').click();
    };
    await showSource(await written('source', session(30)));
    await editor.page.locator('.statusbar-item', { hasText: 'Ln 8, Col 1' }).waitFor();
    editor.write(made('packed.transcript.jsonl'), gzipSync(session(30)));
    await showSource(await opened(made('packed.transcript.jsonl')));
    await editorShows(/"uuid":"u7"/);
  });

  it('keeps its place through a hidden tab', async () => {
    const view = await written('place', session(500));
    await row(view, 0).waitFor();
    await view.locator('.list').evaluate((list) => (list.scrollTop = 24 * 301));
    await inSight(row(view, 300));
    await editor.open('README.md');
    await inSight(row(await opened(made('place.transcript.jsonl')), 300));
  });

  it('keeps its place when rows are unfolded, folded or filtered', async () => {
    const view = await written('folds', toolLoop(200));
    await view.getByRole('img', { name: /drawn to scale/ }).click();
    await inSight(row(view, 198));
    await button(view, 'Expand').click();
    await row(view, 198).locator('.body').waitFor();
    await button(view, 'Expand').click();
    await row(view, 198).locator('.body').waitFor({ state: 'detached' });
    await inSight(row(view, 198));
    await view.getByLabel('Filter the messages').selectOption('user');
    await indicesAre(view.locator('[data-index]'), [0]);
    await view.getByLabel('Filter the messages').selectOption('');
    await inSight(row(view, 198));
  });

  it('keeps the focus and every key, however fast they come', async () => {
    const view = await written('fast', session(2000));
    await row(view, 0).locator('.head').focus();
    for (const key of ['End', 'Home', 'End', ...Array<string>(80).fill('ArrowUp')]) await editor.page.keyboard.press(key);
    await row(view, 1919).locator('.head:focus').waitFor();
    await editor.page.keyboard.press('Shift+Home');
    await shows(view, '1,920 selected');
  });

  it('leads from a checkpoint to its keys', async () => {
    const view = await written('ralph', { version: 3, phase: 'Review', reviewer_pass: 1, prompt_history: { review_1: 'Look.' } });
    await shows(view, 'This is a checkpoint');
    await button(view, 'Open as text').click();
    await editor.page.locator('.pane', { hasText: 'Scope Keys' }).getByText('The run stood at review_1.').waitFor();
  });

  it('warns of a damaged line by its number, and shows the rest', async () => {
    const view = await written('damaged', `${session(2)}{"type": oops\n${sessionLine(2, 'after the damage')}`);
    await shows(view.getByRole('status'), /line 3: skipped/);
    await shows(row(view, 2), 'after the damage');
  });

  it('says what was expected of a file that is no transcript, and opens it as text', async () => {
    const view = await written('other', { name: 'left-pad' });
    await shows(view.getByRole('alert'), /other\.transcript\.json.*not a transcript.*expected an agent.s log/);
    await button(view, 'Open as text').click();
    await editorShows(/left-pad/);
  });

  it('opens any JSON file from its title button', async () => {
    editor.write(made('plain.json'), JSON.stringify(toolLoop(1)));
    await editor.open(made('plain.json'));
    await editor.page.locator('.editor-actions').getByRole('button', { name: 'Open in Transcript Lens' }).click();
    await row(await editor.webview(), 3).waitFor();
  });

  it('follows a growing file, keeping its place and its plan, and stays at the end once there', async () => {
    const view = await written('live', session(200), [{ Snip: { msg_idx: [50], per_msg_limit: 0 } }]);
    await inSight(row(view, 50));
    await shows(view, /Cache warm for/);
    const line = sessionLine(201, 'just written');
    appendFileSync(pathOf('live'), sessionLine(200, 'whole') + line.slice(0, 30));
    await shows(view, '201 messages');
    assert.equal(await view.locator('.notice').count(), 0);
    appendFileSync(pathOf('live'), line.slice(30));
    await shows(view, '202 messages');
    await inSight(row(view, 50));
    await shows(lane(view, 0), 'breaks at #50');

    await row(view, 50).locator('.head').press('End');
    await inSight(row(view, 201));
    appendFileSync(pathOf('live'), [202, 203].map((turn) => sessionLine(turn, 'and more')).join(''));
    await inSight(row(view, 203));
  });

  it('reads a file afresh when it is cut or replaced, and says when it is gone', async () => {
    const view = await written('changing', session(20));
    await shows(row(view, 3), 'turn 3');
    editor.write(pathOf('changing'), session(10, 'short'));
    await shows(row(view, 3), 'short 3');
    renameSync(editor.write(made('next.tmp'), session(30, 'other')), pathOf('changing'));
    await shows(row(view, 3), 'other 3');
    rmSync(pathOf('changing'));
    await shows(view.getByRole('alert'), /changing\.transcript\.jsonl: no such file/);
    editor.write(pathOf('changing'), session(10, 'back'));
    await shows(row(view, 3), 'back 3');
  });

  it('sets a plan aside when the history under it has been rewritten', async () => {
    const view = await written('rewound', session(6), [{ Snip: { msg_idx: [4], per_msg_limit: 0 } }]);
    await lane(view, 0).waitFor();
    appendFileSync(pathOf('rewound'), sessionLine(4, 'an edited prompt', { uuid: 'v4' }));
    await shows(view, 'so the plan is set aside');
    await button(view, 'Threads and branches…').click();
    await editor.pick('Main, abandoned branch');
    await shows(row(view, 5), 'turn 5');
    await button(view, 'Back to the live history').click();
    await shows(row(view, 4), 'an edited prompt');
  });

  it('shows how a large file begins while it is read, and can be cancelled', async () => {
    // Lines with a trailing comma are slow to read, so the reading outlasts the test on any machine.
    const view = await written('large', sessionLine(0, '<b>first</b>') + '{"type":"note",}\n'.repeat(4_000_000));
    await shows(view.getByRole('listitem'), '<b>first</b>');
    await view.locator('progress[value]:not([value="0"])').waitFor();
    await button(view, 'Cancel').click();
    await shows(view.getByRole('alert'), 'large.transcript.jsonl: reading was cancelled');
  });
});

// Reading it takes seconds, so the second test takes the tab as the first leaves it.
describe('a session of 100,000 messages', () => {
  let file: string;
  before(async () => {
    await editor.closeAll();
    file = editor.write(pathOf('heavy'), session(100_000));
  });

  it('is reported when its reader runs out of memory, and is read on another try', async () => {
    await editor.changeSettings({ 'transcriptLens.memoryLimitMb': 16 });
    const view = await opened(file);
    await shows(
      view.getByRole('alert'),
      /heavy\.transcript\.jsonl: the background reader stopped: it needs more than its 16 MB/,
    ).finally(() => editor.changeSettings({ 'transcriptLens.memoryLimitMb': undefined }));
    await button(view, 'Try again').click();
    await row(view, 0).waitFor();
  });

  it('keeps the page small, to the very end', async () => {
    const view = await opened(file);
    await row(view, 0).locator('.head').press('End');
    await inSight(row(view, 99_999));
    await shows(row(view, 99_999), 'turn 99999');
    assert.ok((await view.locator('*').count()) < 2000);
  });
});

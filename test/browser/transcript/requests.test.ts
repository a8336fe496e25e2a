import assert from 'node:assert/strict';
import { appendFileSync, linkSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { session, sessionLine, words } from '../../support/bodies';
import { twoConversations } from '../../support/request-logs';
import { checkLayout, editor, eventually } from '../support';
import { button, editorShows, inSight, lane, made, opened, row, shows, tab, written, showDetails } from './support';

const copyOf = (example: string, name: string) => written(name, readFileSync(join(editor.workspace, example), 'utf8'));

describe('the requests of a session', () => {
  beforeEach(() => editor.closeAll());

  it('are explained miss by miss, and show the history that each sent', async () => {
    const view = await copyOf('session.transcript.jsonl', 'misses');
    await tab(view, 'Requests');
    for (const cause of ['Tools changed (stated)', 'Cache expired (inferred)', 'Compaction (observed)']) await shows(view, cause);
    await button(view, 'Select request 28').click();
    await shows(view.locator('.card'), /Cache expired.*passed since/);
    await shows(view.locator('.card'), 'What to do:');
    await view.getByRole('slider', { name: /each request/ }).press('Home');
    await shows(view, 'The messages that request 0 sent');
    await view.getByRole('group', { name: 'Costliest messages' }).getByRole('button').first().click();
    await shows(view.locator('.sent [aria-current]'), '#8');
    await button(view.locator('.sent'), '#8').click();
    await editor.tabs.filter({ hasText: 'message 8' }).waitFor();
  });

  it('are announced beside the messages when they miss, and mark what changed', async () => {
    const view = await copyOf('requests.transcript.jsonl', 'announced');
    await button(view, '2 cache misses').click();
    await button(view, 'Select request 2').click();
    await shows(view.locator('.card'), 'a timestamp changed');
    assert.deepEqual(await view.locator('.card mark').allInnerTexts(), ['40', '41']);
  });

  it('can be sorted by what each miss cost', async () => {
    const view = await copyOf('session.transcript.jsonl', 'sorted');
    await tab(view, 'Requests');
    await button(view, 'Extra cost').click();
    await view.locator('th[aria-sort="descending"]').waitFor();
    const cells = await view.getByRole('group', { name: 'Misses' }).locator('td:last-child').allInnerTexts();
    const costs = cells.map((text) => Number(text.replace('$', '')));
    assert.ok(costs.length > 2 && costs[0]! > 0);
    assert.deepEqual(
      costs,
      costs.toSorted((a, b) => b - a),
    );
  });

  it('leave the working history and its plan alone, until one is chosen to plan at', async () => {
    const content = readFileSync(join(editor.workspace, 'session.transcript.jsonl'), 'utf8');
    const view = await written('browsed', content, [{ Excerpt: { msg_idx: [6] } }]);
    const facts = await view.locator('.facts').innerText();
    await tab(view, 'Requests');
    await button(view, 'Select request 28').click();
    await shows(view, 'The messages that request 28 sent');
    assert.equal(await view.locator('.facts').innerText(), facts);
    await button(view, 'Plan at this request').click();
    await shows(view, 'as it was sent with request 28');
    assert.equal(await lane(view, 0).count(), 0);
    await button(view, 'Propose plan').click();
    await lane(view, 0).waitFor();
    await editor.command('Transcript Lens: Save Plan…');
    const offered = editor.page.locator('.quick-input-box input');
    await eventually(async () => assert.match(await offered.inputValue(), /browsed\.transcript\.request-28\.plan\.json$/));
    await editor.page.keyboard.press('Escape');
    await button(view, 'Back to the live history').click();
    await lane(view, 0).waitFor();
  });

  it("are in a tab that has the session's title, if the file's name says nothing", async () => {
    await written('6f1c2a9e-0b7d-4c3e-9a51-2d8e7f604b1a', session(2, 'Tidy up'));
    await editor.tabs.filter({ hasText: 'Tidy up 0' }).waitFor();
  });

  it('show a real compaction as steps, at the request before it', async () => {
    const view = await copyOf('session.transcript.jsonl', 'cleared');
    await tab(view, 'Requests');
    await button(view, 'Select request 38').click();
    await shows(view, /The clearing freed about [\d,]+ tokens/);
    await button(view, 'Show the compaction as steps').click();
    await shows(view, 'as it was sent with request 37');
    await shows(lane(view, 0), 'breaks at #6');
    await inSight(row(view, 6));
  });

  it('open in the diff where a request log first differs', async () => {
    const view = await opened('requests.transcript.jsonl');
    await tab(view, 'Requests');
    await view
      .getByRole('row', { name: /System prompt changed/ })
      .getByRole('button')
      .click();
    await shows(view.locator('.card'), /a timestamp changed/);
    await button(view, /^Diff with request/).click();
    await editor.page.locator('.monaco-diff-editor .char-insert').first().waitFor();
  });

  it('are taken one conversation at a time, and show a change of spacing in the diff', async () => {
    const view = await written('conversations', twoConversations());
    await tab(view, 'Requests');
    await shows(view, '5 requests in 2 conversations');
    await button(view, 'Choose one…').click();
    await editor.pick('Conversation 0');
    await shows(view, /(?<!\d)3 requests read/);
    await button(view, 'Select request 4').click();
    await button(view, 'Diff with request 2').click();
    await editorShows('Code·for·me.·');
  });

  it('link to subagents in their own folder, which the totals leave out', async () => {
    editor.write(made('parent.transcript/subagents/agent-1.jsonl'), session(2, 'Look around'));
    const view = await written('parent', session(4));
    await tab(view, 'Requests');
    await view.getByText('These totals leave out 1 subagent.').click();
    await button(view, 'agent-1.jsonl').click();
    await editor.tabs.filter({ hasText: 'agent-1.jsonl' }).waitFor();
  });

  it('are followed though the system reports no change, as on macOS while the writer holds the file open', async () => {
    // A write through a link in another folder reaches no watcher of this one.
    const view = await written('silent', session(40));
    const link = join(editor.home, 'silent.jsonl');
    linkSync(made('silent.transcript.jsonl'), link);
    await tab(view, 'Requests');
    await view.getByRole('group', { name: 'Costliest messages' }).waitFor();
    appendFileSync(link, sessionLine(40, 'More') + sessionLine(41, 'Done'));
    await shows(view, /(?<!\d)21 requests read/);
  });

  it('hold compacting against doing nothing', async () => {
    const view = await written('warm', session(1000));
    await shows(view, /Cache warm for/);
    await showDetails(view);
    await shows(view.locator('.ways'), /^carry on$/);
    assert.match(await view.locator('.ways').innerText(), /carry on\s+\$[\d.]+[^]*\/compact\s+\$[\d.]+/);
  });

  it('are replayed under each policy, with the answer first, and settings that are kept and can be copied', async () => {
    let view = await copyOf('session.transcript.jsonl', 'backtest');
    await tab(view, 'Backtest');
    await shows(view.locator('.sheet p').first(), /compaction policy/);
    const policy = (name: string) => view.getByRole('row', { name: new RegExp(`^${name}`) }).first();
    await button(view, 'Copy').first().click();
    await eventually(async () =>
      assert.equal(await editor.readClipboard(), await view.locator('.advice pre').first().innerText()),
    );
    await view.getByRole('button', { name: /^Show all \d+ policies/ }).click();
    await view.getByLabel('Context window').fill('90k');
    await shows(policy('No compaction'), /overflows at request/);
    await view.getByLabel('Context window').fill('200k');
    await shows(policy('No compaction'), 'yes');
    const before = await policy('Tool-result clearing').innerText();
    await view.getByLabel('Clear above').fill('40k');
    // Leaving the field and ticking a box at once, so that the second comes before the first is answered.
    await view.getByLabel("Clear the calls' arguments too").evaluate((box: HTMLElement) => {
      (document.activeElement as HTMLElement).blur();
      box.click();
    });
    await eventually(async () => assert.notEqual(await policy('Tool-result clearing').innerText(), before));
    await eventually(async () => {
      await button(view, 'Copy as context_management').click();
      const [edit] = JSON.parse(await editor.readClipboard()).context_management.edits;
      assert.deepEqual([edit.trigger.value, edit.clear_tool_inputs], [40_000, true]);
    });
    await editor.closeAll();
    view = await opened(made('backtest.transcript.jsonl'));
    await tab(view, 'Backtest');
    assert.equal(await view.getByLabel('Context window').inputValue(), '200,000');
  });

  it('clip and cover nothing, nor do the comparison and the backtest', async () => {
    const content = readFileSync(join(editor.workspace, 'session.transcript.jsonl'), 'utf8')
      .replaceAll('Fix corrupt parts', `Fix ${words(30)}`)
      .replaceAll('"name":"Read"', '"name":"mcp__a_server_with_a_long_name__read_a_file_from_the_disk"');
    const view = await written('laid-out', content);
    await tab(view, 'Requests');
    await button(view, 'Select request 28').click();
    await button(view, 'Plan at this request').click();
    await button(view, 'Propose plan').click();
    const request = (number: number) => async () => {
      await tab(view, 'Requests');
      await button(view, `Select request ${number}`).click();
      await shows(view, `The messages that request ${number} sent`);
    };
    const scrolledTo = (text: string) => () => view.getByText(text).first().scrollIntoViewIfNeeded();
    const scenes = {
      'a miss': request(28),
      'its messages': scrolledTo('The messages that request 28 sent'),
      'a compaction': async () => {
        await request(38)();
        await scrolledTo('The results that it removed')();
      },
      'the costliest messages': scrolledTo('Largest size'),
      'the planners': async () => {
        await tab(view, 'Compare plans');
        await scrolledTo('API accepts it')();
      },
      'the break points': scrolledTo('The break points as a table'),
      'the policies': async () => {
        await tab(view, 'Backtest');
        await view.getByRole('button', { name: /^Show (?:all \d+ policies|only the best)/ }).click();
      },
      'their settings': scrolledTo('Copy as context_management'),
    };
    await checkLayout(editor, view, scenes, ['.sent .sent-text', '.sent .number']);
  });

  it('make a Markdown report', async () => {
    await copyOf('session.transcript.jsonl', 'report');
    await editor.command('Transcript Lens: Create Markdown Report…');
    await editor.pick('Without message text');
    await editorShows(/expired/);
  });
});

import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { session, sessionLine, toolLoop, words } from '../../support/bodies';
import { editor, eventually } from '../support';
import { button, lane, made, makeStep, opened, row, showDetails, shows, statesAre, tab, written } from './support';

const excerpt = (...msg_idx: number[]) => ({ Excerpt: { msg_idx } });

async function saveAs(name: string): Promise<void> {
  await editor.page.locator('.quick-input-list .label-name', { hasText: '..' }).first().waitFor();
  await editor.answer(made(name));
}

describe('a plan', () => {
  beforeEach(() => editor.closeAll());

  it('is taken from a Rust log on the clipboard, with what it breaks pointed out and mended', async () => {
    const view = await written('pasted', toolLoop(3));
    const paste = async (text: string): Promise<void> => {
      await editor.writeClipboard(text);
      await editor.command('Transcript Lens: Preview Compaction Plan…');
      await editor.pick(/From the clipboard/);
    };
    await paste('INFO tools=[ToolCall { id: "a" }] plan=[DropOldest { count: 2 }, Excerpt { msg_idx: [4] }]');
    await statesAre(view, 'rdrrrrWr');
    await shows(view.getByRole('alert'), /#2 answers a call in #1, which is dropped/);
    await shows(row(view, 2), 'invalid');
    await button(view, 'Drop up to #2 instead').click();
    await statesAre(view, 'rddrrrWr');
    await view.locator('.verdict .good').waitFor();
    await paste('WARN agent: compaction failed, preserved_refs=[]');
    await shows(view.getByRole('alert'), 'Plan refused');
    await statesAre(view, 'rddrrrWr');
  });

  it('names a pinned message that it changes, in the verdict and before an export, and can spare it', async () => {
    const view = await written('pinned', toolLoop(3), [excerpt(2, 4)]);
    await makeStep(view, 'Pin', 4);
    await shows(view.getByRole('alert'), 'The plan shortens #4, though it is pinned.');
    await button(view, 'Export…').click();
    await shows(editor.dialog, 'The plan shortens #4, though it is pinned.');
    await button(editor.dialog, 'Cancel').click();
    await button(view, 'Keep pinned messages').click();
    await statesAre(view, 'kkWrrrrr');
    assert.equal(await view.getByRole('alert').count(), 0);
  });

  it('that the API would refuse is exported only after a question', async () => {
    const view = await written('invalid', toolLoop(3), [{ DropOldest: { count: 2 } }]);
    await button(view, 'Export…').click();
    await shows(editor.dialog, /would refuse this: #2 answers a call in #1/);
    await button(editor.dialog, 'Export Anyway').click();
    await saveAs('invalid.json');
    await eventually(() => assert.ok(existsSync(made('invalid.json'))));
  });

  it('for a session says at export what size the file will show', async () => {
    const content = readFileSync(join(editor.workspace, 'session.transcript.jsonl'), 'utf8');
    const view = await written('sized', content, [{ DropOldest: { count: 1 } }]);
    await showDetails(view);
    await button(view, 'Export…').click();
    await saveAs('sized-out.transcript.json');
    const notice = await editor.notifications.filter({ hasText: 'tokens of system prompt and tools' }).innerText();
    const [, size] = /It will show ([\d,]+ tokens)/.exec(notice) ?? assert.fail(notice);
    await editor.closeAll();
    await shows((await opened(made('sized-out.transcript.json'))).locator('.facts'), size!);
  });

  it('is undone budget by budget, and takes the size of a point of the chart as its budget', async () => {
    const view = await written('typed', toolLoop(8));
    const budget = view.getByLabel('Budget', { exact: true });
    const budgetIs = (text: string) => eventually(async () => assert.equal(await budget.inputValue(), text));
    for (const text of ['17,000', '13,000']) {
      await budget.fill(text);
      await budget.blur();
      await budgetIs(text);
      await view
        .getByLabel('Budget slider')
        .and(view.locator(`[aria-valuetext="${text} tokens"]`))
        .waitFor();
      await view.locator('[aria-label="Undo"]:not([aria-disabled="true"])').waitFor();
    }
    await button(view, 'Undo').click();
    await budgetIs('17,000');

    await tab(view, 'Compare plans');
    const chart = view.getByRole('slider', { name: /most tokens that can be freed/ });
    await chart.click({ position: { x: (await chart.boundingBox())!.width - 16, y: 100 } });
    await shows(view, 'From Compare plans');
    await showDetails(view);
    const [, after] = /→ ([\d,]+)\./.exec(await view.locator('.verdict-details').innerText())!;
    await budgetIs(after!);
  });

  it('is priced cold from the moment that the cache expires', async () => {
    // A busy machine may not have shown the warm cache in time, and then gets longer.
    let lead = 2000;
    const view = await eventually(async () => {
      const timestamp = new Date(Date.now() - 300_000 + (lead *= 2)).toISOString();
      const content = session(2) + sessionLine(2, words(900), { timestamp }) + sessionLine(3, 'Done.', { timestamp });
      const view = await written(`expiring-${lead}`, content, [{ Snip: { msg_idx: [2], per_msg_limit: 10 } }]);
      await lane(view, 0).waitFor();
      assert.doesNotMatch(await view.locator('.verdict').innerText(), /cache expired/);
      assert.ok(await view.getByText(/Cache warm for/).isVisible());
      return view;
    });
    await shows(view.locator('.verdict'), 'cache expired');
    // The rows are asked for after the verdict has come.
    await eventually(async () => assert.notEqual(await row(view, 0).locator('.state').innerText(), 'cached'));
  });

  it('is offered as Rust only for the format that takes it', async () => {
    let view = await written('plain', toolLoop(3), [excerpt(2)]);
    await showDetails(view);
    await button(view, 'Save plan…').waitFor();
    assert.equal(await button(view, 'Copy as Rust').count(), 0);
    await editor.closeAll();
    view = await written('rust', JSON.parse(readFileSync(join(editor.workspace, 'deepstrike.transcript.json'), 'utf8')), [
      excerpt(3),
    ]);
    await lane(view, 0).waitFor();
    await editor.command('Transcript Lens: Copy Plan as Rust');
    await eventually(async () => assert.match(await editor.readClipboard(), /CompactionStep::Excerpt \{ msg_idx: vec!\[3\] \}/));
  });
});

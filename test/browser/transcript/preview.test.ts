import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { toolLoop } from '../../support/bodies';
import { editor, eventually, itOutlivesReload } from '../support';
import {
  button,
  editorShows,
  indicesAre,
  inSight,
  lane,
  makeStep,
  made,
  opened,
  row,
  showDetails,
  shows,
  statesAre,
  tab,
  written,
} from './support';

const excerpt = (...msg_idx: number[]) => ({ Excerpt: { msg_idx } });

describe('the compaction preview', () => {
  beforeEach(() => editor.closeAll());

  it('opens the example at the break of the plan beside it', async () => {
    const view = await opened('session.transcript.jsonl');
    await shows(view, 'The cache breaks here (step 1)');
    await inSight(row(view, 86));
    assert.deepEqual(await Promise.all([85, 86, 87].map((index) => row(view, index).getAttribute('data-state'))), [
      'kept',
      'rewritten',
      'resent',
    ]);
    await showDetails(view);
    await view.getByRole('radio', { name: /^cache warm/ }).click();
    await shows(view, /With a cache marker on #84/);
    await row(view, 86).locator('.head').click();
    await shows(row(view, 86), /^Before/);
    await shows(row(view, 86), /^\[tool result: /);
  });

  it('makes a step of each kind from rows, and shows what each alone breaks', async () => {
    const view = await written('steps', toolLoop(3));
    await statesAre(view, 'kkkkkkkk');
    await makeStep(view, 'Excerpt', 4, 6);
    await statesAre(view, 'kkkkWrWr');
    await makeStep(view, 'Snip', 3);
    await statesAre(view, 'kkkWWrWr');
    await makeStep(view, 'Drop up to here', 2);
    await statesAre(view, 'rddWWrWr');

    const broken = view.locator('[data-broken]');
    await lane(view, 0).hover();
    await indicesAre(broken, [4, 5, 6, 7]);
    await shows(view.locator('.stretches'), 'kept by step 1');
    await view.locator('h1').hover();
    await indicesAre(broken, []);
    await lane(view, 1).focus();
    await indicesAre(broken, [3, 4, 5, 6, 7]);
    await lane(view, 2).focus();
    await indicesAre(broken, [0, 1, 2, 3, 4, 5, 6, 7]);
  });

  it('marks only the rows that a pointed step changes, under a break line of its own', async () => {
    const view = await written('pointed', toolLoop(3), [excerpt(2), excerpt(4), { DropOldest: { count: 3 } }]);
    await button(view, 'Expand').click();
    await lane(view, 1).hover();
    await indicesAre(view.locator('.row.rewritten, .row.dropped'), [4]);
    assert.deepEqual(await view.locator('.rule').allInnerTexts(), ['Step 2 alone breaks the cache here']);
    await indicesAre(view.locator('.rule + .row'), [4]);
    await shows(row(view, 4), /\d → \d/);
    const tint = (index: number) => row(view, index).evaluate((element) => getComputedStyle(element).backgroundColor);
    assert.notEqual(await tint(4), await tint(5));
    await view.locator('h1').hover();
    await shows(view, 'The cache breaks here (step 3)');
  });

  it('says that a step on dropped rows changes nothing', async () => {
    const view = await written('vain', toolLoop(3));
    await makeStep(view, 'Drop up to here', 4);
    await makeStep(view, 'Excerpt', 2);
    await shows(lane(view, 1), 'changes nothing');
  });

  it('says when a step is prefix-safe', async () => {
    const view = await written('safe', toolLoop(1), [excerpt(), { DropOldest: { count: 0 } }]);
    await shows(lane(view, 0), 'prefix-safe');
    await shows(lane(view, 1), 'prefix-safe');
    await lane(view, 0).hover();
    await shows(view, 'step 1 is prefix-safe');
    await indicesAre(view.locator('[data-broken]'), []);
  });

  it('edits, switches off, reorders and removes steps, with undo', async () => {
    const view = await written('edit', toolLoop(3), [excerpt(6), excerpt(4)]);
    await statesAre(view, 'kkkkWrWr');
    // Both at once, so that the second comes before the first is answered.
    await view.getByLabel(/^Run step/).evaluateAll((boxes: HTMLElement[]) => boxes.forEach((box) => box.click()));
    await statesAre(view, 'kkkkkkkk');
    await view.getByLabel('Run step 1').click();
    await statesAre(view, 'kkkkkkWr');
    await button(view, 'Edit step 1').click();
    await view.getByRole('textbox', { name: 'Messages' }).fill('2, 6');
    await statesAre(view, 'kkWrrrWr');
    await button(view, 'Move step 1 down').click();
    await shows(lane(view, 1), 'tool results in #2, #6');
    await button(view, 'Remove step 2').click();
    await statesAre(view, 'kkkkkkkk');
    await button(view, 'Undo').click();
    await statesAre(view, 'kkWrrrWr');
    await editor.page.keyboard.press('ControlOrMeta+Shift+Z');
    await statesAre(view, 'kkkkkkkk');
  });

  it('makes steps by keyboard alone', async () => {
    const view = await written('keys', toolLoop(3));
    await row(view, 2).locator('.head').focus();
    for (const [key, focused] of [
      ['ArrowDown', 3],
      ['ArrowDown', 4],
      ['Shift+ArrowDown', 5],
      ['Shift+ArrowDown', 6],
    ] as const) {
      await editor.page.keyboard.press(key);
      await row(view, focused).locator('.head:focus').waitFor();
    }
    await shows(view, '3 selected');
    await editor.page.keyboard.press('e');
    await statesAre(view, 'kkkkWrWr');
    await shows(row(view, 6), /^After/);
    await editor.page.keyboard.press('Enter');
    await row(view, 6).locator('.body').waitFor({ state: 'detached' });
  });

  it('acts on keys in their order, though the next comes before the last is answered', async () => {
    const view = await written('burst', toolLoop(4));
    const head = row(view, 2).locator('.head');
    await head.focus();
    await row(view, 9).waitFor();
    const keys = 'e ArrowDown ArrowDown Shift+ArrowDown Shift+ArrowDown e ArrowDown p ArrowDown ArrowDown p Shift+ArrowUp Escape';
    await head.evaluate((element, all) => {
      for (const chord of all) {
        const init = { key: chord.replace('Shift+', ''), shiftKey: chord.startsWith('Shift+'), bubbles: true };
        element.dispatchEvent(new KeyboardEvent('keydown', init));
      }
    }, keys.split(' '));
    await statesAre(view, 'kkWrWrWrrr');
    await indicesAre(view.locator('[data-index]:has(.pinned)'), [7, 9]);
    await row(view, 0).getByRole('checkbox').click();
    await shows(view, '1 selected');
  });

  itOutlivesReload(
    'keeps steps, as a hidden tab does, shares them in a split, and lets the plan file not undo them',
    async () => {
      const view = await written('survive', toolLoop(3), [excerpt(6)]);
      await makeStep(view, 'Excerpt', 2);
      await statesAre(view, 'kkWrrrWr');
      await editor.open('README.md');
      await statesAre(await opened(made('survive.transcript.json')), 'kkWrrrWr');
      return async (group) => {
        const restored = await editor.webview();
        await statesAre(restored, 'kkWrrrWr');
        await editor.run('workbench.action.splitEditorRight');
        const split = await eventually(async () => {
          const active = await editor.webview();
          if (active !== restored) return active;
          // A webview takes the focus a moment after it is told to.
          await editor.focusGroup(group + 1);
          return assert.fail('The split editor is not the active one');
        });
        await button(split, 'Remove step 2').click();
        await lane(restored, 1).waitFor({ state: 'detached' });
      };
    },
  );

  it('follows the plan file, and keeps the last good plan when it turns bad', async () => {
    const view = await written('watched', toolLoop(3));
    await statesAre(view, 'kkkkkkkk');
    const write = (text: string): string => editor.write(made('watched.transcript.plan.json'), text);
    write(JSON.stringify([excerpt(6)]));
    await statesAre(view, 'kkkkkkWr');
    write(JSON.stringify([excerpt(2), excerpt(80)]));
    await shows(view.getByRole('alert'), /watched\.transcript\.plan\.json: step 2 \(Excerpt\): index 80 is past the end/);
    await statesAre(view, 'kkkkkkWr');
    const file = write(JSON.stringify(excerpt(4)));
    await statesAre(view, 'kkkkWrrr');
    assert.equal(await view.getByRole('alert').count(), 0);
    rmSync(file);
    await statesAre(view, 'kkkkkkkk');
  });

  it('keeps a step that is switched off when the plan is saved beside the transcript', async () => {
    const view = await written('saved', toolLoop(3));
    await makeStep(view, 'Excerpt', 2);
    await makeStep(view, 'Excerpt', 6);
    await view.getByLabel('Run step 1').click();
    await statesAre(view, 'kkkkkkWr');
    await showDetails(view);
    await button(view, 'Save plan…').click();
    const file = made('saved.transcript.plan.json');
    await editor.answer(file);
    await eventually(() => assert.deepEqual(JSON.parse(readFileSync(file, 'utf8')), [excerpt(6)]));
    // The same look at the disk that finds the new message has found the plan file.
    editor.write(made('saved.transcript.json'), JSON.stringify(toolLoop(4)));
    await shows(view, '10 messages');
    assert.equal(await view.locator('[data-step]').count(), 2);
  });

  it('offers to remove thinking that an edit voids', async () => {
    const body = toolLoop(2, { model: 'claude-opus-5-5' });
    (body.messages[3]!.content as object[]).unshift({ type: 'thinking', thinking: 'Hm.', signature: 'signed' });
    const view = await written('thinking', body, [excerpt(2)]);
    await shows(row(view, 3), 'thinking removed');
    await showDetails(view);
    await view.getByLabel('remove thinking after the break').click();
    await button(view, 'Remove later thinking').click();
    await shows(view, 'the API would accept this');
  });

  it('goes to the break of each new proposal, wherever the list stood', async () => {
    const view = await written('proposed', toolLoop(100));
    const seen: (string | null)[] = [];
    const showsNewBreak = async (): Promise<void> => {
      const index = await eventually(async () => {
        const drawn = await view.locator('.rule.break + .row').getAttribute('data-index');
        return seen.includes(drawn) ? assert.fail('The break is that of an earlier proposal') : drawn;
      });
      seen.push(index);
      await inSight(view.locator('.rule.break'));
    };
    await view.getByLabel('Planner').selectOption('latest');
    await showsNewBreak();
    for (const budget of ['90%', '40%']) {
      await view.locator('.list').hover();
      await editor.page.mouse.wheel(0, -10_000);
      await inSight(row(view, 0));
      await view.getByLabel('Budget', { exact: true }).fill(budget);
      await shows(view.locator('.share'), budget);
      await showsNewBreak();
    }
  });

  it('re-plans as the budget moves, around pinned rows', async () => {
    const view = await written('budget', toolLoop(5));
    await view.getByLabel('Planner').selectOption('latest');
    await view.getByLabel('Budget', { exact: true }).fill('95%');
    await shows(lane(view, 0), 'tool results in #6');
    await makeStep(view, 'Pin', 6);
    await shows(lane(view, 0), 'tool results in #4');
    await view.getByLabel('Budget slider').press('Home');
    await shows(view, /is out of reach\. The smallest valid result is about/);
    await view.getByLabel('Budget slider').press('End');
    await shows(view, 'within the budget already');
    await view.getByLabel('Planner').selectOption('cascade');
    await view.getByLabel('Window', { exact: true }).fill('65%');
    await shows(view.locator('.origin'), 'Proposed');
  });

  it('adopts a point of the frontier, or either planner', async () => {
    const view = await written('frontier', toolLoop(5));
    await tab(view, 'Compare plans');
    const frontier = view.getByRole('slider', { name: /most tokens that can be freed/ });
    await frontier.click({ position: { x: (await frontier.boundingBox())!.width - 16, y: 100 } });
    await shows(lane(view, 0), 'tool results in #6');
    await frontier.press('ArrowLeft');
    await frontier.press('Enter');
    await shows(lane(view, 0), 'tool results in #4, #6');
    await button(view, 'Use Fixed stages').click();
    await shows(lane(view, 0), 'breaks at #2');
    assert.equal(await view.getByLabel('Planner', { exact: true }).inputValue(), 'cascade');
  });

  it('waits for the unit of a budget, stops pointing once the mouse has left, and folds down to the bar', async () => {
    const view = await written('patient', toolLoop(60));
    const budget = view.getByLabel('Budget', { exact: true });
    await budget.fill('12');
    await editor.page.waitForTimeout(700);
    assert.equal(await view.locator('[data-step], [aria-invalid=true]').count(), 0);
    await budget.press('k');
    await lane(view, 0).waitFor();
    await button(view, 'Undo').click();
    await view.locator('.undo[aria-disabled=true]').waitFor();

    editor.write(made('patient.transcript.plan.json'), JSON.stringify([{ DropOldest: { count: 3 } }, excerpt(97)]));
    await inSight(row(view, 1));
    await lane(view, 1).hover();
    await shows(lane(view, 1), '1 row below');
    await shows(view.locator('.pointing [data-index="1"]'), 'dropped');
    await lane(view, 1).locator('.lane-name').click();
    await inSight(row(view, 100));
    await view.locator('h1').hover();
    await indicesAre(view.locator('[data-broken]'), []);

    await button(view, 'Hide').click();
    await eventually(async () => assert.ok((await view.locator('.plan').boundingBox())!.height < 60));
    await button(view, 'Show the plan').click();
    await lane(view, 1).waitFor();
  });

  it('prices warm and cold, and has no price for an unknown model until one is set', async () => {
    const view = await written('price', toolLoop(3), [excerpt(2)]);
    await shows(view, /pays off after \d+ requests/);
    await showDetails(view);
    await view.getByRole('radio', { name: 'cache expired' }).click();
    await shows(view, /pays off at once/);
    await button(view, 'claude-sonnet-4-6').click();
    await editor.page.locator('.quick-input-box input:visible').fill('homegrown');
    await editor.pick('homegrown');
    await shows(view, 'No price is known');
    assert.doesNotMatch(await view.locator('.verdict').innerText(), /\$/);
    await editor.changeSettings({ 'transcriptLens.prices': { homegrown: { input: 100 } } });
    await shows(view, /The next request costs \$/).finally(() => editor.changeSettings({ 'transcriptLens.prices': undefined }));
  });

  it('gives the plan away as JSON, a diff and a compacted request with the marker', async () => {
    const body = toolLoop(14);
    const view = await written('away', body, [excerpt(6)]);
    const read = (name: string): Promise<string> => eventually(() => readFileSync(made(name), 'utf8'));
    await showDetails(view);
    await button(view, 'Save plan…').click();
    await editor.answer(made('saved.json'));
    assert.deepEqual(JSON.parse(await read('saved.json')), [excerpt(6)]);

    await button(view, 'Export…').click();
    await editor.pick('With a cache marker on #4');
    await editor.answer(made('out.json'));
    const { messages } = JSON.parse(await read('out.json'));
    assert.deepEqual(messages[4].content[0].cache_control, { type: 'ephemeral' });
    assert.match(messages[6].content[0].content, /^\[tool result: call_2/);
    assert.deepEqual(JSON.parse(await read('away.transcript.json')), body);

    await button(view, 'Show diff').click();
    await editorShows(/\[tool\sresult:\scall_2/);
  });
});

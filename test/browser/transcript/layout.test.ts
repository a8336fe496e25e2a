import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Frame } from 'playwright-core';
import { words } from '../../support/bodies';
import { describeCorpus } from '../../support/corpus';
import { checkLayout, editor, eventually, layoutProblems } from '../support';
import { button, inSight, lane, row, showDetails, shows, tab, written } from './support';

const THREE_STEPS = [
  { Excerpt: { msg_idx: [86, 88] } },
  { Snip: { msg_idx: [90], per_msg_limit: 200 } },
  { Excerpt: { msg_idx: [92] } },
];

/** The example session, with a long title and long names for its tools. */
async function longWinded(plan: object = THREE_STEPS): Promise<Frame> {
  const session = readFileSync(join(editor.workspace, 'session.transcript.jsonl'), 'utf8')
    .replaceAll('Fix corrupt parts', `Fix ${words(30)}`)
    .replaceAll('"name":"Bash"', '"name":"mcp__a_server_with_a_long_name__run_a_command_in_the_shell"');
  const view = await written(`a-file-with-a-long-name-${'x'.repeat(60)}`, session, plan);
  await shows(view, 'The cache breaks here');
  return view;
}

/** Adds a rule to the page's own style sheet, since its policy allows no other. Resolves to what takes it out again. */
async function withRule(view: Frame, rule: string): Promise<() => Promise<void>> {
  const page = view.locator('body');
  await page.evaluate((_body, text) => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(text);
    document.adoptedStyleSheets = [sheet];
  }, rule);
  return () => page.evaluate(() => void (document.adoptedStyleSheets = []));
}

const rowsInSight = (view: Frame): Promise<number> =>
  view.locator('.row-line').evaluateAll(
    (lines) =>
      lines.filter((line) => {
        const [own, list] = [line, line.closest('.list')!].map((box) => box.getBoundingClientRect());
        return own!.top >= list!.top - 1 && own!.bottom <= Math.min(list!.bottom, innerHeight) + 1;
      }).length,
  );

describe("the transcript page's layout", () => {
  beforeEach(() => editor.closeAll());
  after(() => editor.resize(1440, 900));

  it('is found at fault when rows run off the edge, as in 0.1.0, or things are covered, off screen or out of line', async () => {
    const view = await longWinded();
    for (const [rule, problem] of [
      ['.head > span { flex: none }', /"3,\d+" in span\.tokens.* is clipped/],
      ['.verdict { position: relative; top: -26px; background: black }', /"breaks at #92?" .*is covered|"frees" .*is covered/],
      ['.tabs { position: relative; left: 200px }', /"Backtest" .*is off screen/],
      ['.role { width: auto }', /the column \.row \.headline does not line up/],
    ] as const) {
      await eventually(async () => assert.deepEqual(await layoutProblems(view), []));
      const undo = await withRule(view, rule);
      assert.match((await layoutProblems(view)).join('\n'), problem);
      await undo();
    }
  });

  for (const [width, height, least] of [
    [1366, 768, 12],
    [1280, 680, 9],
  ] as const) {
    it(`shows ${least} rows or more at ${width}×${height}, with the bar, three steps, the verdict and its action`, async () => {
      await editor.resize(width, height);
      const view = await longWinded();
      await inSight(row(view, 86));
      await eventually(async () => {
        const rows = await rowsInSight(view);
        assert.ok(rows >= least, `${rows} rows are in sight`);
      });
      const list = (await view.locator('.list').boundingBox())!;
      for (const part of [
        view.locator('.bar'),
        lane(view, 2),
        view.locator('.verdict-line'),
        button(view, 'Resume with this plan'),
      ]) {
        const { y, height: own } = (await part.boundingBox())!;
        assert.ok(y > 0 && own < 32 && y + own <= list.y, `${part} is not one line above the list`);
      }
    });
  }

  it('keeps the verdict on one line, and 12 rows in sight, with hindsight at an earlier request', async () => {
    await editor.resize(1366, 768);
    const view = await longWinded();
    await tab(view, 'Requests');
    await button(view, 'Select request 38').click();
    await button(view, 'Plan at this request').click();
    await button(view, 'Propose plan').click();
    await shows(view.locator('.verdict-line'), /later call/);
    await eventually(async () => {
      const [rows, line] = [await rowsInSight(view), (await view.locator('.verdict-line > p').boundingBox())!];
      assert.ok(rows >= 12 && line.height < 24, `${rows} rows are in sight, under a verdict ${line.height} pixels high`);
      assert.deepEqual(await layoutProblems(view), []);
    });
  });

  it('clips and covers nothing of the messages and the plan', async () => {
    await checkLayout(editor, await longWinded(), {
      async messages(view) {
        await showDetails(view, false);
        await button(lane(view, 0), 'breaks at #86').click();
        await inSight(row(view, 86));
      },
      async 'a step that is pointed at'(view) {
        await lane(view, 1).hover();
        await view.locator('.pointing').waitFor();
      },
      async 'an open row'(view) {
        await row(view, 86).locator('.head').press('ArrowRight');
        await shows(row(view, 86), /^After/);
      },
      details: (view) => showDetails(view),
    });
  });

  it('clips nothing of a failure', async () => {
    const view = await written('x'.repeat(120), { name: 'left-pad' });
    await checkLayout(editor, view, { failure: () => view.getByRole('alert').waitFor() });
  });
});

describeCorpus('the layout of a real session', (corpus) => {
  after(() => editor.resize(1440, 900));

  it("shows each kind of step's break, and the sizes of the rows that it rewrites", async () => {
    await editor.closeAll();
    await editor.resize(1366, 768);
    const plan = [{ Excerpt: { msg_idx: [6] } }, { Snip: { msg_idx: [3], per_msg_limit: 20 } }, { DropOldest: { count: 3 } }];
    const view = await written('real', readFileSync(corpus('samples/claude-code/long-with-rewind.jsonl'), 'utf8'), plan);
    for (const [step, index] of [6, 3, 0].entries()) {
      await button(lane(view, step), `breaks at #${index}`).click();
      await inSight(view.getByText(`Step ${step + 1} alone breaks the cache here`));
      await shows(row(view, step === 2 ? 2 : index).locator('.outcome'), step === 2 ? /dropped/ : /shortened\s+[\d,]+ → [\d,]+/);
      await eventually(async () => assert.deepEqual(await layoutProblems(view), []));
    }
  });
});

// Text in the DOM is not text on the screen. This check goes by where the browser has put each text and control.
// It stands in for comparing pictures, which would differ on every machine: the tests use the browser and fonts that they find.
import assert from 'node:assert/strict';
import type { Frame } from 'playwright-core';
import { eventually } from './eventually';
import { findLayoutProblems } from './layout-in-page';
import type { Workbench } from './workbench';

/** Cells that must share a left or a right edge. A table needs no entry, since the browser lines it up. */
const COLUMNS = [
  '.row .index',
  '.row .role',
  '.row .headline',
  '.row .state',
  '.row .tokens',
  '.lanes .lane-break',
  '.lanes .lane-freed',
];

const LAPTOP = { width: 1366, height: 768 };
const NARROW = 400;

/** What is clipped, covered, off screen or out of line, one line each, so that comparing with `[]` shows what to mend. */
export function layoutProblems(view: Frame, columns: string[] = []): Promise<string[]> {
  return view.locator('body').evaluate(findLayoutProblems, [...COLUMNS, ...columns]);
}

/** Each brings the page into a state worth checking. */
export type Scenes = Record<string, (view: Frame) => Promise<unknown>>;

/** Checks each scene in a laptop's window, and then in an editor 400 pixels wide. */
export async function checkLayout(editor: Workbench, view: Frame, scenes: Scenes, columns: string[] = []): Promise<void> {
  const before = editor.page.viewportSize()!;
  const width = (): Promise<number> => view.locator('html').evaluate(() => innerWidth);
  const checkAll = async (): Promise<void> => {
    for (const [name, show] of Object.entries(scenes)) {
      await show(view);
      await eventually(async () => {
        const problems = await layoutProblems(view, columns);
        assert.deepEqual(problems, [], `${name}, ${await width()} pixels wide:\n${problems.join('\n')}`);
      });
    }
  };
  try {
    await editor.resize(LAPTOP.width, LAPTOP.height);
    await checkAll();
    // The side bar gives way too, so this takes more than one step.
    await eventually(async () => {
      const excess = (await width()) - NARROW;
      const editorExcess = (await editor.page.locator('.part.editor').boundingBox())!.width - NARROW;
      await editor.resize(Math.round(editor.page.viewportSize()!.width - editorExcess), LAPTOP.height);
      assert.ok(Math.abs(excess) <= 2, `the page is ${excess} pixels too wide`);
    });
    await checkAll();
  } finally {
    await editor.resize(before.width, before.height);
  }
}

// A reload costs as much as starting the editor, so the tests that need one share it, each in an editor group of its own.
import { Test } from 'mocha';
import { editor } from './editor';

/** `group` is the place of the test's own editor group, from the left. */
type Check = (group: number) => Promise<unknown>;
const GROUP_WIDTH = 500;

const preparations: (() => Promise<Check>)[] = [];
let checks: Promise<Check[]> | undefined;

const suite = describe('a window that is reloaded', function () {
  this.timeout(240_000);
  after(async () => {
    await editor.closeAll();
    await editor.resize(1440, 900);
  });
});

/** A test in two halves. `prepare` runs before the reload, and resolves to what runs after it. */
export function itOutlivesReload(title: string, prepare: () => Promise<Check>): void {
  const at = preparations.push(prepare) - 1;
  suite.addTest(
    new Test(title, async () => {
      const check = (await (checks ??= prepareAndReload()))[at]!;
      const group = preparations.length - 1 - at;
      await editor.focusGroup(group);
      await check(group);
    }),
  );
}

async function prepareAndReload(): Promise<Check[]> {
  await editor.closeAll();
  await editor.resize(Math.max(1440, 350 + GROUP_WIDTH * preparations.length), 900);
  const prepared: Check[] = [];
  for (const prepare of preparations) {
    // To the left, so that a test that splits its editor does not move the groups of those after it.
    if (prepared.length > 0) await editor.run('workbench.action.newGroupLeft');
    prepared.push(await prepare().catch((error) => () => Promise.reject(error)));
  }
  await editor.reload();
  return prepared;
}

// What a browser test imports. A script outside mocha imports ./workbench instead.
import { join } from 'node:path';
import { CACHE } from '../../../scripts/lib/paths.mjs';
import { Workbench } from './workbench';

export { accessibilityProblems } from './accessibility';
export { eventually } from './eventually';
export { checkLayout, layoutProblems, type Scenes } from './layout';
export { THEME_KINDS, Workbench } from './workbench';

/** The one editor that all tests share, since starting one takes many seconds. Use it inside tests and hooks only. */
export let editor: Workbench;

before('start the editor', async function () {
  // The first run may have to install and compile code-server.
  this.timeout(15 * 60_000);
  editor = await Workbench.start();
});

afterEach('keep a picture of a failure', async function () {
  if (this.currentTest?.state !== 'failed') return;
  const path = join(CACHE, 'failures', `${this.currentTest.fullTitle().replace(/\W+/g, '-').slice(0, 120)}.png`);
  await editor.screenshot(path);
  console.log(`      The editor at that moment: ${path}`);
});

after('stop the editor', () => editor?.stop());

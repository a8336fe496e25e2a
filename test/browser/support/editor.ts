import { join } from 'node:path';
import { CACHE } from '../../../scripts/lib/paths.mjs';
import { Workbench } from './workbench';

/** The one editor that all tests share, since starting one takes many seconds. Use it inside tests and hooks only. */
export let editor: Workbench;

// Mocha runs the tests that stand outside any `describe` first. They find the editor in Restricted Mode, which it can leave
// without a reload, but not enter.
before('start the editor', async function () {
  // The first run may have to install and compile code-server.
  this.timeout(15 * 60_000);
  editor = await Workbench.start({ frugal: true, restricted: this.test!.parent!.tests.length > 0 });
});

beforeEach('trust the workspace', async function () {
  if (!this.currentTest!.parent!.root) await editor.trust();
});

afterEach('keep a picture of a failure', async function () {
  if (this.currentTest?.state !== 'failed') return;
  const path = join(CACHE, 'failures', `${this.currentTest.fullTitle().replace(/\W+/g, '-').slice(0, 120)}.png`);
  await editor.screenshot(path);
  console.log(`      The editor at that moment: ${path}`);
});

after('stop the editor', () => editor?.stop());

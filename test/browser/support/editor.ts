import { join } from 'node:path';
import { CACHE } from '../../../scripts/lib/paths.mjs';
import { Workbench } from './workbench';

/** The editor's own work that no test looks at. None of it changes the room that a page has. */
const IDLE = {
  'git.enabled': false,
  'npm.autoDetect': 'off',
  'remote.autoForwardPorts': false,
  'workbench.localHistory.enabled': false,
  'explorer.autoReveal': false,
  'explorer.decorations.badges': false,
  'explorer.decorations.colors': false,
  'files.exclude': { made: true },
  // Their language servers would start.
  'files.associations': { '*.ts': 'plaintext', 'README.md': 'plaintext' },
  'editor.cursorBlinking': 'solid',
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  'editor.folding': false,
  'editor.colorDecorators': false,
  'editor.occurrencesHighlight': 'off',
  'editor.lightbulb.enabled': 'off',
  'editor.bracketPairColorization.enabled': false,
};

/** A page lives for seconds, so optimising its code or collecting its garbage early costs more than it saves. */
const SHORT_LIVED = [
  '--invocation-count-for-maglev=10000',
  '--invocation-count-for-turbofan=100000',
  '--no-flush-bytecode',
  '--min-semi-space-size=32',
  '--initial-old-space-size=500',
];

/** The one editor that all tests share, since starting one takes many seconds. Use it inside tests and hooks only. */
export let editor: Workbench;

// Mocha runs the tests that stand outside any `describe` first. They find the editor in Restricted Mode, which it can leave
// without a reload, but not enter.
before('start the editor', async function () {
  // The first run may have to install and compile code-server.
  this.timeout(15 * 60_000);
  editor = await Workbench.start({
    settings: IDLE,
    browserArguments: [`--js-flags=${SHORT_LIVED.join(' ')}`],
    restricted: this.test!.parent!.tests.length > 0,
  });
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

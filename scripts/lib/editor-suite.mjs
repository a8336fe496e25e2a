import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runTests } from '@vscode/test-electron';
import { launchBrowser } from './browser.mjs';
import { startCodeServer } from './code-server.mjs';
import { desktopLaunch, findDesktop } from './desktop.mjs';
import { bundleEditorTests } from './editor-bundles.mjs';
import { CACHE, ROOT } from './paths.mjs';
import { createSandbox } from './profile.mjs';
import { run } from './programs.mjs';

// Inside the extension's folder: only there does `require('vscode')` give the tests the extension's own API object.
const BUNDLES = join(CACHE, 'editor-tests');
const ENTRY = join(BUNDLES, 'index.js');
const GIVE_UP_MS = 15 * 60_000;
const CHATTER =
  /^(Resolv\w+ connection token|Creating a socket|\[reconnection-|\[Service Worker\]|Creation of |.*builtin extensions)/;

if (process.argv[1] === fileURLToPath(import.meta.url)) void runInEditor(process.argv.slice(2));

/** Runs test files inside a real extension host, with `env` added to its environment. Rejects if a test fails. */
export async function runInEditor(files, env = {}) {
  await run([process.execPath, 'scripts/build.mjs', '--no-types']);
  await bundleEditorTests(['test/editor/index.ts', ...files], BUNDLES);
  const desktop = await findDesktop();
  const sandbox = createSandbox();
  try {
    const variables = { ...sandbox.env, ...env };
    await (desktop ? onDesktop(desktop, sandbox, variables) : inCodeServer(sandbox, variables));
  } finally {
    sandbox.remove();
  }
}

async function onDesktop(executable, { profile, workspace }, variables) {
  const { args, env } = desktopLaunch(profile);
  await runTests({
    vscodeExecutablePath: executable,
    extensionDevelopmentPath: ROOT,
    extensionTestsPath: ENTRY,
    extensionTestsEnv: { ...env, ...variables },
    // The empty home has no keychain, and macOS would stop to ask for one.
    launchArgs: [workspace, ...args, '--use-inmemory-secretstorage', '--use-mock-keychain'],
  });
}

async function inCodeServer({ profile, workspace }, env) {
  const browser = await launchBrowser();
  let server;
  try {
    server = await startCodeServer({ profile, env });
    const page = await browser.newPage();
    let finish;
    const finished = new Promise((resolve) => (finish = resolve));
    setTimeout(finish, GIVE_UP_MS, 'no result in time').unref();
    page.on('crash', () => finish('a crash of the page'));
    // The workbench calls these two when it is started for extension tests.
    await page.exposeFunction('codeAutomationLog', (_level, args) => CHATTER.test(String(args[0])) || console.log(...args));
    await page.exposeFunction('codeAutomationExit', finish);
    const remote = (path) => `vscode-remote://${server.host}${encodeURI(path)}`;
    const payload = JSON.stringify(Object.entries({ extensionDevelopmentPath: remote(ROOT), extensionTestsPath: remote(ENTRY) }));
    await page.goto(`http://${server.host}/?${new URLSearchParams({ folder: workspace, payload })}`);
    const status = await finished;
    if (status !== 0)
      throw new Error(`The extension host ended with ${typeof status === 'number' ? `status ${status}` : status}`);
  } finally {
    await browser.close();
    await server?.stop();
  }
}

import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { startCodeServer } from './lib/code-server.mjs';
import { installDependencies } from './lib/dependencies.mjs';
import { desktopLaunch, findDesktop } from './lib/desktop.mjs';
import { CACHE, EXAMPLES, ROOT } from './lib/paths.mjs';
import { createProfile } from './lib/profile.mjs';
import { run } from './lib/programs.mjs';
import { packageExtension } from './lib/vsix.mjs';

/** The browser keeps the editor's state, and so the plans, by address. A port that changed would lose them. */
const PORT = Number(process.env.PORT ?? 8417);
const SESSION = 'session.transcript.jsonl';

try {
  await installDependencies();
  const desktop = await findDesktop();
  await (desktop ? openDesktop(desktop) : serve());
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}

async function openDesktop(executable) {
  await run([process.execPath, 'scripts/build.mjs']);
  const { args, env } = desktopLaunch(createProfile(join(CACHE, 'desktop')));
  console.log(`Opening VS Code on the examples. Start with ${SESSION}.`);
  await run([executable, EXAMPLES, `--extensionDevelopmentPath=${ROOT}`, ...args], {
    env: { ...process.env, ...env },
    quiet: true,
  });
}

async function serve() {
  console.log('Building the extension');
  const vsix = await packageExtension();
  // Other users of this machine can reach loopback too, and the editor has a terminal.
  const password = randomBytes(12).toString('hex');
  const profile = createProfile(join(CACHE, 'served'));
  const { host, exited } = await startCodeServer({ profile, vsix, password, port: PORT }).catch((error) => {
    throw /EADDRINUSE/.test(error.message) ? new Error(`Port ${PORT} is in use. Set PORT to use another.`) : error;
  });
  console.log(`
VS Code is running. Open the address in a browser and start with ${SESSION}. Ctrl+C stops it.

  Address:  http://${host}/?${new URLSearchParams({ folder: EXAMPLES })}
  Password: ${password}
`);
  await exited;
  throw new Error('code-server has stopped.');
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findCodeServer } from './code-server-install.mjs';
import { run } from './programs.mjs';

/**
 * Starts code-server on loopback, at `port` or a free one, with the given profile, and with `vsix` installed if there is one.
 * @param {{ profile: { folder: string, userData: string, extensions: string }, vsix?: string, password?: string, port?: number, env?: object }} options
 */
export async function startCodeServer({ profile, vsix, password, port = 0, env: variables }) {
  const config = join(profile.folder, 'code-server.yaml');
  writeFileSync(config, password ? `auth: password\npassword: "${password}"\n` : 'auth: none\n', { mode: 0o600 });
  const places = ['--config', config, '--user-data-dir', profile.userData, '--extensions-dir', profile.extensions];
  const [program, ...args] = [...(await findCodeServer()), ...places];
  const env = {
    ...process.env,
    ...variables,
    EXTENSIONS_GALLERY: '{}',
    XDG_DATA_HOME: profile.folder,
    XDG_CONFIG_HOME: profile.folder,
    // These would override the port or the password, or hand the folder to the editor whose terminal this is.
    ...{
      PORT: undefined,
      CODE_SERVER_HOST: undefined,
      PASSWORD: undefined,
      HASHED_PASSWORD: undefined,
      VSCODE_IPC_HOOK_CLI: undefined,
    },
  };
  if (vsix) await run([program, ...args, '--install-extension', vsix, '--force'], { env, quiet: true });

  const serving = ['--bind-addr', `127.0.0.1:${port}`, '--disable-telemetry', '--disable-update-check', '--disable-proxy'];
  // Detached, it leads a process group, so one signal reaches the extension hosts that it starts too.
  const child = spawn(program, [...args, ...serving], { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(child, 'exit');
  const kill = () => killGroup(child.pid);
  // Ctrl+C does not reach a detached process, and Node skips its exit handlers on a signal unless it is told to exit.
  const exit = () => process.exit(130);
  process.on('exit', kill).on('SIGINT', exit).on('SIGTERM', exit).on('SIGHUP', exit);
  return {
    host: await announcedHost(child, exited),
    exited,
    async stop() {
      process.off('exit', kill).off('SIGINT', exit).off('SIGTERM', exit).off('SIGHUP', exit);
      kill();
      await exited;
    },
  };
}

function announcedHost(child, exited) {
  return new Promise((resolve, reject) => {
    let log = '';
    const listen = (chunk) => {
      log = (log + chunk).slice(-4000);
      const host = /listening on http:\/\/([\d.]+:\d+)\//.exec(log)?.[1];
      if (host) resolve(host);
    };
    child.stdout.on('data', listen);
    child.stderr.on('data', listen);
    exited.then(() => reject(new Error(`code-server ended before it listened:\n${log}`)), reject);
  });
}

function killGroup(pid) {
  try {
    process.kill(-pid, 'SIGKILL');
  } catch (error) {
    // The group has already gone; macOS says EPERM when only zombies are left.
    if (error.code !== 'ESRCH' && error.code !== 'EPERM') throw error;
  }
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ROOT } from './paths.mjs';

/** Runs `[program, ...arguments]` to its end and rejects if it fails. With `quiet` it resolves to the output instead of showing it. */
export async function run([program, ...args], { quiet = false, ...options } = {}) {
  const child = spawn(program, args, { cwd: ROOT, stdio: quiet ? ['ignore', 'pipe', 'pipe'] : 'inherit', ...options });
  let stdout = '';
  let stderr = '';
  child.stdout?.setEncoding('utf8').on('data', (text) => (stdout += text));
  child.stderr?.setEncoding('utf8').on('data', (text) => (stderr += text));
  const [status, signal] = await once(child, 'close');
  if (status === 0) return stdout;
  throw new Error(
    `"${[basename(program), ...args].join(' ')}" ended with ${signal ?? `status ${status}`}\n${stdout}${stderr}`.trim(),
  );
}

/** The command for npm. Windows has it as npm.cmd, which needs a shell and its quoting, so Node runs npm's own script there. */
export function npm(...args) {
  if (process.platform !== 'win32') return ['npm', ...args];
  const script = process.env.npm_execpath ?? join(process.execPath, '../node_modules/npm/bin/npm-cli.js');
  return [process.execPath, script, ...args];
}

/** The command for the program `name` of an installed package, without the platform's shims in node_modules/.bin. */
export function tool(packageName, name, ...args) {
  const folder = join(ROOT, 'node_modules', packageName);
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return [process.execPath, join(folder, bin[name]), ...args];
}

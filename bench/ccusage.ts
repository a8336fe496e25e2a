// ccusage's native program, without its Node launcher, to race against.
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE } from '../scripts/lib/paths.mjs';
import { npm } from '../scripts/lib/programs.mjs';
import type { Program } from './processes';

const VERSION = '20.0.24';

/** Offline, and with nothing to find but the Claude Code sessions in `home`/projects. None where it has no build. */
export function ccusageIn(home: string): Program[] {
  const name = `@ccusage/ccusage-${process.platform}-${process.arch}`;
  const folder = join(CACHE, `ccusage-${VERSION}`);
  const file = join(folder, 'node_modules', name, 'bin', process.platform === 'win32' ? 'ccusage.exe' : 'ccusage');
  // Fetched here, since nothing else needs it and not every release has a build for every platform.
  const [program, ...args] = npm(
    'install',
    '--prefix',
    folder,
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    `${name}@${VERSION}`,
  );
  if (!existsSync(file)) spawnSync(program, args, { stdio: 'ignore' });
  if (!existsSync(file)) return [];
  // Its launcher does the same, as the package comes without the permission.
  chmodSync(file, 0o755);
  const env = { HOME: home, USERPROFILE: home, XDG_CONFIG_HOME: home, CLAUDE_CONFIG_DIR: home };
  return [{ file, args: ['claude', 'daily', '--offline', '--json'], env }];
}

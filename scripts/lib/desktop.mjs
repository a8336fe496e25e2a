import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { CACHE, findOnPath, pathFromEnvironment } from './paths.mjs';

/** The oldest release that package.json allows, so that the tests notice a use of anything newer. */
const VERSION = '1.100.3';

/** The executable of a desktop VS Code, installed or downloaded; undefined when code-server has to stand in. */
export async function findDesktop() {
  const named = pathFromEnvironment('TRANSCRIPT_LENS_VSCODE');
  if (named) return named;
  const headless = process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY;
  if (headless || process.env.TRANSCRIPT_LENS_CODE_SERVER) return undefined;
  return installed() ?? (await downloaded());
}

function installed() {
  // `code` on PATH is a launcher that returns at once; the application lies one folder above it.
  const launcher = findOnPath('code');
  const above = launcher ? [join(realpathSync(launcher), '../..')] : [];
  const bundles = ['/Applications', join(homedir(), 'Applications')].map((folder) => join(folder, 'Visual Studio Code.app'));
  const candidates = {
    win32: [...above, join(process.env.LOCALAPPDATA ?? '', 'Programs/Microsoft VS Code')].map((folder) =>
      join(folder, 'Code.exe'),
    ),
    darwin: bundles.flatMap((bundle) => ['Code', 'Electron'].map((name) => join(bundle, 'Contents/MacOS', name))),
    linux: [...above, '/usr/share/code'].map((folder) => join(folder, 'code')),
  };
  return candidates[process.platform]?.find(existsSync);
}

async function downloaded() {
  const { downloadAndUnzipVSCode } = await import('@vscode/test-electron');
  const cachePath = join(CACHE, 'vscode');
  mkdirSync(cachePath, { recursive: true });
  try {
    return await downloadAndUnzipVSCode({ version: VERSION, cachePath, timeout: 10_000 });
  } catch (error) {
    console.log(`Desktop VS Code could not be downloaded (${error.message ?? error}), so code-server stands in.`);
    return undefined;
  }
}

/** Arguments and variables for a desktop editor that leaves the user's own profile alone. */
export function desktopLaunch(profile) {
  return {
    args: [
      `--user-data-dir=${profile.userData}`,
      `--extensions-dir=${profile.extensions}`,
      '--skip-welcome',
      '--skip-release-notes',
    ],
    // VS Code's own terminal sets this, and it would turn the application into a plain Node.
    env: { ELECTRON_RUN_AS_NODE: undefined },
  };
}

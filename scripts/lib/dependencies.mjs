import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './paths.mjs';
import { npm, run } from './programs.mjs';

/** Runs before any package is there, so whatever is imported statically by its callers may use Node's own modules only. */
export async function installDependencies() {
  const { devDependencies } = manifest(ROOT);
  const { packages } = JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8'));
  const upToDate = Object.keys(devDependencies).every((name) => {
    const folder = `node_modules/${name}`;
    return existsSync(join(ROOT, folder)) && manifest(join(ROOT, folder)).version === packages[folder]?.version;
  });
  if (upToDate) return;
  // No package here needs its install script, and ours would build, which the caller does when it needs to.
  await run(npm('ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'));
}

function manifest(folder) {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
}

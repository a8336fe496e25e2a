import { cpSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CACHE, ROOT } from './paths.mjs';
import { run, tool } from './programs.mjs';

/** vsce tries each of its patterns on each file that it finds, which for an installed editor takes most of its time. */
const NOT_COPIED = ['.cache', '.git', 'node_modules'];

/** Builds and packages the working tree, unless `npm test` has, and returns the path of the .vsix. */
export async function packageExtension() {
  if (process.env.TRANSCRIPT_LENS_VSIX) return process.env.TRANSCRIPT_LENS_VSIX;
  await run([process.execPath, 'scripts/build.mjs', '--no-types'], { quiet: true });
  const vsix = join(CACHE, 'transcript-lens.vsix');
  mkdirSync(CACHE, { recursive: true });
  const copy = realpathSync(mkdtempSync(join(tmpdir(), 'lens-vsix-')));
  try {
    for (const name of readdirSync(ROOT).filter((entry) => !NOT_COPIED.includes(entry)))
      cpSync(join(ROOT, name), join(copy, name), { recursive: true });
    const env = { ...process.env, TRANSCRIPT_LENS_BUILT: copy };
    await run(tool('@vscode/vsce', 'vsce', 'package', '--no-dependencies', '--out', vsix), { cwd: copy, env, quiet: true });
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
  return vsix;
}

import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'esbuild';
import { ROOT } from './paths.mjs';

/** Makes each file a script in `folder` that an extension host can load, and returns their paths. */
export async function bundleEditorTests(files, folder) {
  rmSync(folder, { recursive: true, force: true });
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: files,
    outbase: 'test/editor',
    outdir: folder,
    bundle: true,
    metafile: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    external: ['vscode', 'mocha'],
    logLevel: 'warning',
  });
  return Object.keys(metafile.outputs).map((path) => resolve(ROOT, path));
}

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';

let script: string | undefined;

/** The command line as one script, for tests that need a process. It starts at once, and no loader shares the process's limits. */
export function bundleCommand(): string {
  if (script) return script;
  const folder = mkdtempSync(join(tmpdir(), 'lens-command-'));
  process.once('exit', () => rmSync(folder, { recursive: true }));
  const outfile = join(folder, 'cli.cjs');
  const entryPoints = [join(__dirname, '../../src/cli/main.ts')];
  buildSync({ entryPoints, outfile, bundle: true, platform: 'node', mainFields: ['module', 'main'] });
  return (script = outfile);
}

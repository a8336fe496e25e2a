// One part of `npm test`, in a process of its own. The parts run side by side, so each prints its output when it ends.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { getPriority, setPriority } from 'node:os';
import { join } from 'node:path';
import { CACHE, ROOT } from './paths.mjs';
import { npm, run, tool } from './programs.mjs';
import { packageExtension } from './vsix.mjs';

/** A check is no test, so it counts only when it fails. */
const CHECKS = ['lint', 'types'];
/** What takes longest and cannot be split goes first. The rest fills the gaps, so that no core waits at the end. */
const NICENESS = { package: 3, unit: 6, lint: 10, types: 10 };
/** A failure is repeated at the end, which may be all that a reader or a CI service keeps of thousands of lines. */
const RECAP_LINES = 20;

/** Builds and packages once for all suites, which would otherwise each do so, into the same folders. */
export async function buildFor(suites) {
  const any = (...names) => names.some((name) => suites.includes(name));
  if (!any('editor', 'browser', 'package')) return;
  await run([process.execPath, 'scripts/build.mjs', ...(any('package') ? [] : ['--no-types'])]);
  process.env.TRANSCRIPT_LENS_BUILT = ROOT;
  if (any('browser', 'package')) process.env.TRANSCRIPT_LENS_VSIX = await packageExtension();
}

/** `alone`: nothing else prints, so its output is shown as it comes. */
export async function runJob({ name, files, env: ownEnv }, { grep, alone }) {
  const failure = (message) => ({ failed: 1, problem: `${name}: ${message}` });
  const recap = ({ title, cause }) =>
    [`${name}: ${title}`, ...cause.split('\n').filter(Boolean).slice(0, RECAP_LINES)].join('\n    ');
  if (!CHECKS.includes(name) && files.length === 0) return failure('there is no test file');
  mkdirSync(CACHE, { recursive: true });
  const folder = mkdtempSync(join(CACHE, `${name}-`));
  try {
    const tally = join(folder, 'tally.json');
    const started = Date.now();
    const [program, ...args] = await commandFor(name, files, grep, folder);
    const env = { ...process.env, ...ownEnv, TRANSCRIPT_LENS_TALLY: tally, TRANSCRIPT_LENS_GREP: grep };
    if (!alone) console.log(`Running ${name}`);
    const child = spawn(program, args, { cwd: ROOT, env, stdio: alone ? 'inherit' : ['ignore', 'pipe', 'pipe'] });
    if (child.pid) setPriority(child.pid, Math.min(19, getPriority() + (NICENESS[name] ?? 0)));
    const output = [];
    for (const stream of [child.stdout, child.stderr]) stream?.on('data', (chunk) => output.push(chunk));
    const [status, signal] = await once(child, 'close');
    console.log(`\n=== ${name}, ${Math.round((Date.now() - started) / 1000)} s ===\n${Buffer.concat(output)}`);

    const { passes = 0, failures = [], pending = 0 } = existsSync(tally) ? JSON.parse(readFileSync(tally, 'utf8')) : {};
    const counts = { passed: passes, skipped: pending };
    if (failures.length > 0) return { ...counts, failed: failures.length, problem: failures.map(recap).join('\n') };
    if (status !== 0) return { ...counts, ...failure(`ended with ${signal ?? `status ${status}`}, see above`) };
    // Where the agents cannot be sealed off, all of their tests are skipped.
    return CHECKS.includes(name) || passes > 0 || (name === 'clients' && pending > 0) ? counts : failure('no test ran');
  } catch (error) {
    return failure(error.message);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function commandFor(name, files, grep, folder) {
  if (CHECKS.includes(name)) return npm('run', '--silent', name);
  if (name === 'editor') return [process.execPath, 'scripts/lib/editor-suite.mjs', ...files];
  // Mocha adds the files of its configuration to those it is given, so only the other options are taken from there.
  const { require, timeout } = JSON.parse(readFileSync(join(ROOT, '.mocharc.json'), 'utf8'));
  const options = ['--no-config', `--timeout=${timeout}`, '--reporter=./scripts/lib/tally-reporter.cjs'];
  const [node, ...mocha] = tool('mocha', 'mocha', ...options, ...(grep ? ['--grep', grep] : []));
  if (name !== 'unit') return [node, ...mocha, `--require=${require}`, ...files];

  const { bundleTests } = await import('./test-bundle.mjs');
  const bundle = join(folder, 'tests.cjs');
  await bundleTests(files, bundle);
  // Most of the code runs too briefly to repay inlining.
  return [node, '--no-turbo-inlining', '--enable-source-maps', ...mocha, bundle];
}

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { parseArgs } from 'node:util';
import { installDependencies } from './lib/dependencies.mjs';
import { CACHE, pathFromEnvironment, ROOT } from './lib/paths.mjs';
import { npm, run, tool } from './lib/programs.mjs';

const CHECKS = ['lint', 'types'];
const OWN_FOLDER = ['editor', 'browser', 'package'];
const SUITES = [...CHECKS, 'unit', ...OWN_FOLDER];
const USAGE = `Usage: npm test -- [SUITE | FILE | FOLDER]... [--grep PATTERN] [--skip SUITE]\nSuites: ${SUITES.join(', ')}`;

const total = { passed: 0, failed: 0, skipped: 0 };
const problems = [];

try {
  const { suites, grep } = select(process.argv.slice(2));
  // Absolute, since the editor's tests run in another folder.
  const corpus = pathFromEnvironment('TRANSCRIPT_LENS_CORPUS');
  if (corpus) process.env.TRANSCRIPT_LENS_CORPUS = corpus;
  await installDependencies();
  for (const { name, files } of suites) {
    console.log(`\n=== ${name} ===`);
    await (CHECKS.includes(name) ? check(name) : test(name, files, grep));
  }
} catch (error) {
  fail('setup', error.message);
}
console.log(['', ...problems].join('\n'));
if (total.skipped) console.log(`${total.skipped} skipped`);
console.log(`${total.passed} passed, ${total.failed} failed`);
process.exitCode = total.failed ? 1 : 0;

function select(args) {
  const options = { grep: { type: 'string' }, skip: { type: 'string', multiple: true, default: [] } };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const all = readdirSync(join(ROOT, 'test'), { recursive: true })
    .filter((file) => file.endsWith('.test.ts'))
    .sort()
    .map((file) => ({
      path: join(ROOT, 'test', file),
      suite: OWN_FOLDER.find((folder) => file.startsWith(folder + sep)) ?? 'unit',
    }));
  const names = (word) => (file) => word === file.suite || (file.path + sep).startsWith(resolve(word) + sep);

  const unknown = [...positionals.filter((word) => !all.some(names(word))), ...values.skip].find(
    (word) => !SUITES.includes(word),
  );
  if (unknown) throw new Error(`"${unknown}" is neither a suite nor a place with tests.\n${USAGE}`);
  const words = positionals.length ? positionals : SUITES;
  const chosen = all.filter((file) => words.some((word) => names(word)(file)));
  const suites = SUITES.map((name) => ({ name, files: chosen.filter(({ suite }) => suite === name).map(({ path }) => path) }));
  const wanted = ({ name, files }) => (words.includes(name) || files.length > 0) && !values.skip.includes(name);
  return { suites: suites.filter(wanted), grep: values.grep };
}

/** A check is no test, so it counts only when it fails. */
async function check(name) {
  await run(npm('run', '--silent', name)).catch((error) => fail(name, error.message));
}

async function test(name, files, grep) {
  if (files.length === 0) return fail(name, 'there is no test file');
  const tally = join(CACHE, `tally-${process.pid}.json`);
  mkdirSync(CACHE, { recursive: true });
  const runner = name === 'editor' ? inEditor : inMocha;
  const error = await runner(files, grep, { TRANSCRIPT_LENS_TALLY: tally }).catch((cause) => cause);
  const { passes = 0, failures = 0, pending = 0 } = existsSync(tally) ? JSON.parse(readFileSync(tally, 'utf8')) : {};
  rmSync(tally, { force: true });
  total.passed += passes;
  total.skipped += pending;
  if (failures > 0) fail(name, `${failures} failed, see above`, failures);
  else if (error) fail(name, error.message);
  else if (passes === 0) fail(name, 'no test ran');
}

async function inEditor(files, grep, env) {
  const { runInEditor } = await import('./lib/editor-suite.mjs');
  await runInEditor(files, { ...env, TRANSCRIPT_LENS_GREP: grep });
}

async function inMocha(files, grep, env) {
  // Mocha adds the files of its configuration to those it is given, so only the other options are taken from there.
  const { require, timeout } = JSON.parse(readFileSync(join(ROOT, '.mocharc.json'), 'utf8'));
  const options = ['--no-config', `--require=${require}`, `--timeout=${timeout}`, '--reporter=./scripts/lib/tally-reporter.cjs'];
  await run(tool('mocha', 'mocha', ...options, ...(grep ? ['--grep', grep] : []), ...files), { env: { ...process.env, ...env } });
}

function fail(name, message, count = 1) {
  total.failed += count;
  problems.push(`${name}: ${message}`);
}

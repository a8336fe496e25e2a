import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, resolve, sep } from 'node:path';
import { parseArgs } from 'node:util';
import { findCodeServer } from './lib/code-server-install.mjs';
import { installDependencies } from './lib/dependencies.mjs';
import { pathFromEnvironment, ROOT } from './lib/paths.mjs';
import { buildFor, runJob } from './lib/test-jobs.mjs';
import { shareEditor, splitSuite } from './lib/test-parts.mjs';

const USUAL = ['browser', 'editor', 'lint', 'package', 'unit', 'types'];
/** `clients` installs and runs real agents, so it has to be asked for. */
const SUITES = [...USUAL, 'clients'];
const OWN_FOLDER = ['editor', 'browser', 'package', 'clients'];
const ROOMY_CORES = 6;
const USAGE = `Usage: npm test -- [SUITE | FILE | FOLDER]... [--grep PATTERN] [--skip SUITE]\nSuites: ${SUITES.join(', ')}`;

const results = [];
try {
  const { suites, grep } = select(process.argv.slice(2));
  // Absolute, since the editor's tests run in another folder.
  const corpus = pathFromEnvironment('TRANSCRIPT_LENS_CORPUS');
  if (corpus) process.env.TRANSCRIPT_LENS_CORPUS = corpus;
  await runAll(suites, grep);
} catch (error) {
  results.push({ failed: 1, problem: `setup: ${error.message}` });
}
const total = (key) => results.reduce((sum, result) => sum + (result[key] ?? 0), 0);
const problems = results.flatMap(({ problem }) => problem ?? []);
console.log(problems.length > 0 ? ['', 'What failed:', ...problems].join('\n') : '');
if (total('skipped')) console.log(`${total('skipped')} skipped`);
console.log(`${total('passed')} passed, ${total('failed')} failed`);
process.exitCode = total('failed') ? 1 : 0;

/** Each job starts as soon as what it needs is there, and the system shares out the cores. */
async function runAll(suites, grep) {
  const names = suites.map(({ name }) => name);
  const succeeds = (work) =>
    work.then(
      () => true,
      (error) => void results.push({ failed: 1, problem: `setup: ${error.message}` }),
    );
  const codeServer = !names.includes('browser') || succeeds(findCodeServer());
  if (!(await succeeds(installDependencies()))) return codeServer;
  const built = succeeds(buildFor(names));
  const needs = { browser: [built, codeServer], editor: [built, codeServer], package: [built] };

  const jobs = grep ? suites : (await shareEditor(suites)).flatMap(splitSuite);
  const start = async (job) => {
    const isReady = (await Promise.all(needs[job.name] ?? [])).every(Boolean);
    if (isReady) results.push(await runJob(job, { grep, alone: jobs.length === 1 }));
  };
  // Processes that share a core slow each other by a fifth, so on a small machine the unit tests wait until an editor has ended.
  const editors = jobs.filter(({ name }) => name === 'browser').map(start);
  if (editors.length > 0 && availableParallelism() < ROOMY_CORES) needs.unit = [Promise.race(editors).then(() => true)];
  await Promise.all([...editors, ...jobs.filter(({ name }) => name !== 'browser').map(start)]);
}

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
  const words = positionals.length ? positionals : USUAL;
  const chosen = all.filter((file) => words.some((word) => names(word)(file)));
  const suites = SUITES.map((name) => ({ name, files: chosen.filter(({ suite }) => suite === name).map(({ path }) => path) }));
  const wanted = ({ name, files }) => (words.includes(name) || files.length > 0) && !values.skip.includes(name);
  return { suites: suites.filter(wanted), grep: values.grep };
}

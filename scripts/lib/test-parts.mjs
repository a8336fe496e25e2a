// How `npm test` divides a suite among processes.
import { availableParallelism } from 'node:os';
import { join, sep } from 'node:path';
import { findDesktop } from './desktop.mjs';
import { ROOT } from './paths.mjs';

const inBrowserSuite = (path) => join(ROOT, 'test/browser', path);
const RUNS_EDITOR_SUITE = inBrowserSuite('editor-suite.test.ts');

/** Where code-server stands in for a desktop editor, the editor suite runs in the browser suite's, which spares a start. */
export async function shareEditor(suites) {
  const [browser, editor] = ['browser', 'editor'].map((wanted) => suites.find(({ name }) => name === wanted));
  if (!editor?.files.length || !browser?.files.includes(RUNS_EDITOR_SUITE) || (await findDesktop())) return suites;
  const env = { TRANSCRIPT_LENS_EDITOR_TESTS: JSON.stringify(editor.files) };
  return suites.filter((suite) => suite !== editor).map((suite) => (suite === browser ? { ...suite, env } : suite));
}

export function splitSuite(suite) {
  const { name, files } = suite;
  // At most one part for each core, since each process starts and warms up the same code. A few files are not worth a second.
  const count = Math.min(4, availableParallelism(), Math.ceil(files.length / 10));
  if (count < 2 || !['unit', 'browser'].includes(name)) return [suite];
  const parts = [];
  files.forEach((file, at) => (parts[name === 'unit' ? at % count : chooseEditor(file)] ??= []).push(file));
  return parts.filter(Boolean).map((part) => ({ ...suite, files: part }));
}

/** One of two. The tests that reload the window all go to the first, where they share one reload. */
function chooseEditor(file) {
  return file.startsWith(inBrowserSuite('transcript') + sep) && file !== inBrowserSuite('transcript/preview.test.ts') ? 1 : 0;
}

// The packaged extension in a real editor. The browser shares the machine, so these figures vary more than the others.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInEditor } from '../scripts/lib/editor-suite.mjs';
import { markdownTable } from '../src/core/words/inert';
import { formatCount } from '../src/core/base/text/format';
import { Workbench } from '../test/browser/support/workbench';
import { writeSession } from './generate';
import { baselineOn, inTemporaryFolder, MB, median, race } from './processes';
import { type Pass, scrollPasses } from './scrolling';

const ROUNDS = 5;
const ms = (milliseconds: number): string => `${formatCount(milliseconds)} ms`;

/** From the moment that its tab shows, to any rows and to the full view. Playwright's own waiting backs off, so we keep asking. */
async function timeOpen(editor: Workbench, name: string): Promise<{ first: number; full: number }> {
  await editor.closeAll();
  await editor.page.waitForTimeout(1000);
  // Not awaited, since the command ends only when the page is under way.
  void editor.run('vscode.open', editor.uri(name));
  await editor.tabs.first().waitFor();
  const start = performance.now();
  const has = async (rows: string): Promise<boolean> => {
    const pages = editor.page.frames().filter((frame) => frame.parentFrame()?.parentFrame());
    const found = pages.map((frame) => frame.evaluate(`!!document.querySelector('${rows}')`).catch(() => false));
    return (await Promise.all(found)).some(Boolean);
  };
  const timeTo = async (rows: string): Promise<number> => {
    while (!(await has(rows))) await new Promise((resolve) => setTimeout(resolve, 25));
    return performance.now() - start;
  };
  return { first: await timeTo('.opening li, .row[data-state]'), full: await timeTo('.row[data-state]') };
}

async function timeScrolling(): Promise<string[][]> {
  const [separate, shared] = [await scrollPasses(true), await scrollPasses(false)];
  const row = (where: string, passes: Pass[]): string[] => {
    const long = passes.flatMap((pass) => pass.long);
    const tasks = long.length === 0 ? 'none' : `${long.length}, up to ${ms(Math.max(...long))}`;
    return [`Scrolling, tasks over 50 ms: ${where}`, `${tasks} in ${passes.length} passes`, ''];
  };
  return [
    row('in a process of its own', separate),
    row("in the workbench's process", shared),
    ['Scrolling, most elements in the page', String(Math.max(...[...separate, ...shared].map(({ elements }) => elements))), ''],
  ];
}

async function timeOpening(): Promise<string[][]> {
  const editor = await Workbench.start();
  try {
    const names = ['_tiny', '_large'].map((name) => `${name}.transcript.jsonl`);
    const sizes = [{ messages: 20 }, { bytes: 100 * MB, compactions: true }];
    names.forEach((name, at) => writeSession(join(editor.workspace, name), sizes[at]!));
    const baseline = race([baselineOn(join(editor.workspace, names[1]!))], ROUNDS)[0]!.milliseconds;
    const [tiny, large]: { first: number; full: number }[][] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      tiny!.push(await timeOpen(editor, names[0]!));
      large!.push(await timeOpen(editor, names[1]!));
    }
    const row = (what: string, rounds: typeof tiny, moment: 'first' | 'full'): string[] => {
      const time = median(rounds!.map((times) => times[moment]));
      return [what, ms(time), `${(time / baseline).toFixed(2)}×`];
    };
    return [
      ['Baseline, 100 MB', ms(baseline), '1.00×'],
      row('Open a tiny file', tiny, 'first'),
      row('Open 100 MB, to the rows that the file begins with', large, 'first'),
      row('Open 100 MB, to the full view of its live history', large, 'full'),
    ];
  } finally {
    await editor.stop();
  }
}

function inHost(): Promise<string[][]> {
  return inTemporaryFolder(async (folder) => {
    writeSession(join(folder, 'large.jsonl'), { bytes: 100 * MB, compactions: true });
    await runInEditor([join(__dirname, 'in-host.ts')], {
      TRANSCRIPT_LENS_BENCH: folder,
      TRANSCRIPT_LENS_TALLY: join(folder, 'tally.json'),
    });
    return JSON.parse(readFileSync(join(folder, 'rows.json'), 'utf8'));
  });
}

async function main(): Promise<void> {
  const rows = [...(await timeOpening()), ...(await timeScrolling()), ...(await inHost())];
  console.log(markdownTable(['In a real editor', 'Figure', 'Against the baseline'], rows, [1, 2]));
}

void main();

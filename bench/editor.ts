// The packaged extension in a real editor. The browser shares the machine, so these figures vary more than the others.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInEditor } from '../scripts/lib/editor-suite.mjs';
import { markdownTable } from '../src/core/report/inert';
import { Workbench } from '../test/browser/support/workbench';
import { writeSession } from './generate';
import { baselineOn, inTemporaryFolder, MB, race } from './processes';

const ROUNDS = 5;
const ms = (milliseconds: number): string => `${milliseconds.toFixed(0)} ms`;
const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1]!;

/** From the moment that its tab shows, to any rows and to the full view. Playwright's own waiting backs off, so we keep asking. */
async function timeOpen(editor: Workbench, name: string): Promise<{ first: number; full: number }> {
  await editor.closeAll();
  await editor.page.waitForTimeout(1000);
  await editor.open(name);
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

async function timeScrolling(editor: Workbench, name: string): Promise<string[][]> {
  await timeOpen(editor, name);
  await editor.page.waitForTimeout(3000);
  const { long, elements } = await (await editor.webview()).locator('.list').evaluate(async (list) => {
    const seen = { long: [] as number[], elements: 0 };
    // The browser reports only tasks of over 50 ms, the workbench's own among them.
    const watch = new PerformanceObserver((tasks) => seen.long.push(...tasks.getEntries().map(({ duration }) => duration)));
    watch.observe({ type: 'longtask' });
    const places = [...Array.from({ length: 300 }, (_none, frame) => frame * 200), list.scrollHeight / 2, list.scrollHeight];
    for (const top of places) {
      list.scrollTop = top;
      await new Promise(requestAnimationFrame);
      seen.elements = Math.max(seen.elements, document.querySelectorAll('*').length);
    }
    while (!list.querySelector('[data-index="99999"]')) await new Promise(requestAnimationFrame);
    await new Promise((resolve) => setTimeout(resolve, 200));
    watch.disconnect();
    return seen;
  });
  return [
    [
      'Scroll 100,000 messages for 300 frames, and jump to the end: tasks over 50 ms',
      long.length === 0 ? 'none' : `${long.length}, up to ${ms(Math.max(...long))}`,
      '',
    ],
    ['The same: most elements in the page', String(elements), ''],
  ];
}

async function inBrowser(): Promise<string[][]> {
  const editor = await Workbench.start();
  try {
    const names = ['_tiny', '_large', '_long'].map((name) => `${name}.transcript.jsonl`);
    const sizes = [{ messages: 20 }, { bytes: 100 * MB, compactions: true }, { messages: 100_000, hugeLines: false }];
    names.forEach((name, at) => writeSession(join(editor.workspace, name), sizes[at]!));
    const baseline = race([baselineOn(join(editor.workspace, names[1]!))], ROUNDS)[0]!.milliseconds;
    const [tiny, large]: { first: number; full: number }[][] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      tiny!.push(await timeOpen(editor, names[0]!));
      large!.push(await timeOpen(editor, names[1]!));
    }
    const scrolling = await timeScrolling(editor, names[2]!);
    const tinyTime = median(tiny!.map(({ first }) => first));
    const beyond = (what: string, moment: 'first' | 'full'): string[] => {
      const time = median(large!.map((times) => times[moment])) - tinyTime;
      return [`Open 100 MB, beyond that: to ${what}`, ms(time), `${(time / baseline).toFixed(2)}×`];
    };
    return [
      ['Baseline, 100 MB', ms(baseline), '1.00×'],
      ['Open a tiny file, to its first rows', ms(tinyTime), ''],
      beyond('the rows that the file begins with', 'first'),
      beyond('the full view of its live history', 'full'),
      ...scrolling,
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
  const rows = [...(await inBrowser()), ...(await inHost())];
  console.log(markdownTable(['In a real editor', 'Figure', 'Against the baseline'], rows, [1, 2]));
}

void main();

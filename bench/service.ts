// What the editor's worker does with an open file: search it, and show a line that was appended.
import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { markdownTable } from '../src/core/words/inert';
import { createHost, type TranscriptApi } from '../src/io/transcript-host';
import { generateSession, writeSession } from './generate';
import { baselineOn, inTemporaryFolder, MB, median, race } from './processes';

const SCENE = { history: { thread: 0 }, draft: [], pins: [], cold: false, keepThinking: false };
const QUERIES = { 'Search: a word that is not there': 'quixotic', 'Search, worst case: a JSON key of every line': 'parentUuid' };

async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function timeSession(megabytes: number): Promise<Map<string, number>> {
  return inTemporaryFolder(async (folder) => {
    const path = join(folder, 'session.jsonl');
    writeSession(path, { bytes: megabytes * MB, compactions: true });
    const host = createHost(() => undefined) as TranscriptApi;
    await host.open({ file: { name: 'session.jsonl', path }, settings: { tokenizer: 'auto', prices: {} } });
    await host.show(SCENE);

    const times = new Map([['Baseline', race([baselineOn(path)], 5)[0]!.milliseconds]]);
    for (const [name, query] of Object.entries(QUERIES)) {
      const search = async () =>
        assert.deepEqual(await host.search({ query, filter: {}, job: '' }), { indices: [], elsewhere: [], capped: false });
      times.set(name, Math.min(await timed(search), await timed(search), await timed(search)));
    }
    const lines: string[] = [];
    generateSession({ messages: 200, seed: 2 }, (line) => lines.push(line));
    const appends: number[] = [];
    for (const line of lines) {
      appendFileSync(path, line);
      appends.push(
        await timed(async () => [
          await host.refresh(),
          await host.show(SCENE),
          await host.rows({ filter: {}, from: 0, count: 90 }),
        ]),
      );
    }
    return times.set('An appended line, up to new rows (median)', median(appends));
  });
}

async function main(): Promise<void> {
  const [small, large] = [await timeSession(10), await timeSession(100)];
  const time = (milliseconds: number): string => `${milliseconds.toFixed(milliseconds < 20 ? 1 : 0)} ms`;
  const rows = [...large].map(([work, milliseconds]) => [
    work,
    time(small.get(work)!),
    time(milliseconds),
    `${(milliseconds / large.get('Baseline')!).toFixed(2)}×`,
  ]);
  console.log(markdownTable(["In the editor's worker", '10 MB', '100 MB', 'Against the baseline'], rows, [1, 2, 3]));
}

void main();

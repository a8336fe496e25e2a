// What the line skimmer is worth on its own, and what the findings cost: `inspect`, built without one at a time.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { build } from 'esbuild';
import { markdownTable } from '../src/core/words/inert';
import { writeSession } from './generate';
import { inTemporaryFolder, MB, race, usualRatio } from './processes';

const ROUNDS = Number(process.argv[2] ?? 21);

/** The module that each build replaces, and with what. */
const BUILDS: Record<string, [module: RegExp, contents: string] | undefined> = {
  'As it is': undefined,
  'Parsing every line whole': [
    /skim\.ts$/,
    'const none = () => undefined; export { none as skim, none as omitField, none as omitText, none as omitTail };',
  ],
  'Without findings': [/core.findings.findings\.ts$/, 'export const runFindingsOf = () => ({ failedCalls: 0, findings: [] });'],
};

async function bundle(outfile: string, replaced: (typeof BUILDS)[string]): Promise<string> {
  let used = false;
  await build({
    entryPoints: [join(__dirname, '../src/cli/main.ts')],
    outfile,
    bundle: true,
    minify: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    external: ['@pydantic/genai-prices', '*/o200k'],
    plugins: [
      {
        name: 'replace',
        setup({ onLoad }) {
          if (replaced) onLoad({ filter: replaced[0] }, () => ((used = true), { contents: replaced[1] }));
        },
      },
    ],
  });
  assert.ok(used || !replaced, `no module matches ${replaced?.[0]}`);
  return outfile;
}

void inTemporaryFolder(async (folder) => {
  const path = join(folder, 'session.jsonl');
  const { requests } = writeSession(path, { bytes: 100 * MB, compactions: true });
  const programs = await Promise.all(Object.values(BUILDS).map((replaced, at) => bundle(join(folder, `${at}.cjs`), replaced)));
  const timings = race(
    programs.map((program) => ({ file: process.execPath, args: [program, 'inspect', path, '--json'] })),
    ROUNDS,
  );
  const rows = Object.keys(BUILDS).map((name, at) => {
    const { output } = timings[at]!;
    assert.equal(JSON.parse(output).requests, requests);
    return [name, `${usualRatio(timings[at]!, timings[0]!).toFixed(2)}×`];
  });
  console.log(markdownTable(['100 MB', 'Time of inspect, median round'], rows, [1]));
});
